"""Standard errors and 95% intervals from sums over independent units."""

import math
from collections.abc import Iterable, Mapping
from functools import lru_cache
from statistics import NormalDist
from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]

Z_95 = NormalDist().inv_cdf(0.975)
# The Poisson means at which 0, 1, 2, 3 and 4 or more events have a chance of 5%.
_POISSON_LOW = (0, 0.0513, 0.3554, 0.8177, 1.3663)


class Estimate(NamedTuple):
    value: Floats
    stderr: Floats
    low: Floats
    high: Floats

    @classmethod
    def exact(cls, value: Floats) -> Self:
        return cls(value, np.zeros_like(value), value.copy(), value.copy())

    @classmethod
    def joined(cls, estimates: Iterable["Estimate"]) -> Self:
        """Single estimates, or rows of them, end to end."""
        return cls(*map(np.hstack, zip(*estimates, strict=True)))

    def scaled(self, factor: float | Floats) -> "Estimate":
        return Estimate(*(part * factor for part in self))

    def shifted(self, amount: float | Floats) -> "Estimate":
        return Estimate(self.value + amount, self.stderr, self.low + amount, self.high + amount)

    def with_error_from_interval(self) -> "Estimate":
        """For a rare outcome whose error is read alone, so that two errors span its interval."""
        return self._replace(stderr=(self.high - self.low) / (2 * Z_95))

    def taken(self, index: Any) -> "Estimate":
        return Estimate(*(part[index] for part in self))

    @property
    def excludes_zero(self) -> NDArray[np.bool_]:
        return (self.low > 0) | (self.high < 0)

    def error_columns(self) -> dict[str, Floats]:
        """The columns that go with a result's headline estimate."""
        return {"stderr": self.stderr, "ci_low": self.low, "ci_high": self.high}

    def columns(self, name: str) -> dict[str, Floats]:
        """A result's headline estimate, with its error and interval."""
        return {name: self.value, **self.error_columns()}

    def interval_columns(self, name: str) -> dict[str, Floats]:
        """The interval of an estimate beside the headline one."""
        return {f"{name}_ci_low": self.low, f"{name}_ci_high": self.high}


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


def mean_estimate(
    total: Floats, squares: Floats, count: int, comparisons: int = 1, *, step: Any = 0
) -> Estimate:
    """A mean with Student's interval. One unit alone has no known error, which is NaN.

    With several `comparisons` the intervals are simultaneous, by Bonferroni's rule.

    A sample that has met a rare outcome seldom or never understates its own variance. `step` is
    how far such an outcome lies from the usual value: 1 for a difference of two chances. The
    error is then at least that of one such outcome, and the interval allows for as many unseen
    ones as Wilson's does. Once the outcome is common, this changes next to nothing.
    """
    mean = total / count
    spread = np.maximum(squares - total * mean, 0)
    stderr = np.sqrt(spread / (count * (count - 1.0))) if count > 1 else np.full_like(mean, np.nan)
    t = t_quantile(1 - 0.025 / comparisons, count - 1)
    reach = t * np.hypot(stderr, t * step / count)
    return Estimate(mean, np.maximum(stderr, step / count), mean - reach, mean + reach)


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

    Within three outcomes of an end, Wilson's is too narrow and Poisson's bound replaces it.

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

    def bound_for_few(share: Floats) -> Floats:
        hits = share * Z_95**2 / pull
        poisson = np.interp(hits, range(len(_POISSON_LOW)), _POISSON_LOW) * pull / Z_95**2
        return np.where(hits < 3.5, poisson, share)

    low = np.minimum(centre - reach, bound_for_few(mean))
    high = np.maximum(centre + reach, 1 - bound_for_few(1 - mean))
    return Estimate(mean, stderr, np.clip(low, 0, mean), np.clip(high, mean, 1))


def chance_estimate(hits: Floats, count: Any, inflation: Any = 1) -> Estimate:
    return share_estimate(hits, hits, count, inflation)


def histogram_mean(counts: Floats, values: Floats, step: float = 0) -> Estimate:
    """The mean of `values`, from how many units had each along the last axis.

    `step` is as in `mean_estimate`. A long tail widens the interval as a larger step would.
    """
    units = int(counts.sum(axis=-1).max())
    totals, squares = (counts * values).sum(axis=-1), (counts * values * values).sum(axis=-1)
    gaps = values - (totals / units)[..., None]
    second = counts * gaps * gaps
    # Where rare outcomes of one size cause the skew, this ratio of moments is their size.
    tail = abs((second * gaps).sum(axis=-1)) / np.maximum(second.sum(axis=-1), 1e-300)
    wide = mean_estimate(totals, squares, units, step=np.maximum(tail, step))
    return wide._replace(stderr=mean_estimate(totals, squares, units, step=step).stderr)


def histogram_quantile(counts: Floats, values: Floats, share: float) -> Estimate:
    """The least of some ascending `values` that `share` of the units do not pass.

    Its error comes from the chance that another sample would give each value. Its interval lies
    between two order statistics, so it holds for any distribution. An end that so small a
    sample cannot place is infinite.
    """
    from scipy.special import betainc, ndtr

    units, within = counts.sum(axis=-1, keepdims=True), counts.cumsum(axis=-1)
    below = within / units
    spread = np.sqrt(np.maximum(below * (1 - below), 1e-300) / units)
    distance = np.clip((below - share) / spread, -9, 9)
    chances = np.diff(np.where(distance > -9, ndtr(distance), 0), prepend=0)
    gaps = values - (chances * values).sum(axis=-1, keepdims=True)

    def at_most(hits: Floats) -> Floats:
        """The binomial chance that no more than `hits` units fall within the true quantile."""
        inner = np.clip(hits, 0, units - 1)
        chance = betainc(units - inner, inner + 1, 1 - share)
        return np.where(hits < 0, 0, np.where(hits < units, chance, 1))

    def first(passed: NDArray[np.bool_]) -> Floats:
        return np.where(passed.any(axis=-1), values[passed.argmax(axis=-1)], np.inf)

    low = np.where(at_most(0 * units)[..., 0] > 0.025, -np.inf, first(at_most(within) > 0.025))
    stderr = np.sqrt(abs(chances * gaps * gaps).sum(axis=-1))
    return Estimate(first(below >= share), stderr, low, first(at_most(within - 1) >= 0.975))


def range_of_chances(hits: Floats, count: int) -> Estimate:
    """The largest less the smallest chance of some outcomes, no two of which happen together.

    The sample picks that pair, so the interval comes from simultaneous ones for every pair.
    """
    first, second = np.triu_indices(len(hits), 1)
    gaps, either = abs(hits[first] - hits[second]), hits[first] + hits[second]
    pairs = mean_estimate(gaps, either, count, len(gaps), step=1)
    widest = pairs.taken(gaps.argmax())
    return widest._replace(low=pairs.low.max().clip(0, 1), high=pairs.high.max().clip(0, 1))
