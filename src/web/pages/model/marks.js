// How a move is marked beside the best one. The rule is `candor review`'s, and a test holds the two equal.

const CHANCES_PER_CENTIPAWN = 0.00368208;
/** A mate, or a greater lead, counts as so many centipawns. */
const MOST_CENTIPAWNS = 1000;
const SHORT_MATE = 5;
const MARKS = /** @type {const} */ ([null, "?!", "?", "??"]);
/** The points of winning chances that each grade of fault loses. */
const FAULT_POINTS = [5, 10, 15];
export const ONLY_MOVE_POINTS = 15;

/** @type {Record<string, string>} */
export const FAULTS = { "?!": "inaccuracy", "?": "mistake", "??": "blunder" };

/** @param {Score} score */
export function chancesOf(score) {
  const centipawns = "mate" in score ? Math.sign(score.mate) * MOST_CENTIPAWNS : score.cp;
  return 100 / (1 + Math.exp(-CHANCES_PER_CENTIPAWN * Math.max(-MOST_CENTIPAWNS, Math.min(centipawns, MOST_CENTIPAWNS))));
}

/** @type {(row: Row, best: Row) => number} */
export const pointsLost = (row, best) => Math.round(10 * (chancesOf(best.score) - chancesOf(row.score))) / 10;
/** @type {(row: Row) => number | undefined} The moves until a mate that is proved, negative for the mover's own. */
export const mateIn = ({ score, bound = "exact" }) => ("mate" in score && bound === "exact" ? score.mate : undefined);

/**
 * A short mate that is missed or allowed is a fault even where the chances hardly move.
 * @param {Score} own
 * @param {Score} best
 */
function gradeByMate(own, best) {
  if ("cp" in best) return Number("mate" in own && -own.mate <= SHORT_MATE);
  if ("mate" in own) return Number(best.mate === 1 && own.mate > 1);
  return best.mate === 1 ? 2 : Number(best.mate > 1 && best.mate <= SHORT_MATE);
}

/**
 * @param {Row} row
 * @param {Row} best
 */
export function faultOf(row, best) {
  if (row.reason?.kind === "book") return null;
  const byPoints = FAULT_POINTS.filter((points) => pointsLost(row, best) >= points).length;
  return MARKS[Math.max(byPoints, gradeByMate(row.score, best.score))];
}

/** @type {(row: Row, best: Row) => string} "best", "good", or the name of a fault. */
export const gradeOf = (row, best) => (row.uci === best.uci ? "best" : FAULTS[faultOf(row, best) ?? ""] ?? "good");
