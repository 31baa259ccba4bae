"""Holds the marks, reasons and scores of `candor review` against a judge's. Usage: marks.py CANDOR

Reviews GAMES games (40) between players of UCI_Elo 1200 to 2000, or those of the file PGN. REVIEW holds
further arguments for the review, such as `--nodes 300000`. JUDGE (stockfish) searches NODES nodes (1000000).
Games and the judge's answers are kept in target/judged, so a run that is cut short can be continued.
"""

import json
import random
import statistics
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from math import exp
from pathlib import Path
from typing import Any

import chess
import chess.pgn

from engines import ROOT, Engine, count, last_score, require, setting
from judge import as_number
from tablebases import best_move

KEPT = ROOT / "target" / "judged"
RATINGS = range(1200, 2001, 100)
MOST_PLIES = 120
# A move is plainly fine if the judge, with this part of its nodes, and Candor both see it lose so little.
GLANCE_PARTS = 30
PLAINLY_FINE = 4
# A mark of ? or ?? is deserved from the first loss on, and owed from the second.
DESERVED, OWED = 7, 13
FAULTY_MOVES = 300
LEVEL = 300
VAGUE_KINDS = ("standing", "equal")


@dataclass
class Case:
    """A reviewed move. The scores are White's before it, and the loss is in points of winning chances."""

    fen: str
    review: dict[str, Any]
    own_score: int
    judged_score: int
    judged_loss: float

    @property
    def is_marked(self) -> bool:
        return self.review["mark"] in ("?", "??")


class Judge:
    """Asks each question once, over all runs."""

    def __init__(self, engine: Engine, kept: Path) -> None:
        self.engine, self.kept = engine, kept
        lines = kept.read_text().splitlines() if kept.exists() else []
        self.answers: dict[str, tuple[str, int]] = dict(
            json.loads(line) for line in lines if line.endswith("]]")
        )

    def ask(self, board: chess.Board, limits: str) -> tuple[str, int]:
        """The best move and its score."""
        since_zeroing = board.copy(stack=board.halfmove_clock)
        moves = " ".join(move.uci() for move in since_zeroing.move_stack)
        question = f"position fen {since_zeroing.root().fen()} moves {moves}\ngo {limits}"
        if question not in self.answers:
            output = self.engine.ask(f"ucinewgame\n{question}", "bestmove")
            self.answers[question] = output[-1].split()[1], as_number(*last_score(output))
            with self.kept.open("a") as file:
                file.write("\n" + json.dumps([question, self.answers[question]]))
        return self.answers[question]

    def weigh(self, board: chess.Board, played: str, nodes: int) -> tuple[int, float]:
        """The position's score for the side to move, and the points that the move loses."""
        best, score = self.ask(board, f"nodes {nodes}")
        own = score if best == played else self.ask(board, f"nodes {nodes} searchmoves {played}")[1]
        return score, max(0, chances(score) - chances(own))


def chances(centipawns: int) -> float:
    return 100 / (1 + exp(-0.00368208 * max(-1000, min(1000, centipawns))))


def number(score: dict[str, int]) -> int:
    [(kind, value)] = score.items()
    return as_number(kind, value)


def rated_games(candor: str, games: int, seed: int) -> Path:
    path, rng = KEPT / f"rated-{games}-{seed}.pgn", random.Random(seed)
    if not path.exists():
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


def cases(judge: Judge, game: dict[str, Any], nodes: int) -> Iterator[Case]:
    board, before = chess.Board(game["fen"]), game["start"]
    for move in game["moves"]:
        score, loss = judge.weigh(board, move["uci"], nodes // GLANCE_PARTS)
        if move["mark"] in ("?", "??") or max(loss, move["lost"]) >= PLAINLY_FINE:
            score, loss = judge.weigh(board, move["uci"], nodes)
        yield Case(board.fen(), move, number(before["score"]), score if board.turn else -score, loss)
        board.push_uci(move["uci"])
        before = move


def share(name: str, verdicts: list[bool], target: float) -> tuple[bool, str]:
    part = statistics.fmean(verdicts or [0])
    return part >= target, f"{name}: {sum(verdicts)} of {len(verdicts)}, {part:.0%} (target {target:.0%})"


def verdicts(all_cases: list[Case], start_score: int) -> Iterator[tuple[bool, str]]:
    faulty = sum(case.judged_loss >= DESERVED for case in all_cases)
    yield faulty >= FAULTY_MOVES, f"{faulty} of {len(all_cases)} moves lose {DESERVED} points or more"
    yield share("marks deserved", [case.judged_loss >= DESERVED for case in all_cases if case.is_marked], 0.9)
    yield share(
        "marks given where owed", [case.is_marked for case in all_cases if case.judged_loss >= OWED], 0.9
    )
    blunders = [case.review for case in all_cases if case.review["mark"] == "??"]
    yield share(
        "blunders with a reason", [move["reason"]["kind"] not in VAGUE_KINDS for move in blunders], 0.7
    )
    for phase in ("opening", "middlegame", "ending"):
        level = [
            case for case in all_cases if case.review["phase"] == phase and abs(case.judged_score) <= LEVEL
        ]
        # One mate that the judge did not see would outweigh all the rest.
        own = [max(-3 * LEVEL, min(3 * LEVEL, case.own_score)) for case in level]
        theirs = [case.judged_score for case in level]
        slope = (
            statistics.linear_regression(theirs, own, proportional=True).slope
            if sum(map(bool, theirs)) > 1
            else 0
        )
        yield 0.8 <= slope <= 1.25, f"slope in the {phase}: {slope:.2f}, over {len(level)} positions"
    yield 10 <= start_score <= 45, f"the start position: {start_score / 100:+.2f}"


def main() -> int:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    candor, program = require(sys.argv[1]), require(setting("JUDGE", "stockfish"))
    KEPT.mkdir(parents=True, exist_ok=True)
    pgn = setting("PGN") or rated_games(candor, count("GAMES", 40), count("SEED", 1))
    games = json.loads(
        subprocess.check_output([candor, "review", pgn, "--json", *setting("REVIEW").split()])
    )["games"]
    with Engine(program) as engine:
        judge, nodes = Judge(engine, KEPT / f"{Path(program).stem}-answers.jsonl"), count("NODES", 1_000_000)
        all_cases = [case for game in games for case in cases(judge, game, nodes)]
    for case in all_cases:
        if case.judged_loss < DESERVED if case.is_marked else case.judged_loss >= OWED:
            move = f"{case.fen}: {case.review['san']}"
            print(f"{move} loses {case.review['lost']}, and by the judge {case.judged_loss:.1f}")
    with Engine(candor) as engine:
        start_score = last_score(engine.ask("position startpos\ngo", "bestmove"))[1]
    results = list(verdicts(all_cases, start_score))
    print("", *(f"{'ok  ' if is_met else 'MISS'} {text}" for is_met, text in results), sep="\n")
    return 0 if all(is_met for is_met, _ in results) else 1


if __name__ == "__main__":
    sys.exit(main())
