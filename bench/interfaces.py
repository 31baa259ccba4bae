"""Times each feature through each interface on one core. Usage: interfaces.py CANDOR LIBRARY_EXAMPLE

A figure is a speed as a share of the bare search's: the Rust library's `search`, or for the other features
its `score`, on the same positions to the same depth. Routes that take only a time are set beside that time.
Each run has new inputs, and a figure is the best of ROUNDS. A command's time includes its start; a session's
does not. It needs Linux, and takes OPPONENT, SEED and PARTS (the features). Node and BROWSER are timed after
`make site`, and Python if it can import `candor`.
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

from engines import ROOT, Engine, count, openings, piped, require, searches, setting
from samples import rated_game

# For each feature, many shallow tasks and a few deep ones: their number and depth.
SIZES = {
    "search": [(1000, 3), (6, 17)],
    "table": [(1500, 1), (12, 8)],
    "explain": [(100, 2), (4, 11)],
    "review": [(6, 2), (1, 6)],
}
# The same for the routes that take no depth, with the milliseconds for each position.
TIMED_SIZES = {"route-search": [(50, 10), (2, 1000)], "route-review": [(2, 10), (1, 60)]}
NPM = ROOT / "target" / "npm"
BROWSER = ["node", str(ROOT / "tests" / "browser" / "pipe.js")]
PYTHON_CALLS = {
    "table": "list(candor.score_many(lines, depth=depth, jobs=1))",
    "explain": "for line in lines: candor.explain(line, depth=depth)",
    "review": "for line in lines: candor.review(line, depth=depth, jobs=1)",
}
Timer = Callable[[], float]


@dataclass
class Job:
    feature: str
    # For a timed route, milliseconds.
    depth: int
    fens: list[str]
    # The positions, or for a review its games.
    lines: list[str]


def run(command: Sequence[str], lines: Sequence[str] = ()) -> float:
    return piped(command, lines)[1]


def session(command: Sequence[str], lines: Sequence[str], idle: Sequence[str] = ()) -> float:
    return run(command, lines) - run(command, idle)


def in_browser(lines: Sequence[str], *route: str) -> float:
    return float(piped([*BROWSER, *route], lines)[0])


@contextmanager
def server(candor: str) -> Iterator[str]:
    with subprocess.Popen([candor, "serve", "--port", "0"], stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout
            yield next(word for word in process.stdout.readline().split() if word.startswith("http"))
        finally:
            process.kill()


def served(candor: str, route: str, requests: Sequence[str]) -> float:
    client = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with server(candor) as address:
        started = time.perf_counter()
        for request in requests:
            with client.open(f"{address.rstrip('/')}/api/v1/{route}", request.encode()) as answer:
                answer.read()
        return time.perf_counter() - started


def pages(candor: str, job: Job) -> dict[str, Timer]:
    """The pages' requests, to the server and to the site's workers."""
    route = "analyse" if job.feature == "explain" else job.feature.removeprefix("route-")
    limit = {"depth": job.depth, "budget": 60_000} if route == "analyse" else {"budget": job.depth}
    tasks = [{"moves": line.split()} if route == "review" else {"fen": line} for line in job.lines]
    requests = [json.dumps({**task, **limit}) for task in tasks]
    site: dict[str, Timer] = {"site": partial(in_browser, requests, route)} if NPM.exists() else {}
    return {"server": partial(served, candor, route, requests), **site}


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
        return {"explain": explain, "explain --html": with_page, **pages(candor, job)}
    games = [f"{line} *\n" for line in job.lines]
    with_page = partial(run, command("review", "-", "--html", str(page)), games)
    return {"review": partial(run, command("review", "-"), games), "review --html": with_page}


def interfaces(candor: str, library: str, job: Job, page: Path) -> dict[str, Timer]:
    """The first is the bare search, or the time allowed."""
    if job.feature in TIMED_SIZES:
        return {"allowed": lambda: len(job.fens) * job.depth / 1000, **pages(candor, job)}
    bare = [library, "search" if job.feature == "search" else "table", str(job.depth)]
    timers: dict[str, Timer] = {"bare": partial(session, bare, job.fens), **commands(candor, job, page)}
    if job.feature in ("search", "table"):
        own, peers = ("Off", 1) if job.feature == "search" else ("All", 256)
        script, idle = searches(job.fens, job.depth, f"RootScores value {own}"), ["ucinewgame"]
        timers["UCI"] = partial(session, [candor], script, idle)
        if NPM.exists():
            timers["Node"] = partial(session, ["node", str(NPM / "command.js")], script, idle)
            timers["browser"] = partial(in_browser, script)
        peer = require(setting("OPPONENT", "stockfish"))
        script = searches(job.fens, job.depth, f"MultiPV value {peers}")
        timers[Path(peer).stem] = partial(session, [peer], script, idle)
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
    sizes = SIZES | TIMED_SIZES
    for feature in setting("PARTS", " ".join(sizes)).split():
        for number, depth in sizes[feature]:
            if feature.endswith("review"):
                lines = [" ".join(node.san() for node in game.mainline()) for game in games[:number]]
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
            timers = interfaces(candor, library, job, Path(folder) / "page.html")
            rounds = [[timer() for timer in timers.values()] for _ in range(count("ROUNDS", 2))]
            (_, least), *others = zip(timers, map(min, zip(*rounds, strict=True)), strict=True)
            shares = ", ".join(f"{name} {least / seconds:.2f}" for name, seconds in others)
            limit = f"{job.depth} ms" if job.feature in TIMED_SIZES else f"depth {job.depth}"
            print(
                f"{job.feature}, {len(job.fens)} positions at {limit} in {least:.2f} s: {shares}", flush=True
            )


if __name__ == "__main__":
    main()
