// Each side's accuracy and marks, and the way into its mistakes.

import { movesOf } from "../model/game.js";
import { FAULTS } from "../model/marks.js";
import { playerName } from "../model/pgn.js";
import { markAt } from "../model/results.js";
import { gameOf, isReviewed } from "../model/shown.js";
import { SIDE_NAMES } from "../model/wording.js";
import { button, byId, html, onChange, setIdle } from "../shell/dom.js";

/** @type {[keyof Tally, string, string][]} */
export const COUNTED_MARKS = [["only_moves", "!", "only move"], ["inaccuracies", "?!", "inaccuracy"], ["mistakes", "?", "mistake"], ["blunders", "??", "blunder"]];

/** @type {(accuracy: number | null | undefined) => string} */
export const percent = (accuracy) => (typeof accuracy === "number" ? `${accuracy.toFixed(1)}%` : "–");

/** @type {Part} */
export function playersPart(act) {
  const draw = onChange((/** @type {string} */ about) => {
    /** @type {{ side: Side, name: string, accuracy: string, marks?: string[] }[]} */
    const players = JSON.parse(about);
    byId("players").replaceChildren(...players.map(({ side, name, accuracy, marks }) => {
      const title = html("b", { title: name }, name);
      if (!marks) return html("div", { class: `player ${side}` }, title);
      const counts = COUNTED_MARKS.map(([, mark, kind]) => {
        const count = marks.filter((own) => own === mark).length;
        return html("span", { class: count ? kind : "", title: kind }, `${count} ${mark}`);
      });
      const learn = button({ "data-key": `learn-${side}`, "aria-label": `Learn from ${SIDE_NAMES[side]}’s mistakes` }, () => act("learn", side), "Learn from mistakes");
      setIdle(learn, !marks.some((mark) => FAULTS[mark]));
      const figure = html("span", { class: "accuracy" }, accuracy, html("small", {}, " accuracy"));
      return html("div", { class: `player ${side}` }, title, figure, html("span", { class: "counts" }, ...counts), learn);
    }));
  });
  return (state) => {
    const [game, review] = [gameOf(state), state.reviews[state.current]];
    draw(JSON.stringify(/** @type {Side[]} */ (["white", "black"]).map((side) => ({
      side,
      name: playerName(game, side),
      ...(isReviewed(state, game.id) && !review.error && {
        accuracy: percent(review.sides[side].accuracy),
        marks: movesOf(game, side).map((id) => markAt(state, id)).filter(Boolean),
      }),
    }))));
  };
}
