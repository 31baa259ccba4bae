"""How good a one-second table is: its leader's loss, and its order of moves. Usage: ordering.py CANDOR

Beside it stand the same engine without tables, a peer's MultiPV and, if BASELINE names one, another build.
"""

import itertools
import re
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from statistics import fmean

from engines import Engine, require, setting
from judge import Scores, as_number, judged
from runner import parse_options

LEAST_GAP = 30
MOST_BEHIND = 200


def last_table(output: str) -> tuple[int, Scores]:
    depth, entries = re.findall(r"roots ply=(\d+) confidence=\S+ (.*)", output)[-1]
    pairs = re.findall(r"(\w+)=(#?)(-?\d+)", entries)
    return int(depth), {move: as_number("mate" if mate else "cp", int(value)) for move, mate, value in pairs}


def last_lines(output: str) -> tuple[int, Scores]:
    """Each move's last score, and the depth that all of them reached."""
    lines = re.findall(r"info depth (\d+) .*?score (cp|mate) (-?\d+) .*? pv (\w+)", output)
    depths = {move: int(depth) for depth, _, _, move in lines}
    return min(depths.values()), {move: as_number(kind, int(value)) for _, kind, value, move in lines}


def last_depth(output: str) -> tuple[int, Scores]:
    return int(re.findall(r"info depth (\d+)", output)[-1]), {}


def marks(truth: Scores, shown: Scores) -> Iterator[bool]:
    """Whether each pair that counts is in the right order. A tie is not."""
    best = max(truth.values())
    for better, worse in itertools.permutations(truth, 2):
        if truth[better] - truth[worse] >= LEAST_GAP and best - truth[better] <= MOST_BEHIND:
            yield shown[better] > shown[worse]


@dataclass
class Side:
    name: str
    program: str
    options: dict[str, str]
    go: str
    read: Callable[[str], tuple[int, Scores]]

    def measure(self, truths: dict[str, dict[str, Scores]]) -> str:
        depths, right, losses = [], list[bool](), {kind: list[int]() for kind in truths}
        with Engine(self.program) as engine:
            engine.configure(self.options)
            for kind, positions in truths.items():
                for fen, truth in positions.items():
                    engine.ask(f"ucinewgame\nposition fen {fen}\nisready", "readyok")
                    output = engine.ask(self.go, "bestmove")
                    depth, shown = self.read("\n".join(output))
                    depths.append(depth)
                    right += marks(truth, shown) if shown else []
                    losses[kind].append(min(max(truth.values()) - truth[output[-1].split()[1]], MOST_BEHIND))
        by_kind = ", ".join(f"{kind} {fmean(lost):.1f}" for kind, lost in losses.items())
        order = f"; {fmean(right):.2%} of {len(right)} pairs in order" if right else ""
        return (
            f"{self.name}: the leader loses {fmean(itertools.chain(*losses.values())):.1f} cp ({by_kind}) "
            f"in {len(depths)} positions, at a mean depth of {fmean(depths):.1f}{order}"
        )


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    candor, peer = require(sys.argv[1]), require(setting("OPPONENT", "stockfish"))
    truths = judged(candor, require(setting("JUDGE", peer)))
    options = parse_options(setting("OPTIONS"))
    sides = [
        Side("Candor", candor, options, "go", last_table),
        Side("Candor, RootScores Off", candor, options | {"RootScores": "Off"}, "go", last_depth),
        Side(f"{peer}, MultiPV 256", peer, {"MultiPV": "256"}, "go movetime 1000", last_lines),
    ]
    if base := setting("BASELINE"):
        sides.append(Side(base, require(base), {}, "go", last_table))
    for side in sides:
        print(side.measure(truths), flush=True)


if __name__ == "__main__":
    main()
