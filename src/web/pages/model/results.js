// One result for each position. Every search of it is a source that is merged in, so only a deeper line replaces
// a line. The table, the verdict, the marks, the graph, the lesson and the tree's best line are all drawn from it.

import { ROOT, mainLine, movesOf, pathTo, turnAfter } from "./game.js";
import { FAULTS, ONLY_MOVE_POINTS, faultOf, mateIn, pointsLost } from "./marks.js";
import { analysisAfter, gameOf, keyOf, positionAfter, tableBase, viewOf } from "./shown.js";

/** The moves of a reviewed position that are kept when its table is not, besides the played one. */
const KEPT_LEADERS = 2;
/** In milliseconds: more than a review gives to a move that it does not mark. */
const REVIEW_TIME = 700;

/** @type {(state: State, id: number) => Judged | undefined} What the review keeps of the position before a move. */
export const judgedAt = (state, id) => state.reviews[state.current]?.moves[id];
/** @type {(state: State, base: number) => number | undefined} The reviewed move that was made in a position. */
export const judgedFrom = (state, base) => gameOf(state).nodes[base].children.find((child) => judgedAt(state, child));
/** @type {(state: State, id: number) => Packed | undefined} */
export const packedAt = (state, id) => state.reviews[state.current]?.packed[id];
/** @type {(state: State, id: number) => string} */
export const tableKey = (state, id) => keyOf(state, `table ${state.reviews[state.current]?.made}`, id);
/** @type {(state: State, base: number) => Result | undefined} */
export const mergedAt = (state, base) => state.results[keyOf(state, "result", base)];
/** @type {(rows: Row[], played: string) => Row[]} */
export const keptRows = (rows, played) => rows.filter(({ uci }, rank) => rank < KEPT_LEADERS || uci === played);
/** @type {(rows: Row[], played: string) => number} A review's own search in a position is of the moves not played. */
export const reviewDepth = (rows, played) => (rows.find(({ uci }) => uci !== played) ?? rows[0]).depth ?? 0;
/** @type {(row: Row) => string} */
const stampOf = ({ uci, score, depth }) => `${uci} ${JSON.stringify(score)} ${depth}`;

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
 * A review, with what it found filed under each move.
 * @param {Game} game
 * @param {Pick<GameReview, "sides" | "complete" | "error">} review
 * @param {[number, Judgement][]} judgements By move.
 * @param {string} made Tells it from any other review of the game.
 * @returns {Review}
 */
export function filedReview(game, { sides, complete, error }, judgements, made) {
  /** @type {(id: number, judgement: Judgement) => Judged} */
  const judged = (id, { san, uci, score, mark, reason, best, refutation, rows }) => {
    const mover = turnAfter(game, game.nodes[id].parent);
    const played = { san, uci, score: asInTable(score, mover), reason, line: [san, ...refutation.line], pv: [uci, ...refutation.pv] };
    const known = rows ?? (best.uci === uci ? [played] : [{ ...best, score: asInTable(best.score, mover) }, played]);
    return { depth: reviewDepth(known, uci), rows: keptRows(known, uci), mark, ...(mark === "!" && { praise: reason }) };
  };
  return {
    made, end: game.end, sides, complete, error,
    moves: Object.fromEntries(judgements.map(([id, judgement]) => [id, judged(id, judgement)])),
    packed: Object.fromEntries(judgements.map(([id, { table, tree }]) => [id, { table, tree }])),
  };
}

/**
 * @param {Game} game
 * @param {GameReview} review
 * @param {string} made
 * @returns {Review}
 */
export function wholeReview(game, review, made) {
  const line = mainLine(game);
  /** @type {<T>(part: (move: GameReview["moves"][number]) => T | undefined) => [number, T][]} */
  const byMove = (part) => review.moves.flatMap((move, index) => (part(move) ? [[line[index], /** @type {any} */ (part(move))]] : []));
  return {
    ...filedReview(game, review, byMove((move) => move.score && /** @type {Judgement} */ (move)), made),
    coaching: review.coaching,
    openings: Object.fromEntries(byMove(({ opening }) => opening)),
    puzzles: Object.fromEntries(byMove(({ puzzle }) => puzzle)),
  };
}

