"""What the tests of studies share."""

import contextlib
import importlib
import json
import os
import subprocess
import sys
import time

from oddslib.cli import main
from oddslib.montecarlo import checkpoints
from oddslib.studies import saved_work
from oddslib.studies.batches import run_batch

# Only ever reached by a process that hangs.
PATIENCE_SECONDS = 120
FLOP = {"kind": "equity", "hands": ["AsKs", "QdQc"], "board": "Qs7s2d"}
SAMPLED = {"kind": "equity", "hands": ["AsKs", "QQ+", "random"], "trials": 2000}
SWEPT = {**SAMPLED, "sweep": {"dead": ["2c", "3c", "4c"]}}
STUDY = {"title": "Test", "seed": 7, "analyses": {"flop": FLOP, "swept": SWEPT}}
NOTHING = {"flop": 0, "swept": 0}
TOML = """
    title = "Test"
    seed = 7
    [analyses.flop]
    kind = "equity"
    hands = ["AsKs", "QdQc"]
    board = "Qs7s2d"
    [analyses.many]
    kind = "equity"
    hands = ["AsKs", "QQ+"]
    trials = 100
    sweep.seed = {from = 1, to = 200}
"""
BOT = """
import oddslib as ol

class Mine(ol.Strategy):
    def act(self, view):
        return {!r}
"""


def study(**analyses):
    return {"title": "Test", "seed": 7, "analyses": analyses}


def written(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def computed(given, out, **options):
    """Run, and say how many points of each analysis took work."""
    summary = run_batch(study=given, out=out, **options).summary
    return dict(zip(summary["analysis"], summary["computed"], strict=True))


def command(capsys, *words):
    """The exit status, standard output and standard error of `oddslib run`."""
    return main(["run", *map(str, words)]), *capsys.readouterr()


def manifest(folder):
    return json.loads((folder / "manifest.json").read_bytes())


def tables(folder):
    """The bytes of every table in a result folder."""
    found = {p.name: p.read_bytes() for p in folder.iterdir() if p.suffix in (".csv", ".parquet")}
    assert found
    return found


def saving_always(monkeypatch):
    monkeypatch.setattr(saved_work.SavedWork, "due", True)
    monkeypatch.setattr(saved_work, "SAVE_EVERY_SECONDS", 0)
    monkeypatch.setattr(checkpoints, "SAVING_SHARE", float("inf"))


def under_way(folder):
    """The checkpoints of unfinished points."""
    return list(folder.glob(".oddslib/checkpoints/[!.]*"))


def saved_answers(folder):
    """Those of a run that may be under way."""
    return list(saved_work.SavedWork(folder, read_only=True).answers)


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.005)
    return found


def run_dask(folder, command, *words):
    """`dask scheduler` or `dask worker`, in silence, as the whole work of a new process."""
    os.chdir(folder)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    importlib.import_module(f"distributed.cli.dask_{command}").main(list(map(str, words)))


@contextlib.contextmanager
def process(code, *arguments, **options):
    """Python running some code. It is killed at the end if it still runs."""
    with subprocess.Popen([sys.executable, "-c", code, *map(str, arguments)], **options) as child:
        try:
            yield child
        finally:
            child.kill()
