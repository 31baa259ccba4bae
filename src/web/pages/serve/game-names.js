// The stored games, each with a name that no other has.

import { newestFirst } from "../model/game-actions.js";
import { ROOT, isBlank, mainLine, moveName } from "../model/game.js";
import { resultOf, tagValue, tagsOf } from "../model/pgn.js";
import { capitalised } from "../model/wording.js";

const OPENING_PLIES = 2;

/** @param {Game} game */
function nameOf(game) {
  const [tags, line, { level } = { level: "" }] = [tagsOf(game), mainLine(game), game.level];
  const [white, black] = ["White", "Black"].map((side) => tagValue(tags, side).replace(/^Candor$/, (name) => {
    return game.tags.length ? name : `${name} ${capitalised(level)}`.trim();
  }));
  const players = white || black ? `${white || "?"} – ${black || "?"}` : isBlank(game) ? "New game" : line.length ? "Analysis" : "Position";
  const opening = line.slice(0, OPENING_PLIES).map((id, index) => (index ? game.nodes[id].san : moveName(game, id))).join(" ");
  const last = line.length > OPENING_PLIES ? ` … ${moveName(game, game.end)}` : "";
  const clock = game.tags.length ? "" : new Date(game.created).toTimeString().slice(0, 5);
  const round = tagValue(tags, "Round");
  return [
    players, resultOf(game).replace("*", ""), game.end === ROOT ? "" : opening + last,
    game.tags.length ? tagValue(tags, "Event") : "", round && `round ${round}`, `${tagValue(tags, "Date")} ${clock}`.trim(),
  ].filter(Boolean).join(" · ");
}

/** @type {WeakMap<Game, string>} */
const names = new WeakMap();

/** @type {(state: Pick<State, "games" | "current">) => Game[]} A game without a move is listed only while it is on the board. */
export const listedGames = ({ games, current }) => newestFirst(Object.values(games)).filter((game) => game.id === current || !isBlank(game));

/**
 * @param {Pick<State, "games" | "current">} state
 * @returns {[string, string][]} Each game's id and name. Of games that are alike, the later ones are numbered.
 */
export function gameNames(state) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  /** @type {(game: Game) => [string, string]} */
  const entry = (game) => {
    const name = names.get(game) ?? nameOf(game);
    const count = 1 + (counts.get(name) ?? 0);
    names.set(game, name);
    counts.set(name, count);
    return [game.id, count > 1 ? `(${count}) ${name}` : name];
  };
  return listedGames(state).reverse().map(entry).reverse();
}
