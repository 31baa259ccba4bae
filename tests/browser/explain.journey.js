// The self-contained page of `candor explain`.

import assert from "node:assert/strict";
import { test } from "node:test";
import { DESKTOP, IS_FIREFOX, LAPTOP, MOST_MOVES, PHONE, visit, writePage } from "./harness.js";
import { arrows, attributes, click, corner, countInView, keys, layer, pieceOn, press, shows, texts } from "./user.js";

function explain(...args) {
  const { stdout, url } = writePage(["explain", "--json", ...args]);
  return { url, depths: JSON.parse(stdout).depths };
}

function label({ san, bound, score }) {
  if (bound === "unsearched") return `${san} –`;
  const number = "mate" in score ? `#${score.mate}` : `${score.cp > 0 ? "+" : ""}${(score.cp / 100).toFixed(2)}`;
  return `${san} ${{ exact: "", lower: "≥", upper: "≤" }[bound]}${number.replace("-", "−")}`;
}

const styles = (page, selector, property) =>
  page.$$eval(selector, (all, name) => [...new Set(all.map((one) => getComputedStyle(one)[name]))], property);

/** Fails if two boxes overlap or a text leaves its box. */
async function assertTidy(page) {
  const faults = await page.evaluate(() => {
    const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    const nodes = [...document.querySelectorAll(".node")];
    const parts = nodes.map((node) => [...node.children].map((part) => part.getBoundingClientRect()));
    const isUntidy = ([box, move, value], index) =>
      meet(move, value) || value.left < box.left || parts.slice(0, index).some(([other]) => meet(box, other));
    return nodes.filter((_, index) => isUntidy(parts[index], index)).map((node) => node.textContent);
  });
  assert.deepEqual(faults, []);
}

const italian = explain("--depth", "6", "--moves", "e4 e5 Nf3 Nc6 Bc4 Nf6");

test("the tree draws the JSON's scores at every depth, and needs no other file", () =>
  visit(italian.url, DESKTOP, async (page) => {
    for (const { depth, moves } of [...italian.depths].reverse()) {
      await shows(page, ".pager h2", `Depth ${depth} of 6`);
      assert.deepEqual(await layer(page, 2), moves.slice(0, 5).map(label));
      assert.deepEqual(await layer(page, 3), moves.slice(0, 5).flatMap((move) => move.replies.slice(0, 3)).map(label));
      if (depth > 1) await press(page, "Shallower");
    }
    await page.keyboard.press("ArrowRight");
    await shows(page, ".pager h2", "Depth 2 of 6");
    assert.equal(await page.evaluate(() => performance.getEntriesByType("resource").length + window.requests.length), 0);
  }));

test("the full search has every reply, and only bounds are dashed", () =>
  visit(italian.url, DESKTOP, async (page) => {
    await press(page, "Expand full search");
    const { moves } = italian.depths.at(-1);
    assert.deepEqual(await layer(page, 2), moves.map(label));
    assert.deepEqual(await layer(page, 3), moves.flatMap((move) => move.replies).map(label));
    const mismatched = await page.$$eval(".node", (nodes) =>
      nodes.filter((node) => /[≤≥]/.test(node.textContent) === (getComputedStyle(node.firstChild).strokeDasharray === "none")).length);
    assert.equal(mismatched, 0);
    assert.ok((await texts(page, ".node.bound")).length > 0);
    assert.deepEqual(await styles(page, ".edge.best", "strokeWidth"), ["4px"]);
    assert.equal((await texts(page, ".edge.best")).length, 2);
    for (const path of await attributes(page, ".edge", "d")) {
      assert.match(path, /^M[\d. ]+(C[\d. ]+)+$/);
    }
    await assertTidy(page);
  }));

test("selecting a node, by pointer or keyboard, shows its position and line", () =>
  visit(italian.url, DESKTOP, async (page) => {
    const [best, second] = italian.depths.at(-1).moves;
    await click(page, `.node[aria-level="2"][aria-label^="${second.san} "]`);
    assert.match(await pieceOn(page, second.uci.slice(2, 4)), /^white/);
    assert.equal(await pieceOn(page, second.uci.slice(0, 2)), "");
    assert.deepEqual(await texts(page, ".words .line .move"), second.line);
    await keys(page, "Home", "ArrowDown", "ArrowDown");
    await shows(page, "#status", `After ${best.line[0]} ${best.line[1]}`);
    assert.match(await pieceOn(page, best.pv[1].slice(2, 4)), /^black/);
  }));

test("218 legal moves are all drawn, on a phone in the dark", async () => {
  const { url, depths } = explain("--depth", "3", "--fen", MOST_MOVES);
  await visit(url, { ...PHONE, dark: true }, async (page) => {
    await press(page, "Expand full search");
    assert.equal(depths[2].moves.length, 218);
    assert.deepEqual(await layer(page, 2), depths[2].moves.map(label));
    await assertTidy(page);
    if (!IS_FIREFOX) assert.deepEqual(await styles(page, "html", "backgroundColor"), ["rgb(23, 22, 20)"]);
  });
});

test("a finished game says so", () =>
  visit(explain("--moves", "f3 e5 g4 Qh4#").url, DESKTOP, (page) => shows(page, "#tree", "Black wins by checkmate")));

test("the asked move is drawn with what beats it, and a low window has cut-off replies", () =>
  visit(explain("--depth", "5", "--moves", "e4 e5 Qh5 Nc6 Bc4", "--why", "Nf6").url, LAPTOP, async (page) => {
    await shows(page, "#verdict", /3… Nf6.*mate in 1.*Refutation4\.Qxf7#/);
    await shows(page, ".node", /^Nf6#−1asked$/);
    assert.deepEqual([await arrows(page, "played"), await arrows(page, "threat")], [["g8f6"], ["h5f7"]]);
    assert.ok((await countInView(page, ".node.bound")) > 0);
    await click(page, '.node[aria-level="2"]');
    await press(page, "Back");
    assert.deepEqual(await arrows(page, "threat"), ["h5f7"]);
  }));

test("a forced mate has a few depths, and the tree says who wins", () =>
  visit(explain("--depth", "100", "--fen", "7r/8/8/8/8/1k6/8/K7 b - -").url, DESKTOP, async (page) => {
    await shows(page, ".pager h2", "Depth 100 of 100");
    assert.deepEqual(await texts(page, ".choices button"), ["1Rh1#", "100Rh1#"]);
    await shows(page, ".words", /Black to move #1, Black mates.*Black\swins\s100%/);
  }));

test("Esc leaves a line, F flips the board, and the arrows change the depth", () =>
  visit(italian.url, DESKTOP, async (page) => {
    await shows(page, ".pager h2", "Depth 6 of 6");
    await keys(page, "ArrowLeft");
    await shows(page, ".pager h2", "Depth 5 of 6");
    await click(page, '.node[aria-level="2"]');
    await shows(page, "#status", "After");
    await keys(page, "Escape", "f");
    await shows(page, "#status", "White to move");
    assert.equal(await corner(page), "h1");
  }));
