// A test of the page that plays, analyses and reviews: from `candor serve` and from the site, or those that HOSTS names.

import { test } from "node:test";
import { DESKTOP, startHost, startServer, visit } from "./harness.js";
import { shows } from "./user.js";

const STARTS = { server: startServer, site: () => startHost("site", { isWatched: true }) };
export const HOSTS = (process.env.HOSTS ?? "server site").split(" ");
/** A pattern for the names of those that run on the site too, where time is short. */
const ON_SITE = new RegExp(process.env.ON_SITE ?? "");

export function served(name, use, screen = DESKTOP, hosts = HOSTS) {
  for (const host of hosts.filter((each) => HOSTS.includes(each) && (each !== "site" || ON_SITE.test(name)))) {
    test(`${host}: ${name}`, async () => {
      const held = { server: await STARTS[host]() };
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
}
