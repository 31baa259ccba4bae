// White's winning chances through a game. Clicking or dragging picks a move.

import { html, svg } from "./dom.js";
import { VERDICTS } from "./move-list.js";

export class Graph {
  #element;
  #count = 0;
  #cursor = html("i", { class: "cursor" });

  /**
   * @param {HTMLElement} element
   * @param {(index: number) => void} choose
   */
  constructor(element, choose) {
    this.#element = element;
    const pick = (/** @type {PointerEvent} */ { clientX, buttons }) => {
      const { x, width } = element.getBoundingClientRect();
      if (buttons === 1) choose(Math.min(Math.max(Math.floor(((clientX - x) / width) * this.#count), 0), this.#count - 1));
    };
    element.addEventListener("pointerdown", pick);
    element.addEventListener("pointermove", pick);
  }

  /** @param {{ chances: number, mark?: string | null }[]} moves */
  show(moves) {
    this.#count = moves.length;
    const heights = moves.map(({ chances }) => 100 - chances);
    const points = heights.map((y, index) => `L${this.#across(index)} ${y}`).join("");
    const curve = `M0 ${heights[0] ?? 50}${points}H100`;
    const marks = moves.flatMap(({ mark }, index) => {
      if (!mark) return [];
      const dot = html("i", { class: `dot ${VERDICTS[mark]}` });
      Object.assign(dot.style, { left: `${this.#across(index)}%`, top: `${heights[index]}%` });
      return [dot];
    });
    const drawing = svg(
      "svg",
      { viewBox: "0 0 100 100", preserveAspectRatio: "none" },
      svg("path", { class: "area", d: `${curve}V100H0z` }),
      svg("path", { class: "even", d: "M0 50H100" }),
    );
    this.#element.replaceChildren(drawing, this.#cursor, ...marks);
    this.#element.setAttribute("aria-valuemax", String(moves.length));
  }

  /**
   * @param {number} index
   * @param {string} description
   */
  point(index, description) {
    this.#cursor.style.left = `${Math.max(0, this.#across(index))}%`;
    this.#element.setAttribute("aria-valuenow", String(index + 1));
    this.#element.setAttribute("aria-valuetext", description);
  }

  /** @param {number} index */
  #across(index) {
    return (100 * (index + 0.5)) / Math.max(this.#count, 1);
  }
}
