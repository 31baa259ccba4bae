"""Positions and games as callers hold them. python-chess's are known by shape, without importing it."""

from collections.abc import Iterable, Sequence
from typing import Any, Protocol


class Board(Protocol):
    """A `chess.Board`, whose moves count for repetition."""

    chess960: bool

    @property
    def move_stack(self) -> Sequence[object]: ...
    def root(self) -> "Board": ...
    def fen(self) -> str: ...


class GameNode(Protocol):
    """A `chess.pgn.Game`, or one of its moves."""

    def board(self) -> Board: ...
    def game(self) -> "GameNode": ...


Position = str | Board | GameNode


def position_of(position: Any, moves: Iterable[object] = ()) -> list[object]:  # noqa: ANN401
    """A FEN, the moves from there, and whether it is known to be Chess960."""
    later = moves.split() if isinstance(moves, str) else [str(move) for move in moves]
    if isinstance(position, str):
        return [position, later, False]
    board = position.board() if hasattr(position, "game") else position
    if not hasattr(board, "move_stack"):
        raise ValueError(f"a position is a FEN, a board or a move of a game, not {position!r:.100}")
    if (variant := getattr(board, "uci_variant", "chess")) != "chess":
        raise ValueError(f"Candor plays chess and Chess960, not {variant}")
    return [board.root().fen(), [*map(str, board.move_stack), *later], bool(board.chess960)]


def game_of(game: Any) -> object:  # noqa: ANN401
    """PGN, or a position with the moves that led to it."""
    if isinstance(game, str):
        return game
    if not hasattr(game, "game"):
        return position_of(game)
    # python-chess drops the rest of a game after a fault, and only notes it here.
    if errors := game.game().errors:
        raise ValueError(f"python-chess could not read the whole game: {errors[0]}")
    return str(game.game())
