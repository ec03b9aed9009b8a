"""Shrink & Drink: the race, what drink does, and the face-up cards."""

import json
import math
import runpy
from pathlib import Path
from statistics import NormalDist

import numpy as np
import pytest
from expected import assert_within_error
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal

import oddslib as ol

QUICK = "caller,discards=random"


class Spy(ol.Strategy):
    """Calls, throws its first card, and reports each view with what it was asked for."""

    def __init__(self, seen):
        self.report = lambda *event: seen.append(event)

    def act(self, view):
        self.report("act", view)
        return "call"

    def discard(self, view):
        self.report("discard", view)
        return view.cards[0]


class Folder(ol.Strategy):
    def act(self, view):
        return "fold" if view.to_call else "check"


def night(players=None, **options):
    return ol.shrink_and_drink(
        players, **{"strategy": QUICK, "tolerance": None, "seed": 1} | options
    )


@pytest.mark.parametrize(
    ("reactions", "spreads"),
    [([1.5, 1.5], [0.25, 0.25]), ([1.8, 1.5], [0.25, 0.25]), ([1, 2], [0.9, 0.1])],
)
def test_two_sober_players_race_as_the_formula_says(reactions, spreads):
    result = night(reaction=reactions, reaction_spread=spreads, slowdown=0, games=500)
    last = NormalDist().cdf(math.log(reactions[0] / reactions[1]) / math.hypot(*spreads))
    assert result["races"].tolist() == [90, 90]
    assert_within_error(result["drinks"], result["stderr"], [90 * last, 90 * (1 - last)])
    # Each race is run afresh.
    assert result["stderr"][0] == pytest.approx(math.sqrt(90 * last * (1 - last) / 500), rel=0.15)


def test_drink_slows_a_player_by_the_standard_drink():
    slowdowns, lead = [0.5, -0.2], {0: 1.0}
    for race in range(6):
        after = dict.fromkeys(range(race + 2), 0.0)
        for own, chance in lead.items():
            paces = np.log1p(slowdowns) * 0.5 * [own, race - own]
            last = NormalDist(0, 0.25 * math.sqrt(2)).cdf(paces[0] - paces[1])
            after[own + 1] += chance * last
            after[own] += chance * (1 - last)
        lead = after
    result = night(slowdown=slowdowns, drink_oz=6, hands_per_game=2, games=5000).iloc[0]
    exact = {
        "drinks": sum(own * chance for own, chance in lead.items()),
        "heaviest": lead[3] / 2 + lead[4] + lead[5] + lead[6],
        "heaviest_share": sum(max(own, 6 - own) / 6 * chance for own, chance in lead.items()),
        "sober_share": sum(max(k, 6 - k) / 6 * math.comb(6, k) / 64 for k in range(7)),
    }
    for column, value in exact.items():
        stderr = result["stderr" if column == "drinks" else f"{column}_stderr"]
        assert_within_error(result[column], stderr, value)


@pytest.mark.parametrize("limit", ["fixed", "pot", "no"])
def test_drinks_add_up_to_races_and_winnings_to_nothing_after_every_hand(limit):
    styles = ["tight", "loose", "random", "maniac"]
    result = night(strategy=styles, limit=limit, hands_per_game=8, by="hand", games=50)
    hands = result.groupby("hand")
    assert_allclose(hands["drinks"].sum(), hands["races"].first())
    assert_allclose(hands["winnings"].sum(), 0, atol=1e-9)
    assert_allclose(hands["heaviest"].sum(), 1)
    assert (result["drinks"] <= result["races_run"]).all()
    assert result["races"].between(result["hand"], 3 * result["hand"]).all()
    assert_allclose(result["bb_per_100"], 100 * result["winnings"] / result["hand"])
    assert_allclose(result["spiral"], result["heaviest_share"] - result["sober_share"], atol=1e-12)


def test_only_those_in_the_hand_race():
    slowest = {"reaction": [9, 1, 1], "reaction_spread": 0, "slowdown": 0, "haste_mistakes": 0}
    result = night(strategy=[Folder, QUICK, QUICK], hands_per_game=3, games=10, **slowest)
    # It sees a flop only as the big blind, and loses every race that it is in.
    assert result["races_run"].tolist() == [1 + 1 + 3, 9, 9]
    assert result["drinks"][0] == 5


