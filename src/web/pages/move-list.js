// A game's moves, each a button, with its comments and variations.

import { button, byId, html, onChange, onKeys, reveal } from "./dom.js";
import { ROOT, inReadingOrder } from "./game.js";
import { moveNumber } from "./position.js";
import { FAULTS, gameOf, viewOf } from "./shown.js";
import { glyphsIn, proseIn } from "./wording.js";

/** @type {Part} */
export function moveListPart(act) {
  const list = byId("moves");
  onKeys(list, { ArrowUp: () => act("step", "above"), ArrowDown: () => act("step", "below") });

  const fillList = onChange((/** @type {Game} */ game, /** @type {Review | undefined} */ review) => {
    /** @type {(notes: string[] | undefined) => HTMLElement[]} */
    const comment = (notes) => [proseIn(notes)].filter(Boolean).map((text) => html("q", {}, text));
    /** @type {(line: Written[]) => HTMLElement[]} */
    const drawLine = (line) => {
      /** @type {HTMLElement[]} */
      const parts = [];
      for (const { id, ply, repeated, variations } of line) {
        if (repeated) continue;
        const { san, before, after } = game.nodes[id];
        const [mark, glyphs] = [review?.moves[id]?.mark ?? "", glyphsIn(after)];
        parts.push(...comment(before));
        if (ply % 2 === 0 || !parts.at(-1)?.classList.contains("turn")) {
          parts.push(html("span", { class: ply % 2 ? "turn late" : "turn" }, html("small", {}, moveNumber(ply))));
        }
        const attributes = { class: `move ${FAULTS[mark] ?? ""}`, tabindex: -1, "data-key": `move-${id}` };
        const own = glyphs && glyphs !== mark ? html("i", { title: "As annotated in the game" }, glyphs) : "";
        parts.at(-1)?.append(button(attributes, () => act("goTo", id), san + mark, own));
        parts.push(...comment(after), ...variations.map((variation) => html("div", { class: "variation" }, ...drawLine(variation))));
      }
      return parts;
    };
    const line = drawLine(inReadingOrder(game));
    // Where even the first move was taken back, all that is left is a variation.
    const drawn = game.end === ROOT && line.length ? [html("div", { class: "variation" }, ...line)] : line;
    list.replaceChildren(...comment(game.nodes[ROOT].after), ...drawn);
  });
  /** @type {(at: number, ...causes: unknown[]) => void} */
  const markCurrent = onChange((at) => {
    list.querySelector('[aria-current="true"]')?.removeAttribute("aria-current");
    const move = list.querySelector(`[data-key="move-${at}"]`);
    move?.setAttribute("aria-current", "true");
    if (move) reveal(list, move);
    else list.scrollTo(0, 0);
  });
  return (state) => {
    const [game, review, { at, mode }] = [gameOf(state), state.reviews[state.current], viewOf(state)];
    fillList(game, review);
    markCurrent(at, game, review, mode, state.treeOpen);
  };
}
