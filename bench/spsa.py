"""Tunes the search's numbers by SPSA: many short matches between two opposite nudges of them all.

Usage: spsa.py CANDOR, a build with the feature `tune`. It plays GAMES (20000) at TC (nodes=10000), and ends
with lines for params.rs. After a few thousand games about half of each change is noise, so take a part of it.

PARAMETERS is a regular expression for the start of the names to tune. STATE (target/matches/spsa.json) keeps
the progress. BOOK, OPTIONS, SEED and CONCURRENCY are as for matches.py.
"""

import json
import random
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import results
from engines import count, require, setting
from runner import OUTPUT, Match, Player, parse_options

GAMES_A_STEP = 8
# A nudge must be worth a few Elo to show through the noise of so few games.
NUDGES_IN_RANGE = 5
# The part of a nudge that one more win than losses moves a number, at the start. Much more would
# let noise carry the numbers as far as the games do.
FIRST_RATE = 0.012


@dataclass
class Parameter:
    name: str
    default: int
    least: int
    most: int

    @property
    def nudge(self) -> float:
        return max((self.most - self.least) / NUDGES_IN_RANGE, 0.6)

    def clamped(self, value: float) -> float:
        return min(max(value, self.least), self.most)


def parameters(candor: str) -> list[Parameter]:
    listing = subprocess.run([candor, "spsa"], capture_output=True, text=True, check=False)
    if listing.returncode:
        sys.exit(f"error: {candor} was not built with the feature tune")
    # Neither the clock nor the graded table has a say in games of so many nodes a move.
    wanted = re.compile(setting("PARAMETERS", "(?!time_|graded_)"))
    rows = [line.split(", ") for line in listing.stdout.splitlines() if wanted.match(line)]
    if not rows:
        sys.exit("error: PARAMETERS matches no name in src/core/search/params.rs")
    return [
        Parameter(name, int(default), int(least), int(most)) for name, _, default, least, most, *_ in rows
    ]


def lead(candor: str, first: dict[str, int], second: dict[str, int], seed: int) -> int:
    """The first settings' wins less their losses."""
    common = {"RootScores": "Off"} | parse_options(setting("OPTIONS"))
    one, other = (
        Player(name, candor, common | {key: str(value) for key, value in values.items()})
        for name, values in [("up", first), ("down", second)]
    )
    match = Match(one, other, GAMES_A_STEP, setting("TC", "nodes=10000"), OUTPUT / "spsa-step.pgn", seed=seed)
    match.pgn.unlink(missing_ok=True)
    subprocess.run(match.command(), stdout=subprocess.DEVNULL, check=True)
    return round(sum(2 * game.points(one.name) - 1 for game in results.read(match.pgn)))


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    candor, steps = require(sys.argv[1]), count("GAMES", 20_000) // GAMES_A_STEP
    tuned = parameters(candor)
    OUTPUT.mkdir(parents=True, exist_ok=True)
    saved = Path(setting("STATE", str(OUTPUT / "spsa.json")))
    state = json.loads(saved.read_text() if saved.exists() else '{"steps": 0, "values": {}}')
    values: dict[str, float] = {it.name: it.default for it in tuned} | state["values"]

    for step in range(state["steps"], steps):
        seed = count("SEED", 1) * 1_000_000 + step
        rng = random.Random(seed)
        nudges = {it.name: rng.choice([-it.nudge, it.nudge]) for it in tuned}
        # Rounding at random keeps a small whole number's nudge right on average.
        up, down = (
            {
                it.name: int(it.clamped(values[it.name] + sign * nudges[it.name]) + rng.random())
                for it in tuned
            }
            for sign in (1, -1)
        )
        gain = lead(candor, up, down, seed) * FIRST_RATE * (1 - 0.7 * step / steps)
        values |= {it.name: it.clamped(values[it.name] + gain * nudges[it.name]) for it in tuned}
        partial = saved.with_suffix(".partial")
        partial.write_text(json.dumps({"version": 1, "steps": step + 1, "values": values}, indent=1))
        partial.replace(saved)
        print(f"{(step + 1) * GAMES_A_STEP} of {steps * GAMES_A_STEP} games", end="\r", file=sys.stderr)

    for it in tuned:
        print(f"{it.name} = {round(values[it.name])} in {it.least}..={it.most};")


if __name__ == "__main__":
    main()
