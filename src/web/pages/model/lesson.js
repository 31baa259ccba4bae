// Learning from mistakes: how a try is judged, and what may be shown of it meanwhile.

import { chancesOf, faultOf, mateIn } from "./marks.js";
import { mergedAt, resultAt, verdictOn } from "./results.js";
import { gameOf, tableBase, viewOf } from "./shown.js";

/** A lead of six pawns wins as surely as a mate. */
const SURE_WIN = chancesOf({ cp: 600 });
/** A short mate is proved at once, but a try that wins later needs longer to show it. */
const LEAST_DEPTH = 12;

/**
 * The depth to which a try must still be searched before it is judged. A saved page has had that done beforehand.
 * @param {State} state
 */
export function depthOwed(state) {
  const [uci, base] = [state.lesson?.attempt, tableBase(state)];
  const result = resultAt(state, base);
  if (state.page !== "serve" || !uci || !result || uci === result.rows[0].uci || uci === gameOf(state).nodes[viewOf(state).at].uci) return undefined;
  const [row, depth] = [result.rows.find((each) => each.uci === uci), Math.max(result.depth, LEAST_DEPTH)];
  const isSearched = mergedAt(state, base)?.stamps[`probe ${uci}`] === String(depth);
  return isSearched || (row && (mateIn(row) || (row.bound !== "upper" && (row.depth ?? 0) >= depth))) ? undefined : depth;
}

/**
 * @param {State} state
 * @returns {Outcome}
 */
export function outcomeOf(state) {
  const { attempt, revealed } = state.lesson ?? {};
  if (!attempt) return revealed ? "shown" : "asked";
  const verdict = verdictOn(state, tableBase(state), attempt);
  if (!verdict || depthOwed(state)) return "checking";
  const { row, best } = verdict;
  if (row.uci === best.uci) return "best";
  if (!faultOf(row, best)) return "good";
  if (row.uci === gameOf(state).nodes[viewOf(state).at].uci) return "same";
  return chancesOf(row.score) >= SURE_WIN ? "later" : "wrong";
}

/** @type {(state: State) => boolean} Whether the best move must not be given away. */
export const isSecret = (state) => Boolean(state.lesson) && ["asked", "checking", "same", "wrong"].includes(outcomeOf(state));

/**
 * A wrong try, with no more than what it loses.
 * @param {Row} row
 * @returns {Row}
 */
export function discreet(row) {
  const { text = "", refutation = [] } = row.reason?.loses ?? {};
  return { ...row, reason: { text, kind: "", refutation }, pv: row.pv?.slice(0, 1 + refutation.length) };
}
