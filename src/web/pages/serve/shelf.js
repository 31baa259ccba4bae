// What the browser keeps, with a key for each game. No tab writes over a game that it has not seen.

import { newestFirst } from "../model/game-actions.js";
import { blankGame, isBlank } from "../model/game.js";
import { initialState, reduce } from "../model/state.js";
import { queued } from "../model/view-actions.js";
import { counted } from "../model/wording.js";
import { FORMAT, currentGame, currentReview } from "./migration.js";
import { PREFIX, parsed } from "./store.js";

/** In milliseconds. A game without a move is stored, since a tab may be showing it, but not for ever. */
const BLANK_LIFE = 7 * 24 * 3600_000;
/** The characters that a long PGN must leave free, for the games to come. */
const RESERVE = 250_000;
const KINDS = ["game", "view", "review", "tables", "queued"];

/** @typedef {{ game: Game, text: string | null, revision: number }} Copy */

export class Shelf {
  /** @type {Map<string, Copy>} Each game as it was last read or written. */
  #known = new Map();
  /** @type {Map<string, unknown>} The same for all other keys. */
  #written = new Map();
  /** @type {Map<string, { game: Game, text: string }>} The games that did not fit. */
  #refused = new Map();
  #lostReviews = 0;
  #opened = "";
  #store;
  #birth;

  /**
   * @param {import("./store.js").Store} store
   * @param {() => Birth} birth
   */
  constructor(store, birth) {
    this.#store = store;
    this.#birth = birth;
  }

