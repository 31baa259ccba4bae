"""A chess engine that gives a true score for every legal move.

>>> import candor
>>> candor.score("7k/8/5K2/8/8/8/8/R7 w - -", depth=6).moves[0].mate
2
"""

from ._calls import Limits, explain, review, score, score_many
from ._inputs import Board, GameNode, Position
from ._native import VERSION as __version__
from ._results import ExplainedMove, Explanation, Move, Review, ReviewedMove, Table, to_pandas

__all__ = [
    "Board",
    "ExplainedMove",
    "Explanation",
    "GameNode",
    "Limits",
    "Move",
    "Position",
    "Review",
    "ReviewedMove",
    "Table",
    "__version__",
    "explain",
    "review",
    "score",
    "score_many",
    "to_pandas",
]
