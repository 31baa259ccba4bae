// The controls that only the served page has: modes, settings, changes to the game, and a review's progress.

import { byId, onKeys, onPress, setIdle, setText, singly } from "./dom.js";
import { ROOT, mainLine, movesOf } from "./game.js";
import { birth } from "./jobs.js";
import { gameOf, isReviewed, rowsOf, viewOf } from "./shown.js";

const MODES = /** @type {const} */ (["play", "analyse", "review"]);

/** @param {string} id */
const choice = (id) => /** @type {HTMLSelectElement} */ (byId(id));

/** @type {Part} */
export function playControlsPart(act, now) {
  for (const mode of MODES) onPress(`mode-${mode}`, () => act("mode", mode));
  onPress("new-game", () => act("newGame", birth()));
  onPress("take-back", () => act("takeBack"));
  onPress("delete-move", singly(() => act("deleteMove")));
  onPress("promote", () => act("promote"));
  onPress("analyse-now", () => act("analyseBoard"));
  onPress("review-game", singly(() => (now().queue.length ? act("stopReview") : act("mode", "review"))));
  choice("colour").addEventListener("change", () => act("playAs", choice("colour").value === "black" ? "black" : "white"));
  choice("level").addEventListener("change", () => act("set", { level: choice("level").value }));
  for (const id of ["budget", "think"]) choice(id).addEventListener("change", () => act("set", { [id]: Number(choice(id).value) }));
  onKeys(document.body, {
    " ": () => {
      const best = viewOf(now()).mode === "analyse" && rowsOf(now())?.[0];
      if (best) act("move", [best]);
    },
  });

  return (state) => {
    const [game, { mode, at }, { queue, progress }] = [gameOf(state), viewOf(state), state];
    for (const each of MODES) byId(`mode-${each}`).setAttribute("aria-pressed", String(each === mode));
    for (const [id, value] of Object.entries({ ...state.settings, colour: game.human })) {
      if (choice(id).value !== String(value)) choice(id).value = String(value);
    }
    setIdle(byId("take-back"), !movesOf(game, game.human).length);
    setIdle(byId("delete-move"), at === ROOT);
    setIdle(byId("promote"), at === ROOT || mainLine(game).includes(at));

    byId("reviewing").hidden = !queue.length && (mode !== "review" || game.end === ROOT || isReviewed(state, game.id));
    const which = queue[0] === game.id ? "Reviewing" : "Reviewing another game";
    const more = queue.length > 1 ? `, then ${queue.length - 1} more` : "";
    const idle = state.reviews[game.id] ? "The game has changed since its review." : "Not reviewed yet.";
    setText(byId("review-text"), queue.length ? `${which}: ${Math.round(100 * progress)}%${more}` : idle);
    setText(byId("review-game"), queue.length ? "Stop" : "Review it");
    byId("progress").hidden = !queue.length;
    byId("progress").setAttribute("value", String(progress));
  };
}
