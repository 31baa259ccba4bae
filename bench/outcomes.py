"""Checks the result that Candor foretells in small endings, without tablebases. Usage: outcomes.py CANDOR

CANDOR_SYZYGY names the tables that know the truth. POSITIONS random positions (1000), of all their endings
alike, get MILLISECONDS each (1000). The result foretold is the likeliest by the odds that Candor shows.
"""

import random
import sys
from pathlib import Path

import chess.syzygy
from chess.engine import Limit

from engines import Engine, count, require, setting
from tablebases import random_position

TARGET = 0.98
RESULTS = ("win", "draw", "loss")


def foretold(engine: Engine, board: chess.Board, milliseconds: int) -> str:
    wdl = engine.new_game().search(board, Limit(time=milliseconds / 1000)).lines[-1]["wdl"].relative
    odds = [wdl.wins, wdl.draws, wdl.losses]
    return RESULTS[odds.index(max(odds))]


def main() -> int:
    folder = setting("CANDOR_SYZYGY")
    if len(sys.argv) != 2 or not folder:
        sys.exit(__doc__)
    materials = sorted(path.stem for path in Path(folder).glob("*.rtbw") if len(path.stem) <= len("KQvKR"))
    rng, positions, right = random.Random(count("SEED", 1)), count("POSITIONS", 1000), 0
    with Engine(require(sys.argv[1])) as engine, chess.syzygy.open_tablebase(folder) as tables:
        engine.configure({"UCI_ShowWDL": True})
        for _ in range(positions):
            board = random_position(rng.choice(materials), rng)
            truth = {2: "win", -2: "loss"}.get(tables.probe_wdl(board), "draw")
            said = foretold(engine, board, count("MILLISECONDS", 1000))
            right += said == truth
            if said != truth:
                print(f"{board.fen()}: a {truth}, called a {said}", flush=True)
    print(f"{right} of {positions} right, {right / positions:.1%} (target {TARGET:.0%})")
    return 0 if right >= TARGET * positions else 1


if __name__ == "__main__":
    sys.exit(main())
