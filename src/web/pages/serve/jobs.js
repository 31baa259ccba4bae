// How each want is met by the server.

import { gameFrom, stepsTo } from "../model/game.js";
import { mateIn } from "../model/marks.js";
import { unpack } from "../model/packed.js";
import { annotationsOf, writePgn } from "../model/pgn.js";
import { html } from "../shell/dom.js";
import { ask, stream } from "./api.js";

/** In milliseconds: between looks for a server that has gone, and how far a search may run over its time. */
const PAUSE = 2000;
const GRACE = 2000;
const THREAT_TIME = 400;
/** No reason looks further along a line. */
const MERGED_PLIES = 40;

/** @returns {Birth} */
export function birth() {
  const [high, low] = crypto.getRandomValues(new Uint32Array(2));
  return { id: `${high.toString(36)}${low.toString(36)}`, created: Date.now() };
}

/** @type {(want: { game: Game, id: number }) => { fen: string, moves: string[] }} */
export const played = ({ game, id }) => ({ fen: game.fen, moves: stepsTo(game, id).map(({ uci }) => uci) });

/** @type {(want: { game: Game, id: number, strength: Strength }, signal: AbortSignal) => Promise<SearchAnswer>} */
const search = (want, signal) => ask("search", { ...played(want), ...want.strength, trace: true }, signal, want.strength.budget + GRACE);

/**
 * A mate keeps the depth at which it was first shown, however far the other moves go on.
 * @param {Depth} table
 * @param {Depth | undefined} earlier
 * @returns {Depth}
 */
function asProved(table, earlier) {
  const moves = table.moves.map((move) => {
    const known = mateIn(move) && earlier?.moves.find(({ uci }) => uci === move.uci);
    return known && mateIn(known) === mateIn(move) ? { ...move, depth: known.depth } : move;
  });
  return { ...table, moves };
}

/** @type {(request: object, signal: AbortSignal) => Promise<Row[]>} */
async function lastRows(request, signal) {
  /** @type {Row[]} */
  let rows = [];
  for await (const { depth } of stream("analyse", request, signal)) rows = depth?.moves ?? rows;
  return rows;
}

/** @type {Omit<Jobs, "tree">} */
export const JOBS = {
  async *table({ packed }) {
    yield await unpack(packed);
  },

  async *position(want, signal) {
    yield await ask("game", played(want), signal);
  },

  async *opening(want, signal) {
    yield (await ask("opening", played(want), signal)).opening;
  },

  async *threat(want, signal) {
    const { fen, moves } = played(want);
    yield await lastRows({ fen, moves: [...moves, "0000"], budget: THREAT_TIME }, signal);
  },

  async *reply(want, signal) {
    const { move, notes, analysis } = await search(want, signal);
    if (!move) throw new Error("Candor found no move.");
    const { fen, moves } = played(want);
    /** @type {GameState} */
    const position = await ask("game", { fen, moves: [...moves, move] }, signal);
    yield { step: position.moves[moves.length], search: birth().id, notes, analysis, position };
  },

  async *replay(want, signal) {
    yield (await search(want, signal)).analysis;
  },

  async *analysis(want, signal) {
    /** @type {Analysis} */
    let analysis = { fen: "", turn: "white", ending: null, depths: [] };
    for await (const { start, depth, done = false } of stream("analyse", { ...played(want), budget: want.budget, trace: true }, signal)) {
      analysis = { ...analysis, ...start, depths: depth ? [...analysis.depths, asProved(depth, analysis.depths.at(-1))] : analysis.depths };
      if (!start) yield { analysis, done };
    }
  },

  async *probe(want, signal) {
    yield await lastRows({ ...played(want), only: [want.uci], depth: want.depth, budget: want.budget }, signal);
  },

  async *merge(want, signal) {
    // Of two lines as deep, the earlier stays. A move's own position has the last word on it, so it goes first.
    const [own, others] = [true, false].map((isOwn) => want.sources.filter(({ name }) => (name === "after") === isOwn).map(({ table }) => table));
    const tables = [...own, ...(want.result ? [want.result] : []), ...others].map(({ depth, rows }) => ({
      depth,
      rows: rows.map(({ uci, pv = [uci], score, bound, depth = 0 }) => ({ pv: pv.slice(0, MERGED_PLIES), score, bound, depth })),
    }));
    yield { table: await ask("merge", { ...played(want), tables }, signal), sources: want.sources };
  },

  async *review(want, signal) {
    for await (const { progress, review, coaching, game } of stream("review", { ...played(want), pgn: writePgn(want.game) }, signal)) {
      // Only a move's table says how deep its search went.
      for (const move of review?.moves ?? []) move.rows = move.table ? await unpack(move.table) : undefined;
      yield review ? { review: { ...review, coaching }, annotations: annotationsOf(want.game, gameFrom(want.game, game)), made: birth().id } : { progress };
    }
  },

  async *treeCode(_, signal) {
    // A browser never tries a failed import again, so the server is asked for something else first.
    await ask("game", {}, signal);
    const styles = html("link", { rel: "stylesheet", href: new URL("../tree/tree.css", import.meta.url).href });
    // The tree measures its panel, so its styles must be there before it draws.
    await Promise.all([import("../tree/panel.js"), new Promise((loaded, failed) => {
      [styles.onload, styles.onerror] = [loaded, failed];
      document.head.append(styles);
    })]).catch(() => {
      throw new Error("The tree could not be loaded. Reload the page: the game is kept.");
    });
    yield null;
  },

  async *server(_, signal) {
    do await new Promise((wake) => setTimeout(wake, PAUSE));
    while (!signal.aborted && !(await ask("game", {}, signal).catch(() => null)));
    yield null;
  },
};
