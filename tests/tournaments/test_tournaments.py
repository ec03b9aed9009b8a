from collections import Counter
from itertools import takewhile

import numpy as np
import pytest
from expected import assert_within_error
from pandas.testing import assert_frame_equal

import oddslib as ol
from oddslib.analysis.declaration import ANALYSES
from oddslib.strategies.expert import expert_path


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


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"prizes": [3, 2, 1]}, "3 prizes for 2 players"),
        ({"prizes": 100}, "list.*not 100"),
        ({"dead_button": "yes"}, "True or False"),
    ],
)
def test_bad_prizes_and_buttons_are_refused(options, message):
    with pytest.raises(ol.InputError, match=message):
        ol.tournament(["tight", "loose"], **options)


def test_the_moving_button_gives_the_numbers_of_the_first_release():
    result = ol.tournament(["tight", "loose", "caller"], games=300, seed=1)
    assert result["win"].tolist() == [0.63, 0.36, 0.01]
    assert result["hands_per_game"][0] == 41.05


def test_prizes_give_expected_winnings_and_change_no_play():
    entries, options = ["tight", "tight", "loose"], {"stack": [5, 12.5, 8], "games": 400, "seed": 1}
    plain, paid = (
        ol.tournament(entries, **options),
        ol.tournament(entries, prizes=[7, 3], **options),
    )
    assert_frame_equal(paid.drop(columns=["winnings", "winnings_stderr"]), plain)
    np.testing.assert_allclose(paid["winnings"], places(paid) @ [7, 3, 0])
    variance = places(paid) @ [49, 9, 0] - paid["winnings"] ** 2
    np.testing.assert_allclose(paid["winnings_stderr"], np.sqrt(variance / 399))
    assert plain["label"].tolist() == ["tight #1", "tight #2", "loose"]
    assert plain["stack"].tolist() == [5, 12.5, 8]


def test_intervals_of_winnings_cover_the_truth():
    runs = (
        ol.tournament(["caller"] * 3, stack=2, prizes=[6, 3], games=100, seed=seed).iloc[0]
        for seed in range(120)
    )
    assert np.mean([abs(run["winnings"] - 3) < 1.96 * run["winnings_stderr"] for run in runs]) > 0.9


def seatings(seed):
    """Who sits where in each hand of a game with a dead button, and None for an empty seat."""
    hands = []

    class Named(ol.Strategy):
        def __init__(self, name):
            self.name = name

        def act(self, view):
            if not view.actions:
                hands.append([None if empty else "?" for empty in view.folded])
                if view.folded[0]:
                    assert (view.bets[:2], view.seat, view.pot) == ((0, 2), 2, 2)
            hands[-1][view.seat] = self.name
            if view.street != "preflop" or view.to_call > 2:
                return "fold" if view.to_call and view.random() < 0.5 else "call"
            return view.max_raise_to if view.max_raise_to and view.random() < 0.2 else "call"

    stacks = [1009, 2113, 3331, 4567, 5903, 7457]
    entries = [Named(name) for name in "abcdef"]
    ol.tournament(entries, stack=stacks, level_hands=1000, dead_button=True, games=1, seed=seed)
    # A player who is all-in from a blind takes no turn, and so is not seen.
    return list(takewhile(lambda seats: "?" not in seats, hands))


def test_with_a_dead_button_the_blinds_move_as_at_a_real_table():
    seen = Counter()
    for seed in range(40):
        chairs, *later = seatings(seed)
        small, big, heads_up = 0, 1, False
        for seats in later:
            taken = [chair for chair in range(6) if chairs[chair] in seats]
            button, small = small, big
            big = min(taken, key=lambda chair: (chair - small - 1) % 6)
            if len(taken) == 2:
                assert seats[0] == chairs[big]
                seen["three become two"] += not heads_up
                heads_up = True
                continue
            order = sorted({*taken, small}, key=lambda chair: (chair - button - 1) % 6)
            assert seats == [chairs[chair] if chair in taken else None for chair in order]
            assert seats[1] == chairs[big]
            seen["dead small blind"] += small not in taken
            seen["dead button"] += button not in taken
    assert len(seen) == 3
    assert min(seen.values()) >= 10


@pytest.mark.parametrize("limit", ["fixed", "pot", "no"])
@pytest.mark.parametrize(("game", "seats"), [("holdem", 10), ("shrinkage", 8), ("holdem", 2)])
def test_players_who_are_alike_place_alike_with_a_dead_button(game, seats, limit):
    rules = ol.Rules(game, limit, big_blind_ante=2, straddle=4)
    bots = [ol.Bot("random", discards="greedy")] * seats
    result = ol.tournament(bots, rules, stack=5, dead_button=True, games=400, seed=1)
    np.testing.assert_allclose(places(result).sum(axis=0), 1)
    assert_within_error(places(result), (1 / seats / 400) ** 0.5, 1 / seats)


@pytest.mark.parametrize("limit", ["fixed", "no"])
def test_expert_plays_well_when_the_small_blind_is_dead(limit):
    entries, options = ["expert"] * 3 + ["maniac", "caller", "random"], {"stack": 30, "seed": 1}
    moving, dead = (
        ol.tournament(entries, {"limit": limit}, dead_button=rule, games=200, **options)
        for rule in (False, True)
    )
    assert dead["mean_place"][:3].max() < dead["mean_place"][3:].mean()
    margin = 4 * np.hypot(moving["mean_place_stderr"], dead["mean_place_stderr"])
    assert (abs(moving["mean_place"] - dead["mean_place"]) < margin).all()


@pytest.mark.parametrize("name", ["tournament", "simulate"])
def test_a_strategy_file_for_other_rules_is_refused_before_any_play(name):
    entries = [expert_path("holdem", "fixed", heads_up=False), "tight"]
    with pytest.raises(ol.InputError, match="trained for fixed-limit hold'em"):
        ANALYSES[name].job(entries, {"limit": "no"})
