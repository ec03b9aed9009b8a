"""House rules, tolerances and impossible input in Bar Limit."""

import json
import math
from statistics import NormalDist

import numpy as np
import pytest
from bar import Scripted, caller
from expected import assert_within_error
from pandas.testing import assert_frame_equal

import oddslib as ol


class Exponential:
    def cdf(self, x):
        return 1 - math.exp(-x / 5)


class Broken:
    def __init__(self, cdf):
        self.cdf = cdf


def rounded(distribution):
    """The chances of the first tolerances. All that is below one and a half counts as one."""
    return dict(enumerate(np.diff([0] + [distribution.cdf(k + 0.5) for k in range(1, 15)]), 1))


def test_the_default_drinker_is_expert_and_spreads_half_with_no_mistakes():
    assert ol.Drinker() == ol.Drinker(
        strategy="expert", assign_share=0.5, target="spread", bet_mistakes=0
    )


@pytest.mark.parametrize(
    ("players", "options", "stacks"),
    [
        (3, {"beers": 2}, [24, 24, 24]),
        (None, {"beers": [1, 2.5, 0.99]}, [12, 30, 11]),
        ([ol.Drinker(beers=1), ol.Drinker(stack=7), ol.Drinker()], {"beers": 2}, [12, 7, 24]),
        (2, {"beers": 2, "can_oz": 16, "shot_oz": 1.5}, [21, 21]),
        (2, {"beers": 1, "can_oz": 1.2, "shot_oz": 0.1}, [12, 12]),
    ],
    ids=["communist", "capitalist", "mixed", "pints", "whole on paper"],
)
def test_a_stack_is_the_beer_brought_in_shots_rounded_down(players, options, stacks):
    run = {"tolerance": None, "games": 50, "seed": 1}
    result = ol.expected_shots(players, **run, **options)
    plain = ol.expected_shots([ol.Drinker(stack=stack) for stack in stacks], **run)
    assert result.attrs["rules"]["stacks"] == stacks
    assert result["shots"].equals(plain["shots"])


def test_standard_drinks_follow_the_shot_and_the_strength():
    result = ol.expected_shots(2, beers=1, shot_oz=2, abv=0.075, games=50, seed=1)
    np.testing.assert_allclose(result["standard_drinks"], result["shots"] / 4)
    np.testing.assert_allclose(result["uk_units"], result["standard_drinks"] * 14 / 8)


@pytest.mark.parametrize(("threshold", "chance"), [(0.25, 0), (0.249, 1)])
def test_reaching_the_threshold_is_not_passing_it(threshold, chance):
    table = [caller(30, tolerance=3), caller(30)]
    result = ol.expected_shots(table, winner_shot=False, threshold=threshold, games=20, seed=1)
    assert result["over_threshold"].tolist() == [chance] * 2


def test_drinkers_who_are_alike_drink_and_win_alike():
    result = ol.expected_shots(4, beers=1, games=2000, seed=1)
    assert_within_error(result["win"], result["win_stderr"], 0.25)
    assert_within_error(result["shots"], result["stderr"], result["shots"].mean())


@pytest.mark.parametrize(
    ("tolerance", "chances"),
    [
        (7, {7: 1}),
        (" 7 ", {7: 1}),
        *[(none, {None: 1}) for none in (None, "None", math.inf)],
        *[(span, {3: 1 / 3, 4: 1 / 3, 5: 1 / 3}) for span in ("3-5", "5 to 3", range(3, 6))],
        ([2, 9, 9, None], {2: 0.25, 9: 0.5, None: 0.25}),
        ({8: 3, None: 1, 4: 0, 2: 6}, {2: 0.6, 4: 0, 8: 0.3, None: 0.1}),
        *[(bell, rounded(NormalDist(4, 3))) for bell in ("4+-3", "4±3", NormalDist(4, 3))],
        (Exponential(), rounded(Exponential())),
        ("24+-5", {None: 1 - NormalDist(24, 5).cdf(24.5), 24: 2 * NormalDist().cdf(0.1) - 1}),
    ],
    ids=lambda value: type(value).__name__,
)
def test_each_form_of_tolerance_is_drawn_with_its_chances(tolerance, chances):
    games, table = 5000, [caller(12, tolerance=tolerance), caller(12)]
    rows = ol.expected_shots(table, by="game", games=games, seed=1)[::2]
    assert not (rows["shots"] > rows["tolerance"]).any()
    for shots, chance in chances.items():
        drawn = rows["tolerance"].isna() if shots is None else rows["tolerance"] == shots
        assert_within_error(drawn.mean(), np.sqrt(chance * (1 - chance) / games), chance)


def test_players_draw_their_tolerances_apart():
    rows = ol.expected_shots(2, beers=1, tolerance="3-9", by="game", games=2000, seed=1)
    drawn = rows["tolerance"].to_numpy().reshape(-1, 2)
    assert_within_error(np.corrcoef(drawn.T)[0, 1], 2000**-0.5, 0)


