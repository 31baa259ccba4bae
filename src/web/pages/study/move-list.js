// A game's moves, each a button, with its comments and variations.

import { ROOT, inReadingOrder } from "../model/game.js";
import { isSecret } from "../model/lesson.js";
import { FAULTS } from "../model/marks.js";
import { resultText } from "../model/pgn.js";
import { moveNumber } from "../model/position.js";
import { markAt } from "../model/results.js";
import { gameOf, positionAfter, viewOf } from "../model/shown.js";
import { glyphsIn, proseIn } from "../model/wording.js";
import { button, byId, html, onChange, onKeys, reveal } from "../shell/dom.js";

/** @type {Part} */
export function moveListPart(act) {
  const list = byId("moves");
  onKeys(list, { ArrowUp: () => act("step", "above"), ArrowDown: () => act("step", "below") });

  /** @type {(game: Game, marked: string, result: string, isBare: boolean) => void} */
  const fillList = onChange((game, marked, result, isBare) => {
    const marks = JSON.parse(marked);
    /** @type {(notes: string[] | undefined) => HTMLElement[]} */
    const comment = (notes) => [isBare ? "" : proseIn(notes)].filter(Boolean).map((text) => html("q", {}, text));
    /** @type {(line: Written[]) => HTMLElement[]} */
    const drawLine = (line) => {
      /** @type {HTMLElement[]} */
      const parts = [];
      for (const { id, ply, repeated, variations } of line) {
        if (repeated) continue;
        const { san, before, after } = game.nodes[id];
        const [mark, glyphs] = [marks[id] ?? "", glyphsIn(after)];
        parts.push(...comment(before));
        if (ply % 2 === 0 || !parts.at(-1)?.classList.contains("turn")) {
          parts.push(html("span", { class: ply % 2 ? "turn late" : "turn" }, html("small", {}, moveNumber(ply))));
        }
        const attributes = { class: `move ${FAULTS[mark] ?? ""}`, tabindex: -1, "data-key": `move-${id}` };
        const own = glyphs && glyphs !== mark ? html("i", { title: "As annotated in the game" }, glyphs) : "";
        parts.at(-1)?.append(button(attributes, () => act("goTo", id), san + mark, own));
        parts.push(...comment(after), ...(isBare ? [] : variations).map((variation) => html("div", { class: "variation" }, ...drawLine(variation))));
      }
      return parts;
    };
    const line = drawLine(inReadingOrder(game));
    // Where even the first move was taken back, all that is left is a variation.
    const drawn = game.end === ROOT && line.length ? [html("div", { class: "variation" }, ...line)] : line;
    list.replaceChildren(...comment(game.nodes[ROOT].after), ...drawn, ...(result ? [html("p", { class: "result" }, result)] : []), ...comment(game.outro));
  });
  /** @type {(at: number, ...causes: unknown[]) => void} */
  const markCurrent = onChange((at) => {
    list.querySelector('[aria-current="true"]')?.removeAttribute("aria-current");
    const move = list.querySelector(`[data-key="move-${at}"]`);
    move?.setAttribute("aria-current", "true");
    const result = move?.closest("#moves > .turn:last-of-type") && list.querySelector(".result");
    if (result) reveal(list, result);
    if (move) reveal(list, move);
    else list.scrollTo(0, 0);
  });
  return (state) => {
    const [game, { at, mode }] = [gameOf(state), viewOf(state)];
    const judged = Object.keys(state.reviews[game.id]?.moves ?? {}).filter((id) => id in game.nodes);
    const marks = Object.fromEntries(judged.map((id) => [id, markAt(state, Number(id))]));
    // In a lesson, a comment or a variation might hold the answer.
    const contents = /** @type {const} */ ([game, JSON.stringify(marks), resultText(game, positionAfter(state, game.end)?.ending), isSecret(state)]);
    fillList(...contents);
    markCurrent(at, ...contents, mode, state.treeOpen, Boolean(state.lesson));
  };
}
