"""The learner: linear Monte Carlo CFR, in steps whose parts run side by side."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from oddslib._ext.learning.deals import deal_batch
from oddslib._ext.learning.regrets import RegretTable
from oddslib._ext.learning.traversal import Traversal
from oddslib.engine.rules import Setup
from oddslib.montecarlo.chunks import Chunk, Tally
from oddslib.montecarlo.executor import Executor, State, Steps
from oddslib.strategies.buckets import new_assessor, new_buckets
from oddslib.strategies.seating import Entry, runs_python, seat_players
from oddslib.strategies.styles import built_in_discarder

# The parts of a step. It is the same on any number of threads, which is why the answer is too.
PARTS = 16
# At 12 bytes each, these keep training under 4 GB.
MAX_CELLS = 160_000_000
# A step is this share of the deals so far, so that early steps are small and learn quickly.
_STEP_SHARE = 1 / 100
_SMALLEST_PART = 64
_EFFORT = {"patience": 4, "exploring": 0.15, "following": 2}
_TREMBLING = 0.003
_RESIZING = 0.15
# A step weighs as much as the deals so far, in these units. A longer run goes on from a shorter one.
_WEIGHT_UNIT = 10**6
_NOTHING = np.zeros(0)


class Table(NamedTuple):
    """How a hand starts."""

    setup: Setup
    stacks: Sequence[int]
    # Chips that are in the pot already.
    dead: int = 0


@dataclass(frozen=True)
class Training:
    """Self-play, or with `frozen` a response to that strategy in all the other seats."""

    game: str
    detail: int
    # Draws the table for a batch of deals.
    draw_table: Callable[[np.random.Generator], Table]
    most_seats: int
    deals: int
    frozen: Entry | None = None

    @property
    def runs_python(self) -> bool:
        return self.frozen is not None and runs_python([self.frozen])

    def part_size(self, done: int) -> int:
        largest = 256 if self.runs_python else 8192
        return min(max(int(done * _STEP_SHARE / PARTS), _SMALLEST_PART), largest)


class _Part:
    """What one part of every step needs for itself."""

    def __init__(self, training: Training, regrets: RegretTable) -> None:
        self._training = training
        self._buckets = new_buckets(training.game, new_assessor(training.game))
        self._discarder = built_in_discarder("skilled", training.most_seats, training.game)
        frozen, self._frozen_discarder = None, None
        if training.frozen is not None:
            entries = [training.frozen] * training.most_seats
            frozen, self._frozen_discarder = seat_players(entries, training.game)[0][0]
        noise = (_TREMBLING, _RESIZING) if frozen is None else (0, 0)
        self.traversal = Traversal(regrets, frozen, _EFFORT, *noise)

    def walk(self, rng: np.random.Generator, number: int, size: int) -> None:
        training = self._training
        setup, stacks, dead = training.draw_table(rng)
        deal_seed, walk_seed = rng.integers(2**63, size=2).tolist()
        seats = range(len(stacks))
        responder = -1 if training.frozen is None else number % len(seats)
        cards = (self._buckets, training.detail, self._discarder, responder, self._frozen_discarder)
        batch = deal_batch(setup, size, deal_seed, *cards)
        learners = seats if responder < 0 else [responder]
        self.traversal.walk(setup, stacks, dead, batch, learners, walk_seed)


def _steps(training: Training, executor: Executor, state: State) -> Steps:
    done, step = map(int, state.get("counts", (0, 0)))
    if done >= training.deals:
        return
    regrets = RegretTable(training.game, training.detail, MAX_CELLS)
    if state:
        regrets.restore(state["situations"], state["regrets"], state["plays"])
    parts = [_Part(training, regrets) for _ in range(PARTS)]
    updates = [part.traversal.updates for part in parts]
    shares = min(executor.run.threads, PARTS)

    def walk(size: int, chunk: Chunk) -> Tally:
        rng = np.random.default_rng([executor.run.seed, step, chunk.index])
        parts[chunk.index].walk(rng, step * PARTS + chunk.index, size)
        return _NOTHING

    def add(weight: float, chunk: Chunk) -> Tally:
        regrets.add(updates, chunk.index, shares, weight, weight * weight)
        return _NOTHING

    situations = regrets.situations()
    while done < training.deals:
        size = training.part_size(done)
        executor.side_by_side(partial(walk, size), PARTS)
        done, step = done + PARTS * size, step + 1
        for each in updates:
            regrets.admit_new(each)
        executor.side_by_side(partial(add, done / _WEIGHT_UNIT), shares)
        situations = np.concatenate([situations, regrets.situations(len(situations))])
        state["regrets"], state["plays"] = regrets.cells()
        state.update(situations=situations, counts=np.array([done, step]))
        yield min(done, training.deals), training.deals


class Counts(NamedTuple):
    """How often each action was played in the situations that were met."""

    situations: NDArray[np.uint64]
    # By cell of the RegretTable. A play in the last step counts as `unit`, and earlier ones less.
    plays: NDArray[np.float64]
    unit: float


def learn(training: Training, executor: Executor) -> Counts:
    state = executor.iterate("training", "deals", partial(_steps, training, executor))
    return Counts(state["situations"], state["plays"], (state["counts"][0] / _WEIGHT_UNIT) ** 2)
