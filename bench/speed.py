"""Candor's speed and memory beside a peer's, in one run. Usage: speed.py CANDOR SHAKMATY_PERFT

The two take turns, so that a change in the machine's load falls on both.
"""

import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

import chess
from chess.engine import INFO_NONE, ConfigMapping, Limit

from engines import Engine, bench_positions, count, piped, require, setting

HASH_MEGABYTES = 16
OPTIONS: ConfigMapping = {"Hash": HASH_MEGABYTES, "Threads": 1, "RootScores": "Off"}
PERFTS = [
    ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", 6),
    ("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1", 5),
    ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1", 7),
]
EACH_SEARCH = Limit(time=0.3)


def row(label: str, ours: float, theirs: float) -> None:
    print(f"{label:<42}{ours:>12.2f}{theirs:>12.2f}{ours / theirs:>9.2f}", flush=True)


def perft(programs: Sequence[str], shakmaty: str, rounds: int) -> None:
    def count_paths(program: str | None, fen: str, depth: int) -> tuple[int, float]:
        if program:
            # `ucinewgame` waits for the count, and start-up is no part of it.
            output, seconds = piped(program, [f"position fen {fen}", f"go perft {depth}", "ucinewgame"])
            return int(output.split()[-1]), seconds - piped(program, ["ucinewgame"])[1]
        started = time.perf_counter()
        return int(
            subprocess.check_output([shakmaty, str(depth), fen]).split()[-1]
        ), time.perf_counter() - started

    paths, seconds = 0, [0.0, 0.0, 0.0]
    for fen, depth in PERFTS:
        runs = [[count_paths(program, fen, depth) for program in (*programs, None)] for _ in range(rounds)]
        counts = {found for run in runs for found, _ in run}
        if len(counts) != 1:
            sys.exit(f"error: the counts differ at depth {depth} of {fen}: {sorted(counts)}")
        paths += counts.pop()
        seconds = [total + min(run[turn][1] for run in runs) for turn, total in enumerate(seconds)]
    ours, peers, shakmatys = (paths / total / 1e6 for total in seconds)
    row("perft, million paths a second", ours, peers)
    row("  the same beside shakmaty", ours, shakmatys)


def search(engines: Sequence[Engine], fens: Sequence[str], threads: int) -> list[float]:
    """Each engine's million nodes a second, by its last report of each search."""
    nodes, seconds = [0, 0], [0.0, 0.0]
    for engine in engines:
        engine.configure({"Threads": threads})
    for fen in fens:
        for turn, engine in enumerate(engines):
            infos = engine.new_game().search(chess.Board(fen), EACH_SEARCH).infos
            last = [info for info in infos if "nodes" in info][-1]
            nodes[turn] += last["nodes"]
            seconds[turn] += last["time"]
    for engine in engines:
        engine.configure(OPTIONS)
    return [total / spent / 1e6 for total, spent in zip(nodes, seconds, strict=True)]


def stop_milliseconds(engine: Engine, fen: str, thinking_seconds: float) -> float:
    with engine.client.analysis(chess.Board(fen), info=INFO_NONE) as running:
        time.sleep(thinking_seconds)
        started = time.perf_counter()
        running.stop()
        running.wait()
        return (time.perf_counter() - started) * 1000


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    programs = [require(sys.argv[1]), require(setting("OPPONENT", "stockfish"))]
    shakmaty, rounds = require(sys.argv[2]), count("ROUNDS", 3)
    fens = bench_positions()[: count("POSITIONS", 1000)]

    print(f"{'':<42}{'Candor':>12}{Path(programs[1]).stem:>12}{'ratio':>9}")
    with ExitStack() as stack:
        engines = [stack.enter_context(Engine(program)) for program in programs]
        for engine in engines:
            engine.configure(OPTIONS)
        perft(programs, shakmaty, rounds)
        one = search(engines, fens, 1)
        row("search, million nodes a second", *one)
        row(f"resident MB with Hash {HASH_MEGABYTES}", *map(Engine.resident_megabytes, engines))
        two = search(engines, fens, 2)
        row("speed of two threads over one", two[0] / one[0], two[1] / one[1])

        engines[0].configure({"RootScores": "Auto"})
        stops = [
            [stop_milliseconds(engine, fens[trial % len(fens)], trial % 20 / 1000) for engine in engines]
            for trial in range(100 * rounds)
        ]
        percentiles = [statistics.quantiles(times, n=100) for times in zip(*stops, strict=True)]
        row("stop to bestmove, median ms", *(cuts[49] for cuts in percentiles))
        row("stop to bestmove, 99th percentile ms", *(cuts[98] for cuts in percentiles))

    starts = [
        [1000 * piped(program, ["uci", "isready"])[1] for program in programs] for _ in range(7 * rounds)
    ]
    row("start, readyok and exit, median ms", *map(statistics.median, zip(*starts, strict=True)))


if __name__ == "__main__":
    main()
