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
 * @param {() => void} press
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
