"""The installed module, as its users call it."""

import json
import os
import pickle
import re
import signal
import subprocess
import sys
import threading
import unittest
from itertools import count, islice, repeat
from pathlib import Path

import chess
import chess.engine
import chess.pgn
import chess.variant

import candor

ROOT = Path(__file__).resolve().parents[2]
COMMAND = str(Path(sys.executable).with_name("candor"))
FENS = [line for line in (ROOT / "src/core/bench.epd").read_text().splitlines() if not line.startswith("#")]
MATED = "7k/6Q1/6K1/8/8/8/8/8 b - - 0 1"


def examples():
    return re.findall(r"```python\n(.*?)```", (ROOT / "docs/use-from-python.md").read_text(), re.DOTALL)


class Scores(unittest.TestCase):
    def test_they_equal_the_commands(self):
        fens, words = [*FENS, MATED], [COMMAND, "score", "--depth", "3", "--lines", "--odds"]
        printed = subprocess.check_output(words, input="\n".join(fens), text=True).splitlines()
        for table, expected in zip(candor.score_many(fens, depth=3), map(json.loads, printed), strict=True):
            head = [expected.get(name) for name in ("fen", "depth", "confidence", "ending")]
            self.assertEqual([table.fen, table.depth, table.confidence, table.ending], head)
            for move, row in zip(table.moves, expected["moves"], strict=True):
                flat = (
                    {"cp": None, "mate": None}
                    | row
                    | row["score"]
                    | row["odds"]
                    | {"pv": " ".join(row["pv"])}
                )
                self.assertEqual(move._asdict(), {name: flat[name] for name in move._fields})

    def test_no_earlier_call_changes_them(self):
        first = candor.score(FENS[0], depth=4)
        candor.review("1. e4 e5 *", depth=2)
        candor.explain(FENS[1], depth=2, hash=1)
        self.assertEqual(pickle.loads(pickle.dumps(first)), candor.score(FENS[0], depth=4))

    def test_a_boards_moves_count_for_repetition(self):
        board = chess.Board("6k1/8/8/8/8/8/8/KQ6 b - - 0 1")
        for uci in ["g8h8", "b1b2", "h8g8", "b2b1", "g8h8", "b1b2", "h8g8"]:
            board.push_uci(uci)
        for position, is_drawn in [
            (board, True),
            (chess.pgn.Game.from_board(board).end(), True),
            (board.fen(), False),
        ]:
            [back] = [move for move in candor.score(position, depth=2).moves if move.uci == "b2b1"]
            self.assertEqual(back.cp == 0, is_drawn)

    def test_the_position_scored_is_the_one_that_the_caller_sees(self):
        board = chess.Board()
        for uci in ["e2e4", "0000", "g1f3"]:
            board.push_uci(uci)
        self.assertEqual(candor.score(chess.pgn.Game.from_board(board), depth=1).fen, board.fen())
        self.assertEqual(candor.score(moves="1. e4 0000 2.Nf3", depth=1).fen, board.fen())
        board.turn = chess.WHITE
        self.assertEqual(candor.score(board, depth=1).fen, board.fen())

    def test_castling_is_written_as_the_board_reads_it(self):
        for is_960 in (False, True):
            board = chess.Board("r3k2r/8/8/8/8/8/8/R3K2R b KQkq - 0 1", chess960=is_960)
            board.push_san("O-O-O")
            moves = {move.uci for move in candor.score(board, depth=1).moves}
            self.assertEqual(moves, {move.uci() for move in board.legal_moves})

    def test_an_endless_stream_is_read_only_a_little_ahead(self):
        taken = count()
        tables = candor.score_many((FENS[0] for _ in taken), depth=1, jobs=2)
        self.assertEqual(len(list(islice(tables, 10))), 10)
        self.assertLess(next(taken), 100)

    def test_a_forked_process_searches_too(self):
        table = candor.score(depth=2)
        if (child := os.fork()) == 0:
            os._exit(list(candor.score_many([table.fen] * 4, depth=2)) != [table] * 4)
        self.assertEqual(os.waitpid(child, 0)[1], 0)


