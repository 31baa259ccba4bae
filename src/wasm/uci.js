// The npm package: Candor's UCI session, in the thread that imports it.

import { Machine } from "./machine.js";

const QUIT_POLL = 20;
/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;

async function compile() {
  const address = new URL("candor.wasm", import.meta.url);
  // Through `process`, so that a bundler for the web never meets Node's modules.
  if (address.protocol === "file:") return WebAssembly.compile(await process.getBuiltinModule("fs").promises.readFile(address));
  const response = await fetch(address);
  if (!response.ok) throw new Error(`${address} could not be loaded: status ${response.status}`);
  return WebAssembly.compile(await response.arrayBuffer());
}

/** @type {typeof import("./uci.d.ts").start} */
export async function start(onLine) {
  const decoder = new TextDecoder();
  // Later, so that a listener may send its next command at once, or throw, without reaching into the engine.
  const say = (/** @type {Uint8Array} */ bytes) => decoder.decode(bytes).split("\n").forEach((line) => queueMicrotask(() => onLine(line)));
  compiled ??= compile().catch((error) => {
    compiled = undefined;
    throw error;
  });
  const machine = await Machine.start(await compiled, say);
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
