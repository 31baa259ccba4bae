// Every request that the page makes. Each ends in an answer or in plain words, even if the server hangs.

import { capitalised } from "../model/wording.js";
import { post } from "./post.js";

/** In milliseconds: how long the server may be silent, beyond the time of a search. A stream speaks every second. */
const PATIENCE = 8000;
const MAX_TEXT_BYTES = 16 << 20;

export class Refusal extends Error {}

class Unreachable extends Error {
  unreachable = true;
  message = "Candor does not answer. Is “candor serve” still running?";
}

/**
 * The lines of JSON that a route answers with.
 * @param {string} route
 * @param {object | Blob} request
 * @param {AbortSignal} signal Aborting also stops the search.
 * @param {number} budget How long the server may rightly be silent.
 */
async function* linesFrom(route, request, signal, budget = 0) {
  const stopper = new AbortController();
  const stop = () => stopper.abort();
  signal.addEventListener("abort", stop);
  /** @type {<T>(waited: Promise<T>) => Promise<T>} */
  const inTime = (waited) => {
    const timer = setTimeout(stop, budget + PATIENCE);
    return waited.catch(() => Promise.reject(new Unreachable())).finally(() => clearTimeout(timer));
  };
  try {
    const body = request instanceof Blob ? request : new Blob([JSON.stringify(request)], { type: "application/json" });
    const response = await inTime(post(route, body, stopper.signal));
    const [reader, decoder] = [response.body?.getReader(), new TextDecoder()];
    let [rest, spoke] = ["", false];
    while (reader) {
      const { value, done } = await inTime(reader.read());
      rest += decoder.decode(value, { stream: !done });
      // Only a stream has an answer in each line.
      if (!done && response.headers.get("content-type") !== "application/x-ndjson") continue;
      const lines = done ? [rest.trim()] : rest.split("\n");
      rest = done ? "" : lines.pop() ?? "";
      for (const line of lines.filter(Boolean)) {
        spoke = true;
        yield checked(line, response);
      }
      if (done) break;
    }
    if (!spoke) checked("", response);
  } finally {
    signal.removeEventListener("abort", stop);
  }
}

/**
 * @param {string} line
 * @param {Response} response
 */
function checked(line, { ok, status }) {
  let answer;
  try {
    answer = JSON.parse(line);
  } catch {
    // It is reported below, like any other answer that makes no sense.
  }
  if (answer?.error && status < 500) throw new (ok ? Refusal : Error)(`${capitalised(String(answer.error))}.`);
  if (!ok || !answer) throw new Error("Candor could not finish that.");
  return answer;
}

/** @type {(route: string, request: object | Blob, signal: AbortSignal, budget?: number) => Promise<any>} */
export async function ask(route, request, signal, budget) {
  let last;
  for await (const answer of linesFrom(route, request, signal, budget)) last = answer;
  return last;
}

/**
 * The lines of a route that answers bit by bit, up to the one that says it is done.
 * @param {string} route
 * @param {object} request
 * @param {AbortSignal} signal
 */
export async function* stream(route, request, signal) {
  let done = false;
  for await (const answer of linesFrom(route, request, signal)) {
    done = answer.done;
    yield answer;
  }
  if (!done) throw new Error("Candor could not finish that.");
}

/**
 * @param {Blob} pgn
 * @param {AbortSignal} signal
 * @returns {Promise<{ games: GameText[], warnings: string[] }>}
 */
export async function readGames(pgn, signal) {
  if (pgn.size > MAX_TEXT_BYTES) throw new Refusal("The text is larger than 16 MiB. “candor review” takes a file of any size.");
  return ask("games", pgn, signal, PATIENCE);
}
