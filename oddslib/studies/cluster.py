"""Work on a Dask cluster.

Small points go out in batches. A long point of many chunks is spread chunk by chunk, and any other
long point runs on one worker, some seconds at a time.
"""

import math
import pickle
import sys
import tempfile
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache, partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias, TypeVar

from oddslib._version import VERSION
from oddslib.montecarlo.checkpoints import SAVING_SHARE
from oddslib.montecarlo.chunks import Chunk, Kernel, Tally
from oddslib.montecarlo.executor import Checkpoints, State
from oddslib.montecarlo.workers import Finished
from oddslib.studies.attempts import Answered, Attempt, Outcome, Paused, WorkerSetupError
from oddslib.studies.dask_client import Connection, check_python, check_version
from oddslib.studies.named_files import digest_of, shipped_digest
from oddslib.studies.points import RunSettings
from oddslib.studies.study import Arguments
from oddslib.studies.user_modules import refresh_module

# Long enough to hide the cost of a task, and short enough to keep every worker busy to the end.
_TASK_SECONDS = 0.4
_TASK_BYTES = 20_000_000
_MOST_IN_BATCH = 5000
# How long a point runs on a worker before it comes back to be saved, if its state is small.
SLICE_SECONDS = 5.0
# A cautious speed for sending a state to the client and back, and saving it.
_BYTES_PER_SECOND = 100_000_000

Item = TypeVar("Item")
# A point's outcome, or None if its batch ran out of time, and the files that it produced.
Returned: TypeAlias = tuple[Outcome | None, dict[str, bytes]]


class Task(NamedTuple):
    """A point to run on a worker, from its saved states."""

    place: int
    call: Arguments
    states: dict[str, State]
    seconds: float = 0
    started_at: tuple[int, int] | None = None

    def after(self, paused: Paused) -> "Task":
        size = sum(array.nbytes for state in paused.states.values() for array in state.values())
        seconds = max(self.seconds or SLICE_SECONDS, size / _BYTES_PER_SECOND / SAVING_SHARE)
        # A job whose state moves on less often than it is paused would never end.
        seconds *= 4 if paused.started_at == self.started_at else 1
        return Task(self.place, self.call, paused.states, seconds, paused.started_at)


class _Needs(NamedTuple):
    """What a worker must have. A worker may join at any time, so it goes with every task."""

    settings: RunSettings
    files: tuple[tuple[Path, str], ...]
    # It differs from run to run, so that a worker looks at its files and modules once in each.
    run: str


class Cluster:
    """The workers, for points that have these settings and read files with these digests."""

    def __init__(self, dask: Connection, settings: RunSettings, files: Mapping[Path, str]) -> None:
        self._connection = dask
        self._needs = _Needs(replace(settings, threads=1), tuple(files.items()), dask.run)

    def missing_file(self) -> str | None:
        """The name of one of the files that some worker lacks, or has another copy of."""
        if not self._needs.files:
            return None
        found = self._connection.on_every_worker(_on_worker, *_task(_missing_file, self._needs))
        return next(filter(None, (pickle.loads(name) for name, _ in found.values())), None)

    def points(
        self, kind: str, next_task: Callable[[], Task | None]
    ) -> Iterator[tuple[Task, Returned]]:
        """`next_task` may have more tasks after it has had none, as long as some are under way."""
        # With many workers, few points are long enough to keep them all busy.
        work = partial(_run_points, self._needs, kind, max(2.0, self._connection.slots() / 2))
        return self._in_batches(work, next_task, lambda task: math.inf if task.states else 1)

    def chunks(self, chunks: Iterator[Chunk]) -> Finished:
        import cloudpickle

        def packed() -> Iterator[Chunk]:
            """With kernels as bytes, which a worker loads once, after the user's modules."""
            kernel, modules = None, self._needs.settings.modules
            for chunk in chunks:
                if chunk.kernel is not kernel:
                    kernel = chunk.kernel
                    sent = partial(_run_sent, cloudpickle.dumps(kernel), modules)
                yield replace(chunk, kernel=sent)

        work = partial(_run_chunks, self._needs)
        return self._in_batches(work, partial(next, packed(), None), lambda chunk: chunk.size)

    def _in_batches(
        self,
        work: Callable[[list[Item]], list[Any]],
        next_item: Callable[[], Item | None],
        size_of: Callable[[Item], float],
    ) -> Generator[tuple[Item, Any], None, None]:
        """Each item with its result, in order. Batches follow the pace of those before."""
        room, window = 1.0, 3 * self._connection.slots()
        under_way: deque[tuple[list[Item], Any]] = deque()
        try:
            while True:
                while len(under_way) < window and (first := next_item()) is not None:
                    more = min(_MOST_IN_BATCH, max(0, int(room / size_of(first)) - 1))
                    batch = [first, *islice(iter(next_item, None), more)]
                    future = self._connection.submit(_on_worker, *_task(work, batch))
                    under_way.append((batch, future))
                if not under_way:
                    return
                batch, future = under_way.popleft()
                results, seconds = self._connection.result(future)
                load = max(seconds / _TASK_SECONDS, len(results) / _TASK_BYTES, 0.1)
                sizes = [size for item in batch if (size := size_of(item)) < math.inf]
                room = sum(sizes) / load
                yield from zip(batch, pickle.loads(results), strict=True)
        finally:
            # Dask drops a task once its future is released, even with the scheduler gone.
            for _, future in under_way:
                future.release()


