"""How well a one-second table orders moves, beside a peer's MultiPV. Usage: ordering.py CANDOR

Both are judged against a long search of each move by the peer, which is kept for the next run.
"""

import itertools
import json
import re
import statistics
import sys
from collections.abc import Iterator
from pathlib import Path

import chess

from engines import ROOT, Engine, count, last_score, openings, require, setting
from runner import parse_options

Scores = dict[str, int]

GO = "go movetime 1000"
MATE = 100_000
LEAST_GAP = 30
MOST_BEHIND = 200
MIDDLEGAME_PLY = 30
MIDDLEGAME_PIECES = 20
LEVEL_SCORE = 150


def as_number(kind: str, value: int) -> int:
    return value if kind == "cp" else (MATE if value > 0 else -MATE) - value


def middlegames(judge: Engine, starts: list[str]) -> Iterator[chess.Board]:
    """The level ones among the positions that the judge's quick games reach."""
    for fen in starts:
        board, score = chess.Board(fen), 0
        judge.send("ucinewgame")
        while board.ply() < MIDDLEGAME_PLY and abs(score) <= LEVEL_SCORE and not board.is_game_over():
            lines = judge.ask(f"position fen {board.fen()}\ngo depth 6", "bestmove")
            score = as_number(*last_score(lines))
            board.push_uci(lines[-1].split()[1])
        is_full = board.occupied.bit_count() >= MIDDLEGAME_PIECES
        if board.ply() >= MIDDLEGAME_PLY and abs(score) <= LEVEL_SCORE and is_full and not board.is_check():
            yield board


def judged(candor: str, program: str) -> dict[str, Scores]:
    positions, nodes, seed = count("POSITIONS", 40), count("NODES", 200_000), count("SEED", 1)
    kept = ROOT / "target" / "ordering" / f"{Path(program).stem}-{positions}-{nodes}-{seed}.json"
    if not kept.exists():
        truth: dict[str, Scores] = {}
        with Engine(program) as judge:
            for board in itertools.islice(
                middlegames(judge, openings(candor, 20 * positions, seed)), positions
            ):
                judge.send(f"position fen {board.fen()}")
                truth[board.fen()] = {
                    move: as_number(
                        *last_score(judge.ask(f"go nodes {nodes} searchmoves {move}", "bestmove"))
                    )
                    for move in map(chess.Move.uci, board.legal_moves)
                }
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_text(json.dumps(truth))
    return dict(json.loads(kept.read_text()))


def last_table(output: str) -> tuple[int, Scores]:
    depth, entries = re.findall(r"roots ply=(\d+) confidence=\S+ (.*)", output)[-1]
    pairs = re.findall(r"(\w+)=(#?)(-?\d+)", entries)
    return int(depth), {move: as_number("mate" if mate else "cp", int(value)) for move, mate, value in pairs}


def last_lines(output: str) -> tuple[int, Scores]:
    """Each move's last score, and the depth that all of them reached."""
    lines = re.findall(r"info depth (\d+) .*?score (cp|mate) (-?\d+) .*? pv (\w+)", output)
    depths = {move: int(depth) for depth, _, _, move in lines}
    return min(depths.values()), {move: as_number(kind, int(value)) for _, kind, value, move in lines}


def marks(truth: Scores, shown: Scores) -> Iterator[bool]:
    """Whether each pair that counts is in the right order. A tie is not."""
    best = max(truth.values())
    for better, worse in itertools.permutations(truth, 2):
        if truth[better] - truth[worse] >= LEAST_GAP and best - truth[better] <= MOST_BEHIND:
            yield shown[better] > shown[worse]


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    candor, peer = require(sys.argv[1]), require(setting("OPPONENT", "stockfish"))
    truths = judged(candor, require(setting("JUDGE", peer)))
    sides = [(candor, parse_options(setting("OPTIONS")), last_table), (peer, {"MultiPV": "256"}, last_lines)]
    for program, options, read in sides:
        depths, right = [], list[bool]()
        with Engine(program) as engine:
            engine.configure(options)
            for fen, truth in truths.items():
                engine.ask(f"ucinewgame\nposition fen {fen}\nisready", "readyok")
                depth, shown = read("\n".join(engine.ask(GO, "bestmove")))
                depths.append(depth)
                right += marks(truth, shown)
        print(
            f"{program}: {statistics.fmean(right):.2%} of {len(right)} pairs in {len(truths)} positions, "
            f"at a mean depth of {statistics.fmean(depths):.1f}",
            flush=True,
        )


if __name__ == "__main__":
    main()
