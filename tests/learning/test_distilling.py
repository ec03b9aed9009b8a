"""What the saved strategy keeps of the learner's counts."""

import numpy as np
import pytest

from oddslib._ext.strategies.buckets import bucket_counts
from oddslib._ext.strategies.situations import FIELD_SHIFTS
from oddslib.learning.denoising import Denoising
from oddslib.learning.distilling import distilled
from oddslib.learning.learner import Counts, Training
from oddslib.strategies.buckets import COARSE

GAMES = ("holdem", "shrinkage")


def saved(counts, game, seats, limit="no", denoising=None):
    """The chances of folding, calling and each size, if every river bucket has these counts."""
    situation = 3 << FIELD_SHIFTS["street"] | 127 << FIELD_SHIFTS["menu"]
    plays = np.tile([*counts, 0], bucket_counts(game, COARSE)[3]) * 1000.0
    how = Training(game, limit, COARSE, None, seats, 1)
    rows = distilled(Counts(np.array([situation], np.uint64), plays, 1), how, {}, denoising).rows
    (code,) = set(rows.codes)
    return (rows.palette[code] / rows.palette[code].sum()).tolist()


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("limit", ["pot", "no"])
@pytest.mark.parametrize(
    "twelfths", [[0, 0, 6, 3, 2, 1, 0], [0, 2, 0, 0, 9, 0, 1], [2, 10, 0, 0, 0, 0, 0]]
)
def test_heads_up_it_keeps_its_mix_of_sizes_and_its_rare_calls_and_folds(game, limit, twelfths):
    """Without them its actions tell what it holds, and a best response wins twice as much."""
    assert saved(twelfths, game, 2, limit) == pytest.approx(np.divide(twelfths, 12))


@pytest.mark.parametrize("game", GAMES)
def test_a_rare_bet_is_dropped_but_not_one_that_is_spread_over_sizes(game):
    assert saved([0, 11, 1, 0, 0, 0, 0], game, 2) == [0, 1, 0, 0, 0, 0, 0]
    assert sum(saved([0, 8, 1, 1, 1, 1, 0], game, 2)[2:]) == pytest.approx(1 / 3)


@pytest.mark.parametrize("game", GAMES)
def test_at_larger_tables_it_keeps_to_the_common_actions(game):
    assert saved([1, 2, 6, 3, 0, 0, 0], game, 4) == [0, 0, 1, 0, 0, 0, 0]


@pytest.mark.parametrize(
    ("settings", "twelfths"),
    [
        ({}, [1, 9, 1, 1, 0, 0, 0]),
        ({"least_fold_or_call": 0.1}, [0, 10, 1, 1, 0, 0, 0]),
        ({"least_bet": 0.2}, [1, 11, 0, 0, 0, 0, 0]),
    ],
)
def test_each_threshold_drops_only_its_own_kind_of_action(settings, twelfths):
    chances = saved([1, 9, 1, 1, 0, 0, 0], "holdem", 4, denoising=Denoising(**settings))
    assert chances == pytest.approx(np.divide(twelfths, 12))
