// One position has one answer: the verdict, the table, the tree and the lesson never disagree.

import assert from "node:assert/strict";
import { test } from "node:test";
import { DESKTOP, spoil, visit, writePage } from "./harness.js";
import { served } from "./served.js";
import {
  arrows, asked, attributes, countInView, keys, load, move, press, reload, settled, shows, text, texts, until,
} from "./user.js";

const GAME = "1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6 4. Qf3 *";
/** White mates by Qxf7, and the comment says so. Qh4 hangs the queen. */
const MISSED_MATE = '[FEN "r1bqkbnr/1ppp1ppp/p1n5/4p2Q/2B1P3/8/PPPP1PPP/RNB1K1NR w KQkq - 0 1"]\n\n1. Qd1 {Qxf7 was mate!} (1. Qxf7#) *';

/** What each part of the page says, read at one moment. */
const said = (page) => page.evaluate(() => {
  const all = (selector) => [...document.querySelectorAll(selector)].map((one) => one.textContent);
  const played = document.querySelector(".row:has(em)");
  return {
    verdict: [all("#verdict h3 span")[0].split(" ")[1], all("#verdict h3 b")[0], all("#verdict .better .move")[0] ?? null],
    table: played && [...played.querySelectorAll(".san, .value")].map((one) => one.textContent),
    leader: [all(".row .san")[0], all(".row .value")[0]],
    listed: all('#moves [aria-current="true"]')[0],
    reason: all("#verdict .reason")[0],
  };
});

async function assertOneAnswer(page) {
  await settled(page);
  const { verdict: [name, value, better], table, leader, listed, reason } = await said(page);
  const bare = (san) => san.replace(/(?<!\?)!$/, "");
  assert.deepEqual([table, listed, better ?? bare(name)], [[bare(name), value], name, leader[0]]);
  if (reason.startsWith("The best move")) assert.equal(better, null);
  return leader;
}

served("after a reload, with or without its tables, a review's verdict, table and tree name one best move", async (page) => {
  await load(page, GAME, "Review PGN");
  await shows(page, ".player.white", "accuracy");
  await keys(page, "ArrowRight");
  await settled(page);
  const before = await said(page);
  await reload(page);
  await shows(page, "#caption", "20 choices");
  assert.deepEqual([await said(page), await asked(page, "analyse")], [before, []]);

  await page.evaluate(() => Object.keys(localStorage).filter((key) => key.includes(".tables.")).forEach((key) => localStorage.removeItem(key)));
  await reload(page);
  for (let ply = 0; ply < 3; ply++) {
    await shows(page, "#caption", /^\d+ choices/);
    const [best, value] = await assertOneAnswer(page);
    await press(page, "Search tree");
    await shows(page, '.node.best[aria-level="2"] .san', new RegExp(`^${best}$`));
    assert.equal(await text(page, '.node[aria-level="1"] .value'), value);
    await press(page, "Search tree");
    await keys(page, "ArrowRight");
  }
});

served("a deeper analysis replaces the review's answer everywhere, and outlives a reload", async (page) => {
  await load(page, "1. a3 *", "Review PGN");
  await shows(page, ".player.white", "accuracy");
  await keys(page, "End");
  const depth = async () => Number((await text(page, "#caption")).match(/depth (\d+)/)[1]);
  await shows(page, "#caption", "20 choices");
  const shallow = await depth();
  await page.select("#think", "600000");
  await keys(page, "Home");
  await press(page, "Analyse");
  await until(page, (shallow) => document.querySelector("#caption").textContent.match(/depth (\d+)/)?.[1] > shallow + 1, shallow);
  await press(page, "Review");
  await keys(page, "End");
  const [leader, deep] = [await assertOneAnswer(page), await depth()];
  assert.ok(deep > shallow);
  await reload(page);
  await shows(page, "#caption", "20 choices");
  assert.deepEqual([await assertOneAnswer(page), await depth()], [leader, deep]);
});

served("in analysis, a move is worth what the table under it says", async (page) => {
  await load(page, "1. e4 e5 2. Nf3 Nc6 3. Bc4 Nf6 4. Ng5 d5 5. exd5 Nxd5");
  await press(page, "Analyse");
  for (const key of ["ArrowLeft", " ", null]) {
    await shows(page, "#verdict h3");
    await settled(page);
    const { verdict, leader } = await said(page);
    assert.deepEqual([verdict[1], await text(page, "#verdict :is(.sequel, .refutation) .move")], [leader[1], leader[0]]);
    if (key) await keys(page, key);
  }
});

