// Seeded random sequences of actions, in several tabs over one storage, with answers that come late, twice or never.

import assert from "node:assert/strict";
import { test } from "node:test";
import { bareText, inReadingOrder, mainLine, pathTo, tipOf } from "../../src/web/pages/model/game.js";
import { resultOf, writePgn } from "../../src/web/pages/model/pgn.js";
import { openingAt, resultAt, rowsOf, threatOf } from "../../src/web/pages/model/results.js";
import { sceneOf, verdictOf } from "../../src/web/pages/model/scene.js";
import { gameOf, positionAfter, tableBase, treeSubject, viewOf } from "../../src/web/pages/model/shown.js";
import { reduce } from "../../src/web/pages/model/state.js";
import { wantsOf } from "../../src/web/pages/model/wants.js";
import { statusOf } from "../../src/web/pages/board/status.js";
import { notesQueue } from "../../src/web/pages/serve/notes-queue.js";
import { STEPS, Tab, World, answerTo, lineTo, linesOf } from "./world.js";

function assertShowsItsOwn({ state }) {
  const [game, { at }, tree] = [gameOf(state), viewOf(state), treeSubject(state)];
  const isAbout = (about, id) => about === undefined || assert.equal(about, lineTo(game, id));
  isAbout(positionAfter(state, at)?.fen, at);
  isAbout(rowsOf(state)?.[0].about, tableBase(state));
  isAbout(openingAt(state, at)?.name, at);
  isAbout(threatOf(state)?.row?.about, at);
  const verdict = verdictOf(state);
  if (verdict) assert.deepEqual([verdict.best, verdict.row.about ?? lineTo(game, verdict.base)], [resultAt(state, verdict.base).rows[0], lineTo(game, verdict.base)]);
  const { analysis, replayed } = (tree && state.searches[tree.key]) ?? {};
  if (analysis && tree.kind === "choice") {
    const { parent, search, strength } = game.nodes[tree.move];
    isAbout(analysis.about, parent);
    if (!replayed) assert.equal(analysis.name, search);
    if (strength) assert.deepEqual(analysis.strength, strength);
  } else if (analysis) {
    isAbout(analysis.about, tree.base);
  }
  assert.deepEqual(notesQueue(game, null).notes.map(({ text }) => text), pathTo(game, tipOf(game)).flatMap((id) => game.nodes[id].search ?? []).slice(-40));
  const count = (line) => line.reduce((sum, { repeated, variations }) => sum + !repeated + variations.reduce((all, one) => all + count(one), 0), 0);
  assert.equal(count(inReadingOrder(game)), Object.keys(game.nodes).length - 1);
  assert.ok(statusOf(state) && sceneOf(state).pieces && writePgn(game));
}

/** The actions that are meant to take moves away. */
const REMOVALS = ["takeBack", "deleteMove", "deleteGames", "undo", "redo"];
/** All that a game records. */
const recordOf = ({ tags, result, players, end, nodes }) => ({ tags, result, players, end, nodes });

function randomAction(world, { state }) {
  const { any, random, birth } = world;
  const text = () => ({ ...bareText(gameOf(state).fen, [any(STEPS), any(STEPS)]), tags: [["White", "Loaded"]], result: any(["*", "1-0"]) });
  return any([
    ...Array(8).fill(["move", any(STEPS)]),
    ["takeBack"], ["deleteMove"], any([["deleteGames", birth(), [state.current]], ["promote"]]), any([["undo"], ["undo"], ["redo"], ["swapSides"]]),
    ["newGame", birth()], ["playAs", any(["white", "black"])],
    any([["load", birth(), [text(), text()], random(2) === 0], ["stopReview"]]), ["open", any(Object.keys(state.games))],
    ["mode", any(["play", "play", "analyse", "review"])], ["mode", "play"], ["step", any(["start", "back", "forward", "end", "above", "below"])],
    ["goTo", random(gameOf(state).nextId)], ["flip"], ["toggleTree"], ["toggleThreat"], ["analyseBoard"], ["retry"], ["resume"], ["pick", any(STEPS).uci],
    ["setLevel", { level: any(["normal", "max", "1200"]), budget: any([100, 1000]) }],
    ["learn", any(["white", "black"])], any([["attempt", any(STEPS).uci], ["attempt", any(STEPS).uci], ["nextFault"], ["reveal"]]),
  ]);
}

function takeStep(world, met) {
  const { any, random, tabs } = world;
  const tab = any(tabs);
  const dice = random(20);
  if (dice < 8) {
    const [name, ...payload] = randomAction(world, tab);
    const { games, past } = tab.state;
    const before = gameOf(tab.state);
    tab.act(name, ...payload);
    const [step, after] = [tab.state.past.at(-1), tab.state.games[before.id]];
    const isSteppedAway = ["undo", "redo"].includes(name);
    const isStep = step && step !== past.at(-1) && !past.includes(step) && !isSteppedAway;
    if (isStep) {
      const undone = reduce(tab.state, "undo");
      assert.deepEqual(recordOf(gameOf(undone)), recordOf(before));
      assert.deepEqual(recordOf(gameOf(reduce(undone, "redo"))), recordOf(gameOf(tab.state)));
      met.steps++;
    }
    // Otherwise a record changes only where another tab had gone on with it.
    if (after && !isSteppedAway && !tab.news.length) {
      if (!isStep) assert.deepEqual(recordOf(after), recordOf(before));
      if (before.result === "1-0") assert.equal(resultOf(after), "1-0");
      if (before.result === "1-0" && before.end && !["deleteMove", "promote"].includes(name)) assert.deepEqual(mainLine(after), mainLine(before));
    }
    return REMOVALS.includes(name) ? Object.values(isSteppedAway ? games : [before]).flatMap(linesOf) : [];
  }
  for (let burst = dice < 15 ? any([1, 1, 12]) : 0; burst && tab.asked.length; burst--) {
    const want = any(random(3) ? wantsOf(tab.state).concat(tab.asked.at(-1)) : tab.asked);
    const isLate = !wantsOf(tab.state).some(({ key }) => key === want.key);
    const { games, searches, positions, reviews } = tab.state;
    if (random(8)) tab.act("answer", want.key, answerTo(world, isLate ? want : wantsOf(tab.state).find(({ key }) => key === want.key)));
    else tab.act("fail", want.key, { message: "failed", unreachable: random(2) === 0 });
    if (isLate) assert.ok([games, searches, positions, reviews].every((same) => Object.values(tab.state).includes(same)));
    met.late += isLate;
    if (want.kind === "merge" && !isLate && want.result) {
      const depths = (result) => STEPS.map(({ uci }) => result.rows.find((row) => row.uci === uci)?.depth ?? 0);
      const now = resultAt(tab.state, want.id);
      assert.ok(depths(now).every((depth, index) => depth >= depths(want.result)[index]));
      met.merges++;
    }
  }
  if (dice < 15) return [];
  if (dice < 19) {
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
  const met = { late: 0, forks: 0, ownTrees: 0, steps: 0, merges: 0 };
  for (let seed = 1; seed <= Number(process.env.SEEDS ?? 40); seed++) {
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
