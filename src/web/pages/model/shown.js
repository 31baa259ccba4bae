// What a state shows: whose turn it is, and which position and tree belong beside the board.

import { ROOT, mainLine, movesOf, tipOf, turnAfter } from "./game.js";

/** @type {(state: State) => Game} */
export const gameOf = (state) => state.games[state.current];
/** @type {(state: State) => View} */
export const viewOf = (state) => state.views[state.current];
/** @type {(game: Game) => boolean} */
export const isHumanTurn = (game) => turnAfter(game, tipOf(game)) === game.human;
/** @type {(state: State) => Level} A game keeps its own, so every tab plays it alike. */
export const levelOf = (state) => gameOf(state).level ?? { level: state.settings.level, budget: state.settings.budget };

/** @type {(state: State, kind: string, id: number) => string} What is known of a move is filed under this. */
export const keyOf = (state, kind, id) => `${state.current} ${id} ${kind}`;
/** @type {(state: State, id: number) => string} A move that Candor chooses anew has a new search. */
export const choiceKey = (state, id) => keyOf(state, `choice ${gameOf(state).nodes[id].search ?? ""}`, id);
/** @type {(state: State, id: number) => Position | undefined} */
export const positionAfter = (state, id) => state.positions[keyOf(state, "position", id)];
/** @type {(state: State, id: number) => Search | undefined} */
export const analysisAfter = (state, id) => state.searches[keyOf(state, "analysis", id)];
/** @type {(state: State, id: string) => boolean} */
export const isReviewed = (state, id) => state.reviews[id]?.end === state.games[id].end;

/** @param {State} state */
export function isCandorsTurn(state) {
  const game = gameOf(state);
  return viewOf(state).mode === "play" && !isHumanTurn(game) && !positionAfter(state, tipOf(game))?.ending;
}

/**
 * The side that scores are for. In analysis and review that is White, so a score keeps its sign from move to move.
 * @param {State} state
 * @param {Side} mover
 */
export function viewerOf(state, mover) {
  return state.page === "explain" || viewOf(state).mode === "play" ? mover : "white";
}

/**
 * The move after which the table's moves are played: in review, they are the choices that the player had.
 * @param {State} state
 */
export function tableBase(state) {
  const { mode, at } = viewOf(state);
  return mode === "review" ? gameOf(state).nodes[at].parent : at;
}

/**
 * Whose tree is open: the search that chose a move or is choosing one, a saved review's, or an analysis.
 * @param {State} state
 * @returns {Subject | undefined}
 */
export function treeSubject(state) {
  const [game, { mode, at }] = [gameOf(state), viewOf(state)];
  if (!state.treeOpen) return undefined;
  /** @type {(base: number, move?: number) => Subject} */
  const analysis = (base, move) => ({ kind: "analysis", base, move, key: keyOf(state, "analysis", base) });
  if (mode === "analyse" || state.treeOnBoard) return analysis(at);
  /** @type {number | undefined} */
  let move = at === ROOT ? mainLine(game)[0] : at;
  if (mode === "play" && at === tipOf(game)) {
    if (isCandorsTurn(state)) return { kind: "coming", base: at, key: keyOf(state, "coming", at) };
    const last = movesOf(game, game.human === "white" ? "black" : "white", at).at(-1);
    move = last ?? (positionAfter(state, at)?.ending ? move : undefined);
  }
  if (move === undefined) return analysis(at);
  const base = game.nodes[move].parent;
  if (state.page === "review") return { kind: "review", base, move, key: keyOf(state, "tree", move) };
  return mode === "review" ? analysis(base, move) : { kind: "choice", base, move, key: choiceKey(state, move) };
}
