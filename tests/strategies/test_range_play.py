"""A strategy over a whole range agrees with asking it hand by hand."""

import numpy as np
import pytest

import oddslib as ol
from oddslib._ext.engine.strategy import Strategy as Caller
from oddslib._ext.strategies.python_strategy import ask_action, ask_mix
from oddslib._ext.strategies.ranges import RangeStrategy, ask_range, unbeatable
from oddslib.cards.combos import COMBO_NAMES, avoiding
from oddslib.cards.notation import card_text, parse_cards
from oddslib.strategies.ranges import carried, combo_hands, dealt_hands
from oddslib.strategies.seating import seat_players

BOARD = "Kh8h3c2d"
ACTIONS = [5, "call", "call", 7, "call"]


class SizesByStrength(ol.Strategy):
    def probabilities(self, view):
        return {view.min_raise_to + int(30 * view.hand_strength): 0.25, "call": 0.75}


def hand_after(actions, cards=(None, None), **rules):
    hand = ol.Hand([200, 200], ol.Rules(**rules), cards=cards, board=BOARD, seed=1)
    for action in actions:
        hand._act(action)
    return hand


@pytest.mark.parametrize("name", ["expert", "tight", "random", "caller", SizesByStrength()])
@pytest.mark.parametrize("played", [0, 4])
def test_each_row_is_that_combos_probabilities(name, played):
    strategy = ol.Bot(name) if isinstance(name, str) else name
    hand = hand_after(ACTIONS[:played])
    seat, frame = hand.to_act, strategy.range_probabilities(hand.view(hand.to_act))
    assert len(frame) == (1176 if played else 1326)
    for combo in frame.index[::37]:
        if not set(parse_cards(combo)) & set(parse_cards(BOARD)):
            own = hand_after(ACTIONS[:played], [combo if s == seat else None for s in (0, 1)])
            asked = strategy.probabilities(own.view(seat))
            expected = {"call" if a == "check" else a: p for a, p in asked.items()}
            row = frame.loc[combo].rename({"check": "call"})
            assert row[row > 0].to_dict() == pytest.approx(expected)


def test_a_carried_range_is_the_product_of_the_chances():
    bot, combos = ol.Bot("loose"), np.flatnonzero(avoiding(parse_cards(BOARD)))
    names, expected = [COMBO_NAMES[combo] for combo in combos], 1
    for played, action in [(1, "call"), (2, "check"), (4, "call")]:
        expected *= bot.range_probabilities(hand_after(ACTIONS[:played]).view(0)).loc[names, action]
    player = seat_players([bot], "holdem")[0][0]
    found = carried(player, hand_after(ACTIONS).view(1), 0, combo_hands(combos))
    assert found.weights == pytest.approx(expected.to_numpy())
    assert 0 < found.weights.sum() < len(combos)


@pytest.mark.parametrize(("name", "read_as"), [("tight", 5), ("caller", None)])
def test_an_action_that_no_hand_takes_leaves_a_range(name, read_as):
    player = seat_players([ol.Bot(name)], "holdem")[0][0]
    found = carried(player, hand_after([33]).view(0), 1, combo_hands(np.arange(1326)))
    assert [(each.done, each.read_as) for each in found.readings] == [(33, read_as)]
    assert found.weights.any()


def test_shrinkage_hands_are_carried_through_their_discards():
    bot, board = ol.Bot("caller", discards="greedy"), parse_cards(BOARD)

    def played(cards):
        hand = ol.Hand([50, 50], ol.Rules("shrinkage"), cards=[cards, None], board=BOARD, seed=1)
        while hand.street != "turn" or hand.to_act is None:
            seat = hand.to_discard
            hand.call() if seat is None else hand.discard(bot.discard(hand.view(seat)))
        return hand

    hands, player = dealt_hands(20, board, 1), seat_players([bot], "shrinkage")[0][0]
    kept = carried(player, played(None).view(1), 0, hands).hands
    for dealt, row in zip(hands.tolist(), kept.tolist(), strict=True):
        assert "".join(played(card_text(dealt)).cards[0]) == card_text(row[:2])


def test_a_strategy_may_work_out_a_whole_range_at_once():
    def weigh(view, hands):
        aces = hands[:, 0] >= 48
        return ([-1, 50], np.array([~aces, aces])) if view.to_call else None

    strategy, hand = RangeStrategy(weigh, Caller()), hand_after([], [None, "As2c"])
    assert ask_mix(strategy, hand.view(1)) == [(50, 50, 1)]
    assert ask_range(strategy, hand.view(1), combo_hands(np.arange(1326)))[1][1].sum() == 198
    hand.call()
    assert ask_action(strategy, hand.view(0)) == 0


def test_the_native_calls_check_their_input():
    view, twice = hand_after([]).view(1), np.zeros((1, 5), np.uint8)
    for hands in (twice, twice[:0], twice[:, :2].copy(), twice + 60):
        with pytest.raises(ValueError, match=r"rows of five|out of range"):
            ask_range(Caller(), view, hands)
    with pytest.raises(ValueError, match="not legal"):
        ask_mix(RangeStrategy(lambda *_: ([1], np.ones((1, 1))), Caller()), view)


@pytest.mark.parametrize(
    ("board", "safe", "unsafe"),
    [
        ("AsKsQsJsTs", "2c3d", ""),
        ("Ks9s5s2d7c", "As3s", "QsJs"),
        ("KsKd5s2d", "KhKc", "5h5d"),
        ("Ks9s5s2d", "", "As3s"),
    ],
)
def test_only_a_hand_that_no_card_and_no_hand_can_beat_is_unbeatable(board, safe, unsafe):
    hand = ol.Hand([200, 200], board=board, seed=1)
    while 2 * len(hand.board) < len(board):
        hand.call()
    for cards in filter(None, (safe, unsafe)):
        held = np.array([[*parse_cards(cards), 0, 0, 0]], np.uint8)
        assert unbeatable(hand.view(0), held)[0] == (cards == safe)
