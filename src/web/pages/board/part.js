// The page's board.

import { turnAfter } from "../model/game.js";
import { gradeOf } from "../model/marks.js";
import { asLegal } from "../model/position.js";
import { rowsOf } from "../model/results.js";
import { movesOnOffer, sceneOf } from "../model/scene.js";
import { gameOf, viewOf } from "../model/shown.js";
import { reversed, valueText } from "../model/wording.js";
import { byId, onChange, onPress } from "../shell/dom.js";
import { Board } from "./board.js";
import { BoardInput } from "./input.js";

/** @type {Part} */
export function boardPart(act, now) {
  const board = new Board(byId("board"));
  let [wasDragged, last] = [false, ""];
  const input = now().page === "explain" ? null : new BoardInput(board, (move, dragged) => {
    wasDragged = dragged;
    if (now().lesson) {
      // A wrong try leaves the position as it was, so the piece is put down here.
      input?.offer((movesOnOffer(now()) ?? []).map(asLegal));
      act("attempt", move.uci);
    } else {
      act("move", move);
    }
    wasDragged = false;
  }, (uci) => act("pick", uci));
  onPress("flip", () => act("flip"));

  const face = onChange((/** @type {Side} */ side) => board.face(side));
  /** @type {(moves: (Step | LegalMove)[] | undefined, mode: Mode) => void} */
  const offer = onChange((moves) => {
    input?.offer((moves ?? []).map((move) => ("from" in move ? move : asLegal(move))));
  });
  const hint = onChange((/** @type {Row[] | undefined} */ rows, /** @type {Side} */ mover) => {
    input?.hint(new Map(rows?.map((row) => [row.uci, { text: valueText(mover === "white" ? row : reversed(row)), grade: gradeOf(row, rows[0]) }])));
  });
  return (state) => {
    const [game, { mode, at, facing }] = [gameOf(state), viewOf(state)];
    face(facing);
    board.show(sceneOf(state));
    if (last === `${game.id} ${game.nodes[at].parent}` && at && !wasDragged && !state.lesson) board.slide();
    last = `${game.id} ${at}`;
    offer(movesOnOffer(state), mode);
    hint(mode === "analyse" ? rowsOf(state) : undefined, turnAfter(game, at));
  };
}
