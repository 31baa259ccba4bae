// `localStorage`, which may be switched off or full.

export const PREFIX = "candor.v2.";

export class Store {
  #storage;

  /** @param {() => Storage} storage It throws where storage is switched off. */
  constructor(storage) {
    this.#storage = storage;
  }

  /** @param {string} kind */
  ids(kind) {
    const start = `${PREFIX}${kind}.`;
    const keys = tried(() => Array.from({ length: this.#storage().length }, (_, index) => this.#storage().key(index) ?? ""));
    return (keys ?? []).filter((key) => key.startsWith(start)).map((key) => key.slice(start.length));
  }

  /** @param {string} name */
  read(name, prefix = PREFIX) {
    return tried(() => this.#storage().getItem(prefix + name)) ?? null;
  }

  /** @param {string} name */
  remove(name) {
    tried(() => this.#storage().removeItem(PREFIX + name));
  }

  /**
   * Returns the names that made way, or nothing if the text does not fit. Then nothing has been given up either.
   * @param {string} name
   * @param {string} text
   * @param {() => string[]} spare What may make way, in its order.
   */
  write(name, text, spare = () => []) {
    /** @type {(name: string, text: string) => boolean | undefined} */
    const fits = (name, text) => tried(() => (this.#storage().setItem(PREFIX + name, text), true));
    if (fits(name, text)) return [];
    /** @type {[string, string][]} */
    const removed = [];
    for (const other of spare()) {
      removed.push([other, this.read(other) ?? ""]);
      this.remove(other);
      if (fits(name, text)) return removed.map(([gone]) => gone);
    }
    for (const [other, kept] of removed) fits(other, kept);
    return undefined;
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
export const parsed = (text) => tried(() => JSON.parse(text ?? "")) ?? undefined;
