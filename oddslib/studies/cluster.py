"""Work on a Dask cluster. Small points go out in batches, and a large one chunk by chunk."""

import logging
import pickle
import signal
import time
import warnings
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from functools import lru_cache, partial
from itertools import chain, islice
from types import SimpleNamespace
from typing import Any, TypeAlias, TypeVar

from oddslib._version import VERSION
from oddslib.errors import InputError, missing_extra, quoted
from oddslib.montecarlo.chunks import Chunk, Kernel, Tally
from oddslib.montecarlo.workers import Finished, in_order
from oddslib.studies.named_code import use_code
from oddslib.studies.points import Asker, TakesLong, impatient, packed
from oddslib.studies.study import Arguments

CONNECT_SECONDS = 5
WAIT_FOR_WORKERS_SECONDS = 60
# Long enough to hide the cost of a task, and short enough to keep every worker busy to the end.
_TASK_SECONDS = 0.4
_LOOK_EVERY_SECONDS = 1
_TASK_BYTES = 20_000_000
_LOOPBACK = "127.0.0.1"
_KEPT = "Finished work is saved, and running again resumes."

Item = TypeVar("Item")
# A point's packed answer, the message of its InputError, or None if it is too long for a batch.
Outcome: TypeAlias = bytes | str | None


class _NoWorkersError(ConnectionError):
    def __init__(self, address: str) -> None:
        super().__init__(
            f"The scheduler has had no worker for {WAIT_FOR_WORKERS_SECONDS} s. Start some with "
            f"'dask worker {address}'. {_KEPT}"
        )


class Cluster:
    def __init__(self, client: Any, asker: Asker) -> None:
        self._client, self._asker = client, replace(asker, threads=1)
        self._address = client.scheduler.address

    @property
    def slots(self) -> int:
        with self._errors():
            return max(1, self._threads())

    def _threads(self) -> int:
        # A client that has lost its scheduler has no stand-in for it.
        if not (scheduler := self._client.scheduler):
            raise ConnectionError
        return sum(self._client.sync(scheduler.ncores_running).values())

    def _result(self, future: Any) -> Any:
        """Dask itself would wait for ever, and in silence, once the last worker has gone."""
        last_seen = time.monotonic()
        while True:
            try:
                return future.result(timeout=_LOOK_EVERY_SECONDS)
            except TimeoutError:
                if future.done():
                    return future.result()
            if self._threads():
                last_seen = time.monotonic()
            elif time.monotonic() - last_seen > WAIT_FOR_WORKERS_SECONDS:
                raise _NoWorkersError(self._address)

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
            shared = (self._asker, cloudpickle.dumps(first.kernel))
            bare = (replace(chunk, kernel=_sent_apart) for chunk in chain([first], chunks))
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
            future = self._client.submit(_on_worker, VERSION, task, pure=False)
            # Dask drops a task once its future is released, even with the scheduler gone.
            return SimpleNamespace(result=partial(self._result, future), cancel=future.release)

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
        except _NoWorkersError:
            raise
        except KilledWorker:
            raise ConnectionError(
                f"Several workers died on one task, perhaps for lack of memory. {_KEPT}"
            ) from None
        except (CancelledError, ClosedClientError, OSError):
            raise ConnectionError(f"Lost the scheduler at {self._address}. {_KEPT}") from None


def _sent_apart(chunk: Chunk) -> Tally:
    """Stands in for a kernel, which travels once for a batch and not with each chunk."""
    raise NotImplementedError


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
    _use_code_of(asker)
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


def _use_code_of(asker: Asker) -> None:
    if asker.code_folder:
        use_code(asker.modules, asker.code_folder)


@lru_cache(maxsize=2)
def _kernel(data: bytes, modules: object) -> Kernel:
    """The bytes name the user's classes without holding them, so `modules` is in the key too."""
    try:
        kernel: Kernel = pickle.loads(data)
    except (ImportError, AttributeError) as error:
        raise InputError(
            f"A worker could not load your code: {error}. Put its module on every machine."
        ) from None
    return kernel


def _run_all(asker: Asker, kernel: bytes, chunks: list[Chunk]) -> list[Tally]:
    _use_code_of(asker)
    return [replace(chunk, kernel=_kernel(kernel, asker.modules)).run() for chunk in chunks]


@contextmanager
def connected(workers: int | None, scheduler: str | None, asker: Asker) -> Iterator[Cluster]:
    """Start `workers` processes on loopback, or join a scheduler."""
    try:
        from distributed import Client, LocalCluster
        from distributed.versions import VersionMismatchWarning
    except ImportError:
        raise missing_extra("Running on Dask", "cluster") from None

    with ExitStack() as stack:
        # Dask logs tracebacks for a lost scheduler, which gets one message of ours.
        log = logging.getLogger("distributed.client")
        stack.callback(log.setLevel, log.level)
        log.setLevel(logging.CRITICAL)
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
        if workers:
            client.run(_ignore_ctrl_c)
        _check_workers(client)
        yield Cluster(client, asker)


def _ignore_ctrl_c() -> None:
    """A terminal sends it to local workers too. The run stops them itself, without tracebacks."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _check_workers(client: Any) -> None:
    try:
        client.wait_for_workers(1, WAIT_FOR_WORKERS_SECONDS)
    except TimeoutError:
        raise _NoWorkersError(client.scheduler.address) from None

    # Nested, so that it travels whole to a machine that has no oddslib. Dask's own report of
    # versions reads what pip recorded, which an editable install outlives.
    def version() -> str | None:
        try:
            import oddslib
        except ImportError:
            return None
        return oddslib.__version__

    found = {f"The worker {name}": theirs for name, theirs in client.run(version).items()}
    for who, theirs in (found | {"The scheduler": client.run_on_scheduler(version)}).items():
        if theirs != VERSION:
            raise InputError(_wrong_version(who, theirs, VERSION))
