"""The one loop under every analysis.

`Executor.iterate` gives any work its progress bar, checkpoints and answer to Ctrl-C. Sampling is
the iteration that adds up chunks. Tallies are added, and the stopping rule is tested, in the order
of the chunks. Work that threads did beyond the stopping point is thrown away, so the answer does
not depend on their number. A chunk or a step should take well under a second, which is how soon
Ctrl-C is answered.
"""

import math
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from itertools import islice, repeat
from pathlib import Path
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from oddslib.errors import InputError
from oddslib.montecarlo.chunks import Chunk, Kernel, Tally, added, chunk_sizes
from oddslib.montecarlo.options import MAX_COUNT, Run, Stop
from oddslib.montecarlo.progress import ProgressBar
from oddslib.montecarlo.workers import Finished, on_threads

# All that an iteration carries from one step to the next.
State: TypeAlias = dict[str, NDArray[Any]]
# After each step: how many units are done, and about how many are needed.
Steps: TypeAlias = Generator[tuple[int, int], None, None]


class Sampler(Protocol):
    """A kernel whose chunks are independent samples of `chunk.size` units."""

    @property
    def chunk_range(self) -> tuple[int, int]:
        """The fewest units that give a fair standard error, and the most in one chunk."""

    def __call__(self, chunk: Chunk) -> Tally: ...

    def worst_stderr(self, tally: Tally, count: int) -> float:
        """The standard error that `precision` refers to."""


class Checkpoints:
    """Keeps the states of a job's loops by their names. This one keeps them only in memory."""

    def __init__(self, states: dict[str, State] | None = None) -> None:
        self.states = states or {}

    def load(self, name: str) -> State:
        return self.states.get(name, {})

    def offer(self, name: str, state: State) -> None:
        """Called after every step."""
        self.states[name] = state


class Executor:
    """Runs a job's loops on this machine's threads. Each loop of a job has a name of its own."""

    def __init__(self, run: Run, checkpoints: Checkpoints | None = None, label: str = "") -> None:
        self.run, self._checkpoints, self._label = run, checkpoints, label

    def iterate(self, name: str, unit: str, steps: Callable[[State], Steps]) -> State:
        """Follow a generator that changes a state in place, and return the final state.

        The state is empty at first, or as it was at some earlier yield. From there the generator
        must go on exactly as it would have, and it stops at once if the state is final.
        """
        state = self._checkpoints.load(name) if self._checkpoints else {}
        bar = ProgressBar(self.run.progress, unit, self._label)
        with closing(bar), closing(steps(state)) as progress:
            for done, needed in progress:
                if self._checkpoints:
                    self._checkpoints.offer(name, state)
                bar.update(done, needed)
        return state

    def sample(
        self, name: str, sampler: Sampler, stop: Stop, seed: int | None = None
    ) -> tuple[Tally, int]:
        """Sample to a count or a precision. Returns the total tally and the count.

        Loops with one seed, which is the run's unless it is given, get the same random numbers.
        """
        sizes = chunk_sizes(*sampler.chunk_range, stop.count or MAX_COUNT)
        chunks = self.chunks(sampler, sizes, seed)
        return self._add_up(name, stop.unit, chunks, lambda *so_far: _goal(sampler, stop, *so_far))

    def total_of_parts(self, name: str, kernel: Kernel, parts: int) -> Tally:
        """Add up an exact job, whose kernel does the part numbered `chunk.index`."""
        chunks = self.chunks(kernel, repeat(1, parts))
        return self._add_up(name, "parts", chunks, lambda *_: parts)[0]

    def rows(self, name: str, unit: str, kernel: Kernel, count: int, largest: int) -> Tally:
        """Stack the rows that a kernel returns for `count` units, in chunks of `largest`."""

        def steps(state: State) -> Steps:
            chunks = self.chunks(kernel, chunk_sizes(largest, largest, count))
            with closing(self.run_chunks(islice(chunks, len(state), None))) as finished:
                for chunk, rows in finished:
                    state[str(chunk.index)] = rows
                    yield chunk.start + chunk.size, count

        parts = self.iterate(name, unit, steps)
        return np.concatenate([parts[str(index)] for index in range(len(parts))])

    def chunks(
        self, kernel: Kernel, sizes: Iterable[int], seed: int | None = None
    ) -> Iterator[Chunk]:
        start = 0
        for index, size in enumerate(sizes):
            yield Chunk(kernel, index, size, self.run.seed if seed is None else seed, start)
            start += size

    def run_chunks(self, chunks: Iterator[Chunk]) -> Finished:
        """Each chunk with its tally, in order. They must pickle, as a cluster may run them."""
        return on_threads(chunks, self.run.threads)

    def side_by_side(self, kernel: Kernel, parts: int) -> list[Tally]:
        """Run the parts of one step on threads of this process, so that they can share memory."""
        chunks = self.chunks(kernel, repeat(1, parts))
        return [tally for _, tally in on_threads(chunks, self.run.threads)]

    def output_path(self, given: Path | None, suffix: str) -> Path | None:
        """Where to save what a job produces, such as a strategy. A study has a place for it."""
        return given

    def _add_up(
        self, name: str, unit: str, chunks: Iterator[Chunk], goal: Callable[[Tally, int], int]
    ) -> tuple[Tally, int]:
        def steps(state: State) -> Steps:
            # Doubles hold counts exactly up to 2**53, and cannot overflow beyond that.
            total = state.get("total", np.zeros(()))
            done, added_chunks = map(int, state.get("counts", (0, 0)))
            if added_chunks and done >= goal(total, done):
                return
            with closing(self.run_chunks(islice(chunks, added_chunks, None))) as finished:
                for chunk, tally in finished:
                    total, done = added(total, tally), done + chunk.size
                    state.update(total=total, counts=np.array([done, chunk.index + 1]))
                    needed = goal(total, done)
                    yield done, needed
                    if done >= needed:
                        return

        final = self.iterate(name, unit, steps)
        return final["total"], int(final["counts"][0])


def _goal(sampler: Sampler, stop: Stop, tally: Tally, done: int) -> int:
    """How many units a sample needs in all, judging by those so far."""
    if stop.precision is None:
        return stop.count or done
    first = sampler.chunk_range[0]
    if done < first:
        return first
    excess = sampler.worst_stderr(tally, done) / stop.precision
    if excess <= 1:
        return done
    if excess > math.sqrt(MAX_COUNT / done) and done > first * 4:
        raise InputError(
            f"precision {stop.precision:g} needs more than the limit of {MAX_COUNT:,} "
            f"{stop.unit}. Ask for a larger one.",
            argument="precision",
        )
    return max(done + 1, int(min(done * excess * excess, MAX_COUNT)))
