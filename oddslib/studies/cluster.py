"""Work on a Dask cluster. Small points go out in batches, and a large one chunk by chunk."""

import logging
import pickle
import time
import warnings
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from functools import lru_cache
from itertools import islice
from typing import Any, TypeAlias, TypeVar

from oddslib._version import VERSION
from oddslib.errors import InputError, missing_extra, quoted
from oddslib.montecarlo.chunks import Chunk, Kernel, Tally
from oddslib.montecarlo.workers import Finished, in_order
from oddslib.studies.points import Asker, TakesLong, impatient, packed
from oddslib.studies.study import Arguments
from oddslib.user_code import search_for_code

CONNECT_SECONDS = 5
WAIT_FOR_WORKERS_SECONDS = 60
# Long enough to hide the cost of a task, and short enough to keep every worker busy to the end.
_TASK_SECONDS = 0.4
_TASK_BYTES = 20_000_000
_LOOPBACK = "127.0.0.1"
_KEPT = "Finished work is saved, and running again resumes."

Item = TypeVar("Item")
# A point's packed answer, the message of its InputError, or None if it is too long for a batch.
Outcome: TypeAlias = bytes | str | None


class Cluster:
    def __init__(self, client: Any, asker: Asker) -> None:
        self._client, self._asker = client, replace(asker, threads=1)
        self._address = client.scheduler.address

    @property
    def slots(self) -> int:
        with self._errors():
            return max(1, sum(self._client.nthreads().values()))

    def points(self, kind: str, calls: Iterator[Arguments]) -> Iterator[Outcome]:
        # With many workers, few points are long enough to keep them all busy.
        patience = max(2.0, self.slots / 2)
        for _, outcome in self._in_batches(_answer_all, (self._asker, kind, patience), calls):
            yield outcome

    def chunks(self, chunks: Iterator[Chunk]) -> Finished:
        import cloudpickle

        first = next(chunks, None)
        if first:
            # As bytes, so that the scheduler has no need of the user's code.
            shared = (self._asker.code_folder, cloudpickle.dumps(first.kernel))
            bare = (replace(c, kernel=len) for each in ([first], chunks) for c in each)  # type: ignore[arg-type]
            yield from self._in_batches(_run_all, shared, bare, lambda chunk: chunk.size)

    def _in_batches(
        self,
        work: Callable[..., list[Any]],
        shared: Sequence[Any],
        items: Iterator[Item],
        size_of: Callable[[Item], int] = lambda item: 1,
    ) -> Generator[tuple[Item, Any], None, None]:
        """Each item with its result, in order. Batches follow the pace of those before."""
        room = 1.0

        def batches() -> Iterator[list[Item]]:
            for first in items:
                yield [first, *islice(items, min(5000, max(0, int(room / size_of(first)) - 1)))]

        def submit(batch: list[Item]) -> Any:
            task = pickle.dumps((work, *shared, batch))
            return self._client.submit(_on_worker, VERSION, task, pure=False)

        with self._errors(), closing(in_order(batches(), submit, 3 * self.slots)) as finished:
            for batch, (results, seconds, size) in finished:
                load = max(seconds / _TASK_SECONDS, size / _TASK_BYTES, 0.1)
                room = sum(map(size_of, batch)) / load
                yield from zip(batch, results, strict=True)

    @contextmanager
    def _errors(self) -> Iterator[None]:
        from distributed import KilledWorker
        from distributed.client import ClosedClientError

        try:
            yield
        except KilledWorker:
            raise ConnectionError(
                f"Several workers died on one task, perhaps for lack of memory. {_KEPT}"
            ) from None
        except (CancelledError, ClosedClientError, OSError) as error:
            raise ConnectionError(
                f"Lost the scheduler at {self._address}: {type(error).__name__}. {_KEPT}"
            ) from None


