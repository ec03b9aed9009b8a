"""Players' own beers, the units of tolerance, and the assumptions that an answer names."""

import re
import shlex

import numpy as np
import pandas as pd
import pytest
from bar import Game, Scripted, caller, drunk, make_table, still_in
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

import oddslib as ol
from oddslib._ext.drinking.bar_state import ALCOHOL_PER_SHOT
from oddslib._ext.drinking.tactics import TARGETS
from oddslib.cli import main
from oddslib.describing.findings import findings_of
from oddslib.describing.result import Result
from oddslib.plots.drawing import figure_for
from oddslib.report.sources import Table
from oddslib.report.summaries import table_findings

LEADS, AMOUNTS = st.integers(-10, 10), st.integers(1, 20)
TACTICS = st.fixed_dictionaries(
    {},
    optional={
        **dict.fromkeys(("sit_out", "gamble", "keep", "odd", "give_up"), LEADS),
        **dict.fromkeys(("guess", "play_for", "commit", "press", "knockout", "finish"), AMOUNTS),
        **dict.fromkeys(("wait", "stop_at", "need"), AMOUNTS),
        **dict.fromkeys(("heads_up_share", "skip"), st.floats(0, 1)),
        "trap": st.integers(1, 4),
    },
)
DRINKERS = st.builds(
    ol.Drinker,
    stack=st.integers(1, 30),
    abv=st.sampled_from([0, 0.031, 0.05, 0.1]),
    strategy=st.sampled_from(["caller", "random", "maniac"]),
    tolerance=st.sampled_from([None, 7, "1 drink"]),
    assign_share=st.sampled_from([0, 0.5, 1]),
    target=st.sampled_from(TARGETS),
    tactics=st.none() | TACTICS,
)


@settings(max_examples=60)
@given(st.lists(DRINKERS, min_size=2, max_size=6), st.sampled_from(["fixed", "no"]), AMOUNTS)
def test_shots_and_alcohol_are_conserved_and_limits_hold(drinkers, limit, seed):
    table, strongest = make_table(drinkers, limit=limit), max(each.abv for each in drinkers)
    strengths = [each.abv / strongest if strongest else 1 for each in drinkers]
    table.start(seed)
    while not table.over:
        records = table.play_hand()["records"]
        shots = sum(record["stack"] + drunk(record) for record in records) + table.carried
        assert shots == sum(each.stack for each in drinkers)
        assert min(record["alcohol_held"] for record in records) >= 0
    assert len(still_in(records)) == 1
    brought = [
        d.stack * int(s * ALCOHOL_PER_SHOT) for d, s in zip(drinkers, strengths, strict=True)
    ]
    assert sum(each["alcohol_held"] + each["alcohol_drunk"] for each in records) == sum(brought)
    for drinker, record in zip(drinkers, records, strict=True):
        ounces_of_alcohol = record["alcohol_drunk"] / ALCOHOL_PER_SHOT * strongest
        assert drinker.tolerance != 7 or drunk(record) <= 7
        assert drinker.tolerance != "1 drink" or ounces_of_alcohol <= 0.6 + 1e-9


def test_an_assigned_shot_is_the_mix_in_the_pot_and_a_round_is_ones_own_beer():
    winner = caller(20, abv=0.1, strategy=Scripted(), assign_share=1)
    game = Game([winner, caller(20, abv=0)])
    # The pot is a shot of each beer. One is the winner's shot, and the other is assigned.
    assert np.divide(game["alcohol_drunk"], ALCOHOL_PER_SHOT).tolist() == [1 + 0.5, 0 + 0.5]


