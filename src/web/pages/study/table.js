// Every legal move with its score and its reason.

import { moveName, plyAfter } from "../model/game.js";
import { isSecret } from "../model/lesson.js";
import { faultOf, gradeOf } from "../model/marks.js";
import { freshReasons } from "../model/reasons.js";
import { resultAt, rowsOf } from "../model/results.js";
import { gameOf, positionAfter, tableBase, viewOf } from "../model/shown.js";
import { wantsOf } from "../model/wants.js";
import { counted, reversed, valueText } from "../model/wording.js";
import { byId, html, onChange, onKeys, reveal, setText } from "../shell/dom.js";

/** @param {State} state */
function caption(state) {
  const [rows, { mode, at }] = [rowsOf(state), viewOf(state)];
  if (!rows) return mode === "analyse" && positionAfter(state, at)?.ending ? "No legal move" : "";
  const [best] = rows;
  const depth = best.depth ? ` · depth ${best.depth}` : "";
  const count = resultAt(state, tableBase(state))?.whole ? counted(rows.length, mode === "review" ? "choice" : "legal move") : "The main choices";
  return `${count}${mode === "review" ? ` at ${moveName(gameOf(state), at)}` : ""}${depth}`;
}

/** @type {Part} */
export function tablePart(act, now) {
  const list = byId("rows");
  /** @param {(index: number, count: number) => number} where */
  const pick = (where) => {
    const rows = rowsOf(now()) ?? [];
    const row = rows[where(rows.findIndex(({ uci }) => uci === now().pick), rows.length)];
    if (row) act("pick", row.uci);
  };
  const play = () => {
    const row = rowsOf(now())?.find(({ uci }) => uci === now().pick);
    if (row && viewOf(now()).mode === "analyse") act("move", row);
  };
  list.addEventListener("click", ({ target, detail }) => {
    const row = target instanceof Element && target.closest("[data-move]");
    // The rows may change places between the halves of a double click.
    if (detail === 2) play();
    else if (row) act("pick", row.getAttribute("data-move"));
  });
  onKeys(list, {
    ArrowUp: () => pick((index) => index - 1),
    ArrowDown: () => pick((index) => index + 1),
    Home: () => pick(() => 0),
    End: () => pick((_, count) => count - 1),
    Enter: play,
  });

  /** @type {(rows: Row[] | undefined, ply: number, played: string) => void} */
  const fillRows = onChange((rows = [], ply, played) => {
    const reasons = freshReasons(rows, ply);
    list.replaceChildren(...rows.map((row, rank) => html(
      "div",
      { id: `row-${row.uci}`, class: `row ${gradeOf(row, rows[0])}-move`, role: "option", "data-move": row.uci, title: row.reason?.text ?? "" },
      html("b", { class: "san" }, row.san + ((played && faultOf(row, rows[0])) ?? "")),
      html("span", { class: "value" }, valueText(ply % 2 ? reversed(row) : row)),
      html("span", { class: "why" }, row.uci === played ? html("em", {}, "played") : "", reasons[rank]),
      html("small", { title: "The depth of this move’s search" }, String(row.depth || "")),
    )));
  });
  const rewind = onChange((/** @type {string} */ place) => place && list.scrollTo(0, 0));
  const follow = onChange((/** @type {string | null} */ uci) => {
    const row = document.getElementById(`row-${uci}`);
    // A piece held over the board must not make the table jump.
    if (row && document.activeElement === list) reveal(list, row);
  });
  return (state) => {
    const [game, { mode, at }, base] = [gameOf(state), viewOf(state), tableBase(state)];
    fillRows(isSecret(state) ? undefined : rowsOf(state), plyAfter(game, base), mode === "review" ? game.nodes[at].uci : "");
    for (const row of list.children) row.setAttribute("aria-selected", String(row.id === `row-${state.pick}`));
    list.setAttribute("aria-activedescendant", state.pick ? `row-${state.pick}` : "");
    rewind(`${game.id} ${base}`);
    follow(state.pick);
    const isDeepening = wantsOf(state).some((want) => ["analysis", "merge", "probe"].includes(want.kind) && !state.failures[want.key]);
    byId("caption").dataset.state = isDeepening ? "thinking" : "";
    setText(byId("caption"), caption(state) || (isDeepening ? "Analysing" : "Every legal move"));
  };
}
