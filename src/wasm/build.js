// `make site`: builds the WebAssembly modules, and writes target/site and the npm package in target/npm.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync, mkdirSync, readFileSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";

const BINARYEN = "binaryen@132.0.0";
const TARGET = "wasm32-unknown-unknown";
const [BUILT, SITE, NPM] = ["target/wasm", "target/site", "target/npm"];
/** vampirc-uci brings in chrono, and that wasm-bindgen's exports, which nothing calls. */
const WITHOUT_BINDGEN = ["--remove-exports=__*", "--remove-unused-module-elements"];
/** Only the calls that lead to the search's hook are made able to suspend. */
const ASYNCIFY = ["--asyncify", ...["imports@candor.should_stop", "ignore-indirect", "addlist@*ask_host*", "propagate-addlist"].map((it) => `--pass-arg=asyncify-${it}`)];

process.chdir(fileURLToPath(new URL("../..", import.meta.url)));
/** @type {(program: string, ...words: string[]) => string} */
const run = (program, ...words) => execFileSync(program, words, { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });
/** @type {(content: Buffer | string) => string} */
const hashOf = (content) => `sha256-${createHash("sha256").update(content).digest("base64")}`;
const cargo = process.env.CARGO ?? "cargo";

/** @type {(name: string, features: string, passes: string[]) => Buffer} */
function compiled(name, features, passes) {
  run(cargo, "build", "--release", "--locked", "--package", "candor-wasm", "--features", features, "--target", TARGET, "--target-dir", BUILT);
  const [plain, finished] = [`${BUILT}/${TARGET}/release/candor_wasm.wasm`, `${BUILT}/${name}.wasm`];
  run("npx", "--yes", "--package", BINARYEN, "wasm-opt", plain, ...passes, "--strip-debug", "--output", finished);
  return readFileSync(finished);
}

/** @param {Record<string, Buffer>} modules */
function writeSite(modules) {
  cpSync("src/web/pages", SITE, { recursive: true, filter: (path) => !/\.d\.ts$|package\.json$|pages.(explain|review)$/.test(path) });
  for (const name of ["machine.js", "site-modules.js", "site-post.js", "site-worker.js"]) cpSync(`src/wasm/${name}`, `${SITE}/wasm/${name}`);
  cpSync("LICENSE", `${SITE}/LICENSE.txt`);
  const addresses = Object.entries(modules).map(([name, module]) => {
    const packed = gzipSync(module, { level: 9 });
    writeFileSync(`${SITE}/wasm/${name}.bin`, packed);
    return `data-${name}="wasm/${name}.bin?${encodeURIComponent(hashOf(packed))}"`;
  });
  const map = JSON.stringify({ imports: { "./serve/post.js": "./wasm/site-post.js" } });
  const policy = `default-src 'self'; script-src 'self' 'wasm-unsafe-eval' '${hashOf(map)}'; base-uri 'none'`;
  const head = `<meta http-equiv="Content-Security-Policy" content="${policy}">\n<script type="importmap">${map}</script>\n`;
  const page = readFileSync(`${SITE}/index.html`, "utf8").replace("<title>", `${head}$&`)
    .replace('id="loading"', `$& ${addresses.join(" ")} data-bytes="${statSync(`${SITE}/wasm/engine.bin`).size}"`);
  writeFileSync(`${SITE}/index.html`, page);

  const names = readdirSync(SITE, { recursive: true, encoding: "utf8" }).filter((name) => /\.(?!txt)\w+$/.test(name)).sort();
  const hashes = Object.fromEntries(names.map((name) => [name.replaceAll("\\", "/"), hashOf(readFileSync(`${SITE}/${name}`))]));
  writeFileSync(`${SITE}/offline.js`, `const HASHES = ${JSON.stringify(hashes)};\n${readFileSync("src/wasm/site-offline.js")}`);
}

/** @param {Buffer} engine */
function writePackage(engine) {
  const manifest = JSON.parse(readFileSync("src/wasm/package.json", "utf8"));
  const version = run(cargo, "pkgid", "--package", "candor-wasm").trim().split("@").at(-1);
  for (const name of manifest.files.filter((/** @type {string} */ name) => name !== "candor.wasm")) cpSync(`src/wasm/${name}`, `${NPM}/${name}`);
  cpSync("LICENSE", `${NPM}/LICENSE`);
  cpSync("docs/put-it-on-the-web.md", `${NPM}/README.md`);
  writeFileSync(`${NPM}/candor.wasm`, engine);
  writeFileSync(`${NPM}/package.json`, JSON.stringify({ ...manifest, version }, null, 2));
}

const modules = { rules: compiled("rules", "", ["-Oz"]), engine: compiled("engine", "engine", [...WITHOUT_BINDGEN, ...ASYNCIFY, "-O1"]) };
for (const folder of [SITE, NPM]) {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
}
writeSite(modules);
writePackage(modules.engine);
console.log(`The site is in ${SITE}, and the npm package in ${NPM}.`);
