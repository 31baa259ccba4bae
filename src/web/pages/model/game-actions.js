// Actions that change games. Each is one step that can be undone, and none changes who played or how a game ended.

import {
  ROOT, addMove, blankGame, cutAt, gameFrom, hasResult, isBlank, lastOfLine, mainLine, moveName, movesOf, playedOn, subtree, tipOf,
} from "./game.js";
import { recorded } from "./history.js";
import { resultOf, tagValue } from "./pgn.js";
import { gameOf, isHumanTurn, levelOf, positionAfter, viewOf } from "./shown.js";
import { opened, placed, queued, withGame } from "./view-actions.js";
import { SIDE_NAMES, counted } from "./wording.js";

/** @type {(games: Game[]) => Game[]} */
export const newestFirst = (games) => [...games].sort((one, other) => other.created - one.created);
/** @type {(state: State, change: string) => string | undefined} */
const lastIsKept = (state, change) => (isBlank(gameOf(state)) ? undefined : `${change} The last game is kept.`);

/**
 * A game is seen from White's side unless it says otherwise, and a bare position from the side to move.
 * @param {Game} game
 * @returns {Side}
 */
function facingOf({ end, human, tags }) {
  const side = tagValue(tags, "Orientation").toLowerCase();
  if (side === "white" || side === "black") return side;
  return end === ROOT ? human : tagValue(tags, "White") === "Candor" && tagValue(tags, "Black") === "Player" ? "black" : "white";
}

