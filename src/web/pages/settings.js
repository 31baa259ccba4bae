// The choices above the moves, and what the browser keeps across reloads.

import { byId } from "./dom.js";

const STORAGE_KEY = "candor.game.v1";
const CHOICES = ["colour", "level", "budget"];

/**
 * @typedef {object} Saved
 * @property {{ fen: string, moves: string[] }} position
 * @property {Side} facing
 * @property {import("./notes-queue.js").Queue} notes
 */

/** @param {string} id */
export const choice = (id) => /** @type {HTMLSelectElement} */ (byId(id));

/** The part of a search request that says how well to play. */
export function strength() {
  const level = choice("level").value;
  return { budget: Number(choice("budget").value), ...(Number(level) ? { rating: Number(level) } : { level }) };
}

/** @param {Saved} saved */
export function save(saved) {
  const choices = Object.fromEntries(CHOICES.map((id) => [id, choice(id).value]));
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify({ ...saved, choices }));
  } catch {
    // With storage switched off the game still plays.
  }
}

/**
 * Sets the choices as they were saved, and returns the rest.
 * @returns {Saved | null}
 */
export function restore() {
  try {
    const saved = JSON.parse(localStorage.getItem(STORAGE_KEY) ?? "");
    for (const id of CHOICES) {
      for (const option of choice(id).options) if (option.value === saved.choices[id]) option.selected = true;
    }
    return saved;
  } catch {
    return null;
  }
}
