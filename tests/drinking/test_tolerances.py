"""People stop by default, and a typed tolerance is read as it was meant or refused."""

import inspect
import shlex

import numpy as np
import pandas as pd
import pytest
from expected import assert_within_error

import oddslib as ol
from oddslib.cli import main
from oddslib.describing.result import Result
from oddslib.drinking.tolerances import typed_tolerances

RUN = {"games": 200, "seed": 1}
ANALYSES = {
    "shots": lambda **table: ol.expected_shots(**table, **RUN),
    "night": lambda **table: ol.plan_night(**table, games=50, seed=1),
    "best-play": lambda **table: ol.best_play(2, **table, styles="caller", search_games=1, **RUN),
    "shrink-and-drink": lambda **table: ol.shrink_and_drink(**table, drink_oz=6, **RUN),
}


@pytest.mark.parametrize("analysis", ANALYSES.values(), ids=ANALYSES)
def test_people_stop_at_about_three_drinks_unless_told_that_they_have_no_limit(analysis):
    usual = analysis()
    assert usual["standard_drinks"].max() < 3.3
    assert set(usual.attrs["limits"].values()) == {"3 ± 1 standard drinks"}
    assert usual.equals(analysis(strategy="expert", tolerance="3+-1 drinks"))
    for none in (None, "none"):
        assert analysis(tolerance=none, strategy="caller")["standard_drinks"].min() > 3.3


def test_compared_set_ups_have_the_same_defaults():
    spelled = ol.compare_setups(["default", "strategy=expert, tolerance=3+-1 drinks"], **RUN)
    assert (spelled["difference"] == 0).all()


def test_no_limit_for_a_list_of_players_keeps_anyones_own():
    table = [ol.Drinker(tolerance=20), ol.Drinker()]
    assert ol.expected_shots(table, tolerance=None, **RUN)["stops_at"].tolist() == [
        "20 shots (1.7 cans)",
        "no limit",
    ]


def test_the_best_play_hands_back_a_player_who_has_no_limit():
    found = ol.best_play(2, beers=1, tolerance=None, search_games=1, **RUN)
    assert [ol.Drinker(**each).tolerance for each in found.attrs["drinkers"]] == [None, None]


def test_always_folding_does_not_win_at_the_default_table():
    result = ol.expected_shots(tactics=["sit_out=always", None, None, None], games=2000, seed=1)
    assert result["win"][0] < 0.3


def test_beer_with_no_alcohol_reaches_no_limit_on_drinks():
    assert ol.expected_shots(beers=1, abv=0, **RUN)["stops_at"][0] == "no limit"


@pytest.mark.parametrize(
    ("text", "read"),
    [
        *[
            (text, ["2 cans", "3 cans", "4 cans"])
            for text in ("2 3 4 cans", "2, 3, 4 cans", "2,3,4cans", "2 cans; 3 cans; 4 cans,")
        ],
        ("6, 8, 10 cans", ["6 cans", "8 cans", "10 cans"]),
        ("3 ± 1 US standard drinks", "3±1 drinks"),
        ("2 to 3 cans none 24", ["2to3 cans", "none", "24"]),
        ("1 can 900 ml", ["1 can", "900 ml"]),
        ("3 shots", "3 shots"),
        ("4-12", "4-12"),
        ("8", "8"),
    ],
)
def test_typed_tolerances_are_read_as_meant(text, read):
    assert typed_tolerances(text) == read


@pytest.mark.parametrize("command", ANALYSES)
@pytest.mark.parametrize("typed", ["3", "7.5", "3+-1", "2-4", "20 3", "2 cans 3"])
def test_a_command_refuses_a_small_tolerance_with_no_unit(command, typed, capsys):
    assert main(shlex.split(f"{command} --tolerance {typed}")) == 2
    message, bare = capsys.readouterr().err, typed.split()[-1]
    assert f"'{bare} cans'" in message
    assert f"'{bare} shots'" in message


def test_a_cell_and_a_set_up_refuse_it_too(tmp_path):
    with pytest.raises(ol.InputError, match="'3 shots'"):
        ol.compare_setups(["default", "tolerance=3"])
    spots = {"kind": "shots", "table": pd.DataFrame({"tolerance": ["3"]})}
    with pytest.warns(UserWarning, match="could not be run.*\n.*'3 shots'"):
        ol.run_study({"analyses": {"spots": spots}}, tmp_path)


@pytest.mark.parametrize("text", ["2,5 cans", "1,000 ml", "2,5 3,5 cans"])
def test_a_comma_that_may_be_part_of_a_number_is_refused(text):
    with pytest.raises(ol.InputError, match="one tolerance or two"):
        typed_tolerances(text)


@pytest.mark.parametrize(
    ("given", "shots"),
    [
        (3, [3] * 4),
        ([2, 3, "4 cans"], [2, 3, 48]),
        ("2, 3, 4 cans", [24, 36, 48]),
        (["2", "3", "4 cans"], [24, 36, 48]),
        (["20", "4 cans"], [20, 48]),
    ],
)
def test_in_python_a_number_is_in_shots_and_a_list_in_text_shares_its_unit(given, shots):
    rows = ol.expected_shots(tolerance=given, by="game", games=1, seed=1)
    assert rows["tolerance"].tolist() == shots


def test_a_shrinker_at_their_limit_plays_on_and_drinks_no_more():
    quick = {"strategy": "caller,discards=random", "slowdown": 0}
    table = [
        ol.Shrinker(tolerance="1 drink", abv=0.1, **quick),
        ol.Shrinker(tolerance=None, **quick),
    ]
    night = ol.shrink_and_drink(table, drink_oz=2, **RUN)
    np.testing.assert_allclose(night["drinks"], [3, night["races_lost"][1]])
    np.testing.assert_allclose(night["standard_drinks"], [1, night["drinks"][1] / 6])
    assert_within_error(night["races_lost"], night["races_lost_stderr"], 45)
    assert night["heaviest_share"][0] == pytest.approx(45 / 48, abs=0.005)


@pytest.mark.parametrize("function", [ol.expected_shots, ol.best_play, ol.plan_night])
def test_the_shared_keywords_are_in_the_help_and_no_others_are_taken(function):
    assert inspect.signature(function).parameters["threshold"].default == 4
    assert "winner_shot\n    Whether" in function.__doc__
    with pytest.raises(TypeError, match="'bears'"):
        function(bears=2)


def test_advice_speaks_of_no_limit_to_someone_who_typed_none():
    found = ol.best_play(tolerance=["None", 18], beers=1, styles="caller", search_games=1, **RUN)
    assert not found["advice"].str.contains("your limit").any()


@pytest.mark.parametrize(
    ("kind", "sweep", "said"),
    [
        ("shots", {"tolerance": [[12, 24], [60, 24]]}, "24 shots (2 cans) for player 2."),
        ("shots", {"tolerance": [[12, None], [60, None]]}, "no limit for player 2."),
        ("shots", {"strategy": [["tight", "caller"], ["loose", "caller"]]}, "Player 2 will bet"),
        ("shots", {"players": [2, 3]}, "for each player. Everyone will bet"),
        ("shrink-and-drink", {"tolerance": [[12, 24], [60, 24]]}, "(2 cans) for player 2."),
    ],
)
def test_a_sweep_assumes_of_everyone_only_what_holds_for_everyone(kind, sweep, said, tmp_path):
    study = {"analyses": {"a": {"kind": kind, "games": 5, "sweep": sweep}}}
    result = Result.read(ol.run_study(study | {"title": "A"}, tmp_path, threads=1)["a"])
    assert said in " ".join(result.shape.notes(result))