class Results(unittest.TestCase):
    def test_the_manuals_example_runs(self):
        names = {"print": lambda *_: None}
        exec(examples()[0], names)
        frame = names["frame"]
        self.assertEqual(
            (frame.loc[0].iloc[0]["mate"], len(frame.loc[1]), str(frame["cp"].dtype)), (2, 29, "Int64")
        )

    def test_a_move_is_explained(self):
        explained = candor.explain(
            moves=["e4", "e5", "Bc4", "Nc6", "Qh5"], move=chess.Move.from_uci("g8f6"), depth=4
        )
        self.assertEqual((explained.move.kind, explained.move.mate), ("allows_mate", -1))
        self.assertEqual(len(explained.to_pandas()), len(explained.moves))
        self.assertIn("Qxf7#", explained._repr_html_())

    def test_a_game_is_reviewed_in_any_form_and_its_text_stays_text(self):
        board = chess.Board()
        for san in ["e4", "e5", "Bc4", "Nc6", "Qh5", "Nf6", "Qxf7#"]:
            board.push_san(san)
        game = chess.pgn.Game.from_board(board)
        game.headers["White"] = "<script>"
        reviews = [candor.review(form, depth=4) for form in (game, str(game), board)]
        self.assertEqual(reviews[0], reviews[1])
        self.assertEqual(reviews[0].moves, reviews[2].moves)
        self.assertEqual((reviews[0].to_pandas().iloc[5]["mark"], reviews[0].eco), ("??", "C23"))
        self.assertTrue(reviews[2].pgn.rstrip().endswith("1-0"))
        variation = game.add_variation(chess.Move.from_uci("d2d4"))
        self.assertEqual([move.san for move in candor.review(variation, depth=1).moves], ["d4"])
        drawn = reviews[0]._repr_html_()
        self.assertTrue("<svg" in drawn and "&lt;script&gt;" in drawn and "<script>" not in drawn)

    def test_python_chess_starts_the_command(self):
        with chess.engine.SimpleEngine.popen_uci(COMMAND) as engine:
            played = engine.play(chess.Board("7k/8/6K1/8/8/8/8/R7 w - - 0 1"), chess.engine.Limit(depth=2))
        self.assertEqual(played.move.uci(), "a1a8")


class Faults(unittest.TestCase):
    def test_bad_input_names_its_cause(self):
        for call, cause in [
            (lambda: candor.score("8/8/8/8/8/8/8/8 w - -"), "king"),
            (lambda: candor.score("\ud800"), "not text"),
            (lambda: candor.score(None), "a position is"),
            (lambda: candor.score(moves="e4 e4"), "illegal move e4"),
            (lambda: candor.score(chess.variant.AtomicBoard()), "atomic"),
            (lambda: candor.score(moves=None), "moves must"),
            (lambda: candor.score(depth=-1), "depth must"),
            (lambda: candor.score(seconds=float("nan")), "seconds must"),
            (lambda: candor.score_many(FENS, syzygy="no such folder", errors="keep"), "no such folder"),
            (lambda: candor.score_many(FENS[0]), "many positions"),
            (lambda: list(candor.score_many([FENS[0], "x"], depth=1)), "position 1: bad FEN"),
            (lambda: candor.explain(move="Ke2"), "illegal move Ke2"),
            (lambda: candor.explain(MATED), "no legal move"),
            (lambda: candor.review("games.pgn"), "no game"),
            (lambda: candor.review("1. e4 *\n\n1. d4 *"), "several games"),
            (lambda: candor.review("1. e4 e4 *"), "illegal move e4"),
        ]:
            with self.subTest(cause), self.assertRaisesRegex(ValueError, cause):
                call()

    def test_what_is_dropped_from_a_fen_is_a_warning(self):
        with self.assertWarnsRegex(UserWarning, "castling") as caught:
            candor.score("4k3/8/8/8/8/8/8/4K3 w K -", depth=1)
        self.assertEqual(caught.filename, __file__)

    def test_bad_positions_can_be_kept_in_their_places(self):
        tables = list(candor.score_many(["x", None, MATED, FENS[0]], depth=1, errors="keep"))
        self.assertEqual([bool(table.error) for table in tables], [True, True, False, False])
        self.assertEqual(list(candor.to_pandas(tables).index[:4]), [0, 1, 2, 3])
        self.assertTrue(all(repr(table) and table._repr_html_() for table in tables))

    def test_ctrl_c_from_a_thread_that_needs_the_gil_ends_a_search_of_an_hour(self):
        usual = signal.signal(signal.SIGINT, signal.default_int_handler)
        self.addCleanup(signal.signal, signal.SIGINT, usual)
        for call in [
            lambda: candor.score(seconds=3600),
            lambda: list(candor.score_many(repeat(FENS[0]), seconds=3600)),
            lambda: candor.review("1. e4 e5 *", seconds=3600),
        ]:
            with self.assertRaises(KeyboardInterrupt):
                threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
                call()
        self.assertEqual(len(candor.score(depth=1).moves), 20)