def test_equal_players_with_no_spread_share_the_drinks():
    result = night(2, reaction_spread=0, slowdown=0, games=100)
    assert_within_error(result["drinks"], result["stderr"], 45)


def test_the_course_of_the_night_ends_at_its_totals():
    totals, course = (night(3, hands_per_game=5, games=50, by=by) for by in ("player", "hand"))
    last = course.query("hand == 5").drop(columns="hand").reset_index(drop=True)
    assert_frame_equal(last, totals)
    assert list(totals)[:6] == ["player", "drinks", "stderr", "ci_low", "ci_high", "bb_per_100"]
    assert (
        totals["bb_per_100"]
        .between(totals["bb_per_100_ci_low"], totals["bb_per_100_ci_high"])
        .all()
    )


def test_standard_drinks_follow_the_drinks_size_and_strength():
    result = night(2, drink_oz=3, abv=0.1, games=5)
    assert_allclose(result["standard_drinks"], result["drinks"] / 2)
    assert_allclose(result["uk_units"], result["standard_drinks"] * 14 / 8)


@pytest.mark.parametrize("options", [{"slowdown": 0}, {"abv": 0}], ids=str)
def test_there_is_no_spiral_when_drink_slows_nobody(options):
    result = night(strategy=["tight", "loose", "caller"], games=20, **options)
    assert (result[["spiral", "spiral_stderr"]] == 0).all(axis=None)


def test_larger_drinks_spiral_more_and_johnny_fevers_even_out():
    small, large = (night(3, drink_oz=size, games=200).iloc[0] for size in (1, 12))
    johnnies = night(3, slowdown=-0.03, drink_oz=12, games=200).iloc[0]
    assert 0 < 4 * small["spiral_stderr"] < small["spiral"] < large["spiral"] / 4
    assert johnnies["spiral"] < -4 * johnnies["spiral_stderr"]


@pytest.mark.parametrize(
    ("traits", "question", "chances"),
    [
        ({}, "discard", [0, 0, 0]),
        ({"discard_mistakes": 0.4}, "discard", [0, 0.2, 0.4]),
        ({"haste_mistakes": 0.8}, "discard", [0.2, 0.2, 0.2]),
        ({"haste_mistakes": 0.8, "reaction": 5}, "discard", [0, 0, 0]),
        ({"bet_mistakes": 0.4}, "act", [0, 0.2, 0.4]),
    ],
    ids=str,
)
def test_mistakes_grow_with_drink_and_haste(traits, question, chances):
    # The spy loses every race, and is not asked when it makes a mistake.
    seen, games = [], 500
    steady = {"reaction_spread": 0, "slowdown": 0, "discard_mistakes": 0, "haste_mistakes": 0}
    spy = ol.Shrinker(strategy=Spy(seen), **steady | {"reaction": 3} | traits)
    table = [spy, ol.Shrinker(strategy=QUICK, reaction=1, **steady)]
    ol.shrink_and_drink(table, drink_oz=6, thinking_time=4, hands_per_game=1, games=games, seed=1)
    streets = [view.street for kind, view in seen if kind == question]
    missed = [1 - streets.count(street) / games for street in ("preflop", "flop", "turn")]
    chances = np.array(chances)
    assert_within_error(missed, np.sqrt(chances * (1 - chances) / games), chances)


def spied(watches):
    seen = []
    sober = {"discard_mistakes": 0, "haste_mistakes": 0}
    night(3, strategy=Spy(seen), watches=watches, hands_per_game=1, games=1, **sober)
    return seen


