"""Self-play over whole ranges, in steps whose parts run side by side.

ext/learning/range_walk.pyx explains the method.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from oddslib._ext.learning.pools import PoolDealer
from oddslib._ext.learning.range_starts import Walks
from oddslib._ext.learning.range_table import RangeTable
from oddslib._ext.strategies.buckets import bucket_counts
from oddslib._ext.strategies.situations import OPTION_COUNT
from oddslib._ext.strategies.summaries import FIELD_SHIFTS, LEVEL_MASKS
from oddslib._version import VERSION
from oddslib.engine.rules import Setup
from oddslib.learning.distilling import Singles, Street, field, mixed_rows, packed_table
from oddslib.learning.starting_buckets import StartingBuckets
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
_NOTHING = np.zeros(0)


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


def _steps(training: SelfPlay, executor: Executor, state: State) -> Steps:
    done, step = map(int, state.get("counts", (0, 0)))
    if done >= training.deals:
        return
    table, first = training.table(), training.dealer()
    if state:
        table.restore(state["keys"], state["regrets"], state["plays"], state["credits"])
    starts = StartingBuckets(*first.kinds())
    showdowns = state.setdefault("showdowns", starts.first_showdowns())
    count = min(max(training.deals // DEALS_IN_A_PART // _STEPS, _FEWEST_PARTS), _MOST_PARTS)
    walks = [Walks(table, starts.matchups, training.dealer(first)) for _ in range(count)]
    notes, threads = [walk.notes for walk in walks], min(executor.run.threads, count)

    def walk(chunk: Chunk) -> Tally:
        rng = np.random.default_rng([executor.run.seed, step, chunk.index])
        tables = training.draw_tables(rng)
        pool_seed, *seeds = rng.integers(2**63, size=1 + len(tables)).tolist()
        pools = walks[chunk.index].start(pool_seed)
        for each, seed in zip(tables, seeds, strict=True):
            walks[chunk.index].learn(*each, _FLOPS_IN_A_PART // len(tables), seed)
        return starts.showdowns(*pools)

    def add(chunk: Chunk) -> Tally:
        age = min(done / training.deals, 1)
        table.add(notes, chunk.index, threads, min(age / _WARM_UP, 1), age)
        return _NOTHING

    keys = table.keys()
    while done < training.deals:
        starts.learn_from(showdowns)
        found = executor.side_by_side(walk, count)
        done, step = done + count * DEALS_IN_A_PART, step + 1
        for each, tally in zip(notes, found, strict=True):
            table.admit_new(each)
            showdowns += tally
        executor.side_by_side(add, threads)
        keys = np.concatenate([keys, table.keys(len(keys))])
        state["regrets"], state["plays"] = table.cells()
        state.update(keys=keys, credits=table.credits.items(), counts=np.array([done, step]))
        yield min(done, training.deals), training.deals


def _streets(training: SelfPlay, keys: NDArray[np.uint64], plays: Singles) -> Iterator[Street]:
    """The average strategy's counts, without the rows that only serve the learner."""
    streets, is_unusual = (
        field(keys, FIELD_SHIFTS["street"], 2),
        field(keys, FIELD_SHIFTS["unusual"], 4) > 0,
    )
    offered = (
        field(keys, FIELD_SHIFTS["menu"], OPTION_COUNT)[:, None] >> np.arange(OPTION_COUNT) & 1
    )
    rows, widths = np.where(is_unusual, 2, offered.sum(axis=1)), training.table(1).row_widths
    sizes = rows * np.take(widths, streets)
    starts = np.cumsum(sizes) - sizes
    for street, buckets in enumerate(bucket_counts(training.game, training.detail)):
        chosen = np.flatnonzero((streets == street) & ~is_unusual)
        counts = np.zeros((len(chosen), buckets, OPTION_COUNT), np.float32)
        for place, key in enumerate(chosen):
            cells = plays[starts[key] : starts[key] + sizes[key]].reshape(-1, widths[street])
            counts[place][:, offered[key] > 0] = cells[:, :buckets].T
        if not street:
            counts = counts[:, _stand_ins(training.dealer().kinds()[1], buckets)]
        if len(chosen):
            yield Street(keys[chosen], counts, LEVEL_MASKS[street > 0])


def _stand_ins(kinds: NDArray[np.intp], buckets: int) -> NDArray[np.intp]:
    """A starting bucket so rare that it was never dealt plays as the nearest that was."""
    dealt = np.unique(kinds)
    return np.asarray(dealt[abs(np.arange(buckets)[:, None] - dealt).argmin(axis=1)])


def self_played(training: SelfPlay, executor: Executor, record: Mapping[str, Any]) -> Learned:
    """`record` says how it was trained."""
    state = executor.iterate("training", "deals", partial(_steps, training, executor))
    rows = packed_table(_streets(training, state["keys"], state["plays"]), mixed_rows)
    return Learned(
        training.game, training.limit, training.detail, rows, {**record, "version": VERSION}
    )
