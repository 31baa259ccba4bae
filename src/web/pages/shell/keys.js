// The keys of every page. They do the same whatever was last clicked.

import { rowsOf } from "../model/results.js";
import { viewOf } from "../model/shown.js";

/** @type {Record<string, Where>} */
const STEPS = { ArrowLeft: "back", ArrowRight: "forward", Home: "start", End: "end" };
/** What a button or a menu would take for itself. It gets these only if Tab has led to it. */
const CONTROL_KEYS = [" ", "ArrowUp", "ArrowDown", "PageUp", "PageDown", "f", "F", "x", "X"];

/** @type {Part} */
export function keysPart(act, now) {
  let isByTab = true;
  addEventListener("pointerdown", () => (isByTab = false), { capture: true });
  addEventListener("keydown", ({ key }) => (isByTab ||= key === "Tab"), { capture: true });

  /** @param {KeyboardEvent} event */
  function actionFor({ key, ctrlKey, metaKey, shiftKey }) {
    const [letter, state] = [key.toLowerCase(), now()];
    if (ctrlKey || metaKey) {
      const name = letter === "z" ? (shiftKey ? "redo" : "undo") : letter === "y" && ctrlKey && "redo";
      return name && state.page === "serve" && (() => act(name));
    }
    if (Object.hasOwn(STEPS, key)) return () => act("step", STEPS[key]);
    if (letter === "f") return () => act("flip");
    if (key === "Escape") return () => act("resume");
    if (state.page !== "serve" || viewOf(state).mode !== "analyse") return undefined;
    if (letter === "x") return () => act("toggleThreat");
    if (key !== " ") return undefined;
    const best = rowsOf(state)?.[0];
    return () => best && act("move", best);
  }

  addEventListener("keydown", (event) => {
    const { key, target, altKey, defaultPrevented } = event;
    if (defaultPrevented || altKey || document.querySelector("dialog[open]")) return;
    const control = target instanceof Element && target.closest("button, select");
    const isMenu = control instanceof HTMLSelectElement;
    const isContested = control && CONTROL_KEYS.includes(key) && (isMenu || key === " ");
    if (isContested && isByTab) return;
    const action = actionFor(event);
    if (!action && !isContested) return;
    event.preventDefault();
    // Firefox lets a control have its key all the same, unless the focus has left it.
    if (isContested || isMenu) document.querySelector("main")?.focus({ preventScroll: true });
    if (action) action();
  });
  return () => {};
}
