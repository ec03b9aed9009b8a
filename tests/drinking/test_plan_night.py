"""Nights of Bar Limit: what to buy, who drinks what, and what is fair."""

import shlex

import numpy as np
import pytest
from bar import caller, read_setup
from pandas.testing import assert_frame_equal

import oddslib as ol
from oddslib._ext.drinking.bar_state import ALCOHOL_PER_SHOT
from oddslib.cli import main
from oddslib.describing.findings import findings_of
from oddslib.describing.result import Result
from oddslib.drinking.hosting.nights import Night
from oddslib.montecarlo.chunks import Chunk
from oddslib.plots.drawing import figure_for

FRIENDS = {"beers": [1, 1, 2], "tolerance": ["15-30", 25, None], "strategy": "caller"}
ONE_GAME = {"hours": 20, "minutes_between_games": 1440}


def nights(count, hours=2, pause=5, refills=True, **table):
    setup = read_setup(**table)
    return Night(setup, hours, pause, refills).play(Chunk(None, 0, count, 1))


def test_a_night_of_one_game_is_that_game():
    plan = ol.plan_night(**FRIENDS, **ONE_GAME, games=500, seed=1)
    game = ol.expected_shots(**FRIENDS, games=500, seed=1)
    for column in ("shots", "standard_drinks", "win", "shots_p90"):
        np.testing.assert_allclose(plan[column], game[column])
    pots = ol.expected_shots(**FRIENDS, by="host", games=500, seed=1).set_index("measure")["p90"]
    assert plan["glasses"][0] == pots["shots in the largest pot"] + 3
    assert (plan["cans_to_buy"][0], plan["cans_drunk"][0]) == (4, pots["cans opened"])


def test_drink_carries_over_and_a_limit_holds_for_the_night():
    found = nights(300, hours=50, players=3, beers=0.5, tolerance=[20, 31, 45])
    assert found["games"].min() > 3
    assert (found["shots"].max(axis=1) <= [20, 31, 45]).all()
    assert found["stopped"].all()
    assert (found["at_limit"].sum(axis=0) >= 2).all()


def test_a_limit_beyond_one_games_beer_still_holds():
    plan = ol.plan_night(2, beers=0.25, tolerance="20+-1", hours=9, games=100, seed=1)
    assert plan["shots"].between(18, 21).all()


def test_the_clock_ends_a_night_and_every_game_has_a_winner():
    found = nights(300, hours=1, players=3, beers=1, tolerance=None)
    minutes = 2 * found["hands"] + 5 * found["breaks"]
    assert 60 - 7 < minutes.min() <= minutes.max() <= 60
    assert (found["games_won"].sum(axis=0) == found["games"]).all()
    assert (found["won_first"].sum(axis=0) == 1).all()


def test_the_beer_needed_is_what_was_drunk_and_the_stacks_on_the_table():
    # With no shots to drink a stack of one is all-in, so each game is one decisive hand.
    sober = nights(50, players=[caller(1)] * 2, winner_shot=False)
    assert (sober["refilled"] == 0).all()
    found = nights(300, players=3, beers=1, tolerance=None)
    drunk, refilled = found["shots"].sum(axis=0), found["refilled"].sum(axis=0)
    assert ((drunk - 36 < refilled) & (refilled <= drunk)).all()


def test_without_refills_only_what_was_brought_is_drunk():
    table = {"beers": [1, 2, 0.5], "abv": [0.04, 0.08, 0.02], "tolerance": None, "hours": 50}
    found = nights(300, refills=False, strategy="caller", **table)
    assert found["stopped"].all()
    assert found["games"].max() > 1
    assert set(found["shots"].sum(axis=0)) <= {39, 40, 41}
    assert (found["alcohol"].sum(axis=0) <= (12 / 2 + 24 + 6 / 4) * ALCOHOL_PER_SHOT).all()
    plan = ol.plan_night(refills=False, **table, games=50, seed=1)
    assert (plan["extra_cans"][0], plan["cans_to_buy"][0], plan["ends_early"][0]) == (0, 4, 1)


