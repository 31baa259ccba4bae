// A game is a record, and every change to it is a step that can be undone.

import assert from "node:assert/strict";
import { spoil, writeFile } from "./harness.js";
import { served } from "./served.js";
import {
  asked, attributes, click, corner, deleteAll, exported, hides, keys, load, move, moves, pieceOn, press, reload, settled, shows, texts, undo,
  until, untilMoves, valueOf,
} from "./user.js";

const RESIGNED = '[White "Ana"]\n[Black "Boris"]\n[Result "1-0"]\n\n1. e4 e5 2. Nf3 1-0\n';
const FIVE = Array.from({ length: 5 }, (_, index) => `[White "Ana"]\n[Round "${index + 1}"]\n\n1. e4 *\n`).join("\n");
const stored = (page, kind) => page.evaluate((kind) => Object.keys(localStorage).filter((key) => key.includes(`.${kind}.`)).length, kind);
const words = async (page) => (await exported(page)).split("\n\n")[1].trim();

async function openFile(page, text) {
  await press(page, "FEN / PGN");
  await (await page.$("#file")).uploadFile(writeFile(text));
  await hides(page, "#exchange");
}

served("choosing the other side for the next game leaves this one's players alone", async (page) => {
  await load(page, "7k/8/6K1/8/8/8/8/R7 w - - 0 1");
  await move(page, "a1a8");
  await shows(page, "#status", "White wins");
  await page.select("#colour", "black");
  await press(page, "New game");
  await untilMoves(page, 1);
  await reload(page);
  assert.deepEqual([await corner(page), await valueOf(page, "#colour")], ["h1", "black"]);
  await page.select("#games select", (await attributes(page, "#games option", "value")).at(-1));
  assert.match(await exported(page), /\[White "Player"\]\n\[Black "Candor"\]\n\[Result "1-0"\]/);
});

served("a finished game shows its result, and keeps it through play and a new main line", async (page) => {
  await load(page, RESIGNED);
  await shows(page, "#status", "1-0 · White won");
  await shows(page, "#moves .result", "1-0 · White won");
  assert.equal(await corner(page), "a8");
  await move(page, "b8c6");
  await shows(page, "#status", "Your move, in a variation");
  assert.match(await exported(page), /"Ana".*"Boris".*Result "1-0".*1\. e4 e5 2\. Nf3 \( 2\. Nf3 Nc6 3\. \S+ \) 1-0/s);
  await press(page, "Analyse");
  await press(page, "Make main");
  await reload(page);
  assert.match(await exported(page), /Result "1-0".*1\. e4 e5 2\. Nf3 Nc6 3\. \S+ 1-0/s);
});

served("every change is undone by Ctrl+Z, one at a time", async (page) => {
  const states = [];
  const note = async () => states.push(await exported(page));
  for (const change of [
    () => move(page, "e2e3").then(() => untilMoves(page, 2)),
    () => move(page, "g1f3").then(() => untilMoves(page, 4)),
    () => press(page, "Take back"),
    () => press(page, "Take back"),
    () => load(page, "1. e4 c5 (1... e5) (1... e6) *"),
    () => press(page, "Analyse").then(() => press(page, "Delete")),
    () => click(page, "#moves .move", "e6").then(() => press(page, "Make main")),
    () => move(page, "d2d4"),
    () => press(page, "New game"),
  ]) {
    await note();
    await change();
  }
  assert.deepEqual(states.slice(6, 8).map((pgn) => pgn.split("\n\n")[1]), ["1. e4 e5 ( 1... e6 ) *\n", "1. e4 e6 ( 1... e5 ) *\n"]);
  for (const state of [...states].reverse()) {
    await undo(page);
    assert.equal(await exported(page), state);
  }
  await press(page, "Redo");
  assert.equal(await exported(page), states[1]);
});

