// Playing Candor in the page of `candor serve`.

import assert from "node:assert/strict";
import { LAPTOP, PHONE, spoil } from "./harness.js";
import { served } from "./served.js";
import {
  asked, click, corner, countInView, drag, exported, keys, layer, load, move, moves, pasteInBox, pieceOn, press, reload, shows, square,
  text, until, untilMoves, valueOf,
} from "./user.js";

served("moves are made by click, drag and keyboard, and survive a reload", async (page) => {
  await move(page, "e2e5");
  await move(page, "e2e3");
  await untilMoves(page, 2);
  await drag(page, "g1f3");
  await untilMoves(page, 4);
  await page.focus(square("a1"));
  await keys(page, "ArrowRight", "Enter", "ArrowRight", "ArrowUp", "ArrowUp", "Enter");
  await untilMoves(page, 6);
  const played = await moves(page);
  assert.deepEqual(played.filter((_, index) => index % 2 === 0), ["e3", "Nf3", "Nc3"]);

  await press(page, "Flip");
  await reload(page);
  await untilMoves(page, 6);
  assert.deepEqual([await moves(page), await corner(page), await valueOf(page, "#budget")], [played, "h1", "100"]);
  await press(page, "Take back");
  await untilMoves(page, 4);
  assert.equal(await pieceOn(page, "b1"), "white knight");
  await press(page, "New game");
  await untilMoves(page, 0);
});

served("the tree is fetched late, replays the search, and leaves the game alone", async (page) => {
  await move(page, "e2e3");
  await untilMoves(page, 2);
  const played = await moves(page);
  assert.deepEqual(await page.evaluate(() => performance.getEntriesByType("resource").filter(({ name }) => name.includes("tree")).length), 0);

  await reload(page);
  await spoil(page, "search", "hold");
  await press(page, "Search tree");
  await shows(page, "#tree", "Replaying the search");
  await spoil(page, "search");
  await shows(page, "#subject", "analysed afresh");
  const depth = Number((await text(page, ".pager h2")).match(/\d+/));
  await press(page, "Shallower");
  await shows(page, ".pager h2", `Depth ${depth - 1} of ${depth}`);
  await press(page, "Expand full search");
  assert.equal((await layer(page, 2)).length, 20);
  await click(page, '.node[aria-level="3"]');
  await shows(page, "#status", "In the tree");
  await press(page, "Back to game");
  assert.deepEqual(await moves(page), played);

  await move(page, "g1f3");
  await shows(page, "#subject", "the search that chose it");
  assert.equal((await layer(page, 2))[0].split(" ")[0], (await moves(page))[3]);
});

served("after a take-back, a new game or a change of level, the tree and the notes are the move's own", async (page) => {
  await page.select("#level", "hard");
  await page.select("#budget", "10000");
  for (const restart of ["Take back", "New game"]) {
    await press(page, "Search tree");
    await move(page, "e2e3");
    await shows(page, "#subject", "the search that chose it");
    await shows(page, ".pager h2", "Depth 4 of 4");
    await press(page, "Search tree");
    await press(page, restart);
    await shows(page, ".note", "appear here");

    await page.select("#level", "normal");
    await move(page, "e2e3");
    await untilMoves(page, 2);
    await page.select("#level", "hard");
    await reload(page);
    await press(page, "Search tree");
    await shows(page, "#subject", `1… ${(await moves(page))[1]}: analysed afresh, at level Normal`);
    await shows(page, ".pager h2", "Depth 2 of 2");
    await press(page, "Search tree");
    await press(page, "New game");
  }
});

served("the board is analysed at full strength, for the time set", async (page) => {
  await page.select("#level", "normal");
  await press(page, "Search tree");
  await move(page, "e2e3");
  await shows(page, "#subject", "the search that chose it");
  await press(page, "Analyse the board");
  await shows(page, "#subject", /full strength, 0\.1\ss/);
  await page.select("#budget", "10000");
  await shows(page, "#subject", /full strength, 10\ss/);
  await shows(page, ".pager h2", /of ([5-9]|\d\d)/);
  const { budget, level, moves: line } = (await asked(page, "analyse")).at(-1);
  assert.deepEqual([budget, level, line.length], [10000, undefined, 2]);
});

served("a low window shows cut-off replies", async (page) => {
  await page.select("#level", "hard");
  await page.select("#budget", "10000");
  await press(page, "Search tree");
  await move(page, "e2e4");
  await shows(page, "#subject", "the search that chose it");
  await press(page, "Analyse the board");
  await shows(page, ".pager h2", /of ([6-9]|\d\d)/);
  // The tree must stand still to be measured.
  await page.select("#budget", "100");
  await shows(page, ".node.bound");
  assert.ok((await countInView(page, ".node.bound")) > 0);
  assert.equal(await countInView(page, '.node[aria-level="2"]'), 5);
}, LAPTOP);

