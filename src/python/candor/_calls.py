"""The module's functions. Each checks its arguments, and waits for the engine's own threads."""

import json
import numbers
import os
import warnings
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Literal, TypedDict

from . import _native
from ._inputs import Position, game_of, position_of
from ._results import Explanation, Review, Table

if TYPE_CHECKING:
    from typing_extensions import Unpack

START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"
# How far each thread may run ahead of a slow position.
LEAD_PER_THREAD = 32
GREATEST = {"depth": _native.MAX_DEPTH, "nodes": 2**63, "hash": 2**20, "jobs": _native.MAX_THREADS}
MOST_SECONDS = 365 * 24 * 3600


class Limits(TypedDict, total=False):
    """The keywords of every search. Of `depth`, `nodes` and `seconds` the tightest holds."""

    depth: int | None
    nodes: int | None
    seconds: float | None
    hash: int | None
    """Megabytes for each thread's hash table; 16 by default."""
    syzygy: str | os.PathLike[str] | None
    """Folders of tablebases, separated as in PATH."""


def score(position: Position = START, *, moves: Iterable[object] = (), **limits: "Unpack[Limits]") -> Table:
    """Every legal move's score, after `moves` in SAN or UCI. Without a limit it takes a second."""
    return Table(_ask({"score": position_of(position, moves)}, limits))


def score_many(
    positions: Iterable[Position],
    *,
    jobs: int | None = None,
    errors: Literal["raise", "keep"] = "raise",
    **limits: "Unpack[Limits]",
) -> Iterator[Table]:
    """Each position's table, in order, on `jobs` threads (all cores). It reads only a little ahead.

    With `errors="keep"`, a bad position gives a table that has an `error` and no moves.
    """
    if isinstance(positions, str) or hasattr(positions, "columns") or not isinstance(positions, Iterable):
        raise ValueError("score_many takes many positions, such as a list or one column of FENs")
    if errors not in ("raise", "keep"):
        raise ValueError(f'errors must be "raise" or "keep", not {errors!r}')
    threads, settings = _threads(jobs), _settings(limits, is_single=False)
    if limits.get("hash") or limits.get("syzygy"):
        # A bad setting is no fault of a position's, and must not be kept as one.
        score(depth=1, hash=limits.get("hash"), syzygy=limits.get("syzygy"))
    return _stream(positions, threads, settings, keeps_errors=errors == "keep")


def explain(
    position: Position = START,
    move: object = None,
    *,
    moves: Iterable[object] = (),
    **limits: "Unpack[Limits]",
) -> Explanation:
    """Every move's score and reason, with `move` set beside the best. Without a limit it takes a second."""
    request = {"explain": [position_of(position, moves), None if move is None else str(move)]}
    return Explanation.of(json.loads(_ask(request, limits)))


def review(game: Position, *, jobs: int | None = None, **limits: "Unpack[Limits]") -> Review:
    """Judges one game: PGN, a game or a board's moves. The limits are for a move, 0.3 s by default."""
    return Review.of(json.loads(_ask({"review": [game_of(game), _threads(jobs)]}, limits)))


def _whole(name: str, value: object) -> int:
    if (
        isinstance(value, bool)
        or not isinstance(value, numbers.Integral)
        or not 0 < int(value) <= GREATEST[name]
    ):
        raise ValueError(f"{name} must be a whole number from 1 to {GREATEST[name]}, not {value!r}")
    return int(value)


def _threads(jobs: int | None) -> int:
    return _native.cores() if jobs is None else _whole("jobs", jobs)


def _settings(limits: Limits, is_single: bool) -> str:
    settings: dict[str, object] = {"is_single": is_single}
    given: dict[str, Any] = dict(limits)
    for name, value in given.items():
        if name not in Limits.__annotations__:
            raise TypeError(
                f"unexpected keyword {name!r}; a search takes {', '.join(Limits.__annotations__)}"
            )
        if value is None:
            continue
        if name == "seconds":
            if not isinstance(value, numbers.Real) or not 0 < float(value) <= MOST_SECONDS:
                raise ValueError(f"seconds must be above 0 and at most a year, not {value!r}")
            settings[name] = float(value)
        elif name == "syzygy":
            if not isinstance(value, str | os.PathLike) or not os.fspath(value):
                raise ValueError(f"syzygy must name a folder, not {value!r}")
            settings[name] = os.fspath(value)
        else:
            settings[name] = _whole(name, value)
    return json.dumps(settings)


@contextmanager
def _crew(threads: int, settings: str) -> Iterator[_native.Crew]:
    crew = _native.Crew(threads, settings)
    try:
        yield crew
    finally:
        crew.stop()


def _take(crew: _native.Crew, stacklevel: int) -> str:
    answer, doubts = crew.take()
    for doubt in doubts:
        warnings.warn(doubt, stacklevel=stacklevel)
    return answer


def _ask(request: object, limits: Limits) -> str:
    with _crew(1, _settings(limits, is_single=True)) as crew:
        crew.submit(json.dumps(request))
        return _take(crew, stacklevel=4)


def _stream(
    positions: Iterable[Position], threads: int, settings: str, keeps_errors: bool
) -> Iterator[Table]:
    # Each position's index, and its fault if it was never submitted.
    waiting: deque[tuple[int, ValueError | None]] = deque()

    def oldest() -> Table:
        index, fault = waiting.popleft()
        try:
            if fault:
                raise fault
            return Table(_take(crew, stacklevel=4))
        except ValueError as error:
            if keeps_errors:
                return Table.failed(str(error))
            raise ValueError(f"position {index}: {error}") from None

    with _crew(threads, settings) as crew:
        for index, position in enumerate(positions):
            try:
                crew.submit(json.dumps({"score": position_of(position)}))
                waiting.append((index, None))
            except ValueError as error:
                waiting.append((index, error))
            if len(waiting) >= LEAD_PER_THREAD * threads:
                yield oldest()
        while waiting:
            yield oldest()
