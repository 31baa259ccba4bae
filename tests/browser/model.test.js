// Seeded random sequences of actions, in several tabs over one storage, with answers that come late, twice or never.
// The model judges no rule of chess, so the moves are made up.

import assert from "node:assert/strict";
import { test } from "node:test";
import { newestFirst } from "../../src/web/pages/game-actions.js";
import { bareText, blankGame, inReadingOrder, isBlank, mainLine, stepsTo } from "../../src/web/pages/game.js";
import { notesQueue } from "../../src/web/pages/notes-queue.js";
import { writePgn } from "../../src/web/pages/pgn.js";
import { sceneOf } from "../../src/web/pages/scene.js";
import { Shelf } from "../../src/web/pages/shelf.js";
import { gameOf, judgementOf, positionAfter, rowsOf, tableBase, treeSubject, viewOf } from "../../src/web/pages/shown.js";
import { initialState, reduce } from "../../src/web/pages/state.js";
import { statusOf } from "../../src/web/pages/status.js";
import { wantsOf } from "../../src/web/pages/wants.js";

const STEPS = ["a2a3", "b2b3", "c2c3"].map((uci) => ({ uci, san: uci.slice(2) }));
const lineTo = (game, id) => stepsTo(game, id).map(({ uci }) => uci).join(" ");
/** Every line of a game that its user has a hand in. */
const linesOf = (game) => (isBlank(game) ? [] : Object.keys(game.nodes).map((id) => lineTo(game, Number(id))));

class World {
  items = new Map();
  tabs = [];
  count = 0;
  room = Infinity;

  constructor(seed) {
    this.seed = seed;
  }

  random = (below) => (this.seed = (this.seed * 48271) % 2147483647) % below;
  any = (choices) => choices[this.random(choices.length)];
  birth = () => ({ id: `g${++this.count}x`, created: this.count });
  stored = () => Object.values(new Shelf(() => this.storageFor(null), this.birth).load().games);

  storageFor(tab) {
    const { items } = this;
    const tell = (key) => this.tabs.forEach((other) => other !== tab && other.news.push(key));
    return {
      get length() { return items.size; },
      key: (index) => [...items.keys()][index],
      getItem: (key) => items.get(key) ?? null,
      removeItem: (key) => items.delete(key) && tell(key),
      setItem: (key, text) => {
        if (this.room < Infinity && [...new Map([...items, [key, text]]).values()].join("").length > this.room) throw new Error("full");
        items.set(key, text);
        tell(key);
      },
    };
  }
}

class Tab {
  news = [];
  asked = [];
  #isSaving = false;

  constructor(world, place = {}) {
    this.shelf = new Shelf(() => world.storageFor(this), world.birth);
    const { games, last, views, reviews } = this.shelf.load();
    const first = games[last] ?? newestFirst(Object.values(games))[0] ?? blankGame(world.birth());
    this.state = reduce(initialState({ page: "serve", games: { ...games, [first.id]: first }, current: first.id, views, reviews }), "visit", place);
    this.shelf.resumes(this.state.current);
    this.act("tell", null);
  }