def test_what_to_buy_is_given_for_each_kind_of_beer():
    table = {"abv": [0.05, 0.08, 0.05], "can_oz": [12, 24, 12], "beers": [1, 0.5, 1]}
    table |= {"tolerance": None, "strategy": "caller"}
    plan = ol.plan_night(**table, hours=2, games=300, seed=1)
    shots = nights(300, **table)["refilled"]
    needed = np.ceil([(shots[0] + shots[2]) / 12, shots[1] / 24])
    enough = np.quantile(needed, 0.9, axis=1, method="inverted_cdf")
    assert [(each["abv"], each["count"]) for each in plan.attrs["extra_cans"]] == [
        *zip([0.05, 0.08], enough, strict=True)
    ]
    assert plan["extra_cans"][0] == enough.sum() > 3


@pytest.mark.parametrize("size", [{}, {"shot_ml": 30, "limit": "pot"}], ids=["oz", "ml"])
def test_the_proposal_fills_the_evening_and_the_rows_describe_what_was_given(size):
    table = {"players": 3, "strategy": "caller", "tolerance": "2+-0.3 cans", "hours": 2, "seed": 1}
    plan = ol.plan_night(**table, **size, games=300).iloc[0]
    assert plan["hours_played"] < 1
    assert plan["proposal_fills"]
    assert ("ml" in plan["proposal"]) == bool(size)
    keys = ("shot_oz", "round_shot", "winner_shot", "limit", "bet")
    proposed = {key: plan[f"proposal_{key}"] for key in keys}
    again = ol.plan_night(**table | {"seed": 2}, **proposed, games=300).iloc[0]
    assert again["ends_early"] < 0.3
    assert again["hours_played"] == pytest.approx(plan["proposal_hours"], abs=0.05)
    assert again["standard_drinks"] < 2.2


def test_a_smaller_shot_leaves_limits_at_the_same_amount_of_beer():
    setup = read_setup(2, tolerance=[24, None], drunk=[5, 0], beers=2).with_smaller_shots(0.25)
    assert setup.tolerances[0].tolerances == [96]
    assert (setup.stacks, setup.drinkers[0].drunk) == ((96, 96), 20)


def test_an_evening_that_is_filled_already_needs_no_change():
    plan = ol.plan_night(2, tolerance=None, hours=0.5, games=50, seed=1).iloc[0]
    assert (plan["proposal"], plan["proposal_fills"]) == ("no change", True)


def test_the_command_leads_with_the_length_and_says_when_nothing_fills_the_evening(capsys):
    assert main(shlex.split("night --tolerance 1 can --hours 12 --games 50 --seed 1")) == 0
    said = " ".join(capsys.readouterr().out.split())
    assert said.startswith("Play lasts about")
    assert "No shot size or house rules fill the evening" in said


def test_stacks_for_the_night_are_half_cans_that_are_fair_on_other_nights():
    table = {"strategy": "caller", "tolerance": None, "assign_share": [0, 0.5, 1], "hours": 2}
    plan = ol.plan_night(beers=3, **table, games=1500, seed=1)
    assert np.ptp(plan["games_won"]) / plan["games_played"][0] > 0.3
    assert (plan["fair_night_beers"] % 0.5 == 0).all()
    assert plan["fair_night_beers"].sum() <= 9
    stacks = plan["fair_night_stack"].tolist()
    wins = nights(3000, stack=stacks, **table)["games_won"].mean(axis=1)
    np.testing.assert_allclose(wins, plan["fair_night_wins"], atol=0.1)
    assert np.ptp(wins) / wins.sum() < (0.08 if plan["night_is_fair"][0] else 0.15)


def test_equal_people_who_bring_different_amounts_get_equal_stacks():
    plan = ol.plan_night(beers=[1, 2, 6], strategy="caller", hours=1, games=400, seed=1)
    assert plan["fair_night_beers"].tolist() == [3] * 3
    assert plan["night_is_fair"].all()


