"""Finds programs, reads settings and talks to a UCI engine, for the other scripts here."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Self

ROOT = Path(__file__).resolve().parent.parent
# Debian installs its engines in a folder that is not on every PATH.
SEARCH_PATH = os.environ.get("PATH", "") + os.pathsep + "/usr/games"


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


def last_score(lines: list[str]) -> tuple[str, int]:
    """Such as `("cp", 31)` or `("mate", -2)`."""
    kind, value = re.findall(r" score (cp|mate) (-?\d+)", "\n".join(lines))[-1]
    return kind, int(value)


class Engine:
    """A running engine, which has answered `uci` and `isready`."""

    def __init__(self, program: str) -> None:
        pipe = subprocess.PIPE
        self.process = subprocess.Popen([program], stdin=pipe, stdout=pipe, text=True, errors="replace")
        introduction = "\n".join(self.ask("uci", "uciok"))
        self.options: list[str] = re.findall(r"^option name (.+?) type ", introduction, re.MULTILINE)
        self.ask("isready", "readyok")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.communicate("quit\n")

    def send(self, commands: str) -> None:
        assert self.process.stdin
        self.process.stdin.write(commands + "\n")
        self.process.stdin.flush()

    def ask(self, commands: str, last: str) -> list[str]:
        """The output up to and including the line that starts with `last`."""
        assert self.process.stdout
        self.send(commands)
        lines = []
        for line in self.process.stdout:
            lines.append(line.rstrip())
            if line.startswith(last):
                return lines
        sys.exit(f"error: {self.process.args!r} ended without sending {last}")

    def configure(self, options: Mapping[str, object]) -> None:
        """Sets those of the options that this engine offers."""
        for name, value in options.items():
            if name in self.options:
                self.send(f"setoption name {name} value {value}")
        self.ask("isready", "readyok")

    def resident_megabytes(self) -> float:
        return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(self.process.pid)])) / 1024
