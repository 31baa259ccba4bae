// Actions that take in what the page did not decide: answers to its wants, and changes made in another tab.

import { addMove, amendMove, playedOn, tipOf } from "./game.js";
import { withoutStepsOf } from "./history.js";
import { judgedAt, judgedFrom, keptRows, mergedAt, reviewDepth, unmerged, wholeReview } from "./results.js";
import { choiceKey, gameOf, keyOf, levelOf, viewOf } from "./shown.js";
import { opened, placed, withGame, without } from "./view-actions.js";
import { wantsOf } from "./wants.js";

/** A trace is large, so only the latest few are kept. */
const KEPT_TRACES = 8;
const KEPT_ANSWERS = 400;

/**
 * @template T
 * @param {Record<string, T>} record
 * @param {string} key
 * @param {T} value
 */
function cached(record, key, value) {
  return Object.fromEntries(Object.entries({ ...without(record, key), [key]: value }).slice(-KEPT_ANSWERS));
}

/** @type {(state: State, key: string, search: Search) => State} */
function withSearch(state, key, search) {
  const searches = cached(state.searches, key, search);
  const traced = Object.keys(searches).filter((each) => searches[each].analysis);
  for (const old of traced.slice(0, -KEPT_TRACES)) searches[old] = { budget: searches[old].budget };
  return { ...state, searches };
}

/** @type {(state: State, key: string, position: Position) => State} */
const withPosition = (state, key, { fen, check, legal, ending }) => ({ ...state, positions: cached(state.positions, key, { fen, check, legal, ending }) });
/** @type {(state: State, id: string, review: Review) => State} */
const withReview = (state, id, review) => ({ ...state, reviews: { ...state.reviews, [id]: review } });

/** @type {{ [K in Want["kind"]]: (state: State, want: Want & { kind: K }, answer: Answers[K]) => State }} */
const RECEIVERS = {
  position: (state, { key }, position) => withPosition(state, key, position),
  opening: (state, { key }, opening) => ({ ...state, openings: cached(state.openings, key, opening) }),
  threat: (state, { key }, rows) => withSearch(state, key, { table: { depth: 0, rows } }),
  table: (state, { key, played }, rows) => withSearch(state, key, { table: { depth: reviewDepth(rows, played), rows } }),
  tree: (state, { key }, analysis) => withSearch(state, key, { analysis }),
  replay: (state, { key }, analysis) => withSearch(state, key, { analysis, replayed: true }),
  probe: (state, { id, uci, depth }, rows) => withSearch(state, keyOf(state, "probe", id), { table: { depth: 0, rows }, about: { uci, depth } }),
  treeCode: (state) => ({ ...state, hasTree: true }),
  server: (state) => ({ ...state, failures: {} }),

  reply(state, { id: parent, strength }, { step, search, notes, analysis, position }) {
    const [grown, id] = addMove(gameOf(state), parent, step);
    let next = withGame({ ...state, future: [] }, playedOn(amendMove(grown, id, { search, strength, notes }), id, levelOf(state)));
    next = withSearch(withPosition(next, keyOf(next, "position", id), position), choiceKey(next, id), { analysis });
    return viewOf(state).at === parent ? placed(next, id) : next;
  },

  analysis(state, { id, budget }, { analysis, done }) {
    const key = keyOf(state, "analysis", id);
    const known = state.searches[key];
    const reach = (/** @type {Analysis} */ { depths }) => depths.at(-1)?.nodes ?? 0;
    // A search that starts again shows no tree until it has caught up.
    const furthest = known?.analysis && reach(known.analysis) > reach(analysis) ? known.analysis : analysis;
    return withSearch(state, key, { analysis: furthest, budget: Math.max(done ? budget : analysis.depths.at(-1)?.time_ms ?? 0, known?.budget ?? 0) });
  },

  merge(state, { game, id: base }, { table: { depth, rows }, sources }) {
    const known = mergedAt(state, base);
    const stamps = { ...known?.stamps, ...Object.fromEntries(sources.map(({ name, stamp }) => [name, stamp])) };
    const result = { depth, rows, stamps, whole: known?.whole || sources.some(({ whole }) => whole), merges: 1 + (known?.merges ?? 0) };
    const next = { ...state, results: cached(state.results, keyOf(state, "result", base), result) };
    // The review keeps the best of it, so a reload shows nothing shallower.
    const [review, id] = [state.reviews[game.id], judgedFrom(state, base)];
    const judged = id && judgedAt(state, id);
    if (!id || !judged || !rows.some(({ uci }) => uci === game.nodes[id].uci)) return next;
    const kept = keptRows(rows, game.nodes[id].uci);
    const claims = (/** @type {Row[]} */ all) => JSON.stringify(all.map((row) => [row.uci, row.score, row.depth]));
    // A review that came meanwhile is not written over, but merged next.
    const isUnseen = unmerged(next, base).some(({ name }) => name === "kept" || name === "review");
    if (isUnseen || (depth === judged.depth && claims(kept) === claims(judged.rows))) return next;
    return withReview(next, game.id, { ...review, moves: { ...review.moves, [id]: { ...judged, depth, rows: kept, refined: true } } });
  },

  review(state, { game }, answer) {
    if ("progress" in answer) return { ...state, progress: answer.progress };
    const { review, annotations, made } = answer;
    return withReview(state, game.id, { ...wholeReview(game, review, made), annotations });
  },
};

