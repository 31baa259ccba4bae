"""Checks tablebase play against python-chess. Usage: tablebases.py CANDOR

CANDOR_SYZYGY names the folder of tables. Every move of POSITIONS random positions (10000) must show
the right result and distance, the best line must keep its result to the end, and ENDINGS won endings (100)
must be converted at 2,000 nodes a move.
"""

import functools
import itertools
import random
import sys
from collections.abc import Iterator
from pathlib import Path

import chess
import chess.syzygy
from chess.engine import Limit

from engines import Engine, as_number, count, play_out, require, setting

WIN = 20_000
HARD_ENDINGS = ["KBNvK", "KQvKR"]


def random_position(material: str, rng: random.Random) -> chess.Board:
    white, black = material.split("v")
    while True:
        board = chess.Board.empty()
        pieces = white + black.lower()
        for square, symbol in zip(rng.sample(range(64), len(pieces)), pieces, strict=True):
            board.set_piece_at(square, chess.Piece.from_symbol(symbol))
        board.turn = rng.choice(chess.COLORS)
        if board.is_valid() and any(board.legal_moves):
            return board.mirror() if rng.random() < 0.5 else board


def true_score(tables: chess.syzygy.Tablebase, board: chess.Board, move: chess.Move) -> int:
    """The move's score for its maker, as Candor shows it where it sees no mate."""
    after = board.copy(stack=False)
    after.push(move)
    if after.is_checkmate():
        return WIN - 1
    theirs = tables.probe_wdl(after)
    if abs(theirs) < 2:
        return 0
    distance = abs(tables.probe_dtz(after)) if after.halfmove_clock else 0
    if distance + after.halfmove_clock > 100:
        return 0
    if distance + after.halfmove_clock == 100 and not is_in_time(tables, after.fen(), theirs > 0):
        return 0
    return (WIN - 1 - distance) * (1 if theirs < 0 else -1)


@functools.cache
def is_in_time(tables: chess.syzygy.Tablebase, fen: str, mover_wins: bool) -> bool:
    """Whether a win on the clock's last ply is real, since its distance may have been rounded down."""
    board = chess.Board(fen)
    scores = (true_score(tables, board, move) for move in board.legal_moves)
    return any(score > 0 for score in scores) if mover_wins else all(score < 0 for score in scores)


def disagreements(engine: Engine, tables: chess.syzygy.Tablebase, board: chess.Board) -> Iterator[str]:
    search = engine.search(board, Limit(depth=1))
    [table], line = search.tables, search.lines[0]["pv"]
    for move in board.legal_moves:
        shown, expected = table.scores[move.uci()], true_score(tables, board, move)
        if not (as_number(shown) * expected > 0 if shown.is_mate() else shown.score() == expected):
            yield f"{board.fen()}: {move} shows {shown}, not {expected}"
    if not keeps_result(tables, board, line):
        yield f"{board.fen()}: the line {' '.join(map(str, line))} does not keep its result to the end"


def keeps_result(tables: chess.syzygy.Tablebase, start: chess.Board, line: list[chess.Move]) -> bool:
    board, signs = start.copy(), set()
    for move in line:
        score = true_score(tables, board, move)
        signs.add(((score > 0) - (score < 0)) * (1 if board.turn == start.turn else -1))
        board.push(move)
    return len(signs) == 1 and (signs == {0} or board.is_checkmate())


def converts(engine: Engine, tables: chess.syzygy.Tablebase, start: chess.Board) -> bool:
    """Whether the side to move mates a defender who always holds out longest."""

    def choose(board: chess.Board) -> chess.Move:
        if board.turn == start.turn:
            return engine.search(board, Limit(nodes=2000)).move
        return max(board.legal_moves, key=lambda move: true_score(tables, board, move))

    engine.new_game()
    end = play_out(start, choose)
    return end.is_checkmate() and end.turn != start.turn


def won_endings(
    tables: chess.syzygy.Tablebase, materials: list[str], rng: random.Random
) -> Iterator[chess.Board]:
    """Every other one is a hard ending, and none is won by an immediate capture."""
    for hard in itertools.cycle(HARD_ENDINGS):
        for choices in ([hard], materials):
            while True:
                board = random_position(rng.choice(choices), rng)
                if tables.probe_wdl(board) == 2 and not any(board.generate_legal_captures()):
                    yield board
                    break


def main() -> int:
    folder = setting("CANDOR_SYZYGY")
    materials = sorted(path.stem for path in Path(folder).glob("*.rtbz"))
    if len(sys.argv) != 2 or not folder or not set(HARD_ENDINGS) <= set(materials):
        sys.exit(__doc__)
    rng = random.Random(count("SEED", 1))
    positions, endings = count("POSITIONS", 10_000), count("ENDINGS", 100)
    agreed = converted = moves = 0
    with Engine(require(sys.argv[1])) as engine, chess.syzygy.open_tablebase(folder) as tables:
        engine.configure({"SyzygyPath": folder})
        for _ in range(positions):
            board = random_position(rng.choice(materials), rng)
            board.halfmove_clock = rng.choice([0, rng.randrange(100)])
            faults = list(disagreements(engine, tables, board))
            sys.stdout.writelines(f"{fault}\n" for fault in faults)
            agreed, moves = agreed + (not faults), moves + board.legal_moves.count()
        print(f"{agreed} of {positions} positions agree, with {moves} moves", flush=True)
        for board in itertools.islice(won_endings(tables, materials, rng), endings):
            if converts(engine, tables, board):
                converted += 1
            else:
                print(f"not converted: {board.fen()}")
        print(f"{converted} of {endings} won endings converted")
    return 0 if (agreed, converted) == (positions, endings) else 1


if __name__ == "__main__":
    sys.exit(main())
