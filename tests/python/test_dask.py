"""The manual's recipe, on a local cluster that loses a worker."""

import os
import signal
import tempfile
import unittest
from pathlib import Path

import pandas as pd
from distributed import Client, WorkerPlugin
from test_module import FENS, examples

import candor

DEPTH = 3


class DiesOnce(WorkerPlugin):
    """Kills the first worker that begins a part once another has been written."""

    def __init__(self, folder):
        self.folder = folder

    def transition(self, key, start, finish, **_):
        if finish == "executing" and any(self.folder.glob("scores/*.parquet")):
            try:
                (self.folder / "died").touch(exist_ok=False)
            except FileExistsError:
                return
            os.kill(os.getpid(), signal.SIGKILL)


class Recipe(unittest.TestCase):
    def test_the_result_equals_one_runs(self):
        names, folder = {"__name__": "recipe"}, Path(self.enterContext(tempfile.TemporaryDirectory()))
        exec(examples()[1], names)
        fens = [*FENS, "no position", None, *FENS[:3]]
        pd.DataFrame({"fen": fens}).to_parquet(folder / "fens.parquet")
        cluster = {
            "n_workers": 2,
            "threads_per_worker": 1,
            "host": "127.0.0.1",
            "dashboard_address": "127.0.0.1:0",
        }
        with Client(**cluster, silence_logs=100) as client:
            client.register_plugin(DiesOnce(folder))
            names["score_parquet"](folder / "fens.parquet", folder / "scores", DEPTH, parts=9)
        self.assertTrue((folder / "died").exists())

        scored = pd.read_parquet(folder / "scores")
        alone = candor.to_pandas(candor.score_many(fens, depth=DEPTH, errors="keep"))
        self.assertEqual(list(scored.pop("input").fillna("")), [fens[place] or "" for place in alone.index])
        for frame in (scored, alone):
            frame["error"] = frame["error"].notna()
        pd.testing.assert_frame_equal(scored, alone.reset_index(drop=True), check_dtype=False)
