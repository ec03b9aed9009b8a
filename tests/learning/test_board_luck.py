"""The luck that the learner takes out of its results."""

import numpy as np
import pytest
from native import native_players

import oddslib as ol
from oddslib._ext.learning.deals import deal_batch
from oddslib.cards.notation import card_text
from oddslib.engine.rules import setup_for
from oddslib.strategies.buckets import COARSE, new_assessor, new_buckets


def dealt(game, count, seed=1, seats=2, limit="no"):
    buckets = new_buckets(game, new_assessor(game))
    discarder = native_players(["tight"] * 2, game)[0][1]
    setup = setup_for(ol.Rules(game, limit), seats)
    return deal_batch(setup, count, seed, buckets, COARSE, discarder)


@pytest.mark.parametrize("game", ["holdem", "shrinkage"])
def test_it_is_zero_on_average_whoever_was_ahead(game):
    """Deals of one batch share boards, so the batches are the independent units."""
    means = []
    for seed in range(100):
        buckets, *_, luck = dealt(game, 256, seed)
        ahead = buckets[0, :3] > buckets[1, :3]
        means.append([(luck * ahead).mean(axis=1), (luck * ~ahead).mean(axis=1)])
    assert (abs(np.mean(means, axis=0)) <= 3.5 * np.std(means, axis=0) / 10).all()
    assert luck[1:].std(axis=1).min() > 0.1


def test_it_follows_the_change_in_exact_equity():
    _, _, cards, boards, luck = dealt("holdem", 40 * 64)
    changes = []
    for deal in range(0, len(boards), 64):
        hands = [card_text(own[deal, :2].tolist()) for own in cards]
        shares = [
            ol.equity(hands, board=card_text(boards[deal, :shown].tolist()))["equity"][0]
            for shown in (0, 3, 4, 5)
        ]
        changes.append(np.diff(shares))
    missed = luck[:, ::64].T - changes
    assert (missed.std(axis=0) < 0.6 * np.std(changes, axis=0)).all()


def test_larger_tables_and_fixed_limit_have_none():
    assert not dealt("holdem", 50, limit="fixed")[4].any()
    assert not dealt("holdem", 50, seats=3)[4].any()
