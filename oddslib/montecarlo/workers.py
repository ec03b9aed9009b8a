"""Running chunks side by side, and handing back their tallies in order."""

from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from itertools import chain, islice
from queue import SimpleQueue
from threading import Thread
from typing import Any, TypeVar

from oddslib.montecarlo.chunks import Chunk, Tally

Task = TypeVar("Task")
Finished = Generator[tuple[Chunk, Tally], None, None]


def _in_order(
    tasks: Iterator[Task], submit: Callable[[Task], Any], window: int
) -> Generator[tuple[Task, Any], None, None]:
    """Keep `window` tasks under way, which bounds memory. `submit` returns a future."""
    waiting = deque((task, submit(task)) for task in islice(tasks, window))
    try:
        while waiting:
            task, future = waiting.popleft()
            result = future.result()
            waiting.extend((following, submit(following)) for following in islice(tasks, 1))
            yield task, result
    finally:
        for _, future in waiting:
            future.cancel()


class _Pending:
    """A future for a chunk's tally."""

    def __init__(self, chunk: Chunk) -> None:
        self._chunk, self._wanted = chunk, True
        self._outcome: SimpleQueue[Tally | BaseException] = SimpleQueue()

    def run(self) -> None:
        if self._wanted:
            try:
                self._outcome.put(self._chunk.run())
            except BaseException as error:
                self._outcome.put(error)

    def cancel(self) -> None:
        self._wanted = False

    def result(self) -> Tally:
        outcome = self._outcome.get()
        if isinstance(outcome, BaseException):
            raise outcome
        return outcome


class _Pool:
    """Threads that share only SimpleQueues, which Ctrl-C cannot leave locked.

    It can land just after ThreadPoolExecutor has taken a lock, which then never shuts down.
    """

    def __init__(self, size: int) -> None:
        self._size = size
        self._threads: list[Thread] = []
        self._waiting: SimpleQueue[_Pending | None] = SimpleQueue()

    def submit(self, chunk: Chunk) -> _Pending:
        self._waiting.put(pending := _Pending(chunk))
        if len(self._threads) < self._size:
            thread = Thread(target=self._work, name=f"oddslib_{len(self._threads)}", daemon=True)
            thread.start()
            self._threads.append(thread)
        return pending

    def _work(self) -> None:
        while pending := self._waiting.get():
            pending.run()
        self._waiting.put(None)  # for the next thread

    def close(self) -> None:
        self._waiting.put(None)
        for thread in self._threads:
            thread.join()


def on_threads(chunks: Iterator[Chunk], threads: int) -> Finished:
    first = list(islice(chunks, 2))
    chunks = chain(first, chunks)
    if threads == 1 or len(first) < 2:
        yield from ((chunk, chunk.run()) for chunk in chunks)
        return
    with closing(_Pool(threads)) as pool:
        yield from _in_order(chunks, pool.submit, 2 * threads)
