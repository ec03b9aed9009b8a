"""The connection to a Dask scheduler: starting it, checking versions, and noticing its loss.

Dask itself waits for ever, and in silence, for a scheduler that has frozen or has no workers. So
every request here has a time limit.
"""

import logging
import secrets
import signal
import sys
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

from oddslib._version import VERSION
from oddslib.errors import InputError, missing_extra, quoted
from oddslib.studies.attempts import WorkerSetupError

CONNECT_SECONDS = 5
ANSWER_SECONDS = 30
WAIT_FOR_WORKERS_SECONDS = 60
_LOOK_EVERY_SECONDS = 1
_LOOPBACK = "127.0.0.1"
_KEPT = "Finished work is saved, and running again resumes."
_SAME_EVERYWHERE = "Install the same version on every machine."


def check_python(who: str, theirs: Sequence[object], ours: Sequence[object]) -> None:
    """Bytecode from another minor version of Python can crash the process that runs it."""
    their_version, our_version = (".".join(map(str, each[:2])) for each in (theirs, ours))
    if their_version != our_version:
        raise WorkerSetupError(
            f"{who} has Python {their_version}, and this run has {our_version}. {_SAME_EVERYWHERE}"
        )


def check_version(who: str, theirs: str | None, ours: str) -> None:
    if theirs != ours:
        has = f"oddslib {theirs}" if theirs else "no oddslib"
        raise WorkerSetupError(f"{who} has {has}, and this run has {ours}. {_SAME_EVERYWHERE}")


class Connection:
    def __init__(self, client: Any) -> None:
        self._client, self._address = client, client.scheduler.address
        self.run = secrets.token_hex(8)

    def _ask(self, request: str, **arguments: Any) -> Any:
        """One of the scheduler's own requests, which carry no code."""
        with self._errors():
            # A client that has lost its scheduler has no stand-in for it.
            if not (scheduler := self._client.scheduler):
                raise ConnectionError
            method = getattr(scheduler, request)
            return self._client.sync(method, callback_timeout=ANSWER_SECONDS, **arguments)

    def slots(self) -> int:
        """How many tasks the workers run at once. If there is no worker, it waits for one."""
        deadline = time.monotonic() + WAIT_FOR_WORKERS_SECONDS
        while not (threads := sum(self._ask("ncores_running").values())):
            if time.monotonic() > deadline:
                raise ConnectionError(
                    f"The scheduler has had no worker for {WAIT_FOR_WORKERS_SECONDS} s. Start some "
                    f"with 'dask worker {self._address} --dashboard-address {_LOOPBACK}:0'. {_KEPT}"
                )
            time.sleep(0.1)
        return int(threads)

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Any:
        with self._errors():
            return self._client.submit(function, *arguments, pure=False)

    def result(self, future: Any) -> Any:
        seconds = _LOOK_EVERY_SECONDS
        while True:
            with self._errors(), suppress(TimeoutError):
                return future.result(timeout=seconds)
            self.slots()
            # A large result may take longer than that to arrive.
            seconds *= 4 if future.done() else 1

    def on_every_worker(
        self, function: Callable[..., Any], *arguments: Any, workers: list[str] | None = None
    ) -> dict[str, Any]:
        with self._errors():
            found: dict[str, Any] = self._client.run(
                function, *arguments, workers=workers, callback_timeout=ANSWER_SECONDS
            )
        return found

    def check_versions(self) -> None:
        """Python's comes first, because asking for oddslib's sends bytecode."""
        self.slots()
        workers = self._ask("broadcast", msg={"op": "versions"}, on_error="ignore")
        for who, found in _named(self._ask("versions"), workers):
            check_python(who, found["packages"]["python"].split("."), sys.version_info)

        # Nested, so that it travels whole to a machine that has no oddslib. Dask's own report of
        # versions reads what pip recorded, which an editable install outlives.
        def version() -> str | None:
            try:
                import oddslib
            except ImportError:
                return None
            return oddslib.__version__

        with self._errors():
            scheduler = self._client.run_on_scheduler(version, callback_timeout=ANSWER_SECONDS)
        for who, theirs in _named(scheduler, self.on_every_worker(version, workers=[*workers])):
            check_version(who, theirs, VERSION)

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
        except TimeoutError:
            raise ConnectionError(
                f"The scheduler at {self._address} has not answered for {ANSWER_SECONDS} s. It or "
                f"a worker may have frozen. {_KEPT}"
            ) from None
        except (CancelledError, ClosedClientError, OSError):
            raise ConnectionError(f"Lost the scheduler at {self._address}. {_KEPT}") from None


def _named(scheduler: Any, workers: dict[str, Any]) -> list[tuple[str, Any]]:
    return [*((f"The worker {k}", v) for k, v in workers.items()), ("The scheduler", scheduler)]


@contextmanager
def connected(workers: int | None, scheduler: str | None) -> Iterator[Connection]:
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
            # The versions that matter are checked below, and a mismatch is refused.
            with warnings.catch_warnings(action="ignore", category=VersionMismatchWarning):
                client = Client(target, timeout=CONNECT_SECONDS, set_as_default=False)
        except (ValueError, TypeError) as error:
            raise InputError(
                f"{quoted(scheduler)} is not an address such as tcp://host:8786: {error}.",
                argument="scheduler",
            ) from None
        except OSError:
            raise ConnectionError(
                f"Could not reach a Dask scheduler at {scheduler} in {CONNECT_SECONDS} s. Check "
                f"the address, and that 'dask scheduler' is running. {_KEPT}"
            ) from None
        stack.callback(_close, client)
        connection = Connection(client)
        if workers:
            connection.on_every_worker(_ignore_ctrl_c)
        connection.check_versions()
        yield connection


def _close(client: Any) -> None:
    with suppress(TimeoutError):
        client.close(timeout=CONNECT_SECONDS)


def _ignore_ctrl_c() -> None:
    """A terminal sends it to local workers too. The run stops them itself, without tracebacks."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
