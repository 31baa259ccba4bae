// Actions that change games. Whatever takes something away offers to undo that.

import { ROOT, addMove, blankGame, branchesAt, cutAt, gameFrom, isBlank, movesOf, subtree } from "./game.js";
import { gameOf, isHumanTurn, viewOf } from "./shown.js";
import { opened, placed, queued, withGame, without } from "./view-actions.js";

/**
 * @param {State} before
 * @param {State} after
 * @param {string} text
 * @returns {State}
 */
function undoable(before, after, text) {
  const game = gameOf(before);
  const earlier = before.notice?.undo;
  // A double press is undone as one.
  const repeats = earlier?.game.id === game.id && before.notice?.text === text;
  const kept = repeats ? earlier : { game, view: viewOf(before), review: before.reviews[game.id] };
  return { ...after, notice: { text, undo: { ...kept, after: after.games[game.id] } } };
}

/**
 * Opens another game, and keeps the one that it replaces.
 * @param {State} state
 * @param {Game} game
 * @param {Partial<View>} view
 * @param {string} text
 */
function replaced(state, game, view, text) {
  const next = opened(withGame(state, game), game.id, view);
  return isBlank(gameOf(state)) ? next : undoable(state, next, `${text} The last game is kept.`);
}

/** @type {(games: Game[]) => Game[]} */
export const newestFirst = (games) => [...games].sort((one, other) => other.created - one.created);

export const GAME_ACTIONS = {
  /** @type {(state: State, steps: Step[]) => State} Plays legal moves from the position on the board. */
  move(state, steps) {
    const { mode } = viewOf(state);
    let [game, { at }] = [gameOf(state), viewOf(state)];
    if (mode === "play" && (at !== game.end || !isHumanTurn(game))) return state;
    for (const step of steps) {
      // Exploring leaves a game that was played as it stands.
      const isOpen = game.end === ROOT || (!game.opposed && (game.nodes[game.end].result ?? "*") === "*");
      const extend = at === game.end && (mode === "play" || isOpen);
      [game, at] = addMove(game, at, step);
      if (extend) game = { ...game, end: at, opposed: game.opposed || mode === "play" };
    }
    return placed({ ...withGame(state, game), elsewhere: false, notice: null }, at, { mode: mode === "play" ? mode : "analyse" });
  },

  /** @type {(state: State) => State} */
  takeBack(state) {
    const game = gameOf(state);
    const last = movesOf(game, game.human).at(-1);
    if (last === undefined) return state;
    const { parent } = game.nodes[last];
    const moves = subtree(game, last).map((id) => game.nodes[id]);
    const isStudied = moves.some(({ children, before, after }) => children.length > 1 || before?.length || after?.length);
    const shorter = isStudied || game.nodes[game.end].children.length ? { ...game, end: parent } : cutAt(game, last);
    return undoable(state, placed({ ...withGame(state, shorter), elsewhere: false }, parent), "Move taken back.");
  },

  /** @type {(state: State) => State} */
  deleteMove(state) {
    const [game, { at }] = [gameOf(state), viewOf(state)];
    if (at === ROOT) return state;
    return undoable(state, placed(withGame(state, cutAt(game, at)), game.nodes[at].parent), "Moves deleted.");
  },

  /** @type {(state: State) => State} Makes the line on the board the game. */
  promote(state) {
    const game = gameOf(state);
    let end = viewOf(state).at;
    while (end !== game.end && game.nodes[end].children.length) end = branchesAt(game, end)[0];
    return end === game.end ? state : undoable(state, withGame(state, { ...game, end }), "This line is now the game.");
  },

  /** @type {(state: State, human: Side) => State} */
  playAs(state, human) {
    const game = gameOf(state);
    return placed({ ...withGame(state, { ...game, human }), elsewhere: false }, game.end, { facing: human });
  },

  /** @type {(state: State, birth: Birth) => State} */
  newGame(state, birth) {
    const mode = viewOf(state).mode === "analyse" ? "analyse" : "play";
    return replaced(state, blankGame(birth, { human: gameOf(state).human }), { mode }, "New game.");
  },

  /** @type {(state: State, birth: Birth, texts: GameText[], review: boolean) => State} */
  load(state, { id, created }, texts, review) {
    // The list of games is newest first, and should keep the order of the text.
    const games = texts.map((text, index) => gameFrom({ id: `${id}${index || ""}`, created: created - index / texts.length }, text));
    const asked = review ? "review" : viewOf(state).mode;
    const mode = asked === "review" && games.every(({ end }) => end === ROOT) ? "analyse" : asked;
    /** @type {(game: Game) => View} */
    const view = ({ end, human }) => ({ mode, note: null, ...(mode === "review" ? { at: ROOT, facing: "white" } : { at: end, facing: human }) });
    const next = replaced({
      ...state,
      games: { ...state.games, ...Object.fromEntries(games.map((game) => [game.id, game])) },
      views: { ...state.views, ...Object.fromEntries(games.map((game) => [game.id, view(game)])) },
    }, games[0], {}, games.length > 1 ? `Loaded ${games.length} games.` : "Loaded.");
    const told = games.length > 1 && isBlank(gameOf(state)) ? { ...next, notice: { text: `Loaded ${games.length} games.` } } : next;
    return mode === "review" ? queued(told, games.map((game) => game.id)) : told;
  },

  /** @type {(state: State, birth: Birth) => State} */
  deleteGame(state, birth) {
    const { current } = state;
    const rest = { ...state, games: without(state.games, current), reviews: without(state.reviews, current) };
    const next = newestFirst(Object.values(rest.games))[0] ?? blankGame(birth);
    return undoable(state, opened(withGame(rest, next), next.id), "Game deleted.");
  },

  /** @type {(state: State) => State} */
  undo(state) {
    if (!state.notice?.undo) return state;
    const { game, view, review } = state.notice.undo;
    const reviews = review ? { [game.id]: review, ...state.reviews } : state.reviews;
    return opened({ ...withGame(state, game), reviews, notice: null }, game.id, view);
  },
};
