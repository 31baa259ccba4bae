// The controls that only the served page has: modes, settings, changes to the game, and a review's progress.

import { ROOT, mainLine, movesOf, tipOf } from "../model/game.js";
import { gameOf, isReviewed, levelOf, viewOf } from "../model/shown.js";
import { byId, onPress, setIdle, setText, singly } from "../shell/dom.js";
import { birth } from "./jobs.js";

const MODES = /** @type {const} */ (["play", "analyse", "review"]);

/** @param {string} id */
const choice = (id) => /** @type {HTMLSelectElement} */ (byId(id));

/** @type {Part} */
export function playControlsPart(act, now) {
  for (const mode of MODES) onPress(`mode-${mode}`, () => act("mode", mode));
  onPress("new-game", singly(() => act("newGame", birth())));
  onPress("undo", () => act("undo"));
  onPress("take-back", () => act("takeBack"));
  onPress("delete-move", singly(() => act("deleteMove")));
  onPress("promote", () => act("promote"));
  onPress("threat", () => act("toggleThreat"));
  onPress("analyse-now", () => act("analyseBoard"));
  onPress("review-game", singly(() => (now().queue.length ? act("stopReview") : act("mode", "review"))));
  choice("colour").addEventListener("change", () => act("playAs", choice("colour").value === "black" ? "black" : "white"));
  choice("level").addEventListener("change", () => act("setLevel", { level: choice("level").value }));
  choice("budget").addEventListener("change", () => act("setLevel", { budget: Number(choice("budget").value) }));
  choice("think").addEventListener("change", () => act("setThink", Number(choice("think").value)));

  return (state) => {
    const [game, { mode, at }, { queue, progress }] = [gameOf(state), viewOf(state), state];
    for (const each of MODES) byId(`mode-${each}`).setAttribute("aria-pressed", String(each === mode));
    for (const [id, value] of Object.entries({ ...state.settings, ...levelOf(state), colour: state.nextSide ?? game.human })) {
      if (choice(id).value !== String(value)) choice(id).value = String(value);
    }
    byId("threat").setAttribute("aria-pressed", String(state.showsThreat));
    setIdle(byId("take-back"), !movesOf(game, game.human, tipOf(game)).length);
    setIdle(byId("undo"), !state.past.length);
    byId("undo").title = state.past.length ? `Undo ${state.past.at(-1)?.name} (Ctrl+Z)` : "There is nothing to undo";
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
