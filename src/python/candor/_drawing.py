"""A board beside a table, as HTML for a notebook."""

import re
from collections.abc import Iterable, Sequence
from html import escape

GLYPHS = dict(zip("kqrbnp", "♚♛♜♝♞♟", strict=True))
# The pawn would otherwise become an emoji.
AS_TEXT = "\ufe0e"
SHADES = ("#ece5d4", "#a9ab97")
MARKED = "#ffa94d"


def score_text(cp: int | None, mate: int | None) -> str:
    return f"#{mate}" if mate is not None else "" if cp is None else f"{cp / 100:+.2f}"


def board(fen: str, uci: str) -> str:
    """From White's side, with the squares of a move marked."""
    shapes = []
    squares = re.sub(r"\d", lambda run: "." * int(run[0]), fen.split()[0]).replace("/", "")
    for index, piece in enumerate(squares):
        y, x = divmod(index, 8)
        shade = MARKED if f"{'abcdefgh'[x]}{8 - y}" in (uci[:2], uci[2:4]) else SHADES[(x + y) % 2]
        shapes.append(f'<rect x="{40 * x}" y="{40 * y}" width="40" height="40" fill="{shade}"/>')
        if piece != ".":
            place, fill = f'x="{40 * x + 20}" y="{40 * y + 33}"', "#fff" if piece.isupper() else "#222"
            shapes.append(
                f'<text {place} fill="{fill}" stroke="#222">{GLYPHS[piece.lower()]}{AS_TEXT}</text>'
            )
    style = 'font-size="36" text-anchor="middle" stroke-width="1.6" paint-order="stroke"'
    return (
        f'<svg width="320" height="320" role="img" aria-label="{escape(fen)}" {style}>{"".join(shapes)}</svg>'
    )


def drawn(fen: str, uci: str, about: str, titles: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def row(tag: str, cells: Sequence[object]) -> str:
        return (
            "<tr>"
            + "".join(f'<{tag} style="text-align:left">{escape(str(it))}</{tag}>' for it in cells)
            + "</tr>"
        )

    body = "".join(row("td", cells) for cells in rows)
    turn = "" if not fen else "White to move. " if " w " in fen else "Black to move. "
    return (
        f'<div style="display:flex;flex-wrap:wrap;gap:1em">{board(fen, uci) if fen else ""}'
        f'<div style="flex:1 1 20em;max-height:320px;overflow:auto"><p>{turn}{escape(about)}</p>'
        f"<table><thead>{row('th', titles)}</thead><tbody>{body}</tbody></table></div></div>"
    )