/** @type {(state: State, key: string) => Want | undefined} */
const stillWanted = (state, key) => wantsOf(state).find((want) => want.key === key);

export const ANSWERS = {
  /** @type {(state: State, key: string, answer: unknown) => State} */
  answer(state, key, answer) {
    const want = stillWanted(state, key);
    if (!want) return state;
    return /** @type {(state: State, want: Want, answer: unknown) => State} */ (RECEIVERS[want.kind])(state, want, answer);
  },

  /** @type {(state: State, key: string, failure: Failure) => State} */
  fail: (state, key, failure) => ({ ...state, failures: { ...state.failures, [key]: failure } }),

  /** @type {(state: State, game: Game, view: Partial<View>) => State} A stored game has been read late. */
  adopt: (state, game, view) => opened(withGame({ ...state, notice: null }, game), game.id, view),

  /** @type {(state: State, game: Game) => State} Another tab has gone on with a game. */
  follow(state, game) {
    const next = withGame(withoutStepsOf(state, game.id), game);
    if (game.id !== state.current) return next;
    const { at } = viewOf(state);
    const stays = at in game.nodes && (at !== tipOf(gameOf(state)) || at === tipOf(game) || state.lesson);
    return { ...(stays ? next : placed(next, tipOf(game))), elsewhere: true };
  },

  /** @type {(state: State, theirs: Game, id: string) => State} Two tabs have changed one game, so it becomes two. */
  fork(state, theirs, id) {
    const old = theirs.id;
    /** @type {<T>(record: Record<string, T>) => Record<string, T>} */
    const renamed = (record) => Object.fromEntries(Object.entries(record).map(([key, value]) => {
      return [key === old || key.startsWith(`${old} `) ? id + key.slice(old.length) : key, value];
    }));
    return {
      ...withoutStepsOf(state, old),
      games: { ...state.games, [old]: theirs, [id]: { ...state.games[old], id } },
      current: state.current === old ? id : state.current,
      queue: state.queue.map((each) => (each === old ? id : each)),
      views: renamed(state.views), reviews: renamed(state.reviews), positions: renamed(state.positions),
      searches: renamed(state.searches), results: renamed(state.results),
      notice: { text: "This game went on in another tab too. Both are kept, in the list of games." },
    };
  },

  /** @type {(state: State, id: string) => State} Another tab has deleted a game. */
  forget(state, id) {
    if (id === state.current) return state;
    return { ...withoutStepsOf(state, id), games: without(state.games, id), reviews: without(state.reviews, id) };
  },

  shareReview: withReview,
  /** @type {(state: State, id: string, view: View) => State} */
  shareView: (state, id, view) => ({ ...state, views: { ...state.views, [id]: view } }),
  /** @type {(state: State, settings: Settings) => State} */
  shareSettings: (state, settings) => ({ ...state, settings }),
  /** @type {(state: State, unsaved: string[]) => State} */
  storageFails: (state, unsaved) => ({ ...state, unsaved }),
};
