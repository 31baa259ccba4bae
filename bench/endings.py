"""Mates a bare king without tablebases, against a peer's defence. Usage: endings.py CANDOR

Each ending is played from ENDINGS random starts (20), at a tenth of a second a move.
"""

import itertools
import random
import sys
from collections.abc import Iterator

import chess
from chess.engine import Limit

from engines import Engine, count, play_out, require, setting
from tablebases import random_position

MATERIALS = ["KQvK", "KRvK", "KBBvK", "KBNvK"]
EACH_MOVE = Limit(time=0.1)


def won_starts(material: str, rng: random.Random) -> Iterator[chess.Board]:
    """The strong side is to move, with nothing near enough to the bare king to be trapped by it."""
    while True:
        board = random_position(material, rng)
        own, bare = board.occupied_co[board.turn], board.occupied_co[not board.turn]
        is_safe = all(chess.square_distance(square, chess.lsb(bare)) > 2 for square in chess.SquareSet(own))
        if own.bit_count() > 1 and is_safe and not board.is_insufficient_material():
            yield board


def moves_to_mate(attacker: Engine, defender: Engine, start: chess.Board) -> int | None:
    def choose(board: chess.Board) -> chess.Move:
        engine = attacker if board.turn == start.turn else defender
        return engine.search(board, EACH_MOVE).move

    for engine in (attacker, defender):
        engine.new_game()
    end = play_out(start, choose)
    return (len(end.move_stack) + 1) // 2 if end.is_checkmate() else None


def main() -> int:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    rng, games, misses = random.Random(count("SEED", 1)), count("ENDINGS", 20), 0
    with Engine(require(sys.argv[1])) as candor, Engine(require(setting("OPPONENT", "stockfish"))) as peer:
        for material in MATERIALS:
            lengths = []
            for start in itertools.islice(won_starts(material, rng), games):
                if length := moves_to_mate(candor, peer, start):
                    lengths.append(length)
                else:
                    print(f"not mated: {start.fen()}")
            misses += games - len(lengths)
            longest = max(lengths, default=0)
            print(f"{material}: {len(lengths)} of {games} mated, in at most {longest} moves", flush=True)
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main())
