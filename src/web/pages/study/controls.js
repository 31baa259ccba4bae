// What the served page and the review page share: stepping, the list of games, the notice, and which panels show.

import { ROOT } from "../model/game.js";
import { isSecret } from "../model/lesson.js";
import { openingAt } from "../model/results.js";
import { gameOf, viewOf } from "../model/shown.js";
import { nextMove } from "../model/view-actions.js";
import { counted } from "../model/wording.js";
import { arrowButton, bringIntoView, byId, html, onChange, onPress, setIdle, setText, singly, takeOffer } from "../shell/dom.js";

/** @param {State} state */
function storageWarning({ unsaved, current }) {
  if (unsaved.includes(current)) return "The browser cannot store this game. Save its PGN, or delete older games.";
  return unsaved.length ? `The browser has no room for ${counted(unsaved.length, "game")}, which a reload would lose.` : "";
}

/** @type {Part} */
export function controlsPart(act, now) {
  const back = arrowButton("left", "Previous move", () => act("step", "back"));
  const forward = arrowButton("right", "Next move", () => act("step", "forward"));
  byId("controls").prepend(back, forward);
  onPress("open-tree", () => {
    act("toggleTree");
    if (now().treeOpen) bringIntoView(byId("tree-panel"));
  });
  onPress("offer", singly(() => takeOffer(act, now().notice?.offer)));
  onPress("dismiss", () => act("tell", null));

  return (state) => {
    const [game, { mode, at }] = [gameOf(state), viewOf(state)];
    const isWithheld = isSecret(state) || Boolean(state.reviews[game.id]?.error);
    document.body.dataset.mode = mode;
    setIdle(back, at === ROOT);
    setIdle(forward, state.lesson ? !state.preview : nextMove(state) === undefined);
    byId("open-tree").setAttribute("aria-expanded", String(state.treeOpen));
    byId("open-tree").style.visibility = isWithheld ? "hidden" : "";
    byId("tree-panel").hidden = !state.treeOpen || isWithheld;
    byId("table").hidden = state.treeOpen || isWithheld || mode === "play";

    const opening = openingAt(state, at);
    // Until the next name is known, the last one stays, so that it does not flicker.
    if (opening !== undefined) setText(byId("opening"), (byId("opening").title = opening ? `${opening.eco} ${opening.name}` : ""));

    const text = [storageWarning(state), state.notice?.text].filter(Boolean).join(" ");
    byId("notice").hidden = !text;
    setText(byId("notice-text"), text);
    setText(byId("offer"), state.notice?.offer?.[0] ?? "");
    byId("offer").hidden = !state.notice?.offer;
    byId("dismiss").hidden = !state.notice;
  };
}

/**
 * @param {(state: Pick<State, "games" | "current">) => [string, string][]} listed Each game's id and name, in order.
 * @returns {Part}
 */
export function chooserPart(listed) {
  return (act) => {
    const chooser = html("select", { "aria-label": "Game", autocomplete: "off" });
    byId("games").append(chooser);
    chooser.addEventListener("change", () => act("open", chooser.value));
    const fillOptions = onChange((/** @type {string} */ names) => {
      chooser.replaceChildren(...JSON.parse(names).map((/** @type {string[]} */ [value, name]) => html("option", { value }, name)));
    });
    const list = onChange((/** @type {State["games"]} */ games, /** @type {string} */ current) => fillOptions(JSON.stringify(listed({ games, current }))));
    return (state) => {
      list(state.games, state.current);
      if (chooser.value !== state.current) chooser.value = state.current;
    };
  };
}
