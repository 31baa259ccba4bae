// What a state puts on the board: pieces, arrows, the moves that may be made, and their scores.

import { ROOT, stepsTo, turnAfter } from "./game.js";
import { sceneAfter } from "./position.js";
import { FAULTS, gameOf, isHumanTurn, isSolved, positionAfter, rowsOf, verdictOf, viewOf } from "./shown.js";

const REFUTING_ARROWS = 3;
/** The curve and the steps by which a review marks moves. They only colour a score here. */
const CHANCES_PER_CENTIPAWN = 0.003682;
const GRADES = Object.entries({ blunder: 15, mistake: 10, inaccuracy: 5 });

/** @type {(score: Score) => number} */
export const chancesOf = (score) => ("mate" in score ? 100 * Number(score.mate > 0) : 100 / (1 + Math.exp(-CHANCES_PER_CENTIPAWN * score.cp)));

/**
 * "best", "good", or the name of a fault.
 * @param {Row} row
 * @param {Row} best
 */
export function gradeOf(row, best) {
  if (row.uci === best.uci) return "best";
  if (row.mark !== undefined) return FAULTS[row.mark ?? ""] ?? "good";
  const lost = chancesOf(best.score) - chancesOf(row.score);
  const isAboutMate = row.reason?.kind === "misses_mate" || row.reason?.kind === "allows_mate";
  return GRADES.find(([, least]) => lost >= least)?.[0] ?? (isAboutMate ? "inaccuracy" : "good");
}

/**
 * The opponent's moves in red, and the answers to them faintly.
 * @param {Row} row
 * @param {boolean} isFault A sound move has only a sequel, which is all faint.
 * @returns {Arrow[]}
 */
function refuting({ reason, pv = [] }, isFault) {
  const moves = reason?.refutation.length ? reason.refutation : pv.slice(1, 2);
  return moves.slice(0, REFUTING_ARROWS).map((uci, index) => ({ uci, kind: index % 2 || !isFault ? "later" : "threat" })).reverse();
}

/**
 * @param {State} state
 * @returns {Scene}
 */
export function sceneOf(state) {
  const [game, { mode, at }, { lesson, preview }, verdict] = [gameOf(state), viewOf(state), state, verdictOf(state)];
  if (preview) return preview.scene;
  if (state.legacy || state.reviews[game.id]?.error) return { pieces: new Map() };
  /** @type {(id: number, steps: Step[], arrows: Arrow[]) => Scene} */
  const after = (id, steps, arrows) => {
    const scene = { ...sceneAfter(game.fen, [...stepsTo(game, id), ...steps]), arrows };
    return id === ROOT && !steps.length && positionAfter(state, id)?.check ? { ...scene, checked: turnAfter(game, id) } : scene;
  };
  const leader = mode === "analyse" ? rowsOf(state)?.[0] : undefined;
  const leading = leader ? [{ uci: leader.uci, kind: "best" }] : [];
  if (!verdict) return lesson ? after(game.nodes[at].parent, [], [{ uci: game.nodes[at].uci, kind: "played" }]) : after(at, [], leading);

  const { base, row, best, made } = verdict;
  const grade = gradeOf(row, best);
  const isFault = grade !== "best" && grade !== "good";
  const better = grade === "best" || (lesson && !isSolved(state)) ? [] : [{ uci: best.uci, kind: "best" }];
  if (!made) return after(base, [], [...refuting(row, isFault), ...better, { uci: row.uci, kind: grade === "best" ? "best" : "played" }]);
  if (!isFault) return after(base, [row], leading);
  return after(base, [row], [...refuting(row, isFault), ...(mode === "analyse" ? [] : better)]);
}

/**
 * The moves that may be made on the board. The list is the same object for as long as they are.
 * @param {State} state
 * @returns {(Step | LegalMove)[] | undefined}
 */
export function movesOnOffer(state) {
  const [game, { mode, at }] = [gameOf(state), viewOf(state)];
  if (state.preview || state.legacy) return undefined;
  if (state.lesson) return isSolved(state) ? undefined : rowsOf(state);
  const mayMove = { play: at === game.end && isHumanTurn(game), analyse: true, review: !state.pick }[mode];
  return mayMove ? positionAfter(state, at)?.legal : undefined;
}