served("notes name their move, follow the newest and stay with a reader who pages back", async (page) => {
  const place = async () => (await text(page, "#notes .place")).split(" / ").map(Number);
  for (const [index, uci] of ["e2e3", "g1f3"].entries()) {
    await move(page, uci);
    await untilMoves(page, 2 * index + 2);
    assert.equal(await text(page, ".note b"), `${index + 1}… ${(await moves(page)).at(-1)}`);
  }
  const [cursor, count] = await place();
  assert.equal(cursor, count);
  await press(page, "Older note");
  const reading = await text(page, ".note");
  await move(page, "b1c3");
  await untilMoves(page, 6);
  assert.equal(await text(page, ".note"), reading);
  const [kept, grown] = await place();
  assert.ok(kept === cursor - 1 && grown > count);
  await press(page, "Newer note");
  assert.deepEqual(await place(), [cursor, grown]);
});

served("the page works while the engine thinks", async (page) => {
  await page.select("#budget", "10000");
  await move(page, "e2e4");
  await shows(page, "#status", "Candor is thinking");
  await press(page, "Flip");
  await press(page, "Take back");
  await untilMoves(page, 0);
  await page.select("#budget", "100");
  await move(page, "d2d4");
  await untilMoves(page, 2);
  assert.equal((await moves(page))[0], "d4");
});

served("Candor plays White at each level and at a rating", async (page) => {
  await page.select("#colour", "black");
  await untilMoves(page, 1);
  for (const level of ["normal", "hard", "max", "1200"]) {
    await page.select("#level", level);
    await press(page, "New game");
    await until(page, (level) => window.requests.some((request) => String(request.level ?? request.rating) === level), level);
    await untilMoves(page, 1);
  }
  assert.equal(await corner(page), "h1");
});

served("a promotion is chosen on a phone", async (page) => {
  await load(page, "8/P7/8/8/8/8/8/k1K5 w - - 0 1");
  await move(page, "a7a8");
  await press(page, "white knight");
  await shows(page, "#status", "Draw by insufficient material");
  assert.deepEqual(await moves(page), ["a8=N"]);
  await press(page, "Search tree");
  await shows(page, ".node", "a8=Q#");
}, { ...PHONE, dark: true });

served("every ending is recognised", async (page) => {
  for (const [start, uci, ending, result] of [
    ["7k/8/6K1/8/8/8/8/R7 w - - 99 80", "a1a8", "White wins by checkmate", "1-0"],
    ["7k/8/6K1/8/8/8/8/R7 w - - 99 80", "a1a2", "Draw by the fifty-move rule", "1/2-1/2"],
    ["7k/8/6K1/8/8/8/8/5Q2 w - - 0 1", "f1f7", "Draw by stalemate", "1/2-1/2"],
    ["1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 Nf6 4. Ng1", "f6g8", "Draw by threefold repetition", "1/2-1/2"],
    ["1. f3 e5", "g2g4", "Black wins by checkmate", "0-1"],
  ]) {
    await load(page, start);
    await move(page, uci);
    await shows(page, "#status", ending);
    assert.ok((await exported(page)).endsWith(` ${result}\n`));
  }
  await shows(page, ".note", "2… Qh4#checkmate.");
  assert.match(await exported(page), /\[Black "Candor"\].*1\. f3 e5 2\. g4 Qh4# 0-1/s);
  assert.equal(await text(page, "#fen"), "rnb1kbnr/pppp1ppp/8/4p3/6Pq/5P2/PPPPP2P/RNBQKBNR w KQkq - 1 3");
});

served("a bad FEN or PGN is named, and the game stays", async (page) => {
  await load(page, "1. e4 a6 2. e5 d5");
  await press(page, "FEN / PGN");
  for (const [bad, message] of [["8/8/8/8/8/8/8/K7 w - -", "black king"], ["1. e4 <b>", "move <b>"]]) {
    await pasteInBox(page, bad);
    await press(page, "Load");
    await shows(page, "#exchange-message", message);
  }
  await press(page, "Close");
  await spoil(page, "search", "hold");
  await move(page, "e5d6");
  await untilMoves(page, 5);
  assert.deepEqual([await pieceOn(page, "d6"), await pieceOn(page, "d5")], ["white pawn", ""]);
});

served("the dialog fits the smallest phone", async (page) => {
  await press(page, "FEN / PGN");
  await pasteInBox(page, "x/".repeat(150));
  await press(page, "Load");
  await shows(page, "#exchange-message", "Bad FEN");
  const spills = await page.evaluate(() => [...document.querySelectorAll("#exchange, #exchange *")].filter((element) => {
    const { left, right } = element.getBoundingClientRect();
    return left < 0 || right > innerWidth || element.scrollWidth > element.clientWidth + 1;
  }).map(({ id }) => id));
  assert.deepEqual([spills, await countInView(page, "#exchange-message")], [[], 1]);
  await press(page, "Close");
}, { ...PHONE, width: 320, height: 568 });
