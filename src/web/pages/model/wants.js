// The work that a state is waiting for. What is no longer wanted is stopped, and its answer is dropped.

import { ROOT, mainLine, tipOf } from "./game.js";
import { depthOwed } from "./lesson.js";
import { mateIn } from "./marks.js";
import { judgedAt, judgedFrom, mergedAt, openingAt, packedAt, tableKey, threatOf, unmerged } from "./results.js";
import { analysisAfter, gameOf, isCandorsTurn, keyOf, levelOf, positionAfter, tableBase, treeSubject, viewOf } from "./shown.js";

/** In milliseconds: a look at the choices that the last move had, so that it too gets a reason. */
const GLANCE = 1000;
/** In milliseconds: what one move may take to reach the depth of the best, unless that had longer. */
const PROBE_TIME = 10_000;

/** @type {(level: Level) => Strength} */
const strengthOf = ({ level, budget }) => ({ budget, ...(Number(level) ? { rating: Number(level) } : { level }) });

/**
 * The one step that brings a position's result nearer to all that is known of it.
 * @param {State} state
 * @param {number} base
 * @param {boolean} isShown Only then is a search worth starting.
 * @returns {Want | undefined}
 */
function resultWant(state, base, isShown) {
  const [game, id, result] = [gameOf(state), judgedFrom(state, base) ?? ROOT, mergedAt(state, base)];
  const packed = packedAt(state, id)?.table;
  if (packed && !state.searches[tableKey(state, id)] && result?.stamps.review !== tableKey(state, id)) {
    return { kind: "table", key: tableKey(state, id), packed, played: game.nodes[id].uci };
  }
  if (state.page !== "serve") return undefined;
  const sources = unmerged(state, base);
  if (sources.length) return { kind: "merge", key: keyOf(state, `merge ${result?.merges ?? 0}`, base), game, id: base, result, sources };
  if (!result || !isShown) return undefined;
  const budget = Math.max(PROBE_TIME, analysisAfter(state, base)?.budget ?? 0);
  /** @type {(uci: string, depth: number) => Want} */
  const probe = (uci, depth) => ({ kind: "probe", key: keyOf(state, `probe ${uci} ${depth}`, base), game, id: base, uci, depth, budget });
  const owed = depthOwed(state);
  if (owed && state.lesson?.attempt) return probe(state.lesson.attempt, owed);
  // A leader may fall on a deeper look, and the move that then leads must be searched as far.
  const [leader] = result.rows;
  const isUnproved = !mateIn(leader) && (leader.depth ?? 0) < result.depth && result.stamps[`probe ${leader.uci}`] !== String(result.depth);
  return isUnproved ? probe(leader.uci, result.depth) : undefined;
}

/**
 * @param {State} state
 * @returns {Generator<Want>}
 */
function* resultWants(state) {
  const [game, { mode, at }, tree] = [gameOf(state), viewOf(state), treeSubject(state)];
  const shown = new Set([...(mode === "play" ? [] : [tableBase(state), game.nodes[at].parent]), ...(tree ? [tree.base] : [])]);
  // A new review is merged into every result that there is, as each move's mark is in sight.
  const others = state.reviews[game.id] ? [ROOT, ...mainLine(game)].filter((base) => !shown.has(base) && mergedAt(state, base)) : [];
  for (const base of [...shown, ...others]) {
    const want = resultWant(state, base, shown.has(base));
    if (want) yield want;
  }
  const trace = tree?.kind === "review" && !state.searches[tree.key] && packedAt(state, tree.move ?? ROOT)?.tree;
  if (tree && trace) yield { kind: "tree", key: tree.key, packed: trace };
}

/**
 * Every search keeps its trace, so opening the tree starts none again.
 * @param {State} state
 * @returns {Generator<Want>}
 */
function* searchWants(state) {
  const [game, { mode, at }, tree, level] = [gameOf(state), viewOf(state), treeSubject(state), levelOf(state)];
  const tip = tipOf(game);
  const replies = isCandorsTurn(state) && !state.elsewhere;
  if (replies && positionAfter(state, tip)) {
    const strength = strengthOf(level);
    yield { kind: "reply", key: keyOf(state, `reply ${JSON.stringify(strength)}`, tip), game, id: tip, strength };
  }

  /** @type {Map<number, number>} The time for each position. */
  const budgets = new Map();
  if (tree?.kind === "analysis") budgets.set(tree.base, mode === "play" ? level.budget : GLANCE);
  if (mode === "analyse") budgets.set(at, state.settings.think);
  const isUnexplained = mode === "analyse" ? !judgedAt(state, at) : mode === "review" && !packedAt(state, at)?.table && !state.queue.length;
  if (isUnexplained && at !== ROOT && game.nodes[at].uci !== "0000") budgets.set(game.nodes[at].parent, GLANCE);
  for (const [id, budget] of budgets) {
    const known = analysisAfter(state, id);
    const isMet = known?.analysis || (id !== tree?.base && mergedAt(state, id)?.whole);
    if (!isMet || (known?.budget ?? 0) < budget) yield { kind: "analysis", key: keyOf(state, `analysis ${budget}`, id), game, id, budget };
  }

  // The server plays one search at a time, and the game comes first.
  if (tree?.kind === "choice" && !state.searches[tree.key]?.analysis && !replies) {
    const { strength = { budget: level.budget } } = game.nodes[tree.move ?? ROOT];
    yield { kind: "replay", key: tree.key, game, id: tree.base, strength };
  }
}

/**
 * @param {State} state
 * @returns {Want[]}
 */
export function wantsOf(state) {
  const wants = [...resultWants(state)];
  if (state.page !== "serve") return wants;
  const [game, reviewed] = [gameOf(state), state.games[state.queue[0]]];
  if (state.treeOpen && !state.hasTree) wants.push({ kind: "treeCode", key: "treeCode" });
  for (const id of new Set([viewOf(state).at, game.end, tipOf(game), ...(state.lesson ? [tableBase(state)] : [])])) {
    if (!positionAfter(state, id)) wants.push({ kind: "position", key: keyOf(state, "position", id), game, id });
  }
  const { at } = viewOf(state);
  if (openingAt(state, at) === undefined && positionAfter(state, at)) wants.push({ kind: "opening", key: keyOf(state, "opening", at), game, id: at });
  const threat = threatOf(state);
  if (threat && threat.row === undefined) wants.push({ kind: "threat", key: keyOf(state, "threat", at), game, id: at });
  wants.push(...searchWants(state));
  if (reviewed) wants.push({ kind: "review", key: `${reviewed.id} ${reviewed.end} review`, game: reviewed, id: reviewed.end });
  if (wants.some(({ key }) => state.failures[key]?.unreachable)) wants.push({ kind: "server", key: "server" });
  return wants;
}
