// The line under the board, and the button that leads on from it.

import { ROOT, hasResult, moveName, tipOf, turnAfter } from "../model/game.js";
import { FAULTS } from "../model/marks.js";
import { resultText } from "../model/pgn.js";
import { markAt, threatOf } from "../model/results.js";
import { verdictOf } from "../model/scene.js";
import { gameOf, isCandorsTurn, positionAfter, viewOf } from "../model/shown.js";
import { SIDE_NAMES, capitalised, reversed, standingText } from "../model/wording.js";
import { byId, html, onChange, onPress, singly, takeOffer } from "../shell/dom.js";

/**
 * @typedef {object} Status
 * @property {string} text
 * @property {"thinking" | "over" | "away" | "failed"} [kind]
 * @property {string} [move]
 * @property {string} [fault]
 * @property {Offer} [offer]
 */

/** @type {(state: State) => Status["offer"]} */
const wayBack = ({ page, lesson }) => [page === "explain" || lesson ? "Back" : "Back to game", "resume"];

/** @type {(state: State) => Status} */
function playStatus(state) {
  const game = gameOf(state);
  const [tip, review] = [tipOf(game), /** @type {Offer} */ (["Review the game", "mode", "review"])];
  const position = positionAfter(state, tip);
  if (viewOf(state).at !== tip) return { text: "An earlier position", kind: "away", offer: wayBack(state) };
  if (position?.ending) return { text: capitalised(position.ending), kind: "over", offer: tip && tip === game.end ? review : undefined };
  if (hasResult(game) && tip === game.end && !isCandorsTurn(state)) return { text: resultText(game), kind: "over", offer: review };
  const turn = `Your move${hasResult(game) ? ", in a variation" : ""}${position?.check ? ": you are in check" : ""}`;
  if (!isCandorsTurn(state)) return { text: position ? turn : "Setting up" };
  if (state.elsewhere) return { text: "The game goes on in another tab", kind: "away", offer: ["Play here", "retry"] };
  return { text: "Candor is thinking", kind: "thinking" };
}

/** @type {(threat: NonNullable<ReturnType<typeof threatOf>>, mover: Side) => Status} */
function threatStatus({ row, isCheck }, mover) {
  const side = SIDE_NAMES[mover];
  if (row === undefined) return { text: "Looking for the threat", kind: "thinking" };
  if (!row) return { text: isCheck ? `${side} is in check, which is the threat` : "There is no threat" };
  return { text: `If ${side} passed: ${row.san}, ${standingText(mover === "white" ? reversed(row) : row, "white")}` };
}

/** @type {(state: State) => Status} */
export function statusOf(state) {
  const [game, { mode, at }] = [gameOf(state), viewOf(state)];
  const [failure] = Object.values(state.failures);
  const toMove = (/** @type {number} */ id) => `${SIDE_NAMES[turnAfter(game, id)]} to move`;
  if (failure) return { text: failure.message, kind: "failed", offer: ["Try again", "retry"] };
  if (state.reviews[game.id]?.error) return { text: "This game could not be read", kind: "failed" };
  if (state.preview) return { text: state.preview.text, kind: "away", offer: wayBack(state) };
  if (mode === "play") return playStatus(state);
  if (state.lesson) return { text: `In place of ${moveName(game, at)}` };
  if (mode === "review" && state.pick) return { text: `In place of ${moveName(game, at)}`, kind: "away", offer: wayBack(state) };

  const [ending, threat] = [positionAfter(state, at)?.ending, threatOf(state)];
  if (threat && !ending) return threatStatus(threat, turnAfter(game, at));
  if (at === ROOT) return mode === "review" ? { move: "Start", text: "" } : { text: ending ? capitalised(ending) : toMove(at) };
  const [mark, row] = [markAt(state, at), mode === "review" ? verdictOf(state)?.row : undefined];
  const score = row && standingText(turnAfter(game, at) === "black" ? row : reversed(row), "white");
  const text = ending ?? (game.nodes[at].san.endsWith("#") ? "checkmate" : score ?? toMove(at));
  const result = at === game.end && !ending && hasResult(game) ? ` · ${resultText(game)}` : "";
  return { move: moveName(game, at) + mark, fault: FAULTS[mark], text: text + result };
}

/** @type {Part} */
export function statusPart(act, now) {
  const [line, resume] = [byId("status"), byId("resume")];
  onPress("resume", singly(() => takeOffer(act, statusOf(now()).offer)));
  /** @type {(text: string, move?: string, fault?: string) => void} */
  const write = onChange((text, move, fault = "") => {
    line.replaceChildren(...(move ? [html("b", { class: fault }, move), " "] : []), text);
    line.title = text;
  });
  return (state) => {
    const { text, kind = "", move, fault, offer } = statusOf(state);
    write(text, move, fault);
    line.dataset.state = kind;
    resume.hidden = !offer;
    resume.textContent = offer?.[0] ?? "";
  };
}
