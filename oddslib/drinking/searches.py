"""Running a search so that it can be resumed.

A search is a generator that yields a `Trial` and is sent its scores. It depends on nothing else,
so the scores so far are all that a checkpoint needs: a resumed search is sent them again.
"""

import math
from collections.abc import Callable, Generator
from contextlib import closing
from typing import Any, Protocol, TypeAlias, TypeVar

import numpy as np

from oddslib.montecarlo.chunks import Chunk, Tally, added, chunk_sizes, kernel_seed
from oddslib.montecarlo.executor import Executor, State, Steps
from oddslib.montecarlo.intervals import Floats

Found = TypeVar("Found")


class Trial(Protocol):
    """A kernel for a number of `games`, whose tallies are added up."""

    @property
    def games(self) -> int: ...

    @property
    def tables(self) -> int:
        """How many times each game is played."""

    @property
    def chunk_range(self) -> tuple[int, int]: ...

    def __call__(self, chunk: Chunk) -> Tally: ...


Search: TypeAlias = Generator[Trial, Floats, Found]


def race(
    count: int,
    games: int,
    scores: Callable[[list[int], int], Search[Floats]],
    values: Callable[[list[int], Floats], Floats],
) -> Search[list[tuple[int, float]]]:
    """Rank some options on the same games, dropping the worst two thirds after each round.

    `scores` plays some options for a number of games in all, and gives sums with a column for each.
    The result has each option's index and its gain over the first, which stays to the end.
    """
    rounds = max(1, math.ceil(math.log(count / 2, 3)))
    alive = list(range(count))
    totals: dict[int, Floats] = {}
    ranking: list[tuple[int, float]] = []
    for _ in range(rounds):
        sums = yield from scores(alive, games // rounds)
        totals = {at: totals.get(at, 0) + own for at, own in zip(alive, sums.T, strict=True)}
        found = values(alive, np.transpose(list(totals.values())))
        latest = [(alive[n], float(found[n] - found[0])) for n in np.argsort(-found, kind="stable")]
        ranking = latest + [each for each in ranking if each[0] not in alive]
        alive = sorted({0, *(at for at, _ in latest[: math.ceil(len(alive) / 3)])})
    return ranking


def run_search(
    executor: Executor, name: str, search: Search[Found], expected_games: Callable[[], int]
) -> Found:
    """Run a search on games of its own, none of which the job's seed deals to anything else."""
    found: list[Any] = []

    def steps(state: State) -> Steps:
        done, scores = 0, None
        for number in range(1, 2**32):
            try:
                trial = next(search) if scores is None else search.send(scores)
            except StopIteration as end:
                found.append(end.value)
                return
            if str(number) not in state:
                largest = trial.chunk_range[1]
                sizes = chunk_sizes(largest, largest, trial.games)
                chunks = executor.chunks(trial, sizes, kernel_seed(executor.run.seed, number))
                total = np.zeros(())
                with closing(executor.run_chunks(chunks)) as finished:
                    for chunk, tally in finished:
                        total, played = added(total, tally), chunk.start + chunk.size
                        if played == trial.games:
                            state[str(number)] = total
                        reached = done + played * trial.tables
                        yield reached, max(reached, expected_games())
            done, scores = done + trial.games * trial.tables, state[str(number)]

    executor.iterate(name, "games", steps)
    result: Found = found[0]
    return result
