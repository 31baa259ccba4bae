// Actions that change what is looked at, and leave the moves of every game alone.

import { ROOT, branchesAt, isBlank, moveName, pathTo, stepsTo, tipOf, turnAfter } from "./game.js";
import { isSecret } from "./lesson.js";
import { sceneAfter } from "./position.js";
import { faultsOf } from "./results.js";
import { gameOf, isReviewed, levelOf, viewOf } from "./shown.js";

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
  const game = state.games[id];
  /** @type {View} */
  const usual = { mode: state.page === "serve" ? "play" : "review", at: tipOf(game), facing: game.human, note: null };
  const view = { ...usual, ...state.views[id], ...change };
  return placed({ ...state, current: id, elsewhere: false, nextSide: null }, view.at in game.nodes ? view.at : tipOf(game), view);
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

/** @type {(state: State, side: Side) => Lesson["faults"]} */
const ownFaults = (state, side) => faultsOf(state, side).map((move) => ({ game: state.current, move, side }));
/** @type {(state: State, lesson: Lesson) => number} */
export const placeInLesson = (state, { faults }) => faults.findIndex(({ game, move }) => game === state.current && move === viewOf(state).at);

/**
 * @param {State} state
 * @param {Lesson["faults"]} faults A deeper search may clear one of them, and the lesson should not then lose its place.
 * @param {number} from
 * @returns {State | undefined}
 */
function taught(state, faults, from = 0) {
  const fault = from < 0 ? undefined : faults.slice(from).find(({ game, move }) => state.games[game]?.nodes[move]);
  if (!fault) return undefined;
  const { game, move: at, side } = fault;
  return { ...opened(state, game, { at, mode: "review", facing: side }), notice: null, lesson: { side, faults, attempt: null, revealed: false } };
}

/**
 * In a lesson, stepping looks at the moves that led to its position.
 * @param {State} state
 * @param {Where} where
 * @returns {State}
 */
function lookedBack(state, where) {
  const game = gameOf(state);
  const path = [ROOT, ...pathTo(game, viewOf(state).at)].slice(0, -1);
  const from = state.preview?.ply ?? path.length - 1;
  const ply = { start: 0, back: Math.max(from - 1, 0), forward: from + 1, end: path.length, above: from, below: from }[where];
  if (ply >= path.length - 1) return { ...state, preview: null };
  const text = ply ? `Earlier: ${moveName(game, path[ply])}` : "Earlier: the start";
  return { ...state, preview: { scene: sceneAfter(game.fen, stepsTo(game, path[ply])), text, ply } };
}

/** @param {State} state */
export function batchOf(state) {
  const { batch } = gameOf(state);
  const games = Object.values(state.games).filter((game) => batch && game.batch === batch);
  return games.sort((one, other) => other.created - one.created).map(({ id }) => id);
}

/**
 * Only in analysis does stepping lead on past the game's end.
 * @param {State} state
 * @returns {number | undefined}
 */
