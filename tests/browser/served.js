// A test of the page of `candor serve`, with a server of its own.

import { test } from "node:test";
import { DESKTOP, startServer, visit } from "./harness.js";
import { shows } from "./user.js";

export function served(name, use, screen = DESKTOP) {
  test(name, async () => {
    const held = { server: await startServer() };
    try {
      await visit(held.server.url, screen, async (page, openTab) => {
        await shows(page, "#status", "Your move");
        await page.select("#budget", "100");
        await page.select("#think", "1000");
        await use(page, Object.assign(held, { openTab }));
      });
    } finally {
      await held.server.stop();
    }
  });
}
