"""The share of Candor's thinking time that root tables take in a match. Usage: table_share.py LOG

LOG is from `make match RUNNER_ARGS="-log file=LOG engine=true"`, played by fastchess.
"""

import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

DAY = 24 * 3600
# The time, the game's thread and the message.
LOGGED = re.compile(r"\[Engine\] \[(\d+):(\d+):([\d.]+)\] <\s*(\d+)>\s+Candor (?:<---|--->) (.*)")


def searches(lines: Iterable[str]) -> Iterator[tuple[float, float]]:
    """Each search's seconds on tables, abandoned ones included, and in all."""
    started: dict[str, float] = {}
    on_tables: dict[str, float] = {}
    for logged in filter(None, map(LOGGED.match, lines)):
        hours, minutes, seconds, game, message = logged.groups()
        now = 3600 * int(hours) + 60 * int(minutes) + float(seconds)
        if message.startswith("go "):
            started[game] = now
        elif message.startswith("info string root tables end"):
            on_tables[game] = (now - started[game]) % DAY
        elif message.startswith("bestmove"):
            in_all = (now - started[game]) % DAY
            yield on_tables.pop(game, in_all), in_all


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with Path(sys.argv[1]).open(errors="replace") as log:
        times = list(searches(log))
    if not times:
        sys.exit(f"error: {sys.argv[1]} logs no search by Candor")
    on_tables, in_all = map(sum, zip(*times, strict=True))
    print(f"tables took {on_tables / in_all:.1%} of {in_all:.0f} s, over {len(times)} moves")


if __name__ == "__main__":
    main()
