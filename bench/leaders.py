"""Checks that a confident table is not led by a bad move. Usage: leaders.py CANDOR

Gives a bare `go` to POSITIONS positions (300) of the games of marks.py.
GAMES, PGN, SEED, JUDGE and NODES are as there.
"""

import random
import sys
from collections.abc import Iterator
from pathlib import Path

import chess
import chess.pgn

from engines import Engine, count, require
from judge import Judge
from samples import club_games

CONFIDENT = 0.8
PAWN = 100
TARGET = 0.01


def positions(pgn: Path) -> Iterator[chess.Board]:
    with pgn.open(encoding="utf-8-sig", errors="replace") as file:
        while game := chess.pgn.read_game(file):
            for node in game.mainline():
                # With one legal move, the leader cannot be wrong.
                if (board := node.board()).legal_moves.count() > 1:
                    yield board


def main() -> int:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    candor = require(sys.argv[1])
    boards = list(positions(club_games(candor)))
    random.Random(count("SEED", 1)).shuffle(boards)
    last: list[bool] = []
    earlier: list[bool] = []
    with Engine(candor) as engine, Judge() as judge:
        for board in boards[: count("POSITIONS", 300)]:
            printed = engine.new_game().search(board).tables
            for number, (depth, confidence, scores) in enumerate(printed, 1):
                if confidence >= CONFIDENT:
                    leader = next(iter(scores))
                    best, own = judge.scores(board, leader)
                    is_behind = best - own >= PAWN
                    (last if number == len(printed) else earlier).append(is_behind)
                    if is_behind:
                        print(f"{board.fen()}: {leader} at depth {depth}, {confidence}: {own} against {best}")
    print(f"\nWith a confidence of {CONFIDENT} or more, the leader is a pawn behind (target {TARGET:.0%}):")
    for name, faults in [("last", last), ("earlier", earlier)]:
        print(f"in {sum(faults)} of {len(faults)} {name} tables")
    return 0 if all(faults and sum(faults) <= TARGET * len(faults) for faults in (last, earlier)) else 1


if __name__ == "__main__":
    sys.exit(main())
