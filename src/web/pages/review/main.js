// The page of `candor review`.

import { boardPart } from "../board/part.js";
import { statusPart } from "../board/status.js";
import { ROOT, gameFrom } from "../model/game.js";
import { unpack } from "../model/packed.js";
import { playerName, tagValue } from "../model/pgn.js";
import { wholeReview } from "../model/results.js";
import { initialState, reduce } from "../model/state.js";
import { addressPart, placeInAddress } from "../shell/address.js";
import { runPage } from "../shell/app.js";
import { byId } from "../shell/dom.js";
import { keysPart } from "../shell/keys.js";
import { coachingPart } from "../study/coaching.js";
import { chooserPart, controlsPart } from "../study/controls.js";
import { graphPart } from "../study/graph.js";
import { lessonPart } from "../study/lesson.js";
import { moveListPart } from "../study/move-list.js";
import { playersPart } from "../study/players.js";
import { tablePart } from "../study/table.js";
import { verdictPart } from "../study/verdict.js";
import { treePart } from "../tree/panel.js";
import { setUpSummary } from "./summary.js";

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
  const result = ["1-0", "0-1", "1/2-1/2"].find((each) => each === tags.Result);
  return gameFrom({ id: String(number), created: 0 }, { fen, tags: Object.entries(tags), outro: [], result, moves, plies: line.length });
}

/** @type {(GameReview & Record<"tables" | "trees", string> | { summary: Summary })[]} The last may have been cut off by a full disk. */
const records = [...document.querySelectorAll("script.record")].flatMap((record) => {
  try {
    return [JSON.parse(record.textContent ?? "")];
  } catch {
    return [];
  }
});
const reviewed = records.filter((record) => "number" in record);

/**
 * A game's tables are packed together, and so are its trees. A move names its own by the game's place and its index.
 * @param {"tables" | "trees"} kind
 */
function unpacking(kind) {
  const unpacked = new Map();
  return async function* (/** @type {{ packed: string }} */ { packed }) {
    const [place, index] = packed.split(" ").map(Number);
    if (!unpacked.has(place)) unpacked.set(place, unpack(reviewed[place][kind]));
    yield (await unpacked.get(place))[index];
  };
}

if (reviewed.length) {
  const games = Object.fromEntries(reviewed.map((record) => [record.number, gameIn(record)]));
  const reviews = Object.fromEntries(reviewed.map((record, place) => {
    const game = games[record.number];
    record.moves.forEach((move, index) => (move.table = move.tree = `${place} ${index}`));
    return [game.id, wholeReview(game, record, "saved")];
  }));
  /** @type {View} */
  const view = { mode: "review", at: ROOT, facing: "white", note: null };
  const views = Object.fromEntries(Object.keys(games).map((id) => [id, view]));
  const gamesPart = chooserPart(() => Object.values(games).map((game) => {
    const result = reviews[game.id].error ? "(not reviewed)" : tagValue(game.tags, "Result");
    return [game.id, `${game.id}. ${playerName(game, "white")} – ${playerName(game, "black")}  ${result}`];
  }));
  const summary = records.find((record) => "summary" in record)?.summary;
  setUpSummary(summary);
  runPage(reduce(initialState({ page: "review", games, reviews, views, current: String(reviewed[0].number) }), "visit", placeInAddress()), [
    addressPart, keysPart, controlsPart, gamesPart, boardPart, statusPart, graphPart, playersPart, lessonPart, verdictPart, moveListPart,
    tablePart, treePart, coachingPart(summary?.coaching?.name),
  ], { table: unpacking("tables"), tree: unpacking("trees") });
} else {
  for (const id of ["review", "open-summary", "nothing"]) byId(id).hidden = id !== "nothing";
}