export const GAME_ACTIONS = {
  /** @type {(state: State, step: Step) => State} Plays a legal move in the position on the board. */
  move(state, step) {
    const [before, { mode, at }] = [gameOf(state), viewOf(state)];
    if (mode === "play" && (at !== tipOf(before) || !isHumanTurn(before))) return state;
    const [grown, id] = addMove(before, at, step);
    // Exploring leaves a game that was played as it stands.
    const extend = at === before.end && (at === ROOT || !(before.players || hasResult(before)));
    const game = mode === "play" ? playedOn(grown, id, levelOf(state)) : extend ? { ...grown, end: id } : grown;
    const next = placed({ ...withGame(state, game), elsewhere: false }, id, { mode: mode === "play" ? mode : "analyse" });
    return recorded(state, next, moveName(game, id));
  },

  /** @type {(state: State) => State} */
  takeBack(state) {
    const game = gameOf(state);
    const last = movesOf(game, game.human, tipOf(game)).at(-1);
    if (last === undefined) return state;
    const { parent } = game.nodes[last];
    const moves = subtree(game, last).map((id) => game.nodes[id]);
    const isStudied = moves.some(({ children, before, after }) => children.length > 1 || before?.length || after?.length);
    const stays = isStudied || game.nodes[tipOf(game)].children.length || (hasResult(game) && mainLine(game).includes(last));
    const shorter = { ...(stays ? game : cutAt(game, last)), ...(hasResult(game) ? { tip: parent } : { end: parent }) };
    return recorded(state, placed({ ...withGame(state, shorter), elsewhere: false }, parent), "the take-back", "Move taken back.");
  },

  /** @type {(state: State) => State} */
  deleteMove(state) {
    const [game, { at }] = [gameOf(state), viewOf(state)];
    if (at === ROOT) return state;
    const [{ parent }, cut, name] = [game.nodes[at], cutAt(game, at), moveName(game, at)];
    // The next variation takes the place of a move of the game.
    const rest = cut.end === game.end ? cut : { ...cut, end: lastOfLine(cut, parent) };
    const told = `Deleted ${name}${game.nodes[at].children.length ? " and the moves after it" : ""}.`;
    return recorded(state, placed(withGame(state, rest), parent), `the deletion of ${name}`, told);
  },

  /** @type {(state: State) => State} Makes the line on the board the game. */
  promote(state) {
    const [game, { at }] = [gameOf(state), viewOf(state)];
    if (at === ROOT || mainLine(game).includes(at)) return state;
    const promoted = { ...game, end: lastOfLine(game, at), tip: undefined };
    const onBoard = resultOf({ ...promoted, result: undefined });
    const isOverturned = hasResult(game) && onBoard !== "*" && onBoard !== game.result;
    const told = `This line is now the game${isOverturned ? `, and its mate makes the result ${onBoard}` : ""}.`;
    return recorded(state, withGame(state, isOverturned ? { ...promoted, result: undefined } : promoted), "the new main line", told);
  },

  /** @type {(state: State, human: Side) => State} Once the player has moved in a game, the choice is for the next. */
  playAs(state, human) {
    const game = gameOf(state);
    if (human === game.human) return { ...state, nextSide: null, notice: null };
    if (!game.players || isBlank(game)) return GAME_ACTIONS.swapSides(state);
    const offer = positionAfter(state, tipOf(game))?.ending ? undefined : /** @type {Offer} */ (["Swap sides now", "swapSides"]);
    return { ...state, nextSide: human, notice: { text: `You play ${SIDE_NAMES[human]} in the next game.`, offer } };
  },

  /** @type {(state: State) => State} */
  swapSides(state) {
    const game = gameOf(state);
    const human = game.human === "white" ? "black" : "white";
    // Candor's opening move goes, if that is all there is.
    const [opening] = isBlank(game) ? mainLine(game) : [];
    const kept = isBlank(game) ? { ...(opening ? cutAt(game, opening) : game), players: undefined } : game;
    const next = placed({ ...withGame(state, { ...kept, human }), elsewhere: false, nextSide: null }, tipOf(kept), { facing: human });
    return recorded(state, next, "the change of sides");
  },

  /** @type {(state: State, birth: Birth) => State} */
  newGame(state, birth) {
    const game = blankGame(birth, { human: state.nextSide ?? gameOf(state).human, level: levelOf(state) });
    const next = opened(withGame(state, game), game.id, { mode: viewOf(state).mode === "analyse" ? "analyse" : "play" });
    return recorded(state, next, "the new game", lastIsKept(state, "New game."));
  },

  /** @type {(state: State, birth: Birth, texts: GameText[], review: boolean) => State} */
  load(state, { id, created }, texts, review) {
    // The list of games is newest first, and should keep the order of the text.
    const games = texts.map((text, index) => ({ ...gameFrom({ id: `${id}${index || ""}`, created: created - index / texts.length }, text), batch: id }));
    const asked = review ? "review" : viewOf(state).mode;
    const mode = asked === "review" && games.every(({ end }) => end === ROOT) ? "analyse" : asked;
    /** @type {(game: Game) => View} */
    const view = (game) => ({ mode, note: null, at: mode === "review" ? ROOT : game.end, facing: facingOf(game) });
    const shown = opened({
      ...state,
      games: { ...state.games, ...Object.fromEntries(games.map((game) => [game.id, game])) },
      views: { ...state.views, ...Object.fromEntries(games.map((game) => [game.id, view(game)])) },
    }, id);
    const told = games.length > 1 ? `Loaded ${games.length} games.` : lastIsKept(state, "Loaded.");
    const next = recorded(state, shown, `the loading of ${counted(games.length, "game")}`, told);
    return mode === "review" ? queued(next, games.map((game) => game.id)) : next;
  },

  /** @type {(state: State, birth: Birth, ids: string[]) => State} */
  deleteGames(state, birth, ids) {
    const gone = new Set(ids);
    /** @type {<T>(record: Record<string, T>) => Record<string, T>} */
    const rest = (record) => Object.fromEntries(Object.entries(record).filter(([id]) => !gone.has(id)));
    const games = rest(state.games);
    const next = newestFirst(Object.values(games)).find((game) => !isBlank(game)) ?? blankGame(birth);
    const what = counted(ids.length, "game");
    return recorded(state, opened(withGame({ ...state, games, reviews: rest(state.reviews) }, next), next.id), `the deletion of ${what}`, `Deleted ${what}.`);
  },
};
