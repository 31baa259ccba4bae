// The page of `candor explain`.

import { Board } from "./board.js";
import { byId } from "./dom.js";
import { unpack } from "./packed.js";
import { sceneAfter } from "./position.js";
import { Tree } from "./tree.js";
import { SIDE_NAMES } from "./wording.js";

/** @type {{ tree: string, why: string | null }} */
const { tree: packed, why } = JSON.parse(document.querySelector("script.record")?.textContent ?? "");
const analysis = await unpack(packed);
const board = new Board(byId("board"));
const opening = `${SIDE_NAMES[analysis.turn]} to move`;
const best = analysis.depths.at(-1)?.moves[0];

board.face(analysis.turn);
board.show({ ...sceneAfter(analysis.fen, []), arrows: best ? [{ uci: best.uci, best: true }] : [] });
byId("status").textContent = opening;
byId("fen").textContent = analysis.fen;
byId("flip").addEventListener("click", () => board.flip());

new Tree(byId("tree"), (scene, steps) => {
  board.show(scene);
  byId("status").textContent = steps.length ? `After ${steps.map(({ san }) => san).join(" ")}` : opening;
}).show(analysis, why ?? undefined, "asked");
