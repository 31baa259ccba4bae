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
    """A `chess.pgn.Game`, which stands for its last position, or one of its moves."""

    def board(self) -> Board: ...
    def game(self) -> "GameNode": ...


Position = str | Board | GameNode


def position_of(position: Any, moves: Iterable[object] = ()) -> list[object]:  # noqa: ANN401
    """A FEN, the moves from there, and whether it is known to be Chess960."""
    if not isinstance(moves, Iterable):
        raise ValueError(f"moves must be text or a list, not {moves!r:.100}")
    later = [moves] if isinstance(moves, str) else [str(move) for move in moves]
    if isinstance(position, str):
        return [position, later, False]
    board = position
    if _is_node(position):
        board = (position.end() if position.parent is None else position).board()
    if not hasattr(board, "move_stack"):
        raise ValueError(f"a position is a FEN, a board or a game, not {position!r:.100}")
    if (variant := getattr(board, "uci_variant", "chess")) != "chess":
        raise ValueError(f"Candor plays chess and Chess960, not {variant}")
    replayed = board.root()
    start, history = replayed.fen(), board.move_stack
    for move in history:
        replayed.push(move)
    # A board that was edited, as by handing over the turn, is no longer where its moves led.
    if history and replayed.fen() != board.fen():
        start, history = board.fen(), []
    return [start, [*map(str, history), *later], bool(board.chess960)]


def game_of(game: Any) -> object:  # noqa: ANN401
    """PGN, or a position with the moves that led to it."""
    if isinstance(game, str):
        return game
    if not _is_node(game):
        return position_of(game)
    # python-chess drops the rest of a game after a fault, and only notes it here.
    if errors := game.game().errors:
        raise ValueError(f"python-chess could not read the whole game: {errors[0]}")
    return str(game.game()) if game.is_mainline() else position_of(game.end())


def _is_node(thing: object) -> bool:
    return callable(getattr(thing, "game", None)) and callable(getattr(thing, "board", None))
