// The npm package under Node, as `make site` leaves it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { CANDOR } from "./harness.js";
import { HOSTS } from "./served.js";

const options = { skip: !HOSTS.includes("site") };

test("it searches exactly as the native engine does, and quit lets it finish", options, () => {
  const input = "bench\nposition startpos moves d2d4\ngo depth 9\nquit\n";
  const untimed = (output) => output.replace(/ \d+ nps$| nps \d+| time \d+/gm, "");
  const [own, native] = [[process.execPath, ["target/npm/command.js"]], [CANDOR, []]].map(([program, words]) => {
    return untimed(execFileSync(program, words, { input, encoding: "utf8" }));
  });
  assert.match(own, /^\d+ nodes$[^]*^bestmove/m);
  assert.equal(own, native);
});

test("a stop ends a search and keeps its hash table", options, async () => {
  const { start } = await import("../../target/npm/uci.js");
  const nodes = [];
  const engine = await start((line) => {
    const [, count] = line.match(/^info depth 12 .* nodes (\d+)/) ?? [];
    if (count && nodes.push(Number(count))) engine.send("stop");
    if (line.startsWith("bestmove")) engine.send(nodes.length < 2 ? "go infinite" : "quit");
  });
  engine.send("setoption name RootScores value Off\ngo infinite");
  await engine.closed;
  assert.ok(nodes[1] < nodes[0], String(nodes));
});

test("searches that follow one another without end leave room for timers", options, async () => {
  const { start } = await import("../../target/npm/uci.js");
  let [answers, next] = [0, "go depth 1"];
  const engine = await start((line) => line.startsWith("bestmove") && engine.send(++answers < 100_000 ? next : "quit"));
  setTimeout(() => (next = "quit"), 1);
  engine.send(next);
  await engine.closed;
  assert.ok(answers < 100_000);
});