export function nextMove(state) {
  const [game, { at, mode }] = [gameOf(state), viewOf(state)];
  const last = mode === "play" ? tipOf(game) : game.end;
  return at === last && mode !== "analyse" ? undefined : branchesAt(game, at, new Set(pathTo(game, last)))[0];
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
    const faults = learn ? ownFaults(next, learn) : [];
    return taught(next, faults, faults.findIndex((fault) => fault.move === move)) ?? next;
  },

  /** @type {(state: State, mode: Mode) => State} */
  mode(state, mode) {
    const game = gameOf(state);
    if (mode === "analyse") return placed(state, viewOf(state).at, { mode });
    if (mode === "review") return queued(placed(state, viewOf(state).at, { mode }), [game.id]);
    // Candor does not take over a side in a game that it had no part in.
    const human = game.players || game.tip !== undefined || isBlank(game) ? game.human : turnAfter(game, game.end);
    return placed(human === game.human ? state : withGame(state, { ...game, human }), tipOf(game), { mode });
  },

  /** @type {(state: State) => State} Reviews the game on the board, and those that were loaded with it. */
  reviewBatch(state) {
    const ids = [state.current, ...batchOf(state)];
    const views = ids.filter((id) => state.views[id]).map((id) => [id, { ...state.views[id], mode: "review" }]);
    return queued(placed({ ...state, views: { ...state.views, ...Object.fromEntries(views) } }, viewOf(state).at), ids);
  },

  /** @type {(state: State, id: number) => State} */
  goTo: (state, id) => (id in gameOf(state).nodes ? placed(state, id) : state),

  /** @type {(state: State, where: Where) => State} */
  step(state, where) {
    if (state.lesson) return lookedBack(state, where);
    const [game, { at, mode }] = [gameOf(state), viewOf(state)];
    const { parent } = game.nodes[at];
    const siblings = at === ROOT ? [] : branchesAt(game, parent);
    const to = {
      start: ROOT,
      back: parent,
      forward: nextMove(state),
      end: mode === "play" ? tipOf(game) : game.end,
      above: siblings[siblings.indexOf(at) - 1],
      below: siblings[siblings.indexOf(at) + 1],
    }[where];
    return placed(state, to ?? at);
  },

  /** @type {(state: State) => State} */
  flip: (state) => withView(state, { facing: viewOf(state).facing === "white" ? "black" : "white" }),
  /** @type {(state: State, note: string | null) => State} */
  readNote: (state, note) => withView(state, { note }),
  /** @type {(state: State, think: number) => State} */
  setThink: (state, think) => ({ ...state, settings: { ...state.settings, think } }),
  /** @type {(state: State, change: Partial<Level>) => State} */
  setLevel(state, change) {
    const level = { ...levelOf(state), ...change };
    return { ...withGame(state, { ...gameOf(state), level }), settings: { ...state.settings, ...level }, elsewhere: false };
  },
  /** @type {(state: State, uci: string | null) => State} */
  pick: (state, uci) => ({ ...state, pick: uci, preview: null }),
  /** @type {(state: State, preview: Preview) => State} */
  preview: (state, preview) => ({ ...state, preview }),
  /** @type {(state: State) => State} */
  toggleTree: (state) => ({ ...state, treeOpen: !state.treeOpen, treeOnBoard: false, preview: null }),
  /** @type {(state: State) => State} */
  toggleThreat: (state) => ({ ...state, showsThreat: !state.showsThreat, pick: null, preview: null }),
  /** @type {(state: State) => State} */
  analyseBoard: (state) => ({ ...state, treeOnBoard: true, preview: null }),
  /** @type {(state: State) => State} */
  retry: (state) => ({ ...state, failures: {}, elsewhere: false }),
  /** @type {(state: State, text: string | null, offer?: Offer) => State} */
  tell: (state, text, offer) => ({ ...state, notice: text === null ? null : { text, offer } }),
  /** @type {(state: State) => State} */
  stopReview: (state) => ({ ...state, queue: [], progress: 0 }),

  /** @type {(state: State) => State} Leaves a line that was only being looked at. */
  resume(state) {
    if (viewOf(state).mode === "play") return placed(state, tipOf(gameOf(state)));
    return { ...state, preview: null, pick: state.preview || state.page === "explain" ? state.pick : null };
  },

  /** @type {(state: State, side: Side) => State} */
  learn: (state, side) => taught(state, ownFaults(state, side)) ?? state,
  /** @type {(state: State, spots: Spot[]) => State} A lesson across games. */
  drill: (state, spots) => taught(state, spots) ?? state,

  /** @type {(state: State) => State} */
  nextFault(state) {
    if (!state.lesson) return state;
    const next = taught(state, state.lesson.faults, placeInLesson(state, state.lesson) + 1);
    return next ?? { ...placed(state, viewOf(state).at), notice: { text: "That was the last marked move." } };
  },

  /** @type {(state: State) => State} */
  stopLesson: (state) => placed(state, viewOf(state).at),

  /** @type {(state: State, uci: string | null) => State} With no move, it sets the position up again. */
  attempt(state, uci) {
    if (!state.lesson || (uci && !isSecret(state))) return state;
    return { ...state, pick: null, preview: null, lesson: { ...state.lesson, attempt: uci, revealed: false } };
  },

  /** @type {(state: State) => State} */
  reveal: (state) => (state.lesson ? { ...state, preview: null, lesson: { ...state.lesson, attempt: null, revealed: true } } : state),
};
