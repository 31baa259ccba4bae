// What one player should work on: the groups of their reviewed games, added up.

import { mainLine } from "./game.js";
import { playerName } from "./pgn.js";
import { isReviewed } from "./shown.js";

/** @type {Topic[]} */
const TOPICS = ["phases", "openings", "clock", "kinds", "themes", "slips"];

/** @type {(name: string) => string} */
export const folded = (name) => name.trim().toLowerCase();

/** @param {State} state Each side of each game that was reviewed to its end. */
function seats(state) {
  return Object.values(state.games).flatMap((game) => {
    const coaching = isReviewed(state, game.id) && state.reviews[game.id].coaching;
    return coaching ? /** @type {Side[]} */ (["white", "black"]).map((side) => ({ game, side, name: playerName(game, side), own: coaching[side] })) : [];
  });
}

/** @param {State} state Those with the most games come first, and Candor after its opponent. */
export function coachedPlayers(state) {
  /** @type {Map<string, { name: string, games: number }>} */
  const players = new Map();
  for (const { name } of seats(state)) players.set(folded(name), { name, games: 1 + (players.get(folded(name))?.games ?? 0) });
  return [...players.values()].sort((one, other) => other.games - one.games || Number(one.name === "Candor") - Number(other.name === "Candor"));
}

/**
 * @param {State} state
 * @param {string} player
 * @returns {{ spots: Spot[], topics: [Topic, Group<Spot>[]][] }} The worst positions come first.
 */
export function coachingOf(state, player) {
  const games = seats(state).filter(({ name }) => folded(name) === folded(player)).map(({ game, side, own }) => {
    const line = mainLine(game);
    return { own, spots: own.positions.map(({ index, name, mark, lost }) => ({ game: game.id, move: line[index], side, name, mark, lost })) };
  });
  /** @type {(spots: Spot[]) => Spot[]} */
  const worstFirst = (spots) => spots.sort((one, other) => other.lost - one.lost);

  /** @param {Topic} topic */
  const added = (topic) => {
    /** @type {Map<string, Group<Spot>>} Here `accuracy` is a sum. */
    const sums = new Map();
    for (const { own, spots } of games) {
      for (const { name, games, moves, accuracy, positions } of own[topic]) {
        const sum = sums.get(name) ?? { name, games: 0, moves: 0, accuracy: 0, positions: [] };
        sum.positions.push(...positions.map((index) => spots[index]));
        sums.set(name, { ...sum, games: sum.games + games, moves: sum.moves + moves, accuracy: (sum.accuracy ?? 0) + (accuracy ?? 0) });
      }
    }
    const groups = [...sums.values()].filter(({ moves, positions }) => moves || positions.length).map((sum) => {
      return { ...sum, accuracy: sum.games ? (sum.accuracy ?? 0) / sum.games : null, positions: worstFirst(sum.positions) };
    });
    const hasOrder = topic === "phases" || topic === "clock";
    return hasOrder ? groups : groups.sort((one, other) => other.games - one.games || other.positions.length - one.positions.length);
  };
  return { spots: worstFirst(games.flatMap(({ spots }) => spots)), topics: TOPICS.map((topic) => [topic, added(topic)]) };
}
