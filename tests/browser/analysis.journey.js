// The analysis board of `candor serve`.

import assert from "node:assert/strict";
import { PHONE } from "./harness.js";
import { served } from "./served.js";
import {
  arrows, click, exported, focused, hover, keys, load, move, moves, pickUp, pieceOn, press, reload, settled, shows, square, text, texts,
  until, untilMoves,
} from "./user.js";

const SCHOLAR = "1. e4 e5 2. Qh5 Nc6 3. Bc4";

served("both sides move freely, with variations that survive a reload", async (page) => {
  await press(page, "Analyse");
  for (const uci of ["e2e4", "e7e5", "g1f3"]) await move(page, uci);
  await keys(page, "ArrowLeft", "ArrowLeft");
  for (const uci of ["c7c5", "b1c3"]) await move(page, uci);
  await reload(page);
  await shows(page, "#status", "2. Nc3");
  assert.match(await exported(page), /\n1\. e4 e5 \( 1\.\.\. c5 2\. Nc3 \) 2\. Nf3 \*\n/);

  await press(page, "Make main");
  assert.deepEqual(await moves(page), ["e4", "c5", "Nc3"]);
  await click(page, "#moves .move", "c5");
  await keys(page, "ArrowDown");
  await shows(page, "#status", "1… e5");
  await press(page, "Delete");
  assert.deepEqual(await texts(page, "#moves .move"), ["e4", "c5", "Nc3"]);
  await press(page, "Undo");
  assert.equal((await texts(page, "#moves .move")).length, 5);
  await press(page, "Play");
  await shows(page, "#status", "Your move");
  await move(page, "b8c6");
  await untilMoves(page, 5);
});

