"""An outside engine's long searches. They are kept in target/judged, so a run that is cut short can go on."""

import json
from pathlib import Path

import chess
from chess.engine import Limit

from engines import ROOT, Engine, as_number, count, require, setting

KEPT = ROOT / "target" / "judged"


class Judge(Engine):
    """JUDGE (stockfish), with NODES nodes for each question. It is asked each once, over all runs."""

    def __init__(self, usual_nodes: int = 1_000_000) -> None:
        program = require(setting("JUDGE", "stockfish"))
        super().__init__(program)
        self.name, self.nodes = Path(program).stem, count("NODES", usual_nodes)
        KEPT.mkdir(parents=True, exist_ok=True)
        self.kept = KEPT / f"{self.name}-answers.jsonl"
        lines = self.kept.read_text().splitlines() if self.kept.exists() else []
        self.answers: dict[str, tuple[str, int]] = dict(json.loads(it) for it in lines if it.endswith("]]"))

    def ask(self, board: chess.Board, only: str = "", parts: int = 1) -> tuple[str, int]:
        """The best move, or `only`, and its score for the mover. The nodes are divided by `parts`."""
        board, nodes = board.copy(stack=board.halfmove_clock), self.nodes // parts
        question = " ".join(map(str, [board.root().fen(), *board.move_stack, nodes, only]))
        if question not in self.answers:
            search = self.new_game().search(board, Limit(nodes=nodes), only)
            self.answers[question] = search.move.uci(), as_number(search.score)
            with self.kept.open("a") as file:
                file.write("\n" + json.dumps([question, self.answers[question]]))
        return self.answers[question]

    def scores(self, board: chess.Board, move: str, parts: int = 1) -> tuple[int, int]:
        """The best move's score and this one's."""
        best, score = self.ask(board, parts=parts)
        return score, score if best == move else self.ask(board, move, parts)[1]