def test_it_says_when_stacks_cannot_make_a_night_fair():
    plan = ol.plan_night(tolerance=[3, 60, 60], strategy="caller", games=300, seed=1)
    assert not plan["night_is_fair"].any()


def test_the_cans_to_buy_are_the_fewest_that_last_nine_fresh_nights_in_ten():
    cans = ol.plan_night(**FRIENDS, hours=2, games=2000, seed=1)["cans_to_buy"][0]
    short = ol.plan_night(**FRIENDS, hours=2, by="cans", games=4000, seed=2).set_index("cans")
    assert short["ci_low"][cans] <= 0.1 <= short["ci_high"][cans - 1]
    assert (short["run_short_with_chips"] <= short["run_short"]).all()


def test_fair_stacks_are_fair_in_other_games():
    table = {"strategy": "caller", "tolerance": [14, 20, None], "assign_share": [0, 0.5, 1]}
    plan = ol.plan_night(["Al", "Bo", "Cy"], beers=[4, 3, 5], **table, games=3000, seed=1)
    assert np.ptp(plan["win"]) > 0.5
    assert plan["stacks_are_fair"].all()
    assert plan["fair_stack"].sum() == plan["stack"].sum()
    wins = ol.expected_shots(beers=plan["fair_beers"], **table, games=5000, seed=2)["win"]
    assert abs(wins - 1 / 3).max() < 0.045


def test_equal_players_keep_their_stacks():
    plan = ol.plan_night(3, beers=1, hours=1, strategy="caller", games=400, seed=1)
    assert plan["fair_stack"].tolist() == [12] * 3


def test_it_says_when_no_stacks_are_fair():
    # Three shots cannot be split evenly.
    customs = {"round_shot": False, "winner_shot": False}
    plan = ol.plan_night([caller(1), caller(2)], **customs, games=400, seed=1)
    assert not plan["stacks_are_fair"].any()


def test_house_rules_are_ranked_both_ways():
    ranked = ol.plan_night(**FRIENDS, hours=0.5, by="rules", games=300, seed=1)
    plan = ol.plan_night(**FRIENDS, hours=0.5, games=300, seed=1)
    assert len(ranked) == 12
    assert ranked["heaviest"].is_monotonic_increasing
    assert ranked.sort_values("fairness_rank")["win_gap"].is_monotonic_increasing
    assert not ranked["round_shot"][0]
    assert ranked.query("given")["win_gap"].item() == pytest.approx(np.ptp(plan["win"]))


def test_the_intervals_cover_the_true_figures():
    table = {"players": [caller(8, tolerance="6-30"), caller(9)], "hours": 0.7}

    def figures(games, seed):
        plan = ol.plan_night(**table, games=games, seed=seed, threads=1)
        cans = plan[["cans_to_buy", "cans_to_buy_ci_low", "cans_to_buy_ci_high"]].head(1)
        return np.vstack([plan[["standard_drinks", "ci_low", "ci_high"]], cans])

    truth = figures(15_000, 999)[:, 0]
    _, low, high = np.array([figures(40, seed) for seed in range(200)]).transpose(2, 0, 1)
    assert ((low <= truth) & (truth <= high)).mean(axis=0).min() >= 0.9


@pytest.mark.parametrize("by", ["player", "cans"])
def test_any_number_of_threads_gives_the_same_answer(by):
    one, three = (ol.plan_night(**FRIENDS, by=by, games=1500, seed=1, threads=n) for n in (1, 3))
    assert_frame_equal(one, three, check_exact=True)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"hours": 0}, "hours.*above 0"),
        ({"hours": 0.01}, "time for 1 to 10,000 hands"),
        ({"hours": 1e9}, "time for 1 to 10,000 hands"),
        ({"minutes_between_games": -1}, "minutes_between_games"),
        ({"players": ["Al"]}, "2 to 10, not 1"),
        ({"players": ["Al", "Bo"], "name": ["A", "B"]}, "already named"),
        ({"by": "host"}, "'player'"),
    ],
)
def test_an_impossible_night_is_refused(options, message):
    with pytest.raises(ol.InputError, match=message):
        ol.plan_night(**options)


