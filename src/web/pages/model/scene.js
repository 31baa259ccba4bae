// What a state puts on the board: the move being explained, pieces, arrows, and the moves that may be made.

import { ROOT, stepsTo, tipOf, turnAfter } from "./game.js";
import { discreet, isSecret, outcomeOf } from "./lesson.js";
import { gradeOf } from "./marks.js";
import { sceneAfter } from "./position.js";
import { resultAt, rowsOf, threatOf, verdictOn } from "./results.js";
import { gameOf, isHumanTurn, positionAfter, tableBase, viewOf } from "./shown.js";

const REFUTING_ARROWS = 3;

/**
 * The move that is being explained. The board shows it as `made`, or else as an arrow.
 * @param {State} state
 * @returns {(Verdict & { made: boolean }) | undefined}
 */
export function verdictOf(state) {
  const [{ mode, at }, { pick, lesson }] = [viewOf(state), state];
  /** @type {(base: number, uci: string | null | undefined, made: boolean) => ReturnType<typeof verdictOf>} */
  const on = (base, uci, made) => {
    const verdict = verdictOn(state, base, uci);
    return verdict && { ...verdict, made };
  };
  if (lesson && isSecret(state)) {
    const verdict = outcomeOf(state) === "checking" ? undefined : on(tableBase(state), lesson.attempt, false);
    return verdict && { ...verdict, row: discreet(verdict.row) };
  }
  if (pick) return on(tableBase(state), pick, false);
  if (lesson) {
    const verdict = on(tableBase(state), lesson.attempt ?? rowsOf(state)?.[0].uci, true);
    return verdict && { ...verdict, mark: null, accepted: true };
  }
  const { parent, uci } = gameOf(state).nodes[at];
  return mode === "play" || at === ROOT ? undefined : on(parent, uci, true);
}

/** @type {(verdict: Verdict) => boolean} */
export const isFaulty = ({ row, best, accepted }) => !accepted && !["best", "good"].includes(gradeOf(row, best));

/**
 * The opponent's moves in red, and the answers to them faintly.
 * @param {Row} row
 * @param {boolean} isFault A sound move has only a sequel, which is all faint.
 * @returns {Arrow[]}
 */
function refuting({ reason, pv = [] }, isFault, most = REFUTING_ARROWS) {
  const moves = reason?.refutation.length ? reason.refutation : pv.slice(1, 2);
  return moves.slice(0, most).map((uci, index) => ({ uci, kind: index % 2 || !isFault ? "later" : "threat" })).reverse();
}

/**
 * @param {State} state
 * @returns {Scene}
 */
export function sceneOf(state) {
  const [game, { mode, at }, { lesson, preview }, verdict] = [gameOf(state), viewOf(state), state, verdictOf(state)];
  if (preview) return preview.scene;
  if (state.reviews[game.id]?.error) return { pieces: new Map() };
  /** @type {(id: number, steps: Step[], arrows: Arrow[]) => Scene} */
  const after = (id, steps, arrows) => {
    const scene = { ...sceneAfter(game.fen, [...stepsTo(game, id), ...steps]), arrows };
    return id === ROOT && !steps.length && positionAfter(state, id)?.check ? { ...scene, checked: turnAfter(game, id) } : scene;
  };
  if (lesson && isSecret(state)) {
    const tried = { uci: lesson.attempt ?? game.nodes[at].uci, kind: "played" };
    return after(game.nodes[at].parent, [], [...(verdict ? refuting(verdict.row, true, 1) : []), tried]);
  }
  const leader = mode === "analyse" ? rowsOf(state)?.[0] : undefined;
  const leading = leader ? [{ uci: leader.uci, kind: "best" }] : [];
  const threat = !state.pick && threatOf(state)?.row;
  if (threat) return after(at, [], [...leading, { uci: threat.uci, kind: "threat" }]);
  if (!verdict) return after(at, [], leading);

  const { base, row, best, made } = verdict;
  const [isBest, isFault] = [row.uci === best.uci, isFaulty(verdict)];
  const better = isBest ? [] : [{ uci: best.uci, kind: "best" }];
  if (!made) return after(base, [], [...refuting(row, isFault), ...better, { uci: row.uci, kind: isBest ? "best" : "played" }]);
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
  if (state.preview || (state.lesson && !isSecret(state))) return undefined;
  if (state.lesson) {
    const result = resultAt(state, tableBase(state));
    return state.page === "serve" ? positionAfter(state, tableBase(state))?.legal : result?.whole ? result.rows : undefined;
  }
  const mayMove = { play: at === tipOf(game) && isHumanTurn(game), analyse: true, review: !state.pick }[mode];
  return mayMove ? positionAfter(state, at)?.legal : undefined;
}
