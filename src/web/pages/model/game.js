// A game as a tree of moves. Pure: each change returns a new game.
// A move's id is never used again, so whatever is filed under it stays that move's own.

import { moveNumber, plyOf, sideAt } from "./position.js";

export const ROOT = 0;
export const START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

/**
 * @param {Birth} birth
 * @param {Partial<Game>} given
 * @returns {Game}
 */
export function blankGame({ id, created }, given = {}) {
  const nodes = { [ROOT]: { parent: ROOT, san: "", uci: "", children: [] } };
  return { id, created, fen: START, tags: [], outro: [], human: "white", nodes, end: ROOT, nextId: 1, ...given };
}

/**
 * @param {Birth} birth
 * @param {GameText} text
 * @returns {Game}
 */
export function gameFrom(birth, { fen, chess960, tags, outro, result, moves, plies }) {
  /** @type {Move[]} */
  const nodes = moves.map((move) => ({ ...move, children: [] }));
  nodes.forEach(({ parent }, id) => id !== ROOT && nodes[parent].children.push(id));
  // Whoever sets a position up has the first word in it.
  const human = sideAt(plyOf(fen) + plies);
  return blankGame(birth, { fen, chess960, tags, outro, result, human, nodes: { ...nodes }, end: plies, nextId: nodes.length });
}

/**
 * A line of play with nothing written about it.
 * @param {string} fen
 * @param {Step[]} steps
 * @returns {GameText}
 */
export function bareText(fen, steps = []) {
  const moves = [{ parent: ROOT, san: "", uci: "" }, ...steps.map(({ san, uci }, parent) => ({ parent, san, uci }))];
  return { fen, tags: [], outro: [], moves, plies: steps.length };
}

/**
 * Whether nothing of the user's is in it. Candor may have opened.
 * @param {Game} game
 */
export function isBlank({ fen, tags, nodes }) {
  const [root, first, ...rest] = Object.values(nodes);
  return fen === START && !tags.length && !root.after?.length && !rest.length && (!first || Boolean(first.search));
}

/**
 * The moves that lead to one, itself included.
 * @param {Game} game
 * @param {number} id
 */
export function pathTo({ nodes }, id) {
  const path = [];
  for (let at = id; at !== ROOT; at = nodes[at].parent) path.push(at);
  return path.reverse();
}

/** @type {(game: Game) => number[]} */
export const mainLine = (game) => pathTo(game, game.end);
/** @type {(game: Game) => number} The last move of the line that is played against Candor. */
export const tipOf = (game) => game.tip ?? game.end;
/** @type {(game: Game) => boolean} Whether it was loaded as a finished game. */
export const hasResult = ({ result = "*", end }) => result !== "*" && end !== ROOT;
/** @type {(game: Game, id: number) => Move[]} */
export const stepsTo = (game, id) => pathTo(game, id).map((step) => game.nodes[step]);
/** @type {(game: Game, id: number) => number} */
export const plyAfter = (game, id) => plyOf(game.fen) + pathTo(game, id).length;
/** @type {(game: Game, id: number) => Side} */
export const turnAfter = (game, id) => sideAt(plyAfter(game, id));
/** @type {(game: Game, id: number) => string} */
export const moveName = (game, id) => `${moveNumber(plyAfter(game, id) - 1)} ${game.nodes[id].san}`;

/**
 * The moves that one side made, in the main line or on the way to another move.
 * @param {Game} game
 * @param {Side} side
 */
export function movesOf(game, side, last = game.end) {
  return pathTo(game, last).filter((_, made) => sideAt(plyOf(game.fen) + made) === side);
}

/**
 * The moves that follow one, the main line's first.
 * @param {Game} game
 * @param {number} id
 */
export function branchesAt(game, id, main = new Set(mainLine(game))) {
  return [...game.nodes[id].children].sort((one, other) => Number(main.has(other)) - Number(main.has(one)));
}

/**
 * @param {Game} game
 * @param {number} id
 * @param {Partial<Move>} change
 * @returns {Game}
 */
export function amendMove(game, id, change) {
  return { ...game, nodes: { ...game.nodes, [id]: { ...game.nodes[id], ...change } } };
}

/**
 * Adds a move unless it is there already, and gives its id.
 * @param {Game} game
 * @param {number} parent
 * @param {Step} step
 * @returns {[Game, number]}
 */
export function addMove(game, parent, { san, uci }) {
  const { children } = game.nodes[parent];
  const known = children.find((child) => game.nodes[child].uci === uci);
  if (known !== undefined) return [game, known];
  const id = game.nextId;
  const grown = amendMove(amendMove(game, parent, { children: [...children, id] }), id, { parent, san, uci, children: [] });
  return [{ ...grown, nextId: id + 1 }, id];
}

/**
 * Takes a move as played against Candor. A finished game stays as it is, and play goes on in a variation.
 * @param {Game} game
 * @param {number} id
 * @param {Level} level
 * @returns {Game}
 */
export function playedOn(game, id, level) {
  if (hasResult(game)) return { ...game, level, tip: id };
  /** @type {(side: Side) => string} */
  const name = (side) => (side === game.human ? "Player" : "Candor");
  const players = game.players ?? { white: name("white"), black: name("black") };
  const mover = turnAfter(game, game.nodes[id].parent);
  return { ...game, level, end: id, tip: undefined, players: players[mover] === name(mover) ? players : { ...players, [mover]: "Player and Candor" } };
}

/**
 * Where the first line through a move ends.
 * @param {Game} game
 * @param {number} id
 */
export function lastOfLine({ nodes }, id) {
  while (nodes[id].children.length) [id] = nodes[id].children;
  return id;
}

/**
 * A move and all that follows it.
 * @param {Game} game
 * @param {number} id
 */
export function subtree({ nodes }, id) {
  const found = [id];
  for (const each of found) found.push(...nodes[each].children);
  return found;
}

/**
 * Removes a move and all that follows it.
 * @param {Game} game
 * @param {number} id
 * @returns {Game}
 */
export function cutAt(game, id) {
  const { parent } = game.nodes[id];
  const { nodes } = amendMove(game, parent, { children: game.nodes[parent].children.filter((child) => child !== id) });
  for (const gone of subtree(game, id)) delete nodes[gone];
  return { ...game, nodes, end: game.end in nodes ? game.end : parent, tip: game.tip !== undefined && game.tip in nodes ? game.tip : undefined };
}

/**
 * The game in reading order. As in PGN, a line that goes on past the game's end first repeats its last move.
 * @param {Game} game
 * @returns {Written[]}
 */
export function inReadingOrder(game) {
  const main = new Set(mainLine(game));
  /** @type {(branches: number[], ply: number) => Written[]} */
  const follow = (branches, ply) => {
    const line = [];
    for (; branches.length; ply++) {
      const [id, ...others] = branches;
      const variations = others.map((other) => follow([other], ply));
      branches = branchesAt(game, id, main);
      if (id === game.end && branches.length) {
        variations.push([{ id, ply, repeated: true, variations: [] }, ...follow(branches, ply + 1)]);
        branches = [];
      }
      line.push({ id, ply, variations });
    }
    return line;
  };
  return follow(branchesAt(game, ROOT, main), plyOf(game.fen));
}
