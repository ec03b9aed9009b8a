"""Running a search so that it can be resumed.

A search is a generator that yields a `Trial` and is sent its tally. It depends on nothing else,
so the tallies so far are all that a checkpoint needs: a resumed search is sent them again. It
is one loop of the executor, so that a progress bar and a study judge its length as a whole.
"""

from collections.abc import Callable, Generator
from contextlib import closing
from itertools import count
from typing import Any, NamedTuple, TypeAlias, TypeVar

import numpy as np

from oddslib.montecarlo.chunks import Tally, added, chunk_sizes, kernel_seed
from oddslib.montecarlo.executor import Executor, Sampler, State, Steps

Found = TypeVar("Found")


class Trial(NamedTuple):
    sampler: Sampler
    games: int
    # How many times each game is played.
    tables: int = 1


Search: TypeAlias = Generator[Trial, Tally, Found]


def run_search(
    executor: Executor, name: str, search: Search[Found], expected_games: Callable[[], int]
) -> Found:
    """Run a search on games of its own, none of which the job's seed deals to anything else."""
    found: list[Found] = []

    def steps(state: State) -> Steps:
        done = 0
        total: Any = None
        for number in count(1):
            try:
                sampler, games, tables = search.send(total)
            except StopIteration as end:
                found.append(end.value)
                return
            if str(number) not in state:
                largest, total = sampler.chunk_range[1], np.zeros(())
                sizes = chunk_sizes(largest, largest, games)
                chunks = executor.chunks(sampler, sizes, kernel_seed(executor.run.seed, number))
                with closing(executor.run_chunks(chunks)) as finished:
                    for chunk, tally in finished:
                        total, played = added(total, tally), chunk.start + chunk.size
                        if played == games:
                            state[str(number)] = total
                        reached = done + played * tables
                        yield reached, max(reached, expected_games())
            done, total = done + games * tables, state[str(number)]

    executor.iterate(name, "games", steps)
    return found[0]
