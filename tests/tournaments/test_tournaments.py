import numpy as np
import pytest
from expected import assert_within_error
from pandas.testing import assert_frame_equal

import oddslib as ol


def places(result, suffix=""):
    return result[[f"place_{place + 1}{suffix}" for place in range(len(result))]].to_numpy()


@pytest.mark.parametrize("limit", ["fixed", "pot", "no"])
@pytest.mark.parametrize(("game", "seats"), [("holdem", 10), ("shrinkage", 8), ("holdem", 2)])
def test_every_player_has_one_place_and_every_place_one_player(game, seats, limit):
    styles = (["tight", "random", "caller", "maniac", "loose"] * 2)[:seats]
    bots = [ol.Bot(style, discards="greedy") for style in styles]
    rules = ol.Rules(game, limit, ante=1, straddle=4)
    result = ol.tournament(bots, rules, stack=10, games=60, minutes_per_hand=3, seed=1)
    np.testing.assert_allclose(places(result).sum(axis=0), 1)
    np.testing.assert_allclose(places(result).sum(axis=1), 1)
    np.testing.assert_allclose(result["win"], result["place_1"])
    np.testing.assert_allclose(result["mean_place"], places(result) @ np.arange(1, seats + 1))
    np.testing.assert_allclose(result["hours"], result["hands_per_game"] / 20)


@pytest.mark.parametrize(("style", "stack"), [("random", 20), ("tight", 5), ("caller", 1)])
def test_players_who_are_alike_place_alike(style, stack):
    result = ol.tournament([style] * 4, stack=stack, games=3000, seed=1)
    assert_within_error(places(result), places(result, "_stderr"), 0.25)


def test_callers_win_in_proportion_to_their_stacks():
    # Every hand between callers is a fair bet.
    result = ol.tournament(["caller"] * 3, stack=[2, 6, 12], level_hands=5, games=4000, seed=1)
    assert_within_error(result["win"], result["stderr"], [0.1, 0.3, 0.6])


class Shover(ol.Strategy):
    def act(self, view):
        return view.max_raise_to or "call"


def test_of_those_who_go_out_together_the_larger_stack_places_higher():
    result = ol.tournament([Shover] * 3, stack=[5, 10, 1000], games=600, seed=1)
    # The middle stack is last only if it goes out while the small one wins a pot.
    assert result["place_3"][0] > 0.6 > 0.4 > result["place_3"][1]


def first_views(seats, **options):
    """What one of a table of folders sees at its first decision in each hand of a game."""
    views = []

    class Folder(ol.Strategy):
        def act(self, view):
            if not view.actions:
                views.append(view)
            return "fold"

    ol.tournament([Folder] * seats, games=1, seed=1, **options)
    return views


@pytest.mark.parametrize(
    ("options", "big_blinds"),
    [
        ({"level_hands": 2, "blind_growth": 2}, [2, 2, 4, 4, 8, 8, 16]),
        ({"level_hands": 1, "schedule": [6, 6, 10]}, [2, 6, 6, 10, 15, 22]),
        ({"level_minutes": 5, "blind_growth": 2}, [2, 2, 2, 4, 4, 8, 8, 8, 16]),
        ({"level_minutes": 0.3, "minutes_per_hand": 0.1}, [2, 2, 2, 3, 3, 3, 4]),
        ({"level_minutes": 1, "blind_growth": 2}, [2, 8, 32]),
        ({}, [2] * 20 + [3]),
    ],
    ids=str,
)
def test_the_blinds_rise_on_schedule(options, big_blinds):
    assert [view.big_blind for view in first_views(3, **options)][: len(big_blinds)] == big_blinds


def test_the_other_forced_bets_keep_pace_and_the_button_moves_left():
    rules = ol.Rules(blinds=10, ante=1)
    first, second, *_ = first_views(3, rules=rules, level_hands=1, schedule=[30])
    assert (first.pot, second.pot) == (18, 54)
    # The first big blind won 7, and is now the small one. The small one lost 6, and has the button.
    assert second.stacks == (1007 - 18, 999 - 33, 994 - 3)


def test_levels_by_time_are_levels_by_hands_at_the_stated_pace():
    by_hands, by_time = (
        ol.tournament(["tight", "loose"], games=100, minutes_per_hand=1.5, seed=1, **level)
        for level in ({"level_hands": 10}, {"level_minutes": 15})
    )
    assert_frame_equal(by_hands, by_time)


def test_faster_blinds_end_games_sooner():
    fast, slow = (
        ol.tournament(["caller"] * 3, level_hands=hands, games=100, seed=1) for hands in (2, 20)
    )
    assert 2 * fast["hands_per_game"][0] < slow["hands_per_game"][0]


@pytest.mark.parametrize("stop", [{"games": 700}, {"precision": 0.02}], ids=str)
def test_a_seed_gives_one_answer_on_any_threads(stop):
    one, three = (
        ol.tournament(["tight", "random", "loose"], stack=10, seed=1, threads=threads, **stop)
        for threads in (1, 3)
    )
    assert_frame_equal(one, three, check_exact=True)
    assert one["stderr"].max() <= stop.get("precision", 1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"strategies": ["tight"]}, "2 to 10, not 1"),
        ({"strategies": ["tight"] * 9, "rules": ol.Rules("shrinkage")}, "2 to 8, not 9"),
        ({"stack": [10, 20, 30]}, "3 values for 2 players"),
        ({"stack": [10, 0]}, "not 0"),
        ({"level_hands": 0}, "level_hands.*not 0"),
        ({"level_hands": 5, "level_minutes": 5}, "not both"),
        ({"level_hands": 40_000}, "shorter levels"),
        ({"level_minutes": -1}, "level_minutes.*not -1"),
        ({"minutes_per_hand": 0}, "minutes_per_hand.*not 0"),
        ({"schedule": 4}, "list.*not 4"),
        ({"schedule": [8, 4]}, "schedule.*not 4"),
        ({"schedule": [(2, 4)]}, r"not \(2, 4\)"),
        ({"blind_growth": 1}, "blind_growth.*not 1"),
        ({"games": 10, "precision": 0.1}, "not both"),
    ],
)
def test_a_bad_tournament_is_refused(options, message):
    with pytest.raises(ol.InputError, match=message):
        ol.tournament(**{"strategies": ["tight", "loose"]} | options)
