// The page of `candor review`.

import { Board } from "./board.js";
import { arrowButton, byId, html, onKeys, setIdle } from "./dom.js";
import { Graph } from "./graph.js";
import { VERDICTS, listMoves, markCurrentMove } from "./move-list.js";
import { unpack } from "./packed.js";
import { moveNumber, plyOf, sceneAfter, sideAt } from "./position.js";
import { Tree } from "./tree.js";
import { SIDE_NAMES, capitalised, counted, scoreText } from "./wording.js";

/** @type {ReviewedGame[]} */
const games = [...document.querySelectorAll("script.record")].map((record) => JSON.parse(record.textContent ?? ""));
let game = games[0];
/** The move shown, or -1 before the first. */
let current = -1;

const board = new Board(byId("board"));
const graph = new Graph(byId("graph"), (index) => index !== current && showMove(index));
const tree = new Tree(byId("tree"), (scene, steps) => {
  board.show(scene);
  byId("status").textContent = steps.length ? `In the tree: ${steps.map(({ san }) => san).join(" ")}` : "In the tree: the root";
});
const back = arrowButton("left", "Previous move", () => showMove(current - 1));
const forward = arrowButton("right", "Next move", () => showMove(current + 1));

/** @type {(tags: ReviewedGame["tags"], name: string) => string} */
const tagOf = (tags, name) => (/^[?.*\s]*$/.test(tags[name] ?? "") ? "" : tags[name].replaceAll(".??", ""));
/** @type {(game: ReviewedGame, side: Side) => string} */
const player = ({ tags }, side) => tagOf(tags, SIDE_NAMES[side]) || SIDE_NAMES[side];

/** @param {Side} side */
function summary(side) {
  const own = game.moves.filter((_, index) => sideAt(plyOf(game.fen) + index) === side);
  const accuracy = game.accuracy[side];
  const counts = Object.entries(VERDICTS).map(([mark, verdict]) => {
    const count = own.filter((move) => move.mark === mark).length;
    return html("span", { class: count ? verdict : "", title: verdict }, `${count} ${mark}`);
  });
  return html(
    "div",
    { class: `player ${side}` },
    html("b", {}, player(game, side)),
    html("span", { class: "accuracy" }, accuracy === null ? "–" : `${accuracy.toFixed(1)}%`, html("small", {}, " accuracy")),
    html("span", { class: "counts" }, ...counts),
  );
}

/** @param {number} index */
function showGame(index) {
  game = games[index];
  byId("players").replaceChildren(summary("white"), summary("black"));
  listMoves(byId("moves"), plyOf(game.fen), game.moves, showMove);
  let chances = 50;
  // A null move has no score of its own, so the graph stays level across it.
  graph.show(game.moves.map((move) => ({ mark: move.mark, chances: (chances = move.chances ?? chances) })));
  showMove(-1);
}

/** @param {number} index */
async function showMove(index) {
  if (index < -1 || index >= game.moves.length) return;
  const stepped = index === current + 1;
  current = index;
  const move = game.moves[index];
  const arrows = move?.mark && move.best ? [{ uci: move.best.uci, best: true }] : [];
  board.show({ ...sceneAfter(game.fen, game.moves.slice(0, index + 1)), arrows });
  if (stepped) board.slide();
  const name = move ? `${moveNumber(plyOf(game.fen) + index)} ${move.san}${move.mark ?? ""}` : "Start";
  const score = !move?.score ? "" : move.san.endsWith("#") ? "checkmate" : `${scoreText(move.score)} for White`;
  byId("status").replaceChildren(html("b", { class: move?.mark ? VERDICTS[move.mark] : "" }, name), ` ${score}`);
  byId("verdict").replaceChildren(verdict(move), " ", html("q", {}, move?.comment ?? ""));
  graph.point(index, `${name} ${score}`);
  markCurrentMove(byId("moves"), index);
  setIdle(back, index < 0);
  setIdle(forward, index === game.moves.length - 1);

  const [shown, subject] = [game, move ?? game.moves[0]];
  tree.release();
  if (!subject) return tree.say(game.error ? `Not reviewed: ${game.error}` : "This game has no moves.");
  if (!subject.tree) return tree.say("A null move is not searched.");
  const analysis = await unpack(subject.tree);
  if (shown === game && index === current) tree.show(analysis, subject.uci);
}

/** @param {ReviewedMove | NullMove | undefined} move */
function verdict(move) {
  if (!move) return ["Event", "Site", "Date"].map((name) => tagOf(game.tags, name)).filter(Boolean).join(" · ");
  if (!move.best) return "A null move: the side to move passes.";
  if (move.uci === move.best.uci) return "Candor’s choice too.";
  const cost = `${counted(Math.round(move.lost), "point")} of winning chances`;
  if (move.mark) return `${capitalised(VERDICTS[move.mark])}: it gives up ${cost}. ${move.best.san} was better.`;
  return move.lost < 0.5 ? `About as good as ${move.best.san}.` : `Candor prefers ${move.best.san}, by ${cost}.`;
}

const chooser = html("select", { "aria-label": "Game" });
for (const listed of games) {
  const result = listed.error ? "(not reviewed)" : tagOf(listed.tags, "Result");
  chooser.append(html("option", {}, `${listed.number}. ${player(listed, "white")} – ${player(listed, "black")}  ${result}`));
}
chooser.addEventListener("change", () => showGame(chooser.selectedIndex));
byId("games").append(chooser);
byId("flip").before(back, forward);
byId("flip").addEventListener("click", () => board.flip());
onKeys(document.body, {
  ArrowLeft: () => showMove(current - 1),
  ArrowRight: () => showMove(current + 1),
  Home: () => showMove(-1),
  End: () => showMove(game.moves.length - 1),
});
if (game) showGame(0);
