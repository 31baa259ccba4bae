"""Times each feature through each interface on one core. Usage: interfaces.py CANDOR LIBRARY_EXAMPLE

A figure is a speed as a share of the bare search's: the Rust library's `search`, or for the other features
its `score`, on the same positions to the same depth. Each run has new inputs, and a figure is the best of
ROUNDS. A command's time includes its start; a session's does not. It needs Linux, and takes OPPONENT, SEED
and PARTS (the features). Node and BROWSER are timed after `make site`, and Python if it can import `candor`.
"""

import importlib.util
import json
import os
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import chess

from engines import ROOT, Engine, count, openings, require, setting
from samples import rated_game

# For each feature, many shallow tasks and a few deep ones: their number and depth.
SIZES = {
    "search": [(1000, 3), (6, 17)],
    "table": [(1500, 1), (12, 8)],
    "explain": [(100, 2), (4, 11)],
    "review": [(6, 2), (1, 6)],
}
NPM = ROOT / "target" / "npm"
PYTHON_CALLS = {
    "table": "list(candor.score_many(lines, depth=depth, jobs=1))",
    "explain": "for line in lines: candor.explain(line, depth=depth)",
    "review": "for line in lines: candor.review(line, depth=depth, jobs=1)",
}
Timer = Callable[[], float]


@dataclass
class Job:
    feature: str
    depth: int
    fens: list[str]
    # The positions, or for a review its games.
    lines: list[str]


def run(command: Sequence[str], lines: Sequence[str] = ()) -> float:
    script, started = "".join(f"{line}\n" for line in lines), time.perf_counter()
    quiet = subprocess.DEVNULL
    subprocess.run(command, input=script, text=True, stdout=quiet, stderr=quiet, check=True)
    return time.perf_counter() - started


def session(command: Sequence[str], lines: Sequence[str], idle: Sequence[str] = ()) -> float:
    return run(command, lines) - run(command, idle)


def uci(command: Sequence[str], job: Job, option: str) -> float:
    searches = [f"ucinewgame\nposition fen {fen}\ngo depth {job.depth}" for fen in job.fens]
    # The last command waits for the last search, which the end of input would cut short.
    return session(command, [f"setoption name {option}", *searches, "ucinewgame"], ["ucinewgame"])


@contextmanager
def server(candor: str) -> Iterator[str]:
    with subprocess.Popen([candor, "serve", "--port", "0"], stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout
            yield next(word for word in process.stdout.readline().split() if word.startswith("http"))
        finally:
            process.kill()


def analyse(candor: str, job: Job) -> float:
    client = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with server(candor) as address:
        started = time.perf_counter()
        for fen in job.fens:
            request = json.dumps({"fen": fen, "depth": job.depth, "budget": 60_000}).encode()
            with client.open(f"{address.rstrip('/')}/api/v1/analyse", request) as answer:
                answer.read()
        return time.perf_counter() - started


def commands(candor: str, job: Job, page: Path) -> dict[str, Timer]:
    def command(*words: str) -> list[str]:
        return [candor, *words, "--depth", str(job.depth)]

    def explain(*flags: str) -> float:
        return sum(run(command("explain", fen, *flags)) for fen in job.fens)

    if job.feature == "search":
        boards = map(chess.Board, job.fens)
        tasks = [f"{board.epd()} am {board.san(next(iter(board.legal_moves)))};" for board in boards]
        return {"epd": partial(run, command("epd", "-"), tasks)}
    if job.feature == "table":
        return {"score": partial(run, command("score"), job.lines)}
    if job.feature == "explain":
        with_page = partial(explain, "--html", str(page))
        return {"explain": explain, "explain --html": with_page, "server": partial(analyse, candor, job)}
    games = [f"{line} *\n" for line in job.lines]
    with_page = partial(run, command("review", "-", "--html", str(page)), games)
    return {"review": partial(run, command("review", "-"), games), "review --html": with_page}


def interfaces(candor: str, library: str, job: Job, page: Path) -> dict[str, Timer]:
    timers = commands(candor, job, page)
    if job.feature in ("search", "table"):
        own, peers = ("Off", 1) if job.feature == "search" else ("All", 256)
        doors = {"UCI": [candor]}
        if NPM.exists():
            doors["Node"] = ["node", str(NPM / "command.js")]
            doors["browser"] = ["node", str(ROOT / "tests" / "browser" / "pipe.js")]
        timers |= {name: partial(uci, door, job, f"RootScores value {own}") for name, door in doors.items()}
        peer = require(setting("OPPONENT", "stockfish"))
        timers[Path(peer).stem] = partial(uci, [peer], job, f"MultiPV value {peers}")
    else:
        timers["Rust"] = partial(session, [library, job.feature, str(job.depth)], job.lines)
    if job.feature in PYTHON_CALLS and importlib.util.find_spec("candor"):
        start = f"import candor, sys\nlines, depth = sys.stdin.read().splitlines(), {job.depth}"
        timers["Python"] = partial(
            session, [sys.executable, "-c", f"{start}\n{PYTHON_CALLS[job.feature]}"], job.lines
        )
    return timers


def jobs(candor: str) -> Iterator[Job]:
    """Games of club strength, and the positions of those and of random openings by turns."""
    with Engine(candor) as engine:
        games = [rated_game(engine, [1500, 1700]) for _ in range(SIZES["review"][0][0])]
    played = [[node.board().fen() for node in game.mainline()][:-1] for game in games]
    later = [fen for fens in played for fen in fens[10::11]]
    early = openings(candor, SIZES["table"][0][0], count("SEED", 1))
    fens = [fen for pair in zip(later, early, strict=False) for fen in pair] + early[len(later) :]
    for feature in setting("PARTS", " ".join(SIZES)).split():
        for number, depth in SIZES[feature]:
            if feature == "review":
                lines = [chess.Board().variation_san(game.mainline_moves()) for game in games[:number]]
                yield Job(feature, depth, [fen for fens in played[:number] for fen in fens], lines)
            else:
                yield Job(feature, depth, fens[:number], fens[:number])


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    candor, library = map(require, sys.argv[1:])
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    with tempfile.TemporaryDirectory() as folder:
        for job in jobs(candor):
            bare = [library, "search" if job.feature == "search" else "table", str(job.depth)]
            timers = {"bare": partial(session, bare, job.fens)} | interfaces(
                candor, library, job, Path(folder) / "page.html"
            )
            rounds = [[timer() for timer in timers.values()] for _ in range(count("ROUNDS", 2))]
            (_, least), *others = zip(timers, map(min, zip(*rounds, strict=True)), strict=True)
            shares = ", ".join(f"{name} {least / seconds:.2f}" for name, seconds in others)
            print(
                f"{job.feature}, {len(job.fens)} positions at depth {job.depth} in {least:.2f} s: {shares}",
                flush=True,
            )


if __name__ == "__main__":
    main()
