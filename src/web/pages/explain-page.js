// The page of `candor explain`.

import { runPage } from "./app.js";
import { boardPart } from "./board-part.js";
import { byId } from "./dom.js";
import { ROOT, blankGame } from "./game.js";
import { unpack } from "./packed.js";
import { keyOf } from "./shown.js";
import { initialState } from "./state.js";
import { statusPart } from "./status.js";
import { treePart } from "./tree-panel.js";
import { verdictPart } from "./verdict.js";

/** @type {{ tree: string, why: string | null }} */
const { tree: packed, why } = JSON.parse(document.querySelector("script.record")?.textContent ?? "");
/** @type {Analysis} */
const explained = await unpack(packed);
const asked = initialState({
  page: "explain",
  games: { position: blankGame({ id: "position", created: 0 }, { fen: explained.fen }) },
  views: { position: { mode: "analyse", at: ROOT, facing: explained.turn, note: null } },
  current: "position",
  treeOpen: true,
});

document.querySelector("main")?.classList.toggle("asked", why !== null);
byId("fen").textContent = explained.fen;
runPage(
  { ...asked, pick: why, searches: { [keyOf(asked, "analysis", ROOT)]: { analysis: explained, traced: true } } },
  [boardPart, statusPart, verdictPart, treePart],
  {},
);
