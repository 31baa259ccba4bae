// Draws a position, with its last move, check and arrows.

import { html, svg } from "../shell/dom.js";
import { drawPiece, pieceName } from "./pieces.js";

export class Board {
  /** @type {Map<string, HTMLElement>} */
  squares = new Map();
  /** @type {Scene} */
  scene = { pieces: new Map() };
  /** @type {Side} The side at the bottom. */
  side = "white";
  #arrows = svg("svg", { class: "arrows", viewBox: "0 0 8 8", "aria-hidden": true });

  /** @param {HTMLElement} element */
  constructor(element) {
    this.element = element;
    for (let index = 0; index < 64; index++) {
      const name = this.squareAt(index % 8, index >> 3);
      const shade = (index + (index >> 3)) % 2 ? "dark" : "light";
      this.squares.set(name, html("div", { class: `square ${shade}`, role: "img", "data-square": name }));
    }
    this.face("white");
  }

  /**
   * The square in a column and row of the screen, counted from the top left.
   * @param {number} column
   * @param {number} row
   */
  squareAt(column, row) {
    return this.side === "white" ? "abcdefgh"[column] + (8 - row) : "hgfedcba"[column] + (row + 1);
  }

  /** @param {string} square */
  placeOf(square) {
    const [file, rank] = [square.charCodeAt(0) - 97, Number(square[1]) - 1];
    return this.side === "white" ? [file, 7 - rank] : [7 - file, rank];
  }

  /** @param {Side} side */
  face(side) {
    this.side = side;
    const ordered = [];
    for (const [name, square] of this.squares) {
      const [column, row] = this.placeOf(name);
      square.dataset.file = row === 7 ? name[0] : "";
      square.dataset.rank = column === 0 ? name[1] : "";
      ordered[8 * row + column] = square;
    }
    this.element.replaceChildren(...ordered, this.#arrows);
    this.show(this.scene);
  }

  /** @param {Scene} scene */
  show(scene) {
    const before = this.scene.pieces;
    this.scene = scene;
    const king = scene.checked && { white: "K", black: "k" }[scene.checked];
    for (const [name, square] of this.squares) {
      const piece = scene.pieces.get(name);
      if (piece !== before.get(name)) square.replaceChildren(...(piece ? [drawPiece(piece)] : []));
      square.setAttribute("aria-label", piece ? `${name}, ${pieceName(piece)}` : name);
      square.classList.toggle("marked", scene.marked?.includes(name) ?? false);
      square.classList.toggle("checked", piece !== undefined && piece === king);
    }
    this.#arrows.replaceChildren(...(scene.arrows ?? []).map((arrow) => this.#arrow(arrow)));
  }

  /** Slides the piece that moved last onto its square. */
  slide() {
    const [from, to] = this.scene.marked ?? [];
    if (!from || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    const [[x0, y0], [x1, y1]] = [this.placeOf(from), this.placeOf(to)];
    const frames = { translate: [`${100 * (x0 - x1)}% ${100 * (y0 - y1)}%`, "0 0"], zIndex: [3, 3] };
    this.squares.get(to)?.firstElementChild?.animate(frames, { duration: 160, easing: "ease-out" });
  }

  /** @param {Arrow} arrow */
  #arrow({ uci, kind }) {
    const [[x0, y0], [x1, y1]] = [this.placeOf(uci.slice(0, 2)), this.placeOf(uci.slice(2, 4))];
    const neck = Math.hypot(x1 - x0, y1 - y0) - 0.46;
    const degrees = (Math.atan2(y1 - y0, x1 - x0) * 180) / Math.PI;
    return svg("path", {
      class: kind,
      "data-move": uci,
      d: `M.3 -.07H${neck}v-.14l.36 .21l-.36 .21v-.14H.3z`,
      transform: `translate(${x0 + 0.5} ${y0 + 0.5}) rotate(${degrees})`,
    });
  }
}
