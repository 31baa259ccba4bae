// What earlier versions stored, read as today's games and reviews. No other file knows of those formats.

import { amendMove, bareText, gameFrom, mainLine, moveName, turnAfter } from "../model/game.js";
import { filedReview } from "../model/results.js";
import { Refusal, ask } from "./api.js";
import { parsed } from "./store.js";

export const FORMAT = 3;
/** In milliseconds, between tries to reach the server. */
const PAUSE = 2000;

/** @type {(candor: Side) => Game["players"]} */
const playersWith = (candor) => (candor === "white" ? { white: "Candor", black: "Player" } : { white: "Player", black: "Candor" });

/**
 * Version 2 kept a result on its last move, and named the players by the side that the user had last chosen.
 * @param {any} stored
 * @returns {Game}
 */
export function currentGame({ format = 2, game: { opposed, ...game } }) {
  if (format > 2) return game;
  const chosen = mainLine(game).findLast((id) => game.nodes[id].search);
  const candor = chosen ? turnAfter(game, game.nodes[chosen].parent) : game.human === "white" ? "black" : "white";
  return { ...game, result: game.nodes[game.end].result, ...(opposed && { players: playersWith(candor) }) };
}

/**
 * Version 2 kept each move's judgement as the server gives it, with the tables of the faults.
 * @param {any} stored
 * @param {Game} game
 * @returns {Review}
 */
export function currentReview(stored, game) {
  if (stored.made) return stored;
  const judgements = Object.entries(stored.moves).filter(([id]) => id in game.nodes);
  const review = filedReview(game, stored, judgements.map(([id, judgement]) => [Number(id), judgement]), `v2-${stored.end}`);
  return { ...review, end: stored.end, annotations: stored.annotations };
}

/**
 * Version 1 held one game, without its moves' names, so the server must be asked. Its key is never touched.
 * @param {import("./store.js").Store} store
 * @param {number} created
 * @returns {Part}
 */
export function firstFormatPart(store, created) {
  return (act, now) => {
    const { position, facing, notes: queue, choices } = parsed(store.read("candor.game.v1", "")) ?? {};
    const hash = [...JSON.stringify(position ?? "")].reduce((sum, character) => (31 * sum + character.charCodeAt(0)) >>> 0, 0);
    const id = `v1-${hash.toString(36)}`;
    if (!position || parsed(store.read("adopted")) === id) return () => {};
    const side = (/** @type {unknown} */ name) => (name === "black" ? name : "white");

    /** @param {GameState} read */
    function adopt({ start, moves, chess960 }) {
      const human = side(choices?.colour);
      const level = { level: choices?.level ?? "max", budget: Number(choices?.budget) || 1000 };
      /** @type {Game} */
      let game = { ...gameFrom({ id, created }, { ...bareText(start, moves), chess960 }), human, level };
      game.players = playersWith(human === "white" ? "black" : "white");
      /** @type {{ notes: string[], cursor: number }} */
      const { notes: all = [], cursor = 0 } = queue ?? {};
      let note = null;
      for (const move of mainLine(game)) {
        const notes = [...new Set(all.filter((text) => text.startsWith(`${moveName(game, move)}: `)))];
        if (notes.length) game = amendMove(game, move, { notes });
        const read = cursor < all.length - 1 ? notes.indexOf(all[cursor]) : -1;
        if (read >= 0) note = `${move} ${read}`;
      }
      if (!(id in now().games)) act("adopt", game, { facing: side(facing), note });
    }

    const fetchMoves = () => ask("game", { fen: position.fen, moves: position.moves }, new AbortController().signal).then(adopt, (error) => {
      act("tell", `The saved game cannot be read${error instanceof Refusal ? "" : " yet"}: ${error.message}`);
      if (!(error instanceof Refusal)) setTimeout(fetchMoves, PAUSE);
    });
    if (!(id in now().games)) fetchMoves();
    let isAdopted = false;
    return () => {
      // Once it has been stored, deleting it must not bring it back.
      if (!isAdopted && store.read(`game.${id}`)) isAdopted = Boolean(store.write("adopted", JSON.stringify(id)));
    };
  };
}
