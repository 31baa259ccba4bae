// The work that a state is waiting for. What is no longer wanted is stopped, and its answer is dropped.

import { ROOT } from "./game.js";
import { analysisAfter, gameOf, isCandorsTurn, judgementOf, keyOf, positionAfter, treeSubject, viewOf } from "./shown.js";

/** In milliseconds: a look at the choices that the last move had, so that it too gets a reason. */
const GLANCE = 500;

/** @type {(settings: Settings) => Strength} */
const strengthOf = ({ level, budget }) => ({ budget, ...(Number(level) ? { rating: Number(level) } : { level }) });

/**
 * @param {State} state
 * @returns {Generator<Want>}
 */
function* packedWants(state) {
  const [{ mode, at }, tree] = [viewOf(state), treeSubject(state)];
  const [key, packed] = [keyOf(state, "table", at), judgementOf(state, at)?.table];
  if (mode === "review" && packed && !state.searches[key]) yield { kind: "table", key, packed };
  const trace = tree?.kind === "review" && !state.searches[tree.key] && judgementOf(state, tree.id)?.tree;
  if (tree && trace) yield { kind: "tree", key: tree.key, packed: trace };
}

/**
 * @param {State} state
 * @returns {Generator<Want>}
 */
function* searchWants(state) {
  const [game, { mode, at }, tree, { settings }] = [gameOf(state), viewOf(state), treeSubject(state), state];
  /** @type {(id: number, budget: number, trace: boolean) => Want[]} */
  const analysis = (id, budget, trace) => {
    const known = analysisAfter(state, id);
    if (known && (known.budget ?? 0) >= budget && (known.traced || !trace)) return [];
    return [{ kind: "analysis", key: keyOf(state, `analysis ${budget} ${trace}`, id), game, id, budget, trace }];
  };
  const replies = isCandorsTurn(state) && !state.elsewhere;
  if (replies && positionAfter(state, game.end)) {
    const [strength, trace] = [strengthOf(settings), state.treeOpen];
    yield { kind: "reply", key: keyOf(state, `reply ${JSON.stringify(strength)} ${trace}`, game.end), game, id: game.end, strength, trace };
  }
  if (mode === "analyse") yield* analysis(at, settings.think, state.treeOpen);
  else if (tree?.kind === "analysis") yield* analysis(at, settings.budget, true);

  const judged = judgementOf(state, at);
  const isUnexplained = mode === "analyse" ? !judged : mode === "review" && !judged?.table && !state.queue.length;
  if (isUnexplained && at !== ROOT && game.nodes[at].uci !== "0000") yield* analysis(game.nodes[at].parent, GLANCE, false);
  // The server plays one search at a time, and the game comes first.
  if (tree?.kind === "choice" && !state.searches[tree.key] && !replies) {
    const { parent, strength = { budget: settings.budget } } = game.nodes[tree.id];
    yield { kind: "replay", key: tree.key, game, id: parent, strength };
  }
}

/**
 * @param {State} state
 * @returns {Want[]}
 */
export function wantsOf(state) {
  const wants = [...packedWants(state)];
  if (state.page !== "serve") return wants;
  const [game, reviewed] = [gameOf(state), state.games[state.queue[0]]];
  if (state.treeOpen && !state.hasTree) wants.push({ kind: "treeCode", key: "treeCode" });
  if (state.legacy) {
    wants.push({ kind: "legacy", key: "legacy", legacy: state.legacy });
  } else {
    for (const id of new Set([viewOf(state).at, game.end])) {
      if (!positionAfter(state, id)) wants.push({ kind: "position", key: keyOf(state, "position", id), game, id });
    }
    wants.push(...searchWants(state));
    if (reviewed) wants.push({ kind: "review", key: `${reviewed.id} ${reviewed.end} review`, game: reviewed, id: reviewed.end });
  }
  if (wants.some(({ key }) => state.failures[key]?.unreachable)) wants.push({ kind: "server", key: "server" });
  return wants;
}
