"""Pipe command scripts into a UCI engine and judge its answers with python-chess.

usage: check.py ENGINE CASES.toml [NAME-PART]

A case's `send` lines are written in order, then stdin closes. "<wait S>" pauses,
"<bestmove>" waits for a move, and "<thinking>" demands that none has come yet.
Optional keys: best (allowed last moves), score (regex on the last score), expect and
forbid (regexes on the output), seconds ([least, most] until exit), tables (least number
of root tables in the last search, or "all" for one at every depth).
Every search is also held to the rules of docs/speak-uci.md: see `check_search`.
"""

import queue
import re
import subprocess
import sys
import threading
import time
from typing import Any

import chess
import tomllib

PATIENCE = 10


class Fault(Exception):
    """The engine broke the contract."""


def demand(holds: object, message: str) -> None:
    if not holds:
        raise Fault(message)


def converse(engine: str, send: list[str]) -> tuple[list[str], float]:
    """Return the engine's output and the seconds from the first command to its exit."""
    pipe = subprocess.PIPE
    process = subprocess.Popen([engine], stdin=pipe, stdout=pipe, stderr=pipe)
    assert process.stdin and process.stdout and process.stderr
    stdin, stdout = process.stdin, process.stdout
    lines: list[str] = []
    answers: queue.Queue[str] = queue.Queue()

    def read() -> None:
        for raw in stdout:
            lines.append(raw.decode(errors="replace").rstrip())
            if lines[-1].startswith(("bestmove", "readyok")):
                answers.put(lines[-1])

    def write(line: str) -> None:
        stdin.write(line.encode() + b"\n")
        stdin.flush()

    def await_line(word: str) -> None:
        while not answers.get(timeout=PATIENCE).startswith(word):
            pass

    reader = threading.Thread(target=read, daemon=True)
    reader.start()
    try:
        write("isready")
        await_line("readyok")
        lines.clear()
        start = time.monotonic()
        for line in send:
            if line.startswith("<wait "):
                time.sleep(float(line[6:-1]))
            elif line == "<bestmove>":
                await_line("bestmove")
            elif line == "<thinking>":
                demand(not any(x.startswith("bestmove") for x in lines), "moved too early")
            else:
                write(line)
        stdin.close()
        code = process.wait(PATIENCE)
        seconds = time.monotonic() - start
    except (queue.Empty, subprocess.TimeoutExpired, BrokenPipeError) as error:
        raise Fault(f"hung or died ({type(error).__name__})") from error
    finally:
        process.kill()
    reader.join()
    demand(code == 0, f"exit status {code}")
    demand(not process.stderr.read(), "wrote to stderr")
    return lines, seconds


def playable(board: chess.Board) -> bool:
    sides = [board.occupied_co[color] for color in chess.COLORS]
    return (
        all((board.kings & side).bit_count() == 1 and side.bit_count() <= 16 for side in sides)
        and not board.pawns & chess.BB_BACKRANKS
        and not board.was_into_check()
    )


def parse_position(words: list[str], chess960: bool) -> chess.Board | None:
    cut = words.index("moves") if "moves" in words else len(words)
    try:
        fen = {"startpos": chess.STARTING_FEN, "fen": " ".join(words[2:cut])}[words[1]]
        board = chess.Board(fen)
        board.chess960 = chess960 or board.has_chess960_castling_rights()
        if not playable(board):
            return None
        for move in words[cut + 1 :]:
            board.push_uci(move.lower())
    except (KeyError, IndexError, ValueError):
        return None
    return board


def roots(send: list[str]) -> list[tuple[chess.Board | None, set[str]]]:
    """For each `go`: the position (None if it must be refused) and the moves to consider."""
    board: chess.Board | None = chess.Board()
    chess960 = False
    found = []
    for words in (line.lstrip("\ufeff").split() for line in send):
        if words[:1] == ["position"]:
            board = parse_position(words, chess960)
        elif words == ["ucinewgame"]:
            board = chess.Board()
        elif "UCI_Chess960" in words:
            chess960 = words[-1] == "true"
        elif words[:1] == ["go"] and "perft" not in words:
            legal = {move.uci() for move in board.legal_moves} if board else set()
            found.append((board, legal & set(words) or legal))
    return found


def rank(score: str) -> int:
    """Order table scores: `31` is centipawns, `#3` mates, `#-3` is mated."""
    if not score.startswith("#"):
        return int(score)
    moves = int(score[1:])
    return (1_000_000 if moves > 0 else -1_000_000) - moves


