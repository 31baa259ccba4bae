// Actions that change what is looked at, and leave the moves of every game alone.

import { ROOT, branchesAt, isBlank, mainLine, turnAfter } from "./game.js";
import { faultsOf, gameOf, isReviewed, isSolved, viewOf } from "./shown.js";

/**
 * @template T
 * @param {Record<string, T>} record
 * @param {string} key
 */
export function without(record, key) {
  return Object.fromEntries(Object.entries(record).filter(([other]) => other !== key));
}

/** @type {(state: State, change: Partial<View>) => State} */
const withView = (state, change) => ({ ...state, views: { ...state.views, [state.current]: { ...viewOf(state), ...change } } });
/** @type {(state: State, game: Game) => State} */
export const withGame = (state, game) => ({ ...state, games: { ...state.games, [game.id]: game } });

/**
 * Goes to a move, and ends whatever was being looked at from the last one.
 * @param {State} state
 * @param {number} at
 * @param {Partial<View>} change
 * @returns {State}
 */
export function placed(state, at, change = {}) {
  return { ...withView(state, { ...change, at }), pick: null, preview: null, lesson: null, treeOnBoard: false };
}

/**
 * Shows a game where it was left.
 * @param {State} state
 * @param {string} id
 * @param {Partial<View>} change
 */
export function opened(state, id, change = {}) {
  const [game, left] = [state.games[id], gameOf(state)];
  const games = state.page === "serve" && left && left !== game && isBlank(left) ? without(state.games, left.id) : state.games;
  /** @type {View} */
  const usual = { mode: state.page === "serve" ? "play" : "review", at: game.end, facing: game.human, note: null };
  const view = { ...usual, ...state.views[id], ...change };
  return placed({ ...state, games, current: id, elsewhere: false }, view.at in game.nodes ? view.at : game.end, view);
}

/**
 * @param {State} state
 * @param {string[]} ids
 * @returns {State}
 */
export function queued(state, ids) {
  const waiting = ids.filter((id) => state.page === "serve" && state.games[id].end !== ROOT && !isReviewed(state, id));
  const queue = [...new Set([...waiting, ...state.queue])];
  return { ...state, queue, progress: queue[0] === state.queue[0] ? state.progress : 0 };
}

/**
 * @param {State} state
 * @param {Side} side
 * @param {number | undefined} fault
 * @returns {State}
 */
function taught(state, side, fault) {
  if (fault === undefined) return state;
  return { ...placed(state, fault, { mode: "review", facing: side }), lesson: { side, attempt: null, revealed: false } };
}

export const VIEW_ACTIONS = {
  /** @type {(state: State, id: string) => State} */
  open: (state, id) => (id in state.games ? opened(state, id) : state),

  /** @type {(state: State, place: Place) => State} The address says where to be. */
  visit(state, { game, mode, move, learn }) {
    const id = game ?? state.current;
    if (!Object.hasOwn(state.games, id)) return state;
    let next = opened(state, id, { ...(mode && state.page === "serve" && { mode }), ...(move !== undefined && { at: move }) });
    if (viewOf(next).mode === "review") next = queued(next, [id]);
    return learn ? taught(next, learn, faultsOf(next, learn).find((fault) => fault === move)) : next;
  },

  /** @type {(state: State, mode: Mode) => State} */
  mode(state, mode) {
    const game = gameOf(state);
    if (mode === "analyse") return placed(state, viewOf(state).at, { mode });
    if (mode === "review") return queued(placed(state, viewOf(state).at, { mode }), [game.id]);
    // Candor does not take over a side in a game that it had no part in.
    const human = game.opposed || isBlank(game) ? game.human : turnAfter(game, game.end);
    return placed(human === game.human ? state : withGame(state, { ...game, human }), game.end, { mode });
  },

  /** @type {(state: State, id: number) => State} */
  goTo: (state, id) => (id in gameOf(state).nodes ? placed(state, id) : state),

  /** @type {(state: State, where: "start" | "back" | "forward" | "end" | "above" | "below") => State} */
  step(state, where) {
    const [game, { at, mode }] = [gameOf(state), viewOf(state)];
    const { parent } = game.nodes[at];
    const siblings = at === ROOT ? [] : branchesAt(game, parent);
    const to = {
      start: ROOT,
      back: parent,
      forward: at === game.end && mode !== "analyse" ? at : branchesAt(game, at)[0],
      end: game.end,
      above: siblings[siblings.indexOf(at) - 1],
      below: siblings[siblings.indexOf(at) + 1],
    }[where];
    return placed(state, to ?? at);
  },

  /** @type {(state: State) => State} */
  flip: (state) => withView(state, { facing: viewOf(state).facing === "white" ? "black" : "white" }),
  /** @type {(state: State, note: string | null) => State} */
  readNote: (state, note) => withView(state, { note }),
  /** @type {(state: State, change: Partial<Settings>) => State} */
  set: (state, change) => ({ ...state, settings: { ...state.settings, ...change } }),
  /** @type {(state: State, uci: string | null) => State} */
  pick: (state, uci) => ({ ...state, pick: uci, preview: null }),
  /** @type {(state: State, preview: Preview) => State} */
  preview: (state, preview) => ({ ...state, preview }),
  /** @type {(state: State) => State} */
  toggleTree: (state) => ({ ...state, treeOpen: !state.treeOpen, treeOnBoard: false, preview: null }),
  /** @type {(state: State) => State} */
  analyseBoard: (state) => ({ ...state, treeOnBoard: true, preview: null }),
  /** @type {(state: State) => State} */
  retry: (state) => ({ ...state, failures: {}, elsewhere: false }),
  /** @type {(state: State, text: string | null) => State} */
  tell: (state, text) => ({ ...state, notice: text === null ? null : { text } }),
  /** @type {(state: State) => State} */
  stopReview: (state) => ({ ...state, queue: [], progress: 0 }),

  /** @type {(state: State) => State} Leaves a line that was only being looked at. */
  resume(state) {
    if (viewOf(state).mode === "play") return placed(state, gameOf(state).end);
    return { ...state, preview: null, pick: state.preview ? state.pick : null };
  },

  /** @type {(state: State, side: Side) => State} */
  learn: (state, side) => taught(state, side, faultsOf(state, side)[0]),

  /** @type {(state: State) => State} */
  nextFault(state) {
    if (!state.lesson) return state;
    const [{ side }, { at }, line] = [state.lesson, viewOf(state), mainLine(gameOf(state))];
    const next = faultsOf(state, side).find((fault) => line.indexOf(fault) > line.indexOf(at));
    return next === undefined ? { ...placed(state, at), notice: { text: "That was the last marked move." } } : taught(state, side, next);
  },

  /** @type {(state: State, uci: string | null) => State} With no move, it sets the position up again. */
  attempt(state, uci) {
    if (!state.lesson || (uci && isSolved(state))) return state;
    return { ...state, pick: null, preview: null, lesson: { ...state.lesson, attempt: uci, revealed: false } };
  },

  /** @type {(state: State) => State} */
  reveal: (state) => (state.lesson ? { ...state, preview: null, lesson: { ...state.lesson, attempt: null, revealed: true } } : state),
};
