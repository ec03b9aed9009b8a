"""The value of each action, and its loss against the best."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from oddslib._ext.decisions.playouts import Playouts
from oddslib._ext.decisions.replay import Replay
from oddslib.decisions.beliefs import Beliefs
from oddslib.decisions.budgets import Budget
from oddslib.errors import InputError
from oddslib.montecarlo.chunks import Chunk, Tally
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.intervals import Z_95, Estimate, Floats, mean_estimate
from oddslib.strategies.pace import chunk_limit, is_slow
from oddslib.strategies.seating import runs_python

DEFAULT_PRECISION = 0.01
# Hold'em deals come in blocks, each of which spreads evenly over the opponents' ranges.
# Larger blocks spread better, but it takes many blocks to tell the error.
_SMALL_BLOCK, _LARGE_BLOCK = 32, 256
_DEALS_FOR_LARGE_BLOCKS = 64 * _LARGE_BLOCK
# Fewer deals may miss the rare hands that play for large pots, and so understate the error.
_FEWEST_DEALS, _FEWEST_LARGE_BLOCKS = 4096, 32
_MOST_EXACT_WORK, _MOST_EXACT_PYTHON_WORK = 5_000_000, 300_000


def normal_estimate(value: Floats, stderr: Floats) -> Estimate:
    return Estimate(value, stderr, value - Z_95 * stderr, value + Z_95 * stderr)


def _errors_of_gaps(errors: Floats) -> Floats:
    return np.asarray(np.hypot(errors[:, None], errors) * (1 - np.eye(len(errors))))


class Appraisal(NamedTuple):
    """Some actions' values in the engine's chips, and the lead of each over each."""

    value: Estimate
    gaps: Estimate
    method: str
    trials: int = 0

    @classmethod
    def solved(cls, values: Floats, errors: Floats) -> "Appraisal":
        gaps = normal_estimate(values[:, None] - values, _errors_of_gaps(errors))
        return cls(normal_estimate(values, errors), gaps, "solved")

    @property
    def best(self) -> int:
        return int(self.value.value.argmax())

    def shifted(self, amounts: Floats, errors: Floats | float = 0) -> "Appraisal":
        """The amounts may have errors of their own."""

        def moved(old: Estimate, by: Floats, error: Floats) -> Estimate:
            new, reach = old.value + by, np.hypot(old.high - old.value, Z_95 * error)
            return Estimate(new, np.hypot(old.stderr, error), new - reach, new + reach)

        own = errors + 0 * amounts
        gaps = moved(self.gaps, amounts[:, None] - amounts, _errors_of_gaps(own))
        return self._replace(value=moved(self.value, amounts, own), gaps=gaps)

    def only_first(self, count: int) -> "Appraisal":
        value, gaps = self.value.taken(np.s_[:count]), self.gaps.taken(np.s_[:count, :count])
        return self._replace(value=value, gaps=gaps)


def weighted_mean(
    totals: Floats, squares: Floats, products: Floats, weights: Floats, comparisons: int = 1
) -> Estimate:
    """The ratio of sums y to weights w, with its error by the delta method.

    The first three are the sums of y, y * y and y * w over independent units. `weights` has their
    count, and the sums of w and w * w.
    """
    count, weight, weight_squares = weights
    if not weight:
        raise InputError(
            "None of the deals fitted the opponents' play. Ask for more trials.", argument="trials"
        )
    mean = totals / weight
    spread = squares - 2 * mean * products + mean * mean * weight_squares
    spread = np.where(spread > 1e-13 * squares, spread, 0) * (count / weight) ** 2
    return mean_estimate(0 * mean, spread, int(count), comparisons).shifted(mean)


def _playouts(beliefs: Beliefs, codes: Sequence[int]) -> tuple[Playouts, set[Replay]]:
    replay, hidden = beliefs.dealer()
    later = beliefs.spot.replay(beliefs.entries, beliefs.manner) if beliefs.manner else replay
    return Playouts(hidden, codes, later), {replay, later}


@dataclass(frozen=True)
class ValueSampler:
    """Its units are blocks of deals. A tally is that of `Playouts`, and a last row for the work."""

    beliefs: Beliefs
    codes: Sequence[int]
    budget: Budget

    @property
    def deal_cost(self) -> int:
        """Roughly how many decisions a deal asks of the players."""
        return self.beliefs.candidates + 20 * len(self.codes)

    @property
    def block_size(self) -> int:
        if self.beliefs.spot.has_discards or is_slow(self.beliefs.entries):
            return 1
        most_deals = self.budget.stop.count or self.budget.most_work / self.deal_cost
        few = most_deals < _DEALS_FOR_LARGE_BLOCKS
        return _SMALL_BLOCK if few or runs_python(self.beliefs.entries) else _LARGE_BLOCK

    @property
    def chunk_range(self) -> tuple[int, int]:
        deals = (20_000 if runs_python(self.beliefs.entries) else 400_000) // self.deal_cost
        fewest = min(_FEWEST_DEALS, max(self.budget.most_work / 2 / self.deal_cost, 256))
        large = self.block_size == _LARGE_BLOCK
        blocks = _FEWEST_LARGE_BLOCKS if large else int(fewest) // self.block_size
        return blocks, chunk_limit(deals // self.block_size, self.beliefs.entries)

    def __call__(self, chunk: Chunk) -> Tally:
        playouts, replays = _playouts(self.beliefs, self.codes)
        # A deal that took long to find is worth playing out in more ways.
        effort = math.sqrt(1 + self.beliefs.candidates / 20)
        sums = playouts.sample(chunk.seed, chunk.size, self.block_size, effort)
        return np.vstack([sums, np.full(len(sums), sum(each.work for each in replays))])

    def worst_stderr(self, tally: Tally, count: int) -> float:
        stderr = float(self.values(tally).stderr.max()) if tally[0, 1] else math.nan
        return self.budget.capped(stderr / self.beliefs.spot.pot, tally[-1, 0])

    def values(self, tally: Tally) -> Estimate:
        weights = tally[[0, 0, 1], [0, 1, 1]]
        return weighted_mean(tally[0, 2:], tally.diagonal()[2:], tally[1, 2:], weights)

    def gaps(self, tally: Tally) -> Estimate:
        """Each action's lead over each other, on the same deals and with simultaneous intervals."""
        totals, squares, products = tally[0, 2:], tally.diagonal()[2:], tally[1, 2:]
        return weighted_mean(
            totals[:, None] - totals,
            squares[:, None] + squares - 2 * tally[2:-1, 2:],
            products[:, None] - products,
            tally[[0, 0, 1], [0, 1, 1]],
            max(math.comb(len(totals), 2), 1),
        )


def played_out(
    name: str,
    beliefs: Beliefs,
    codes: Sequence[int],
    budget: Budget,
    exact: bool,
    executor: Executor,
) -> Appraisal:
    """With `exact`, every hand and line is counted where that can be done."""
    if exact:
        work = _MOST_EXACT_PYTHON_WORK if runs_python(beliefs.entries) else _MOST_EXACT_WORK
        if (found := _playouts(beliefs, codes)[0].exact(work)) is not None:
            return Appraisal(Estimate.exact(found), Estimate.exact(found[:, None] - found), "exact")
    sampler = ValueSampler(beliefs, codes, budget)
    tally, blocks = executor.sample(name, sampler, budget.in_blocks(sampler.block_size))
    return Appraisal(
        sampler.values(tally), sampler.gaps(tally), "sample", blocks * sampler.block_size
    )
