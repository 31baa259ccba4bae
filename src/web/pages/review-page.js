// The page of `candor review`.

import { addressPart, placeInAddress } from "./address.js";
import { filedReview } from "./answers.js";
import { runPage } from "./app.js";
import { boardPart } from "./board-part.js";
import { chooserPart, controlsPart } from "./controls.js";
import { byId } from "./dom.js";
import { ROOT, gameFrom } from "./game.js";
import { graphPart } from "./graph.js";
import { lessonPart } from "./lesson.js";
import { moveListPart } from "./move-list.js";
import { PACKED_JOBS } from "./packed.js";
import { playerName, playersPart } from "./players.js";
import { initialState, reduce } from "./state.js";
import { statusPart } from "./status.js";
import { setUpSummary } from "./summary.js";
import { tablePart } from "./table.js";
import { treePart } from "./tree-panel.js";
import { tagValue, verdictPart } from "./verdict.js";

/**
 * @param {GameReview} record
 * @returns {Game}
 */
function gameIn({ number, fen, tags, comment, moves: line }) {
  const braced = (/** @type {string | undefined} */ text) => (text ? [`{${text}}`] : []);
  /** @type {GameText["moves"]} */
  const moves = [{ parent: ROOT, san: "", uci: "", after: braced(comment) }];
  /** @type {(line: Noted[], fork: number) => void} */
  const add = (line, fork) => {
    const parents = line.map((_, index) => (index ? moves.length + index - 1 : fork));
    line.forEach(({ san, uci, before, glyphs, comment }, index) => {
      moves.push({ parent: parents[index], san, uci, before: braced(before), after: [...glyphs.map((glyph) => `$${glyph}`), ...braced(comment)] });
    });
    line.forEach(({ variations }, index) => variations.forEach((variation) => add(variation, parents[index])));
  };
  add(line, ROOT);
  return gameFrom({ id: String(number), created: 0 }, { fen, tags: Object.entries(tags), outro: [], moves, plies: line.length });
}

/** @type {(GameReview | { summary: Summary })[]} The last may have been cut off by a full disk. */
const records = [...document.querySelectorAll("script.record")].flatMap((record) => {
  try {
    return [JSON.parse(record.textContent ?? "")];
  } catch {
    return [];
  }
});
const reviewed = records.filter((record) => "number" in record);

if (reviewed.length) {
  const games = Object.fromEntries(reviewed.map((record) => [record.number, gameIn(record)]));
  const reviews = Object.fromEntries(reviewed.map((record) => [record.number, filedReview(games[record.number], record)]));
  /** @type {View} */
  const view = { mode: "review", at: ROOT, facing: "white", note: null };
  const views = Object.fromEntries(Object.keys(games).map((id) => [id, view]));
  const gamesPart = chooserPart((all) => all.map((game) => {
    const result = reviews[game.id].error ? "(not reviewed)" : tagValue(game.tags, "Result");
    return [game.id, `${game.id}. ${playerName(game, "white")} – ${playerName(game, "black")}  ${result}`];
  }));
  setUpSummary(records.find((record) => "summary" in record)?.summary);
  runPage(reduce(initialState({ page: "review", games, reviews, views, current: String(reviewed[0].number) }), "visit", placeInAddress()), [
    addressPart, controlsPart, gamesPart, boardPart, statusPart, graphPart, playersPart, lessonPart, verdictPart, moveListPart,
    tablePart, treePart,
  ], PACKED_JOBS);
} else {
  for (const id of ["review", "open-summary", "nothing"]) byId(id).hidden = id !== "nothing";
}