def check_line(board: chess.Board, pv: list[str]) -> None:
    board = board.copy()
    for ply, move in enumerate(pv):
        drawn = board.is_repetition(3) or board.halfmove_clock >= 100
        demand(ply == 0 or not drawn, f"pv runs past a draw: {' '.join(pv)}")
        demand(move in {m.uci() for m in board.legal_moves}, f"illegal pv: {' '.join(pv)}")
        board.push_uci(move)


def check_search(board: chess.Board, moves: set[str], lines: list[str]) -> tuple[set[int], set[int]]:
    """Check one search; return the depths with a best line and the depths with a table."""
    best: dict[int, tuple[str, str]] = {}
    tables: dict[int, tuple[str, str]] = {}
    last, depth = None, 0
    for line in lines:
        if table := re.fullmatch(r"info string roots ply=(\d+) confidence=([01]\.\d\d) (.+)", line):
            rows = [(row.split("=")[0], row.split("=")[1]) for row in table[3].split()]
            demand(sorted(m for m, _ in rows) == sorted(moves), f"table is not every move once: {line}")
            ranks = [rank(score) for _, score in rows]
            demand(ranks == sorted(ranks, reverse=True), f"table is not sorted: {line}")
            demand(1 <= int(table[1]) <= depth, f"table claims more plies than depth {depth}: {line}")
            tables[depth] = rows[0]
        elif info := re.match(r"info depth (\d+) .*score (cp|mate) (-?\d+).* pv (.+)", line):
            check_line(board, info[4].split())
            if not re.search(r"multipv (?!1 )", line):
                last, depth = info[4].split()[0], int(info[1])
                if "bound" not in line:
                    best[depth] = (last, ("#" if info[2] == "mate" else "") + info[3])
    played = lines[-1].split()[1]
    demand(played in moves, f"illegal {lines[-1]}")
    demand(played == last, f"{lines[-1]} is not the head of the last best line ({last})")
    for depth, head in tables.items():
        demand(
            best.get(depth) == head, f"depth {depth}: table leads with {head}, info with {best.get(depth)}"
        )
    return set(best), set(tables)


def check_case(engine: str, case: dict[str, Any]) -> None:
    lines, seconds = converse(engine, case["send"])
    ends = [i + 1 for i, line in enumerate(lines) if line.startswith("bestmove")]
    searches = roots(case["send"])
    demand(len(ends) == len(searches), f"{len(ends)} bestmove lines for {len(searches)} go")
    depths: set[int] = set()
    tabled: set[int] = set()
    for (board, moves), start, end in zip(searches, [0, *ends], ends, strict=False):
        if board and moves:
            depths, tabled = check_search(board, moves, lines[start:end])
        else:
            demand(lines[end - 1] == "bestmove 0000", f"{lines[end - 1]} where there is no move")
    text = "\n".join(lines)
    if "best" in case:
        demand(lines[ends[-1] - 1].split()[1] in case["best"], lines[ends[-1] - 1])
    if "score" in case:
        scores = re.findall(r"score (\w+ -?\d+)", text) or ["missing"]
        demand(re.fullmatch(case["score"], scores[-1]), f"score {scores[-1]}")
    for pattern in case.get("expect", []):
        demand(re.search(pattern, text, re.M | re.I), f"nothing matches {pattern!r}")
    for pattern in case.get("forbid", []):
        demand(not re.search(pattern, text, re.M | re.I), f"something matches {pattern!r}")
    least, most = case.get("seconds", [0, PATIENCE])
    demand(least <= seconds <= most, f"took {seconds:.2f} s, not {least} to {most}")
    if case.get("tables") == "all":
        demand(
            tabled == depths and len(tabled) >= 3, f"tables at {sorted(tabled)} of depths {sorted(depths)}"
        )
    else:
        demand(len(tabled) >= case.get("tables", 0), f"only {len(tabled)} root tables")


def main() -> int:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    engine, path, *only = sys.argv[1:]
    with open(path, "rb") as file:
        cases = [c for c in tomllib.load(file)["case"] if not only or only[0] in c["name"]]
    failed = 0
    for case in cases:
        try:
            check_case(engine, case)
        except Fault as fault:
            failed += 1
            print(f"FAIL {case['name']}: {str(fault)[:200]}")
    print(f"{len(cases) - failed} passed, {failed} failed")
    return 1 if failed or not cases else 0


if __name__ == "__main__":
    sys.exit(main())
