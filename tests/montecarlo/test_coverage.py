"""Over hundreds of seeds, 95% intervals hold the exact answer about 95 times in 100."""

import numpy as np
import pytest

import oddslib as ol
from oddslib.odds.sampling import seat_sampler
from oddslib.odds.spots import Spot

SEEDS = 300
# Three binomial errors below 95%.
LEAST_COVERAGE = 0.912

EVEN = (["TT+,AQs+:0.5", "JJ+:0.3,AK", "99+"], "9h8h2c")
# The last player needs two perfect cards, and wins about once in 1,000.
LOPSIDED = (["AA", "22"], "Ah9d8c")
SPLIT = (["AK", "AK,AQs:0.2"], "Ad7c2h")


def runs(analysis, spot, key, **options):
    """The exact equities, and each column of the sampled answers with one row per seed."""
    hands, board = spot
    rows = {"by": options.pop("by")} if "by" in options else {}
    truth = analysis(hands, board=board, method="exact", **rows).set_index(key)["equity"]
    columns = ["equity", "stderr", "ci_low", "ci_high"]
    sampled = []
    for seed in range(SEEDS):
        frame = analysis(
            hands, board=board, method="sample", seed=seed, threads=1, **rows, **options
        )
        order = truth.index.get_indexer(frame[key]).argsort()
        sampled.append([frame[column].to_numpy()[order] for column in columns])
    return truth.to_numpy(), *np.swapaxes(sampled, 0, 1)


def assert_honest(truth, equity, stderr, low, high):
    coverage = ((low <= truth) & (truth <= high)).mean(axis=0)
    assert coverage.min() >= LEAST_COVERAGE
    # Wide intervals would cover too, so the errors must also be of the right size.
    assert coverage.mean() <= 0.985
    assert equity.std(axis=0) / stderr.mean(axis=0) == pytest.approx(1, abs=0.15)


@pytest.mark.parametrize("spot", [EVEN, LOPSIDED, SPLIT], ids=["even", "lopsided", "split"])
def test_with_a_count(spot):
    assert_honest(*runs(ol.equity, spot, "hand", trials=10_000))


@pytest.mark.parametrize(
    ("spot", "precision"), [(EVEN, 0.0017), (LOPSIDED, 0.0001)], ids=["even", "lopsided"]
)
def test_when_stopping_at_a_precision(spot, precision):
    truth, equity, stderr, low, high = runs(ol.equity, spot, "hand", precision=precision)
    assert stderr.max() <= precision
    assert_honest(truth, equity, stderr, low, high)


def test_when_the_rare_outcome_is_often_never_seen():
    truth, equity, _, low, high = runs(ol.equity, LOPSIDED, "hand", trials=500)
    assert (equity[:, 1] == 0).mean() > 0.1
    assert ((low <= truth) & (truth <= high)).mean(axis=0).min() >= LEAST_COVERAGE


def test_for_classes_whose_combos_have_unequal_weights():
    hero = "AhKh:0.05,AsKs,AdKd:0.3,QhQs,QdQc:0.1,QsQc:0.02,JhTh,JsTs:0.1"
    spot = ([hero, "TT+,AQs+:0.5"], "9h8h2c")
    assert_honest(*runs(ol.equity_by_combo, spot, "hand", by="hand", trials=5000))


def test_errors_hold_when_a_deal_serves_several_boards():
    hands = ["JJ+,AKs", "TT+,AQs+:0.5", "QQ+,KQs"]
    assert seat_sampler(Spot.read(hands, "", ""), 500_001).boards > 1
    exact = ol.equity(hands, method="exact")
    runs = [ol.equity(hands, trials=500_001, seed=seed, threads=1) for seed in range(150)]
    assert runs[0]["trials"].tolist() == [500_001] * 3
    for column, error in [("equity", "stderr"), ("win", "win_stderr"), ("tie", "tie_stderr")]:
        misses = np.array([(run[column] - exact[column]) / run[error] for run in runs])
        assert abs(misses.mean(axis=0)).max() < 0.3
        assert 0.88 < misses.std() < 1.12
