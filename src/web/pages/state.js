// The one state of a page, and the only way to change it: a named action.

import { ANSWERS } from "./answers.js";
import { GAME_ACTIONS } from "./game-actions.js";
import { VIEW_ACTIONS, opened } from "./view-actions.js";
import { wantsOf } from "./wants.js";

export const ACTIONS = { ...GAME_ACTIONS, ...VIEW_ACTIONS, ...ANSWERS };

/**
 * @param {Pick<State, "page" | "games" | "current"> & Partial<State>} given
 * @returns {State}
 */
export function initialState(given) {
  /** @type {State} */
  const state = {
    views: {}, reviews: {}, settings: { level: "max", budget: 1000, think: 10000 },
    hasTree: given.page !== "serve", treeOpen: false, treeOnBoard: false, pick: null, preview: null, lesson: null,
    positions: {}, searches: {}, queue: [], progress: 0, failures: {},
    notice: null, elsewhere: false, unsaved: false, legacy: null,
    ...given,
  };
  return opened(state, state.current);
}

/**
 * @template {ActionName} N
 * @param {State} state
 * @param {N} name
 * @param {Payload<N>} payload
 * @returns {State}
 */
export function reduce(state, name, ...payload) {
  const acted = /** @type {(state: State, ...payload: unknown[]) => State} */ (ACTIONS[name])(state, ...payload);
  // A game that is gone, or has no move, does not wait for a review.
  const queue = acted.queue.filter((id) => acted.games[id]?.end);
  const next = { ...acted, queue, progress: queue[0] === acted.queue[0] ? acted.progress : 0 };
  // An undo that would erase later work is withdrawn, and a failure lasts only while its request matters.
  const undo = next.notice?.undo;
  const notice = undo && next.games[undo.game.id] !== undo.after ? null : next.notice;
  const failed = wantsOf(next).filter(({ key }) => key in next.failures);
  return { ...next, notice, failures: Object.fromEntries(failed.map(({ key }) => [key, next.failures[key]])) };
}
