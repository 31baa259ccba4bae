"""Plays Candor against itself with a bare `go`, and reports depth, time and confidence.

Usage: budget.py CANDOR
"""

import statistics
import sys
import time
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import chess

from engines import Engine, count, openings, require


class Search(NamedTuple):
    plies: int
    seconds: float
    confidence: float


def play(engine: Engine, fen: str) -> Iterator[Search]:
    board = chess.Board(fen)
    engine.new_game()
    while not board.is_game_over(claim_draw=True):
        started = time.perf_counter()
        search = engine.search(board)
        seconds, last = time.perf_counter() - started, search.tables[-1]
        yield Search(last.plies, seconds, last.confidence)
        board.push(search.move)


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    candor, moves = require(sys.argv[1]), max(2, count("MOVES", 782))
    fens = openings(candor, moves // 10 + 1, count("SEED", 1))
    with Engine(candor) as engine:
        searches = list(islice((search for fen in fens for search in play(engine, fen)), moves))
    plies, seconds, confidences = zip(*searches, strict=True)
    deciles = statistics.quantiles(confidences, n=10, method="inclusive")
    print(f"{len(searches)} moves")
    print(f"plies of the last table: least {min(plies)}, median {statistics.median(plies):g}")
    print(f"seconds: mean {statistics.fmean(seconds):.3f}, most {max(seconds):.3f}")
    print(f"confidence: 10th percentile {deciles[0]:.2f}, median {deciles[4]:.2f}, 90th {deciles[8]:.2f}")


if __name__ == "__main__":
    main()
