"""Running chunks side by side, and handing back their tallies in order."""

from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, islice

from oddslib.montecarlo.chunks import Chunk, Tally

Finished = Generator[tuple[Chunk, Tally], None, None]


def in_order(
    chunks: Iterator[Chunk], submit: Callable[[Chunk], "Future[Tally]"], window: int
) -> Finished:
    """Keep `window` chunks under way, which bounds memory however long the run."""
    waiting = deque((chunk, submit(chunk)) for chunk in islice(chunks, window))
    try:
        while waiting:
            chunk, future = waiting.popleft()
            tally = future.result()
            waiting.extend((following, submit(following)) for following in islice(chunks, 1))
            yield chunk, tally
    finally:
        for _, future in waiting:
            future.cancel()


def on_threads(chunks: Iterator[Chunk], threads: int) -> Finished:
    first = list(islice(chunks, 2))
    chunks = chain(first, chunks)
    if threads == 1 or len(first) < 2:
        yield from ((chunk, chunk.run()) for chunk in chunks)
        return
    with ThreadPoolExecutor(threads, thread_name_prefix="oddslib") as pool:
        yield from in_order(chunks, lambda chunk: pool.submit(chunk.run), 2 * threads)
