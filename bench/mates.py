"""Counts the mates that each engine finds in a suite of `bm #N` positions. Usage: mates.py SUITE ENGINE...

It fails if the first engine claims a mate for the wrong side, sooner than the known best,
or with a line that does not end in that mate.
"""

import re
import sys
from collections import Counter
from pathlib import Path

import chess
from chess.engine import InfoDict, Limit

from engines import Engine, count, require


def fault(fen: str, known: int, line: InfoDict) -> str | None:
    """What is wrong with an `info` line that claims a mate."""
    claimed = line["score"].relative.mate() or 0
    if claimed * known <= 0:
        return "for the wrong side"
    if abs(claimed) < abs(known):
        return "sooner than the known best"
    board = chess.Board(fen)
    for move in line["pv"]:
        board.push(move)
    is_whole = board.is_checkmate() and len(board.move_stack) == 2 * abs(claimed) - (claimed > 0)
    return None if is_whole else "with a line that is not whole"


def run(program: str, suite: list[tuple[str, int]]) -> bool:
    """Whether every claim was sound."""
    found, fastest, faults = 0, 0, Counter[str]()
    with Engine(program) as engine:
        for fen, known in suite:
            search = engine.new_game().search(chess.Board(fen), Limit(nodes=count("NODES", 10**6)))
            found += search.score.is_mate()
            fastest += search.score.mate() == known
            exact = [line for line in search.lines if not {"lowerbound", "upperbound"} & set(line)]
            claims = [line for line in exact if line["score"].is_mate()]
            faults.update({cause for line in claims if (cause := fault(fen, known, line))})
    print(f"{program}: {found} mates in {len(suite)} positions, {fastest} of them the fastest", flush=True)
    for cause, positions in faults.items():
        print(f"  {positions} {cause}")
    return not faults


def main() -> int:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    if not Path(sys.argv[1]).is_file():
        sys.exit(f"error: SUITE must name an EPD file, not {sys.argv[1]!r}")
    text = Path(sys.argv[1]).read_text(encoding="utf-8-sig")
    suite = [(fen, int(moves)) for fen, moves in re.findall(r"^(.+?)\s+bm\s+#(-?\d+)", text, re.MULTILINE)]
    if not suite:
        sys.exit(f"error: {sys.argv[1]} holds no position with `bm #N`")
    is_sound = [run(require(program), suite) for program in sys.argv[2:]]
    return 0 if is_sound[0] else 1


if __name__ == "__main__":
    sys.exit(main())
