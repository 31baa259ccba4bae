// The self-contained page of `candor review`.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { inflateSync } from "node:zlib";
import { faultOf, pointsLost } from "../../src/web/pages/model/marks.js";
import { DESKTOP, PHONE, visit, writeFile, writePage } from "./harness.js";
import {
  arrows, click, countInView, focused, hides, keys, layer, move, pieceOn, press, reload, shows, text, texts, until, valueOf,
} from "./user.js";

const MARKUP = "</script><img src=x onerror=console.error(1)><!--";
const GAMES = `[White "${MARKUP}"]\n[Black "Réti"]\n\n1. e4 {${MARKUP}} e5 (1... c5 $1 {My usual.} 2. Nf3) 2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7# 1-0

[White "Broken"]\n\n1. e4 e5 2. Ke3 *

[Variant "Chess960"]\n[FEN "rk5r/pppppppp/8/8/8/8/PPPPPPPP/RK5R w KQkq - 0 1"]\n\n1. O-O O-O-O *

[White "Réti"]\n[FEN "r1bqkb2/pppp1ppp/8/4p2Q/2B1P3/8/PPPP1PPP/RNB1K1NR w KQq - 0 1"]\n\n1. Qd1 Z0 2. d4 *

1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 Nf6 5. O-O Be7 6. Re1 b5 7. Bb3 d6 8. c3 O-O 9. h3 Nb8 10. d4 Nbd7 11. Qd3 Nxe4 12. Qxe4 *\n`;
/** 11… Nxe4 of the last game. How grave its mark is depends on the network. */
const LOST_KNIGHT = '#moves [data-key="move-22"]';
const reviewed = writePage(["review", "-", "--depth", "3"], Buffer.from(GAMES));
const review = (name, use, screen = DESKTOP) => test(name, () => visit(reviewed.url, screen, use));
const records = () => [...readFileSync(reviewed.path, "utf8").matchAll(/^<script class="record"[^>]*>(.*)<\/script>$/gm)]
  .map(([, json]) => JSON.parse(json)).filter(({ moves }) => moves);
const choose = (page, number) => page.select("#games select", String(number));