/**
 * The last named position on the way to a move, by the review where that has been there.
 * @param {State} state
 * @param {number} id
 * @returns {Opening | null | undefined} `undefined` while it is not known.
 */
export function openingAt(state, id) {
  const { openings } = state.reviews[state.current] ?? {};
  if (state.page === "serve" && !(openings && judgedAt(state, id))) return state.openings[keyOf(state, "opening", id)];
  return pathTo(gameOf(state), id).map((move) => openings?.[move]).findLast(Boolean) ?? null;
}

/**
 * Once asked for: what the other side would play after a pass. Its `row` is `null` if there is no such move.
 * @param {State} state
 */
export function threatOf(state) {
  const { mode, at } = viewOf(state);
  const position = positionAfter(state, at);
  if (!state.showsThreat || mode !== "analyse" || !position) return undefined;
  const rows = position.check || position.ending ? [] : state.searches[keyOf(state, "threat", at)]?.table?.rows;
  return { row: rows && (rows[0] ?? null), isCheck: position.check };
}

/**
 * The searches of a position itself. Until they are merged, the first stands for all.
 * @param {State} state
 * @param {number} base
 * @returns {Source[]}
 */
function searchesOf(state, base) {
  /** @type {Source[]} */
  const sources = [];
  const id = judgedFrom(state, base) ?? ROOT;
  const [judged, table] = [judgedAt(state, id), state.searches[tableKey(state, id)]?.table];
  if (judged && (judged.refined || !table)) sources.push({ name: "kept", stamp: judged.rows.map(stampOf).join(), table: judged });
  if (table) sources.push({ name: "review", stamp: tableKey(state, id), table, whole: true });

  const { analysis, budget = 0 } = analysisAfter(state, base) ?? {};
  const last = analysis?.depths.at(-1);
  // Where the review's depth is not known, time must stand in for it.
  if (last && (budget >= REVIEW_TIME || !judged || judged.depth || table)) {
    sources.push({ name: "analysis", stamp: `${last.depth} ${last.nodes}`, table: { depth: last.moves[0].depth, rows: last.moves }, whole: true });
  }
  const { table: probed, about } = state.searches[keyOf(state, "probe", base)] ?? {};
  if (probed && about) sources.push({ name: `probe ${about.uci}`, stamp: String(about.depth), table: probed });
  return sources;
}

/**
 * @param {State} state
 * @param {number} base
 * @returns {(Table & { whole?: boolean }) | undefined}
 */
export function resultAt(state, base) {
  const merged = mergedAt(state, base);
  if (merged) return merged;
  const [first] = searchesOf(state, base);
  return first && { ...first.table, whole: first.whole };
}

/**
 * In analysis the last move's verdict stands above the table of the position that it led to. The move is worth what
 * that position is, so whichever of the two knows more tells the other.
 * @param {State} state
 * @param {number} base
 * @returns {Source[]}
 */
function neighboursOf(state, base) {
  const { mode, at } = viewOf(state);
  if (mode !== "analyse" || at === ROOT || positionAfter(state, at)?.ending !== null) return [];
  const { parent, san, uci } = gameOf(state).nodes[at];
  const [made, after] = [resultAt(state, parent)?.rows.find((row) => row.uci === uci), resultAt(state, at)];
  if (!made?.depth || !after?.whole) return [];
  const [leader] = after.rows;
  /** @type {(row: Row, shift: number) => Score} A mate is counted in the winner's moves. */
  const turned = ({ score }, shift) => ("cp" in score ? { cp: -score.cp } : { mate: -score.mate + Number(shift * score.mate < 0) });
  if (base === parent && leader.bound !== "upper") {
    const row = { san, uci, score: turned(leader, 1), depth: 1 + Math.min(after.depth, leader.depth ?? 0), pv: [uci, ...(leader.pv ?? [])] };
    const isOther = JSON.stringify([row.score, leader.uci]) !== JSON.stringify([made.score, made.pv?.[1]]);
    if (row.depth > made.depth || (isOther && (row.depth === made.depth || mateIn(row)))) return [{ name: "after", stamp: `${stampOf(row)} ${leader.uci}`, table: { depth: 0, rows: [row] } }];
  }
  const [, ...pv] = made.pv ?? [];
  if (base === at && pv.length && made.depth > 1) {
    const row = { san: "", uci: pv[0], score: turned(made, -1), depth: made.depth - 1, pv };
    if (row.depth > after.depth || mateIn(row)) return [{ name: "before", stamp: stampOf(row), table: { depth: row.depth, rows: [row] } }];
  }
  return [];
}