def test_discards_are_shown_to_all_but_only_once_all_have_discarded():
    thrown, seen = [], spied(True)
    for kind, view in seen:
        shown = thrown[: len(thrown) // 3 * 3]
        assert set(view.face_up) == {card for seat, card in shown if seat != view.seat}
        if kind == "discard":
            thrown.append((view.seat, view.cards[0]))
    assert (len(thrown), len(seen[-1][1].face_up)) == (9, 6)


def test_a_player_who_does_not_watch_sees_no_discards():
    assert {view.face_up for _, view in spied(False)} == {()}


def test_watching_the_discards_wins():
    def gain(seed):
        """The first and third seats' from watching, on the same cards."""
        sober = {"discard_mistakes": 0, "haste_mistakes": 0, "hands_per_game": 1}
        watching, not_watching = (
            night(strategy="loose", watches=pair * 2, games=1000, seed=seed, **sober)["bb_per_100"]
            for pair in ([True, False], [False, True])
        )
        return (watching - not_watching)[::2].mean()

    gains = [gain(seed) for seed in range(20)]
    assert np.mean(gains) > 3 * np.std(gains, ddof=1) / math.sqrt(len(gains))


def test_watching_wins_at_a_full_table_that_sees_every_river():
    def won(watches):
        sober = {"discard_mistakes": 0, "haste_mistakes": 0, "hands_per_game": 30}
        result = night(8, strategy="caller", watches=watches, games=2000, seed=1, **sober)
        return result["bb_per_100"][::2].mean()

    # On the same cards this gap has a standard error of about 0.08.
    assert won([True, False] * 4) - won(False) > 0.1


def test_allowing_for_face_up_cards_loses_less_than_ignoring_them():
    tool = runpy.run_path(str(Path(__file__).parents[2] / "tools" / "face_up_loss.py"))
    # Few discards are changed by the cards shown, so a smaller sample would have none.
    allowing, ignoring = np.vstack(list(tool["losses"](8, 70, seed=1).values())).mean(axis=0)
    assert allowing < ignoring
    assert allowing < 0.002


def test_a_precision_is_reached_alike_on_any_number_of_threads():
    one, three = (
        night(3, strategy="tight", hands_per_game=4, precision=0.05, threads=n) for n in (1, 3)
    )
    assert 0.04 < one["stderr"].max() <= 0.05
    assert_frame_equal(one, three, check_exact=True)


def test_the_record_names_every_assumption_and_repeats_the_run():
    table = [ol.Shrinker(), ol.Shrinker(slowdown=-0.03, name="Johnny")]
    result = ol.shrink_and_drink(table, games=5, seed=1)
    attrs = json.loads(json.dumps(result.attrs, allow_nan=False))
    assert attrs["assumptions"] == {
        "reaction": [1.5, 1.5],
        "tolerance": ["3+-1 drinks"] * 2,
        "reaction_spread": [0.25, 0.25],
        "slowdown": [0.03, -0.03],
        "discard_mistakes": [0.03, 0.03],
        "haste_mistakes": [0.2, 0.2],
        "bet_mistakes": [0, 0],
        "drink_oz": 1,
        "abv": 0.05,
        "thinking_time": 1.5,
    }
    assert_frame_equal(ol.shrink_and_drink(**attrs["inputs"], seed=attrs["seed"]), result)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"players": 9}, "2 to 8, not 9"),
        ({"players": [ol.Drinker()] * 2}, "Shrinker"),
        ({"players": [ol.Shrinker()] * 2, "slowdown": 0}, "slowdown on each Shrinker"),
        ({"players": 3, "reaction": [1, 2]}, "2 values for 3 players"),
        ({"reaction": 0}, "reaction.*not 0"),
        ({"reaction_spread": -1}, "reaction_spread.*not -1"),
        ({"slowdown": -1}, "slowdown.*not -1"),
        ({"discard_mistakes": 3}, "discard_mistakes.*not 3"),
        ({"haste_mistakes": math.nan}, "haste_mistakes.*not nan"),
        ({"watches": "maybe"}, "watches.*not 'maybe'"),
        ({"drink_oz": -1}, "drink_oz.*not -1"),
        ({"abv": 40}, "write 0.4"),
        ({"thinking_time": 0}, "thinking_time.*not 0"),
        ({"hands_per_game": 0}, "hands_per_game.*not 0"),
        ({"stack": 0}, "stack.*not 0"),
        ({"limit": "spread"}, "'spread'"),
        ({"by": "game"}, "'player' or 'hand'"),
    ],
)
def test_impossible_input_is_refused(options, message):
    with pytest.raises(ol.InputError, match=message):
        ol.shrink_and_drink(**options)
