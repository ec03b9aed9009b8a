"""Sweeps over a parameter of a strategy."""

import shutil

import pytest
from pandas.testing import assert_frame_equal
from studied import study, written

import oddslib as ol
from oddslib.strategies.expert import expert_path
from oddslib.studies.strategy_sweeps import Target, with_parameters_set
from oddslib.studies.study import Point

MATCH = {"kind": "compare", "strategies": ["tight", "loose,bet_size=1.0"], "hands": 200}


def table(keys, folder):
    return ol.run_study(study(one=keys), folder)["one"]


@pytest.mark.parametrize(
    ("sweep", "column", "seat"),
    [
        ({"bluffing": [0, 0.5]}, "bluffing", 0),
        ({"player2": {"bluffing": {"from": 0, "to": 0.5, "step": 0.5}}}, "player2_bluffing", 1),
        ({"player2.bluffing": [0, 0.5]}, "player2_bluffing", 1),
    ],
)
def test_each_point_is_the_direct_call_under_one_name(sweep, column, seat, tmp_path):
    found = table({**MATCH, "sweep": sweep}, tmp_path)
    assert found[column].tolist() == [0, 0, 0.5, 0.5]
    assert found["strategy"].tolist() == MATCH["strategies"] * 2
    for value, rows in found.groupby(column):
        entries = MATCH["strategies"].copy()
        entries[seat] += f",bluffing={value}"
        direct = ol.compare(entries, hands=200, seed=7).drop(columns="strategy")
        assert_frame_equal(rows[direct.columns].reset_index(drop=True), direct, check_exact=True)
    assert found["bb_per_100"][0] != found["bb_per_100"][2]


def test_parameters_cross_each_other_and_the_rows_of_a_table(tmp_path):
    rows = written(tmp_path / "rows.csv", 'player1,player2\ntight,caller\n"loose,name=Al",caller')
    sweep = {"bluffing": [0.2], "aggression": [0.1, 0.9]}
    keys = {"kind": "compare", "table": str(rows), "hands": 20, "sweep": sweep}
    found = table(keys, tmp_path / "out")
    assert found["strategy"][::2].tolist() == ["tight", "tight", "Al", "Al"]
    assert found["aggression"][::2].tolist() == [0.1, 0.9] * 2


@pytest.mark.parametrize(
    ("entry", "name"), [("my.bots:Careful,a=1", "Careful,a=1"), ("/at/home.strategy", "home")]
)
def test_a_class_or_a_file_is_named_without_its_source(entry, name):
    targets = {"player1_level": Target("strategies", 1, "level")}
    point = with_parameters_set(Point({"player1_level": 2}), {"strategies": [entry]}, targets)
    assert point.arguments == {"strategies": [f"{entry},level=2,name={name}"]}


def test_a_sweep_over_strategy_files_beside_the_study_plays_each_file(tmp_path):
    files = [tmp_path / "two.strategy", tmp_path / "many.strategy"]
    for file, heads_up in zip(files, (True, False), strict=True):
        shutil.copy(expert_path("shrinkage", "fixed", heads_up), file)
    text = """
        seed = 7
        [analyses.one]
        kind = "compare"
        game = "shrinkage"
        limit = "fixed"
        hands = 200
        sweep.strategies = [["two.strategy", "tight"], ["many.strategy", "tight"]]
        sweep.player1.discards = ["skilled", "random"]
    """
    found = ol.run_study(written(tmp_path / "files.toml", text), tmp_path / "out")["one"][::2]
    assert found["strategy"].tolist() == ["two", "two", "many", "many"]
    rules = ol.Rules("shrinkage", "fixed")
    direct = [
        ol.compare([ol.Bot(file, discards=way), "tight"], rules, hands=200, seed=7)["bb_per_100"][0]
        for file in files
        for way in ("skilled", "random")
    ]
    assert found["bb_per_100"].tolist() == direct
    assert len(set(direct)) == 4


def test_one_strategy_for_a_whole_table(tmp_path):
    night = {"players": 2, "beers": 1, "games": 20}
    found = table(
        {"kind": "shots", "strategy": "loose", **night, "sweep": {"bluffing": [1]}}, tmp_path
    )
    direct = ol.expected_shots(strategy="loose,bluffing=1", seed=7, **night)
    assert found["shots"].tolist() == direct["shots"].tolist()


@pytest.mark.parametrize(
    ("sweep", "message"),
    [
        ({"bluffing": [0, 2]}, "bluffing = 2: bluffing must be a number from 0 to 1"),
        ({"blufing": [0]}, "Did you mean 'bluffing'?"),
        ({"player1": {"blufing": [0]}}, "Did you mean 'bluffing'?"),
        ({"player3": {"bluffing": [0]}}, "must list that player's strategy"),
        ({"player2_bluffing": [0]}, "There is no key 'player2_bluffing'"),
        ({"player1": [0, 1]}, "player1 needs a parameter"),
        ({"player2": {"bet_size": [2]}}, "once"),
        ({"bluffing": ["0,name=x"]}, "must be a number or a word"),
    ],
)
def test_bad_sweeps(sweep, message, tmp_path):
    with pytest.raises(ol.InputError) as error:
        table({**MATCH, "sweep": sweep}, tmp_path)
    assert message in str(error.value)
