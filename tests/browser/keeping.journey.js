// Nothing loses a game: not a second tab, a failed request, a slip of the hand, or a server that has gone.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { DESKTOP, spoil, startServer, writePage } from "./harness.js";
import { served } from "./served.js";
import {
  asked, attributes, click, corner, deleteAll, exported, hides, load, move, moves, pasteInBox, press, reload, settled, shows, text, texts, until,
  untilMoves, valueOf,
} from "./user.js";

const FIRST_FORMAT = readFileSync(new URL("../released/browser-game-v1.json", import.meta.url), "utf8");
const SECOND_FORMAT = JSON.parse(readFileSync(new URL("../released/browser-games-v2.json", import.meta.url), "utf8"));

async function playOn(page, uci) {
  const before = (await moves(page)).length;
  await move(page, uci);
  await untilMoves(page, before + 2);
  return moves(page);
}

served("a game stored in the first format opens whole, even after a failed try", async (page, { server }) => {
  await page.evaluate((saved) => {
    localStorage.clear();
    localStorage.setItem("candor.game.v1", saved);
  }, FIRST_FORMAT);
  await spoil(page, "game", "crash");
  await page.goto(server.url);
  await shows(page, "#notice", "saved game cannot be read yet");
  await spoil(page, "game");
  for (let visits = 0; visits < 2; visits++) {
    await untilMoves(page, 8);
    await shows(page, "#status", "Your move");
    assert.deepEqual(await moves(page), ["e3", "Nf6", "Nf3", "e6", "Be2", "d5", "O-O", "c5"]);
    assert.deepEqual([await text(page, ".note"), await text(page, "#notes .place")], ["4… c5changed its mind at depth 4, from Be7.", "10 / 11"]);
    assert.deepEqual([await valueOf(page, "#level"), await valueOf(page, "#budget")], ["hard", "300"]);
    assert.equal(await corner(page), "h1");
    assert.equal((await texts(page, "#games option")).length, 1);
    await reload(page);
  }
});

