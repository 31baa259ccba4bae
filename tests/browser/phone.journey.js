// A phone keeps the board, the move and its reason on screen together.

import assert from "node:assert/strict";
import { test } from "node:test";
import { IS_FIREFOX, PHONE, visit, writePage } from "./harness.js";
import { served } from "./served.js";
import { click, countInView, hides, keys, load, move, press, shows, text } from "./user.js";

const GAME = "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 Nf6 5. O-O Be7 6. Re1 b5 7. Bb3 d6 8. Nxe5 *";
const CURRENT = '#moves [aria-current="true"]';
const TOGETHER = `#board, ${CURRENT}, #verdict .reason`;

async function assertReviewFits(page) {
  await shows(page, ".player.white", "accuracy");
  await keys(page, "End");
  await shows(page, "#verdict .reason");
  assert.equal(await countInView(page, TOGETHER), 3);

  // A finger that scrolls the page from the graph, and then one that taps it.
  const before = await text(page, CURRENT);
  const { x, y } = await page.evaluate(() => {
    document.querySelector("#graph").scrollIntoView({ block: "center" });
    return document.querySelector("#graph").getBoundingClientRect().toJSON();
  });
  if (IS_FIREFOX) {
    await page.evaluate((clientX, clientY) => ["pointerdown", "pointermove", "pointercancel"].forEach((type, step) => {
      document.querySelector("#graph").dispatchEvent(new PointerEvent(type, { pointerType: "touch", buttons: 1, clientX: clientX + 3 * step, clientY: clientY - 30 * step }));
    }), x + 60, y + 40);
  } else {
    await page.touchscreen.touchStart(x + 60, y + 40);
    for (const step of [1, 2, 3]) await page.touchscreen.touchMove(x + 60 + 3 * step, y + 40 + 20 * step);
    // A finger that leaves in motion flings the page, and the next tap would only stop that.
    await new Promise((rested) => setTimeout(rested, 200));
    await page.touchscreen.touchEnd();
  }
  assert.equal(await text(page, CURRENT), before);
  await click(page, "#graph");
  await shows(page, "#status", "4… Nf6");

  await press(page, "Search tree");
  await shows(page, ".node");
  assert.equal(await countInView(page, '.pager, .node[aria-level="1"]'), 2);

  await press(page, "Learn from White’s mistakes");
  await hides(page, "#tree");
  while (!(await text(page, "#lesson-text")).includes("Nxe5")) await page.focus("#lesson-next").then(() => keys(page, "Enter"));
  await move(page, "b3f7");
  await shows(page, "#verdict .reason", /\w/);
  assert.equal(await countInView(page, "#board, #lesson, #verdict .reason"), 3);
}

served("the served page on a phone, in play, analysis and review", async (page) => {
  await load(page, GAME);
  assert.equal(await countInView(page, '#board, #moves [aria-current="true"], #notes'), 3);
  await press(page, "Analyse");
  await shows(page, "#verdict .reason", "Loses");
  assert.equal(await countInView(page, TOGETHER), 3);
  await press(page, "Review");
  await assertReviewFits(page);
}, PHONE);

test("the saved page of a review, on a phone", () => visit(writePage(["review", "-", "--depth", "5"], GAME).url, PHONE, assertReviewFits));
