"""Resuming a study after an edit, a kill or a full disk."""

import errno
import os
import random
import signal
import subprocess
import time
from pathlib import Path

import pytest
from studied import (
    FLOP,
    NOTHING,
    PATIENCE_SECONDS,
    SAMPLED,
    STUDY,
    SWEPT,
    TOML,
    computed,
    manifest,
    process,
    saved_answers,
    saving_always,
    study,
    tables,
    under_way,
    written,
)

import oddslib as ol
from oddslib.montecarlo.checkpoints import CheckpointFile
from oddslib.montecarlo.chunks import Chunk


@pytest.fixture
def out(tmp_path):
    """A finished folder."""
    ol.run_study(STUDY, tmp_path / "out")
    return tmp_path / "out"


def test_an_edit_computes_only_what_changed(out, tmp_path):
    assert computed(STUDY, out) == NOTHING
    wider = {**SWEPT, "sweep": {"dead": ["5c", "4c", "2c"]}, "title": "Wider"}
    edited = study(renamed=FLOP, swept=wider, new={**FLOP, "dead": "2c"})
    assert computed(edited, out) == {"renamed": 0, "swept": 1, "new": 1}
    ol.run_study(edited, tmp_path / "fresh")
    assert tables(out) == tables(tmp_path / "fresh")
    assert manifest(out) == manifest(tmp_path / "fresh")
    assert computed(STUDY, out) == NOTHING
    assert computed(STUDY, out, seed=8)["swept"] == 3
    assert computed(STUDY, out, trials=10)["swept"] == 3


@pytest.mark.parametrize("sweep", [{}, {"method": ["auto", "sample"]}])
@pytest.mark.parametrize("effort", [{"trials": 500}, {"precision": 0.02}])
@pytest.mark.parametrize("replaced", [{}, {"trials": 10}, {"precision": 0.1}])
def test_a_runs_effort_shares_work_with_the_studys_own(replaced, effort, sweep, tmp_path):
    keys = {"kind": "equity", "hands": ["AA", "KK"], "sweep": sweep}
    ol.run_study(study(one=keys | effort), tmp_path)
    assert computed(study(one=keys | replaced), tmp_path, **effort) == {"one": 0}


@pytest.mark.parametrize("named", ["hands/A.PHHS", "hands"])
def test_an_edit_to_a_replayed_file_is_noticed(named, tmp_path, monkeypatch):
    path = written(tmp_path / "s.toml", f"[analyses.one]\nkind='replay'\npath='{named}'")
    (tmp_path / "hands").mkdir()
    for hands in (2, 3):
        ol.simulate(["tight", "loose"], hands=hands, out=tmp_path / "a.phhs", seed=1)
        (tmp_path / "a.phhs").replace(tmp_path / "hands/A.PHHS")
        assert computed(path, tmp_path / "out") == {"one": 1}
        assert len(ol.load_results(tmp_path / "out")["one"]) == 2 * hands
    monkeypatch.chdir(tmp_path)
    assert computed("s.toml", "out") == {"one": 0}


@pytest.mark.parametrize(
    "keys",
    [
        {**SAMPLED, "trials": 2_000_000},
        {"kind": "equity", "hands": ["AsKs", "QQ+", "random"], "precision": 0.0004},
        {"kind": "next", "hands": ["TT+,AK", "22+"], "board": "Qs7s2d"},
        {"kind": "shots", "beers": 2, "games": 3000},
        {"kind": "shots", "players": 2, "beers": 1, "by": "game", "games": 10_000},
    ],
)
def test_a_long_simulation_resumes_at_its_next_chunk(keys, tmp_path, monkeypatch):
    saving_always(monkeypatch)
    ran, stop_at, run = [], None, Chunk.run

    def counted(chunk):
        if len(ran) == stop_at:
            raise KeyboardInterrupt
        ran.append(chunk.index)
        return run(chunk)

    monkeypatch.setattr(Chunk, "run", counted)
    ol.run_study(study(long=keys), tmp_path / "whole", threads=1)
    whole, ran, stop_at = ran, [], len(ran) // 2
    assert stop_at > 0
    with pytest.raises(KeyboardInterrupt):
        ol.run_study(study(long=keys), tmp_path / "out", threads=1)
    with pytest.warns(UserWarning, match="no finished table for 'long'"):
        assert ol.load_results(tmp_path / "out") == {}
    stop_at = None
    ol.run_study(study(long=keys), tmp_path / "out", threads=1)
    assert ran == whole
    assert tables(tmp_path / "out") == tables(tmp_path / "whole")
    assert not under_way(tmp_path / "out")


