"""A judge's long searches of single moves, and the games of club players to put before it.

Both are kept in target/judged, so a run that is cut short can be continued.
"""

import json
import random
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import chess
import chess.pgn

from engines import Engine, count, last_score, require, setting
from judge import KEPT, as_number
from tablebases import best_move, position_command

RATINGS = range(1200, 2001, 100)
MOST_PLIES = 120


class Umpire:
    """Asks each question once, over all runs."""

    def __init__(self, engine: Engine, kept: Path) -> None:
        self.engine, self.kept, self.nodes = engine, kept, count("NODES", 1_000_000)
        lines = kept.read_text().splitlines() if kept.exists() else []
        self.answers: dict[str, tuple[str, int]] = dict(
            json.loads(line) for line in lines if line.endswith("]]")
        )

    def ask(self, board: chess.Board, limits: str) -> tuple[str, int]:
        """The best move and its score."""
        since_zeroing = board.copy(stack=board.halfmove_clock)
        question = f"{position_command(since_zeroing)}\ngo {limits}"
        if question not in self.answers:
            output = self.engine.ask(f"ucinewgame\n{question}", "bestmove")
            self.answers[question] = output[-1].split()[1], as_number(*last_score(output))
            with self.kept.open("a") as file:
                file.write("\n" + json.dumps([question, self.answers[question]]))
        return self.answers[question]

    def scores(self, board: chess.Board, move: str, parts: int = 1) -> tuple[int, int]:
        """The best move's score and this one's, for the mover. The nodes are divided by `parts`."""
        limit = f"nodes {self.nodes // parts}"
        best, score = self.ask(board, limit)
        return score, score if best == move else self.ask(board, f"{limit} searchmoves {move}")[1]


@contextmanager
def umpire() -> Iterator[Umpire]:
    program = require(setting("JUDGE", "stockfish"))
    KEPT.mkdir(parents=True, exist_ok=True)
    with Engine(program) as engine:
        yield Umpire(engine, KEPT / f"{Path(program).stem}-answers.jsonl")


def club_games(candor: str) -> Path:
    """The file PGN, or else GAMES games that Candor plays."""
    if given := setting("PGN"):
        return Path(given)
    games, seed = count("GAMES", 40), count("SEED", 1)
    path, rng = KEPT / f"rated-{games}-{seed}.pgn", random.Random(seed)
    if not path.exists():
        KEPT.mkdir(parents=True, exist_ok=True)
        with Engine(candor) as engine:
            path.write_text(
                "".join(f"{rated_game(engine, rng.choices(RATINGS, k=2))}\n\n" for _ in range(games))
            )
    return path


def rated_game(engine: Engine, ratings: list[int]) -> chess.pgn.Game:
    board = chess.Board()
    while board.ply() < MOST_PLIES and not (board.is_game_over() or board.is_repetition()):
        engine.configure({"UCI_LimitStrength": "true", "UCI_Elo": ratings[board.ply() % 2]})
        board.push(best_move(engine, board, "movetime 1000"))
    game = chess.pgn.Game.from_board(board)
    game.headers.update(White=str(ratings[0]), Black=str(ratings[1]))
    return game