def test_every_kind_of_result_counts_the_same_mixed_drinks():
    table = {"abv": [0.03, 0.09], "beers": 1, "threshold": 1, "games": 300, "seed": 1}
    players, rows = ol.expected_shots(**table), ol.expected_shots(**table, by="game")
    drinks = rows["standard_drinks"].to_numpy().reshape(-1, 2)
    np.testing.assert_allclose(players["standard_drinks"], drinks.mean(axis=0))
    np.testing.assert_allclose(players["over_threshold"], (drinks > 1).mean(axis=0))
    host = ol.expected_shots(**table, by="host").set_index("measure")["mean"]
    assert host["heaviest drinker's standard drinks"] == pytest.approx(drinks.max(axis=1).mean())
    assert drinks[:, 0].mean() < 0.8 * drinks[:, 1].mean()


def test_a_limit_in_drinks_goes_by_the_alcohol_really_drunk():
    table = [caller(90, abv=0.025, tolerance="1 drink"), caller(90, abv=0.1)]
    own = ol.expected_shots(table, by="game", games=200, seed=1)[::2]
    assert 0.83 < own["standard_drinks"].min() <= own["standard_drinks"].max() <= 1
    assert own["shots"].min() > 6


def test_cans_may_differ_and_be_in_millilitres():
    table = [ol.Drinker(beers=2, can_ml=500), ol.Drinker(beers=2, can_oz=12), ol.Drinker(beers=1)]
    result = ol.expected_shots(table, can_ml=330, shot_ml=25, by="host", games=20, seed=1)
    assert result.attrs["rules"]["stacks"] == [40, 28, 13]
    assert result["mean"][0] == 5


@pytest.mark.parametrize(
    ("text", "shots", "words"),
    [
        ("4 cans", 32, "32 shots (4 cans)"),
        ("1can", 8, "8 shots (1 can)"),
        ("2-3 Beers", "16-24", "16 to 24 shots (2 to 3 cans)"),
        ("3 ± 0.5 cans", "24+-4", "24 ± 4 shots (3 ± 0.5 cans)"),
        ("3 standard drinks", 18, "3 standard drinks"),
        ("3.5 UK units", 12, "2 standard drinks"),
        ("9 oz", 4, "4 shots (0.5 cans)"),
        ("600 ml", 10, "10 shots (1.2 cans)"),
        ("5 shots", 5, "5 shots (0.6 cans)"),
    ],
)
def test_a_tolerance_may_have_a_unit_and_the_answer_shows_it(text, shots, words):
    house = {"players": 2, "can_oz": 16, "shot_oz": 2, "games": 30, "seed": 1}
    with_unit, plain = (ol.expected_shots(**house, tolerance=each) for each in (text, shots))
    assert with_unit.pop("stops_at").tolist() == [words] * 2
    assert_frame_equal(with_unit, plain.drop(columns="stops_at"))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"tolerance": "4 pints"}, "may end in shots, cans"),
        ({"tolerance": "0.01 cans"}, "less than one shot"),
        ({"tolerance": "-1 cans"}, "tolerance"),
        ({"can_ml": 330, "can_oz": 16}, "not both"),
        ({"can_ml": 330, "can_oz": 12}, "not both"),
        ({"shot_ml": 30, "shot_oz": 1}, "not both"),
        ({"shot_ml": 0}, "shot_ml"),
        ({"players": 2, "abv": [0.04, 0.05, 0.06]}, "3 values for 2 players"),
    ],
)
def test_a_bad_amount_is_refused(options, message):
    with pytest.raises(ol.InputError, match=message):
        ol.expected_shots(**options)


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("night --hours 0.2", " nights with seed"),
        ("shrink-and-drink --hands-per-game 2", " nights with seed"),
        ("shrink-and-drink --hands-per-game 2", "A night lasts 2 hands."),
        ("shots --tolerance 4 shots", "4 shots (0.3 cans) for each player"),
        ("shots --tolerance 4 cans", "48 shots (4 cans) for each player"),
        (
            "shots --tolerance 1 2 cans none",
            "24 shots (2 cans) for player 2; no limit for player 3",
        ),
        ("shots --tolerance none --beers 1 --by host", "nobody ever stops"),
        ("shots --beers 1 --abv 0.04 0.08", "an assigned shot or a winner's shot is that mix"),
        (
            "setups tolerance=none 'tolerance=1 can' --common beers=1",
            "“tolerance=none”, this assumes that nobody",
        ),
        ("night --players Al Bo --beers 1 --hours 1", "3 ± 1 standard drinks"),
        ("best-play --players 2 --beers 0.5 --search-games 1", "3 ± 1 standard drinks"),
        ("shrink-and-drink --strategy caller --hands-per-game 1", "3 ± 1 standard drinks"),
    ],
)
def test_a_command_names_its_assumptions(line, said, capsys):
    assert main(shlex.split(f"{line} --games 10 --seed 1")) == 0
    assert said in " ".join(capsys.readouterr().out.split())


