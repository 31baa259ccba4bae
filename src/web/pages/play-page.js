// The page of `candor serve`. It holds the game; the server judges the rules and searches.

import { ask, messageOf, positionIn } from "./api.js";
import { BoardInput } from "./board-input.js";
import { Board } from "./board.js";
import { byId, onKeys, setIdle } from "./dom.js";
import { setUpExchange } from "./exchange.js";
import { listMoves, markCurrentMove } from "./move-list.js";
import { NO_NOTES } from "./notes-queue.js";
import { Notes } from "./notes.js";
import { plyOf, sceneAfter, sideAt } from "./position.js";
import { choice, restore, save, strength } from "./settings.js";
import { capitalised } from "./wording.js";

const board = new Board(byId("board"));
const input = new BoardInput(board, play);
const notes = new Notes(byId("notes"));
const saved = restore();

/** @type {GameState} */
let game = await ask("game", saved?.position ?? {}).catch(() => ask("game", {}));
/** @type {number | null} An earlier move that is being looked at. */
let viewed = null;
/** The requests that are changing the game. A newer change abandons them. */
let pending = new AbortController();
/** @type {import("./tree-panel.js").TreePanel | null} */
let panel = null;

const isHumanTurn = (made = game.moves.length) => sideAt(plyOf(game.start) + made) === choice("colour").value;
const lastMoveBy = (/** @type {boolean} */ human) => game.moves.findLastIndex((_, made) => isHumanTurn(made) === human);
const treeIsOpen = () => !byId("tree-panel").hidden;
const remember = () => save({ position: positionIn(game), facing: board.side, notes: notes.queue });

/**
 * @param {string} text
 * @param {"" | "thinking" | "over" | "away" | "failed"} state
 */
function announce(text, state) {
  byId("status").textContent = byId("status").title = text;
  byId("status").dataset.state = state;
  byId("resume").hidden = state !== "away" && state !== "failed";
  byId("resume").textContent = state === "failed" ? "Try again" : "Back to game";
}

function draw() {
  const made = viewed === null ? game.moves.length : viewed + 1;
  const scene = sceneAfter(game.start, game.moves.slice(0, made));
  board.show(viewed === null && game.check ? { ...scene, checked: game.turn } : scene);
  input.offer(viewed === null && isHumanTurn() ? game.legal : []);
  markCurrentMove(byId("moves"), made - 1);
  setIdle(byId("take-back"), lastMoveBy(true) < 0);
  panel?.tree.release();
  if (viewed !== null) announce("An earlier position", "away");
  else if (game.ending) announce(capitalised(game.ending), "over");
  else if (!isHumanTurn()) announce("Candor is thinking", "thinking");
  else announce(game.check ? "Your move: you are in check" : "Your move", "");
}

/** Points the tree at the move being looked at, or else Candor's last, or else the position itself. */
function followWithTree() {
  if (!panel || !treeIsOpen()) return;
  // The search under way will bring its own tree.
  if (viewed === null && !game.ending && !isHumanTurn()) return panel.expect();
  const last = game.ending && lastMoveBy(false) < 0 ? game.moves.length - 1 : lastMoveBy(false);
  const made = viewed ?? last;
  panel.show(game, made < 0 ? game.moves.length : made, strength());
}

/** @param {number} index */
function view(index) {
  if (index < -1 || index >= game.moves.length) return;
  viewed = index === game.moves.length - 1 ? null : index;
  draw();
  if (treeIsOpen()) panel?.show(game, Math.max(index, 0), strength());
}

/**
 * Moves on to a new state of the game, and lets Candor answer if it is to move.
 * @param {(signal: AbortSignal) => GameState | Promise<GameState>} next
 */
async function advance(next) {
  pending.abort();
  const { signal } = (pending = new AbortController());
  const adopt = (/** @type {GameState} */ state) => {
    signal.throwIfAborted();
    game = state;
    viewed = null;
    listMoves(byId("moves"), plyOf(game.start), game.moves, view);
    draw();
    followWithTree();
    remember();
  };
  try {
    adopt(await next(signal));
    if (game.ending || isHumanTurn()) return;
    const position = positionIn(game);
    /** @type {SearchAnswer} */
    const answer = await ask("search", { ...position, ...strength(), trace: treeIsOpen() }, signal);
    const state = await ask("game", { ...position, moves: [...position.moves, answer.move] }, signal);
    if (answer.analysis) panel?.keep(position, answer.analysis);
    notes.add(answer.notes);
    adopt(state);
    board.slide();
  } catch (error) {
    if (signal.aborted) return;
    draw();
    announce(messageOf(error), "failed");
  }
}

/**
 * @param {LegalMove} move
 * @param {boolean} dragged
 */
function play(move, dragged) {
  input.offer([]);
  board.show(sceneAfter(game.start, [...game.moves, move]));
  if (!dragged) board.slide();
  const { fen, moves } = positionIn(game);
  advance((signal) => ask("game", { fen, moves: [...moves, move.uci] }, signal));
}

async function toggleTree() {
  const open = !treeIsOpen();
  byId("tree-panel").hidden = !open;
  byId("open-tree").setAttribute("aria-expanded", String(open));
  if (!open) {
    panel?.close();
    return draw();
  }
  try {
    const { TreePanel } = await import("./tree-panel.js");
    panel ??= new TreePanel((scene, steps) => {
      input.offer([]);
      board.show(scene);
      announce(`In the tree: ${steps.map(({ san }) => san).join(" ") || "the root"}`, "away");
    });
    followWithTree();
  } catch (error) {
    byId("tree").textContent = messageOf(error);
  }
}

function faceHuman() {
  board.face(choice("colour").value === "black" ? "black" : "white");
}

/** @type {Record<string, () => void>} */
const buttons = {
  "new-game": () => {
    notes.show(NO_NOTES);
    faceHuman();
    advance((signal) => ask("game", {}, signal));
  },
  "take-back": () => {
    if (lastMoveBy(true) >= 0) advance((signal) => ask("game", positionIn(game, lastMoveBy(true)), signal));
  },
  flip: () => board.flip(),
  resume: () => {
    viewed = null;
    if (byId("status").dataset.state === "failed") advance(() => game);
    else draw();
  },
  "open-tree": toggleTree,
  "analyse-now": () => panel?.show(game, viewed === null ? game.moves.length : viewed + 1, strength()),
};
for (const [id, press] of Object.entries(buttons)) byId(id).addEventListener("click", press);
choice("colour").addEventListener("change", () => {
  faceHuman();
  advance(() => game);
});
onKeys(document.body, {
  ArrowLeft: () => view((viewed ?? game.moves.length - 1) - 1),
  ArrowRight: () => view((viewed ?? game.moves.length - 1) + 1),
});
addEventListener("pagehide", remember);
setUpExchange(
  () => ask("game", { ...positionIn(game), human: choice("colour").value }),
  (loaded) => {
    // Whoever sets a position up has the first word in it.
    choice("colour").value = loaded.turn;
    notes.show(NO_NOTES);
    faceHuman();
    advance(() => loaded);
  },
);

board.face(saved?.facing ?? "white");
notes.show(saved?.notes ?? NO_NOTES);
advance(() => game);
