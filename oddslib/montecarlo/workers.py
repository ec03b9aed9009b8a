"""Running chunks side by side, and handing back their tallies in order."""

from collections import deque
from collections.abc import Generator, Iterator
from itertools import chain, islice
from queue import SimpleQueue
from threading import Thread

from oddslib.montecarlo.chunks import Chunk, Tally

Finished = Generator[tuple[Chunk, Tally], None, None]
_Task = tuple[Chunk, SimpleQueue[Tally | BaseException]]


def on_threads(chunks: Iterator[Chunk], threads: int) -> Finished:
    """The threads share only SimpleQueues, which Ctrl-C cannot leave locked.

    It can land just after ThreadPoolExecutor has taken a lock, which then never shuts down.
    """
    first = list(islice(chunks, 2))
    chunks = chain(first, chunks)
    if threads == 1 or len(first) < 2:
        yield from ((chunk, chunk.run()) for chunk in chunks)
        return
    waiting: SimpleQueue[_Task | None] = SimpleQueue()
    under_way: deque[_Task] = deque()
    workers: list[Thread] = []
    stopped = False

    def work() -> None:
        while (task := waiting.get()) and not stopped:
            try:
                task[1].put(task[0].run())
            except BaseException as error:
                task[1].put(error)
        waiting.put(None)  # for the next thread

    def submit(count: int) -> None:
        for chunk in islice(chunks, count):
            under_way.append((chunk, SimpleQueue()))
            waiting.put(under_way[-1])
            if len(workers) < threads:
                thread = Thread(target=work, name=f"oddslib_{len(workers)}", daemon=True)
                thread.start()
                workers.append(thread)

    try:
        # No more than this are ever under way, which bounds memory.
        submit(2 * threads)
        while under_way:
            chunk, outcome = under_way.popleft()
            if isinstance(tally := outcome.get(), BaseException):
                raise tally
            submit(1)
            yield chunk, tally
    finally:
        stopped = True
        waiting.put(None)
        for thread in workers:
            thread.join()
