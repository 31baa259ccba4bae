"""Checks `candor review` against python-chess, and measures its memory and time.

Usage: review.py CANDOR same FILE.pgn...   python-chess reads the same games from each review
       review.py CANDOR memory FILE.pgn    peak memory for 100 and for 1,000 games, at --budget 1
       review.py CANDOR time FILE.pgn      seconds for 40 moves of its longest game, by default

Needs `pip install chess`. PLIES (default 80) cuts the games of `memory` shorter.
"""

import io
import os
import re
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

import chess.pgn

from engines import count, require

# Allocators round, so two runs of one job differ by a little.
MEMORY_TOLERANCE = 1.05


def read_games(pgn: bytes) -> list[chess.pgn.Game]:
    text = io.StringIO(pgn.decode("utf-8-sig", "surrogateescape"), newline=None)
    return list(iter(lambda: chess.pgn.read_game(text), None))


def comment_words(node: chess.pgn.GameNode) -> list[str]:
    """Without the scores, which a review replaces."""
    before = node.starting_comments if isinstance(node, chess.pgn.ChildNode) else []
    return re.sub(r"\[%eval [^\]]*\]", " ", " ".join([*before, *node.comments])).split()


def keeps(before: chess.pgn.GameNode, after: chess.pgn.GameNode) -> bool:
    """Whether every move, glyph, comment and variation from `before` on is in `after`, in its place."""
    pairs = [(before, after)]
    for old, new in pairs:
        words = comment_words(old)
        if old.move != new.move or old.nags - new.nags or comment_words(new)[: len(words)] != words:
            return False
        if len(new.variations) < len(old.variations):
            return False
        pairs.extend(zip(old.variations, new.variations, strict=False))
    return True


def is_same(before: chess.pgn.Game, after: chess.pgn.Game) -> bool:
    is_scored = all(node.eval() is not None or node.board().is_checkmate() for node in after.mainline())
    same_moves = list(before.mainline_moves()) == list(after.mainline_moves())
    added = {name for name in ("ECO", "Opening") if before.headers.get(name, "?") in ("", "?")}
    same_tags = all(
        before.headers.get(name) == after.headers.get(name)
        for name in {*before.headers, *after.headers} - added
    )
    return same_tags and same_moves and is_scored and keeps(before, after)


def check_same(candor: str, path: Path) -> bool:
    before = read_games(path.read_bytes())
    after = read_games(subprocess.check_output([candor, "review", path, "--budget", "1"]))
    same = sum(is_same(old, new) and not new.errors for old, new in zip(before, after, strict=False))
    print(f"{path.name}: {same} of {len(before)} games are the same, of {len(after)} written")
    return same == len(before) == len(after)


def opening_of(game: chess.pgn.Game, plies: int) -> str:
    board = game.board()
    for move in islice(game.mainline_moves(), plies):
        board.push(move)
    return f"{chess.pgn.Game.from_board(board)}\n\n"


def peak_kilobytes(candor: str, games: list[str]) -> int:
    with tempfile.NamedTemporaryFile("w") as file:
        file.writelines(games)
        file.flush()
        process = subprocess.Popen([candor, "review", file.name, "--budget", "1"], stdout=subprocess.DEVNULL)
        # The peak that `wait` reports includes this script's own memory from before the exec.
        status, peak = Path(f"/proc/{process.pid}/status"), 0
        while process.poll() is None:
            lines = [line for line in status.read_text().splitlines() if line.startswith("VmHWM")]
            peak = int(lines[0].split()[1]) if lines else peak
            time.sleep(0.05)
    if process.returncode != 0:
        sys.exit("error: the review failed")
    return peak


def check_memory(candor: str, path: Path) -> bool:
    games = [opening_of(game, count("PLIES", 80)) for game in read_games(path.read_bytes())]
    few, many = (peak_kilobytes(candor, list(islice(cycle(games), number))) for number in (100, 1000))
    print(f"peak memory: {few} kB for 100 games, {many} kB for 1,000, ratio {many / few:.3f}")
    return many <= few * MEMORY_TOLERANCE


def measure_time(candor: str, path: Path) -> bool:
    game = max(read_games(path.read_bytes()), key=lambda game: len(list(game.mainline_moves())))
    started = time.perf_counter()
    subprocess.check_output([candor, "review", "-"], input=opening_of(game, 80), text=True)
    seconds, plies = time.perf_counter() - started, min(80, len(list(game.mainline_moves())))
    print(f"{plies} halfmoves in {seconds:.1f} s on {len(os.sched_getaffinity(0))} cores")
    return True


def main() -> None:
    jobs = {"same": check_same, "memory": check_memory, "time": measure_time}
    if len(sys.argv) < 4 or sys.argv[2] not in jobs:
        sys.exit(__doc__)
    passed = [jobs[sys.argv[2]](require(sys.argv[1]), Path(name)) for name in sys.argv[3:]]
    sys.exit(not all(passed))


if __name__ == "__main__":
    main()
