// Runs a page: after each action it draws the state, and starts or stops the work that the state wants.

import { keepingFocus } from "./dom.js";
import { reduce } from "../model/state.js";
import { wantsOf } from "../model/wants.js";

/**
 * @param {State} state
 * @param {Part[]} parts
 * @param {Partial<Jobs>} jobs
 */
export function runPage(state, parts, jobs) {
  /** @type {Map<string, AbortController>} */
  const running = new Map();
  let [drawn, isDrawing] = [/** @type {State | null} */ (null), true];

  /** @type {Act} */
  const act = (name, ...payload) => {
    state = reduce(state, name, ...payload);
    if (!isDrawing) draw();
  };

  function draw() {
    isDrawing = true;
    try {
      // A part may act while it draws.
      while (drawn !== state) {
        drawn = state;
        keepingFocus(() => drawers.forEach((drawer) => drawer(state)));
      }
    } finally {
      isDrawing = false;
    }
    work();
  }

  function work() {
    const wants = wantsOf(state).filter(({ key }) => !(key in state.failures));
    for (const [key, job] of running) {
      if (wants.some((want) => want.key === key)) continue;
      running.delete(key);
      job.abort();
    }
    for (const want of wants.filter(({ key }) => !running.has(key))) start(want);
  }

  /** @param {Want} want */
  async function start(want) {
    const stopper = new AbortController();
    const { signal } = stopper;
    running.set(want.key, stopper);
    const job = /** @type {(want: Want, signal: AbortSignal) => AsyncGenerator<unknown>} */ (jobs[want.kind]);
    try {
      for await (const answer of job(want, signal)) if (!signal.aborted) act("answer", want.key, answer);
    } catch (error) {
      const { message, unreachable = false } = /** @type {Failure} */ (error);
      if (!signal.aborted) act("fail", want.key, { message, unreachable });
    }
  }

  const drawers = parts.map((part) => part(act, () => state));
  draw();
}
