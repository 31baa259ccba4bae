// Building elements. Text always enters as text nodes, never as markup.

/** @typedef {Record<string, string | number | boolean>} Attributes */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @param {Attributes} attributes
 * @param {(event: MouseEvent) => void} press
 * @param {(Node | string)[]} children
 */
export function button(attributes, press, ...children) {
  const element = html("button", { type: "button", ...attributes }, ...children);
  element.addEventListener("click", press);
  return element;
}

/**
 * @param {"left" | "right"} direction
 * @param {string} label
 * @param {() => void} press
 */
export function arrowButton(direction, label, press) {
  const shape = svg("path", { d: direction === "left" ? "M10 3 5 8l5 5" : "M6 3l5 5-5 5" });
  const icon = svg("svg", { viewBox: "0 0 16 16", "aria-hidden": true }, shape);
  return button({ class: "arrow", "aria-label": label, title: label }, press, icon);
}

/**
 * Greys a button out. Unlike `disabled`, this leaves the keyboard's focus where it is.
 * @param {Element} element
 * @param {boolean} idle
 */
export function setIdle(element, idle) {
  element.setAttribute("aria-disabled", String(idle));
}

/** @param {string} id */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`The page has no #${id}`);
  return element;
}

/**
 * @param {string} id
 * @param {(event: MouseEvent) => void} press
 */
export function onPress(id, press) {
  byId(id).addEventListener("click", press);
}

/**
 * For a button that must not act on the second half of a double click, whose first half changed the page.
 * @param {() => void} press
 */
export function singly(press) {
  return (/** @type {MouseEvent} */ { detail }) => detail > 1 || press();
}

/**
 * Makes a drawing function skip its work while its arguments stay the same.
 * @template {unknown[]} A
 * @param {(...inputs: A) => void} draw
 * @returns {(...inputs: A) => void}
 */
export function onChange(draw) {
  /** @type {A | undefined} */
  let last;
  return (...inputs) => {
    if (last?.every((input, index) => input === inputs[index])) return;
    last = inputs;
    draw(...inputs);
  };
}

/**
 * Leaves equal text alone, so that a screen reader does not say it again.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * If drawing takes the focused element away, the focus goes to the one with its `data-key`, or else to the nearest
 * part around it that can take it.
 * @param {() => void} draw
 */
export function keepingFocus(draw) {
  const around = [];
  for (let part = document.activeElement; part instanceof HTMLElement && part !== document.body; part = part.parentElement) around.push(part);
  draw();
  const isShown = (/** @type {Element} */ element) => element.getClientRects().length > 0;
  const current = document.activeElement;
  if (!around.length || (current && current !== document.body && isShown(current))) return;
  const { key } = around[0].dataset;
  const twins = key ? around.flatMap((part) => [...part.querySelectorAll(`[data-key="${key}"]`)]) : [];
  const heir = [around[0], ...twins, ...around.filter((part) => part.hasAttribute("tabindex"))].find(isShown);
  if (heir instanceof HTMLElement) heir.focus({ preventScroll: true });
}

/**
 * Runs the action named by a key, unless a modifier is held or something else has used the key.
 * @param {Element} element
 * @param {Record<string, () => void>} actions
 */
export function onKeys(element, actions) {
  element.addEventListener("keydown", (event) => {
    if (!(event instanceof KeyboardEvent) || event.defaultPrevented) return;
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.target instanceof Element && event.target.closest("input, select, textarea, dialog")) return;
    if (!Object.hasOwn(actions, event.key)) return;
    event.preventDefault();
    actions[event.key]();
  });
}

/**
 * Scrolls one pane to show an element. `scrollIntoView` would scroll the page too.
 * @param {Element} pane
 * @param {Element} element
 */
export function reveal(pane, element) {
  const [outer, inner, margin] = [pane.getBoundingClientRect(), element.getBoundingClientRect(), 20];
  pane.scrollBy(
    Math.min(0, inner.left - margin - outer.left) || Math.max(0, inner.right + margin - outer.right),
    Math.min(0, inner.top - margin - outer.top) || Math.max(0, inner.bottom + margin - outer.bottom),
  );
}

/**
 * Scrolls the page to an element, if it is not all in sight.
 * @param {Element} element
 * @param {ScrollLogicalPosition} block
 */
export function bringIntoView(element, block = "start") {
  const { top, bottom } = element.getBoundingClientRect();
  if (top < 0 || bottom > innerHeight) element.scrollIntoView({ block });
}

/** @type {(act: Act, offer: Offer | undefined) => void} */
export function takeOffer(act, offer) {
  if (offer) /** @type {(...action: unknown[]) => void} */ (act)(...offer.slice(1));
}

/**
 * Saves PGN as a file.
 * @param {string} text
 * @param {string} name
 */
export function download(text, name) {
  html("a", { href: URL.createObjectURL(new Blob([text], { type: "application/x-chess-pgn" })), download: name }).click();
}
