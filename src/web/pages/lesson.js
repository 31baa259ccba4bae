// Learning from mistakes: one side's marked moves, each to be tried again.

import { byId, onPress, setText, singly } from "./dom.js";
import { moveName } from "./game.js";
import { FAULTS, faultsOf, gameOf, isSolved, judgementOf, verdictOf, viewOf } from "./shown.js";
import { SIDE_NAMES } from "./wording.js";

/** @type {(state: State, lesson: Lesson) => [string, string]} The kind of outcome, and its words. */
function outcome(state, { side, revealed }) {
  const [game, { at }, verdict] = [gameOf(state), viewOf(state), verdictOf({ ...state, pick: null })];
  if (!verdict) return ["", `${moveName(game, at)}${judgementOf(state, at)?.mark} was played. Find a better move for ${SIDE_NAMES[side]}.`];
  const { row, best } = verdict;
  if (revealed) return ["shown", `The best move is ${best.san}.`];
  if (row.uci === game.nodes[at].uci) return ["wrong", `${row.san} is the move of the game. Try another.`];
  const fault = FAULTS[row.mark ?? ""];
  if (fault) return ["wrong", `${row.san} is ${fault === "inaccuracy" ? "an" : "a"} ${fault}. Try another.`];
  if (row.uci === best.uci) return ["right", `Yes: ${row.san} is the best move.`];
  return ["right", `${row.bound === "upper" ? `The review found no fault with ${row.san}` : `Good: ${row.san} will do`}. Candor’s choice is ${best.san}.`];
}

/** @type {Part} */
export function lessonPart(act, now) {
  onPress("lesson-answer", singly(() => (isSolved(now()) ? act("attempt", null) : act("reveal"))));
  onPress("lesson-next", singly(() => act("nextFault")));
  onPress("lesson-stop", () => act("goTo", viewOf(now()).at));
  return (state) => {
    byId("lesson").hidden = !state.lesson;
    if (!state.lesson) return;
    const [faults, [kind, text]] = [faultsOf(state, state.lesson.side), outcome(state, state.lesson)];
    const place = faults.indexOf(viewOf(state).at) + 1;
    byId("lesson").dataset.outcome = kind;
    setText(byId("lesson-text"), text);
    setText(byId("lesson-place"), `${place} / ${faults.length}`);
    setText(byId("lesson-answer"), isSolved(state) ? "Try again" : "Show the answer");
    setText(byId("lesson-next"), place === faults.length ? "Finish" : isSolved(state) ? "Next" : "Skip");
    byId("lesson-next").classList.toggle("primary", isSolved(state));
  };
}
