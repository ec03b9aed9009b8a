"""A sheet of friends is one table, in Python, commands and studies."""

import json
import shlex

import openpyxl
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import oddslib as ol
from oddslib.cli import main
from oddslib.describing.result import Result
from oddslib.drinking.findings import seats_are_alike

ROWS = [
    ["name", "beers", "abv", "tolerance"],
    ["Ann Lee", 3, 0.042, "2.5 cans"],
    ["NA", 2, None, None],
    ["Zoë", 1, 0.08, "none"],
]
PEOPLE = [
    {"name": "Ann Lee", "abv": 0.042, "tolerance": "2.5 cans"},
    {"name": "NA"},
    {"name": "Zoë", "abv": 0.08, "tolerance": None},
]
DRINKERS = [ol.Drinker(**each, beers=beers) for each, beers in zip(PEOPLE, [3, 2, 1], strict=True)]
FRAME = pd.DataFrame(ROWS[1:], columns=ROWS[0])
RUN = {"games": 20, "seed": 1}
ANALYSES = {
    "expected_shots": {},
    "plan_night": {"hours": 0.5},
    "best_play": {"search_games": 1, "styles": ["caller"]},
    "shot_choices": {"won": 3},
    "compare_setups": {"setups": ["default", "limit=pot"]},
    "shrink_and_drink": {"hands_per_game": 3},
}


@pytest.fixture
def sheet(tmp_path):
    FRAME.to_csv(path := tmp_path / "friends.csv", index=False)
    return path


def expected(kind):
    people = [ol.Shrinker(**each) for each in PEOPLE] if kind == "shrink_and_drink" else DRINKERS
    return getattr(ol, kind)(players=people, **ANALYSES[kind], **RUN)


@pytest.mark.parametrize("kind", ANALYSES)
def test_every_analysis_takes_a_file_or_a_frame_and_records_it(kind, sheet):
    wanted, function = expected(kind), getattr(ol, kind)
    for players in (sheet, FRAME.set_index("name")):
        found = function(players=players, **ANALYSES[kind], **RUN)
        assert_frame_equal(found, wanted)
    assert_frame_equal(function(**json.loads(json.dumps(found.attrs["inputs"])), seed=1), wanted)


@pytest.mark.parametrize("kind", ANALYSES)
def test_a_study_seats_one_table(kind, sheet, tmp_path):
    ways = {"a": {"table": str(sheet)}, "b": {"players": str(sheet)}}
    ways |= {"c": {"table": FRAME}, "d": {"players": FRAME}}
    analyses = {name: {"kind": kind, **ANALYSES[kind], **RUN, **way} for name, way in ways.items()}
    wanted = expected(kind)
    for found in ol.run_study({"analyses": analyses}, tmp_path / "out").values():
        assert found["stderr"].tolist() == wanted["stderr"].tolist()


def test_commands_take_it(sheet, capsys):
    assert main(shlex.split(f"shots --players {sheet} --games 20 --seed 1 --format json")) == 0
    found = json.loads(capsys.readouterr().out)
    assert found == expected("expected_shots").to_dict("records")


def test_running_a_sheet_plans_its_night_and_never_replaces_it(sheet, tmp_path):
    pair = tmp_path / "pair.csv"
    pair.write_text(text := "name,beers,tolerance\nAl,1,9\nBo,1,9\n")
    assert ol.run_study(pair, tmp_path / "out")["pair"]["player"].tolist() == ["Al", "Bo"]
    assert main(["run", str(pair), "--out", str(tmp_path)]) == 2
    assert pair.read_text() == text


def test_a_table_with_other_arguments_is_still_a_point_a_row(tmp_path):
    table = pd.DataFrame({"name": ["Al Bo", "Cy Di"], "limit": ["pot", "no"]})
    found = ol.run_study({"analyses": {"a": {"kind": "shots", "table": table, **RUN}}}, tmp_path)
    assert found["a"]["player"].tolist() == ["Al", "Bo", "Cy", "Di"]


