// The one state of a page, and the only way to change it: a named action.

import { ANSWERS } from "./answers.js";
import { GAME_ACTIONS } from "./game-actions.js";
import { HISTORY_ACTIONS } from "./history.js";
import { isReviewed, viewOf } from "./shown.js";
import { VIEW_ACTIONS, opened } from "./view-actions.js";
import { wantsOf } from "./wants.js";

export const ACTIONS = { ...GAME_ACTIONS, ...HISTORY_ACTIONS, ...VIEW_ACTIONS, ...ANSWERS };

/**
 * @param {Pick<State, "page" | "games" | "current"> & Partial<State>} given
 * @returns {State}
 */
export function initialState(given) {
  /** @type {State} */
  const state = {
    views: {}, reviews: {}, settings: { level: "max", budget: 1000, think: 10000 },
    hasTree: given.page !== "serve", treeOpen: false, treeOnBoard: false, showsThreat: false, pick: null, preview: null, lesson: null,
    positions: {}, openings: {}, searches: {}, results: {}, queue: [], progress: 0, failures: {},
    past: [], future: [], nextSide: null, notice: null, elsewhere: false, unsaved: [],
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
  // A game that is gone, has no move or has its review does not wait for one.
  const queue = acted.queue.filter((id) => acted.games[id]?.end && !isReviewed(acted, id));
  const next = { ...acted, queue, progress: queue[0] === acted.queue[0] ? acted.progress : 0 };
  const { lesson } = state;
  const isLeft = lesson && !next.lesson && name !== "stopLesson" && (!next.notice || next.notice === state.notice);
  /** @type {Notice | null} */
  const notice = !isLeft ? next.notice : {
    text: "You have left the lesson.",
    offer: ["Go back", "visit", { game: state.current, mode: "review", move: viewOf(state).at, learn: lesson.side }],
  };
  // A failure lasts only while its request matters.
  const failed = wantsOf(next).filter(({ key }) => key in next.failures);
  return { ...next, notice, failures: Object.fromEntries(failed.map(({ key }) => [key, next.failures[key]])) };
}
