// The panel of a lesson: what is asked, and what is said of a try.

import { moveName } from "../model/game.js";
import { isSecret, outcomeOf } from "../model/lesson.js";
import { gradeOf, mateIn } from "../model/marks.js";
import { markAt, resultAt, rowsOf } from "../model/results.js";
import { gameOf, tableBase, viewOf } from "../model/shown.js";
import { placeInLesson } from "../model/view-actions.js";
import { SIDE_NAMES } from "../model/wording.js";
import { bringIntoView, byId, onChange, onPress, setText, singly } from "../shell/dom.js";

/** @type {Record<Outcome, string>} */
const TONES = { asked: "", checking: "", shown: "", same: "wrong", wrong: "wrong", best: "right", good: "right", later: "right" };

/** @type {(state: State, lesson: Lesson) => string} */
function remark(state, { side, attempt }) {
  const [{ at }, outcome, rows = []] = [viewOf(state), outcomeOf(state), rowsOf(state)];
  if (outcome === "asked") return `${moveName(gameOf(state), at)}${markAt(state, at)} was played. Find a better move for ${SIDE_NAMES[side]}.`;
  if (outcome === "checking") return "Candor is searching your move as deeply as its own.";
  const [best] = rows;
  const row = rows.find(({ uci }) => uci === attempt) ?? best;
  const fault = gradeOf(row, best);
  const isCutShort = state.page === "serve" && !mateIn(row) && (row.depth ?? 0) < (resultAt(state, tableBase(state))?.depth ?? 0);
  const doubt = isCutShort ? ` at depth ${row.depth}, where time ran out` : "";
  return {
    shown: `The best move is ${best.san}.`,
    same: `${row.san} is the move of the game. Try another.`,
    wrong: `${row.san} is ${fault === "inaccuracy" ? "an" : "a"} ${fault}${doubt}. Try another.`,
    best: `Yes: ${row.san} is the best move.`,
    good: `${row.bound === "upper" ? `The review found no fault with ${row.san}` : `Good: ${row.san} will do`}. Candor’s choice is ${best.san}.`,
    later: `Good: ${row.san} wins as surely, only later. Candor’s choice is ${best.san}.`,
  }[outcome];
}

/** @type {Part} */
export function lessonPart(act, now) {
  onPress("lesson-answer", singly(() => (isSecret(now()) ? act("reveal") : act("attempt", null))));
  onPress("lesson-next", singly(() => act("nextFault")));
  onPress("lesson-stop", () => act("stopLesson"));
  const follow = onChange((/** @type {number | null} */ at) => at !== null && bringIntoView(byId("board"), "end"));
  return (state) => {
    const [{ lesson }, { at }] = [state, viewOf(state)];
    byId("lesson").hidden = !lesson;
    follow(lesson && at);
    if (!lesson) return;
    const [place, isSolved] = [placeInLesson(state, lesson) + 1, !isSecret(state)];
    byId("lesson").dataset.outcome = TONES[outcomeOf(state)];
    byId("lesson-text").dataset.state = outcomeOf(state) === "checking" ? "thinking" : "";
    setText(byId("lesson-text"), remark(state, lesson));
    setText(byId("lesson-place"), `${place} / ${lesson.faults.length}`);
    setText(byId("lesson-answer"), isSolved ? "Try again" : "Show the answer");
    setText(byId("lesson-next"), place === lesson.faults.length ? "Finish" : isSolved ? "Next" : "Skip");
    byId("lesson-next").classList.toggle("primary", isSolved);
  };
}