for (const [name, screen] of Object.entries({ desktop: DESKTOP, phone: PHONE })) {
  review(`a review holds every game, with its notes, graph, reasons and trees (${name})`, async (page) => {
    await shows(page, ".player.black", /Réti.*\d+\.\d% accuracy/);
    assert.equal(await text(page, ".player.white b"), MARKUP);
    await press(page, "Next move");
    await shows(page, "#verdict", MARKUP);
    assert.deepEqual(await texts(page, "img"), []);
    await click(page, ".variation .move", "c5!");
    await shows(page, "#verdict", "My usual.");
    assert.equal(await pieceOn(page, "c5"), "black pawn");

    await click(page, "#graph .dot.blunder:last-child");
    await shows(page, "#status", "3… Nf6??");
    await shows(page, "#verdict", /Blunder.*mate in 1.*Better.*Refutation4\.Qxf7#/);
    assert.deepEqual([await pieceOn(page, "f6"), await arrows(page, "threat"), (await arrows(page, "best")).length], ["black knight", ["h5f7"], 1]);
    await press(page, "Search tree");
    await shows(page, ".node", /^Nf6#1played$/);

    await choose(page, 3);
    await keys(page, "End");
    const pieces = await Promise.all(["f1", "g1", "h1", "c8", "d8", "a8"].map((name) => pieceOn(page, name)));
    assert.deepEqual(pieces, ["white rook", "white king", "", "black king", "black rook", ""]);

    await press(page, "Summary");
    await shows(page, "#summary tbody tr", /^Réti2\d+\.\d%/);
    assert.equal(await countInView(page, "#summary"), 1);
    await press(page, "Close");
  }, screen);
}

review("the address holds the game and the move, and arrows step through moves", async (page) => {
  await click(page, "#moves .move", "Nc6");
  await page.focus("#games select");
  await choose(page, 5);
  await keys(page, "ArrowRight", "ArrowRight");
  await page.focus("#games select");
  await keys(page, "ArrowRight");
  await shows(page, "#status", "2. Nf3");
  await reload(page);
  await shows(page, "#status", "2. Nf3");
  assert.equal(await valueOf(page, "#games select"), "5");
  await page.evaluate(() => history.back());
  await shows(page, "#status", "2… Nc6");
  assert.deepEqual([await valueOf(page, "#games select"), await text(page, ".player.black b")], ["1", "Réti"]);
  await page.evaluate(() => history.forward());
  await shows(page, "#status", "2. Nf3");
});

review("a laptop shows many rows of moves, and a blunder's better line beside its refutation", async (page) => {
  await choose(page, 5);
  await click(page, LOST_KNIGHT);
  await shows(page, ".row", "played");
  assert.equal(await countInView(page, "#moves > .turn"), 12);
  assert.equal(await countInView(page, "#board, #verdict .better, #verdict .refutation, #graph"), 4);
  await press(page, "Search tree");
  await shows(page, ".node", "played");
  assert.equal(await countInView(page, "#verdict .better, #verdict .refutation"), 2);
});

review("a move's score has one sign everywhere", async (page) => {
  await choose(page, 5);
  await click(page, LOST_KNIGHT);
  await shows(page, ".row", "played");
  const [score] = (await text(page, "#status")).match(/\+\d+\.\d\d(?=, White leads)/);
  assert.deepEqual([await text(page, "#verdict h3 b"), await text(page, "#row-f6e4 .value")], [score, score]);
  await press(page, "Search tree");
  await shows(page, ".legend", "Scores are for White");
  assert.match((await layer(page, 2)).find((node) => node.startsWith("Nxe4")), / \+\d/);
  await shows(page, ".meaning", /^Number \d\d? of [23]\d,/);
  assert.ok(!(await layer(page, 3)).some((node) => node.includes("≥")));
});

review("a missed mate, a null move and a broken game are told truly", async (page) => {
  await choose(page, 4);
  await keys(page, "ArrowRight");
  await shows(page, "#verdict", /Qd1\?.*Misses .*mate.*Better #1/);
  await keys(page, "ArrowRight");
  await shows(page, "#verdict", "A null move");
  await keys(page, "ArrowRight");
  await shows(page, "#status", "2. d4");
  await choose(page, 2);
  await shows(page, "#verdict", /Not reviewed.*illegal move Ke3/);
  assert.deepEqual(await texts(page, "#board .piece"), []);
});

test("the pages mark moves by the review's own rule", () => {
  const tables = records().flatMap(({ tables }) => JSON.parse(inflateSync(Buffer.from(tables, "base64")))).filter(Boolean);
  assert.ok(tables.length > 20);
  for (const rows of tables) assert.deepEqual(rows.map((row) => [faultOf(row, rows[0]), pointsLost(row, rows[0])]), rows.map(({ mark, lost }) => [mark, lost]));
});

test("a page without a game says so", () => {
  const shell = readFileSync(reviewed.path, "utf8").split('<script class="record"')[0];
  return visit(pathToFileURL(writeFile(shell, "html")).href, DESKTOP, async (page) => {
    await shows(page, "#nothing", "holds no game");
    await hides(page, "main");
  });
});

review("a mistake is tried again, and each try is judged at once", async (page) => {
  await press(page, "Learn from Black’s mistakes");
  while (!(await text(page, "#lesson-text")).includes("Nf6")) await page.focus("#lesson-next").then(() => keys(page, "Enter"));
  await until(page, () => location.hash.includes("move=6&learn=black"));
  await page.reload();
  await shows(page, "#lesson-text", "3… Nf6?? was played");
  assert.deepEqual([await pieceOn(page, "g8"), await arrows(page, "best"), await countInView(page, ".row, .better")], ["black knight", [], 0]);

  await move(page, "a7a6");
  await shows(page, "#lesson-text", "a6 is a blunder");
  await shows(page, "#verdict", "mate in 1");
  assert.deepEqual([await arrows(page, "threat"), await arrows(page, "best"), await countInView(page, ".row, .better")], [["h5f7"], [], 0]);
  const best = records()[0].moves.find(({ san, ply }) => san === "Nf6" && ply === 5).best.uci;
  await move(page, best);
  await shows(page, "#lesson-text", "is the best move");
  assert.match(await pieceOn(page, best.slice(2)), /^black/);
  await page.focus("#lesson-next");
  await keys(page, "Enter");
  await shows(page, "#notice", "the last marked move");
  assert.notEqual(await focused(page), "BODY");
});
