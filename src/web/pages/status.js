// The line under the board, and the button that leads on from it.

import { byId, html, onChange, onPress, singly } from "./dom.js";
import { ROOT, moveName, turnAfter } from "./game.js";
import { FAULTS, gameOf, isCandorsTurn, judgementOf, positionAfter, verdictOf, viewOf } from "./shown.js";
import { SIDE_NAMES, capitalised, reversed, valueText } from "./wording.js";

/**
 * @typedef {object} Status
 * @property {string} text
 * @property {"thinking" | "over" | "away" | "failed"} [kind]
 * @property {string} [move]
 * @property {string} [fault]
 * @property {[string, (act: Act) => void]} [offer]
 */

/** @type {(state: State) => Status["offer"]} */
const wayBack = ({ page }) => [page === "explain" ? "Back" : "Back to game", (act) => act("resume")];

/** @type {(state: State) => Status} */
function playStatus(state) {
  const game = gameOf(state);
  const position = positionAfter(state, game.end);
  if (viewOf(state).at !== game.end) return { text: "An earlier position", kind: "away", offer: wayBack(state) };
  if (position?.ending) {
    return { text: capitalised(position.ending), kind: "over", offer: game.end ? ["Review the game", (act) => act("mode", "review")] : undefined };
  }
  if (!isCandorsTurn(state)) return { text: !position ? "Setting up" : position.check ? "Your move: you are in check" : "Your move" };
  if (state.elsewhere) return { text: "The game goes on in another tab", kind: "away", offer: ["Play here", (act) => act("retry")] };
  return { text: "Candor is thinking", kind: "thinking" };
}

/** @type {(state: State) => Status} */
export function statusOf(state) {
  const [game, { mode, at }] = [gameOf(state), viewOf(state)];
  const [failure] = Object.values(state.failures);
  const toMove = (/** @type {number} */ id) => `${SIDE_NAMES[turnAfter(game, id)]} to move`;
  if (failure) return { text: failure.message, kind: "failed", offer: ["Try again", (act) => act("retry")] };
  if (state.legacy) return { text: "Opening the saved game" };
  if (state.reviews[game.id]?.error) return { text: "This game could not be read", kind: "failed" };
  if (state.preview) return { text: state.preview.text, kind: "away", offer: wayBack(state) };
  if (mode === "play") return playStatus(state);
  if (state.lesson) return { text: `In place of ${moveName(game, at)}` };
  if (mode === "review" && state.pick) return { text: `In place of ${moveName(game, at)}`, kind: "away", offer: wayBack(state) };

  const ending = positionAfter(state, at)?.ending;
  if (at === ROOT) return mode === "review" ? { move: "Start", text: "" } : { text: ending ? capitalised(ending) : toMove(at) };
  const [mark, row] = [judgementOf(state, at)?.mark ?? "", mode === "review" ? verdictOf(state)?.row : undefined];
  const score = row && `${valueText(turnAfter(game, at) === "black" ? row : reversed(row))} for White`;
  const text = ending ?? (game.nodes[at].san.endsWith("#") ? "checkmate" : score ?? toMove(at));
  return { move: moveName(game, at) + mark, fault: FAULTS[mark], text };
}

/** @type {Part} */
export function statusPart(act, now) {
  const [line, resume] = [byId("status"), byId("resume")];
  onPress("resume", singly(() => statusOf(now()).offer?.[1](act)));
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
