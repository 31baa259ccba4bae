// The tree beside the board, and the line above it that says whose search it is.

import { byId, onChange, setText } from "./dom.js";
import { moveName } from "./game.js";
import { gameOf, judgementOf, treeSubject, viewOf, viewerOf } from "./shown.js";
import { Tree } from "./tree.js";
import { capitalised } from "./wording.js";

/** @type {(strength: Strength | undefined) => string} */
function strengthName(strength) {
  if (strength?.rating) return `rating ${strength.rating}`;
  return strength?.level && strength.level !== "max" ? `level ${capitalised(strength.level)}` : "full strength";
}

/**
 * @param {State} state
 * @param {NonNullable<ReturnType<typeof treeSubject>>} subject
 * @returns {{ title: string, waiting?: string, played?: string, search?: Search }}
 */
function contents(state, { kind, id, key }) {
  const [game, search] = [gameOf(state), state.searches[key]];
  const failure = Object.values(state.failures)[0]?.message;
  if (kind === "coming") return { title: "Candor’s next move", waiting: failure ?? "Candor is thinking. Its tree appears with its move." };
  if (kind === "analysis") {
    if (state.page === "review") return { title: "", waiting: "There is no move to search." };
    const time = (viewOf(state).mode === "analyse" ? state.settings.think : state.settings.budget) / 1000;
    const title = `The position on the board: full strength, ${Math.max(time, (search?.budget ?? 0) / 1000)}\u00a0s`;
    return { title, waiting: failure ?? "Analysing the position.", search: search?.traced ? search : undefined, played: state.pick ?? undefined };
  }
  const [name, { uci: played, strength }] = [moveName(game, id), game.nodes[id]];
  if (kind === "review") {
    const missing = played === "0000" ? "A null move is not searched." : "This move was not searched.";
    return { title: `${name}: the review’s first, shorter search`, waiting: judgementOf(state, id)?.tree ? "" : missing, search, played };
  }
  const origin = search?.replayed ? `analysed afresh, at ${strengthName(strength)}` : "the search that chose it";
  const waiting = failure ?? "Replaying the search: no trace was kept, so Candor is analysing this position afresh.";
  return { title: search ? `${name}: ${origin}` : name, waiting, search, played };
}

/** @type {Part} */
export function treePart(act, now) {
  const tree = new Tree(byId("tree"), (scene, steps) => {
    const moves = steps.map(({ san }) => san).join(" ");
    act("preview", { scene, text: now().page === "explain" && moves ? `After ${moves}` : `In the tree: ${moves || "the root"}` });
  });
  let shown = "";
  /** @type {(key: string, content: Analysis | string, viewer: Side, played?: string) => void} */
  const show = onChange((key, content, viewer, played) => {
    if (typeof content === "string") tree.say(content);
    else tree.show(content, { viewer, played, tag: now().page === "explain" ? "asked" : "played", grown: key === shown });
    shown = typeof content === "string" ? "" : key;
  });
  return (state) => {
    const subject = treeSubject(state);
    if (!state.preview) tree.release();
    if (!subject) return show("", "", "white", undefined);
    const { title, waiting = "", played, search } = contents(state, subject);
    const analysis = search?.analysis;
    setText(byId("subject"), title);
    const tagged = subject.kind === "analysis" && state.page !== "explain" ? undefined : played;
    show(subject.key, analysis ?? waiting, viewerOf(state, analysis?.turn ?? "white"), tagged);
  };
}
