"""What the searches return: values that compare, pickle, go into pandas and draw themselves in a notebook."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from ._drawing import drawn, score_text

if TYPE_CHECKING:
    import pandas

# These may be missing, and would otherwise become floats or objects.
COLUMN_TYPES = dict.fromkeys(["cp", "mate", "depth", "plies", "win", "draw", "loss", "behind"], "Int64") | {
    **dict.fromkeys(["confidence", "clock", "chances", "lost", "accuracy"], "float64"),
    **dict.fromkeys(["fen", "ending", "error", "uci", "san", "pv", "mark"], "string"),
}


class Move(NamedTuple):
    """A legal move. Scores and odds, in thousandths, are the mover's; one of `cp` and `mate` is `None`."""

    uci: str
    san: str
    cp: int | None
    mate: int | None
    plies: int
    win: int
    draw: int
    loss: int
    pv: str
    """The move and the best play after it, in UCI."""


class ExplainedMove(NamedTuple):
    """A legal move with its reason. Scores are the mover's."""

    uci: str
    san: str
    cp: int | None
    mate: int | None
    plies: int
    behind: int | None
    """Centipawns lost against the best move, unless either is a mate."""
    kind: str
    reason: str
    line: str
    """The move and the best play after it, in SAN."""


class ReviewedMove(NamedTuple):
    """A move of a game. Scores and chances are White's once it is made. A null move has no verdict."""

    ply: int
    fen: str
    """The position in which it was played."""
    uci: str
    san: str
    cp: int | None
    mate: int | None
    chances: float | None
    lost: float | None
    accuracy: float | None
    mark: str | None
    kind: str | None
    reason: str | None
    best: str | None
    phase: str | None
    clock: float | None


class Result:
    """Has a row for each move."""

    def to_pandas(self) -> "pandas.DataFrame":
        return to_pandas(self)

    def _columns(self) -> tuple[str, ...]:
        raise NotImplementedError

    def _rows(self) -> Iterable[tuple[object, ...]]:
        raise NotImplementedError


@dataclass(frozen=True, repr=False)
class Table(Result):
    """Every legal move of a position, best first. It is unpacked when first looked at."""

    _json: str
    error: str | None = None
    """Why a position of `score_many` could not be read."""

    @classmethod
    def failed(cls, error: str) -> "Table":
        return cls('["", 0, 0.0, null, []]', error)

    @cached_property
    def _fields(self) -> tuple[str, int, float, str | None, list[list[Any]]]:
        fen, depth, confidence, ending, moves = json.loads(self._json)
        return fen, depth, confidence, ending, moves

    @property
    def fen(self) -> str:
        return self._fields[0]

    @property
    def depth(self) -> int:
        """The plies that every move has reached."""
        return self._fields[1]

    @property
    def confidence(self) -> float:
        """How likely the first move is to hold, from 0 to 1."""
        return self._fields[2]

    @property
    def ending(self) -> str | None:
        """Why the game is over here. After mate or stalemate there are no moves."""
        return self._fields[3]

    @cached_property
    def moves(self) -> tuple[Move, ...]:
        return tuple(map(Move._make, self._fields[4]))

    def _columns(self) -> tuple[str, ...]:
        return ("fen", "depth", "confidence", "ending", "error", *Move._fields)

    def _rows(self) -> Iterable[tuple[object, ...]]:
        head = (None,) * 4 if self.error else self._fields[:4]
        return ((*head, self.error, *move) for move in self._fields[4] or [[None] * len(Move._fields)])

    def __repr__(self) -> str:
        scores = " ".join(f"{move.san}={score_text(move.cp, move.mate)}" for move in self.moves)
        about = f"depth={self.depth} confidence={self.confidence} {scores or self.ending}"
        return f"<Table {self.error or about}>"

    def _repr_html_(self) -> str:
        about = self.error or self.ending or f"Depth {self.depth}, confidence {self.confidence:.0%}."
        rows = [
            (it.san, score_text(it.cp, it.mate), it.plies, f"{it.win / 1000:.0%}", it.pv) for it in self.moves
        ]
        best = self.moves[0].uci if self.moves else ""
        return drawn(self.fen, best, about, ["move", "score", "plies", "win", "line"], rows)


