// A game's moves, each a button.

import { button, html, reveal } from "./dom.js";
import { moveNumber } from "./position.js";

/** @type {Record<string, string>} */
export const VERDICTS = { "?!": "inaccuracy", "?": "mistake", "??": "blunder" };

/**
 * @param {HTMLElement} list
 * @param {number} firstPly
 * @param {{ san: string, mark?: string | null }[]} moves
 * @param {(index: number) => void} choose
 */
export function listMoves(list, firstPly, moves, choose) {
  /** @type {HTMLElement[]} */
  const turns = [];
  moves.forEach(({ san, mark }, index) => {
    const ply = firstPly + index;
    if (index === 0 || ply % 2 === 0) turns.push(html("span", { class: "turn" }, html("small", {}, moveNumber(ply))));
    const attributes = { class: `move ${mark ? VERDICTS[mark] : ""}`, tabindex: -1 };
    turns.at(-1)?.append(button(attributes, () => choose(index), san + (mark ?? "")));
  });
  list.replaceChildren(...turns);
}

/**
 * @param {HTMLElement} list
 * @param {number} index
 */
export function markCurrentMove(list, index) {
  list.querySelectorAll(".move").forEach((move, other) => {
    move.setAttribute("aria-current", String(other === index));
    if (other === index) reveal(list, move);
  });
}
