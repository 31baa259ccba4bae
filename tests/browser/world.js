// Tabs over one storage, without a browser or a server. The model judges no rule of chess, so the moves are made up.

import { isBlank, mainLine, stepsTo } from "../../src/web/pages/model/game.js";
import { reduce } from "../../src/web/pages/model/state.js";
import { wantsOf } from "../../src/web/pages/model/wants.js";
import { Shelf } from "../../src/web/pages/serve/shelf.js";
import { Store } from "../../src/web/pages/serve/store.js";

export const STEPS = ["a2a3", "b2b3", "c2c3"].map((uci) => ({ uci, san: uci.slice(2) }));
export const lineTo = (game, id) => stepsTo(game, id).map(({ uci }) => uci).join(" ");
/** Every line of a game that its user has a hand in. */
export const linesOf = (game) => (isBlank(game) ? [] : Object.keys(game.nodes).map((id) => lineTo(game, Number(id))));

export class World {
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
  stored = () => [...this.items].filter(([key]) => key.includes(".game.")).map(([, text]) => JSON.parse(text).game);
  size = () => [...this.items.values()].join("").length;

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

export class Tab {
  news = [];
  asked = [];
  #isSaving = false;

  constructor(world, place = {}) {
    this.world = world;
    this.shelf = new Shelf(new Store(() => world.storageFor(this)), world.birth);
    this.state = this.shelf.open(place);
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

  wanted = (kind) => wantsOf(this.state).find((each) => each.kind === kind);

  /** Answers the first want of a kind. */
  meet(kind, change = {}) {
    const answer = answerTo(this.world, this.wanted(kind));
    this.act("answer", this.wanted(kind).key, Array.isArray(answer) ? answer : { ...answer, ...change });
  }

  listen() {
    while (this.news.length) this.shelf.hear(this.news.shift(), this.state, this.act);
  }
}

/** Each answer says what it is an answer to. */
export function answerTo(world, want) {
  const about = want.game && lineTo(want.game, want.id);
  const rowsAbout = (about, depth) => STEPS.map((step, rank) => ({ ...step, score: { cp: -300 * rank }, depth, pv: [step.uci], about }));
  const depth = 1 + world.random(5);
  const rows = rowsAbout(about, depth);
  const analysis = { about, strength: want.strength, name: `search ${++world.count}`, depths: [{ depth, nodes: depth, time_ms: 1, moves: rows }] };
  const position = (fen) => ({ fen, check: false, legal: STEPS, ending: null });
  const step = world.any(STEPS);
  const judged = (id) => {
    const before = lineTo(want.game, want.game.nodes[id].parent);
    return { ...want.game.nodes[id], score: { cp: 0 }, mark: null, refutation: { line: [], pv: [] }, rows: rowsAbout(before, 3), table: `${before}.` };
  };
  const merged = () => {
    const tables = [...(want.result ? [want.result] : []), ...want.sources.map(({ table }) => table)];
    const deepest = tables.flatMap((table) => table.rows).sort((one, other) => other.depth - one.depth);
    return { depth: Math.max(...tables.map((table) => table.depth)), rows: STEPS.flatMap(({ uci }) => deepest.find((row) => row.uci === uci) ?? []) };
  };
  return {
    position: () => position(about),
    opening: () => ({ eco: "A00", name: about }),
    threat: () => rows,
    reply: () => ({ step, search: analysis.name, notes: [analysis.name], analysis, position: position(`${about} ${step.uci}`.trim()) }),
    replay: () => analysis,
    analysis: () => ({ analysis, done: world.random(2) === 0 }),
    probe: () => rowsAbout(about, want.depth).filter(({ uci }) => uci === want.uci),
    merge: () => ({ table: merged(), sources: want.sources }),
    review: () => ({ review: { complete: true, error: null, moves: mainLine(want.game).map(judged) }, made: analysis.name }),
    table: () => rowsAbout(want.packed.slice(0, -1), 3),
  }[want.kind]?.();
}
