// The page of `candor serve`. It holds the games; the server judges the rules and searches.

import { addressPart, placeInAddress } from "./address.js";
import { runPage } from "./app.js";
import { boardPart } from "./board-part.js";
import { chooserPart, controlsPart } from "./controls.js";
import { exchangePart } from "./exchange.js";
import { newestFirst } from "./game-actions.js";
import { blankGame, mainLine } from "./game.js";
import { graphPart } from "./graph.js";
import { JOBS, birth } from "./jobs.js";
import { lessonPart } from "./lesson.js";
import { moveListPart } from "./move-list.js";
import { notesPart } from "./notes.js";
import { tagsOf } from "./pgn.js";
import { playControlsPart } from "./play-controls.js";
import { playerName, playersPart } from "./players.js";
import { Shelf } from "./shelf.js";
import { initialState, reduce } from "./state.js";
import { statusPart } from "./status.js";
import { tablePart } from "./table.js";
import { tagValue, verdictPart } from "./verdict.js";
import { counted } from "./wording.js";

const shelf = new Shelf(() => localStorage, birth);
const { games, last, settings, ...kept } = shelf.load();
const first = games[last ?? ""] ?? newestFirst(Object.values(games))[0] ?? blankGame(birth());
const stored = initialState({ page: "serve", games: { ...games, [first.id]: first }, current: first.id, ...kept, ...(settings && { settings }) });
const start = reduce(stored, "visit", placeInAddress());
shelf.resumes(start.current);

/** @type {Part} */
function shelfPart(act, now) {
  addEventListener("storage", ({ key }) => shelf.hear(key, now(), act));
  return (state) => shelf.save(state, act);
}

/** @type {Part} The tree is fetched, with all it imports, when first asked for. */
function lateTreePart(act, now) {
  /** @type {ReturnType<Part> | null | undefined} */
  let draw;
  return (state) => {
    if (draw !== undefined || !state.hasTree) return draw?.(state);
    draw = null;
    import("./tree-panel.js").then(({ treePart }) => (draw = treePart(act, now))(now()));
  };
}

const gamesPart = chooserPart((all) => newestFirst(all).map((game) => {
  const facts = [tagValue(tagsOf(game), "Date"), counted(Math.ceil(mainLine(game).length / 2), "move")];
  return [game.id, [`${playerName(game, "white")} – ${playerName(game, "black")}`, ...facts].filter(Boolean).join(" · ")];
}));

runPage(start, [
  shelfPart, addressPart, controlsPart, playControlsPart, gamesPart, exchangePart, boardPart, statusPart, notesPart, graphPart,
  playersPart, lessonPart, verdictPart, moveListPart, tablePart, lateTreePart,
], JOBS);
