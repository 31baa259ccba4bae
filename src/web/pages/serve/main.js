// The page of `candor serve`. It holds the games; the server judges the rules and searches.

import { boardPart } from "../board/part.js";
import { statusPart } from "../board/status.js";
import { addressPart, placeInAddress } from "../shell/address.js";
import { runPage } from "../shell/app.js";
import { keysPart } from "../shell/keys.js";
import { coachingPart } from "../study/coaching.js";
import { chooserPart, controlsPart } from "../study/controls.js";
import { graphPart } from "../study/graph.js";
import { lessonPart } from "../study/lesson.js";
import { moveListPart } from "../study/move-list.js";
import { playersPart } from "../study/players.js";
import { tablePart } from "../study/table.js";
import { verdictPart } from "../study/verdict.js";
import { playControlsPart } from "./controls.js";
import { exchangePart } from "./exchange.js";
import { gameNames } from "./game-names.js";
import { JOBS, birth } from "./jobs.js";
import { firstFormatPart } from "./migration.js";
import { notesPart } from "./notes.js";
import { Shelf } from "./shelf.js";
import { Store } from "./store.js";

const store = new Store(() => localStorage);
const shelf = new Shelf(store, birth);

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
    import("../tree/panel.js").then(({ treePart }) => (draw = treePart(act, now))(now()));
  };
}

runPage(shelf.open(placeInAddress()), [
  shelfPart, firstFormatPart(store, Date.now()), addressPart, keysPart, controlsPart, playControlsPart, chooserPart(gameNames),
  exchangePart, coachingPart(), boardPart, statusPart, notesPart, graphPart, playersPart, lessonPart, verdictPart, moveListPart, tablePart, lateTreePart,
], JOBS);
