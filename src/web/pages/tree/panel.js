// The tree beside the board, and the line above it that says whose search it is.

import { moveName, plyAfter } from "../model/game.js";
import { moveNumber } from "../model/position.js";
import { answerBeyond, packedAt } from "../model/results.js";
import { gameOf, levelOf, treeSubject, viewOf, viewerOf } from "../model/shown.js";
import { capitalised } from "../model/wording.js";
import { byId, onChange, onKeys, setText } from "../shell/dom.js";
import { Tree } from "./tree.js";

/** @type {(strength: Strength | undefined) => string} */
function strengthName(strength) {
  if (strength?.rating) return `rating ${strength.rating}`;
  return strength?.level && strength.level !== "max" ? `level ${capitalised(strength.level)}` : "full strength";
}

/**
 * @param {State} state
 * @param {Subject} subject
 * @returns {{ title: string, waiting?: string, played?: string, search?: Search }}
 */
function contents(state, { kind, move, key }) {
  const [game, search] = [gameOf(state), state.searches[key]];
  const failure = Object.values(state.failures)[0]?.message;
  if (kind === "coming") return { title: "Candor’s next move", waiting: failure ?? "Candor is thinking. Its tree appears with its move." };
  if (move === undefined) {
    if (state.page === "review") return { title: "", waiting: "There is no move to search." };
    const time = (viewOf(state).mode === "analyse" ? state.settings.think : levelOf(state).budget) / 1000;
    const title = `The position on the board: full strength, ${Math.max(time, Math.floor((search?.budget ?? 0) / 1000))}\u00a0s`;
    return { title, waiting: failure ?? "Analysing the position.", search, played: (state.page === "explain" && state.pick) || undefined };
  }
  const [name, { uci: played, strength }] = [moveName(game, move), game.nodes[move]];
  if (kind === "analysis") return { title: `The choices at ${name}`, waiting: failure ?? "Analysing the position.", search, played };
  if (kind === "review") {
    const missing = played === "0000" ? "A null move is not searched." : "This move was not searched.";
    return { title: `${name}: the search of its table`, waiting: packedAt(state, move)?.tree ? "" : missing, search, played };
  }
  const origin = search?.replayed ? `analysed afresh, at ${strengthName(strength)}` : "the search that chose it";
  const waiting = failure ?? "Replaying the search: no trace was kept, so Candor is analysing this position afresh.";
  return { title: search?.analysis ? `${name}: ${origin}` : name, waiting, search, played };
}

/** @type {(state: State, subject: Subject, answer: Row) => string} */
function shortfall(state, { base }, { san, depth }) {
  return `This tree is shallower than the search that found ${moveNumber(plyAfter(gameOf(state), base))} ${san} best${depth ? `, at depth ${depth}` : ""}.`;
}

/** @type {Part} */
export function treePart(act, now) {
  const tree = new Tree(byId("tree"), (scene, steps) => {
    const moves = steps.map(({ san }) => san).join(" ");
    act("preview", { scene, text: now().page === "explain" && moves ? `After ${moves}` : `In the tree: ${moves || "the root"}` });
  });
  // That page has no moves to step through.
  onKeys(now().page === "explain" ? document.body : byId("tree"), { ArrowLeft: () => tree.turn(-1), ArrowRight: () => tree.turn(1) });
  let shown = "";
  /** @type {(key: string, content: Analysis | string, viewer: Side, played?: string, answer?: Row) => void} */
  const show = onChange((key, content, viewer, played, answer) => {
    if (typeof content === "string") tree.say(content);
    else tree.show(content, { viewer, played, answer, tag: now().page === "explain" ? "asked" : "played", grown: key === shown });
    shown = typeof content === "string" ? "" : key;
  });
  return (state) => {
    const subject = treeSubject(state);
    if (!state.preview) tree.release();
    if (!subject) return show("", "", "white");
    const { title, waiting = "", played, search } = contents(state, subject);
    const analysis = search?.analysis;
    const answer = analysis && answerBeyond(state, subject, analysis);
    setText(byId("subject"), answer ? `${title}. ${shortfall(state, subject, answer)}` : title);
    show(subject.key, analysis ?? waiting, viewerOf(state, analysis?.turn ?? "white"), played, answer);
  };
}
