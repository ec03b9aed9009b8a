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
from oddslib._ext.learning.range_starts import Walks, blur_rows
from oddslib._ext.learning.range_table import RangeTable
from oddslib._ext.learning.range_values import BUCKETS, Matchups
from oddslib._ext.strategies.buckets import bucket_counts
from oddslib._ext.strategies.situations import OPTION_COUNT
from oddslib._ext.strategies.summaries import FIELD_SHIFTS, LEVEL_MASKS
from oddslib._version import VERSION
from oddslib.cards.combos import CLASS_OF_COMBO, COMBO_INDEX
from oddslib.engine.games import GAMES
from oddslib.engine.rules import Setup
from oddslib.learning.distilling import Singles, Street, field, mixed_rows, packed_table
from oddslib.montecarlo.chunks import Chunk, Tally
from oddslib.montecarlo.executor import Executor, State, Steps
from oddslib.odds import matchups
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
_WARM_UP = 0.1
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
    # More side trips on the river. They repay their cost heads-up, where many hands get there.
    river_trips: int = 0

    def dealer(self, like: PoolDealer | None = None) -> PoolDealer:
        buckets = new_buckets(self.game, new_assessor(self.game))
        discarder = built_in_discarder("skilled", self.most_seats, self.game)
        return PoolDealer(self.game, self.detail, min(self.most_seats, 4), buckets, discarder, like)

    def table(self, cells: int = _MOST_CELLS) -> RangeTable:
        """A longer run gives more summaries rows of their own, and each of them more visits.

        Errors cost least in fixed limit, and there is little noise before the flop.
        """
        visits = math.isqrt(self.deals)
        later = visits // 4 if self.limit == "fixed" else visits
        river = later // (1 + self.river_trips)
        return RangeTable(self.game, self.detail, cells, [visits // 20, later, later, river])


def _holdem_shares(hands: NDArray[np.uint8]) -> NDArray[np.float32]:
    """As `Matchups` takes them, given a hand of each bucket."""
    classes, shares = matchups.HANDS, np.zeros((BUCKETS, BUCKETS), np.float32)
    order = CLASS_OF_COMBO[COMBO_INDEX[hands[:classes, 0], hands[:classes, 1]]]
    clear = matchups.chances() * (1326 * 1225) / np.outer(*[matchups.COMBO_COUNTS] * 2)
    shares[:classes, :classes] = (clear * matchups.equities()).T[np.ix_(order, order)]
    return shares


def _showdowns(weights: NDArray[np.float32], strengths: NDArray[np.int16]) -> Tally:
    """Shrinkage has no table of matchups, so the pools count one: half pots won, and played."""
    pairs = np.outer(weights, weights)
    return np.array([pairs * (np.sign(strengths - strengths[:, None]) + 1), 2 * pairs])


def _steps(training: SelfPlay, executor: Executor, state: State) -> Steps:
    done, step = map(int, state.get("counts", (0, 0)))
    if done >= training.deals:
        return
    table, first, counted = training.table(), training.dealer(), GAMES[training.game].has_discards
    if state:
        table.restore(state["keys"], state["regrets"], state["plays"], state["credits"])
    sizes, hands = first.kinds()
    showdowns = state.setdefault("showdowns", np.ones((2, BUCKETS, BUCKETS)) * [[[1]], [[2]]])
    shares = np.zeros((BUCKETS, BUCKETS), np.float32) if counted else _holdem_shares(hands)
    against = Matchups(sizes, shares, not counted)
    count = min(max(training.deals // DEALS_IN_A_PART // _STEPS, _FEWEST_PARTS), _MOST_PARTS)
    walks = [
        Walks(table, against, training.dealer(first), training.river_trips) for _ in range(count)
    ]
    notes, threads = [walk.notes for walk in walks], min(executor.run.threads, count)

    def walk(chunk: Chunk) -> Tally:
        rng = np.random.default_rng([executor.run.seed, step, chunk.index])
        tables = training.draw_tables(rng)
        pool_seed, *seeds = rng.integers(2**63, size=1 + len(tables)).tolist()
        pool = walks[chunk.index].start(pool_seed)
        for each, seed in zip(tables, seeds, strict=True):
            walks[chunk.index].learn(*each, _FLOPS_IN_A_PART // len(tables), seed)
        return _showdowns(*pool) if counted else _NOTHING

    def add(chunk: Chunk) -> Tally:
        age = min(done / training.deals, 1)
        table.add(notes, chunk.index, threads, min(age / _WARM_UP, 1), age * age)
        return _NOTHING

    keys = table.keys()
    while done < training.deals:
        if counted:
            blur_rows((sums := showdowns.astype(np.float32)).reshape(-1))
            shares[:] = sums[0] / sums[1]
        found = executor.side_by_side(walk, count)
        done, step = done + count * DEALS_IN_A_PART, step + 1
        for each, tally in zip(notes, found, strict=True):
            table.admit_new(each)
            showdowns += tally if counted else 0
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
            counts = counts[:, _stand_ins(training.dealer().kinds()[0][:buckets])]
        if len(chosen):
            yield Street(keys[chosen], counts, LEVEL_MASKS[street > 0])


def _stand_ins(sizes: NDArray[np.int32]) -> NDArray[np.intp]:
    """A starting bucket so rare that it was never dealt plays as the nearest that was."""
    dealt = np.flatnonzero(sizes)
    return np.asarray(dealt[abs(np.arange(len(sizes))[:, None] - dealt).argmin(axis=1)])


def self_played(training: SelfPlay, executor: Executor, record: Mapping[str, Any]) -> Learned:
    """`record` says how it was trained."""
    state = executor.iterate("training", "deals", partial(_steps, training, executor))
    rows = packed_table(_streets(training, state["keys"], state["plays"]), mixed_rows)
    return Learned(
        training.game, training.limit, training.detail, rows, {**record, "version": VERSION}
    )
