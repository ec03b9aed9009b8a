"""Where a loop's chunks run, and who hears how far it has come.

By default that is threads and a progress bar. A study puts its own watch in place, to save work
as it goes, to spread it over a cluster, or to stop before it starts.
"""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from contextvars import ContextVar
from typing import NamedTuple, TypeAlias

import numpy as np

from oddslib.montecarlo.chunks import Chunk, Tally
from oddslib.montecarlo.options import Run
from oddslib.montecarlo.progress import ProgressBar
from oddslib.montecarlo.workers import Finished, on_threads


class Stage(NamedTuple):
    """The total of a loop's first chunks."""

    total: Tally
    done: int
    chunks: int


class Watch:
    def __init__(self, run: Run, unit: str) -> None:
        self._threads = run.threads
        self._bar = ProgressBar(run.progress, unit)

    def resume(self) -> Stage:
        # Doubles hold counts exactly up to 2**53, and cannot overflow beyond that.
        return Stage(np.zeros(()), 0, 0)

    def finished(self, chunks: Iterator[Chunk]) -> Finished:
        return on_threads(chunks, self._threads)

    def reach(self, stage: Stage) -> None:
        """Called after each chunk."""

    def show(self, done: int, needed: int) -> None:
        self._bar.update(done, needed)

    def close(self) -> None:
        self._bar.close()


Watcher: TypeAlias = Callable[[Run, str], Watch]
_watcher: ContextVar[Watcher] = ContextVar("watcher", default=Watch)


def watching(run: Run, unit: str) -> closing[Watch]:
    """An analysis calls this only once it has checked all its input."""
    return closing(_watcher.get()(run, unit))


@contextmanager
def watched_by(watcher: Watcher) -> Iterator[None]:
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)
