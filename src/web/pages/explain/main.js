// The page of `candor explain`.

import { boardPart } from "../board/part.js";
import { statusPart } from "../board/status.js";
import { ROOT, blankGame } from "../model/game.js";
import { unpack } from "../model/packed.js";
import { keyOf } from "../model/shown.js";
import { initialState } from "../model/state.js";
import { runPage } from "../shell/app.js";
import { byId } from "../shell/dom.js";
import { keysPart } from "../shell/keys.js";
import { verdictPart } from "../study/verdict.js";
import { treePart } from "../tree/panel.js";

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
  { ...asked, pick: why, searches: { [keyOf(asked, "analysis", ROOT)]: { analysis: explained } } },
  [keysPart, boardPart, statusPart, verdictPart, treePart],
  {},
);
