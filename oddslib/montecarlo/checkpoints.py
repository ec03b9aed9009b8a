"""The states of a job's loops, saved in one file so that an interrupted job can resume.

The file is a zip of .npy arrays, as `numpy.savez` writes. Its `header` is JSON with the format's
name and version, the job's fingerprint, and for each loop the names of its arrays. The arrays are
numbered in that order. Nothing is pickled, so loading runs no code.
"""

import json
import time
import warnings
from collections.abc import Mapping
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from oddslib.files import replacing
from oddslib.montecarlo.executor import State

FORMAT = "oddslib checkpoint"
FORMAT_VERSION = 1
# However large the states or slow the disk, saving takes no more than this share of the time.
SAVING_SHARE = 0.05


class CheckpointFile:
    """`fingerprint` stands for all that the states depend on, such as the arguments and seed.

    The file is first read when a loop starts. One that is damaged or has another fingerprint is
    not used, and is renamed before anything is saved in its place.
    """

    def __init__(self, path: Path, fingerprint: str, every_seconds: float = 10) -> None:
        self.path, self._fingerprint, self._every_seconds = path, fingerprint, every_seconds
        self._states: dict[str, State] | None = None
        self._backup: Path | None = None
        self._due = time.monotonic() + every_seconds

    @property
    def states(self) -> dict[str, State]:
        """By the names of the loops."""
        if self._states is None:
            self._states = self._read() if self.path.exists() else {}
        return self._states

    def load(self, name: str) -> State:
        return self.states.get(name, {})

    def offer(self, name: str, state: State) -> None:
        self.states[name] = state
        if time.monotonic() >= self._due:
            self.save(self.states)

    def save(self, states: Mapping[str, State]) -> None:
        """Save these states now, whole or not at all."""
        started = time.monotonic()
        self.states.update(states)
        header = {
            "format": FORMAT,
            "format_version": FORMAT_VERSION,
            "fingerprint": self._fingerprint,
            "loops": {name: list(state) for name, state in self.states.items()},
        }
        arrays = (array for state in self.states.values() for array in state.values())
        numbered: dict[str, Any] = {str(number): array for number, array in enumerate(arrays)}
        self.path.parent.mkdir(parents=True, exist_ok=True)
        if self._backup:
            self.path.rename(self._backup)
            self._backup = None
        with replacing(self.path) as draft, draft.open("wb") as file:
            np.savez(file, header=json.dumps(header).encode(), allow_pickle=False, **numbered)
        now = time.monotonic()
        self._due = now + max(self._every_seconds, (now - started) / SAVING_SHARE)

    def remove(self) -> None:
        """Delete the file once the job is done, unless it is not this job's."""
        if self.states:
            self._states = {}
            if not self._backup:
                self.path.unlink(missing_ok=True)

    def _read(self) -> dict[str, State]:
        try:
            with self.path.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
                header = json.loads(arrays["header"].item())
                if (header["format"], header["format_version"]) != (FORMAT, FORMAT_VERSION):
                    problem = "is in a format that this oddslib does not read"
                elif header["fingerprint"] != self._fingerprint:
                    problem = "is from other arguments or another version of oddslib"
                else:
                    numbers = map(str, count())
                    return {
                        name: {key: arrays[next(numbers)] for key in keys}
                        for name, keys in header["loops"].items()
                    }
        except MemoryError:
            raise
        except Exception:
            # A damaged zip can raise almost anything, and its checksums catch the rest.
            problem = "is damaged"
        backups = (self.path.with_name(f"{self.path.name}.old{number}") for number in count(1))
        self._backup = next(backup for backup in backups if not backup.exists())
        warnings.warn(
            f"The checkpoint {str(self.path)!r} {problem}, so the work starts afresh. Before a new "
            f"one is saved, it is renamed to {self._backup.name!r}.",
            stacklevel=1,
        )
        return {}