@dataclass(frozen=True)
class Explanation(Result):
    """A move beside the best one, and every legal move with its reason."""

    fen: str
    depth: int
    confidence: float
    move: ExplainedMove
    """The one that was asked about, or else the best."""
    best: ExplainedMove
    moves: tuple[ExplainedMove, ...] = field(repr=False)

    @classmethod
    def of(cls, answer: dict[str, Any]) -> "Explanation":
        def move(row: dict[str, Any]) -> ExplainedMove:
            score, reason = row["score"], row["reason"]
            figures = score.get("cp"), score.get("mate"), row["depth"], row["behind"]
            return ExplainedMove(
                row["uci"], row["san"], *figures, reason["kind"], reason["text"], " ".join(row["line"])
            )

        table = answer["table"]
        moves = tuple(map(move, table["moves"]))
        asked = next((one for one in moves if one.uci == answer["asked"]), moves[0])
        return cls(answer["fen"], table["depth"], table["confidence"], asked, moves[0], moves)

    def _columns(self) -> tuple[str, ...]:
        return ("fen", *ExplainedMove._fields)

    def _rows(self) -> Iterable[tuple[object, ...]]:
        return ((self.fen, *move) for move in self.moves)

    def _repr_html_(self) -> str:
        rows = [(it.san, score_text(it.cp, it.mate), it.reason) for it in self.moves]
        return drawn(
            self.fen, self.move.uci, f"{self.move.san}: {self.move.reason}", ["move", "score", "reason"], rows
        )


@dataclass(frozen=True)
class Review(Result):
    """A game with each move judged."""

    tags: dict[str, str]
    eco: str | None
    opening: str | None
    white_accuracy: float | None
    black_accuracy: float | None
    fen: str
    """The last position."""
    moves: tuple[ReviewedMove, ...] = field(repr=False)
    pgn: str = field(repr=False)
    """The game with its scores, marks and better lines."""

    @classmethod
    def of(cls, answer: dict[str, Any]) -> "Review":
        def move(one: dict[str, Any], fen: str) -> ReviewedMove:
            score, reason = one.get("score", {}), one.get("reason", {})
            own = {name: one.get(name) for name in ReviewedMove._fields}
            own |= {"fen": fen, "cp": score.get("cp"), "mate": score.get("mate"), "kind": reason.get("kind")}
            own |= {"reason": reason.get("text"), "best": one.get("best", {}).get("san")}
            return ReviewedMove._make(own.values())

        game, fens = answer["review"], answer["fens"]
        opening, accuracy = game["opening"] or {}, game["accuracy"]
        moves = tuple(map(move, game["moves"], fens))
        named = opening.get("eco"), opening.get("name")
        return cls(game["tags"], *named, accuracy["white"], accuracy["black"], fens[-1], moves, answer["pgn"])

    def _columns(self) -> tuple[str, ...]:
        return ReviewedMove._fields

    def _rows(self) -> Iterable[tuple[object, ...]]:
        return self.moves

    def _repr_html_(self) -> str:
        def name(move: ReviewedMove) -> str:
            return f"{move.ply // 2 + 1}{'...' if move.ply % 2 else '.'} {move.san}{move.mark or ''}"

        sides = [("White", self.white_accuracy), ("Black", self.black_accuracy)]
        about = ", ".join(
            f"{self.tags.get(side, side)} {value}%" for side, value in sides if value is not None
        )
        rows = [(name(it), score_text(it.cp, it.mate), it.reason if it.mark else "") for it in self.moves]
        worst = max((move for move in self.moves if move.lost), key=lambda move: move.lost or 0, default=None)
        about = f"Accuracy: {about}." + (f" The board shows {name(worst)}" if worst else "")
        fen, shown = (worst.fen, worst.uci) if worst else (self.fen, "")
        return drawn(fen, shown, about, ["move", "for White", "reason"], rows)


def to_pandas(results: Result | Iterable[Result]) -> "pandas.DataFrame":
    """A row for each move of results of one kind, indexed by the place of its result among them."""
    import pandas

    columns, places, rows = Table.failed("")._columns(), list[int](), list[tuple[object, ...]]()
    for place, result in enumerate([results] if isinstance(results, Result) else results):
        columns = result._columns()
        rows.extend(result._rows())
        places.extend([place] * (len(rows) - len(places)))
    frame = pandas.DataFrame(rows, index=pandas.Index(places, dtype="int64"), columns=list(columns))
    return frame.astype({name: kind for name, kind in COLUMN_TYPES.items() if name in columns})
