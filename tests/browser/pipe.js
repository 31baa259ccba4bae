// Prints the seconds that a browser takes over stdin, once its engine has come.
// The lines are UCI for the npm package or, with a route as the argument, requests for the site's workers.

import { text } from "node:stream/consumers";
import { closeBrowser, DESKTOP, startHost, visit } from "./harness.js";

async function speak(script) {
  const engine = new Worker("candor.js");
  const send = (commands) => new Promise((resolve, reject) => {
    engine.onerror = ({ message }) => reject(new Error(message));
    engine.onmessage = ({ data }) => data === "uciok" && resolve(performance.now());
    engine.postMessage(`${commands}uci`);
  });
  const started = await send("ucinewgame\n");
  return await send(script) - started;
}

async function request(script, route) {
  const { post } = await import(new URL("wasm/site-post.js", location.href));
  const send = async (body) => {
    const answer = await (await post(route, new Blob([body]), new AbortController().signal)).text();
    if (answer.includes('{"error"')) throw new Error(answer);
  };
  await send('{"budget": 1}');
  const started = performance.now();
  for (const body of script.trim().split("\n")) await send(body);
  return performance.now() - started;
}

const route = process.argv[2];
const [script, host] = [await text(process.stdin), await startHost(route ? "site" : "npm")];
await visit(host.url, DESKTOP, async (page) => console.log(await page.evaluate(route ? request : speak, script, route) / 1000))
  .finally(host.stop).finally(closeBrowser);
