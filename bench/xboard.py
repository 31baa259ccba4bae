"""Plays Candor against itself under xboard, through polyglot."""

import os
import subprocess
from collections.abc import Iterator
from pathlib import Path

import chess.pgn

from engines import SEARCH_PATH, find, openings
from runner import OUTPUT

SECONDS_A_GAME = 60
CLOCK = "-timeControl 0:03 -timeIncrement 0.05 -autoCallFlag true -ponderNextMove false"
UNATTENDED = "-noGUI -popupExitMessage false -saveSettingsOnExit false -matchPause 10 -defaultHashSize 16"


def is_installed() -> bool:
    return all(map(find, ("xboard", "polyglot", "xvfb-run")))


def play(candor: Path, games: int, pgn: Path) -> None:
    book = pgn.with_suffix(".epd")
    book.write_text("".join(f"{fen}\n" for fen in openings(str(candor), games, 1)))
    command = ["xvfb-run", "--auto-servernum", "xboard", *CLOCK.split(), *UNATTENDED.split()]
    # xboard splits an engine's command at spaces, but not its folder.
    for side in "fs":
        command += [f"-{side}d", str(candor.parent), f"-{side}cp", f"./{candor.name}", f"-{side}UCI"]
    command += ["-matchGames", str(games), "-loadPositionFile", str(book), "-loadPositionIndex", "-1"]
    command += ["-saveGameFile", str(pgn)]
    subprocess.run(
        command, env=os.environ | {"PATH": SEARCH_PATH}, timeout=games * SECONDS_A_GAME, check=True
    )


def final_boards(pgn: Path) -> Iterator[chess.Board]:
    with pgn.open() as text:
        while game := chess.pgn.read_game(text):
            yield game.end().board()


def games_end_by_the_rules(candor: str, games: int) -> bool:
    pgn = OUTPUT / "xboard.pgn"
    OUTPUT.mkdir(parents=True, exist_ok=True)
    pgn.write_text("")
    play(Path(candor), games, pgn)
    # A forfeit of any kind leaves a position that could be played on.
    ended = sum(board.is_game_over(claim_draw=True) for board in final_boards(pgn))
    print(f"{ended} of {games} games under xboard ended by the rules, in {pgn}")
    return ended == games
