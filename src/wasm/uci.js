// The npm package: Candor's UCI session, in the thread that imports it.

import { Machine } from "./machine.js";

const QUIT_POLL = 20;
/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;

async function compile() {
  const address = new URL("candor.wasm", import.meta.url);
  if (address.protocol !== "file:") return WebAssembly.compile(await (await fetch(address)).arrayBuffer());
  // Through `process`, so that a bundler for the web never meets Node's modules.
  return WebAssembly.compile(await /** @type {any} */ (globalThis).process.getBuiltinModule("fs").promises.readFile(address));
}

/** @type {typeof import("./uci.d.ts").start} */
export async function start(onLine) {
  const decoder = new TextDecoder();
  // Later, so that a listener may send its next command at once, or throw, without reaching into the engine.
  const say = (/** @type {Uint8Array} */ bytes) => decoder.decode(bytes).split("\n").forEach((line) => queueMicrotask(() => onLine(line)));
  const machine = await Machine.start(await (compiled ??= compile()), say);
  let [working, isOpen] = [Promise.resolve(), true];
  /** @type {(ended: Promise<void>) => void} */
  let close = () => {};
  const closed = new Promise((resolve) => (close = resolve));

  function end() {
    if (!isOpen) return closed;
    isOpen = false;
    machine.call("end_input");
    const timer = setInterval(() => machine.call("enforce_quit"), QUIT_POLL);
    close(working.finally(() => clearInterval(timer)));
    return closed;
  }

  /** @param {string} commands */
  function send(commands) {
    if (!isOpen) return;
    const goesOn = machine.give(new TextEncoder().encode(commands)).call("hear");
    working = working.then(() => machine.run("work"));
    if (!goesOn) end();
  }

  return { send, end, closed };
}
