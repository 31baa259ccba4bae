"""What is put before the judge: games of club players, and positions of which half are sharp."""

import random
from collections.abc import Iterator
from pathlib import Path

import chess
import chess.pgn
from chess.engine import Limit

from engines import Engine, as_number, count, openings, setting
from judge import KEPT

RATINGS = range(1200, 2001, 100)
MOST_PLIES = 120
QUICK_MOVE = Limit(nodes=5000)
MIDDLEGAME_PLIES = range(16, 80)
ORDINARY_PLY = 30
LEVEL_SCORE = 150
UNDECIDED_SCORE = 300
# A position is sharp if one move is this far ahead, and a search this shallow chooses another.
SHARP_GAP = 50
SHALLOW_DEPTH = 2


def club_games(candor: str) -> Path:
    """The file PGN, or else GAMES games that Candor plays."""
    if given := setting("PGN"):
        return Path(given)
    games, seed = count("GAMES", 40), count("SEED", 1)
    path, rng = KEPT / f"rated-{games}-{seed}.pgn", random.Random(seed)
    if not path.exists():
        KEPT.mkdir(parents=True, exist_ok=True)
        with Engine(candor) as engine:
            path.write_text(
                "".join(f"{rated_game(engine, rng.choices(RATINGS, k=2))}\n\n" for _ in range(games))
            )
    return path


def rated_game(engine: Engine, ratings: list[int]) -> chess.pgn.Game:
    board = chess.Board()
    while board.ply() < MOST_PLIES and not (board.is_game_over() or board.is_repetition()):
        engine.configure({"UCI_LimitStrength": True, "UCI_Elo": ratings[board.ply() % 2]})
        board.push(engine.search(board, Limit(time=1)).move)
    game = chess.pgn.Game.from_board(board)
    game.headers.update(White=str(ratings[0]), Black=str(ratings[1]))
    return game


def quick_game(engine: Engine, fen: str) -> Iterator[tuple[chess.Board, int, bool]]:
    """Each middlegame position until the game is decided, with its score and whether it is sharp."""
    board = chess.Board(fen)
    engine.new_game()
    while board.ply() < MIDDLEGAME_PLIES.stop and not board.is_game_over():
        search = engine.search(board, QUICK_MOVE, lines=2)
        scores = {line["multipv"]: as_number(line["score"].relative) for line in search.lines}
        if abs(scores[1]) > UNDECIDED_SCORE:
            return
        shallow = [it["pv"][0] for it in search.lines if it["multipv"] == 1 and it["depth"] <= SHALLOW_DEPTH]
        if board.ply() in MIDDLEGAME_PLIES and 2 in scores:
            yield board, scores[1], scores[1] - scores[2] >= SHARP_GAP and search.move not in shallow
        board.push(search.move)


def positions(candor: str, engine: Engine) -> dict[str, list[str]]:
    """POSITIONS (200) of them, by kind. No game gives two of one kind."""
    chosen: dict[str, list[str]] = {"ordinary": [], "sharp": []}
    number = count("POSITIONS", 200)
    for start in openings(candor, 10 * number, count("SEED", 1)):
        wanted = {kind for kind, fens in chosen.items() if len(fens) < (number + 1) // 2}
        if not wanted:
            break
        for board, score, is_sharp in quick_game(engine, start):
            is_ordinary = board.ply() >= ORDINARY_PLY and abs(score) <= LEVEL_SCORE and not board.is_check()
            kind = "sharp" if is_sharp else "ordinary" if is_ordinary else ""
            if kind in wanted:
                wanted.remove(kind)
                chosen[kind].append(board.fen())
            if not wanted:
                break
    return chosen
