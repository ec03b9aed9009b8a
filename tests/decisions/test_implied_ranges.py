"""The ranges that the opponents' play implies."""

import itertools
from collections import Counter

import numpy as np
import pytest
from reference_decisions import fitting_hands

import oddslib as ol
from oddslib.cards.holdings import describe_kept
from oddslib.cards.notation import parse_cards


class Aces(ol.Strategy):
    """Plays any hand with an ace."""

    def act(self, view):
        return "call" if any(card[0] == "A" for card in view.cards) else "fold"


class OpenAces(Aces):
    def probabilities(self, view):
        return {self.act(view): 1}


class FirstCard(ol.Strategy):
    def probabilities(self, view):
        return {"call" if view.cards[0][0] == "2" else "fold": 1}


def test_a_range_is_accepted_as_one():
    held = ol.action_values("KsKd", OpenAces, line="call", by="range")
    assert set(held["method"]) == {"exact"}
    assert held["probability"].sum() == pytest.approx(1)
    as_range = ol.Range(held)
    assert ol.equity(["KsKd", as_range])["equity"][0] == pytest.approx(
        ol.equity(["KsKd", "AA,A2+"])["equity"][0]
    )


def test_a_strategy_may_look_at_the_order_of_its_cards():
    held = ol.action_values("KsKd", FirstCard, line="call", by="range").set_index("combo")
    assert held["weight"][["2s2h", "As2h", "AsAh"]].tolist() == [1, 0.5, 0]


@pytest.mark.parametrize("strategy", [Aces, OpenAces])
def test_intervals_cover_what_other_seats_take_from_a_range(strategy):
    # Of four seats, the first folds and so has no ace, and two call with one.
    # They hold two aces and then one or two, or one and then one or two.
    others = 50 - 4 - 2
    pair = 6 * (2 * others + 1)
    truth = pair / (pair + 4 * others * (3 * (others - 1) + 3))
    arguments = {"line": "fold, call, call", "players": 4, "by": "class", "trials": 150}
    runs = [ol.action_values("KsKd", strategy, **arguments, seed=seed) for seed in range(60)]
    assert runs[0]["position"].unique().tolist() == ["SB", "BTN"]
    rows = [run[run["hand_class"] == "pair of tens or better"] for run in runs]
    assert np.mean([(row["ci_low"] <= truth) & (truth <= row["ci_high"]) for row in rows]) >= 0.9
    assert np.mean([row["probability"] for row in rows]) == pytest.approx(truth, rel=0.4)


def test_a_shrinkage_range_is_of_the_best_two_cards_held():
    rules = ol.Rules("shrinkage", "fixed")
    hand = ol.Hand([50, 50], rules, cards=["AsKd7h4c2s", None], board="Kh8h7d", seed=1)
    for step in ("2s", None, 4, "call", "4c", None, "call", 2):
        if hand.to_act is None:
            hand.discard(step or hand.cards[1][0])
        else:
            hand.call() if step == "call" else hand.raise_to(step)
    dealt = itertools.islice(fitting_hands(hand, 0, ["loose"] * 2, seed=1), 500)
    board = parse_cards(hand.board)
    counts = Counter(describe_kept(each.held(1), board)[0] for each, _ in dealt)
    found = ol.action_values(hand, "loose", by="class", trials=10_000, seed=1)
    shares = np.array([counts[name] for name in found["hand_class"]]) / 500
    errors = np.sqrt(found["probability"] * (1 - found["probability"]) / 500)
    assert (abs(shares - found["probability"]) <= 4 * errors + 0.004).all()