def test_an_endless_story_is_refused_before_it_is_told(monkeypatch):
    monkeypatch.setattr("oddslib.drinking.single_games._events", None)
    sober = {"round_shot": False, "winner_shot": False, "assign_share": 0}
    with pytest.raises(ol.InputError, match="200,000 hands"):
        ol.expected_shots(2, strategy="caller", beers=800, **sober, by="story", seed=1)


@pytest.mark.parametrize("abv", [5, 101, -0.05, "5%", "strong", float("nan")])
@pytest.mark.parametrize("takes", [ol.Drinker, ol.expected_shots, ol.shrink_and_drink])
def test_a_bad_strength_is_told_that_it_is_a_share(takes, abv):
    with pytest.raises(ol.InputError, match=r"from 0 to 1\b"):
        takes(abv=abv)


@pytest.mark.parametrize(
    ("analysis", "sweep", "in_drinks"),
    [
        ({"kind": "shots"}, {"shot_oz": [1, 2]}, True),
        ({"kind": "shots"}, {"abv": [0.04, 0.08]}, True),
        ({"kind": "shots"}, {"beers": [1, 2]}, False),
        ({"kind": "shots", "by": "host"}, {"shot_ml": [20, 40]}, True),
        ({"kind": "shots", "by": "host"}, {"beers": [1, 2]}, False),
        ({"kind": "shrink-and-drink", "hands_per_game": 3}, {"drink_oz": [1, 4]}, True),
        (
            {"kind": "shrink-and-drink", "hands_per_game": 3, "by": "hand"},
            {"abv": [0.04, 0.08]},
            True,
        ),
        ({"kind": "shrink-and-drink", "hands_per_game": 3}, {"players": [2, 3]}, False),
        ({"kind": "setups", "setups": ["default", "shot_oz=2"], "common": "tolerance=9"}, {}, True),
        ({"kind": "setups", "setups": ["default", "beers=2"]}, {}, False),
    ],
)
def test_unlike_shots_are_compared_in_standard_drinks(analysis, sweep, in_drinks, tmp_path):
    study = {"title": "A", "analyses": {"a": analysis | {"games": 20, "sweep": sweep}}}
    found = ol.run_study(study | {"seed": 1}, tmp_path, threads=1)["a"]
    for frame in (found, pd.read_csv(tmp_path / "a.csv")):
        axes = figure_for(frame).axes
        labels = " ".join(ax.get_xlabel() + ax.get_ylabel() for ax in axes)
        assert ("standard drinks" in labels) == in_drinks
    if analysis.get("by") != "host":
        said = table_findings(Table("", "a", "A", Result.read(found)))
        assert ("standard drinks" in " ".join(said)) == in_drinks


def test_whoever_has_the_most_alcohol_drinks_the_most():
    table = {"abv": [0.02, 0.12], "tolerance": [12, 10], "assign_share": 0, "winner_shot": False}
    found = ol.expected_shots(**table, strategy="caller", games=200, seed=1)
    assert re.match("Player 2 drinks the most.*standard drinks", findings_of(Result.read(found))[0])
