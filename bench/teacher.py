"""Holds the teacher's outputs to those that Stockfish 17.1's `eval` prints, on positions of random games."""

import csv
import math
import random
import re
import subprocess
import sys

import chess

from engines import count, piped, require, setting

WORTH = {chess.PAWN: 1, chess.KNIGHT: 3, chess.BISHOP: 3, chess.ROOK: 5, chess.QUEEN: 9}


def positions(number: int) -> list[chess.Board]:
    """None is in check, since `eval` is silent there."""
    rng, found = random.Random(1), list[chess.Board]()
    while len(found) < number:
        board = chess.Board.from_chess960_pos(rng.randrange(960))
        board.castling_rights = 0
        while not board.is_game_over() and board.ply() < 240:
            board.push(rng.choice(list(board.legal_moves)))
            if not board.is_check() and rng.random() < 0.2:
                found.append(board.copy(stack=False))
    return found[:number]


def printed(output: int, board: chess.Board) -> int:
    """Hundredths for White, after the division by which `eval` turns an output into pawns."""
    material = sum(WORTH.get(piece.piece_type, 0) for piece in board.piece_map().values())
    share = min(max(material, 17), 78) / 58
    pawn = ((-13.50030198 * share + 40.92780883) * share - 36.82753545) * share + 386.83004070
    return int(math.copysign(int(abs(100 * output / pawn) + 0.5), output if board.turn else -output))


def main() -> None:
    teacher = setting("TEACHER") or sys.exit("error: set TEACHER to Stockfish 17.1's network file")
    boards = positions(count("POSITIONS", 10_000))
    command = [sys.argv[1], "label", "--teacher", teacher, "-"]
    table = subprocess.check_output(command, input="\n".join(board.fen() for board in boards), text=True)
    agreed = 0
    script = (f"position fen {board.fen()}\neval" for board in boards)
    answers, _ = piped(require(setting("OPPONENT", "stockfish")), script)
    evaluations = re.findall(r"NNUE evaluation +(\S+) \(white", answers)
    for board, row, evaluation in zip(boards, csv.DictReader(table.splitlines()), evaluations, strict=True):
        ours, theirs = printed(int(row["output"]), board), round(100 * float(evaluation))
        agreed += ours == theirs
        if ours != theirs:
            print(f"{board.fen()}: {ours} against {theirs}")
    print(f"{agreed} of {len(boards)} positions agree")
    sys.exit(agreed != len(boards))


if __name__ == "__main__":
    main()
