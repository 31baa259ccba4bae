// Keys do what the page says, whatever was last clicked.

import assert from "node:assert/strict";
import { spoil } from "./harness.js";
import { served } from "./served.js";
import {
  asked, click, exported, hides, keys, load, move, moves, paste, pieceOn, press, settled, shows, text, texts, until, untilMoves, valueOf,
} from "./user.js";

served("Space plays the best move, and never presses the last button again", async (page) => {
  await load(page, "1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6 4. d3 *");
  await press(page, "Take back");
  const left = await moves(page);
  await keys(page, " ");
  assert.deepEqual(await moves(page), left);

  await load(page, "1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6 4. d3 *");
  await press(page, "Analyse");
  await press(page, "Delete");
  await shows(page, ".row.best-move", "Qxf7#");
  await keys(page, " ");
  await untilMoves(page, 7);
  assert.equal((await moves(page)).at(-1), "Qxf7#");

  // A button that Tab has led to is pressed as anywhere else.
  await page.focus("#promote");
  await keys(page, "Tab", " ");
  await untilMoves(page, 6);
});

served("arrows step through the game and leave a menu alone", async (page) => {
  await load(page, "1. e4 e5 2. Nf3 *");
  await press(page, "Analyse");
  for (const key of ["ArrowDown", "ArrowLeft", "End", "ArrowUp", "ArrowRight", "ArrowLeft"]) {
    await page.focus("#think");
    await keys(page, key);
    assert.equal(await valueOf(page, "#think"), "1000");
  }
  await shows(page, "#status", "1… e5");
});

served("arrows choose among promotions, and Esc cancels one", async (page) => {
  await load(page, '[FEN "8/P6k/8/8/8/8/8/K7 b - - 0 1"]\n\n1... Kh6 *');
  await press(page, "Analyse");
  await move(page, "a7a8");
  await keys(page, "Escape");
  await hides(page, ".promotion");
  await move(page, "a7a8");
  await keys(page, "ArrowLeft", "f", "ArrowRight", "ArrowRight", "Enter");
  await untilMoves(page, 2);
  assert.deepEqual(await moves(page), ["Kh6", "a8=R"]);
});

served("arrows look back from a lesson, and leaving it is said", async (page) => {
  await load(page, "1. e4 e5 2. Ba6 *", "Review PGN");
  await press(page, "Learn from White’s mistakes");
  await keys(page, "ArrowLeft");
  await shows(page, "#status", "Earlier: 1. e4");
  assert.equal(await pieceOn(page, "e5"), "");
  await keys(page, "ArrowRight", "ArrowRight", "End");
  await shows(page, "#lesson-text", "Find a better move");
  assert.deepEqual([await pieceOn(page, "e5"), await pieceOn(page, "a6")], ["black pawn", ""]);
  await click(page, "#moves .move", "e4");
  await shows(page, "#notice", "You have left the lesson");
  await press(page, "Go back");
  await shows(page, "#lesson-text", "2. Ba6");
});

served("opening the tree starts no search again", async (page) => {
  await spoil(page, "search", "hold");
  await move(page, "e2e4");
  await shows(page, "#status", "Candor is thinking");
  await until(page, () => window.requests.some(({ route }) => route === "search"));
  await press(page, "Search tree");
  await spoil(page, "search");
  await shows(page, "#subject", "the search that chose it");
  await press(page, "Search tree");
  await press(page, "Analyse");
  await settled(page);
  const before = (await asked(page, "analyse")).length;
  await press(page, "Search tree");
  await shows(page, "#subject", "The position on the board");
  await shows(page, ".node");
  assert.deepEqual([(await asked(page, "search")).length, (await asked(page, "analyse")).length], [1, before]);
});

served("one box takes a FEN or a PGN, in place of what it held", async (page) => {
  await load(page, "1. e4 e5 *");
  await press(page, "FEN / PGN");
  await page.keyboard.type("1. d4");
  assert.equal(await valueOf(page, "#text"), "1. d4");
  await press(page, "Close");
  for (const [pasted, written] of [["\ufeff FEN: 7k/8/6K1/8/8/8/8/R7 w - - 0 1\r\n", /FEN "7k\/8\/6K1/], ["1. c4 1/2-1/2", /\n1\. c4 1\/2-1\/2\n/]]) {
    await press(page, "FEN / PGN");
    // Even with the caret amid the old text.
    await page.evaluate(() => document.querySelector("#text").setSelectionRange(9, 9));
    await paste(page, pasted);
    await press(page, "Load");
    await hides(page, "#exchange");
    assert.match(await exported(page), written);
  }
  assert.equal((await texts(page, "#games option")).length, 3);
});

served("a notice covers no row of the table", async (page) => {
  await press(page, "Analyse");
  await move(page, "e2e4");
  await press(page, "Delete");
  await settled(page);
  assert.match(await text(page, "#notice"), /Deleted 1\. e4/);
  const [table, notice] = await page.evaluate(() => ["#table", "#notice"].map((id) => document.querySelector(id).getBoundingClientRect().toJSON()));
  assert.ok(table.bottom <= notice.top && notice.bottom <= page.viewport().height);
});