  /**
   * The state to start from.
   * @param {Place} place
   */
  open(place) {
    const fresh = blankGame(this.#birth());
    for (const id of this.#store.ids("game")) {
      const found = this.#find(id);
      if (found && id !== place.game && isBlank(found.game) && found.game.created < fresh.created - BLANK_LIFE) this.#remove(id);
      else if (found) this.#known.set(id, found);
    }
    const stored = newestFirst([...this.#known.values()].map(({ game }) => game));
    const first = this.#known.get(place.game ?? "")?.game ?? this.#known.get(this.#take("last"))?.game ?? stored[0] ?? fresh;
    /** @type {<T>(read: (game: Game) => T | undefined) => Record<string, T>} */
    const each = (read) => Object.fromEntries(stored.map((game) => [game.id, read(game)]).filter(([, value]) => value));
    const settings = this.#take("settings");
    const state = initialState({
      page: "serve", games: { ...each((game) => game), [first.id]: first }, current: first.id,
      views: each(({ id }) => this.#take(`view.${id}`)), reviews: each((game) => this.#review(game)), ...(settings && { settings }),
    });
    this.#opened = first.id;
    const waiting = stored.map(({ id }) => id).filter((id) => this.#take(`queued.${id}`));
    return reduce(queued(state, waiting), "visit", place);
  }

  /**
   * @param {State} state
   * @param {Act} act
   */
  save(state, act) {
    for (const [id, { text }] of this.#known) {
      if (id in state.games) continue;
      this.#known.delete(id);
      const found = this.#find(id);
      if (found && found.text !== text) return this.#follow(found, act);
      this.#remove(id);
    }
    const changed = Object.values(state.games).filter((game) => game !== this.#known.get(game.id)?.game);
    // Of a long PGN, the games that nobody has opened take only the room that is free.
    const isUnopened = (/** @type {Game} */ { id }) => id !== state.current && !this.#known.get(id)?.text;
    for (const game of changed.filter((game) => !isUnopened(game))) {
      const found = this.#find(game.id);
      if (found && found.text !== this.#known.get(game.id)?.text) return this.#fork(found, act);
      if (this.#write(game, () => this.#spare({ tables: Infinity, review: Infinity })) && game.id === state.current) this.#opened = "";
    }
    const unopened = changed.filter((game) => isUnopened(game) && this.#refused.get(game.id)?.game !== game);
    if (unopened.length) {
      const hasRoom = this.#store.write("reserve", " ".repeat(RESERVE));
      for (const game of newestFirst(unopened)) {
        if (hasRoom && this.#write(game)) this.#put(`view.${game.id}`, state.views[game.id]);
        else this.#refused.set(game.id, { game, text: "" });
      }
      this.#store.remove("reserve");
    }

    const queue = new Set(state.queue);
    for (const { id, created } of Object.values(state.games).filter(({ id }) => this.#known.get(id)?.text)) {
      this.#put(`view.${id}`, state.views[id]);
      this.#put(`queued.${id}`, queue.has(id) || undefined);
      this.#putReview(id, state.reviews[id], created);
    }
    // A new tab opens the game that was last changed or turned to, not one that an old tab merely still shows.
    if (this.#opened !== state.current) this.#store.write("last", JSON.stringify((this.#opened = state.current)));
    this.#put("settings", state.settings);

    const unsaved = changed.filter((game) => game !== this.#known.get(game.id)?.game).map(({ id }) => id);
    if (unsaved.join() !== state.unsaved.join()) act("storageFails", unsaved);
    const lost = this.#lostReviews;
    this.#lostReviews = 0;
    if (lost) act("tell", `The browser’s storage is full, so ${counted(lost, "older review")} made way. The games are kept.`);
  }

  /**
   * Takes in what another tab has written under a key.
   * @param {string | null} key
   * @param {State} state
   * @param {Act} act
   */
  hear(key, state, act) {
    const [kind, id] = key?.startsWith(PREFIX) ? key.slice(PREFIX.length).split(".") : [];
    const settings = kind === "settings" && this.#take("settings");
    if (settings) act("shareSettings", settings);
    const known = this.#known.get(id);
    const isClean = state.games[id] === known?.game;
    if (kind === "review" && known && isClean && this.#find(id)?.text === known.text) {
      const review = this.#review(known.game);
      if (review) act("shareReview", id, review);
    }
    const view = kind === "view" && !state.views[id] && this.#take(`view.${id}`);
    if (view) act("shareView", id, view);
    if (kind !== "game") return;
    const found = this.#find(id);
    if (!found && known && isClean) {
      // The game on the board outlives its deletion elsewhere, and is written again if it changes.
      if (id !== state.current) this.#known.delete(id);
      act("forget", id);
    } else if (found && found.text !== known?.text) {
      const isSame = JSON.stringify(found.game) === JSON.stringify(state.games[id]);
      if (isSame || (isClean && found.revision > (known?.revision ?? 0))) this.#follow(found, act);
      else this.#fork(found, act);
    }
  }

  /** @type {(found: Copy, act: Act) => void} */
  #follow = (found, act) => {
    this.#known.set(found.game.id, found);
    act("follow", found.game);
  };

  /** @type {(found: Copy, act: Act) => void} */
  #fork = (found, act) => {
    this.#known.set(found.game.id, found);
    act("fork", found.game, this.#birth().id);
  };

  /**
   * @param {string} id
   * @returns {Copy | undefined}
   */
  #find(id) {
    const text = this.#store.read(`game.${id}`);
    const stored = parsed(text);
    return stored?.game?.id === id && stored.game.nodes?.[stored.game.end] ? { game: currentGame(stored), text, revision: stored.revision } : undefined;
  }

  /**
   * @param {Game} game
   * @param {() => string[]} [spare]
   */
  #write(game, spare) {
    const [revision, refused] = [(this.#known.get(game.id)?.revision ?? 0) + 1, this.#refused.get(game.id)];
    const tried = refused?.game === game && refused.text;
    const text = tried || JSON.stringify({ format: FORMAT, revision, game });
    const fits = this.#fits(`game.${game.id}`, text, tried ? undefined : spare);
    if (fits) this.#known.set(game.id, { game, text, revision });
    if (fits) this.#refused.delete(game.id);
    else this.#refused.set(game.id, { game, text });
    return fits;
  }

  /**
   * @param {string} name
   * @param {string} text
   * @param {() => string[]} [spare]
   */
  #fits(name, text, spare) {
    const removed = this.#store.write(name, text, spare);
    this.#lostReviews += removed?.filter((gone) => gone.startsWith("review.")).length ?? 0;
    return Boolean(removed);
  }

  /**
   * What can be made again: first the reviews' tables and then the reviews, of the oldest games first.
   * @param {Record<string, number>} before For each kind, the time from which games keep theirs.
   */
  #spare(before) {
    const age = (/** @type {string} */ id) => this.#known.get(id)?.game.created ?? 0;
    return Object.entries(before).flatMap(([kind, time]) => {
      return this.#store.ids(kind).filter((id) => age(id) < time).sort((one, other) => age(one) - age(other)).map((id) => `${kind}.${id}`);
    });
  }

  /**
   * @param {Game} game
   * @returns {Review | undefined}
   */
  #review(game) {
    const [stored, tables] = ["review", "tables"].map((kind) => parsed(this.#store.read(`${kind}.${game.id}`)));
    if (!stored?.moves) return undefined;
    const review = currentReview({ ...stored, packed: tables && tables.made === stored.made ? tables.packed : {} }, game);
    this.#written.set(`review.${game.id}`, review);
    if (tables) this.#written.set(`tables.${game.id}`, review.packed);
    return review;
  }

  /**
   * Tables are most of a review and never change, so they have a key of their own.
   * @param {string} id
   * @param {Review | undefined} review
   * @param {number} created
   */
  #putReview(id, review, created) {
    if (!review || review === this.#written.get(`review.${id}`)) return;
    const { packed, ...rest } = review;
    if (packed !== this.#written.get(`tables.${id}`)) {
      this.#fits(`tables.${id}`, JSON.stringify({ made: review.made, packed }), () => this.#spare({ tables: created }));
    }
    this.#fits(`review.${id}`, JSON.stringify(rest), () => this.#spare({ tables: Infinity, review: created }));
    this.#written.set(`review.${id}`, review).set(`tables.${id}`, packed);
  }

  /** @param {string} name */
  #take(name) {
    const value = parsed(this.#store.read(name));
    this.#written.set(name, value);
    return value;
  }

  /**
   * @param {string} name
   * @param {unknown} value
   */
  #put(name, value) {
    if (value === this.#written.get(name)) return;
    this.#written.set(name, value);
    if (value === undefined) this.#store.remove(name);
    else this.#store.write(name, JSON.stringify(value));
  }

  /** @param {string} id */
  #remove(id) {
    for (const kind of KINDS) {
      this.#written.delete(`${kind}.${id}`);
      this.#store.remove(`${kind}.${id}`);
    }
    // What did not fit may do so now.
    this.#refused.clear();
  }
}
