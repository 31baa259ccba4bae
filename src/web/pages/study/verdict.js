// What is said of one move: its reason, and the better line beside the refutation.

import { ROOT, plyAfter, stepsTo } from "../model/game.js";
import { isSecret } from "../model/lesson.js";
import { FAULTS, pointsLost } from "../model/marks.js";
import { tagValue } from "../model/pgn.js";
import { lineOf, moveNumber, sceneAfter, sideAt } from "../model/position.js";
import { isFaulty, verdictOf } from "../model/scene.js";
import { gameOf, tableBase, viewOf, viewerOf } from "../model/shown.js";
import { capitalised, counted, glyphsIn, proseIn, reversed, valueText } from "../model/wording.js";
import { button, byId, html, onChange, singly } from "../shell/dom.js";

const SHOWN_PLIES = 6;

/** @param {State} state What stands in place of a verdict. */
function remark(state) {
  const [game, { mode, at }] = [gameOf(state), viewOf(state)];
  const review = state.reviews[game.id];
  if (review?.error) return `Not reviewed: ${review.error}.`;
  if (state.lesson || state.page === "explain") return "";
  if (game.nodes[at].uci === "0000") return "A null move: the side to move passes.";
  if (mode === "analyse") return "Pick up a piece to see the score of each of its moves, or choose a move below for its reason.";
  if (game.end === ROOT) return "This game has no moves.";
  if (at === ROOT) return ["Event", "Site", "Date"].map((name) => tagValue(game.tags, name)).filter(Boolean).join(" · ") || "Step through the game, or press a marked move.";
  if (state.page === "serve") return state.queue.includes(game.id) ? "The review is under way." : "";
  return review.complete ? "A move of a variation, which is not reviewed." : "This move was not reviewed.";
}

/**
 * @param {State} state
 * @param {Verdict & { made: boolean }} verdict
 * @param {Act} act
 */
function describe(state, verdict, act) {
  const [game, { base, row, best, mark, made }] = [gameOf(state), verdict];
  const ply = plyAfter(game, base);
  const value = (/** @type {Row} */ move) => valueText(viewerOf(state, sideAt(ply)) === sideAt(ply) ? move : reversed(move));
  const mayPlay = state.page === "serve" && viewOf(state).mode === "analyse" && base === tableBase(state);

  /** @type {(kind: string, title: string, move: Row, skipped: number) => HTMLElement[]} */
  const column = (kind, title, move, skipped) => {
    const line = lineOf(move).slice(0, Math.max(SHOWN_PLIES, move === row ? row.reason?.refutation.length ?? 0 : 0) + skipped);
    const turns = line.map(({ san }, index) => {
      const steps = line.slice(0, index + 1);
      const look = () => {
        const arrows = line.slice(index + 1, index + 2).map(({ uci }) => ({ uci, kind: "later" }));
        const scene = { ...sceneAfter(game.fen, [...stepsTo(game, base), ...steps]), arrows };
        act("preview", { scene, text: `${title}: ${steps.map((step) => step.san).join(" ")}` });
      };
      const number = index === skipped || (ply + index) % 2 === 0 ? html("small", {}, moveNumber(ply + index)) : "";
      return html("span", { class: "turn" }, number, button({ class: "move", "data-key": `${kind}-${index}` }, look, san));
    }).slice(skipped);
    const heading = html("small", {}, title, move === row ? "" : html("b", {}, ` ${value(move)}`));
    return turns.length ? [html("div", { class: kind }, heading, html("p", { class: "line" }, ...turns))] : [];
  };

  const [fault, lost, isBad] = [FAULTS[mark ?? ""], Math.round(pointsLost(row, best)), isFaulty(verdict)];
  const cost = lost > 0 ? `: gives up ${row.bound === "upper" ? "at least " : ""}${counted(lost, "point")} of winning chances` : "";
  return [
    html("h3", {},
      html("span", { class: fault ?? "" }, `${moveNumber(ply)} ${row.san}${mark ?? ""}`), " ",
      html("b", {}, value(row)), " ",
      html("small", {}, fault ? capitalised(fault) + cost : row.depth ? `depth ${row.depth}` : ""),
      mayPlay && !made ? button({ "data-key": "play" }, singly(() => act("move", row)), "Play it") : ""),
    html("p", { class: "reason" }, row.reason?.text ?? ""),
    html("div", { class: "lines" },
      ...(row.uci === best.uci || isSecret(state) ? [] : column("better", isBad ? "Better" : "Candor’s choice", best, 0)),
      ...column(isBad ? "refutation" : "sequel", isBad ? "Refutation" : "What follows", row, 1)),
  ];
}

/** @type {Part} */
export function verdictPart(act, now) {
  const element = byId("verdict");
  const draw = onChange((/** @type {string} */ about) => {
    const state = now();
    const [verdict, comment] = [verdictOf(state), JSON.parse(about).comment];
    const said = verdict ? describe(state, verdict, act) : [html("p", { class: "remark" }, remark(state))];
    element.replaceChildren(...said, ...(comment ? [html("p", { class: "own" }, html("q", {}, comment))] : []));
    element.classList.toggle("empty", !element.textContent);
  });
  return (state) => {
    const { before = [], after = [] } = state.pick || state.lesson ? {} : gameOf(state).nodes[viewOf(state).at];
    const comment = [glyphsIn(after), proseIn([...before, ...after])].filter(Boolean).join(" ");
    // A traced move holds all its replies, which say nothing here.
    const said = [state.current, viewOf(state).mode, verdictOf(state) ?? remark(state), state.lesson];
    draw(JSON.stringify({ comment, said }, (key, value) => (key === "replies" ? undefined : value)));
  };
}
