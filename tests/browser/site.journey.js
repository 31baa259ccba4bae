// What only the site does: how it loads, and that it then needs no host. And the npm package, in a worker.

import assert from "node:assert/strict";
import { test } from "node:test";
import { DESKTOP, startHost, visit } from "./harness.js";
import { HOSTS } from "./served.js";
import { hides, move, press, reload, settled, shows, until, untilMoves } from "./user.js";

const options = { skip: !HOSTS.includes("site") };

test("the site takes a move before its engine has come, fetches that once, and then works offline", options, async () => {
  let open;
  const host = await startHost("site", { gate: new Promise((resolve) => (open = resolve)) });
  const bytes = () => host.sent.reduce((sum, [, length]) => sum + length, 0);
  await visit(host.url, DESKTOP, async (page) => {
    await move(page, "e2e4");
    await shows(page, "#loading", /Loading the engine: [1-5]\d%/);
    await shows(page, "#status", "Candor is thinking");
    assert.ok(bytes() <= 500_000, `${bytes()} bytes`);
    open();
    await untilMoves(page, 2);
    await hides(page, "#loading");
    await until(page, () => navigator.serviceWorker.controller?.state === "activated");
    assert.ok(bytes() <= 10_000_000, `${bytes()} bytes`);
    assert.deepEqual(host.sent.map(([name]) => name).filter((name) => name.endsWith(".bin")), ["wasm/rules.bin", "wasm/engine.bin"]);

    host.stop();
    await reload(page);
    await move(page, "g1f3");
    await untilMoves(page, 4);
    await press(page, "Search tree");
    await shows(page, ".node");
    await press(page, "Search tree");
    await page.select("#think", "1000");
    await press(page, "Analyse");
    await settled(page);
  }).finally(host.stop);
});

test("the npm package speaks UCI in a worker, and hears a stop while it searches", options, async () => {
  const host = await startHost("npm");
  await visit(host.url, DESKTOP, async (page) => {
    const lines = await page.evaluate(() => new Promise((resolve, reject) => {
      const [engine, lines] = [new Worker("candor.js"), []];
      engine.onerror = ({ message }) => reject(new Error(message));
      engine.onmessage = ({ data }) => {
        lines.push(data);
        if (data.startsWith("info depth 8 ")) engine.postMessage("stop");
        if (data.startsWith("bestmove")) resolve(lines);
      };
      for (const command of ["uci", "position startpos moves e2e4", "go infinite"]) engine.postMessage(command);
    }));
    assert.ok(lines.includes("uciok") && lines.some((line) => /^info string roots .*( \w+=-?\d+){20}$/.test(line)), lines.join("\n"));
  }).finally(host.stop);
});
