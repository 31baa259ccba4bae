// Runs the WebAssembly module. A search is suspended many times a second (Asyncify), so its thread still hears messages.

/** In milliseconds: how long a search runs before it lets the event loop turn. */
const SLICE = 15;
/** Room for the locals of the deepest search, while it is suspended. */
const SUSPENDED_BYTES = 1 << 20;
const PAGE_BYTES = 1 << 16;
const REWINDING = 2;

/**
 * A timer of no length would take 4 ms in a browser, and a channel would starve Node's other events.
 * @type {(milliseconds: number) => Promise<unknown>}
 */
const pause = (milliseconds) => new Promise((wake) => {
  if (milliseconds) return setTimeout(wake, milliseconds);
  if ("setImmediate" in globalThis) return /** @type {any} */ (globalThis).setImmediate(wake);
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = () => wake(port1.close());
  return port2.postMessage(null);
});

export class Machine {
  /** @type {any} */
  #exports;
  #sliceEnd = 0;
  /** @type {number | undefined} Set while a search is being suspended: how long it would like to wait. */
  #patience;
  #isStopped = () => false;
  #store = 0;

  /**
   * @param {WebAssembly.Module} module
   * @param {(bytes: Uint8Array) => void} say
   */
  static async start(module, say) {
    const machine = new Machine();
    const candor = {
      milliseconds: () => performance.now(),
      say: (/** @type {number} */ start, /** @type {number} */ length) => say(machine.#bytes(start, length).slice()),
      should_stop: (/** @type {number} */ patience) => machine.#ask(patience),
    };
    // A library of the UCI session names some of wasm-bindgen's imports, and never calls them.
    const unused = new Proxy({}, { get: (_, name) => () => { throw new Error(`${String(name)} was called`); } });
    const others = Object.fromEntries(WebAssembly.Module.imports(module).map(({ module }) => [module, unused]));
    machine.#exports = (await WebAssembly.instantiate(module, { ...others, candor })).exports;
    machine.#store = machine.#exports.memory.grow(SUSPENDED_BYTES / PAGE_BYTES) * PAGE_BYTES;
    return machine;
  }

  /** @param {Uint8Array} bytes What the next call is to read. */
  give(bytes) {
    this.#bytes(this.#exports.inbox(bytes.length), bytes.length).set(bytes);
    return this;
  }

  /** @param {"hear" | "end_input" | "enforce_quit"} name These never search, and may come while `run` is suspended. */
  call(name) {
    return Boolean(this.#exports[name]());
  }

  /**
   * One at a time.
   * @param {"answer" | "work"} name
   * @param {() => boolean} isStopped
   */
  async run(name, isStopped = () => false) {
    this.#isStopped = isStopped;
    // Short searches in a row share their slices.
    if (performance.now() >= this.#sliceEnd) await this.#rest(0);
    for (;;) {
      this.#patience = undefined;
      this.#exports[name]();
      if (this.#patience === undefined) return;
      this.#exports.asyncify_stop_unwind();
      await this.#rest(this.#patience);
      this.#exports.asyncify_start_rewind(this.#store);
    }
  }

  /** @param {number} milliseconds */
  async #rest(milliseconds) {
    await pause(milliseconds);
    this.#sliceEnd = performance.now() + SLICE;
  }

  /** @type {(start: number, length: number) => Uint8Array} */
  #bytes = (start, length) => new Uint8Array(this.#exports.memory.buffer, start >>> 0, length);

  /** @param {number} patience */
  #ask(patience) {
    if (this.#exports.asyncify_get_state() === REWINDING) {
      this.#exports.asyncify_stop_rewind();
    } else if (patience || performance.now() >= this.#sliceEnd) {
      this.#patience = patience;
      new Uint32Array(this.#exports.memory.buffer, this.#store, 2).set([this.#store + 8, this.#store + SUSPENDED_BYTES]);
      this.#exports.asyncify_start_unwind(this.#store);
    }
    return this.#isStopped();
  }
}
