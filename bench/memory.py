"""Watches the memory of one process over many games against itself."""

import chess
from chess.engine import Limit

from engines import Engine, openings, play_out

MOST_GROWTH_MEGABYTES = 1


def stays_flat(candor: str, games: int) -> bool:
    """Whether it has stopped growing after the first tenth of the games."""
    sizes = []
    with Engine(candor) as engine:
        engine.configure({"Threads": 2, "Hash": 16})
        for fen in openings(candor, games, 1):
            engine.new_game()
            play_out(chess.Board(fen), lambda board: engine.search(board, Limit(nodes=500)).move)
            sizes.append(engine.resident_megabytes())
    settled = games // 10
    early, peak = max(sizes[: settled + 1]), max(sizes)
    print(f"resident memory: {early:.1f} MB by game {settled + 1}, at most {peak:.1f} MB by game {games}")
    return peak - early <= MOST_GROWTH_MEGABYTES
