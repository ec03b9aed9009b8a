"""Saving the states of a job's loops in a file."""

import shutil
import time
from pathlib import Path

import numpy as np
import pytest

from oddslib.montecarlo import checkpoints
from oddslib.montecarlo.checkpoints import CheckpointFile
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.options import Run

FORMAT_1 = Path(__file__).parents[1] / "data" / "format_1.checkpoint"


@pytest.fixture
def path(tmp_path):
    return Path(shutil.copy(FORMAT_1, tmp_path / "job.checkpoint"))


def doubling(file, taken, stop_at=None):
    """Two loops of five steps each."""

    def steps(state):
        value = state.setdefault("value", np.ones(3, np.int16))
        while value[0] < 32:
            if len(taken) == stop_at:
                raise KeyboardInterrupt
            taken.append(int(value[0]))
            value *= 2
            yield len(taken), 10

    executor = Executor(Run(1, 1, False), file)
    return [executor.iterate(name, "steps", steps)["value"].tolist() for name in ("a", "b/c")]


def test_a_broken_off_job_takes_no_step_twice(tmp_path, monkeypatch):
    monkeypatch.setattr(checkpoints, "SAVING_SHARE", np.inf)
    path, taken = tmp_path / "job.checkpoint", []
    with pytest.raises(KeyboardInterrupt):
        doubling(CheckpointFile(path, "job", 0), taken, stop_at=7)
    file = CheckpointFile(path, "job", 0)
    assert doubling(file, taken) == [[32] * 3] * 2
    assert taken == [1, 2, 4, 8, 16] * 2
    file.remove()
    assert not list(tmp_path.iterdir())


def test_format_1_opens(path):
    state = CheckpointFile(path, "job").load("b/c")
    assert (state["value"].tolist(), state["value"].dtype) == ([4, 4, 4], np.int16)


@pytest.mark.parametrize(
    ("fingerprint", "change", "problem"),
    [
        ("another", lambda data: data, "other arguments"),
        ("job", lambda data: data[:-30], "damaged"),
        ("job", lambda data: data.replace(b"\4\0\4\0\4\0", b"\4\0\5\0\4\0"), "damaged"),
        ("job", lambda data: b"", "damaged"),
    ],
)
def test_a_file_that_cannot_be_used_is_kept(fingerprint, change, problem, path):
    path.write_bytes(before := change(path.read_bytes()))
    with pytest.warns(UserWarning, match=problem):
        CheckpointFile(path, fingerprint).remove()
    assert path.read_bytes() == before
    with pytest.warns(UserWarning, match="It is kept"):
        doubling(file := CheckpointFile(path, fingerprint, 0), taken := [])
    file.remove()
    assert len(taken) == 10
    assert [each.read_bytes() for each in path.parent.iterdir()] == [before]


def test_a_slow_save_puts_off_the_next_one(tmp_path, monkeypatch):
    clock, saves = [0.0], []
    monkeypatch.setattr(time, "monotonic", lambda: clock[0])

    def save_in_a_second(*_, **__):
        saves.append(clock[0])
        clock[0] += 1

    monkeypatch.setattr(np, "save", save_in_a_second)
    file = CheckpointFile(tmp_path / "job.checkpoint", "job", 0.5)
    while clock[0] < 60:
        clock[0] += 1
        file.offer("loop", {})
    assert saves == [1, 22, 43]