served("a move of a refutation is only looked at", async (page) => {
  await load(page, "1. e4 e5 2. Qh5 Nc6 3. Bc4 *");
  await press(page, "Analyse");
  await shows(page, "#row-a7a6 .value", "#1");
  // Until then the rows change places.
  await settled(page);
  await click(page, "#row-a7a6");
  await click(page, "#verdict .refutation .move");
  await shows(page, "#status", "Refutation: a6 Qxf7#");
  assert.deepEqual([await pieceOn(page, "f7"), await words(page)], ["white queen", "1. e4 e5 2. Qh5 Nc6 3. Bc4 *"]);
});

served("a file's games are all reviewed, even across a reload, and go out and come back as one PGN", async (page) => {
  await spoil(page, "review", "hold");
  await openFile(page, FIVE);
  await press(page, "FEN / PGN");
  await click(page, "#review-pgn", "Review all 5");
  await shows(page, "#review-text", "then 4 more");
  await reload(page);
  await shows(page, "#review-text", "then 4 more");
  await spoil(page, "review");
  await hides(page, "#reviewing");
  assert.equal(await stored(page, "review"), 5);
  const names = await texts(page, "#games option");
  assert.deepEqual(names.map((name) => name.match(/^Ana.*1\. e4.*round (\d)/)[1]), ["1", "2", "3", "4", "5"]);

  const saveAll = async (count) => {
    await press(page, "FEN / PGN");
    await press(page, "Save all as PGN");
    await until(page, (count) => window.saved.length === count, count);
    return page.evaluate(() => window.saved.at(-1).text());
  };
  const all = await saveAll(1);
  assert.ok(all.match(/\[%eval/g).length >= 5);
  await deleteAll(page);
  await until(page, () => document.querySelectorAll("#games option").length === 1);
  await openFile(page, all);
  await reload(page);
  await untilMoves(page, 1);
  assert.deepEqual([await texts(page, "#games option"), await saveAll(1)], [names, all]);
});

served("a game too large to store costs no review", async (page) => {
  await load(page, "1. e4 *", "Review PGN");
  await shows(page, ".player.white", "accuracy");
  await page.evaluate(() => {
    for (let size = 1 << 20, count = 0; size > 20_000; ) {
      try {
        localStorage.setItem(`other ${count++}`, "x".repeat(size));
      } catch {
        size >>= 1;
      }
    }
  });
  await press(page, "Play");
  await load(page, `1. d4 {${"words ".repeat(50_000)}} *`);
  await shows(page, "#notice", "cannot store this game");
  assert.deepEqual([await stored(page, "review"), await stored(page, "tables")], [1, 1]);
});

served("a reload leaves another tab's new game alone, and two tabs play one game at one level", async (old, { openTab }) => {
  await move(old, "e2e3");
  await untilMoves(old, 2);
  const newer = await openTab();
  await untilMoves(newer, 2);
  await newer.select("#level", "1200");
  await until(old, () => document.querySelector("#level").value === "1200");
  await press(newer, "New game");
  await newer.select("#level", "hard");
  await newer.select("#colour", "black");
  await untilMoves(newer, 1);
  const opening = await moves(newer);

  await old.bringToFront();
  await reload(old);
  await move(old, "g1f3");
  await untilMoves(old, 4);
  assert.equal((await asked(old, "search")).at(-1).rating, 1200);
  await newer.bringToFront();
  await reload(newer);
  await untilMoves(newer, 1);
  assert.deepEqual([await moves(newer), await valueOf(newer, "#level")], [opening, "hard"]);
  await old.bringToFront();
});

served("glyphs show as their signs, and go out before comments and variations", async (page) => {
  await load(page, "1. e4 {First.} $146 (1. d4) {Second.} $18 $199 e5 *");
  await keys(page, "ArrowLeft");
  assert.deepEqual([await moves(page), await words(page)], [["e4N +−", "e5"], "1. e4 $146 $18 $199 {First.} {Second.} ( 1. d4 ) 1... e5 *"]);
});
