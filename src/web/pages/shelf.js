// What the browser keeps, with a key for each game. No tab writes over a game that it has not seen.

import { FAULTS } from "./shown.js";

const PREFIX = "candor.v2.";
const LEGACY_KEY = "candor.game.v1";

export class Shelf {
  /** @type {Map<string, { game: Game, text: string | null, revision: number }>} Each game as it was last read or written. */
  #known = new Map();
  /** @type {Map<string, unknown>} The same for all other keys. */
  #written = new Map();
  /** @type {Legacy | null} */
  #legacy = null;
  #opened = "";
  #storage;
  #birth;

  /**
   * @param {() => Storage} storage It throws where storage is switched off.
   * @param {() => Birth} birth
   */
  constructor(storage, birth) {
    this.#storage = storage;
    this.#birth = birth;
  }

  /** @returns {Pick<State, "games" | "views" | "reviews" | "legacy"> & { settings?: Settings, last?: string }} */
  load() {
    const games = Object.fromEntries(this.#ids("game").flatMap((id) => {
      const found = this.#find(id);
      if (found) this.#known.set(id, found);
      return found ? [[id, found.game]] : [];
    }));
    const each = (/** @type {string} */ kind) =>
      Object.fromEntries(Object.keys(games).map((id) => [id, this.#take(`${kind}.${id}`)]).filter(([, value]) => value));
    this.#legacy = this.#findLegacy();
    const settings = this.#take("settings") ?? this.#legacy?.settings;
    return { games, views: each("view"), reviews: each("review"), legacy: this.#legacy, settings, last: this.#take("last") };
  }

  /**
   * @param {State} state
   * @param {Act} act
   */
  save(state, act) {
    if (state.legacy) return;
    let unsaved = false;
    for (const [id, { text }] of this.#known) {
      if (id in state.games) continue;
      this.#known.delete(id);
      const found = this.#find(id);
      if (found && found.text !== text) return this.#follow(found, act);
      for (const kind of ["game", "view", "review"]) this.#remove(`${kind}.${id}`);
    }
    for (const game of Object.values(state.games)) {
      const [{ id }, known] = [game, this.#known.get(game.id)];
      // Of a long PGN, only the games that were opened or reviewed are worth the room.
      if (!known && id !== state.current && !state.reviews[id]) continue;
      if (game !== known?.game) {
        const found = this.#find(id);
        if (found && found.text !== known?.text) return this.#fork(found, act);
        const revision = (known?.revision ?? 0) + 1;
        const text = JSON.stringify({ revision, game });
        if (!this.#write(`game.${id}`, text)) {
          this.#known.set(id, known ?? { game: { ...game }, text: null, revision: 0 });
          unsaved = true;
          continue;
        }
        this.#known.set(id, { game, text, revision });
        if (id === state.current) this.#opened = "";
      }
      this.#put(`view.${id}`, state.views[id]);
      this.#put(`review.${id}`, state.reviews[id], slimmed);
    }
    // A new tab opens the game that was last changed or turned to, not one that an old tab merely still shows.
    if (this.#opened !== state.current) this.#write("last", JSON.stringify((this.#opened = state.current)));
    this.#put("settings", state.settings);
    if (this.#legacy && !unsaved) this.#put("adopted", this.#legacy.birth.id);
    if (unsaved !== state.unsaved) act("storageFails", unsaved);
  }

  /**
   * Says that the game on the board is only being shown again, as after a reload.
   * @param {string} id
   */
  resumes(id) {
    this.#opened = id;
  }

  /**
   * Takes in what another tab has written under a key.
   * @param {string | null} key
   * @param {State} state
   * @param {Act} act
   */
  hear(key, state, act) {
    const [kind, id] = key?.startsWith(PREFIX) ? key.slice(PREFIX.length).split(".") : [];
    const known = this.#known.get(id);
    const isClean = state.games[id] === known?.game;
    if (kind === "review" && id in state.games && isClean && this.#find(id)?.text === known?.text) {
      const review = this.#take(`review.${id}`);
      if (review) act("shareReview", id, review);
    }
    if (kind !== "game") return;
    const found = this.#find(id);
    if (!found && known && isClean) {
      // The game on the board outlives its deletion elsewhere, and is written again if it changes.
      if (id !== state.current) this.#known.delete(id);
      act("forget", id);
    } else if (found && found.text !== known?.text) {
      if (isClean && found.revision > (known?.revision ?? 0)) this.#follow(found, act);
      else this.#fork(found, act);
    }
  }

  /** @type {(found: { game: Game, text: string, revision: number }, act: Act) => void} */
  #follow = (found, act) => {
    this.#known.set(found.game.id, found);
    act("follow", found.game);
  };

  /** @type {(found: { game: Game, text: string, revision: number }, act: Act) => void} */
  #fork = (found, act) => {
    const { id, created } = this.#birth();
    this.#known.set(found.game.id, found);
    this.#known.set(id, { game: { ...found.game, created }, text: null, revision: 0 });
    act("fork", found.game, id);
  };

  /** @param {string} id */
  #find(id) {
    const text = this.#text(`${PREFIX}game.${id}`);
    const { game, revision } = parsed(text) ?? {};
    return text && game?.id === id && game.nodes?.[game.end] ? { game: /** @type {Game} */ (game), text, revision } : undefined;
  }

  /**
   * The one game that the first format held, unless it has been taken over. Its key is never touched.
   * @returns {Legacy | null}
   */
  #findLegacy() {
    const { position, facing, notes, choices } = parsed(this.#text(LEGACY_KEY)) ?? {};
    if (!position) return null;
    const hash = [...JSON.stringify(position)].reduce((sum, character) => (31 * sum + character.charCodeAt(0)) >>> 0, 0);
    const id = `v1-${hash.toString(36)}`;
    if (this.#take("adopted") === id || this.#known.has(id)) return null;
    const side = (/** @type {unknown} */ name) => (name === "black" ? name : "white");
    return {
      birth: { ...this.#birth(), id }, position, facing: side(facing), human: side(choices?.colour),
      notes: notes?.notes ? notes : { notes: [], cursor: 0 },
      settings: { level: choices?.level ?? "max", budget: Number(choices?.budget) || 1000, think: 10000 },
    };
  }

  /** @param {string} kind */
  #ids(kind) {
    const start = `${PREFIX}${kind}.`;
    const keys = tried(() => Array.from({ length: this.#storage().length }, (_, index) => this.#storage().key(index) ?? ""));
    return (keys ?? []).filter((key) => key.startsWith(start)).map((key) => key.slice(start.length));
  }

  /** @param {string} key */
  #text(key) {
    return tried(() => this.#storage().getItem(key)) ?? null;
  }

  /** @param {string} name */
  #take(name) {
    const value = parsed(this.#text(PREFIX + name));
    this.#written.set(name, value);
    return value;
  }

  /**
   * @template T
   * @param {string} name
   * @param {T | undefined} value
   * @param {(value: T) => unknown} shape
   */
  #put(name, value, shape = (same) => same) {
    if (value === undefined || value === this.#written.get(name)) return;
    this.#written.set(name, value);
    this.#write(name, JSON.stringify(shape(value)));
  }

  /** @param {string} name */
  #remove(name) {
    this.#written.delete(name);
    tried(() => this.#storage().removeItem(PREFIX + name));
  }

  /**
   * When there is no room, the reviews of the oldest games make way, since they can be made again.
   * @param {string} name
   * @param {string} text
   */
  #write(name, text) {
    const fits = () => tried(() => (this.#storage().setItem(PREFIX + name, text), true));
    const age = (/** @type {string} */ id) => this.#known.get(id)?.game.created ?? 0;
    return fits() ?? this.#ids("review").sort((one, other) => age(one) - age(other)).some((id) => {
      this.#storage().removeItem(`${PREFIX}review.${id}`);
      return fits();
    });
  }
}

/**
 * @template T
 * @param {() => T} work
 */
function tried(work) {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** @type {(text: string | null) => any} */
const parsed = (text) => tried(() => JSON.parse(text ?? "")) ?? undefined;

/**
 * Tables are most of a review. Only those of the faults are kept, for trying again.
 * @param {Review} review
 */
function slimmed(review) {
  const moves = Object.entries(review.moves).map(([id, move]) => [id, FAULTS[move?.mark ?? ""] ? move : { ...move, table: null }]);
  return { ...review, moves: Object.fromEntries(moves) };
}