def _task(work: Callable[[Any], Any], given: Any) -> tuple[str, tuple[int, int], bytes]:
    return VERSION, sys.version_info[:2], pickle.dumps(partial(work, given))


def _on_worker(version: str, python: tuple[int, int], task: bytes) -> tuple[bytes, float]:
    """A task's pickled result, and its seconds. Nothing is unpickled before the checks."""
    check_python("A worker", sys.version_info[:2], python)
    check_version("A worker", VERSION, version)
    work, started = pickle.loads(task), time.monotonic()
    return pickle.dumps(work()), time.monotonic() - started


@lru_cache(maxsize=8)
def _missing_file(needs: _Needs) -> str | None:
    return next((path.name for path, digest in needs.files if digest_of(path) != digest), None)


@lru_cache(maxsize=1)
def _prepare(needs: _Needs) -> None:
    """Load the user's modules afresh if they have changed, and refuse other copies."""
    wanting = [f"lacks the same file {name!r}"] if (name := _missing_file(needs)) else []
    wanting += ["has another copy of oddslib's data"] * (shipped_digest() != needs.settings.shipped)
    for module, digest in needs.settings.modules:
        if digest and (found := refresh_module(module, needs.settings.folder)) != digest:
            fault = "has another copy of" if found else "cannot find"
            wanting.append(f"{fault} your module {module!r}")
    if wanting:
        raise WorkerSetupError(
            f"A worker {wanting[0]}. Put the same one on every machine, and do not edit it during "
            "a run."
        )


def _run_points(needs: _Needs, kind: str, spread_over: float, tasks: list[Task]) -> list[Returned]:
    _prepare(needs)
    returned: list[Returned] = [(None, {})] * len(tasks)
    started = time.monotonic()
    with tempfile.TemporaryDirectory() as scratch:
        for number, task in enumerate(tasks):
            stem, seconds = Path(scratch, f"{number}-output"), task.seconds or SLICE_SECONDS
            attempt = Attempt(
                Checkpoints(task.states), stem, pause_after=seconds, spread_over=spread_over
            )
            outcome = attempt.run(needs.settings, kind, task.call)
            suffixes = outcome.outputs if isinstance(outcome, Answered) else []
            returned[number] = outcome, {s: Path(f"{stem}{s}").read_bytes() for s in suffixes}
            if time.monotonic() - started > SLICE_SECONDS:
                break
    return returned


@lru_cache(maxsize=2)
def _kernel(data: bytes, modules: object) -> Kernel:
    """The bytes name the user's classes without holding them, so `modules` is in the key too."""
    try:
        kernel: Kernel = pickle.loads(data)
    except (ImportError, AttributeError) as error:
        raise WorkerSetupError(
            f"A worker could not load your code: {error}. Put its module on every machine."
        ) from None
    return kernel


def _run_sent(data: bytes, modules: object, chunk: Chunk) -> Tally:
    return replace(chunk, kernel=_kernel(data, modules)).run()


def _run_chunks(needs: _Needs, chunks: list[Chunk]) -> list[Tally]:
    _prepare(needs)
    with needs.settings.applied():
        return [chunk.run() for chunk in chunks]