@pytest.mark.parametrize(
    "text",
    [
        "Name;Beers;ABV;Tolerance\nAnn Lee;3;4,2%;2,5 cans\n;;;\nNA;2\nZoë;1;0,08;None\nTotal;6",
        "Friday\n\nname|beers|abv|tolerance\nAnn Lee|3|4.2 %|2.5cans\nNA|2\nZoë|1|8%|none",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_people_save_it_gives_the_same_answer(text, encoding, sheet):
    sheet.write_bytes(text.encode(encoding))
    assert_frame_equal(ol.expected_shots(sheet, **RUN), expected("expected_shots"))


def test_a_workbook_gives_the_same_answer(tmp_path):
    book = openpyxl.Workbook()
    for row in ROWS:
        book.active.append(row)
    book.save(path := tmp_path / "friends.xlsx")
    assert_frame_equal(ol.expected_shots(path, **RUN), expected("expected_shots"))


def test_a_keyword_replaces_a_column_and_a_stack_replaces_beers(sheet):
    found = ol.expected_shots(sheet, beers=4, tolerance=None, **RUN)
    assert found.attrs["rules"]["stacks"] == [48] * 3
    assert set(found["stops_at"]) == {"no limit"}
    found = ol.expected_shots(sheet, tolerance="3+-1 drinks", **RUN)
    assert set(found["stops_at"]) == {"3 ± 1 standard drinks"}
    found = ol.expected_shots(FRAME.assign(stack=[5, 6, None], drunk=3), **RUN)
    assert found.attrs["rules"]["stacks"] == [5, 6, 12]


def test_people_who_may_differ_are_not_called_equal(sheet):
    def alike(**table):
        return seats_are_alike(Result.read(ol.expected_shots(**table, **RUN)))

    assert alike(name=["Al", "Bo"])
    for table in ({"players": sheet}, {"players": FRAME}, {"button": 0}, {"tolerance": "9, 30"}):
        assert not alike(**table)
    assert alike(players=[ol.Drinker(name="Al"), ol.Drinker(name="Bo")])
    assert not alike(withdraw=lambda view: view.seat == 0)
    assert not alike(withdraw=[lambda view: True, lambda view: False])
    assert not alike(players=[ol.Drinker(withdraw=lambda view: view.seat == 0)] * 2)


def test_a_number_in_a_frame_is_in_shots():
    found = ol.expected_shots(FRAME.assign(tolerance=[3, 4, 5]), by="game", games=1, seed=1)
    assert found["tolerance"].tolist() == [3, 4, 5]


def test_a_column_that_is_not_used_is_pointed_out():
    with pytest.warns(UserWarning, match="'phone'"):
        ol.expected_shots(FRAME.assign(phone="555"), **RUN)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,tolerance\nAl,3\nBo,4 cans", "line 2, tolerance.*'3 cans'.*'3 shots'"),
        ("name,tolerance\nAl,2 3 cans\nBo,4 cans", "not one tolerance"),
        ("name,tolerence\nAl,3 cans\nBo,4 cans", "Did you mean 'tolerance'"),
        ("name,limit\nAl,3 cans\nBo,4 cans", "Did you mean 'tolerance'"),
        ("name,beers,Beers\nAl,1,1\nBo,1,1", "two columns for beers"),
        ("name,abv\nAl,0.05\nBo,5", "line 3.*write 0.05"),
        ("name,beers\nAl,2\nBo,2,5", "line 3.*beyond the last column"),
        ("name,beers\nAl,2", "2 to 10, not 1"),
        ("Al,2\nBo,3", "no header row"),
    ],
)
def test_a_bad_sheet_is_refused(text, message, sheet):
    sheet.write_text(text)
    with pytest.raises(ol.InputError, match=message):
        ol.expected_shots(sheet)