@pytest.mark.parametrize("kind", ["simulate", "replay"])
def test_a_list_of_hands_resumes_inside_its_point(kind, tmp_path, monkeypatch):
    keys = {"strategies": ["tight", "loose"], "hands": 600}
    if kind == "replay":
        for seed in range(4):
            ol.simulate(keys["strategies"], hands=20, out=tmp_path / f"{seed}.phhs", seed=seed)
        keys = {"path": [str(path) for path in sorted(tmp_path.glob("*.phhs"))]}
    given, steps, stop_at = study(long={"kind": kind, **keys}), [], None

    def counted(file, name, state):
        steps.append(name)
        if len(steps) == stop_at:
            file.save({name: state})
            raise KeyboardInterrupt

    monkeypatch.setattr(CheckpointFile, "offer", counted)
    ol.run_study(given, tmp_path / "whole", threads=1)
    whole, steps, stop_at = len(steps), [], len(steps) * 3 // 4
    with pytest.raises(KeyboardInterrupt):
        ol.run_study(given, tmp_path / "out", threads=1)
    steps, stop_at = [], None
    ol.run_study(given, tmp_path / "out", threads=1)
    assert 0 < len(steps) <= whole / 2
    assert tables(tmp_path / "out") == tables(tmp_path / "whole")


# It forks each run, to spare the imports, and reaps it only when told, so its id is not reused.
RUNS_ON_REQUEST = """
import os, sys
import pandas, pyarrow.parquet
from oddslib.cli import main
from oddslib.studies import saved_work

saved_work.SavedWork.due, saved_work.SAVE_EVERY_SECONDS = True, 0
for line in sys.stdin:
    if not (child := os.fork()):
        os.dup2(2, 1)
        os._exit(main(["run", *sys.argv[1:]]))
    print(child, flush=True)
    sys.stdin.readline()
    print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
"""


def test_runs_killed_at_random_moments_add_up_to_an_unbroken_one(tmp_path):
    long = "[analyses.long]\nkind='shots'\ngames=600\nsweep.beers=[2, 3]\n"
    path, out = written(tmp_path / "s.toml", TOML.replace("200", "30") + long), tmp_path / "out"
    started = time.monotonic()
    ol.run_study(path, tmp_path / "whole")
    longest, moments, endings = (time.monotonic() - started) / 4, random.Random(1), []
    answers = set()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    with process(RUNS_ON_REQUEST, path, "--out", out, **pipes) as server:
        while 0 not in endings:
            print(file=server.stdin)
            run = int(server.stdout.readline())
            time.sleep(moments.uniform(0, longest))
            os.kill(run, signal.SIGKILL)
            print(file=server.stdin)
            endings.append(int(server.stdout.readline()))
            assert endings[-1] in (0, -signal.SIGKILL)
            longest *= 1.2
            answers.add(len(saved_answers(out)))
    assert len(answers - {0}) > 1
    assert tables(out) == tables(tmp_path / "whole")
    assert manifest(out) == manifest(tmp_path / "whole")
    assert not list(out.rglob("*.part"))


def test_a_break_at_each_replacement_of_a_file_leaves_a_folder_that_resumes(
    out, tmp_path, monkeypatch
):
    replace, left = Path.replace, 0

    def breaking(path, target):
        nonlocal left
        if not (left := left - 1):
            raise KeyboardInterrupt
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", breaking)
    for step in range(1, 11):
        folder, left = tmp_path / str(step), step
        with pytest.raises(KeyboardInterrupt):
            ol.run_study(STUDY, folder)
        ol.run_study(STUDY, folder)
        assert tables(folder) == tables(out)


WITH_A_SIZE_LIMIT = """
import resource, sys
from oddslib.cli import main
from oddslib.studies import saved_work

saved_work.SavedWork.due = True
sys.dont_write_bytecode = True
resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, 40_000))
sys.exit(main(["run", *sys.argv[1:]]))
"""


def test_a_disk_that_fills_keeps_the_finished_work(tmp_path):
    path, out = written(tmp_path / "s.toml", TOML), tmp_path / "out"
    with process(WITH_A_SIZE_LIMIT, path, "--out", out, stderr=subprocess.PIPE, text=True) as run:
        errors = run.communicate(timeout=PATIENCE_SECONDS)[1]
    assert (run.returncode, errors.count("\n")) == (1, 1)
    assert "File too large. Finished work is saved" in errors
    with pytest.warns(UserWarning, match="no finished table for 'many'"):
        assert list(ol.load_results(out)) == ["flop"]
    assert computed(path, out)["many"] < 200
    ol.run_study(path, tmp_path / "whole")
    assert tables(out) == tables(tmp_path / "whole")


@pytest.mark.parametrize("writes", range(2, 6))
def test_no_room_for_a_table_or_the_manifest(writes, out, tmp_path, monkeypatch):
    room = iter(range(writes))

    def fsync(file):
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fsync)
        with pytest.raises(OSError, match=r"Could not write .*No space left.*running again"):
            ol.run_study(STUDY, tmp_path / "full")
    assert computed(STUDY, tmp_path / "full") == {"flop": 0, "swept": 3}
    assert tables(tmp_path / "full") == tables(out)
