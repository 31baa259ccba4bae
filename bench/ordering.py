"""How good a one-second table is: its leader's loss, and its order of moves. Usage: ordering.py CANDOR

Beside it stand the same engine without tables, a peer's MultiPV and, if BASELINE names one, another build.
JUDGE searches each move alone with NODES (200000). The leader's loss is how far the move played lies behind
the judge's best, up to 200 centipawns. A pair counts if its moves differ by 30, and one is within 200 of it.
"""

import itertools
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from statistics import fmean

import chess
from chess.engine import Limit

from engines import Engine, Search, as_number, require, setting
from judge import Judge
from runner import parse_options
from samples import positions

Scores = dict[str, int]

LEAST_GAP = 30
MOST_BEHIND = 200
# Every move gets a part of the judge's nodes, and then the few near the best get them all.
SHORT_PARTS = 6
CONTENDERS = 6
CONTENDER_GAP = 80


def judged(judge: Judge, board: chess.Board) -> Scores:
    best, _ = judge.ask(board)
    scores = {move.uci(): judge.ask(board, move.uci(), SHORT_PARTS)[1] for move in board.legal_moves}
    ranked = sorted(scores, key=lambda move: (move != best, -scores[move]))[:CONTENDERS]
    near = [move for move in ranked if scores[best] - scores[move] <= CONTENDER_GAP]
    return scores | {move: judge.ask(board, move)[1] for move in near}


def last_scores(search: Search, has_every_line: bool) -> tuple[int, Scores]:
    """The depth that all moves reached, and each one's last score. One line alone gives only its depth."""
    if search.tables:
        table = search.tables[-1]
        return table.plies, {move: as_number(score) for move, score in table.scores.items()}
    if not has_every_line:
        return search.lines[-1]["depth"], {}
    last = {line["pv"][0].uci(): line for line in search.lines}
    return min(it["depth"] for it in last.values()), {
        move: as_number(line["score"].relative) for move, line in last.items()
    }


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
    limit: Limit = field(default_factory=Limit)
    lines: int | None = None

    def measure(self, truths: dict[str, dict[str, Scores]]) -> str:
        depths, right, losses = [], list[bool](), {kind: list[int]() for kind in truths}
        with Engine(self.program) as engine:
            engine.configure(self.options)
            for kind, judgements in truths.items():
                for fen, truth in judgements.items():
                    search = engine.new_game().search(chess.Board(fen), self.limit, lines=self.lines)
                    depth, shown = last_scores(search, self.lines is not None)
                    depths.append(depth)
                    right += marks(truth, shown) if shown else []
                    losses[kind].append(min(max(truth.values()) - truth[search.move.uci()], MOST_BEHIND))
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
    with Judge(200_000) as judge:
        chosen = positions(candor, judge).items()
        truths = {kind: {fen: judged(judge, chess.Board(fen)) for fen in fens} for kind, fens in chosen}
    options = parse_options(setting("OPTIONS"))
    sides = [
        Side("Candor", candor, options),
        Side("Candor, RootScores Off", candor, options | {"RootScores": "Off"}),
        Side(f"{peer}, MultiPV 256", peer, {}, Limit(time=1), 256),
    ]
    if base := setting("BASELINE"):
        sides.append(Side(base, require(base), {}))
    for side in sides:
        print(side.measure(truths), flush=True)


if __name__ == "__main__":
    main()
