// Takes the place of `serve/post.js` on the site: workers answer the page's requests, and nothing leaves the device.

import { loaded } from "./site-modules.js";

/** In milliseconds. As from the server, an empty line this often tells long work from a hang. */
const HEARTBEAT = 1000;
/** These have workers of their own, so that none holds up a game. The other routes share one. */
const OWN_WORKERS = /** @type {Record<string, number>} */ ({ game: 1, search: 1, analyse: 4, review: 1 });

/** @typedef {{ bytes?: Uint8Array, error?: string }} News With neither, the answer is whole. */
/** @typedef {{ worker: Worker, listeners: Map<number, (news: News) => void> }} Desk */

/** @type {Record<string, Desk[]>} */
const desks = {};
let requests = 0;

/**
 * The first desk that is free, so that an analysis gets the hash table of the one that it follows.
 * @param {string} route
 */
function deskFor(route) {
  const own = (desks[route in OWN_WORKERS ? route : "shared"] ??= []);
  const free = own.find(({ listeners }) => !listeners.size);
  if (free || own.length === (OWN_WORKERS[route] ?? 1)) return free ?? own[own.length - 1];
  /** @type {Desk} */
  const desk = { worker: new Worker(new URL("site-worker.js", import.meta.url), { type: "module" }), listeners: new Map() };
  desk.worker.onmessage = ({ data }) => desk.listeners.get(data.id)?.(data);
  desk.worker.onerror = (event) => {
    event.preventDefault();
    desk.worker.terminate();
    if (own.includes(desk)) own.splice(own.indexOf(desk), 1);
    desk.listeners.forEach((hear) => hear({ error: `the engine has failed (${event.message ?? "it could not be loaded"})` }));
  };
  own.push(desk);
  return desk;
}

/** @type {(route: string, body: Blob, signal: AbortSignal) => Promise<Response>} */
export async function post(route, body, signal) {
  const id = ++requests;
  /** @type {Desk | undefined} */
  let desk;
  const stream = new ReadableStream({
    async start(reader) {
      const write = (/** @type {string} */ text) => reader.enqueue(new TextEncoder().encode(text));
      const heartbeat = setInterval(write, HEARTBEAT, "\n");
      const end = () => {
        clearInterval(heartbeat);
        desk?.listeners.delete(id);
      };
      /** @param {News} news */
      const hear = ({ bytes, error }) => {
        if (bytes) return reader.enqueue(bytes);
        if (error) write(JSON.stringify({ error }));
        end();
        reader.close();
      };
      signal.addEventListener("abort", () => {
        end();
        desk?.worker.postMessage({ id });
        reader.error(signal.reason);
      });
      const module = await loaded(route === "game" ? "rules" : "engine").catch(({ message }) => {
        if (!signal.aborted) hear({ error: message });
      });
      if (!module || signal.aborted) return;
      desk = deskFor(route);
      desk.listeners.set(id, hear);
      desk.worker.postMessage({ id, module, request: new Blob([`${route}\n`, body]) });
    },
  });
  return new Response(stream, { headers: { "content-type": `application/${["analyse", "review"].includes(route) ? "x-ndjson" : "json"}` } });
}