  act = (name, ...payload) => {
    this.state = reduce(this.state, name, ...payload);
    if (this.#isSaving) return;
    this.#isSaving = true;
    for (let saved; saved !== this.state; ) this.shelf.save((saved = this.state), this.act);
    this.#isSaving = false;
    const fresh = wantsOf(this.state).filter(({ key }) => !this.asked.some((want) => want.key === key));
    this.asked = [...this.asked, ...fresh].slice(-12);
  };
}

/** Each answer says what it is an answer to. */
function answerTo(world, want) {
  const about = want.game && lineTo(want.game, want.id);
  const rows = STEPS.map((step) => ({ ...step, score: { cp: 0 }, about }));
  const analysis = { about, strength: want.strength, name: `search ${++world.count}`, depths: [{ depth: 1 + world.random(5), moves: rows }] };
  const position = (fen) => ({ fen, check: false, legal: STEPS, ending: null });
  const step = world.any(STEPS);
  const judged = (id) => {
    const [own, mark] = [want.game.nodes[id], world.any([null, "??"])];
    return { ...own, about: lineTo(want.game, id), score: { cp: 0 }, mark, best: rows[0], refutation: { line: [], pv: [] }, table: lineTo(want.game, own.parent) + "." };
  };
  return {
    position: () => position(about),
    reply: () => ({ step, search: analysis.name, notes: [analysis.name], analysis: want.trace ? analysis : null, position: position(`${about} ${step.uci}`.trim()) }),
    replay: () => analysis,
    analysis: () => ({ analysis, done: world.random(2) === 0 }),
    review: () => ({ review: { complete: true, error: null, moves: mainLine(want.game).map(judged) } }),
    table: () => rows.map((row) => ({ ...row, about: want.packed.slice(0, -1) })),
  }[want.kind]?.();
}

function assertShowsItsOwn({ state }) {
  const [game, { at }, tree] = [gameOf(state), viewOf(state), treeSubject(state)];
  const isAbout = (about, id) => about === undefined || assert.equal(about, lineTo(game, id));
  isAbout(positionAfter(state, at)?.fen, at);
  isAbout(rowsOf(state)?.[0].about, tableBase(state));
  isAbout(judgementOf(state, at)?.about, at);
  const { analysis, replayed } = (tree && state.searches[tree.key]) ?? {};
  if (analysis && tree.kind === "choice") {
    const { parent, search, strength } = game.nodes[tree.id];
    isAbout(analysis.about, parent);
    if (!replayed) assert.equal(analysis.name, search);
    if (strength) assert.deepEqual(analysis.strength, strength);
  } else if (analysis) {
    isAbout(analysis.about, at);
  }
  assert.deepEqual(notesQueue(game, null).notes.map(({ text }) => text), mainLine(game).flatMap((id) => game.nodes[id].search ?? []).slice(-40));
  const count = (line) => line.reduce((sum, { repeated, variations }) => sum + !repeated + variations.reduce((all, one) => all + count(one), 0), 0);
  assert.equal(count(inReadingOrder(game)), Object.keys(game.nodes).length - 1);
  assert.ok(statusOf(state) && sceneOf(state).pieces && writePgn(game));
}

/** The actions that are meant to take moves away. */
const REMOVALS = ["takeBack", "deleteMove", "deleteGame"];

function randomAction(world, { state }) {
  const { any, random, birth } = world;
  const text = () => ({ ...bareText(gameOf(state).fen, [any(STEPS), any(STEPS)]), tags: [["White", "Loaded"]], result: any([null, "1-0"]) });
  return any([
    ...Array(8).fill(["move", [any(STEPS)]]),
    ["takeBack"], ["deleteMove"], any([["deleteGame", birth()], ["promote"]]), ["undo"], ["newGame", birth()], ["playAs", any(["white", "black"])],
    any([["load", birth(), [text(), text()], random(2) === 0], ["stopReview"]]), ["open", any(Object.keys(state.games))],
    ["mode", any(["play", "play", "analyse", "review"])], ["mode", "play"], ["step", any(["start", "back", "forward", "end", "above", "below"])],
    ["goTo", random(gameOf(state).nextId)], ["flip"], ["toggleTree"], ["analyseBoard"], ["retry"], ["resume"], ["pick", any(STEPS).uci],
    ["set", { level: any(["normal", "max", "1200"]), budget: any([100, 1000]) }],
    any([["learn", any(["white", "black"])], ["attempt", any(STEPS).uci], ["nextFault"], ["reveal"]]),
  ]);
}

function takeStep(world, met) {
  const { any, random, tabs } = world;
  const tab = any(tabs);
  const dice = random(20);
  if (dice < 8) {
    const [name, ...payload] = randomAction(world, tab);
    const before = gameOf(tab.state);
    tab.act(name, ...payload);
    const undo = tab.state.notice?.undo;
    const isOffered = undo?.game === before && undo.after !== before;
    // It is withdrawn only if another tab has the game too, and then that tab's version stays.
    if (REMOVALS.includes(name) && isOffered) assert.deepEqual(gameOf(reduce(tab.state, "undo")), before);
    return REMOVALS.includes(name) ? linesOf(before) : [];
  }
  if (dice < 15 && tab.asked.length) {
    const want = any(random(3) ? wantsOf(tab.state).concat(tab.asked.at(-1)) : tab.asked);
    const isLate = !wantsOf(tab.state).some(({ key }) => key === want.key);
    const { games, searches, positions, reviews } = tab.state;
    if (random(8)) tab.act("answer", want.key, answerTo(world, isLate ? want : wantsOf(tab.state).find(({ key }) => key === want.key)));
    else tab.act("fail", want.key, { message: "failed", unreachable: random(2) === 0 });
    if (isLate) assert.ok([games, searches, positions, reviews].every((same) => Object.values(tab.state).includes(same)));
    met.late += isLate;
  } else if (dice < 19) {
    while (tab.news.length && random(10)) tab.shelf.hear(tab.news.shift(), tab.state, tab.act);
  } else {
    const { mode, at } = viewOf(tab.state);
    const reloads = tabs.length === 3 || random(2);
    const opened = new Tab(world, reloads ? { game: tab.state.current, mode, move: at } : {});
    tabs[reloads ? tabs.indexOf(tab) : tabs.length] = opened;
  }
  return [];
}

test("no sequence of actions loses a game or shows another move's search", () => {
  const met = { late: 0, forks: 0, ownTrees: 0 };
  for (let seed = 1; seed <= Number(process.env.SEEDS ?? 60); seed++) {
    const world = new World(seed * 7919);
    world.tabs.push(new Tab(world));
    for (let step = 0, kept = []; step < 150; step++) {
      try {
        const removed = takeStep(world, met);
        const stored = world.stored().flatMap(linesOf);
        assert.deepEqual(kept.filter((line) => !stored.includes(line) && !removed.includes(line)), [], "moves were lost");
        kept = stored;
        for (const tab of world.tabs) {
          assertShowsItsOwn(tab);
          // What a tab shows is stored, unless it has yet to hear what another has done to it, or that one deleted it.
          const copy = world.stored().find(({ id }) => id === tab.state.current);
          if (copy && !tab.news.length) assert.deepEqual(copy, JSON.parse(JSON.stringify(gameOf(tab.state))));
          met.forks += Boolean(tab.state.notice?.text.includes("another tab"));
          met.ownTrees += Boolean(tab.state.searches[treeSubject(tab.state)?.key]?.analysis?.strength);
        }
      } catch (error) {
        error.message = `seed ${seed}, step ${step}: ${error.message}`;
        throw error;
      }
    }
  }
  assert.ok(Object.values(met).every((count) => count > 50), JSON.stringify(met));
});

test("a game that loses its moves, or is deleted, holds up no other's review", () => {
  for (const action of ["deleteMove", "deleteGame"]) {
    const world = new World(1);
    const tab = new Tab(world);
    const text = bareText(gameOf(tab.state).fen, STEPS);
    tab.act("load", world.birth(), [text, text], true);
    const [, second] = tab.state.queue;
    tab.act("step", "forward");
    tab.act(action, world.birth());
    assert.deepEqual([tab.state.queue, wantsOf(tab.state).find(({ kind }) => kind === "review").game.id], [[second], second]);
  }
});

test("in a full storage reviews make way for moves, and a game that does not fit is said to be unsaved", () => {
  const world = new World(1);
  const tab = new Tab(world);
  tab.act("load", world.birth(), [bareText(gameOf(tab.state).fen, STEPS)], true);
  const want = wantsOf(tab.state).find(({ kind }) => kind === "review");
  tab.act("answer", want.key, answerTo(world, want));
  const hasReview = () => [...world.items.keys()].some((key) => key.includes("review."));
  assert.ok(hasReview());
  world.room = [...world.items.values()].join("").length;
  tab.act("move", [STEPS[1]]);
  assert.deepEqual([hasReview(), tab.state.unsaved, linesOf(world.stored()[0]).length], [false, false, 5]);
  world.room = 0;
  tab.act("move", [STEPS[2]]);
  assert.deepEqual([tab.state.unsaved, linesOf(world.stored()[0]).length], [true, 5]);
  world.room = Infinity;
  tab.act("flip");
  assert.deepEqual([tab.state.unsaved, linesOf(world.stored()[0]).length], [false, 6]);
});

function meet(world, tab, kind, change = {}) {
  const want = wantsOf(tab.state).find((each) => each.kind === kind);
  tab.act("answer", want.key, { ...answerTo(world, want), ...change });
}

test("a move that Candor chooses again does not keep the tree of its first search", () => {
  const world = new World(1);
  const tab = new Tab(world);
  const exchange = () => {
    tab.act("move", [STEPS[0]]);
    if (!positionAfter(tab.state, gameOf(tab.state).end)) meet(world, tab, "position");
    meet(world, tab, "reply", { step: STEPS[1] });
  };
  tab.act("toggleTree");
  exchange();
  const chosen = gameOf(tab.state).end;
  // A variation keeps the moves that are taken back.
  for (const action of [["toggleTree"], ["mode", "analyse"], ["move", [STEPS[2]]], ["mode", "play"], ["takeBack"]]) tab.act(...action);
  exchange();
  tab.act("toggleTree");
  assert.deepEqual([treeSubject(tab.state).id, tab.state.searches[treeSubject(tab.state).key]], [chosen, undefined]);
});

test("two tabs that move at once keep both games, each with its own searches", () => {
  const world = new World(1);
  const [one, other] = (world.tabs = [new Tab(world), new Tab(world)]);
  for (const tab of world.tabs) tab.act("mode", "analyse");
  world.room = 0;
  other.act("move", [STEPS[1]]);
  meet(world, other, "analysis");
  world.room = Infinity;
  one.act("move", [STEPS[0]]);
  other.act("flip");
  assert.deepEqual(world.stored().map((game) => lineTo(game, game.end)).sort(), ["a2a3", "b2b3"]);
  assert.equal(rowsOf(other.state)[0].about, "b2b3");
  other.act("visit", { game: one.state.current, mode: "analyse", move: 1 });
  assert.equal(rowsOf(other.state), undefined);
});
