"""What people who write strategies can ask of a view, a bot and a hand."""

import copy
import pickle
from collections import Counter
from itertools import combinations

import pytest
import reference
from expected import assert_within_error

import oddslib as ol
from oddslib.strategies.styles import STYLES


def checked_to(street, cards, board, rules=None, seed=1):
    hand = ol.Hand([200] * len(cards), rules, cards=cards, board=board, seed=seed)
    while hand.street != street or hand.to_discard is not None:
        if hand.to_discard is None:
            hand.call()
        else:
            hand.discard(hand.cards[hand.to_discard][-1])
    return hand


@pytest.mark.parametrize(("street", "shown"), [("flop", "Kh8h7d"), ("river", "Kh8h7d7c2s")])
def test_hand_strength_is_a_plain_count(street, shown):
    own, board = reference.cards("9h8c"), reference.cards(shown)
    others = combinations(set(range(52)) - {*own, *board}, 2)
    mine, theirs = reference.rank([*own, *board]), [reference.rank([*o, *board]) for o in others]
    share = sum((mine > other) + (mine == other) / 2 for other in theirs) / len(theirs)
    assert checked_to(street, ["9h8c", None], shown).view(0).hand_strength == pytest.approx(share)


def test_a_shrinkage_view_names_its_best_two_cards_and_any_draw():
    hand = checked_to("flop", ["Kd9h6h3c2c", None], "Kh8h2d", ol.Rules("shrinkage"))
    assert hand.view(0).made_hand == "top pair"
    assert "flush draw" in hand.view(0).draws


@pytest.mark.parametrize("opponents", [1, 3])
def test_the_quick_equity_agrees_with_the_analyses(opponents):
    view = checked_to("turn", ["KsQd", None], "Kh8h7d2c").view(0)
    truth = ol.equity(["KsQd", *["random"] * opponents], board="Kh8h7d2c", seed=1)["equity"][0]
    assert_within_error(view.equity(opponents, 10_000), 0.005, truth)
    hand = checked_to("turn", ["KsQd5c4d3c", None], "Kh8h7d2c", ol.Rules("shrinkage"))
    table = ["KsQd", *["skilled"] * opponents]
    truth = ol.shrinkage_equity(table, board="Kh8h7d2c", dead="5c4d3c", trials=20_000, seed=1)
    assert_within_error(hand.view(0).equity(opponents, 10_000), 0.006, truth["equity"][0])


@pytest.mark.parametrize("style", STYLES)
def test_a_bot_acts_with_the_chances_that_it_gives(style):
    bot, rules = ol.Bot(style), ol.Rules(limit="fixed")
    views = [
        checked_to("flop", ["Th9h", None], "Kh8h7d", rules, seed).view(0) for seed in range(300)
    ]
    chances, taken = bot.probabilities(views[0]), Counter(map(bot.act, views))
    assert sum(chances.values()) == pytest.approx(1)
    assert taken.keys() <= chances.keys()
    for action, chance in chances.items():
        assert_within_error(taken[action] / 300, (chance * (1 - chance) / 300) ** 0.5, chance)


def test_a_class_may_give_probabilities_in_place_of_act():
    class HalfFolds(ol.Strategy):
        def probabilities(self, view):
            return {"fold": 0.5, "call": 0.5} if view.to_call else {"check": 1}

    row = ol.compare([HalfFolds, "caller"], hands=4000, seed=1).iloc[0]
    assert_within_error(row["enters"], row["enters_stderr"], 0.25)


@pytest.mark.parametrize(
    "twin", [copy.copy, copy.deepcopy, lambda h: pickle.loads(pickle.dumps(h))]
)
def test_a_copy_of_a_hand_goes_its_own_way(twin):
    hand = checked_to("flop", [None] * 3, "", ol.Rules("shrinkage"))
    before, other = repr(hand), twin(hand)
    other.play(["random"] * 3)
    assert repr(hand) == before
    assert repr(hand.play(["random"] * 3)) == repr(other)


def test_positions_and_streets_add_up_to_the_win_rate():
    options = {"rules": {"limit": "fixed"}, "hands": 3000, "luck_removal": "duplicate", "seed": 1}
    whole, positions, streets = (
        ol.compare(["tight", "loose", "maniac"], by=by, **options).groupby("strategy")
        for by in ("strategy", "position", "street")
    )
    rates = whole["bb_per_100"].sum().tolist()
    assert positions["bb_per_100"].mean().tolist() == pytest.approx(rates)
    assert streets["bb_per_100"].sum().tolist() == pytest.approx(rates)
    assert streets["frequency"].sum().tolist() == pytest.approx([1, 1, 1])


def test_callers_who_stake_one_big_blind_have_a_deviation_of_nearly_ten():
    # About 4% of heads-up showdowns are ties.
    found = ol.compare(["caller", "caller"], hands=20_000, seed=1)["std_dev"]
    assert found.tolist() == pytest.approx([10 * 0.959**0.5] * 2, abs=0.05)
