// What a user does and sees. Each step waits for what it needs.

import assert from "node:assert/strict";

export const until = (page, condition, ...args) => page.waitForFunction(condition, { polling: 30 }, ...args);

/** Waits until a visible element's text matches. */
export function shows(page, selector, text = "") {
  const source = text.source ?? text.replace(/[^\w\s]/g, "\\$&");
  return until(page, (selector, source) => [...document.querySelectorAll(selector)].some((element) => {
    return element.getClientRects().length && new RegExp(source, "s").test(element.textContent);
  }), selector, source).catch((error) => assert.fail(`${selector} never showed ${text}: ${error.message}`));
}

export const hides = (page, selector) => until(page, (selector) => !document.querySelector(selector)?.getClientRects().length, selector);
export const texts = (page, selector) => page.evaluate((selector) => [...document.querySelectorAll(selector)].map((one) => one.textContent), selector);
export const text = async (page, selector) => (await texts(page, selector))[0];
export const attributes = (page, selector, name) =>
  page.evaluate((selector, name) => [...document.querySelectorAll(selector)].map((one) => one.getAttribute(name)), selector, name);
export const valueOf = (page, selector) => page.evaluate((selector) => document.querySelector(selector).value, selector);

/** The middle of a visible element that nothing covers. `name` is its text or label. */
async function pointAt(page, selector, name = null) {
  const found = await until(page, (selector, name) => {
    const element = [...document.querySelectorAll(selector)].find((one) => {
      return one.getClientRects().length && (name === null || [one.textContent, one.getAttribute("aria-label")].includes(name));
    });
    const middle = () => {
      const { x, y, width, height } = element.getBoundingClientRect();
      return element.contains(document.elementFromPoint(x + width / 2, y + height / 2)) && [x + width / 2, y + height / 2].map(Math.round).join();
    };
    if (element && !middle()) element.scrollIntoView({ block: "center" });
    return element && middle();
  }, selector, name).catch((error) => assert.fail(`${name ?? selector} cannot be pressed: ${error.message}`));
  return (await found.jsonValue()).split(",").map(Number);
}

export async function click(page, selector, name, count = 1) {
  const point = await pointAt(page, selector, name);
  await (page.viewport().hasTouch ? page.touchscreen.tap(...point) : page.mouse.click(...point, { count }));
}

export const press = (page, name, count) => click(page, "button", name, count);
export const square = (name) => `#board [data-square="${name}"]`;
export const hover = async (page, selector) => page.mouse.move(...(await pointAt(page, selector)));
export const pieceOn = async (page, name) => (await attributes(page, square(name), "aria-label"))[0].slice(4);
export const arrows = (page, kind) => attributes(page, `#board .arrows .${kind}`, "data-move");
export const focused = (page) => page.evaluate(() => document.activeElement.id || document.activeElement.dataset.key || document.activeElement.tagName);

export async function keys(page, ...names) {
  for (const name of names) await page.keyboard.press(name);
}

export async function pickUp(page, name) {
  await click(page, `${square(name)}.movable`);
  await shows(page, `${square(name)}[aria-pressed="true"]`);
}

export async function move(page, uci, count) {
  await pickUp(page, uci.slice(0, 2));
  await click(page, square(uci.slice(2, 4)), null, count);
  await until(page, () => document.querySelector(".promotion") || !document.querySelector('.square[aria-pressed="true"]'));
}

export async function drag(page, uci) {
  await hover(page, `${square(uci.slice(0, 2))}.movable`);
  await page.mouse.down();
  await hover(page, square(uci.slice(2, 4)));
  await page.mouse.up();
}

export const moves = (page) => texts(page, "#moves > .turn .move");
export const untilMoves = (page, count) => until(page, (count) => document.querySelectorAll("#moves > .turn .move").length === count, count);

/** Reloads once the address has caught up with the move on the board. */
export async function reload(page) {
  await until(page, () => {
    const current = document.querySelector('#moves [aria-current="true"]')?.dataset.key.slice(5) ?? "0";
    return new URLSearchParams(location.hash.slice(1)).get("move") === current;
  });
  await page.reload();
}

/** Pastes wherever the caret is, as Ctrl+V does. */
export const paste = (page, value) => page.evaluate((value) => {
  const box = document.activeElement;
  box.dispatchEvent(Object.assign(new Event("paste"), { clipboardData: { getData: () => value } }));
  box.setRangeText(value);
  box.dispatchEvent(new Event("input"));
}, value);

export async function pasteInBox(page, value) {
  await click(page, "#text");
  await until(page, () => document.activeElement.id === "text");
  await paste(page, value);
}

export async function load(page, value, how = "Load") {
  await press(page, "FEN / PGN");
  await pasteInBox(page, value);
  await press(page, how);
  await hides(page, "#exchange");
}

export async function exported(page) {
  await press(page, "FEN / PGN");
  await shows(page, "#exchange");
  const pgn = await valueOf(page, "#text");
  await press(page, "Close");
  return pgn;
}

export async function deleteAll(page) {
  await press(page, "Delete all");
  await shows(page, "#delete-all", "Really");
  await page.focus("#delete-all");
  await keys(page, "Enter");
}

export async function undo(page) {
  await page.keyboard.down("Control");
  await page.keyboard.press("z");
  await page.keyboard.up("Control");
}

export const asked = (page, route) => page.evaluate((route) => window.requests.filter((request) => request.route === route), route);
export const corner = async (page) => (await attributes(page, "#board .square", "data-square"))[0];
export const settled = (page) => shows(page, '#caption[data-state=""]', "depth");

/** The tree's boxes on one layer (1 is the root), as "move value". */
export const layer = (page, level) => page.evaluate((level) => [...document.querySelectorAll(`.node[aria-level="${level}"]`)].map((node) => {
  return [...node.querySelectorAll(".san, .value")].map((part) => part.textContent).join(" ");
}), level);

/** How many such elements can be seen whole without scrolling anything. */
export const countInView = (page, selector) => page.evaluate((selector) => [...document.querySelectorAll(selector)].filter((element) => {
  const { left, right, top, bottom } = element.getBoundingClientRect();
  const holds = (box) => left >= box.left - 1 && right <= box.right + 1 && top >= box.top - 1 && bottom <= box.bottom + 1;
  for (let pane = element.parentElement; pane; pane = pane.parentElement) {
    if (getComputedStyle(pane).overflowY !== "visible" && !holds(pane.getBoundingClientRect())) return false;
  }
  return right > left && holds({ left: 0, top: 0, right: innerWidth, bottom: innerHeight });
}).length, selector);
