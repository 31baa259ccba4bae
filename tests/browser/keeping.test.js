// What is stored, and what happens to a game's record, case by case.

import assert from "node:assert/strict";
import { test } from "node:test";
import { START, bareText } from "../../src/web/pages/model/game.js";
import { rowsOf } from "../../src/web/pages/model/results.js";
import { gameOf, positionAfter, treeSubject } from "../../src/web/pages/model/shown.js";
import { gameNames } from "../../src/web/pages/serve/game-names.js";
import { STEPS, Tab, World, lineTo, linesOf } from "./world.js";

const TEXT = bareText(START, STEPS);

function opened() {
  const world = new World(1);
  world.tabs.push(new Tab(world));
  return [world, world.tabs[0]];
}

const kinds = (world, kind) => [...world.items.keys()].filter((key) => key.includes(`.${kind}.`)).length;

test("a game that loses its moves, or is deleted, holds up no other's review", () => {
  for (const action of ["deleteMove", "deleteGames"]) {
    const [world, tab] = opened();
    tab.act("load", world.birth(), [TEXT, TEXT], true);
    const [first, second] = tab.state.queue;
    tab.act("step", "forward");
    tab.act(action, world.birth(), [first]);
    assert.deepEqual([tab.state.queue, tab.wanted("review").game.id], [[second], second]);
  }
});

test("reviews go on after a reload, in their order, unless they were stopped", () => {
  const [world, tab] = opened();
  tab.act("load", world.birth(), Array(5).fill(TEXT), true);
  tab.meet("review");
  assert.deepEqual([new Tab(world).state.queue, tab.state.queue.length], [tab.state.queue, 4]);
  tab.act("stopReview");
  assert.deepEqual([new Tab(world).state.queue, new Set(gameNames(new Tab(world).state).map(([, name]) => name)).size], [[], 5]);
});

test("in a full storage tables and then reviews make way for moves, but not for a game that cannot fit", () => {
  const [world, tab] = opened();
  tab.act("load", world.birth(), [TEXT], true);
  tab.meet("review");
  const stored = () => [kinds(world, "tables"), kinds(world, "review"), tab.state.unsaved.length];
  world.room = world.size();
  tab.act("load", world.birth(), [{ ...TEXT, outro: [`{${"long ".repeat(9000)}}`] }], false);
  assert.deepEqual(stored(), [1, 1, 1]);
  tab.act("undo");
  world.room = world.size();
  tab.act("move", STEPS[1]);
  assert.deepEqual(stored(), [0, 1, 0]);
  world.room = world.size();
  tab.act("move", STEPS[2]);
  assert.deepEqual(stored(), [0, 0, 0]);
  assert.match(tab.state.notice.text, /1 older review made way/);
  world.room = 0;
  tab.act("move", STEPS[2]);
  assert.deepEqual([stored(), world.stored().flatMap(linesOf).length], [[0, 0, 1], 6]);
  world.room = Infinity;
  tab.act("flip");
  assert.deepEqual([stored(), world.stored().flatMap(linesOf).length], [[0, 0, 0], 7]);
});

test("a long PGN leaves room for the next game, and names how much of it was not stored", () => {
  const [world, tab] = opened();
  world.room = 300_000;
  tab.act("load", world.birth(), Array(40).fill({ ...TEXT, outro: [`{${"long ".repeat(1000)}}`] }), false);
  assert.ok(tab.state.unsaved.length > 20 && world.size() < 60_000);
  assert.equal(world.stored().filter((game) => game.end).length + tab.state.unsaved.length, 40);
});

test("a move that Candor chooses again does not keep the tree of its first search", () => {
  const [, tab] = opened();
  const exchange = () => {
    tab.act("move", STEPS[0]);
    while (!positionAfter(tab.state, gameOf(tab.state).end)) tab.meet("position");
    tab.meet("reply", { step: STEPS[1] });
    return [treeSubject(tab.state).move, tab.state.searches[treeSubject(tab.state).key].analysis.name];
  };
  tab.act("toggleTree");
  const first = exchange();
  // A variation keeps the moves that are taken back.
  for (const action of [["mode", "analyse"], ["move", STEPS[2]], ["mode", "play"], ["takeBack"]]) tab.act(...action);
  const second = exchange();
  assert.ok(first[0] === second[0] && first[1] !== second[1]);
});

test("a side that Candor takes over in the middle of a game is named for both its players", () => {
  const [, tab] = opened();
  const reply = () => {
    while (tab.wanted("position")) tab.meet("position");
    tab.meet("reply");
  };
  tab.act("move", STEPS[0]);
  reply();
  tab.act("playAs", "black");
  assert.equal(tab.wanted("reply"), undefined);
  tab.act("swapSides");
  reply();
  assert.deepEqual(gameOf(tab.state).players, { white: "Player and Candor", black: "Candor" });
  tab.act("undo");
  assert.deepEqual([gameOf(tab.state).players, gameOf(tab.state).human], [{ white: "Player", black: "Candor" }, "white"]);
});

test("two tabs that move at once keep both games, each with its own searches", () => {
  const [world, one] = opened();
  const other = (world.tabs[1] = new Tab(world));
  for (const tab of world.tabs) tab.act("mode", "analyse");
  world.room = 0;
  other.act("move", STEPS[1]);
  other.meet("analysis");
  world.room = Infinity;
  one.act("move", STEPS[0]);
  other.act("flip");
  assert.deepEqual(world.stored().map((game) => lineTo(game, game.end)).sort(), ["a2a3", "b2b3"]);
  assert.equal(rowsOf(other.state)[0].about, "b2b3");
  other.act("visit", { game: one.state.current, mode: "analyse", move: 1 });
  assert.equal(rowsOf(other.state), undefined);
});

test("undo does not write over what another tab has added", () => {
  const [world, one] = opened();
  one.act("mode", "analyse");
  one.act("move", STEPS[0]);
  const other = (world.tabs[1] = new Tab(world));
  other.act("move", STEPS[1]);
  for (const hears of [false, true]) {
    if (hears) one.listen();
    one.act("undo");
    assert.ok(world.stored().some((game) => lineTo(game, game.end) === "a2a3 b2b3"));
  }
});
