// White's winning chances through a game. Clicking or dragging picks a move.

import { ROOT, mainLine, moveName, pathTo } from "../model/game.js";
import { FAULTS, chancesOf } from "../model/marks.js";
import { plyOf } from "../model/position.js";
import { reviewOf } from "../model/results.js";
import { gameOf, viewOf } from "../model/shown.js";
import { byId, html, onChange, svg } from "../shell/dom.js";

/** In pixels: a finger that has gone so far sideways is not scrolling the page. */
const SWIPE = 10;

/** @type {Part} */
export function graphPart(act, now) {
  const graph = new Graph(byId("graph"), (index) => {
    const id = mainLine(gameOf(now()))[index];
    if (id !== viewOf(now()).at) act("goTo", id);
  });
  const plot = onChange((/** @type {string} */ points) => graph.show(JSON.parse(points)));
  return (state) => {
    const [game, { at }] = [gameOf(state), viewOf(state)];
    const verdicts = mainLine(game).map((id) => reviewOf(state, id));
    const judged = verdicts.slice(0, verdicts.findLastIndex(Boolean) + 1);
    let chances = 50;
    plot(JSON.stringify(judged.map((verdict, made) => {
      // A null move has no score of its own, so the graph stays level across it.
      if (verdict) chances = (plyOf(game.fen) + made) % 2 ? 100 - chancesOf(verdict.row.score) : chancesOf(verdict.row.score);
      return { mark: verdict?.mark, chances };
    })));
    byId("graph").hidden = !judged.length;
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
    const pick = (/** @type {MouseEvent} */ { clientX }) => {
      const { x, width } = element.getBoundingClientRect();
      choose(Math.min(Math.max(Math.floor(((clientX - x) / width) * this.#count), 0), this.#count - 1));
    };
    let [start, isDragging] = [/** @type {PointerEvent | null} */ (null), false];
    element.addEventListener("pointerdown", (event) => ([start, isDragging] = [event, event.pointerType === "mouse"]));
    element.addEventListener("pointermove", (event) => {
      if (!start || event.buttons !== 1) return;
      isDragging ||= Math.abs(event.clientX - start.clientX) > Math.max(SWIPE, 2 * Math.abs(event.clientY - start.clientY));
      if (isDragging) pick(event);
    });
    element.addEventListener("click", pick);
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