@pytest.mark.parametrize("seed", range(5))
def test_noise_never_makes_a_table_of_equals_unfair(seed):
    plan = ol.plan_night(10, beers=0.25, strategy="caller", hours=0.2, games=400, seed=seed)
    assert plan[["stacks_are_fair", "night_is_fair"]].all(axis=None)


@pytest.mark.parametrize("refills", [True, False])
@pytest.mark.parametrize("sizes", [{"shot_oz": 5}, {"can_ml": 330, "shot_ml": 70}])
def test_the_cans_to_buy_are_those_brought_and_the_extra_ones(sizes, refills):
    table = {"beers": 1, "strategy": "caller", "hours": 0.5, "refills": refills}
    plan = ol.plan_night(10, **table, **sizes, games=50, seed=1)
    assert plan["cans_to_buy"][0] == 10 + plan["extra_cans"][0]


def test_a_smaller_shot_leaves_tactics_at_the_same_amount_of_beer():
    tactics = "sit_out=always,trap=2,commit=5,give_up=-3,stop_at=24,skip=0.5"
    smaller = read_setup(players=2, tactics=tactics).with_smaller_shots(0.5).drinkers[0]
    assert smaller.tactics == "sit_out=always,trap=2,commit=5,give_up=-6,stop_at=48,skip=0.5"
    by_limit, by_tactics = (
        ol.plan_night(3, beers=3, strategy="caller", hours=1, **stop, games=100, seed=1)
        for stop in ({"tolerance": 24}, {"tolerance": None, "tactics": "stop_at=24"})
    )
    assert by_limit["proposal_shot_oz"][0] < 1
    assert_frame_equal(by_limit.filter(like="proposal"), by_tactics.filter(like="proposal"))


@pytest.mark.parametrize("refills", [True, False])
def test_sharing_out_the_last_shots_favours_no_seat(refills):
    found = nights(4000, refills=refills, players=6, stack=2, tolerance=None, strategy="caller")
    for figure in ("shots", "games_won", "refilled"):
        by_seat = found[figure]
        assert np.ptp(by_seat.mean(axis=1)) <= 6 * by_seat.std(axis=1).max() / np.sqrt(4000)


@pytest.mark.parametrize("round_shot", [True, False])
@pytest.mark.parametrize("winner_shot", [True, False])
def test_the_last_shots_do_not_go_round_all_night(round_shot, winner_shot):
    table = {"players": 4, "beers": 0.5, "strategy": "caller", "tolerance": None, "assign_share": 1}
    customs = {"round_shot": round_shot, "winner_shot": winner_shot}
    assert nights(200, hours=12, refills=False, **table, **customs)["stopped"].all()


@pytest.mark.parametrize("players", [2, 8])
def test_no_rules_are_fairer_than_others_among_equals(players):
    table = {"beers": 0.5, "strategy": "caller", "hours": 0.5}
    ranked = ol.plan_night(players, **table, by="rules", games=50, seed=1)
    assert (ranked["win_gap"] == 0).all()
    assert (ranked["fairness_rank"] == 1).all()


@pytest.mark.parametrize("refills", [True, False])
def test_limits_are_not_blamed_alone_where_the_beer_may_run_out(refills):
    table = {"beers": 0.25, "strategy": "caller", "tolerance": 3, "refills": refills}
    said = findings_of(Result.read(ol.plan_night(2, **table, hours=12, games=20, seed=1)))[0]
    assert ("within people's limits." in said) == refills
    assert ("the beer that they bring." in said) != refills


def test_the_plot_of_cans_says_that_it_counts_those_brought():
    short = ol.plan_night(**FRIENDS, hours=0.5, by="cans", games=20, seed=1)
    assert (short.query("cans < 4")["run_short"] == 1).all()
    assert "that people bring" in figure_for(short).axes[0].get_xlabel()
