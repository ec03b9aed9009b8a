"""The cards that starting hands deny to each other, against counting them."""

import numpy as np
import pytest

from oddslib.learning.range_learner import SelfPlay
from oddslib.learning.starting_buckets import StartingBuckets
from oddslib.strategies.buckets import BY_SIZE


@pytest.mark.parametrize(("game", "within"), [("holdem", 1e-9), ("shrinkage", 0.06)])
def test_the_chance_that_two_kinds_of_hand_can_be_dealt_together(game, within):
    hands, kinds = SelfPlay(game, "no", BY_SIZE, None, 2, 1).dealer().kinds()
    clear, masks = StartingBuckets(hands, kinds)._clear, (1 << hands.astype(np.int64)).sum(axis=1)
    common = np.flatnonzero(np.bincount(kinds) > len(kinds) / 400)[::4]
    samples = [masks[kinds == kind][:300] for kind in common]
    counted = np.array([[np.mean(a[:, None] & b == 0) for a in samples] for b in samples])
    found = clear[np.ix_(common, common)]
    assert clear.min() > 0
    assert np.abs(found / found.mean() - counted / counted.mean()).mean() < within
