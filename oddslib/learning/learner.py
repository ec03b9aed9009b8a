"""Learning a response by linear Monte Carlo CFR, in steps whose parts run side by side."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from oddslib._ext.learning.deals import deal_batch
from oddslib._ext.learning.regrets import RegretTable
from oddslib._ext.learning.traversal import Traversal
from oddslib._ext.strategies.buckets import bucket_counts
from oddslib._ext.strategies.situations import FIELD_SHIFTS, LEVEL_MASKS, OPTION_COUNT
from oddslib._version import VERSION
from oddslib.engine.rules import Rules, setup_for
from oddslib.learning.distilling import Situations, Street, field, packed_table, pure_rows
from oddslib.montecarlo.chunks import Chunk, Tally
from oddslib.montecarlo.executor import Executor, State, Steps
from oddslib.montecarlo.intervals import Floats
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
_NOTHING = np.zeros(0)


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
        return detail_for(self.rules, self.seats, self.deals)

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


def detail_for(rules: Rules, seats: int, deals: int) -> int:
    """Finer buckets play better in the end, and take longer to learn."""
    if seats > 2 or deals < 30_000_000:
        return COARSE
    if rules.limit == "fixed":
        return FINE if deals >= 150_000_000 else MEDIUM
    return MEDIUM if deals >= 200_000_000 else COARSE


class _Part:
    """What one part of every step needs for itself."""

    def __init__(self, training: Training, regrets: RegretTable) -> None:
        self._training, game, seats = training, training.rules.game, training.seats
        self._buckets = new_buckets(game, new_assessor(game))
        self._discarder = built_in_discarder("skilled", seats, game)
        frozen, self._frozen_discarder = seat_players([training.frozen] * seats, game)[0][0]
        self.traversal = Traversal(regrets, frozen, training.search)

    def walk(self, rng: np.random.Generator, size: int) -> None:
        training, seats = self._training, self._training.seats
        setup = setup_for(training.rules, seats)
        self.traversal.updates.clear()
        # Each seat learns from deals of its own.
        for seat in range(seats):
            deal_seed, walk_seed = rng.integers(2**63, size=2).tolist()
            cards = self._buckets, training.detail, self._discarder, seat, self._frozen_discarder
            batch = deal_batch(setup, size // seats, deal_seed, *cards)
            self.traversal.walk(setup, training.chips, batch, seat, walk_seed)


def _steps(training: Training, executor: Executor, state: State) -> Steps:
    done, step = map(int, state.get("counts", (0, 0)))
    if done >= training.deals:
        return
    rules = training.rules
    regrets = RegretTable(rules.game, training.detail, MAX_CELLS, _VISITS_TO_SPLIT[rules.limit])
    if state:
        regrets.restore(state["situations"], state["regrets"], state["plays"], state["visits"])
    parts = [_Part(training, regrets) for _ in range(_MOST_PARTS)]
    shares = min(executor.run.threads, _MOST_PARTS)

    def walk(size: int, chunk: Chunk) -> Tally:
        rng = np.random.default_rng([executor.run.seed, step, chunk.index])
        parts[chunk.index].walk(rng, size)
        return _NOTHING

    def add(weight: float, chunk: Chunk) -> Tally:
        regrets.add(updates, chunk.index, shares, weight, weight * weight)
        return _NOTHING

    situations = regrets.situations()
    while done < training.deals:
        count, size = training.next_step(done)
        executor.side_by_side(partial(walk, size), count)
        done, step = done + count * size, step + 1
        updates = [part.traversal.updates for part in parts[:count]]
        for each in updates:
            regrets.admit_new(each)
        executor.side_by_side(partial(add, done / _WEIGHT_UNIT), shares)
        situations = np.concatenate([situations, regrets.situations(len(situations))])
        state["regrets"], state["plays"] = regrets.cells()
        state.update(situations=situations, visits=regrets.visits.items())
        state["counts"] = np.array([done, step])
        yield min(done, training.deals), training.deals


def _streets(training: Training, situations: Situations, plays: Floats) -> Iterator[Street]:
    streets = field(situations, FIELD_SHIFTS["street"], 2)
    menus = field(situations, FIELD_SHIFTS["menu"], OPTION_COUNT)
    offered = (menus[:, None] >> np.arange(OPTION_COUNT) & 1).astype(bool)
    actions, buckets = offered.sum(axis=1), bucket_counts(training.rules.game, training.detail)
    ends = np.cumsum(np.array(buckets)[streets] * np.where(actions < 4, 4, 8))
    for street, size in enumerate(buckets):
        chosen = np.flatnonzero(streets == street)
        counts = np.zeros((len(chosen), size, OPTION_COUNT), np.float32)
        for place, number in enumerate(chosen):
            cells = plays[ends[number - 1] if number else 0 : ends[number]]
            counts[place][:, offered[number]] = cells.reshape(size, -1)[:, : actions[number]]
        if len(chosen):
            yield Street(situations[chosen], counts, LEVEL_MASKS[street > 0])


def learned_response(training: Training, executor: Executor, record: Mapping[str, Any]) -> Learned:
    """`record` says how it was trained."""
    state = executor.iterate("training", "deals", partial(_steps, training, executor))
    # A play in the last step counts as 1, and earlier ones less.
    plays = state["plays"] / (state["counts"][0] / _WEIGHT_UNIT) ** 2
    rows = packed_table(_streets(training, state["situations"], plays), pure_rows)
    game, limit = training.rules.game, training.rules.limit
    return Learned(game, limit, training.detail, rows, {**record, "version": VERSION})