def test_mistakes_grow_with_the_standard_drinks_so_far():
    # With one hand a game, a mistake is a turn on which the strategy was not asked.
    def asked(bet_mistakes):
        seen = []
        button = Scripted(watch=lambda view: seen.append(view.street))
        table = [caller(9, tolerance=1), caller(9, strategy=button, bet_mistakes=bet_mistakes)]
        ol.expected_shots(table, shot_oz=6, games=1000, seed=1)
        return seen.count("preflop") / 1000

    assert asked(0) == 1
    assert_within_error(asked(0.6), np.sqrt(0.21 / 1000), 1 - 0.6 * 0.5)


def test_the_record_names_the_assumptions_and_repeats_the_run():
    table = [ol.Drinker(beers=1, tolerance={5: 1, None: 2}), ol.Drinker(bet_mistakes=0.1)]
    result = ol.expected_shots(table, limit="pot", games=50, seed=1)
    attrs = json.loads(json.dumps(result.attrs, allow_nan=False))
    assert attrs["assumptions"] == {
        "tolerance": [{"5": 1, "None": 2}, "3+-1 drinks"],
        "bet_mistakes": [0, 0.1],
        "minutes_per_hand": 2,
    }
    assert_frame_equal(ol.expected_shots(**attrs["inputs"], seed=attrs["seed"]), result)


def test_a_game_that_never_ends_is_an_error():
    with pytest.raises(ol.InputError, match=r"200,000 hands.*round_shot"):
        ol.expected_shots([caller(10_000)] * 2, round_shot=False, winner_shot=False, games=1)


@pytest.mark.parametrize(
    ("players", "options", "message"),
    [
        (1, {}, "2 to 10, not 1"),
        (11, {}, "2 to 10, not 11"),
        (2.5, {}, "2.5"),
        ([ol.Drinker()], {}, "2 to 10, not 1"),
        ([ol.Drinker()] * 11, {}, "2 to 10, not 11"),
        (["tight", "loose"], {}, "Drinker.*not 'tight'"),
        (4, {"beers": 0}, "beers.*not 0"),
        (4, {"beers": -1}, "beers.*not -1"),
        (4, {"beers": 0.05}, "0.05 beers is 0.6 shots"),
        (4, {"beers": 1e308}, "beers"),
        (4, {"beers": float("nan")}, "nan"),
        (2, {"beers": [2, 0]}, "beers.*not 0"),
        (4, {"beers": [2, 4]}, "2 values for 4 players"),
        ([caller(5)] * 2, {"beers": 3}, "leave out beers"),
        (4, {"tolerance": -3}, "tolerance.*not -3"),
        (4, {"shot_oz": 13}, "shot of 13 oz is larger than the can of 12 oz"),
        (4, {"shot_oz": 0}, "shot_oz.*not 0"),
        (4, {"can_oz": -12}, "can_oz.*not -12"),
        (4, {"abv": 5}, "write 0.05"),
        (4, {"bet": 0.5}, "bet.*not 0.5"),
        (4, {"round_shot": "no"}, "round_shot.*not 'no'"),
        (4, {"threshold": -1}, "threshold.*not -1"),
        (4, {"minutes_per_hand": 0}, "minutes_per_hand.*not 0"),
        (4, {"limit": "none"}, "'none'"),
        (4, {"games": -1}, "games.*not -1"),
        (4, {"strategy": "tigth"}, "Did you mean 'tight'"),
        (2, {"name": ["Al", "heaviest drinker"]}, "Change the name"),
        ([ol.Drinker(), ol.Drinker()], {"tolerance": 5}, "tolerance on each Drinker"),
        (4, {"by": "hosts"}, "Did you mean 'host'"),
        (4, {"game": 3}, "use games"),
        (4, {"by": "story", "game": 0}, "game.*not 0"),
        (4, {"by": "game", "precision": 1}, "number of games"),
        (4, {"by": "game", "games": 10**6}, "2,000,000 rows"),
    ],
)
def test_a_bad_table_is_refused(players, options, message):
    with pytest.raises(ol.InputError, match=message):
        ol.expected_shots(players, **options)


@pytest.mark.parametrize(
    ("trait", "values"),
    {
        "beers": [0, "6"],
        "stack": [0, 1.5, 10_001],
        "tolerance": [
            *(0, -1, 2.5, True, math.nan, "lots", "0-5", "9+-0", "-9+-2", len, {3, 4}),
            *([], [3, -1], ["3-5"], [np.array([1, 2])], {}, {3: 0}, {3: -1}),
            *(Broken(lambda x: 2), Broken(lambda x: 1 / x), Broken(None)),
        ],
        "assign_share": [1.01, -0.1],
        "target": ["host"],
        "strategy": [3],
        "bet_mistakes": [-0.1, 2],
        "assign": ["leader", 3],
        "name": [3],
    }.items(),
)
def test_a_bad_drinker_is_refused(trait, values):
    for value in values:
        with pytest.raises(ol.InputError, match=trait):
            ol.Drinker(**{trait: value})


def test_beers_and_a_stack_cannot_both_be_given():
    with pytest.raises(ol.InputError, match="not both"):
        ol.Drinker(beers=1, stack=12)
