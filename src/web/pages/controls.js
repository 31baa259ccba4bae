// What the served page and the review page share: keys, the list of games, the notice, and which panels show.

import { arrowButton, byId, html, onChange, onKeys, onPress, setIdle, setText, singly } from "./dom.js";
import { ROOT } from "./game.js";
import { gameOf, isSolved, viewOf } from "./shown.js";

/** @type {Record<string, "start" | "back" | "forward" | "end">} */
const STEP_KEYS = { ArrowLeft: "back", ArrowRight: "forward", Home: "start", End: "end" };

/** @type {Part} */
export function controlsPart(act) {
  const back = arrowButton("left", "Previous move", () => act("step", "back"));
  const forward = arrowButton("right", "Next move", () => act("step", "forward"));
  byId("controls").prepend(back, forward);
  onKeys(document.body, {
    ...Object.fromEntries(Object.entries(STEP_KEYS).map(([key, where]) => [key, () => act("step", where)])),
    f: () => act("flip"),
    F: () => act("flip"),
    Escape: () => act("resume"),
  });
  onPress("open-tree", () => act("toggleTree"));
  onPress("undo", singly(() => act("undo")));
  onPress("dismiss", () => act("tell", null));

  return (state) => {
    const [game, { mode, at }] = [gameOf(state), viewOf(state)];
    const [isSecret, isBroken] = [Boolean(state.lesson) && !isSolved(state), Boolean(state.reviews[game.id]?.error)];
    document.body.dataset.mode = mode;
    setIdle(back, at === ROOT);
    setIdle(forward, !game.nodes[at].children.length || (at === game.end && mode !== "analyse"));
    byId("open-tree").setAttribute("aria-expanded", String(state.treeOpen));
    byId("tree-panel").hidden = !state.treeOpen || isSecret || isBroken;
    byId("table").hidden = state.treeOpen || isSecret || isBroken || mode === "play";

    const unsaved = state.unsaved && "The browser cannot store this game. Save its PGN, or delete older games.";
    byId("notice").hidden = !state.notice && !unsaved;
    setText(byId("notice-text"), [unsaved, state.notice?.text].filter(Boolean).join(" "));
    byId("undo").hidden = !state.notice?.undo;
    byId("dismiss").hidden = !state.notice;
  };
}

/**
 * @param {(games: Game[]) => [string, string][]} listed Each game's id and name, in order.
 * @returns {Part}
 */
export function chooserPart(listed) {
  return (act) => {
    const chooser = html("select", { "aria-label": "Game", autocomplete: "off" });
    byId("games").append(chooser);
    let isByKey = false;
    chooser.addEventListener("pointerdown", () => (isByKey = false));
    chooser.addEventListener("keydown", (event) => {
      isByKey = true;
      const where = !event.altKey && !event.metaKey && STEP_KEYS[event.key];
      if (!where) return;
      event.preventDefault();
      byId("moves").focus({ preventScroll: true });
      act("step", where);
    });
    chooser.addEventListener("change", () => {
      act("open", chooser.value);
      if (!isByKey) byId("moves").focus({ preventScroll: true });
    });
    const fillOptions = onChange((/** @type {string} */ names) => {
      chooser.replaceChildren(...JSON.parse(names).map((/** @type {string[]} */ [value, name]) => html("option", { value }, name)));
    });
    const list = onChange((/** @type {State["games"]} */ games) => fillOptions(JSON.stringify(listed(Object.values(games)))));
    return (state) => {
      list(state.games);
      chooser.value = state.current;
    };
  };
}
