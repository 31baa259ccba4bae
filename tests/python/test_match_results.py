"""The summary of a match, from which the strength figures come."""

import tempfile
import unittest
from pathlib import Path

import results


def game(round_number: int, white: str, result: str, termination: str = "normal") -> str:
    """Black moves first. Ours takes 0.1 s a move and the peer 0.3 s, in both runners' spellings."""
    black = "Peer" if white == "Ours" else "Ours"
    comments = {"Ours": "{+0.06/14 0.100s}", "Peer": "{-M3/9\n0.30s, White mates}"}
    return (
        f'[Event "?"]\n[Round "{round_number}"]\n[White "{white}"]\n[Black "{black}"]\n[Result "{result}"]\n'
        f'[FEN "4k3/8/8/8/8/8/8/R3K3 b - - 0 1"]\n[Termination "{termination}"]\n\n'
        f"1... Kd8 {comments[black]} 2. Kd1 {comments[white]} {result}\n\n"
    )


def summary(*games: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        pgn = Path(folder, "match.pgn")
        pgn.write_text("".join(games))
        return results.summary(pgn, "Ours")


class Summary(unittest.TestCase):
    def test_the_interval_is_taken_over_pairs_of_games(self) -> None:
        won = [game(1, "Ours", "1-0"), game(1, "Peer", "0-1", "adjudication")]
        even = [game(n, white, "1-0") for n in (2, 3, 4) for white in ("Ours", "Peer")]
        # The pairs score 1, 0.5, 0.5 and 0.5: a mean of 0.625 with a standard error of 0.108.
        self.assertIn("+5 =0 -3, 62.5%, +89 Elo (95%: -61 to +284)", summary(*won, *even))

    def test_only_our_own_forfeits_count(self) -> None:
        text = summary(
            game(1, "Ours", "1-0", "time forfeit"),
            game(1, "Peer", "1-0", "time forfeit"),
            game(2, "Ours", "1/2-1/2"),
            game(2, "Peer", "*", "unterminated"),
        )
        self.assertIn("2 of 3 games counted: +0 =1 -1, 25.0%, -191 Elo", text)
        self.assertIn("Ours: mean move 0.100 s, longest 0.100 s, 1 forfeits", text)
        self.assertIn("Peer: mean move 0.300 s, longest 0.300 s, 1 forfeits", text)
