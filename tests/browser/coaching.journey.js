// Threats, opening names, and what to work on.

import assert from "node:assert/strict";
import { test } from "node:test";
import { DESKTOP, PHONE, visit, writePage } from "./harness.js";
import { served } from "./served.js";
import { arrows, click, exported, hides, keys, load, move, press, shows, text, texts, valueOf } from "./user.js";

const GAMES = `[White "Bo"]\n[Black "Ada"]\n[Result "1-0"]\n\n1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 {[%clk 0:00:08]} 4. Qxf7# 1-0

[White "ada"]\n[Black "Cy"]\n[Result "0-1"]\n\n1. g4 e5 2. f3 {[%clk 0:04:00]} Qh4# 0-1\n`;

async function workOn(page) {
  await press(page, "What to work on");
  await shows(page, '[data-topic="kinds"] summary', /^mate allowed2$/);
  assert.match(await valueOf(page, "#coaching select"), /^ada$/i);
  assert.deepEqual(await texts(page, '[data-topic="clock"] summary'), ["3 min or more1 in 1 move", "under 10 s1 in 1 move"]);
  await shows(page, '[data-topic="openings"] summary', /Bishop's Opening as Black\d+\.\d%, 1 game/);
  await click(page, '[data-topic="kinds"] summary');
  await click(page, '[data-topic="kinds"] button', "Save 2 puzzles");
  const puzzles = await page.evaluate(() => window.saved.at(-1).text());
  assert.deepEqual([puzzles.match(/^\[FEN /gm).length, /\[Black "Cy"\]/.test(puzzles)], [2, true]);
  await click(page, '[data-topic="kinds"] .move', "3... Nf6?? against Bo");
  await shows(page, "#status", "3… Nf6??");
  await shows(page, "#opening", /^C23 Bishop's Opening/);

  await press(page, "What to work on");
  await click(page, '[data-topic="kinds"] summary');
  await press(page, "Drill these");
  const asked = [];
  for (const place of ["1 / 2", "2 / 2"]) {
    await shows(page, "#lesson-place", place);
    asked.push((await text(page, "#lesson-text")).split(" was")[0]);
    if (asked.at(-1).includes("Nf6")) {
      await move(page, "g7g6");
      await shows(page, '#lesson[data-outcome="right"]');
    }
    await page.focus("#lesson-next");
    await keys(page, "Enter");
  }
  await hides(page, "#lesson");
  assert.deepEqual(asked.sort(), ["2. f3??", "3… Nf6??"]);
}

for (const [name, screen] of Object.entries({ desktop: DESKTOP, phone: PHONE })) {
  test(`a saved review sums up a player's faults, and drills them across games (${name})`, () => {
    return visit(writePage(["review", "-", "--depth", "6", "--player", "Ada"], GAMES).url, screen, workOn);
  });
}

served("a file of games is summed up and drilled, and goes out with its openings' names", async (page) => {
  await load(page, GAMES, "Review PGN");
  await shows(page, ".player", "accuracy");
  await hides(page, "#reviewing");
  assert.match(await exported(page), /\[ECO "C23"\]\n\[Opening "Bishop's Opening/);
  await workOn(page);
});

served("X shows the threat, an opening has its name, and a gambit of the book no mark", async (page) => {
  await press(page, "Analyse");
  await load(page, "1. e4 e5 2. Qh5 Nc6 3. Bc4");
  await keys(page, "x");
  await shows(page, "#status", "If Black passed: Qxf7#, #1, White mates");
  assert.deepEqual(await arrows(page, "threat"), ["h5f7"]);
  await load(page, "1. e4 e5 2. f4 Qh4+");
  await shows(page, "#status", "White is in check");
  await press(page, "Threat");
  await keys(page, "ArrowLeft");
  await shows(page, "#opening", "C30 King's Gambit");
  await keys(page, "ArrowLeft");
  await shows(page, "#row-f2f4.good-move", "A book move");
});