test("a saved page's tree says that it is shallower, and draws only the verdict's best move as best", () =>
  visit(writePage(["review", "-", "--nodes", "20000"], GAME).url, DESKTOP, async (page) => {
    let shallower = 0;
    await shows(page, "#status", "Start");
    for (let ply = 0; ply < 7; ply++) {
      await keys(page, "ArrowRight");
      const [best, value] = await assertOneAnswer(page);
      await press(page, "Search tree");
      await shows(page, '.node.best[aria-level="2"]');
      assert.deepEqual(await texts(page, '.node.best[aria-level="2"] .san'), [best]);
      if ((await text(page, "#subject")).includes("shallower than the search that found")) shallower++;
      else assert.equal(await text(page, '.node.best[aria-level="2"] .value'), value);
      await press(page, "Search tree");
    }
    assert.ok(shallower > 0);
  }));

async function assertNothingGivenAway(page) {
  await press(page, "Learn from White’s mistakes");
  await move(page, "h5h4");
  await shows(page, "#lesson-text", "Qh4 is a blunder");
  assert.match(await text(page, "#verdict .reason"), /^(Leaves|Loses) the queen.* 1\.\.\. Qxh4/);
  assert.deepEqual(await arrows(page, "threat"), ["d8h4"]);
  await move(page, "a2a3");
  await shows(page, "#lesson-text", "a3 is a");
  assert.match(await text(page, "#verdict .reason"), /^(Turns a winning position into|Scores|Still wins|Loses|Leaves)/);
  assert.doesNotMatch(await page.evaluate(() => document.querySelector("main").innerText), /Qxf7|mate/);
  assert.ok(!(await attributes(page, "#board .arrows path", "data-move")).includes("h5f7"));
  await press(page, "Show the answer");
  await shows(page, "#moves", "Qxf7 was mate!");
}

served("a wrong try is told what it loses, and nothing gives the answer away", async (page) => {
  await load(page, MISSED_MATE, "Review PGN");
  await assertNothingGivenAway(page);
});

test("nor does anything on the saved page", () => visit(writePage(["review", "-", "--depth", "4"], MISSED_MATE).url, DESKTOP, assertNothingGivenAway));

served("a try is searched as deeply as the answer before it is judged", async (page) => {
  await load(page, "1. e4 e5 2. Ba6 *", "Review PGN");
  await press(page, "Learn from White’s mistakes");
  await spoil(page, "analyse", "hold");
  await move(page, "f2f3");
  await shows(page, "#lesson-text", "is searching your move");
  assert.equal(await countInView(page, "#verdict h3"), 0);
  await spoil(page, "analyse");
  await shows(page, "#lesson-text", /f3 (is an? |will do)/);
  await press(page, "Stop");
  await settled(page);
  const depths = await Promise.all(["#row-f2f3 small", ".row small"].map((selector) => text(page, selector).then(Number)));
  assert.ok(depths[0] >= depths[1], String(depths));
});

served("a move that wins as surely, only later, is accepted", async (page) => {
  await load(page, '[FEN "7k/8/6K1/8/8/8/8/5Q2 w - - 0 1"]\n\n1. Qf7 *', "Review PGN");
  await press(page, "Learn from White’s mistakes");
  await move(page, "f1a1");
  await shows(page, '#lesson[data-outcome="right"]', "Qa1+ wins as surely, only later");
});

served("a mate shows the depth that proved it", async (page) => {
  await load(page, "7k/8/6K1/8/8/8/8/5Q2 w - - 0 1");
  await press(page, "Analyse");
  await settled(page);
  assert.deepEqual([await text(page, "#caption"), await text(page, ".row small")], ["27 legal moves · depth 1", "1"]);
});

served("the status and the tree name the side that wins", async (page) => {
  await load(page, "1. f3 e5 2. g4 *", "Review PGN");
  await shows(page, ".player.white", "accuracy");
  await keys(page, "End");
  await shows(page, "#status", "#−1, Black mates");
  await load(page, "4k3/8/8/3q4/8/8/PP6/K7 b - - 0 1");
  await press(page, "Search tree");
  await shows(page, ".words", /Black to move .*, Black (leads|mates).*White\swins\s0%.*Black\swins\s(9\d|100)%/);
});
