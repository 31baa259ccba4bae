// What a state shows: whose turn it is, which search belongs beside the board, and what is said of a move.

import { ROOT, mainLine, movesOf, turnAfter } from "./game.js";

/** @type {Record<string, string>} */
export const FAULTS = { "?!": "inaccuracy", "?": "mistake", "??": "blunder" };

/** @type {(state: State) => Game} */
export const gameOf = (state) => state.games[state.current];
/** @type {(state: State) => View} */
export const viewOf = (state) => state.views[state.current];
/** @type {(game: Game) => boolean} */
export const isHumanTurn = (game) => turnAfter(game, game.end) === game.human;

/** @type {(state: State, kind: string, id: number) => string} What is known of a move is filed under this. */
export const keyOf = (state, kind, id) => `${state.current} ${id} ${kind}`;
/** @type {(state: State, id: number) => string} A move that Candor chooses anew has a new search. */
export const choiceKey = (state, id) => keyOf(state, `choice ${gameOf(state).nodes[id].search ?? ""}`, id);
/** @type {(state: State, id: number) => Position | undefined} */
export const positionAfter = (state, id) => state.positions[keyOf(state, "position", id)];
/** @type {(state: State, id: number) => Search | undefined} */
export const analysisAfter = (state, id) => state.searches[keyOf(state, "analysis", id)];
/** @type {(state: State, id: number) => Judgement | undefined} */
export const judgementOf = (state, id) => state.reviews[state.current]?.moves[id];
/** @type {(state: State, id: string) => boolean} */
export const isReviewed = (state, id) => state.reviews[id]?.end === state.games[id].end;

/** @type {(state: State, side: Side) => number[]} */
export const faultsOf = (state, side) => movesOf(gameOf(state), side).filter((id) => FAULTS[judgementOf(state, id)?.mark ?? ""]);

/** @param {State} state */
export function isCandorsTurn(state) {
  const game = gameOf(state);
  return viewOf(state).mode === "play" && !isHumanTurn(game) && !positionAfter(state, game.end)?.ending;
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
 * Every legal move beside the board, best first.
 * @param {State} state
 * @returns {Row[] | undefined}
 */
export function rowsOf(state) {
  const { mode, at } = viewOf(state);
  if (mode === "play" || (mode === "review" && at === ROOT)) return undefined;
  if (mode === "review" && judgementOf(state, at)?.table) return state.searches[keyOf(state, "table", at)]?.rows;
  return analysisAfter(state, tableBase(state))?.analysis?.depths.at(-1)?.moves;
}

/** @param {State} state */
export function isSolved(state) {
  const row = rowsOf(state)?.find(({ uci }) => uci === state.lesson?.attempt);
  return Boolean(state.lesson?.revealed || (row && !FAULTS[row.mark ?? ""]));
}

/**
 * A review's score, which is White's once the move is made, as a table has it: the mover's, counting that move.
 * @param {Score} score
 * @param {Side} mover
 * @returns {Score}
 */
function asInTable(score, mover) {
  const sign = mover === "white" ? 1 : -1;
  if ("cp" in score) return { cp: sign * score.cp };
  return { mate: sign * score.mate + Number(sign * score.mate >= 0) };
}

/**
 * The move that is being explained, with the best that was to be had in its place.
 * @param {State} state
 * @returns {Verdict | undefined}
 */
export function verdictOf(state) {
  const [game, { mode, at }, { pick, lesson }] = [gameOf(state), viewOf(state), state];
  /** @type {(rows: Row[] | undefined, uci: string | undefined, base: number, made: boolean) => Verdict | undefined} */
  const among = (rows, uci, base, made) => {
    const row = rows?.find((each) => each.uci === uci);
    return rows && row && { base, row, best: rows[0], made };
  };
  const rows = rowsOf(state);
  if (pick) return among(rows, pick, tableBase(state), false);
  if (lesson) return among(rows, lesson.revealed ? rows?.[0].uci : lesson.attempt ?? undefined, tableBase(state), isSolved(state));
  if (mode === "play" || at === ROOT) return undefined;
  const [{ parent, san, uci }, judged] = [game.nodes[at], judgementOf(state, at)];
  if (!judged) return among(analysisAfter(state, parent)?.analysis?.depths.at(-1)?.moves, uci, parent, true);
  const { score, mark, lost, reason, best, refutation } = judged;
  const mover = turnAfter(game, parent);
  const [line, pv] = [[san, ...refutation.line], [uci, ...refutation.pv]];
  const row = { san, uci, score: asInTable(score, mover), mark, lost, reason, line, pv };
  return { base: parent, row, best: { ...best, score: asInTable(best.score, mover) }, made: true };
}

/**
 * Whose tree is open: a move's, the analysis of the position after one, or that of the move that Candor is choosing.
 * @param {State} state
 * @returns {{ kind: "choice" | "review" | "analysis" | "coming", id: number, key: string } | undefined}
 */
export function treeSubject(state) {
  const [game, { mode, at }] = [gameOf(state), viewOf(state)];
  if (!state.treeOpen || (state.lesson && !isSolved(state))) return undefined;
  const onBoard = /** @type {const} */ ({ kind: "analysis", id: at, key: keyOf(state, "analysis", at) });
  if (mode === "analyse" || state.treeOnBoard) return onBoard;
  /** @type {number | undefined} */
  let id = at === ROOT ? mainLine(game)[0] : at;
  if (mode === "play" && at === game.end) {
    if (isCandorsTurn(state)) return { kind: "coming", id: at, key: keyOf(state, "coming", at) };
    const last = movesOf(game, game.human === "white" ? "black" : "white").at(-1);
    id = last ?? (positionAfter(state, at)?.ending ? id : undefined);
  }
  if (id === undefined) return onBoard;
  if (state.page === "review") return { kind: "review", id, key: keyOf(state, "tree", id) };
  return { kind: "choice", id, key: choiceKey(state, id) };
}
