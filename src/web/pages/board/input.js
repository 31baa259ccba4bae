// Choosing a move on the board by click, drag or keyboard.

import { button, html, onKeys } from "../shell/dom.js";
import { drawPiece, pieceName } from "./pieces.js";

export class BoardInput {
  /** @type {LegalMove[]} */
  #legal = [];
  /** @type {string | null} */
  #held = null;
  /** @type {Map<string, Hint>} By move, best first. */
  #hints = new Map();
  #isLooking = false;
  #cursor = "e2";
  #promotion = html("div", { class: "promotion", role: "dialog", "aria-label": "Promote to" });
  #isPromotionTouched = false;
  #board;
  #play;
  #look;

  /**
   * @param {import("./board.js").Board} board
   * @param {(move: LegalMove, dragged: boolean) => void} play
   * @param {(uci: string | null) => void} look Told of the scored move that a held piece is over.
   */
  constructor(board, play, look) {
    this.#look = look;
    this.#board = board;
    this.#play = play;
    for (const [name, square] of board.squares) {
      square.setAttribute("role", "button");
      square.tabIndex = name === this.#cursor ? 0 : -1;
      square.addEventListener("pointerdown", (event) => this.#grab(name, square, event));
      // The pointer takes no focus, which leaves the arrow keys to step through the game.
      square.addEventListener("mousedown", (event) => event.preventDefault());
      for (const type of ["pointerenter", "focus"]) square.addEventListener(type, () => this.#lookAt(name));
      // A screen reader's press is a click with no pointer before it.
      square.addEventListener("click", (event) => {
        if (event.detail !== 0) return;
        this.#focus(name);
        this.#press(name);
      });
      onKeys(square, {
        ArrowLeft: () => this.#walk(name, -1, 0),
        ArrowRight: () => this.#walk(name, 1, 0),
        ArrowUp: () => this.#walk(name, 0, -1),
        ArrowDown: () => this.#walk(name, 0, 1),
        Enter: () => this.#press(name),
      });
    }
    this.#promotion.addEventListener("pointerdown", () => (this.#isPromotionTouched = true));
    this.#promotion.addEventListener("click", (event) => {
      // The tap or double click that brought the choice up must not make it too.
      if (event.detail > Number(this.#isPromotionTouched)) event.stopPropagation();
      else if (event.target === this.#promotion) this.#hold(null);
    }, { capture: true });
    addEventListener("keydown", (event) => this.#claim(event), { capture: true });
  }

  /**
   * Escape puts a held piece down, and while a promotion is being chosen the keys are all its own.
   * @param {KeyboardEvent} event
   */
  #claim(event) {
    const isCancel = event.key === "Escape" && this.#held !== null;
    if (!isCancel && !this.#promotion.isConnected) return;
    event.stopPropagation();
    if (isCancel) return this.#hold(null);
    const choices = [...this.#promotion.querySelectorAll("button")];
    const at = choices.findIndex((choice) => choice === document.activeElement);
    const to = { ArrowLeft: at - 1, ArrowUp: at - 1, ArrowRight: at + 1, ArrowDown: at + 1, Home: 0, End: -1 }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    choices.at(to % choices.length)?.focus({ preventScroll: true });
  }

  /** @param {LegalMove[]} legal The moves that may be chosen now. */
  offer(legal) {
    this.#legal = legal;
    this.#isLooking = false;
    this.#hold(null);
  }

  /** @param {Map<string, Hint>} hints */
  hint(hints) {
    this.#hints = hints;
    for (const [name, square] of this.#board.squares) {
      square.querySelector(".hint")?.remove();
      square.removeAttribute("aria-description");
      const hint = hints.get(this.#bestTo(name) ?? "");
      if (!hint) continue;
      square.append(drawHint(hint));
      square.setAttribute("aria-description", hint.text);
    }
  }

  /** @param {string} name */
  #bestTo(name) {
    const moves = this.#legal.filter(({ from, to }) => from === this.#held && to[0] === name).map(({ uci }) => uci);
    return moves.length ? [...this.#hints.keys()].find((uci) => moves.includes(uci)) : undefined;
  }

  /** @param {string} name */
  #lookAt(name) {
    const [uci, wasLooking] = [this.#bestTo(name), this.#isLooking];
    this.#isLooking = Boolean(uci);
    if (uci || wasLooking) this.#look(uci ?? null);
  }

  /** @param {string | null} from */
  #hold(from) {
    this.#held = from;
    if (this.#promotion.querySelector(":focus-visible")) this.#focus(this.#cursor);
    this.#promotion.remove();
    const targets = this.#legal.filter((move) => move.from === from).flatMap((move) => move.to);
    for (const [name, square] of this.#board.squares) {
      square.classList.toggle("movable", this.#legal.some((move) => move.from === name));
      square.classList.toggle("target", targets.includes(name));
      square.setAttribute("aria-pressed", String(name === from));
    }
    this.hint(this.#hints);
    this.#lookAt("");
  }

  /** @param {string} name */
  #focus(name) {
    this.#cursor = name;
    for (const [other, square] of this.#board.squares) square.tabIndex = other === name ? 0 : -1;
    this.#board.squares.get(name)?.focus({ preventScroll: true });
  }

  /**
   * @param {string} name
   * @param {number} right
   * @param {number} down
   */
  #walk(name, right, down) {
    const [column, row] = this.#board.placeOf(name);
    if (onBoard(column + right, row + down)) this.#focus(this.#board.squareAt(column + right, row + down));
  }

  /** @param {string} name */
  #press(name) {
    if (this.#moveTo(name, false)) return;
    this.#hold(name !== this.#held && this.#legal.some((move) => move.from === name) ? name : null);
  }

  /**
   * @param {string} to
   * @param {boolean} dragged
   */
  #moveTo(to, dragged) {
    const moves = this.#legal.filter((move) => move.from === this.#held && move.to.includes(to));
    if (moves.length === 1) this.#play(moves[0], dragged);
    else if (moves.length > 1) this.#askPromotion(moves);
    return moves.length > 0;
  }

  /** @param {LegalMove[]} moves */
  #askPromotion(moves) {
    const choices = [..."qrbn"].flatMap((role) =>
      moves.filter((move) => move.promotion === role).map((move) => {
        const piece = move.to[0][1] === "8" ? role.toUpperCase() : role;
        const hint = this.#hints.get(move.uci);
        return button({ "aria-label": pieceName(piece) }, () => this.#play(move, true), drawPiece(piece), hint ? drawHint(hint) : "");
      }),
    );
    this.#isPromotionTouched = false;
    this.#promotion.replaceChildren(...choices);
    this.#board.element.append(this.#promotion);
    choices[0].focus({ preventScroll: true });
  }

  /**
   * @param {string} name
   * @param {HTMLElement} square
   * @param {PointerEvent} down
   */
  #grab(name, square, down) {
    if (down.button !== 0 || !down.isPrimary) return;
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    const wasHeld = this.#held === name;
    const movable = square.classList.contains("movable") && !square.classList.contains("target");
    const piece = square.querySelector("svg");
    const gesture = new AbortController();
    const { signal } = gesture;
    if (movable && piece) {
      this.#hold(name);
      const home = square.getBoundingClientRect();
      addEventListener("pointermove", ({ clientX, clientY }) => {
        piece.classList.add("dragged");
        piece.style.translate = `${clientX - home.x - home.width / 2}px ${clientY - home.y - home.height / 2}px`;
      }, { signal });
      signal.addEventListener("abort", () => {
        piece.classList.remove("dragged");
        piece.style.translate = "";
      });
    }
    addEventListener("pointercancel", () => gesture.abort(), { signal });
    addEventListener("pointerup", ({ clientX, clientY }) => {
      gesture.abort();
      const { x, y, width } = this.#board.element.getBoundingClientRect();
      const [column, row] = [clientX - x, clientY - y].map((offset) => Math.floor((8 * offset) / width));
      const to = onBoard(column, row) ? this.#board.squareAt(column, row) : "";
      if (to === name && movable && !wasHeld) return;
      if (to === name) this.#press(name);
      else if (!movable || !this.#moveTo(to, true)) this.#hold(null);
    }, { signal });
  }
}

/** @type {(hint: Hint) => HTMLElement} */
const drawHint = ({ text, grade }) => html("b", { class: `hint ${grade}` }, text);

/** @param {number[]} place */
function onBoard(...place) {
  return place.every((index) => index >= 0 && index < 8);
}