def _on_worker(version: str, task: bytes) -> tuple[list[Any], float, int]:
    """A worker may join at any time, so each task checks its version."""
    if version != VERSION:
        raise InputError(_wrong_version("A worker", VERSION, version))
    started = time.monotonic()
    work, *arguments = pickle.loads(task)
    results = work(*arguments)
    size = sum(getattr(result, "nbytes", 0) for result in results)
    return results, time.monotonic() - started, size


def _wrong_version(who: str, theirs: str | None, ours: str) -> str:
    has = f"oddslib {theirs}" if theirs else "no oddslib"
    return f"{who} has {has}, and this run has {ours}. Install the same version on every machine."


def _answer_all(asker: Asker, kind: str, patience: float, calls: list[Arguments]) -> list[Outcome]:
    outcomes: list[Outcome] = [None] * len(calls)
    started = time.monotonic()
    for place, call in enumerate(calls):
        try:
            outcomes[place] = packed(asker.answer(kind, call, impatient(patience, 0.02)))
        except InputError as error:
            outcomes[place] = str(error)
        except TakesLong:
            pass
        if time.monotonic() - started > 5 * patience:
            break
    return outcomes


@lru_cache(maxsize=2)
def _kernel(data: bytes) -> Kernel:
    try:
        return pickle.loads(data)  # type: ignore[no-any-return]
    except (ImportError, AttributeError) as error:
        raise InputError(
            f"A worker could not load your code: {error}. Put its module on every machine."
        ) from None


def _run_all(code_folder: str | None, kernel: bytes, chunks: list[Chunk]) -> list[Tally]:
    if code_folder:
        search_for_code(code_folder)
    return [replace(chunk, kernel=_kernel(kernel)).run() for chunk in chunks]


@contextmanager
def connected(workers: int | None, scheduler: str | None, asker: Asker) -> Iterator[Cluster]:
    """Start `workers` processes on loopback, or join a scheduler."""
    try:
        from distributed import Client, LocalCluster
        from distributed.versions import VersionMismatchWarning
    except ImportError:
        raise missing_extra("Running on Dask", "cluster") from None

    with ExitStack() as stack:
        target: Any = scheduler
        if workers:
            # Dask's web pages would otherwise listen on every interface.
            target = stack.enter_context(
                LocalCluster(
                    n_workers=workers,
                    threads_per_worker=1,
                    host=_LOOPBACK,
                    dashboard_address=f"{_LOOPBACK}:0",
                    worker_dashboard_address=f"{_LOOPBACK}:0",
                    scheduler_kwargs={"dashboard": False},
                    memory_limit=0,
                    silence_logs=logging.CRITICAL,
                )
            )
        try:
            with warnings.catch_warnings(action="ignore", category=VersionMismatchWarning):
                client = Client(target, timeout=CONNECT_SECONDS, set_as_default=False)
        except (ValueError, TypeError) as error:
            raise InputError(
                f"{quoted(scheduler)} is not an address such as tcp://host:8786: {error}."
            ) from None
        except OSError:
            raise ConnectionError(
                f"Could not reach a Dask scheduler at {scheduler} in {CONNECT_SECONDS} s. Check "
                f"the address, and that 'dask scheduler' is running. {_KEPT}"
            ) from None
        stack.callback(client.close)
        _check_workers(client)
        yield Cluster(client, asker)


def _check_workers(client: Any) -> None:
    try:
        client.wait_for_workers(1, WAIT_FOR_WORKERS_SECONDS)
    except TimeoutError:
        raise ConnectionError(
            f"No worker joined in {WAIT_FOR_WORKERS_SECONDS} s. Start some with "
            f"'dask worker {client.scheduler.address}'."
        ) from None
    found = client.get_versions(packages=["oddslib"])
    machines = {f"The worker {name}": each for name, each in found["workers"].items()}
    for who, versions in (machines | {"The scheduler": found["scheduler"]}).items():
        if (theirs := versions["packages"].get("oddslib")) != VERSION:
            raise InputError(_wrong_version(who, theirs, VERSION))
