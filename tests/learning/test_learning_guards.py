"""The learner's native entry points refuse what would take them out of bounds."""

import numpy as np
import pytest
from native import native_players

import oddslib as ol
from oddslib._ext.learning.deals import deal_batch
from oddslib._ext.learning.leaks import ACTIONS, play_leaks
from oddslib._ext.learning.range_starts import Walks
from oddslib._ext.learning.regrets import Notes
from oddslib._ext.learning.traversal import ResponseTable, Traversal
from oddslib._ext.strategies.buckets import bucket_counts
from oddslib._ext.strategies.learned import StrategyTable
from oddslib.engine.rules import setup_for
from oddslib.learning.range_learner import SelfPlay
from oddslib.learning.starting_buckets import StartingBuckets
from oddslib.strategies.buckets import BY_SIZE, COARSE, FINE, new_assessor, new_buckets

EFFORT = {"patience": 2, "exploring": 0.5, "following": 2}
SETUP = setup_for(ol.Rules(), 2)


def dealt(game="holdem", seats=2, detail=COARSE, count=40):
    buckets, discarder = (
        new_buckets(game, new_assessor(game)),
        native_players(["tight"] * 2, game)[0][1],
    )
    return deal_batch(
        setup_for(ol.Rules(game), seats), count, 1, buckets, detail, discarder, 0, discarder
    )


@pytest.mark.parametrize(("game", "seats"), [("holdem", 2), ("holdem", 10), ("shrinkage", 8)])
@pytest.mark.parametrize("capacity", [1, 3000, 10**6])
def test_a_table_of_any_capacity_stays_within_it(game, seats, capacity):
    table = ResponseTable(game, COARSE, capacity, [1] * 4)
    opponent = native_players(["random"] * 2, game)[0][0]
    traversal, setup = (
        Traversal(table, opponent, EFFORT),
        setup_for(ol.Rules(game), seats),
    )
    for seed in range(4):
        traversal.notes.clear()
        traversal.walk(setup, 21, dealt(game, seats, count=80), 0, seed)
        table.admit_new(traversal.notes)
        table.add([traversal.notes], 0, 1, 1, 1)
    regrets = table.state()["regrets"]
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
        lambda batch: (*batch[:3], batch[3][:5]),
    ],
)
def test_a_batch_that_does_not_fit_is_refused(change):
    table, opponent = (
        ResponseTable("holdem", COARSE, 1000, [1] * 4),
        native_players(["tight"])[0][0],
    )
    with pytest.raises(ValueError, match=r"batch|range"):
        Traversal(table, opponent, EFFORT).walk(SETUP, 9, change(dealt()), 0, 1)


def test_notes_for_another_table_are_refused():
    own, other = (ResponseTable("holdem", COARSE, 1000, [1] * 4) for _ in range(2))
    notes = Traversal(own, native_players(["tight"])[0][0], EFFORT).notes
    for call in (lambda: other.admit_new(notes), lambda: other.add([notes], 0, 1, 1, 1)):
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
        StrategyTable("holdem", COARSE, np.array(situations, np.uint64), codes, palette)


def test_leaks_need_a_group_for_every_decision():
    players = native_players(["tight", "expert"])
    groups = np.zeros((4, 2, len(ACTIONS)), np.uint8)
    assert play_leaks(SETUP, 20, [players] * 2, players[1], groups, 1, 50).any()
    with pytest.raises(ValueError, match="wrong shape"):
        play_leaks(SETUP, 20, [players] * 2, players[1], groups[:3], 1, 50)


def self_play(game="holdem", seats=2, detail=COARSE):
    training = SelfPlay(game, "no", BY_SIZE + detail, None, seats, 1)
    dealer = training.dealer()
    starts = StartingBuckets(*dealer.kinds())
    starts.learn_from(starts.first_showdowns())
    return training, starts.matchups, dealer


@pytest.mark.parametrize(("game", "seats"), [("holdem", 2), ("holdem", 10), ("shrinkage", 8)])
@pytest.mark.parametrize("detail", [COARSE, FINE])
def test_self_play_stays_within_a_table_of_any_capacity(game, seats, detail):
    training, matchups, dealer = self_play(game, seats, detail)
    for capacity, limit in [(1, "no"), (3000, "pot"), (10**6, "fixed"), (10**6, "no")]:
        walk = Walks(table := training.table(capacity), matchups, dealer)
        rules = ol.Rules(game, limit, ante=1, rake=0.1)
        for seed in range(6):
            walk.start(seed)
            walk.learn(setup_for(rules, seats), range(9, 30 * seats, 30), 3, 4, seed)
            table.admit_new(walk.notes)
            table.add([walk.notes], 0, 1, 1, 1)
        regrets, plays = (table.state()[name] for name in ("regrets", "plays"))
        assert len(regrets) <= capacity
        assert np.isfinite([regrets, plays]).all()
        assert regrets.any() == (capacity > 1)


def test_self_play_refuses_parts_that_do_not_belong_together():
    training, matchups, dealer = self_play()
    table, other = training.table(1000), self_play(detail=FINE)[0].table(1000)
    for call in (
        lambda: Walks(other, matchups, dealer),
        lambda: table.admit_new(Notes(other)),
        lambda: table.add([Notes(other)], 0, 1, 1, 1),
        lambda: Walks(table, matchups, dealer).learn(
            setup_for(ol.Rules("shrinkage"), 2), [9, 9], 0, 1, 1
        ),
    ):
        with pytest.raises(ValueError, match="another"):
            call()
