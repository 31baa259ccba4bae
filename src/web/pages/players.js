// Each side's accuracy and marks, and the way into its mistakes.

import { button, byId, html, onChange, setIdle } from "./dom.js";
import { tagsOf } from "./pgn.js";
import { faultsOf, gameOf, isReviewed } from "./shown.js";
import { tagValue } from "./verdict.js";
import { SIDE_NAMES } from "./wording.js";

/** @type {[keyof Tally, string, string][]} */
export const COUNTED_MARKS = [["only_moves", "!", "only move"], ["inaccuracies", "?!", "inaccuracy"], ["mistakes", "?", "mistake"], ["blunders", "??", "blunder"]];

/** @type {(accuracy: number | null | undefined) => string} */
export const percent = (accuracy) => (typeof accuracy === "number" ? `${accuracy.toFixed(1)}%` : "–");
/** @type {(game: Game, side: Side) => string} */
export const playerName = (game, side) => tagValue(tagsOf(game), SIDE_NAMES[side]) || SIDE_NAMES[side];

/** @type {Part} */
export function playersPart(act, now) {
  const draw = onChange((/** @type {Game} */ game, /** @type {Review | undefined} */ review) => {
    byId("players").replaceChildren(.../** @type {Side[]} */ (["white", "black"]).map((side) => {
      const name = html("b", { title: playerName(game, side) }, playerName(game, side));
      if (!review || review.error) return html("div", { class: `player ${side}` }, name);
      const tally = review.sides[side];
      const counts = COUNTED_MARKS.map(([field, mark, kind]) => html("span", { class: tally[field] ? kind : "", title: kind }, `${tally[field]} ${mark}`));
      const learn = button({ "data-key": `learn-${side}`, "aria-label": `Learn from ${SIDE_NAMES[side]}’s mistakes` }, () => act("learn", side), "Learn from mistakes");
      setIdle(learn, !faultsOf(now(), side).length);
      const accuracy = html("span", { class: "accuracy" }, percent(tally.accuracy), html("small", {}, " accuracy"));
      return html("div", { class: `player ${side}` }, name, accuracy, html("span", { class: "counts" }, ...counts), learn);
    }));
  });
  return (state) => draw(gameOf(state), isReviewed(state, state.current) ? state.reviews[state.current] : undefined);
}
