// Starts the browser that BROWSER names and the binary that CANDOR names, and watches pages for errors.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer, request as httpRequest } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";

const CANDOR = process.env.CANDOR ?? "./candor";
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

/** A plain host of the pages' own files under a sub-path, which passes only the engine's requests on. */
export async function startHost(server) {
  const folder = new URL("../../src/web/pages/", import.meta.url);
  const types = { html: "text/html", js: "text/javascript", css: "text/css", svg: "image/svg+xml" };
  const host = createServer(async (request, response) => {
    const path = request.url.match(/^\/some\/where\/([\w/-]*(?:\.\w+)?)$/)?.[1];
    if (path === undefined) return response.writeHead(404).end();
    if (path.startsWith("api/")) {
      const passed = httpRequest(server.url + path, { method: "POST" }, (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers)));
      response.on("close", () => passed.destroy());
      return request.pipe(passed.on("error", () => response.destroy()));
    }
    const name = path || "index.html";
    response.writeHead(200, { "content-type": types[name.split(".")[1]] }).end(readFileSync(new URL(name, folder)));
  });
  await once(host.listen(0, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${host.address().port}/some/where/`, stop: () => host.close().closeAllConnections() };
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
  const { fetch } = window;
  window.fetch = async (url, options) => {
    const route = url.split("/").at(-1);
    const fault = () => sessionStorage.getItem(route);
    window.requests.push({ route, ...(route !== "games" && JSON.parse(await options.body.text())) });
    while (fault() === "hold") await new Promise((wake) => addEventListener("mend", wake, { once: true }));
    if (fault() === "refuse") throw new TypeError("Failed to fetch");
    return fault() === "crash" ? new Response("<h1>panicked</h1>", { status: 500 }) : fetch(url, options);
  };
}

/** Makes a route "hold", "refuse" or "crash", also across reloads, until it is given no fault. */
export const spoil = (page, route, fault = "") => page.evaluate((route, fault) => {
  sessionStorage.setItem(route, fault);
  dispatchEvent(new Event("mend"));
}, route, fault);
