// Usage: CANDOR=./candor node tests/browser/screenshots.js FOLDER [wide|wide-dark|low|narrow|narrow-dark]...
// Draws every page, for the eye to check. The manual's pictures are among the wide ones.

import { join } from "node:path";
import { DESKTOP, LAPTOP, PHONE, closeBrowser, startServer, visit, writePage } from "./harness.js";
import { click, hover, load, move, pickUp, press, shows, square, untilMoves } from "./user.js";

const SCREENS = {
  wide: DESKTOP, "wide-dark": { ...DESKTOP, dark: true }, low: LAPTOP, narrow: PHONE, "narrow-dark": { ...PHONE, width: 320, dark: true },
};
const OPENING = "1. e4 e5 2. Nf3 Nc6 3. Bc4 Nf6 ( 3... Bc5 4. c3 ) 4. Ng5 d5 5. exd5 Nxd5";
const GAME = `[Event "Club night"] [Date "2025.03.09"] [White "Ana"] [Black "Boris"] [Result "1-0"]
${OPENING} { I had forgotten the theory. } 6. Nxf7 Kxf7 7. Qf3+ Kg8 8. d3 Nd4 9. Bxd5+ Qxd5 10. Qxd5+ Be6 11. Qxe5 Nxc2+ 12. Kd1 Nxa1 13. Qxe6# 1-0`;

const [folder, ...chosen] = process.argv.slice(2);
const server = await startServer();
const explained = ["explain", "--depth", "9", "--moves", "e4 e5 Nf3 Nc6 Bc4 Nf6 Ng5 d5 exd5 Nxd5"];
const pages = { tree: writePage(explained), why: writePage([...explained, "--why", "Qh5"]), review: writePage(["review", "-", "--budget", "150"], GAME) };

for (const name of chosen.length ? chosen : Object.keys(SCREENS)) {
  const shoot = (page, what) => page.screenshot({ path: join(folder, `${what}-${name}.png`) });
  for (const what of ["tree", "why"]) {
    await visit(pages[what].url, SCREENS[name], (page) => shows(page, ".node").then(() => shoot(page, what)));
  }
  await visit(pages.review.url, SCREENS[name], async (page) => {
    await click(page, "#moves .move.blunder");
    await shows(page, ".row");
    await shoot(page, "review");
    await press(page, "Search tree");
    await shows(page, ".node");
    await shoot(page, "review-tree");
    await press(page, "Learn from White’s mistakes");
    await click(page, square("a2") + ".movable");
    await click(page, square("a3"));
    await shows(page, "#verdict h3");
    await shoot(page, "lesson");
    await press(page, "Summary");
    await shoot(page, "summary-dialog");
  });
  await visit(server.url, SCREENS[name], async (page) => {
    await page.select("#budget", "300");
    await move(page, "e2e4");
    await untilMoves(page, 2);
    await shoot(page, "play");
    await press(page, "Search tree");
    await shows(page, ".node");
    await shoot(page, "play-tree");
    await press(page, "Search tree");
    await page.select("#think", "3000");
    await load(page, OPENING);
    await press(page, "FEN / PGN");
    await shoot(page, "exchange-dialog");
    await press(page, "Close");
    await press(page, "Analyse");
    await shows(page, '#caption[data-state=""]', "depth");
    await shoot(page, "notice");
    await press(page, "Dismiss");
    await pickUp(page, "g5");
    await hover(page, square("e4"));
    await shoot(page, "board");
    await press(page, "Review");
    await shows(page, "#review-text", /[1-9]\d%/);
    await shoot(page, "progress");
    await press(page, "Stop");
  });
}
await closeBrowser();
await server.stop();
