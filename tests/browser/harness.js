// Starts the browser that BROWSER names and the binary that CANDOR names, and watches pages for errors.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";

export const CANDOR = process.env.CANDOR ?? "./candor";
export const IS_FIREFOX = process.env.BROWSER === "firefox";
export const DESKTOP = { width: 1280, height: 800 };
export const LAPTOP = { width: 1366, height: 650 };
// Firefox cannot be made to pose as a phone, so there it is a narrow window.
export const PHONE = { width: 390, height: 720, ...(!IS_FIREFOX && { isMobile: true, hasTouch: true }) };
export const MOST_MOVES = "3Q4/1Q4Q1/4Q3/2Q4R/Q4Q2/3Q4/1Q4Rp/1K1BBNNk w - - 0 1";
/** Only a test that fails waits this long. */
const TIMEOUT = Number(process.env.TIMEOUT ?? 90_000);

const scratch = mkdtempSync(join(tmpdir(), "candor-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));
let written = 0;

/** Beyond what Puppeteer sets, these keep each browser off the network. */
const CHROMIUM = {
  executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
  args: ["--no-sandbox", "--disable-background-networking", "--disable-component-update", "--disable-domain-reliability", "--no-pings",
    "--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--force-prefers-reduced-motion"],
};
const FIREFOX = {
  browser: "firefox",
  executablePath: process.env.FIREFOX ?? "/usr/bin/firefox-esr",
  extraPrefsFirefox: {
    "app.update.enabled": false, "app.normandy.enabled": false, "datareporting.policy.dataSubmissionEnabled": false,
    "toolkit.telemetry.enabled": false, "network.captive-portal-service.enabled": false, "network.connectivity-service.enabled": false,
    "network.dns.disabled": true, "network.proxy.type": 0, "dom.push.connection.enabled": false, "media.gmp-manager.updateEnabled": false,
    "ui.prefersReducedMotion": 1,
  },
};

let launched;
const browser = () => (launched ??= puppeteer.launch({ ...(IS_FIREFOX ? FIREFOX : CHROMIUM), timeout: TIMEOUT }));
export const closeBrowser = async () => (await launched)?.close();

export function writeFile(content, extension = "pgn") {
  const path = join(scratch, `${++written}.${extension}`);
  writeFileSync(path, content);
  return path;
}

/** Runs a command with `--html`, and returns its output and the address of its page. */
export function writePage(args, input = "") {
  const path = writeFile("", "html");
  const { stdout, error } = spawnSync(CANDOR, [...args, "--html", path], { input, encoding: "utf8", maxBuffer: 1 << 28 });
  assert.ifError(error);
  return { stdout, path, url: pathToFileURL(path).href };
}

export async function startServer(port = 0) {
  const server = spawn(CANDOR, ["serve", "--port", String(port)], { stdio: ["ignore", "pipe", "inherit"] });
  const exited = once(server, "exit");
  const [line] = await once(createInterface(server.stdout), "line");
  const url = line.match(/http\S+/)[0];
  return { url, port: new URL(url).port, signal: (name) => server.kill(name), stop: () => (server.kill("SIGKILL"), exited) };
}

/** The site's requests never reach `fetch`, so they are watched on their way to its workers. */
const WATCHED_POST = `import { post as own } from "./site-post.js?own";
export const post = (route, body, signal) => window.watched(route, body, () => own(route, body, signal));`;

/** A plain host of a folder of `target`, under a sub-path. It notes what it sends, and waits for `gate` with the engine. */
export async function startHost(folder, { isWatched = false, gate } = {}) {
  const types = { html: "text/html", js: "text/javascript", css: "text/css", svg: "image/svg+xml" };
  const sent = [];
  const host = createServer(async (request, response) => {
    const [, path, query] = request.url.match(/^\/some\/where\/([\w/-]*(?:\.\w+)?)(\?.*)?$/) ?? [];
    const name = path || "index.html";
    const file = new URL(`../../target/${folder}/${name}`, import.meta.url);
    if (path === undefined || !existsSync(file)) return response.writeHead(404, { "content-type": "text/html" }).end("<p>Not found");
    let content = isWatched && name === "wasm/site-post.js" && !query ? WATCHED_POST : readFileSync(file);
    response.writeHead(200, { "content-type": types[name.split(".")[1]] ?? "application/octet-stream" });
    if (gate && name === "wasm/engine.bin") {
      response.write(content.subarray(0, content.length >> 1));
      await gate;
      sent.push([name, content.length]);
      content = content.subarray(content.length >> 1);
    } else {
      sent.push([name, content.length]);
    }
    response.end(content);
  });
  await once(host.listen(0, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${host.address().port}/some/where/`, sent, stop: () => host.close().closeAllConnections() };
}

/** Hands `use` a page in a fresh profile, and fails if that throws, scrolls sideways or ever moves its board. */
export async function visit(url, { dark, ...viewport }, use) {
  const context = await (await browser()).createBrowserContext();
  const errors = [];
  const openTab = async (address = url) => {
    const page = await context.newPage();
    page.setDefaultTimeout(TIMEOUT);
    page.on("pageerror", (error) => errors.push(error.stack));
    page.on("console", (message) => message.type() === "error" && !message.text().startsWith("Failed to load") && errors.push(message.text()));
    await page.setViewport(viewport);
    if (dark && !IS_FIREFOX) await page.emulateMediaFeatures([{ name: "prefers-color-scheme", value: "dark" }]);
    await page.evaluateOnNewDocument(watch);
    await page.goto(address);
    return page;
  };
  try {
    const page = await openTab();
    await use(page, openTab).catch(async (error) => {
      error.stack += `\n${errors.join("\n")}\nThe page says: ${await page.evaluate(() => document.body.innerText.slice(0, 1500))}`;
      throw error;
    });
    assert.deepEqual(errors, []);
    const { overflow, places } = await page.evaluate(() => ({
      overflow: document.documentElement.scrollWidth - document.documentElement.clientWidth,
      places: [...window.boardPlaces],
    }));
    assert.ok(overflow <= 0, "the page scrolls sideways");
    assert.ok(places.length <= 1, `the board stood at ${places.join(" and ")}`);
  } finally {
    await context.close();
  }
}

/** Runs in the page. It notes the board's places, the files saved and the requests, and spoils the routes that `spoil` names. */
function watch() {
  window.boardPlaces = new Set();
  new MutationObserver(() => requestAnimationFrame(() => {
    const box = document.querySelector("#board:has(.square)")?.getBoundingClientRect();
    if (box) window.boardPlaces.add([box.x + scrollX, box.y + scrollY, box.width, box.height].map(Math.round).join());
  })).observe(document, { subtree: true, attributes: true, childList: true });

  window.saved = [];
  const { createObjectURL } = URL;
  URL.createObjectURL = (blob) => (window.saved.push(blob), createObjectURL(blob));
  HTMLAnchorElement.prototype.click = () => {};

  window.requests = [];
  window.watched = async (route, body, send) => {
    const fault = () => sessionStorage.getItem(route);
    window.requests.push({ route, ...(route !== "games" && JSON.parse(await body.text())) });
    while (fault() === "hold") await new Promise((wake) => addEventListener("mend", wake, { once: true }));
    if (fault() === "refuse") throw new TypeError("Failed to fetch");
    return fault() === "crash" ? new Response("<h1>panicked</h1>", { status: 500 }) : send();
  };
  const { fetch } = window;
  window.fetch = (url, options) => (options?.body ? window.watched(url.split("/").at(-1), options.body, () => fetch(url, options)) : fetch(url, options));
}

/** Makes a route "hold", "refuse" or "crash", also across reloads, until it is given no fault. */
export const spoil = (page, route, fault = "") => page.evaluate((route, fault) => {
  sessionStorage.setItem(route, fault);
  dispatchEvent(new Event("mend"));
}, route, fault);
