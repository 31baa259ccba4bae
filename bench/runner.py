"""Describes a match to fastchess or cutechess-cli, which plays it."""

import functools
import os
import random
import shlex
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

from engines import ROOT, Engine, count, find, openings, require, setting, switch

OUTPUT = ROOT / "target" / "matches"
# Set wherever they are offered, so that engines meet on equal terms. The last is Ethereal's,
# whose default would leave it hardly any time in fast games.
EQUAL_TERMS = {"Threads": "1", "Hash": "16", "OwnBook": "false", "Ponder": "false", "MoveOverhead": "10"}
ADJUDICATION = "-draw movenumber=40 movecount=8 score=10 -resign movecount=4 score=600 twosided=true"


def parse_options(text: str) -> dict[str, str]:
    """Reads `Hash=64 'Move Overhead=30'`."""
    pairs = [word.partition("=") for word in shlex.split(text)]
    if not all(name and equals for name, equals, _ in pairs):
        sys.exit(f"error: options are written NAME=VALUE, in quotes if they hold a space, not {text!r}")
    return {name: value for name, _, value in pairs}


@functools.cache
def options_of(program: str) -> list[str]:
    with Engine(program) as engine:
        return list(engine.client.options)


@dataclass
class Player:
    name: str
    program: str
    options: dict[str, str] = field(default_factory=dict)

    def arguments(self, is_fastchess: bool) -> list[str]:
        offered = options_of(self.program)
        if unknown := [name for name in self.options if name not in offered]:
            sys.exit(f"error: {self.name} has no option {unknown[0]!r}; it has {', '.join(offered)}")
        options = {name: value for name, value in EQUAL_TERMS.items() if name in offered} | self.options
        if not is_fastchess:
            # cutechess-cli sets this one itself.
            options.pop("Ponder", None)
        settings = [f"option.{name}={value}" for name, value in options.items()]
        return ["-engine", f"name={self.name}", f"cmd={self.program}", *settings]


@dataclass
class Match:
    """Pairs of games from the same opening. The first player is a build of Candor."""

    first: Player
    second: Player
    games: int
    time_control: str
    pgn: Path
    book: str = field(default_factory=lambda: setting("BOOK"))
    concurrency: int = field(default_factory=lambda: count("CONCURRENCY", os.cpu_count() or 1))
    adjudicate: bool = field(default_factory=lambda: switch("ADJUDICATE", True))
    strict: bool = field(default_factory=lambda: switch("STRICT", False))
    chess960: bool = field(default_factory=lambda: switch("CHESS960", False))
    ponder: bool = field(default_factory=lambda: switch("PONDER", False))
    runner: str = field(default_factory=lambda: setting("RUNNER"))
    seed: int = field(default_factory=lambda: count("SEED", 1))
    sprt: list[str] = field(default_factory=list)

    def play(self) -> bool:
        """Whether the runner ended without a fault."""
        if self.pgn.exists():
            sys.exit(f"error: {self.pgn} exists; remove it or choose another PGN")
        self.pgn.parent.mkdir(parents=True, exist_ok=True)
        OUTPUT.mkdir(parents=True, exist_ok=True)
        command = self.command()
        print(shlex.join(command), flush=True)
        return subprocess.run(command, check=False).returncode == 0

    def command(self) -> list[str]:
        runner = self.find_runner()
        is_fastchess = "cutechess" not in Path(runner).name
        if self.ponder and is_fastchess:
            sys.exit("error: only cutechess-cli can ponder")
        if self.strict and not is_fastchess:
            sys.exit("error: only fastchess has a strict mode")

        pairs = (self.games + 1) // 2
        book = self.book or str(self.write_book(pairs))
        book_format = "pgn" if book.lower().endswith(".pgn") else "epd"
        command = [runner, *self.first.arguments(is_fastchess), *self.second.arguments(is_fastchess)]
        command += ["-each", "proto=uci", *self.limit(is_fastchess), *["ponder"] * self.ponder]
        command += ["-rounds", str(pairs), "-games", "2", "-repeat", "-concurrency", str(self.concurrency)]
        command += ["-openings", f"file={book}", f"format={book_format}", "order=random"]
        command += ["-srand", str(self.seed), "-ratinginterval", "50"]
        command += ["-variant", "fischerandom"] * self.chess960
        command += ADJUDICATION.split() * self.adjudicate
        if self.sprt:
            command += ["-sprt", *self.sprt, *["model=logistic"] * is_fastchess]
        if is_fastchess:
            command += ["-pgnout", f"file={self.pgn}", "-config", f"outname={self.scratch('json')}"]
            command += ["-strict"] if self.strict else ["-recover"]
        else:
            command += ["-pgnout", str(self.pgn), "-recover"]
        return command + shlex.split(setting("RUNNER_ARGS"))

    def limit(self, is_fastchess: bool) -> list[str]:
        """`3+0.03` is a clock, and `nodes=5000` or `st=0.1` stands as it is."""
        if "=" not in self.time_control:
            return [f"tc={self.time_control}"]
        # cutechess-cli wants to be told that there is no clock.
        is_untimed = not is_fastchess and not self.time_control.startswith("st=")
        return [self.time_control, *["tc=inf"] * is_untimed]

    def find_runner(self) -> str:
        if self.runner or self.ponder:
            return require(self.runner or "cutechess-cli")
        runner = find("fastchess") or find("cutechess-cli")
        return runner or sys.exit("error: matches need fastchess or cutechess-cli on PATH")

    def scratch(self, extension: str) -> Path:
        return OUTPUT / f"{self.pgn.stem}.{extension}"

    def write_book(self, size: int) -> Path:
        if self.chess960:
            rng = random.Random(self.seed)
            fens = [chess960_start(rng) for _ in range(size)]
        else:
            fens = openings(self.first.program, size, self.seed)
        path = self.scratch("epd")
        path.write_text("".join(f"{fen}\n" for fen in fens))
        return path


def chess960_start(rng: random.Random) -> str:
    while True:
        rank = "".join(rng.sample("RNBQKBNR", 8))
        if rank.index("R") < rank.index("K") < rank.rindex("R") and (rank.index("B") + rank.rindex("B")) % 2:
            return f"{rank.lower()}/pppppppp/8/8/8/8/PPPPPPPP/{rank} w KQkq - 0 1"
