// Undo and redo. A step holds the games as they were before one action, and Candor's reply goes with the move it answers.

import { viewOf } from "./shown.js";
import { opened } from "./view-actions.js";

const MOST_STEPS = 200;

/**
 * The step that leads back from one state to an earlier one.
 * @param {State} now
 * @param {State} earlier
 * @param {string} name
 * @returns {Undo}
 */
function stepBack(now, earlier, name) {
  const ids = Object.keys({ ...earlier.games, ...now.games }).filter((id) => now.games[id] !== earlier.games[id]);
  const { mode, at, facing } = viewOf(earlier);
  return {
    name,
    games: ids.map((id) => ({ id, game: earlier.games[id], review: earlier.reviews[id] })),
    shown: earlier.games[earlier.current],
    view: { mode, at, ...(now.views[earlier.current].facing !== facing && { facing }) },
  };
}

/**
 * @param {State} state
 * @param {Undo} step
 */
function taken(state, { games: changed, shown, view }) {
  const [games, reviews] = [{ ...state.games }, { ...state.reviews }];
  for (const { id, game, review } of changed) {
    const present = games[id];
    // A move's id is never used again, and the level is no part of the record.
    if (game) games[id] = present ? { ...game, nextId: Math.max(game.nextId, present.nextId), level: present.level } : game;
    else [games, reviews].forEach((all) => delete all[id]);
    if (game && review) reviews[id] ??= review;
  }
  games[shown.id] ??= shown;
  return opened({ ...state, games, reviews }, shown.id, view);
}

/**
 * Makes a change into a step that can be undone.
 * @param {State} before
 * @param {State} after
 * @param {string} name What "Undone" will call it.
 * @param {string} [told] A notice, for a change that takes something out of sight.
 * @returns {State}
 */
export function recorded(before, after, name, told) {
  const step = stepBack(after, before, name);
  if (!step.games.length) return after;
  const notice = told ? { text: told, offer: /** @type {Offer} */ (["Undo", "undo"]) } : null;
  return { ...after, past: [...before.past, step].slice(-MOST_STEPS), future: [], notice };
}

/**
 * Forgets the steps that would write over what another tab has made of a game.
 * @param {State} state
 * @param {string} id
 * @returns {State}
 */
export function withoutStepsOf(state, id) {
  const [past, future] = [state.past, state.future].map((steps) => steps.filter(({ games }) => games.every((each) => each.id !== id)));
  const isStale = past.at(-1) !== state.past.at(-1) || future.at(-1) !== state.future.at(-1);
  return { ...state, past, future, notice: isStale && state.notice?.offer ? null : state.notice };
}

export const HISTORY_ACTIONS = {
  /** @type {(state: State) => State} */
  undo(state) {
    const step = state.past.at(-1);
    if (!step) return state;
    const next = taken(state, step);
    const future = [...state.future, stepBack(next, state, step.name)];
    return { ...next, past: state.past.slice(0, -1), future, notice: { text: `Undone: ${step.name}.`, offer: ["Redo", "redo"] } };
  },

  /** @type {(state: State) => State} */
  redo(state) {
    const step = state.future.at(-1);
    if (!step) return state;
    const next = taken(state, step);
    const future = state.future.slice(0, -1);
    const notice = { text: `Redone: ${step.name}.`, ...(future.length && { offer: /** @type {Offer} */ (["Redo", "redo"]) }) };
    return { ...next, past: [...state.past, stepBack(next, state, step.name)], future, notice };
  },
};