/**
 * The sources that a position's result has yet to take in.
 * @param {State} state
 * @param {number} base
 */
export function unmerged(state, base) {
  const [merged, sources] = [mergedAt(state, base), [...searchesOf(state, base), ...neighboursOf(state, base)]];
  // A review alone is a result as it stands, so it can be read without the server.
  const standsAlone = !merged && sources.length === 1 && sources[0].name !== "analysis" && !state.lesson;
  return standsAlone ? [] : sources.filter(({ name, stamp }) => merged?.stamps[name] !== stamp);
}

/**
 * A move of a game, with the best that was to be had in its place.
 * @param {State} state
 * @param {number} base
 * @param {string | null | undefined} uci
 * @returns {Verdict | undefined}
 */
export function verdictOn(state, base, uci) {
  const rows = resultAt(state, base)?.rows;
  const row = rows?.find((each) => each.uci === uci);
  if (!rows || !row) return undefined;
  const [best, second] = rows;
  const id = judgedFrom(state, base) ?? ROOT;
  const judged = judgedAt(state, id);
  const praise = row === best && gameOf(state).nodes[id].uci === uci && judged?.praise;
  if (praise && (!judged.refined || (second && pointsLost(second, best) >= ONLY_MOVE_POINTS))) {
    return { base, best, mark: "!", row: !judged.refined || praise.text.includes(second.san) ? { ...row, reason: praise } : row };
  }
  return { base, row, best, mark: judged ? faultOf(row, best) : null };
}

/**
 * The verdict on a move that has been reviewed.
 * @param {State} state
 * @param {number} id
 */
export function reviewOf(state, id) {
  const { parent, uci } = gameOf(state).nodes[id];
  return judgedAt(state, id) && verdictOn(state, parent, uci);
}

/** @type {(state: State, id: number) => string} */
export const markAt = (state, id) => reviewOf(state, id)?.mark ?? "";
/** @type {(state: State, side: Side) => number[]} */
export const faultsOf = (state, side) => movesOf(gameOf(state), side).filter((id) => FAULTS[markAt(state, id)]);

/**
 * The moves beside the board, best first.
 * @param {State} state
 */
export function rowsOf(state) {
  const { mode, at } = viewOf(state);
  return mode === "play" || (mode === "review" && at === ROOT) ? undefined : resultAt(state, tableBase(state))?.rows;
}

/**
 * The position's best move, if a tree does not know as much about it.
 * @param {State} state
 * @param {Subject} subject
 * @param {Analysis} analysis
 */
export function answerBeyond(state, { kind, base }, { depths }) {
  const [best, leader] = [resultAt(state, base)?.rows[0], depths.at(-1)?.moves[0]];
  if (!best || !leader) return undefined;
  const claim = (/** @type {Row} */ { uci, score, pv }) => JSON.stringify([uci, score, pv?.[1]]);
  const lead = (best.depth ?? leader.depth) - leader.depth;
  if (claim(best) === claim(leader)) return lead > 0 && !mateIn(best) ? best : undefined;
  // The result may be the one that is behind: it has no part in play, and takes a moment to merge an analysis.
  const isBehind = kind === "choice" ? lead < 0 : lead <= 0 && unmerged(state, base).some(({ name }) => name === "analysis");
  return isBehind && !mateIn(best) ? undefined : best;
}

/**
 * What a review writes into the PGN, less the faults that a deeper search has cleared.
 * @param {State} state
 * @param {string} id
 * @returns {Annotations | undefined}
 */
export function annotationsFor(state, id) {
  const review = state.reviews[id];
  if (review?.end !== state.games[id].end || !review.annotations) return undefined;
  const isCleared = (/** @type {number} */ move) => FAULTS[review.moves[move]?.mark ?? ""] && !FAULTS[markAt({ ...state, current: id }, move)];
  return Object.fromEntries(Object.entries(review.annotations).filter(([move]) => !isCleared(Number(move))));
}
