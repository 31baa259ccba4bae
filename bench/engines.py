"""Finds programs, reads settings and talks to a UCI engine, for the other scripts here."""

import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple, Self

import chess
from chess.engine import ConfigMapping, Cp, InfoDict, Limit, Mate, Score, SimpleEngine

ROOT = Path(__file__).resolve().parent.parent
# Debian installs its engines in a folder that is not on every PATH.
SEARCH_PATH = os.environ.get("PATH", "") + os.pathsep + "/usr/games"
MATE = 100_000
# A `go` with nothing after it.
BARE = Limit()


def setting(name: str, default: str = "") -> str:
    """A variable given to `make`, which passes it on in the environment."""
    return os.environ.get(name) or default


def count(name: str, default: int) -> int:
    text = setting(name, str(default))
    if not text.isdecimal() or int(text) == 0:
        sys.exit(f"error: {name} must be a whole number above 0, not {text!r}")
    return int(text)


def switch(name: str, default: bool) -> bool:
    text = setting(name, str(int(default)))
    if text not in ("0", "1"):
        sys.exit(f"error: {name} must be 0 or 1, not {text!r}")
    return text == "1"


def find(program: str) -> str | None:
    path = shutil.which(os.path.expanduser(program), path=SEARCH_PATH)
    return path and os.path.abspath(path)


def require(program: str) -> str:
    return find(program) or sys.exit(f"error: cannot find the program {program}")


def openings(candor: str, number: int, seed: int) -> list[str]:
    command = [candor, "genfens", str(number), "seed", str(seed)]
    lines = subprocess.check_output(command, text=True).splitlines()
    return [line.removeprefix("info string genfens ") for line in lines]


def bench_positions() -> list[str]:
    lines = (ROOT / "src" / "core" / "bench.epd").read_text().splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def as_number(score: Score) -> int:
    return score.score(mate_score=MATE)


class Table(NamedTuple):
    """A line `info string roots`. Its scores are best first."""

    plies: int
    confidence: float
    scores: dict[str, Score]


class Search(NamedTuple):
    move: chess.Move
    infos: list[InfoDict]

    @property
    def lines(self) -> list[InfoDict]:
        return [info for info in self.infos if "score" in info and "pv" in info]

    @property
    def score(self) -> Score:
        """The last, for the side to move."""
        return self.lines[-1]["score"].relative

    @property
    def tables(self) -> list[Table]:
        def table(plies: str, confidence: str, rows: str) -> Table:
            cells = re.findall(r"(\w+)=(#?)(-?\d+)", rows)
            scores: dict[str, Score] = {
                move: Mate(int(value)) if mate else Cp(int(value)) for move, mate, value in cells
            }
            return Table(int(plies), float(confidence), scores)

        found = (
            re.match(r"roots ply=(\d+) confidence=(\S+) (.*)", it.get("string", "")) for it in self.infos
        )
        return [table(*match.groups()) for match in found if match]


class Engine:
    """A running engine, behind python-chess's client."""

    def __init__(self, program: str) -> None:
        self.client, self.game = SimpleEngine.popen_uci(program, timeout=None), object()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self.client:
            self.client.quit()

    def configure(self, options: ConfigMapping) -> None:
        """Sets those of the options that this engine offers."""
        self.client.configure({name: value for name, value in options.items() if name in self.client.options})

    def new_game(self) -> Self:
        self.game = object()
        return self

    def search(
        self, board: chess.Board, limit: Limit = BARE, only: str = "", lines: int | None = None
    ) -> Search:
        """`only` names the one move to search."""
        moves = [board.parse_uci(only)] if only else None
        with self.client.analysis(board, limit, multipv=lines, game=self.game, root_moves=moves) as running:
            infos = list(running)
            return Search(running.wait().move or chess.Move.null(), infos)

    def resident_megabytes(self) -> float:
        process = str(self.client.transport.get_pid())
        return int(subprocess.check_output(["ps", "-o", "rss=", "-p", process])) / 1024


def piped(program: str | Sequence[str], lines: Iterable[str] = ()) -> tuple[str, float]:
    """The output and the seconds of a whole script: for what lies beyond UCI, and for timings."""
    script, started = "".join(f"{line}\n" for line in lines).encode(), time.perf_counter()
    command = [program] if isinstance(program, str) else program
    ended = subprocess.run(command, input=script, capture_output=True, check=False)
    seconds = time.perf_counter() - started
    if ended.returncode:
        sys.exit(
            f"error: {command[0]} ended with {ended.returncode}\n{ended.stderr.decode(errors='replace')}"
        )
    return ended.stdout.decode(), seconds


def searches(fens: Iterable[str], depth: int, option: str, clears: bool = True) -> list[str]:
    """A script whose last command waits for the last search, which the end of input would cut short."""
    each = ("ucinewgame\n" * clears + f"position fen {fen}\ngo depth {depth}" for fen in fens)
    return [f"setoption name {option}", *each, "ucinewgame"]


def play_out(start: chess.Board, choose: Callable[[chess.Board], chess.Move]) -> chess.Board:
    """The game's end, with any draw claimed."""
    board = start.copy()
    while not (board.is_game_over() or board.is_fifty_moves() or board.is_repetition()):
        board.push(choose(board))
    return board
