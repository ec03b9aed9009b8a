"""Learning a response by linear Monte Carlo CFR, in steps whose parts run side by side."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from oddslib._ext.learning.deals import deal_batch
from oddslib._ext.learning.traversal import ResponseTable, Traversal
from oddslib._ext.strategies.situations import LEVEL_MASKS
from oddslib.engine.rules import Rules, setup_for
from oddslib.learning.distilling import Street, packed_table, pure_rows
from oddslib.learning.steps import NOTHING, add_notes, resumed
from oddslib.montecarlo.chunks import Chunk, Tally
from oddslib.montecarlo.executor import Executor, State, Steps
from oddslib.strategies.buckets import COARSE, FINE, MEDIUM, new_assessor, new_buckets
from oddslib.strategies.seating import Entry, runs_python, seat_players
from oddslib.strategies.strategy_files import Learned
from oddslib.strategies.styles import built_in_discarder

# A step has the same parts on any number of threads, which is why the answer is the same too.
# Larger parts are quicker, as their deals share the cost of the betting.
_FEWEST_PARTS, _MOST_PARTS = 2, 16
_SMALLEST_PART, _WORTHWHILE_PART, _LARGEST_PART = 256, 4096, 16384
# A step is this share of the deals so far.
_STEP = 1 / 60
# At 12 bytes each, these keep training under 4 GB.
MAX_CELLS = 160_000_000
# Where bets are large, rare situations hold large pots and need rows of their own sooner.
_VISITS_TO_SPLIT = {"fixed": 100, "pot": 30, "no": 30}
# A step weighs as much as the deals so far, in these units.
_WEIGHT_UNIT = 10**6


@dataclass(frozen=True)
class Training:
    """A response to the `frozen` strategy in all the other seats."""

    rules: Rules
    seats: int
    chips: int
    deals: int
    frozen: Entry

    @property
    def detail(self) -> int:
        """Finer buckets play better in the end, and take longer to learn."""
        if self.seats > 2 or self.deals < 30_000_000:
            return COARSE
        if self.rules.limit == "fixed":
            return FINE if self.deals >= 150_000_000 else MEDIUM
        return MEDIUM if self.deals >= 200_000_000 else COARSE

    @property
    def search(self) -> dict[str, float]:
        """How far each deal is followed into other actions. `Traversal` explains the terms."""
        if self.seats > 2:
            return {"patience": 2, "exploring": 0.02, "following": 1}
        return {"patience": 3, "exploring": 0.3 if self.detail == FINE else 0.08, "following": 1.6}

    def next_step(self, done: int) -> tuple[int, int]:
        """How many parts it has, and how many deals are in each."""
        deals = int(done * _STEP)
        parts = min(max(deals // _WORTHWHILE_PART, _FEWEST_PARTS), _MOST_PARTS)
        largest = _SMALLEST_PART if runs_python([self.frozen]) else _LARGEST_PART
        return parts, min(max(deals // parts, _SMALLEST_PART), largest)


class _Part:
    """What one part of every step needs for itself."""

    def __init__(self, training: Training, table: ResponseTable) -> None:
        self._training, game, seats = training, training.rules.game, training.seats
        self._buckets = new_buckets(game, new_assessor(game))
        self._discarder = built_in_discarder("skilled", seats, game)
        frozen, self._frozen_discarder = seat_players([training.frozen] * seats, game)[0][0]
        self.traversal = Traversal(table, frozen, training.search)

    def walk(self, rng: np.random.Generator, size: int) -> None:
        training, seats = self._training, self._training.seats
        setup = setup_for(training.rules, seats)
        self.traversal.notes.clear()
        # Each seat learns from deals of its own.
        for seat in range(seats):
            deal_seed, walk_seed = rng.integers(2**63, size=2).tolist()
            cards = self._buckets, training.detail, self._discarder, seat, self._frozen_discarder
            batch = deal_batch(setup, size // seats, deal_seed, *cards)
            self.traversal.walk(setup, training.chips, batch, seat, walk_seed)


def _steps(training: Training, table: ResponseTable, executor: Executor, state: State) -> Steps:
    done, step = resumed(table, state)
    parts = [_Part(training, table) for _ in range(_MOST_PARTS)]

    def walk(size: int, chunk: Chunk) -> Tally:
        rng = np.random.default_rng([executor.run.seed, step, chunk.index])
        parts[chunk.index].walk(rng, size)
        return NOTHING

    while done < training.deals:
        count, size = training.next_step(done)
        executor.side_by_side(partial(walk, size), count)
        done, step = done + count * size, step + 1
        notes, weight = [part.traversal.notes for part in parts[:count]], done / _WEIGHT_UNIT
        state |= add_notes(table, notes, executor, weight, weight * weight)
        state["counts"] = np.array([done, step])
        yield min(done, training.deals), training.deals


def learned_response(training: Training, executor: Executor, record: Mapping[str, Any]) -> Learned:
    """`record` says how it was trained."""
    game, limit = training.rules.game, training.rules.limit
    table = ResponseTable(game, training.detail, MAX_CELLS, [_VISITS_TO_SPLIT[limit]] * 4)
    state = executor.iterate("training", "deals", partial(_steps, training, table, executor))
    # A play in the last step counts as 1, and earlier ones less.
    last_weight = np.float32(state["counts"][0] / _WEIGHT_UNIT) ** 2
    streets = (
        Street(keys, counts / last_weight, LEVEL_MASKS[street > 0])
        for street, (keys, counts) in enumerate(map(table.played, range(4)))
    )
    return Learned(game, limit, training.detail, packed_table(streets, pure_rows), record)
