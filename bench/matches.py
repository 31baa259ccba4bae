"""The matches behind `make match`, `levels`, `gauntlet` and `sprt`. Usage: matches.py KIND CANDOR

match     against OPPONENT (stockfish): 100 games at 3+0.03
gauntlet  against each of OPPONENTS (the PEERS below that are installed): 100 games each
levels    Hard against Normal, and Max against Hard: 100 and 20 games, without adjudication
sprt      against the revision BASE (HEAD) or the binary OPPONENT: ELO0=0, ELO1=15, at 2+0.02

GAMES              played as pairs from one opening
TC                 a clock such as 10+0.1 or 40/60, or a limit such as nodes=5000 or st=0.1
BOOK, SEED         openings in EPD or PGN, taken in random order; by default from `genfens`
OPTIONS            Candor's, as NAME=VALUE; both sides start from one thread, Hash 16, no book, no pondering
OPPONENT_OPTIONS   the other side's
CONCURRENCY        games at once (all cores); lower it for engines with more threads, or that ponder
ADJUDICATE=0       plays dead draws and lost games to their end
CHESS960=1         plays Chess960, from random start positions unless BOOK is given
STRICT=1           fails at fastchess's first warning about either engine
PONDER=1           lets both sides ponder, in cutechess-cli
PGN                a new file for the games of match or sprt, in place of one in target/matches
RUNNER             fastchess or cutechess-cli; RUNNER_ARGS holds more arguments for it

The opponent's forfeits are left out of the score, and Candor's own count.
"""

import os
import shlex
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import results
from engines import ROOT, count, find, require, setting, switch
from runner import OUTPUT, Match, Player, parse_options

PEERS = "stockfish ethereal-chess glaurung toga2"


def between(first: Player, second: Player, games: int, time_control: str = "3+0.03") -> Match:
    pgn = OUTPUT / f"{time.strftime('%Y%m%d-%H%M%S')}-{first.name}-{second.name}.pgn"
    return Match(first, second, count("GAMES", games), setting("TC", time_control), pgn)


def opponent(program: str, name: str) -> Player:
    # Results are told apart by name.
    name = "opponent" if name.lower() == "candor" else name
    return Player(name, require(program), parse_options(setting("OPPONENT_OPTIONS")))


def saved_as_asked(match: Match) -> Match:
    return replace(match, pgn=Path(setting("PGN", str(match.pgn))))


def single(candor: Player) -> Iterator[Match]:
    program = setting("OPPONENT", "stockfish")
    yield saved_as_asked(between(candor, opponent(program, Path(program).stem), 100))


def levels(candor: Player) -> Iterator[Match]:
    def at(level: str) -> Player:
        return Player(level, candor.program, candor.options | {"Level": level})

    for stronger, weaker, games in [("Hard", "Normal", 100), ("Max", "Hard", 20)]:
        # A weak level's scores cannot be trusted to call a game.
        yield replace(between(at(stronger), at(weaker), games), adjudicate=switch("ADJUDICATE", False))


def gauntlet(candor: Player) -> Iterator[Match]:
    programs = shlex.split(setting("OPPONENTS")) or [peer for peer in PEERS.split() if find(peer)]
    if not programs:
        sys.exit(f"error: give OPPONENTS, or install one of {PEERS}")
    for peer in [opponent(program, Path(program).stem) for program in programs]:
        yield between(candor, peer, 100)


def sprt(candor: Player) -> Iterator[Match]:
    base = opponent(setting("OPPONENT") or build_revision(setting("BASE", "HEAD")), "base")
    bounds = [f"elo0={setting('ELO0', '0')}", f"elo1={setting('ELO1', '15')}", "alpha=0.05", "beta=0.05"]
    yield saved_as_asked(replace(between(candor, base, 10_000, "2+0.02"), sprt=bounds))


def build_revision(revision: str) -> str:
    """Builds a commit as `make` would, once."""
    ask = ["git", "rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}"]
    commit = subprocess.run(ask, cwd=ROOT, capture_output=True, text=True, check=False).stdout.strip()
    if not commit:
        sys.exit(f"error: BASE must be a git revision, not {revision!r}")
    revisions = ROOT / "target" / "revisions"
    tree = revisions / commit
    if not find(str(tree / "candor")):
        tree.mkdir(parents=True, exist_ok=True)
        archive = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
        # Revisions share their compiled dependencies, and fresh file times make Cargo rebuild the rest.
        subprocess.run(["tar", "-xmf", "-"], input=archive, cwd=tree, check=True)
        # What was given for the working tree's build must not reach this one.
        ours = ("MAKEFLAGS", "EXE", "EVALFILE", "FEATURES")
        environment = {name: value for name, value in os.environ.items() if name not in ours}
        subprocess.run(["make", f"NATIVE={revisions / 'build'}"], cwd=tree, env=environment, check=True)
    return str(tree / "candor")


def main() -> int:
    kinds = {"match": single, "levels": levels, "gauntlet": gauntlet, "sprt": sprt}
    if len(sys.argv) != 3 or sys.argv[1] not in kinds:
        sys.exit(__doc__)
    candor = Player("Candor", require(sys.argv[2]), parse_options(setting("OPTIONS")))
    summaries, is_clean = [], True
    for match in kinds[sys.argv[1]](candor):
        is_clean &= match.play()
        summaries.append(results.summary(match.pgn, match.first.name))
    print("", *summaries, sep="\n")
    return 0 if is_clean else 1


if __name__ == "__main__":
    sys.exit(main())
