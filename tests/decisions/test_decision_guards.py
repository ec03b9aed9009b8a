"""The native entry points for decisions refuse what would take them out of bounds."""

import numpy as np
import pytest

import oddslib as ol
from oddslib._ext.decisions.hidden_cards import HiddenCards
from oddslib._ext.decisions.playouts import Playouts
from oddslib._ext.decisions.replay import Replay
from oddslib._ext.engine.strategy import Discarder, Strategy
from oddslib.engine.rules import setup_for

GOOD = {
    "setup": setup_for(ol.Rules(), 2),
    "stacks": [50, 50],
    "seat": 0,
    "cards": [0, 1],
    "discards": [[], []],
    "board": [],
    "actions": [0],
    "players": [(Strategy(), Discarder())] * 2,
}
SHRINKAGE = {"setup": setup_for(ol.Rules("shrinkage"), 2), "cards": range(4), "discards": [[9], []]}
PAIRS, ONES = np.array([[4, 5], [2, 3]], np.uint8), np.ones(2)
REFUSED = (ValueError, TypeError, IndexError, OverflowError)


@pytest.mark.parametrize(
    "change",
    [
        {"seat": 2},
        {"seat": 1},
        {"cards": [0]},
        {"cards": [0, 0]},
        {"cards": [0, 52]},
        {"stacks": [50]},
        {"board": [5, 6, 7]},
        {"actions": [3]},
        {"actions": [-1]},
        {"actions": [50, 0]},
        {"discards": [[], [9]]},
        {"cards": [0], "discards": [[9], []]},
        {"players": [(Strategy(), None)] * 2},
        SHRINKAGE | {"discards": [[9], [10]]},
        SHRINKAGE | {"cards": range(5), "discards": [[], []]},
    ],
)
def test_a_replay_must_lead_to_the_seats_decision(change):
    assert Replay(**GOOD | SHRINKAGE).view.discarded
    with pytest.raises(REFUSED):
        Replay(**GOOD | change)


@pytest.mark.parametrize(
    "call",
    [
        lambda replay: replay.read_as(1, []),
        lambda replay: replay.read_as(1, [(0, 0, 0)], 2),
        lambda replay: HiddenCards(replay, [(1, 1, PAIRS + 49, ONES, None)]),
        lambda replay: HiddenCards(replay, [(1, 1, PAIRS - 2, ONES, None)]),
        lambda replay: HiddenCards(replay, [(1, 1, PAIRS[:, :1].copy(), ONES, None)]),
        lambda replay: HiddenCards(replay, []),
        lambda replay: HiddenCards(replay, [(1, 1, PAIRS, ONES, None)] * 2),
        lambda replay: HiddenCards(replay, [(1, 0, PAIRS, ONES, None)]),
        lambda replay: HiddenCards(replay, [(1, 1, None, None, None)]),
        lambda replay: HiddenCards(replay, [(1, 1, PAIRS, ONES[:1], None)]),
        lambda replay: HiddenCards(replay, [(1, 1, PAIRS[[0, 0]], ONES, None)]),
        lambda replay: HiddenCards(replay, [(1, 1, PAIRS, 0 * ONES, None)]),
        lambda replay: HiddenCards(replay, [(1, 1, PAIRS, np.nan * ONES, None)]),
        lambda replay: Playouts(dealer(replay), [3]),
        lambda replay: Playouts(dealer(replay), [0] * 65),
        lambda replay: Playouts(dealer(replay), [0]).sample(0, 1, 1, np.inf),
        lambda replay: Playouts(None, [0]),
        lambda replay: Playouts(dealer(replay), [0], Replay(**GOOD | {"stacks": [77, 77]})),
    ],
)
def test_hands_tables_and_actions_are_checked(call):
    replay = Replay(**GOOD)
    assert Playouts(dealer(replay), [0, 4]).sample(0, 1, 1, 1).shape == (4, 4)
    with pytest.raises(REFUSED):
        call(replay)


def dealer(replay):
    return HiddenCards(replay, [(1, 1, PAIRS, ONES, None)])
