// White's winning chances through a game. Clicking or dragging picks a move.

import { byId, html, onChange, svg } from "./dom.js";
import { ROOT, mainLine, moveName, pathTo } from "./game.js";
import { FAULTS, gameOf, viewOf } from "./shown.js";

/** @type {Part} */
export function graphPart(act, now) {
  const graph = new Graph(byId("graph"), (index) => {
    const id = mainLine(gameOf(now()))[index];
    if (id !== viewOf(now()).at) act("goTo", id);
  });
  const plot = onChange((/** @type {Game} */ game, /** @type {Review | undefined} */ review) => {
    let chances = review?.start?.chances ?? 50;
    const moves = mainLine(game).map((id) => review?.moves[id]);
    const judged = moves.slice(0, moves.findLastIndex(Boolean) + 1);
    // A null move has no score of its own, so the graph stays level across it.
    graph.show(judged.map((move) => ({ mark: move?.mark, chances: (chances = move?.chances ?? chances) })));
    byId("graph").hidden = !judged.length;
  });
  return (state) => {
    const [game, { at }] = [gameOf(state), viewOf(state)];
    plot(game, state.reviews[game.id]);
    const main = new Set(mainLine(game));
    graph.point(pathTo(game, at).findLastIndex((id) => main.has(id)), at === ROOT ? "Start" : moveName(game, at));
  };
}

class Graph {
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
      if (!mark || !FAULTS[mark]) return [];
      const dot = html("i", { class: `dot ${FAULTS[mark]}` });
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
    this.#cursor.style.left = `${Math.min(Math.max(0, this.#across(index)), 100)}%`;
    this.#element.setAttribute("aria-valuenow", String(index + 1));
    this.#element.setAttribute("aria-valuetext", description);
  }

  /** @param {number} index */
  #across(index) {
    return (100 * (index + 0.5)) / Math.max(this.#count, 1);
  }
}