served("every move is scored at full strength, on its square too, with its reason and refutation", async (page) => {
  await page.select("#level", "normal");
  await load(page, SCHOLAR);
  await page.select("#think", "600000");
  await press(page, "Analyse");
  await shows(page, '#caption[data-state="thinking"]', /28 legal moves · depth ([4-9]|\d\d)/);
  await page.select("#think", "1000");
  await settled(page);
  assert.equal((await texts(page, ".row")).length, 28);

  await pickUp(page, "g8");
  for (const to of ["e7", "f6", "h6"]) assert.equal(await text(page, `${square(to)} .hint`), await text(page, `#row-g8${to} .value`));
  assert.deepEqual([await text(page, `${square("f6")} .hint.blunder`), (await texts(page, ".hint")).length], ["#1", 3]);
  await hover(page, square("f6"));
  await shows(page, "#verdict .reason", "mate in 1");
  assert.deepEqual([await arrows(page, "played"), await arrows(page, "threat")], [["g8f6"], ["h5f7"]]);

  await click(page, "#row-a7a6");
  await shows(page, "#verdict", /3… a6.*mate in 1.*Better.*Refutation4\.Qxf7#/);
  await click(page, "#row-a7a5", null, 2);
  await shows(page, "#status", "3… a5");
  assert.deepEqual([(await moves(page)).length, await arrows(page, "threat")], [6, ["h5f7"]]);
  await shows(page, "#verdict .reason", "mate in 1");
  await shows(page, ".row.best-move", "Qxf7#");
});

served("the keyboard keeps its place while the page redraws", async (page) => {
  await load(page, SCHOLAR);
  await page.select("#think", "600000");
  await press(page, "Analyse");
  await shows(page, ".row:last-child .value", "#1");
  await page.focus("#rows");
  await keys(page, "End");
  await until(page, () => document.querySelector('[data-key="refutation-1"]')?.focus() ?? document.activeElement.dataset.key);
  await page.select("#think", "1000");
  await settled(page);
  assert.equal(await focused(page), "refutation-1");
  await page.focus("#rows");
  await keys(page, "Home", "Enter");
  await untilMoves(page, 6);
  assert.equal(await focused(page), "rows");

  await page.focus(square("e4"));
  await keys(page, "f");
  assert.ok(await page.evaluate(() => document.activeElement.dataset.square === "e4"));
  await press(page, "Play");
  await press(page, "Previous move");
  await page.focus("#resume");
  await keys(page, "Enter");
  await shows(page, "#status", "Your move");
  assert.equal(await focused(page), "SECTION");
});

served("one press reviews the game just played, whose mistakes can be tried again after a reload", async (page) => {
  await load(page, "1. f3 e5");
  await move(page, "g2g4");
  await page.evaluate(() => {
    window.progress = new Set();
    new MutationObserver(() => window.progress.add(document.querySelector("#progress").value)).observe(document.querySelector("#progress"), { attributes: true });
  });
  await press(page, "Review the game");
  await shows(page, ".player.white", /\d% accuracy/);
  assert.ok(await page.evaluate(() => [...window.progress].some((done) => done > 0 && done < 1)));
  await click(page, "#moves .move", "g4??");
  await shows(page, "#verdict", /Blunder.*mate in 1.*Better.*Refutation2…Qh4#/);

  await reload(page);
  await press(page, "Learn from White’s mistakes");
  while (!(await text(page, "#lesson-text")).includes("g4")) await click(page, "#lesson-next").then(() => hover(page, "h1"));
  await move(page, "g2g4");
  await shows(page, "#lesson-text", "the move of the game");
  await press(page, "Show the answer");
  await shows(page, "#lesson-text", "The best move is");
  assert.equal((await moves(page)).length, 4);
  assert.ok(!(await page.evaluate(() => window.requests.some(({ route }) => route === "review"))));
});

served("a review goes out in the PGN, with what was explored since, and takes the place of an earlier one", async (page) => {
  const words = async () => (await exported(page)).replace(/\s+/g, " ");
  await load(page, '[White "Me"]\n\n1. f3 {Mine.} e5 (1... d5 {Also mine.}) 2. g4 Qh4# 0-1', "Review PGN");
  await shows(page, ".player.white", "accuracy");
  await press(page, "Analyse");
  await move(page, "b2b3");
  await move(page, "a7a5");
  await reload(page);
  await shows(page, "#moves", "a5");
  const reviewed = await words();
  assert.match(reviewed, /"Me".*\{Mine\.\}.*\( 1\. b3 a5 \).*\{Also mine\.\}/);
  assert.match(reviewed, /g4 \$4 \{ \[%eval #-1\] Candor: blunder.*Candor's line.*\( 2\. g4 \{ Candor's refutation \} 2\.\.\. Qh4# \)/);

  await load(page, await exported(page), "Review PGN");
  await shows(page, ".player.white", "accuracy");
  const again = await words();
  for (const once of ["{Mine.}", "( 1. b3 a5 )", "g4 $4 { [%eval #-1] Candor: blunder", "( 2. g4 {"]) assert.equal(again.split(once).length, 2, again);
  assert.equal(again.slice(again.indexOf("g4 $4")).split("Candor's line").length, 2, again);

  await press(page, "FEN / PGN");
  await click(page, "#with-review");
  await press(page, "Close");
  assert.equal(await words(), reviewed);
});

served("a pasted or dropped PGN is reviewed, game after game", async (page) => {
  await load(page, '[White "Pasted"]\n\n1. f3 e5 2. g4 *', "Review PGN");
  await shows(page, ".player.white", /Pasted.*accuracy/);
  await page.evaluate(() => {
    const bytes = Uint8Array.from('[White "R\xe9ti"]\n\n1. e4 f5 *\n\n[White "Second"]\n\n1. e4 -- 2. d4 *', (letter) => letter.charCodeAt(0));
    dispatchEvent(Object.assign(new Event("drop"), { dataTransfer: { files: [new File([bytes], "games.pgn")] } }));
  });
  await shows(page, ".player.white", /Réti.*accuracy/);
  await until(page, () => document.querySelector("#reviewing").hidden);
  await page.select("#games select", await page.evaluate(() => document.querySelectorAll("#games option")[1].value));
  await shows(page, ".player.white", /Second.*accuracy/);
  await keys(page, "End");
  await shows(page, "#status", /2\. d4.*\d\.\d\d/);
  assert.equal(await pieceOn(page, "d4"), "white pawn");
}, PHONE);
