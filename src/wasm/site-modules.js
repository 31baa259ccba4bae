// Fetches the site's two modules: first the rules, so that pieces can be moved, and then the engine, with its progress shown.

/** @typedef {"rules" | "engine"} Name */

const SITE = new URL("..", import.meta.url);
const panel = /** @type {HTMLElement} */ (document.getElementById("loading"));
/** @type {Partial<Record<Name, Promise<WebAssembly.Module>>>} */
const modules = {};

/** @param {ReadableStream} stream */
function withProgress(stream) {
  let bytes = 0;
  panel.hidden = false;
  return stream.pipeThrough(new TransformStream({
    transform(chunk, next) {
      const part = (bytes += chunk.length) / Number(panel.dataset.bytes);
      panel.children[0].textContent = `Loading the engine: ${Math.floor(100 * part)}%`;
      panel.children[1].setAttribute("value", String(part));
      next.enqueue(chunk);
    },
  }));
}

/** @param {Name} name */
async function load(name) {
  if (name === "engine") await loaded("rules");
  const address = new URL(panel.dataset[name] ?? "", SITE);
  const { ok, status, body } = await fetch(address);
  if (!ok || !body) throw new Error(`status ${status}`);
  // They are gzipped here, since a plain host would not do it.
  const packed = await new Response(name === "engine" ? withProgress(body) : body).blob();
  const module = await WebAssembly.compile(await new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer());
  // A browser that is short of room, or keeps nothing for this site, can still play.
  keep(name, address, packed).catch(() => {});
  return module;
}

/** @type {(name: Name, address: URL, packed: Blob) => Promise<void>} The service worker would fetch it a second time. */
async function keep(name, address, packed) {
  const cache = await caches.open(`candor ${SITE}`);
  if (!(await cache.match(address))) {
    // In the middle of an upload, a host may answer with another version's file.
    const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", await packed.arrayBuffer()));
    if (decodeURIComponent(address.search) === `?sha256-${btoa(String.fromCharCode(...digest))}`) await cache.put(address, new Response(packed));
  }
  if (name === "engine") await navigator.serviceWorker.register(new URL("offline.js", SITE));
}

/**
 * After a failure, the next call tries again.
 * @param {Name} name
 * @returns {Promise<WebAssembly.Module>}
 */
export function loaded(name) {
  return (modules[name] ??= load(name).finally(() => (panel.hidden = true)).catch((error) => {
    delete modules[name];
    throw new Error(`Candor could not be loaded (${error.message})`);
  }));
}

// Whatever needs the engine will tell of a failure.
loaded("engine").catch(() => {});
