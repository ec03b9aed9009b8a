"""The states of a job's loops, saved in one file so that an interrupted job can resume.

It is an archive of arrays. Its header has the job's fingerprint, and for each loop the names of its
arrays, which are numbered in that order.
"""

import time
import warnings
from collections.abc import Mapping
from functools import cached_property
from itertools import count
from pathlib import Path

from oddslib.archives import Format
from oddslib.errors import InputError
from oddslib.files import replacing
from oddslib.montecarlo.executor import Checkpoints, State
from oddslib.outputs import keep_as_backup

FORMAT = Format("checkpoint", 1, compressed=False)
# However large the states or slow the disk, saving takes no more than this share of the time.
SAVING_SHARE = 0.05


class CheckpointFile(Checkpoints):
    """`fingerprint` stands for all that the states depend on, such as the arguments and seed.

    The file is first read when a loop starts. One that is damaged or has another fingerprint is
    not used, and is renamed before anything is saved in its place.
    """

    def __init__(self, path: Path, fingerprint: str, every_seconds: float = 10) -> None:
        self.path, self._fingerprint, self._every_seconds = path, fingerprint, every_seconds
        self._is_foreign = False
        self._due = time.monotonic() + every_seconds

    @cached_property
    def states(self) -> dict[str, State]:  # type: ignore[override]
        return self._read() if self.path.exists() else {}

    def offer(self, name: str, state: State) -> None:
        self.states[name] = state
        if time.monotonic() >= self._due:
            self.save(self.states)

    def save(self, states: Mapping[str, State]) -> None:
        """Save these states now, whole or not at all."""
        started = time.monotonic()
        self.states.update(states)
        loops = {name: list(state) for name, state in self.states.items()}
        arrays = (array for state in self.states.values() for array in state.values())
        numbered = {str(number): array for number, array in enumerate(arrays)}
        self.path.parent.mkdir(parents=True, exist_ok=True)
        if self._is_foreign:
            keep_as_backup(self.path)
            self._is_foreign = False
        with replacing(self.path) as draft:
            FORMAT.write(draft, {"fingerprint": self._fingerprint, "loops": loops}, numbered)
        now = time.monotonic()
        self._due = now + max(self._every_seconds, (now - started) / SAVING_SHARE)

    def remove(self) -> None:
        """Delete the file once the job is done, unless it is not this job's."""
        if self.states:
            self.states = {}
            if not self._is_foreign:
                self.path.unlink(missing_ok=True)

    def _read(self) -> dict[str, State]:
        try:
            with FORMAT.opened(self.path) as archive:
                if archive.header["fingerprint"] == self._fingerprint:
                    numbers = map(str, count())
                    return {
                        name: {key: archive[next(numbers)] for key in keys}
                        for name, keys in archive.header["loops"].items()
                    }
            problem = f"{str(self.path)!r} is from other arguments or another version of oddslib."
        except InputError as error:
            problem = str(error)
        self._is_foreign = True
        warnings.warn(f"{problem} It is kept, and the work starts afresh.", stacklevel=1)
        return {}
