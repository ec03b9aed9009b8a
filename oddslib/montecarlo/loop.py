"""The one loop under every analysis.

Tallies are added, and the stopping rule is tested, in the order of the chunks. Work that threads
did beyond the stopping point is thrown away, so the answer does not depend on their number.
Kernels keep a chunk well under a second, which is how soon Ctrl-C is answered.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from itertools import islice, repeat
from typing import Protocol

import numpy as np

from oddslib.errors import InputError
from oddslib.montecarlo.chunks import Chunk, Kernel, Tally, added, chunk_sizes
from oddslib.montecarlo.options import MAX_COUNT, Run, Stop
from oddslib.montecarlo.watch import Stage, watching


class Sampler(Protocol):
    """A kernel whose chunks are independent samples of `chunk.size` units."""

    @property
    def chunk_range(self) -> tuple[int, int]:
        """The fewest units that give a fair standard error, and the most in one chunk."""

    def __call__(self, chunk: Chunk) -> Tally: ...

    def worst_stderr(self, tally: Tally, count: int) -> float:
        """The standard error that `precision` refers to."""


def sample(sampler: Sampler, stop: Stop, run: Run) -> tuple[Tally, int]:
    """Sample to a count or a precision. Returns the total tally and the count."""
    first, largest = sampler.chunk_range

    def goal(tally: Tally, done: int) -> int:
        if stop.precision is None:
            return stop.count or done
        if done < first:
            return first
        excess = sampler.worst_stderr(tally, done) / stop.precision
        if excess <= 1:
            return done
        if excess > math.sqrt(MAX_COUNT / done) and done > first * 4:
            raise InputError(
                f"precision {stop.precision:g} needs more than the limit of {MAX_COUNT:,} "
                f"{stop.unit}. Ask for a larger one."
            )
        return max(done + 1, int(min(done * excess * excess, MAX_COUNT)))

    sizes = chunk_sizes(first, largest, stop.count or MAX_COUNT)
    return _accumulate(sampler, sizes, goal, stop.unit, run)


def total_of_parts(kernel: Kernel, parts: int, run: Run) -> Tally:
    """Add up an exact job, whose kernel does the part numbered `chunk.index`."""
    return _accumulate(kernel, repeat(1, parts), lambda *_: parts, "parts", run)[0]


def stacked(kernel: Kernel, stop: Stop, largest: int, run: Run) -> Tally:
    """The rows of a kernel that returns one for each unit, in chunks of `largest` at most."""
    count, parts = stop.count or 0, []
    chunks = _chunks(kernel, chunk_sizes(largest, largest, count), run)
    with watching(run, stop.unit) as watch, closing(watch.finished(chunks)) as finished:
        for chunk, rows in finished:
            parts.append(rows)
            watch.show(chunk.start + chunk.size, count)
    return np.concatenate(parts)


def _chunks(kernel: Kernel, sizes: Iterable[int], run: Run) -> Iterator[Chunk]:
    start = 0
    for index, size in enumerate(sizes):
        yield Chunk(kernel, index, size, run.seed, start)
        start += size


def _accumulate(
    kernel: Kernel, sizes: Iterable[int], goal: Callable[[Tally, int], int], unit: str, run: Run
) -> tuple[Tally, int]:
    with watching(run, unit) as watch:
        total, done, skipped = watch.resume()
        if skipped and done >= goal(total, done):
            return total, done
        with closing(
            watch.finished(islice(_chunks(kernel, sizes, run), skipped, None))
        ) as finished:
            for chunk, tally in finished:
                total, done = added(total, tally), done + chunk.size
                needed = goal(total, done)
                watch.reach(Stage(total, done, chunk.index + 1))
                watch.show(done, needed)
                if done >= needed:
                    break
    return total, done
