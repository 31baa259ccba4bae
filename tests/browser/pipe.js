// Gives stdin to the npm package in a browser's worker, and ends when that has worked through it. For timing.

import { text } from "node:stream/consumers";
import { closeBrowser, DESKTOP, startHost, visit } from "./harness.js";

const [script, host] = [await text(process.stdin), await startHost("npm")];
await visit(host.url, DESKTOP, (page) => page.evaluate((script) => new Promise((resolve, reject) => {
  const engine = new Worker("candor.js");
  engine.onerror = ({ message }) => reject(new Error(message));
  engine.onmessage = ({ data }) => data === "uciok" && resolve();
  engine.postMessage(`${script}uci`);
}), script)).finally(host.stop).finally(closeBrowser);
