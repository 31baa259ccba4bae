import assert from "node:assert/strict";
import { test } from "node:test";
import { START, gameFrom } from "../../src/web/pages/model/game.js";
import { writePgn } from "../../src/web/pages/model/pgn.js";

/** Each move is its parent, its name and its notes. */
function gameOf(plies, ...moves) {
  const nodes = [[0, ""], ...moves].map(([parent, san, notes]) => ({ parent, san, uci: san, ...notes }));
  return gameFrom({ id: "a", created: 0 }, { fen: START, tags: [], outro: [], moves: nodes, plies });
}

const movetext = (...given) => writePgn(...given).split("\n\n")[1].replace(/\s+/g, " ").trim();

test("glyphs come first, then comments, then all variations", () => {
  const game = gameOf(2, [0, "e4", { after: ["{a}", "(1. Ke2)", "$18", "{b}", "±"] }], [1, "e5"], [0, "d4", { before: ["$142", "{c}"], after: ["1-0", "{d}"] }]);
  assert.equal(movetext(game), "1. e4 $18 ± {a} {b} ( {c} 1. d4 $142 {d} 1-0 ) (1. Ke2) 1... e5 *");
});

test("the comment before a variation that became the game does not follow another variation", () => {
  const game = gameOf(2, [0, "e4"], [1, "e5"], [0, "d4"], [1, "c5", { before: ["{sharper}"] }]);
  assert.equal(movetext({ ...game, end: 4 }), "1. e4 {sharper} ( 1. d4 ) 1... c5 ( 1... e5 ) *");
});

test("a review's notes take their places among the game's own", () => {
  const annotations = { 1: { after: ["{mine}", "$18", "{Candor}", "$4"], added: [["(", "1. c4", ")"]], removed: [] } };
  assert.equal(movetext(gameOf(1, [0, "e4"], [0, "d4"]), null, annotations), "1. e4 $18 $4 {mine} {Candor} ( 1. d4 ) ( 1. c4 ) *");
});
