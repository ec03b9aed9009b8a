"""Self-play over whole ranges, in steps whose parts run side by side.

ext/learning/range_walk.pxd explains the method.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from oddslib._ext.learning.pools import PoolDealer
from oddslib._ext.learning.range_starts import Walks
from oddslib._ext.learning.range_table import RangeTable
from oddslib._ext.strategies.summaries import LEVEL_MASKS
from oddslib.engine.rules import Setup
from oddslib.learning.distilling import Street, mixed_rows, packed_table
from oddslib.learning.starting_buckets import StartingBuckets
from oddslib.learning.steps import add_notes, resumed
from oddslib.montecarlo.chunks import Chunk, Tally
from oddslib.montecarlo.executor import Executor, State, Steps
from oddslib.strategies.buckets import new_assessor, new_buckets
from oddslib.strategies.strategy_files import Learned
from oddslib.strategies.styles import built_in_discarder

# A part walks whole ranges before the flop and on some boards, which counts as this many deals.
DEALS_IN_A_PART = 1000
# A step has the same parts on any number of threads, which is why the answer is the same too.
_FEWEST_PARTS, _MOST_PARTS, _STEPS = 2, 16, 4000
_FLOPS_IN_A_PART = 16
# At 12 bytes each.
_MOST_CELLS = 100_000_000
# The first share of the run plays badly, and fades from the regrets. More fading adds noise.
_WARM_UP = 0.05


class Table(NamedTuple):
    """How a hand starts."""

    setup: Setup
    stacks: Sequence[int]
    # Chips that are in the pot already.
    dead: int = 0


def log_uniform(rng: np.random.Generator, least: float, most: float) -> float:
    return least * math.exp(rng.random() * math.log(most / least))


@dataclass(frozen=True)
class SelfPlay:
    game: str
    limit: str
    detail: int
    # Draws the tables of one part.
    draw_tables: Callable[[np.random.Generator], Sequence[Table]]
    most_seats: int
    deals: int

    def dealer(self, like: PoolDealer | None = None) -> PoolDealer:
        buckets = new_buckets(self.game, new_assessor(self.game))
        discarder = built_in_discarder("skilled", self.most_seats, self.game)
        return PoolDealer(self.game, self.detail, min(self.most_seats, 4), buckets, discarder, like)

    def table(self, cells: int = _MOST_CELLS) -> RangeTable:
        """A longer run gives more summaries rows of their own, and each of them more visits.

        There is little noise before the flop.
        """
        visits = math.isqrt(self.deals) // 3
        return RangeTable(self.game, self.detail, cells, [visits // 5, visits, visits, visits])


def _steps(training: SelfPlay, table: RangeTable, executor: Executor, state: State) -> Steps:
    (done, step), first = resumed(table, state), training.dealer()
    starts = StartingBuckets(*first.kinds())
    showdowns = state.setdefault("showdowns", starts.first_showdowns())
    count = min(max(training.deals // DEALS_IN_A_PART // _STEPS, _FEWEST_PARTS), _MOST_PARTS)
    walks = [Walks(table, starts.matchups, training.dealer(first)) for _ in range(count)]

    def walk(chunk: Chunk) -> Tally:
        rng = np.random.default_rng([executor.run.seed, step, chunk.index])
        tables = training.draw_tables(rng)
        pool_seed, *seeds = rng.integers(2**63, size=1 + len(tables)).tolist()
        pools = walks[chunk.index].start(pool_seed)
        for each, seed in zip(tables, seeds, strict=True):
            walks[chunk.index].learn(*each, _FLOPS_IN_A_PART // len(tables), seed)
        return starts.showdowns(*pools)

    while done < training.deals:
        starts.learn_from(showdowns)
        for tally in executor.side_by_side(walk, count):
            showdowns += tally
        done, step = done + count * DEALS_IN_A_PART, step + 1
        notes, age = [each.notes for each in walks], min(done / training.deals, 1)
        state |= add_notes(table, notes, executor, min(age / _WARM_UP, 1), age)
        state["counts"] = np.array([done, step])
        yield min(done, training.deals), training.deals


def _street(training: SelfPlay, table: RangeTable, street: int) -> Street:
    keys, counts = table.played(street)
    if not street:
        # A starting bucket so rare that it was never dealt plays as the nearest that was.
        dealt = np.unique(training.dealer().kinds()[1])
        counts = counts[:, dealt[abs(np.arange(counts.shape[1])[:, None] - dealt).argmin(axis=1)]]
    return Street(keys, counts, LEVEL_MASKS[street > 0])


def self_played(training: SelfPlay, executor: Executor, record: Mapping[str, Any]) -> Learned:
    """`record` says how it was trained."""
    table = training.table()
    executor.iterate("training", "deals", partial(_steps, training, table, executor))
    rows = packed_table((_street(training, table, street) for street in range(4)), mixed_rows)
    return Learned(training.game, training.limit, training.detail, rows, record)
