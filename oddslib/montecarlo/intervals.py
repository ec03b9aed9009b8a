"""Standard errors and 95% intervals from sums over independent units."""

import math
from collections.abc import Mapping
from functools import lru_cache
from statistics import NormalDist
from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]

Z_95 = NormalDist().inv_cdf(0.975)


class Estimate(NamedTuple):
    value: Floats
    stderr: Floats
    low: Floats
    high: Floats

    @classmethod
    def exact(cls, value: Floats) -> Self:
        return cls(value, np.zeros_like(value), value.copy(), value.copy())

    def scaled(self, factor: float | Floats) -> "Estimate":
        return Estimate(*(part * factor for part in self))

    def shifted(self, amount: float | Floats) -> "Estimate":
        return Estimate(self.value + amount, self.stderr, self.low + amount, self.high + amount)

    def taken(self, index: Any) -> "Estimate":
        return Estimate(*(part[index] for part in self))

    @property
    def excludes_zero(self) -> NDArray[np.bool_]:
        return (self.low > 0) | (self.high < 0)

    def error_columns(self) -> dict[str, Floats]:
        """The columns that go with a result's headline estimate."""
        return {"stderr": self.stderr, "ci_low": self.low, "ci_high": self.high}


def side_columns(estimates: Mapping[str, Estimate], **constants: Any) -> dict[str, Any]:
    """The columns of the estimates beside the headline one, with their errors last."""
    return {
        **{name: estimate.value for name, estimate in estimates.items()},
        **constants,
        **{f"{name}_stderr": estimate.stderr for name, estimate in estimates.items()},
    }


@lru_cache(maxsize=1024)
def t_quantile(probability: float, freedom: float) -> float:
    """Student's t quantile, or NaN with no degrees of freedom."""
    # scipy.special loads several times faster than scipy.stats, and only when it is needed.
    from scipy.special import stdtrit

    return float(stdtrit(freedom, probability)) if freedom >= 1 else math.nan


def mean_estimate(total: Floats, squares: Floats, count: int, comparisons: int = 1) -> Estimate:
    """A mean with Student's interval. One unit alone has no known error, which is NaN.

    With several `comparisons`, their intervals hold together, by Bonferroni's rule.
    """
    mean = total / count
    spread = np.maximum(squares - total * mean, 0)
    stderr = np.sqrt(spread / (count * (count - 1.0))) if count > 1 else np.full_like(mean, np.nan)
    reach = t_quantile(1 - 0.025 / comparisons, count - 1) * stderr
    return Estimate(mean, stderr, mean - reach, mean + reach)


def share_stderr(total: Floats, squares: Floats, count: Any) -> Floats:
    """The error of a mean of values from 0 to 1.

    The variance counts one more 0 and one more 1 than were seen. That is negligible in general,
    and keeps a run that has not yet met a rare outcome from claiming to have no error.
    """
    padded_mean = (total + 1) / (count + 2)
    variance = (squares + 1) / (count + 2) - padded_mean * padded_mean
    stderr: Floats = np.sqrt(variance / count)
    return stderr


def share_estimate(total: Floats, squares: Floats, count: Any, inflation: Any = 1) -> Estimate:
    """A mean of values from 0 to 1, with Wilson's interval, which holds near both ends.

    `inflation` is the variance over what it would be if the values were independent.
    """
    mean = total / count
    total, squares, count = total / inflation, squares / inflation, count / inflation
    stderr = share_stderr(total, squares, count)
    padded_mean = (total + 1) / (count + 2)
    # Split pots vary less than wins and losses do, so they count as a larger sample of those.
    pull = (Z_95 * stderr) ** 2 / (padded_mean * (1 - padded_mean))
    centre = (mean + pull / 2) / (1 + pull)
    reach = np.sqrt(pull * mean * (1 - mean) + pull * pull / 4) / (1 + pull)
    return Estimate(
        mean, stderr, np.clip(centre - reach, 0, mean), np.clip(centre + reach, mean, 1)
    )


def chance_estimate(hits: Floats, count: Any, inflation: Any = 1) -> Estimate:
    return share_estimate(hits, hits, count, inflation)


def histogram_mean(counts: Floats, values: Floats) -> Estimate:
    """The mean of `values`, from how many units had each along the last axis."""
    units = int(counts.sum(axis=-1).max())
    totals = (counts * values).sum(axis=-1)
    return mean_estimate(totals, (counts * values * values).sum(axis=-1), units)


def histogram_quantile(counts: Floats, values: Floats, share: float) -> Estimate:
    """The least of some ascending `values` that `share` of the units do not pass.

    Its error and interval come from the chance that another sample would give each value.
    """
    units = counts.sum(axis=-1, keepdims=True)
    below = counts.cumsum(axis=-1) / units
    spread = np.sqrt(np.maximum(below * (1 - below), 1e-300) / units)
    distance = np.clip((below - share) / spread, -9, 9)
    reached = (distance > 0).astype(float)
    near = abs(distance) < 9
    reached[near] = [NormalDist().cdf(z) for z in distance[near]]
    chances = np.diff(reached, prepend=0)
    gaps = values - (chances * values).sum(axis=-1, keepdims=True)
    value, low, high = (
        values[(passed).argmax(axis=-1)]
        for passed in (below >= share, reached >= 0.025, reached >= 0.975)
    )
    return Estimate(value, np.sqrt(abs(chances * gaps * gaps).sum(axis=-1)), low, high)
