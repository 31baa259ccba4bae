#!/usr/bin/env node
// UCI on stdin and stdout, under Node.

import { createInterface } from "node:readline";
import { start } from "./uci.js";

// The reader has gone, as after `| head`.
process.stdout.on("error", () => process.exit());
const engine = await start((line) => process.stdout.write(`${line}\n`));
createInterface(process.stdin).on("line", engine.send).on("close", engine.end);
await engine.closed;
process.stdin.destroy();
