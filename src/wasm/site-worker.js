// A worker of the site. It answers its requests in turn, and drops or stops those that are called off.

import { Machine } from "./machine.js";

/** @type {Promise<Machine> | undefined} */
let machine;
let [turn, current] = [Promise.resolve(), 0];
/** @type {Set<number>} */
const wanted = new Set();

/** @param {{ id: number, module: WebAssembly.Module, request: Blob }} order */
async function answer({ id, module, request }) {
  machine ??= Machine.start(module, (bytes) => postMessage({ id: current, bytes }));
  const [ready, bytes] = [await machine, new Uint8Array(await request.arrayBuffer())];
  current = id;
  if (wanted.has(id)) await ready.give(bytes).run("answer", () => !wanted.has(id));
  wanted.delete(id);
  postMessage({ id });
}

addEventListener("message", ({ data }) => {
  if (!data.request) return wanted.delete(data.id);
  wanted.add(data.id);
  turn = turn.then(() => answer(data)).catch(reportError);
});
