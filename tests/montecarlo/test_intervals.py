"""Intervals hold at their rate where outcomes are rare, tails are long and samples are small."""

import numpy as np
import pytest
from scipy import stats

from oddslib.montecarlo.intervals import (
    chance_estimate,
    histogram_mean,
    histogram_quantile,
    mean_estimate,
    range_of_chances,
    t_quantile,
)


def covered(estimate, truth):
    return (estimate.low <= truth) & (truth <= estimate.high)


@pytest.mark.parametrize("freedom", [1, 3, 5, 30])
def test_students_quantile_holds_in_far_tails(freedom):
    assert stats.t.sf(t_quantile(1 - 2.5e-5, freedom), freedom) == pytest.approx(2.5e-5)


@pytest.mark.parametrize("comparisons", [1, 20])
@pytest.mark.parametrize("chance", [0.001, 0.01, 0.03, 0.1, 0.4])
def test_a_mean_of_rare_steps_is_covered(chance, comparisons):
    hits = np.arange(101.0)
    found = mean_estimate(7 * hits, 49 * hits, 100, comparisons, step=7)
    missed = stats.binom.pmf(hits, 100, chance) @ ~covered(found, 7 * chance)
    assert missed < 0.06 / comparisons


def test_a_step_leaves_a_common_outcome_as_it_was():
    hits = np.array([3000.0])
    with_step, without = (mean_estimate(hits, hits, 10_000, step=step) for step in (1, 0))
    assert with_step.stderr == without.stderr
    assert with_step.high - with_step.low == pytest.approx(without.high - without.low, rel=0.002)


@pytest.mark.parametrize("expected", [0.15, 0.5, 1, 2, 5])
def test_a_chance_is_covered_when_a_hit_or_two_is_expected(expected):
    hits, chance = np.arange(501.0), expected / 500
    found = chance_estimate(hits, 500)
    assert stats.binom.pmf(hits, 500, chance) @ covered(found, chance) > 0.93


def test_a_long_tail_widens_a_histograms_mean():
    values = np.arange(200.0)
    chances = stats.nbinom.pmf(values, 0.3, 0.05)
    counts = np.random.default_rng(1).multinomial(40, chances / chances.sum(), 2000)
    assert covered(histogram_mean(counts * 1.0, values), chances @ values).mean() > 0.91


@pytest.mark.parametrize("units", [5, 20, 100])
@pytest.mark.parametrize("share", [0.1, 0.5, 0.9])
def test_a_quantile_of_a_small_sample_is_covered(units, share):
    values = np.arange(99.0)
    counts = np.random.default_rng(1).multinomial(units, np.full(99, 1 / 99), 1000)
    found = histogram_quantile(counts * 1.0, values, share)
    assert covered(found, np.ceil(99 * share) - 1).mean() > 0.94


@pytest.mark.parametrize("chances", [[0.25] * 4, [0.4, 0.3, 0.29, 0.01]])
def test_the_range_of_some_chances_is_covered(chances):
    samples = np.random.default_rng(1).multinomial(80, chances, 400) * 1.0
    truth = np.ptp(chances)
    assert np.mean([covered(range_of_chances(hits, 80), truth) for hits in samples]) > 0.93
