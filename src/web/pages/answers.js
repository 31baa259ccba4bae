// Actions that take in what the page did not decide: answers to its wants, and changes made in another tab.

import { addMove, amendMove, bareText, gameFrom, mainLine, moveName } from "./game.js";
import { choiceKey, gameOf, keyOf, viewOf } from "./shown.js";
import { opened, placed, withGame, without } from "./view-actions.js";
import { wantsOf } from "./wants.js";

/** A trace is large, so only the latest few are kept. */
const KEPT_TRACES = 8;
const KEPT_ANSWERS = 200;

/**
 * @template T
 * @param {Record<string, T>} record
 * @param {string} key
 * @param {T} value
 * @param {(value: T) => boolean | undefined} isLarge
 */
function cached(record, key, value, isLarge = () => false) {
  const entries = Object.entries({ ...without(record, key), [key]: value }).slice(-KEPT_ANSWERS);
  const evicted = entries.filter(([, each]) => isLarge(each)).slice(0, -KEPT_TRACES);
  return Object.fromEntries(entries.filter((entry) => !evicted.includes(entry)));
}

/** @type {(state: State, key: string, search: Search) => State} */
const withSearch = (state, key, search) => ({ ...state, searches: cached(state.searches, key, search, ({ traced }) => traced) });
/** @type {(state: State, key: string, position: Position) => State} */
const withPosition = (state, key, { fen, check, legal, ending }) => ({ ...state, positions: cached(state.positions, key, { fen, check, legal, ending }) });

/**
 * A review, with each judgement filed under its move.
 * @param {Game} game
 * @param {GameReview} review
 * @returns {Review}
 */
export function filedReview(game, { moves, start, sides, complete, error }) {
  const line = mainLine(game);
  const judged = moves.flatMap((move, index) => (move.score ? [[line[index], move]] : []));
  return { end: game.end, start, sides, complete, error, moves: Object.fromEntries(judged) };
}

/** @type {{ [K in Want["kind"]]: (state: State, want: Want & { kind: K }, answer: Answers[K]) => State }} */
const RECEIVERS = {
  position: (state, { key }, position) => withPosition(state, key, position),
  table: (state, { key }, rows) => withSearch(state, key, { rows }),
  tree: (state, { key }, analysis) => withSearch(state, key, { analysis, traced: true }),
  replay: (state, { key }, analysis) => withSearch(state, key, { analysis, traced: true, replayed: true }),
  treeCode: (state) => ({ ...state, hasTree: true }),
  server: (state) => ({ ...state, failures: {} }),

  reply(state, { id: parent, strength }, { step, search, notes, analysis, position }) {
    const [grown, id] = addMove(gameOf(state), parent, step);
    let next = withGame(state, { ...amendMove(grown, id, { search, strength, notes }), end: id, opposed: true });
    next = withPosition(next, keyOf(next, "position", id), position);
    if (analysis) next = withSearch(next, choiceKey(next, id), { analysis, traced: true });
    return viewOf(state).at === parent ? placed(next, id) : next;
  },

  analysis(state, { id, budget, trace }, { analysis, done }) {
    const key = keyOf(state, "analysis", id);
    const known = state.searches[key];
    const reach = (/** @type {Analysis | undefined} */ { depths } = analysis) => depths.at(-1)?.depth ?? 0;
    // A search that starts again shows nothing until it has caught up.
    const isBehind = known && (known.traced || !trace) && reach(known.analysis) > reach();
    const kept = trace ? analysis : { ...analysis, depths: analysis.depths.slice(-1) };
    const search = isBehind ? known : { analysis: kept, traced: trace };
    return withSearch(state, key, done ? { ...search, budget: Math.max(budget, search.budget ?? 0) } : search);
  },

  review(state, { game }, answer) {
    if ("progress" in answer) return { ...state, progress: answer.progress };
    const reviews = { ...state.reviews, [game.id]: { ...filedReview(game, answer.review), annotations: answer.annotations } };
    const searches = Object.fromEntries(Object.entries(state.searches).filter(([key, { rows }]) => !(rows && key.startsWith(`${game.id} `))));
    return { ...state, reviews, searches, queue: state.queue.slice(1), progress: 0 };
  },

  legacy(state, { legacy: { birth, facing, notes: queue, human } }, answer) {
    if ("refusal" in answer) return { ...state, legacy: null, notice: { text: `The saved game cannot be read: ${answer.refusal}` } };
    let game = gameFrom(birth, { ...bareText(answer.start, answer.moves), chess960: answer.chess960 });
    game = { ...game, human, opposed: true };
    /** @type {string | null} */
    let note = null;
    for (const id of mainLine(game)) {
      const name = `${moveName(game, id)}: `;
      const notes = [...new Set(queue.notes.filter((text) => text.startsWith(name)))];
      if (notes.length) game = amendMove(game, id, { notes });
      const read = queue.cursor < queue.notes.length - 1 ? notes.indexOf(queue.notes[queue.cursor]) : -1;
      if (read >= 0) note = `${id} ${read}`;
    }
    return opened({ ...withGame(state, game), legacy: null }, game.id, { facing, note });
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

  /** @type {(state: State, game: Game) => State} Another tab has gone on with a game. */
  follow(state, game) {
    if (game.id !== state.current) return withGame(state, game);
    const { at } = viewOf(state);
    const stays = at in game.nodes && (at !== gameOf(state).end || at === game.end);
    return { ...(stays && !state.lesson ? withGame(state, game) : placed(withGame(state, game), stays ? at : game.end)), elsewhere: true };
  },

  /** @type {(state: State, theirs: Game, id: string) => State} Two tabs have changed one game, so it becomes two. */
  fork(state, theirs, id) {
    const old = theirs.id;
    /** @type {<T>(record: Record<string, T>) => Record<string, T>} */
    const renamed = (record) => Object.fromEntries(Object.entries(record).map(([key, value]) => {
      return [key === old || key.startsWith(`${old} `) ? id + key.slice(old.length) : key, value];
    }));
    return {
      ...state,
      games: { ...state.games, [old]: theirs, [id]: { ...state.games[old], id } },
      current: state.current === old ? id : state.current,
      queue: state.queue.map((each) => (each === old ? id : each)),
      views: renamed(state.views), reviews: renamed(state.reviews), positions: renamed(state.positions), searches: renamed(state.searches),
      notice: { text: "This game went on in another tab too. Both are kept, in the list of games." },
    };
  },

  /** @type {(state: State, id: string) => State} Another tab has deleted a game. */
  forget(state, id) {
    if (id === state.current) return state;
    return { ...state, games: without(state.games, id), reviews: without(state.reviews, id) };
  },

  /** @type {(state: State, id: string, review: Review) => State} */
  shareReview: (state, id, review) => ({ ...state, reviews: { ...state.reviews, [id]: review } }),
  /** @type {(state: State, unsaved: boolean) => State} */
  storageFails: (state, unsaved) => ({ ...state, unsaved }),
};
