"""Work cut into chunks that depend on the seed alone, so any worker may run any of them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

# What a chunk returns. The loop adds tallies up, in the order of their chunks.
Tally: TypeAlias = NDArray[Any]


def kernel_seed(job_seed: int, *key: int) -> int:
    """Sixty-four bits. With no key they serve a kernel that numbers its units from `start`."""
    return int(np.random.SeedSequence(job_seed, spawn_key=key).generate_state(1, np.uint64)[0])


def added(total: Tally, tally: Tally) -> Tally:
    """The sum of two tallies. Histograms may differ in the length of their last axis."""
    if total.ndim and total.shape != tally.shape:
        shorter, longer = sorted((total, tally), key=lambda each: each.shape[-1])
        total = longer.astype(float)
        total[..., : shorter.shape[-1]] += shorter
        return total
    summed: Tally = total + tally
    return summed


@dataclass(frozen=True)
class Chunk:
    """One piece of a job. It pickles if its kernel does."""

    kernel: Callable[["Chunk"], Tally]
    index: int
    size: int
    job_seed: int
    # How many units the chunks before it have.
    start: int = 0

    @property
    def seed(self) -> int:
        """Sixty-four bits for this chunk's generator."""
        return kernel_seed(self.job_seed, self.index)

    def run(self) -> Tally:
        return self.kernel(self)


Kernel: TypeAlias = Callable[[Chunk], Tally]


def chunk_sizes(first: int, largest: int, total: int) -> Iterator[int]:
    """Sizes that add up to `total`.

    They grow with the work done, so that a short run stops soon after reaching its precision and
    a long one spends little on overheads.
    """
    done = 0
    while done < total:
        size = min(max(first, done // 5), largest, total - done)
        yield size
        done += size
