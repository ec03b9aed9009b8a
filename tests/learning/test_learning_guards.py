"""The learner's native entry points refuse what would take them out of bounds."""

import numpy as np
import pytest
from native import native_players

import oddslib as ol
from oddslib._ext.learning.deals import deal_batch
from oddslib._ext.learning.leaks import ACTIONS, play_leaks
from oddslib._ext.learning.regrets import RegretTable
from oddslib._ext.learning.traversal import Traversal
from oddslib._ext.strategies.buckets import bucket_counts
from oddslib._ext.strategies.learned import StrategyTable
from oddslib.engine.rules import setup_for
from oddslib.strategies.buckets import COARSE, FINE, new_assessor, new_buckets

EFFORT = {"patience": 2, "exploring": 0.5, "following": 2}
SETUP = setup_for(ol.Rules(), 2)


def dealt(game="holdem", seats=2, detail=COARSE, count=40):
    buckets, discarder = (
        new_buckets(game, new_assessor(game)),
        native_players(["tight"] * 2, game)[0][1],
    )
    return deal_batch(setup_for(ol.Rules(game), seats), count, 1, buckets, detail, discarder)


@pytest.mark.parametrize(("game", "seats"), [("holdem", 2), ("holdem", 10), ("shrinkage", 8)])
@pytest.mark.parametrize("capacity", [1, 3000, 10**6])
@pytest.mark.parametrize("frozen", [None, "random"])
def test_a_table_of_any_capacity_stays_within_it(game, seats, capacity, frozen):
    table = RegretTable(game, COARSE, capacity, 1)
    opponent = frozen and native_players([frozen] * 2, game)[0][0]
    traversal, setup = (
        Traversal(table, opponent, EFFORT, 0.1, 0.5),
        setup_for(ol.Rules(game), seats),
    )
    for seed in range(4):
        traversal.updates.clear()
        traversal.walk(setup, range(5, 8 * seats, 8), 3, dealt(game, seats, count=80), [0, 1], seed)
        table.admit_new(traversal.updates)
        table.add([traversal.updates], 0, 1, 1, 1)
    regrets, _ = table.cells()
    assert len(regrets) <= capacity
    assert np.isfinite(regrets).all()
    assert regrets.any() == (capacity > 1)


@pytest.mark.parametrize(
    "change",
    [
        lambda batch: dealt(seats=3),
        lambda batch: dealt(detail=FINE),
        lambda batch: (batch[0], -batch[1] - 1, *batch[2:]),
        lambda batch: (*batch[:2], batch[2] + 52, *batch[3:]),
        lambda batch: (*batch[:3], batch[3][:5], batch[4]),
        lambda batch: (*batch[:4], batch[4][:2]),
    ],
)
def test_a_batch_that_does_not_fit_is_refused(change):
    table, opponent = RegretTable("holdem", COARSE, 1000, 1), native_players(["tight"])[0][0]
    with pytest.raises(ValueError, match=r"batch|range"):
        Traversal(table, opponent, EFFORT, 0, 0).walk(SETUP, [9, 9], 0, change(dealt()), [0], 1)


def test_updates_for_another_table_are_refused():
    own, other = (RegretTable("holdem", COARSE, 1000, 1) for _ in range(2))
    updates = Traversal(own, None, EFFORT, 0, 0).updates
    for call in (lambda: other.admit_new(updates), lambda: other.add([updates], 0, 1, 1, 1)):
        with pytest.raises(ValueError, match="another table"):
            call()


@pytest.mark.parametrize(
    ("situations", "extra_codes", "code", "weight"),
    [([0], 1, 1, 1), ([0], 0, 2, 1), ([0], 0, 1, 0), ([0, 0], 169, 1, 1)],
)
def test_rows_that_do_not_fit_are_refused(situations, extra_codes, code, weight):
    codes = np.full(bucket_counts("holdem", COARSE)[0] + extra_codes, code, np.uint16)
    palette = np.full((2, 7), weight, np.uint8)
    with pytest.raises(ValueError, match=r"rows? |twice"):
        StrategyTable("holdem", "no", COARSE, np.array(situations, np.uint64), codes, palette)


def test_leaks_need_a_group_for_every_decision():
    players = native_players(["tight", "expert"])
    groups = np.zeros((4, 2, len(ACTIONS)), np.uint8)
    assert play_leaks(SETUP, 20, [players] * 2, players[1], groups, 1, 50).any()
    with pytest.raises(ValueError, match="wrong shape"):
        play_leaks(SETUP, 20, [players] * 2, players[1], groups[:3], 1, 50)
