"""Holds the marks, reasons and scores of `candor review` against a judge's. Usage: marks.py CANDOR

Reviews GAMES games (40) between players of UCI_Elo 1200 to 2000, or those of the file PGN. REVIEW holds
further arguments for the review, such as `--nodes 300000`. JUDGE (stockfish) searches NODES nodes (1000000).
SEED (1) names the games and chooses their ratings.
"""

import json
import statistics
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from math import exp
from typing import Any

import chess
from chess.engine import Cp, Mate

from engines import Engine, as_number, require, setting
from judge import Judge
from samples import club_games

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


def weigh(judge: Judge, board: chess.Board, played: str, parts: int = 1) -> tuple[int, float]:
    """The position's score for the side to move, and the points that the move loses."""
    best, own = judge.scores(board, played, parts)
    return best, max(0, chances(best) - chances(own))


def chances(centipawns: int) -> float:
    return 100 / (1 + exp(-0.00368208 * max(-1000, min(1000, centipawns))))


def number(score: dict[str, int]) -> int:
    [(kind, value)] = score.items()
    return as_number(Cp(value) if kind == "cp" else Mate(value))


def cases(judge: Judge, game: dict[str, Any]) -> Iterator[Case]:
    board, before = chess.Board(game["fen"]), game["start"]
    for move in game["moves"]:
        score, loss = weigh(judge, board, move["uci"], GLANCE_PARTS)
        if move["mark"] in ("?", "??") or max(loss, move["lost"]) >= PLAINLY_FINE:
            score, loss = weigh(judge, board, move["uci"])
        yield Case(board.fen(), move, number(before["score"]), score if board.turn else -score, loss)
        board.push_uci(move["uci"])
        before = move


def share(name: str, verdicts: list[bool], target: float) -> tuple[bool, str]:
    part = statistics.fmean(verdicts or [0])
    return part >= target, f"{name}: {sum(verdicts)} of {len(verdicts)}, {part:.0%} (target {target:.0%})"


def verdicts(all_cases: list[Case], start_score: int) -> Iterator[tuple[bool, str]]:
    faulty = sum(case.judged_loss >= DESERVED for case in all_cases)
    yield faulty >= FAULTY_MOVES, f"{faulty} of {len(all_cases)} moves lose {DESERVED} points or more"
    yield share(
        "marks deserved", [case.judged_loss >= DESERVED for case in all_cases if case.is_marked], 0.92
    )
    yield share(
        "marks given where owed", [case.is_marked for case in all_cases if case.judged_loss >= OWED], 0.92
    )
    for mark, target in (("??", 0.95), ("?", 0.8)):
        kinds = [case.review["reason"]["kind"] for case in all_cases if case.review["mark"] == mark]
        yield share(f"{mark} with a concrete reason", [kind not in VAGUE_KINDS for kind in kinds], target)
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
    candor = require(sys.argv[1])
    review = [candor, "review", str(club_games(candor)), "--json", *setting("REVIEW").split()]
    games = json.loads(subprocess.check_output(review))["games"]
    with Judge() as judge:
        all_cases = [case for game in games for case in cases(judge, game)]
    for case in all_cases:
        if case.judged_loss < DESERVED if case.is_marked else case.judged_loss >= OWED:
            move = f"{case.fen}: {case.review['san']}"
            print(f"{move} loses {case.review['lost']}, and by the judge {case.judged_loss:.1f}")
    with Engine(candor) as engine:
        start_score = as_number(engine.search(chess.Board()).score)
    results = list(verdicts(all_cases, start_score))
    print("", *(f"{'ok  ' if is_met else 'MISS'} {text}" for is_met, text in results), sep="\n")
    return 0 if all(is_met for is_met, _ in results) else 1


if __name__ == "__main__":
    sys.exit(main())
