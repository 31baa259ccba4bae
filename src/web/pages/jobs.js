// How each want is met by the server.

import { Refusal, ask, stream } from "./api.js";
import { html } from "./dom.js";
import { gameFrom, stepsTo } from "./game.js";
import { PACKED_JOBS } from "./packed.js";
import { annotationsOf, writePgn } from "./pgn.js";

/** In milliseconds: between looks for a server that has gone, and how far a search may run over its time. */
const PAUSE = 2000;
const GRACE = 2000;

/** @returns {Birth} */
export function birth() {
  const [high, low] = crypto.getRandomValues(new Uint32Array(2));
  return { id: `${high.toString(36)}${low.toString(36)}`, created: Date.now() };
}

/** @type {(want: { game: Game, id: number }) => { fen: string, moves: string[] }} */
const played = ({ game, id }) => ({ fen: game.fen, moves: stepsTo(game, id).map(({ uci }) => uci) });

/** @type {(want: { game: Game, id: number, strength: Strength }, trace: boolean, signal: AbortSignal) => Promise<SearchAnswer>} */
const search = (want, trace, signal) => ask("search", { ...played(want), ...want.strength, trace }, signal, want.strength.budget + GRACE);

/** @type {Jobs} */
export const JOBS = {
  ...PACKED_JOBS,

  async *position(want, signal) {
    yield await ask("game", played(want), signal);
  },

  async *reply(want, signal) {
    const { move, notes, analysis } = await search(want, want.trace, signal);
    if (!move) throw new Error("Candor found no move.");
    const { fen, moves } = played(want);
    /** @type {GameState} */
    const position = await ask("game", { fen, moves: [...moves, move] }, signal);
    yield { step: position.moves[moves.length], search: birth().id, notes, analysis, position };
  },

  async *replay(want, signal) {
    const { analysis } = await search(want, true, signal);
    if (!analysis) throw new Error("Candor could not finish that.");
    yield analysis;
  },

  async *analysis(want, signal) {
    /** @type {Analysis} */
    let analysis = { fen: "", turn: "white", ending: null, depths: [] };
    for await (const { start, depth, done = false } of stream("analyse", { ...played(want), budget: want.budget, trace: want.trace }, signal)) {
      analysis = { ...analysis, ...start, depths: depth ? [...analysis.depths, depth] : analysis.depths };
      if (!start) yield { analysis, done };
    }
  },

  async *review(want, signal) {
    for await (const { progress, review, game } of stream("review", { ...played(want), pgn: writePgn(want.game) }, signal)) {
      yield review ? { review, annotations: annotationsOf(want.game, gameFrom(want.game, game)) } : { progress };
    }
  },

  async *legacy({ legacy }, signal) {
    yield await ask("game", legacy.position, signal).catch((error) => {
      if (error instanceof Refusal) return { refusal: error.message };
      throw error;
    });
  },

  async *treeCode(_, signal) {
    // A browser never tries a failed import again, so the server is asked for something else first.
    await ask("game", {}, signal);
    const styles = html("link", { rel: "stylesheet", href: "/tree.css" });
    // The tree measures its panel, so its styles must be there before it draws.
    await Promise.all([import("./tree-panel.js"), new Promise((loaded, failed) => {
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