served("the games of the second format open whole, with their notes, review and tables", async (page, { server }) => {
  await page.evaluate((storage) => {
    localStorage.clear();
    Object.assign(localStorage, storage);
  }, SECOND_FORMAT.storage);
  await page.goto(server.url);
  const [[reviewed, reviewedPgn], [, playedPgn]] = Object.entries(SECOND_FORMAT.pgns);
  await shows(page, "#status", "Your move");
  assert.deepEqual([await exported(page), await corner(page), await valueOf(page, "#level")].map((each) => each.replace(/\[Date.*/, "")), [playedPgn.replace(/\[Date.*/, ""), "h1", "hard"]);
  assert.deepEqual([await text(page, ".note"), await text(page, "#notes .place")], ["3. c4+0.62 for White at depth 4, expecting Bb7.", "5 / 6"]);

  await page.select("#games select", reviewed);
  await press(page, "Review");
  for (let visits = 0; visits < 2; visits++) {
    await shows(page, ".player.white", "88.8% accuracy");
    await shows(page, "#verdict", /3… Nf6\?\?.*Allows mate in 1.*Better.*g6/);
    await shows(page, "#caption", "28 choices");
    assert.deepEqual([await moves(page), await exported(page)], [["e4!", "e5", "Qh5?!", "Nc6", "Bc4", "Nf6??"], reviewedPgn]);
    assert.deepEqual(await asked(page, "review"), []);
    // This move's table was not stored, and the new one rewrites the review in today's format.
    await click(page, "#moves .move", "e4!");
    await shows(page, "#caption", "20 choices");
    await settled(page);
    await click(page, "#moves .move", "Nf6??");
    await reload(page);
  }
  await press(page, "Learn from Black’s mistakes");
  await move(page, "a7a6");
  await shows(page, "#verdict .reason", "Allows mate in 1");
});

served("an older tab follows the game, and overwrites nothing", async (old, { openTab }) => {
  await playOn(old, "e2e3");
  const newer = await openTab();
  await untilMoves(newer, 2);
  const played = await playOn(newer, "g1f3");
  await old.bringToFront();
  await untilMoves(old, 4);
  await press(old, "Flip");
  assert.deepEqual(await moves(old), played);

  await newer.bringToFront();
  await press(newer, "New game");
  const second = await playOn(newer, "d2d3");
  await old.bringToFront();
  await until(old, () => document.querySelector("#games option").textContent.includes("1. d3"));
  await press(old, "Flip");
  await reload(old);
  await untilMoves(old, 4);
  const third = await openTab();
  await untilMoves(third, 2);
  assert.deepEqual(await moves(third), second);
  await old.bringToFront();
});

served("a reload while requests fail keeps the game", async (page) => {
  const played = await playOn(page, "e2e3");
  await spoil(page, "game", "refuse");
  await reload(page);
  await shows(page, "#status", "Candor does not answer");
  assert.deepEqual(await moves(page), played);
  await reload(page);
  await spoil(page, "game");
  await shows(page, "#status", "Your move");
  assert.deepEqual(await moves(page), played);
});

served("a new game, a loaded position and a deletion can be undone, and a double click undoes nothing", async (page) => {
  await move(page, "e2e3", 2);
  await untilMoves(page, 2);
  const played = await playOn(page, "g1f3");
  await click(page, "#moves .move", "e3", 2);
  await press(page, "Back to game", 2);
  await shows(page, "#status", "Your move");
  assert.deepEqual(await moves(page), played);
  for (const slip of [
    () => press(page, "New game", 2),
    () => load(page, "7k/8/6K1/8/8/8/8/R7 w - - 0 1"),
    () => press(page, "FEN / PGN").then(() => press(page, "Delete game")),
    () => press(page, "FEN / PGN").then(() => deleteAll(page)),
  ]) {
    await slip();
    await untilMoves(page, 0);
    await click(page, "#offer", "Undo", 2);
    await untilMoves(page, 4);
    assert.deepEqual(await moves(page), played);
    await shows(page, ".note", `2… ${played[3]}`);
  }
  await press(page, "New game");
  await reload(page);
  await untilMoves(page, 0);
  await page.select("#games select", (await attributes(page, "#games option", "value")).at(-1));
  assert.deepEqual(await moves(page), played);
});

served("a failed search says so plainly, and trying again tries again", async (page) => {
  await spoil(page, "search", "crash");
  await move(page, "e2e3");
  await shows(page, "#status", /^Candor could not finish that\.$/);
  await spoil(page, "search");
  await press(page, "Try again");
  await untilMoves(page, 2);

  await reload(page);
  await spoil(page, "search", "crash");
  await press(page, "Search tree");
  await shows(page, "#tree", "could not finish");
  await spoil(page, "search");
  await press(page, "Try again");
  await shows(page, "#subject", "analysed afresh");
});

served("the page outlasts a server that is stopped or paused", async (page, held) => {
  await playOn(page, "e2e3");
  await exported(page);
  await held.server.stop();
  await move(page, "g1f3");
  await shows(page, "#status", "Candor does not answer");
  assert.match(await exported(page), /2\. Nf3 \*\n$/);
  await press(page, "Search tree");
  await press(page, "FEN / PGN");
  await press(page, "Copy FEN");
  await shows(page, "#exchange-message", "no FEN to copy until Candor answers");
  await press(page, "Close");
  held.server = await startServer(held.server.port);
  await untilMoves(page, 4);
  await shows(page, "#subject", "the search that chose it");

  held.server.signal("SIGSTOP");
  await move(page, "b1c3");
  await shows(page, "#status", "Candor does not answer");
  held.server.signal("SIGCONT");
  await untilMoves(page, 6);
}, DESKTOP, ["server"]);

const ANNOTATED = `[Event "Club \\"open\\""]
[Date "2024.03.09"]
[White "Réti"]
[Black "N.N."]
[Result "1-0"]
[WhiteElo "2100"]

{Before play.} 1. e4 $1 {[%clk 0:05:00] Best by test.} ( {Or} 1. d4 d5 (
1... Nf6 2. c4 ) 2. c4 ) 1... e5 2. Nf3 ( 2. -- Nf6 ) 2... Nc6 ± ; so far
3. Bb5 1-0 {resigns}
`;

served("a loaded PGN comes out as it went in, however much is explored", async (page) => {
  await load(page, ANNOTATED.replaceAll("\n", "\r\n"));
  await reload(page);
  await shows(page, "#moves", "Best by test.");
  assert.equal(await exported(page), ANNOTATED);
  await press(page, "Analyse");
  await move(page, "a7a6");
  assert.equal((await exported(page)).replace(/\s+/g, " "), ANNOTATED.replace("Bb5", "Bb5 ( 3. Bb5 a6 )").replace(/\s+/g, " "));
});

served("the page writes a game byte for byte as the commands do", async (page) => {
  const { stdout } = writePage(["review", "-", "--depth", "2"], ANNOTATED.replace("3. Bb5", "3. Ba6 {Oops.} $18 (3. d4) {Later.}"));
  await load(page, stdout);
  assert.equal(await exported(page), `${stdout.trimEnd()}\n`);
});

served("a first move with a comment that is taken back stays, as a variation", async (page) => {
  await load(page, "1. e4 {Mine.} e5 *");
  await press(page, "Take back");
  assert.deepEqual([await moves(page), await texts(page, ".variation .move")], [[], ["e4", "e5"]]);
});

served("of several files, one without a game is named and the others are loaded", async (page) => {
  await page.evaluate(() => {
    const files = [new File([], "empty.pgn"), new File(["1. d4 *"], "good.pgn")];
    dispatchEvent(Object.assign(new Event("drop"), { dataTransfer: { files } }));
  });
  await shows(page, "#notice", "empty.pgn: The text holds no game");
  assert.deepEqual(await moves(page), ["d4"]);
});

served("a long text is read whole, or its limit is named", async (page) => {
  const game = (number) => `[White "Player ${number}"]\n\n1. e4 {${"words ".repeat(200)}} e5 *\n\n`;
  await load(page, Array.from({ length: 300 }, (_, index) => game(index + 1)).join(""));
  await shows(page, "#notice", "Loaded 300 games");
  const names = await texts(page, "#games option");
  assert.deepEqual([names.length, names[0].split(" – ")[0], names[299].split(" – ")[0]], [300, "Player 1", "Player 300"]);

  await press(page, "FEN / PGN");
  await pasteInBox(page, `${game(1)}1. e4 Ke3 *\n`);
  await press(page, "Load");
  await shows(page, "#exchange-message", "game 2 is left out");
  await press(page, "Close");
  await hides(page, "#exchange");
  await page.evaluate(() => {
    const files = [new File([new Uint8Array((16 << 20) + 1)], "huge.pgn")];
    dispatchEvent(Object.assign(new Event("drop"), { dataTransfer: { files } }));
  });
  await shows(page, "#notice", "larger than 16 MiB");
});
