"""Running chunks side by side, and handing back their tallies in order."""

from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextvars import Context
from itertools import chain, islice
from typing import Any, TypeVar

from oddslib.montecarlo.chunks import Chunk, Tally

Task = TypeVar("Task")
Finished = Generator[tuple[Chunk, Tally], None, None]


def in_order(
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


def on_threads(chunks: Iterator[Chunk], threads: int) -> Finished:
    first = list(islice(chunks, 2))
    chunks = chain(first, chunks)
    if threads == 1 or len(first) < 2:
        # As on a pool's thread, an analysis that a user's strategy calls has a watch of its own.
        yield from ((chunk, Context().run(chunk.run)) for chunk in chunks)
        return
    with ThreadPoolExecutor(threads, thread_name_prefix="oddslib") as pool:
        yield from in_order(chunks, lambda chunk: pool.submit(chunk.run), 2 * threads)
