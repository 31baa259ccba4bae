// The self-contained pages of `candor explain` and `candor review`.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { DESKTOP, MOST_MOVES, PHONE, launch, layer, pieceOn, press, shows, visit, writePage } from "./harness.js";

const browser = await launch();
after(() => browser.close());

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
  page.locator(selector).evaluateAll((all, name) => [...new Set(all.map((one) => getComputedStyle(one)[name]))], property);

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
  visit(browser, italian.url, DESKTOP, async (page, { requests }) => {
    for (const { depth, moves } of [...italian.depths].reverse()) {
      await shows(page, ".pager h2", `Depth ${depth} of 6`);
      assert.deepEqual(await layer(page, 2), moves.slice(0, 5).map(label));
      assert.deepEqual(await layer(page, 3), moves.slice(0, 5).flatMap((move) => move.replies.slice(0, 3)).map(label));
      if (depth > 1) await press(page, "Shallower");
    }
    await page.keyboard.press("ArrowRight");
    await shows(page, ".pager h2", "Depth 2 of 6");
    assert.deepEqual(requests, [italian.url]);
  }));

test("the full search has every reply, and only bounds are dashed", () =>
  visit(browser, italian.url, DESKTOP, async (page) => {
    await press(page, "Expand full search");
    const { moves } = italian.depths.at(-1);
    assert.deepEqual(await layer(page, 2), moves.map(label));
    assert.deepEqual(await layer(page, 3), moves.flatMap((move) => move.replies).map(label));
    const mismatched = await page.locator(".node").evaluateAll((nodes) =>
      nodes.filter((node) => /[≤≥]/.test(node.textContent) === (getComputedStyle(node.firstChild).strokeDasharray === "none")).length);
    assert.equal(mismatched, 0);
    assert.ok((await page.locator(".node.bound").count()) > 0);
    assert.deepEqual(await styles(page, ".edge.best", "strokeWidth"), ["4px"]);
    assert.equal(await page.locator(".edge.best").count(), 2);
    for (const path of await page.locator(".edge").evaluateAll((edges) => edges.map((edge) => edge.getAttribute("d")))) {
      assert.match(path, /^M[\d. ]+(C[\d. ]+)+$/);
    }
    await assertTidy(page);
  }));

test("selecting a node, by pointer or keyboard, shows its position and line", () =>
  visit(browser, italian.url, DESKTOP, async (page) => {
    const [best, second] = italian.depths.at(-1).moves;
    await page.locator('.node[aria-level="2"]').nth(1).click();
    assert.match(await pieceOn(page, second.uci.slice(2, 4)), /^white/);
    assert.equal(await pieceOn(page, second.uci.slice(0, 2)), "");
    assert.deepEqual(await page.locator(".line .move").allTextContents(), second.line);
    for (const key of ["Home", "ArrowDown", "ArrowDown"]) await page.keyboard.press(key);
    await shows(page, "#status", `After ${best.line[0]} ${best.line[1]}`);
    assert.match(await pieceOn(page, best.pv[1].slice(2, 4)), /^black/);
  }));

test("218 legal moves are all drawn, on a phone in the dark", async () => {
  const { url, depths } = explain("--depth", "3", "--fen", MOST_MOVES);
  await visit(browser, url, { ...PHONE, colorScheme: "dark" }, async (page) => {
    await press(page, "Expand full search");
    assert.equal(depths[2].moves.length, 218);
    assert.deepEqual(await layer(page, 2), depths[2].moves.map(label));
    await assertTidy(page);
    assert.deepEqual(await styles(page, "html", "backgroundColor"), ["rgb(23, 22, 20)"]);
  });
});

test("a finished game says so", () =>
  visit(browser, explain("--moves", "f3 e5 g4 Qh4#").url, DESKTOP, (page) => shows(page, "#tree", "Black wins by checkmate")));

const MARKUP = "</script><img src=x onerror=console.error(1)><!--";
const GAMES = `[White "${MARKUP}"]\n[Black "Réti"]\n\n1. e4 {${MARKUP}} e5 2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7# 1-0

[White "Broken"]\n\n1. e4 e5 2. Ke3 *

[Variant "Chess960"]\n[FEN "rk5r/pppppppp/8/8/8/8/PPPPPPPP/RK5R w KQkq - 0 1"]\n\n1. O-O O-O-O *\n`;

test("a review steps across a null move", () =>
  visit(browser, writePage(["review", "-", "--depth", "2"], Buffer.from("1. e4 Z0 2. d4 *")).url, DESKTOP, async (page) => {
    await press(page, "Next move");
    await press(page, "Next move");
    await shows(page, "#verdict", "A null move");
    await press(page, "Next move");
    await shows(page, "#status", "2. d4");
    assert.deepEqual([await pieceOn(page, "e4"), await pieceOn(page, "d4")], ["white pawn", "white pawn"]);
  }));

for (const [name, screen] of Object.entries({ desktop: DESKTOP, phone: PHONE })) {
  test(`a review holds every game, with its graph, accuracy and trees (${name})`, () =>
    visit(browser, writePage(["review", "-", "--depth", "3"], Buffer.from(GAMES)).url, screen, async (page) => {
      await shows(page, ".player.black", /Réti.*\d+\.\d% accuracy/);
      assert.equal(await page.locator(".player.white b").textContent(), MARKUP);
      await press(page, "Next move");
      await shows(page, "#verdict", MARKUP);
      assert.equal(await page.locator("img").count(), 0);

      const { width } = await page.locator("#graph").boundingBox();
      await page.locator("#graph").click({ position: { x: (width * 5.5) / 7, y: 20 } });
      await shows(page, "#status", "3… Nf6??");
      assert.equal(await pieceOn(page, "f6"), "black knight");
      await shows(page, ".node", /^Nf6#−1played$/);
      await assertTidy(page);
      assert.equal(await page.locator(".canvas").evaluate((canvas) => canvas.scrollHeight - canvas.clientHeight), 0);

      await page.getByLabel("Game").selectOption({ index: 1 });
      await shows(page, "#tree", "illegal move Ke3");
      await page.getByLabel("Game").selectOption({ index: 2 });
      await page.locator("#graph").press("End");
      const pieces = await Promise.all(["f1", "g1", "h1", "c8", "d8", "a8"].map((name) => pieceOn(page, name)));
      assert.deepEqual(pieces, ["white rook", "white king", "", "black king", "black rook", ""]);
    }));
}
