"""Checks the UCI_Elo dial by matches. Usage: ratings.py CANDOR [steps | anchors]

Steps: each rating must beat the one 400 below it.
Anchors: each rating must play within 100 of Stockfish at the same UCI_Elo.
GAMES, TC, BOOK, CONCURRENCY and OPPONENT work as for `make match`.
"""

import statistics
import sys
from collections.abc import Iterator
from dataclasses import replace

import results
from engines import require, setting
from matches import between
from runner import Match, Player

STEP = 400
STEPS = (1000, 1400, 1800, 2200, 2600)
ANCHORS = (1500, 2000, 2500)
TOLERANCE = 100


def rated(name: str, program: str, rating: int) -> Player:
    return Player(f"{name}{rating}", program, {"UCI_LimitStrength": "true", "UCI_Elo": str(rating)})


def to_the_end(first: Player, second: Player, games: int, time_control: str) -> Match:
    # Weakened players throw away won games, so no score may call one.
    return replace(between(first, second, games, time_control), adjudicate=False)


def measure(match: Match) -> float:
    """The first player's lead in Elo. The opponent's forfeits do not count."""
    name = match.first.name
    if not match.play():
        sys.exit(f"error: the match in {match.pgn} failed")
    print(results.summary(match.pgn, name), flush=True)
    games = [game for game in results.read(match.pgn) if not (game.is_forfeit and game.points(name) == 1)]
    if not games:
        sys.exit(f"error: no game in {match.pgn} counts")
    return results.elo(statistics.fmean(game.points(name) for game in games))


def steps(candor: str) -> Iterator[tuple[bool, str]]:
    for rating in STEPS:
        players = rated("Candor", candor, rating), rated("Candor", candor, rating - STEP)
        # Long enough that nodes, not the clock, end each search.
        lead = measure(to_the_end(*players, 20, "30+0.3"))
        yield lead > 0, f"{rating} against {rating - STEP}: {lead:+.0f} Elo"


def anchors(candor: str) -> Iterator[tuple[bool, str]]:
    stockfish = require(setting("OPPONENT", "stockfish"))
    for rating in ANCHORS:
        players = rated("Candor", candor, rating), rated("Stockfish", stockfish, rating)
        lead = measure(to_the_end(*players, 120, "5+0.05"))
        yield abs(lead) <= TOLERANCE, f"{rating} against Stockfish at {rating}: {lead:+.0f} Elo"


def main() -> int:
    kinds = {"steps": steps, "anchors": anchors}
    chosen = sys.argv[2:] or list(kinds)
    if len(sys.argv) < 2 or not set(chosen) <= set(kinds):
        sys.exit(__doc__)
    verdicts = [verdict for kind in chosen for verdict in kinds[kind](require(sys.argv[1]))]
    print("", *(f"{'ok  ' if is_met else 'MISS'} {text}" for is_met, text in verdicts), sep="\n")
    return 0 if all(is_met for is_met, _ in verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
