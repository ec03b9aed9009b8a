"""A bankroll as Brownian motion with an uncertain drift. Time is in hundreds of hands."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from oddslib.montecarlo.chunks import Chunk, Tally
from oddslib.montecarlo.intervals import Floats, share_stderr

_FEWEST_STEPS, _MOST_STEPS = 100, 4000
_DOWNSWING_BINS = 4000
# A block fits the cache.
_STEPS_IN_CHUNK, _STEPS_IN_BLOCK = 2_000_000, 15_000


@dataclass(frozen=True)
class Future:
    """Samples runs of hands. Each run draws its true win rate from the estimate's error.

    The tally has the number of runs that lose each of `bankrolls`, then the number with a downswing
    of each, and then a histogram of the largest downswing over `downswings`.
    """

    win_rate: float
    stderr: float
    std_dev: float
    length: float
    bankrolls: tuple[float, ...]

    def steps(self, rate: float) -> int:
        """Enough for a step to be short beside a downswing, which a high win rate keeps brief."""
        needed = 8 * self.length * (max(rate, 0) / self.std_dev) ** 2
        return int(min(max(needed, _FEWEST_STEPS), _MOST_STEPS))

    @cached_property
    def downswings(self) -> Floats:
        """The upper ends of the histogram's bins, which are narrowest near zero."""
        loss = max(6 * self.stderr - self.win_rate, 0) * self.length
        places = np.arange(1, _DOWNSWING_BINS + 1) / _DOWNSWING_BINS
        return (loss + 8 * self.std_dev * math.sqrt(self.length)) * places * places

    @property
    def chunk_range(self) -> tuple[int, int]:
        return 100, max(_STEPS_IN_CHUNK // self.steps(self.win_rate + self.stderr), 100)

    def __call__(self, chunk: Chunk) -> Tally:
        rng, blocks = np.random.default_rng(chunk.seed), []
        rates = np.sort(self.win_rate + self.stderr * rng.standard_normal(chunk.size))[::-1]
        while len(rates):
            steps = self.steps(rates[0])
            block, rates = np.split(rates, [_STEPS_IN_BLOCK // steps])
            blocks.append(self._falls(block, steps, rng))
        lost, largest = np.concatenate(blocks, axis=1)
        sizes = np.array(self.bankrolls)[:, None]
        bins = np.minimum(self.downswings.searchsorted(largest), _DOWNSWING_BINS - 1)
        counts = (lost >= sizes).sum(axis=1), (largest >= sizes).sum(axis=1)
        return np.concatenate([*counts, np.bincount(bins, minlength=_DOWNSWING_BINS)])

    def _falls(self, rates: Floats, steps: int, rng: np.random.Generator) -> Floats:
        """Each run's largest fall from its start, and from a peak."""
        shape, step = (len(rates), steps), self.length / steps
        variance = self.std_dev**2 * step
        moves = rates[:, None] * step + math.sqrt(variance) * rng.standard_normal(shape)
        ends = moves.cumsum(axis=1)
        # The extremes within a step are those of a Brownian bridge, so no dip is stepped over.
        up, down = np.sqrt(moves * moves + 2 * variance * rng.standard_exponential((2, *shape)))
        highs, lows = ends + (up - moves) / 2, ends - (down + moves) / 2
        peaks = np.maximum.accumulate(highs, axis=1)
        earlier_peaks = np.column_stack([np.zeros(len(rates)), peaks[:, :-1]])
        largest = np.maximum(earlier_peaks - lows, peaks - ends).max(axis=1)
        return np.array([-lows.min(axis=1), largest])

    def worst_stderr(self, tally: Tally, count: int) -> float:
        chances = tally[: 2 * len(self.bankrolls)]
        return float(share_stderr(chances, chances, count).max())

    def risk_if_rate_known(self, bankroll: float) -> float:
        """The chance of ruin within the run, if the estimate were the true win rate."""
        spread, drift = self.std_dev * math.sqrt(self.length), self.win_rate * self.length
        exponent = -2 * self.win_rate * bankroll / self.std_dev**2
        return _two_tails((-bankroll - drift) / spread, exponent, (drift - bankroll) / spread)

    def lifetime_risk(self, bankroll: float) -> float:
        """The chance of ruin with no end to the hands, which is certain for a losing player."""
        decay = 2 * bankroll / self.std_dev**2
        if not self.stderr:
            return math.exp(-decay * max(self.win_rate, 0))
        sureness, blur = self.win_rate / self.stderr, decay * self.stderr
        return _two_tails(-sureness, blur * blur / 2 - decay * self.win_rate, sureness - blur)

    @property
    def chance_of_losing(self) -> float:
        spread = math.hypot(self.std_dev / math.sqrt(self.length), self.stderr)
        return math.erfc(self.win_rate / spread / math.sqrt(2)) / 2


def _two_tails(first: float, exponent: float, second: float) -> float:
    """Φ(first) + exp(exponent) Φ(second), whose two factors may overflow and vanish."""
    from scipy.special import log_ndtr, ndtr

    return min(float(ndtr(first)) + math.exp(min(exponent + log_ndtr(second), 0)), 1)
