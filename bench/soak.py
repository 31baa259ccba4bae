"""Plays Candor against itself under many settings, and fails at the first fault. Usage: soak.py CANDOR

Games are played in batches, and a batch that this very binary has passed is not played again.
Each setting gets GAMES (200); SYZYGY adds tablebases, cutechess-cli pondering, and xboard games under it.
Leave the machine idle: at 1+0.01, a freeze of a tenth of a second loses a game on time.
"""

import hashlib
import os
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import memory
import results
import xboard
from engines import ROOT, count, find, require, setting
from runner import Match, Player

BATCH_GAMES = 20


@dataclass
class Trial:
    name: str
    options: dict[str, str] = field(default_factory=dict)
    time_control: str = "1+0.01"
    chess960: bool = False
    ponder: bool = False
    rest_seconds: int = 0

    def match(self, candor: str, games: int, pgn: Path, seed: int) -> Match:
        first, second = (Player(name, candor, self.options) for name in ("first", "second"))
        busy_cores = int(self.options.get("Threads", "1")) * (2 if self.ponder else 1)
        return Match(
            first,
            second,
            games,
            setting("TC", self.time_control),
            pgn,
            book="",
            concurrency=max(1, count("CONCURRENCY", os.cpu_count() or 1) // busy_cores),
            adjudicate=False,
            strict=not self.ponder,
            chess960=self.chess960,
            ponder=self.ponder,
            runner="cutechess-cli" if self.ponder else "fastchess",
            seed=seed,
        )


def trials() -> list[Trial]:
    chosen = [
        Trial("default"),
        Trial("two-threads", {"Threads": "2"}),
        Trial("hash-1", {"Hash": "1"}),
        # Some virtual machines freeze in bursts while their host takes back much freed memory.
        Trial("hash-256", {"Hash": "256"}, rest_seconds=15),
        Trial("chess960", chess960=True),
        Trial("no-increment", time_control="3"),
        Trial("moves-to-go", time_control="40/1"),
        Trial("root-scores-all", {"RootScores": "All"}),
        Trial("root-scores-off", {"RootScores": "Off"}),
    ]
    if tables := setting("SYZYGY"):
        chosen.append(Trial("tablebases", {"SyzygyPath": os.path.abspath(tables)}))
    else:
        print("No tablebase games, because SYZYGY names no folder.")
    if find("cutechess-cli"):
        chosen.append(Trial("pondering", time_control="3+0.05", ponder=True))
    else:
        print("No pondering games, because cutechess-cli is not on PATH.")
    return chosen


def check_once(check: Callable[[str, int], bool], candor: str, games: int, folder: Path) -> None:
    passed = folder / f"{check.__module__}-{games}.passed"
    if not (passed.exists() or check(candor, games)):
        sys.exit(f"error: a fault in the {check.__module__} games; see above")
    passed.touch()


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    candor = require(sys.argv[1])
    identity = hashlib.sha256(Path(candor).read_bytes() + setting("TC").encode())
    folder = ROOT / "target" / "soak" / identity.hexdigest()[:12]
    games, chosen, played = count("GAMES", 200), trials(), 0
    for batch, done in enumerate(range(0, games, BATCH_GAMES), 1):
        size = min(BATCH_GAMES, games - done)
        for trial in chosen:
            passed = folder / f"{trial.name}-{batch}.pgn"
            if not passed.exists() or len(results.read(passed)) < size:
                running = folder / "running.pgn"
                running.unlink(missing_ok=True)
                is_clean = trial.match(candor, size, running, batch).play()
                finished = results.read(running) if is_clean else []
                if len(finished) < size or any(game.is_forfeit for game in finished):
                    sys.exit(f"error: a fault in the {trial.name} games; see above and {running}")
                running.replace(passed)
                time.sleep(trial.rest_seconds)
            played += len(results.read(passed))
    print(f"{played} games without a fault, in {folder}")
    check_once(memory.stays_flat, candor, 5 * games, folder)
    if xboard.is_installed():
        check_once(xboard.games_end_by_the_rules, candor, max(1, games // 10), folder)
    else:
        print("No xboard games, because xboard, polyglot or xvfb-run is missing.")


if __name__ == "__main__":
    main()
