"""The speed and memory of `candor score`, beside a peer that is asked for 256 lines. Usage: score.py CANDOR

Both start each position from a clean state, and take turns on the same positions. The peer is also timed
without `ucinewgame`, which is faster but lets one position's scores depend on those before it.
It needs Linux. It takes OPPONENT, ROUNDS, POSITIONS, PARTS, and CLOCK=cpu for a busy machine.
"""

import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from itertools import cycle, islice, zip_longest
from pathlib import Path

from engines import bench_positions, count, openings, piped, require, searches, setting

# Each depth, and as many positions as take Candor some tenths of a second.
DEPTHS = {1: 1000, 2: 400, 3: 300, 4: 200, 5: 100, 6: 50, 7: 30, 8: 16}
LEAST_LEAD = 2.0
LEAST_SCALING = 1.8
MOST_GROWTH_MEGABYTES = 1.0


def positions(candor: str, number: int) -> list[str]:
    """Openings and the middlegames and endings of `bench` by turns, then more openings. None stands twice."""
    later = bench_positions()
    random.Random(1).shuffle(later)
    return [fen for pair in zip_longest(openings(candor, number, 1), later) for fen in pair if fen]


def processor_seconds() -> float:
    """Of the children that have ended."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def score(candor: str, fens: Sequence[str], depth: int, jobs: int) -> tuple[float, float]:
    """The seconds of a whole run, start-up included, and those of them on a processor."""
    command = [candor, "score", "--depth", str(depth), "--jobs", str(jobs)]
    with tempfile.TemporaryFile() as source, tempfile.TemporaryFile() as sink:
        source.write("\n".join(fens).encode())
        source.seek(0)
        before, started = processor_seconds(), time.perf_counter()
        subprocess.run(command, stdin=source, stdout=sink, stderr=subprocess.DEVNULL, check=True)
        return time.perf_counter() - started, processor_seconds() - before


def scrape(peer: str, fens: Sequence[str], depth: int, clears: bool) -> tuple[float, float]:
    """The same for the peer, but without its start-up. Its output is read and not parsed."""

    def ask(fens: Sequence[str]) -> tuple[float, float]:
        before = processor_seconds()
        _, passed = piped(peer, searches(fens, depth, "MultiPV value 256", clears))
        return passed, processor_seconds() - before

    (passed, used), (idle, idly_used) = ask(fens), ask([])
    return passed - idle, used - idly_used


def peak_megabytes(candor: str, fens: Sequence[str], number: int) -> float:
    """Asked of Linux once the last answer has come, while the process still waits for more."""
    command = [candor, "score", "--depth", "1"]
    with tempfile.NamedTemporaryFile("w") as source:
        source.writelines(f"{fen}\n" for fen in islice(cycle(fens), number))
        source.flush()
        pipe = subprocess.PIPE
        with subprocess.Popen([*command, source.name, "-"], stdin=pipe, stdout=pipe, stderr=pipe) as process:
            assert process.stdout
            answers = sum(1 for _ in islice(process.stdout, number))
            status = Path(f"/proc/{process.pid}/status").read_text()
            process.communicate(fens[0].encode())
    if answers != number:
        sys.exit(f"error: {answers} answers for {number} positions")
    return int(status.split("VmHWM:")[1].split()[0]) / 1024


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    candor, peer = require(sys.argv[1]), require(setting("OPPONENT", "stockfish"))
    clock = 1 if setting("CLOCK") == "cpu" else 0
    rounds, parts = count("ROUNDS", 2), setting("PARTS", "speed cores memory").split()
    fens, cores, holds = positions(candor, max(DEPTHS.values())), os.sched_getaffinity(0), []

    if "speed" in parts:
        os.sched_setaffinity(0, {max(cores)})
        name = Path(peer).stem
        print(f"positions a second {'Candor':>9}{name:>12}{'ratio':>7}{'never cleared':>15}{'ratio':>7}")
        for depth, number in DEPTHS.items():
            some = fens[:number]
            runs = [
                (
                    score(candor, some, depth, 1),
                    scrape(peer, some, depth, True),
                    scrape(peer, some, depth, False),
                )
                for _ in range(rounds)
            ]
            ours, clean, warm = (number / min(run[turn][clock] for run in runs) for turn in range(3))
            theirs = f"{clean:>12.1f}{ours / clean:>7.2f}{warm:>15.1f}{ours / warm:>7.2f}"
            print(f"depth {depth:<13}{ours:>9.1f}{theirs}", flush=True)
            holds.append(ours >= LEAST_LEAD * max(clean, warm))
        os.sched_setaffinity(0, cores)

    if "cores" in parts:
        for depth, some in [(1, fens * 10), (6, fens[:120])]:
            times = [[score(candor, some, depth, jobs)[0] for jobs in (1, 2)] for _ in range(rounds)]
            one, two = map(min, zip(*times, strict=True))
            print(f"two cores against one, depth {depth}: {one / two:.2f}")
            holds.append(one >= LEAST_SCALING * two)

    if "memory" in parts:
        many = count("POSITIONS", 1_000_000)
        small, large = (peak_megabytes(candor, fens, number) for number in (10_000, many))
        print(f"peak resident memory: {small:.1f} MB for 10,000 positions, {large:.1f} MB for {many:,}")
        holds.append(large - small <= MOST_GROWTH_MEGABYTES)
    sys.exit(None if all(holds) else "error: a figure misses its target")


if __name__ == "__main__":
    main()
