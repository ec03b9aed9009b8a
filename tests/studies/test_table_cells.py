"""Cells that could be misread, and tables that are in memory."""

import openpyxl
import pandas as pd
import pytest
from openpyxl.worksheet.formula import ArrayFormula

import oddslib as ol
from oddslib.spreadsheets.cells import number_in_cell
from oddslib.studies.row_tables import read_rows
from oddslib.studies.study_files import read_study


@pytest.fixture
def points(tmp_path):
    """Reads the points of a table, from its text or from an openpyxl sheet."""

    def read(table, kind=None):
        path = tmp_path / "table"
        table.parent.save(path) if hasattr(table, "parent") else path.write_text(table)
        return read_rows(path, kind).points

    return read


def sheet_of(*rows):
    sheet = openpyxl.Workbook().active
    for row in rows:
        sheet.append(row)
    return sheet


@pytest.mark.parametrize("decimal_commas", [False, True])
@pytest.mark.parametrize(
    ("cell", "meant"),
    [
        *[(cell, "0.125") for cell in ("0,125", "0.125", "12,5%", "12.5\xa0%")],
        *[(cell, "1000000") for cell in ("1,000,000", "1.000.000", "1 000 000", "1'000'000")],
        *[(cell, "1200.5") for cell in ("1.200,5", "1,200.5", "1\u202f200,5", "$1,200.5")],
        ("1200,5 €", "1200.5"),
        ("1,5E+03", "1.5E+03"),
        ("1,5 cans", "1.5 cans"),
    ],
)
def test_a_number_with_one_reading_is_read(cell, meant, decimal_commas):
    assert number_in_cell(cell, decimal_commas) == meant


@pytest.mark.parametrize(
    ("cell", "meant"),
    [
        ("1,5 2", "1.5 2"),
        ("100 200", "100 200"),
        ("2,4,6", "2 4 6"),
        ("1.200,5, 7", "1200.5 7"),
        ("50 100", "50 100"),
        ("12 500, 8 000", "12500 8000"),
        ("12 500;8 000;75", "12500 8000 75"),
        ("12\xa0500 8\xa0000", "12500 8000"),
        ("8 000", "8000"),
        ("12, 500", "12 500"),
    ],
)
def test_several_numbers_in_a_cell(cell, meant):
    assert number_in_cell(cell, True, many=True) == meant


@pytest.mark.parametrize(
    ("cell", "readings"),
    [
        ("1.200", "1200 or 1.2"),
        ("10.000", "10000 or 10"),
        ("1,125", "1125 or 1.1250"),
        ("5 1.200", "1200 or 1.2"),
        ("1.500,2.500", "1500 or 1.5"),
        ("100,200,300", "100200300 or 100 200 300"),
    ],
)
def test_a_number_with_two_readings_is_refused_with_both(cell, readings):
    with pytest.raises(ol.InputError, match=f"could be {readings}\\. Write"):
        number_in_cell(cell, True, many=True)
    assert all(number_in_cell(each, True, many=True) == each for each in readings.split(" or "))


@pytest.mark.parametrize(
    ("cell", "meant"),
    [
        ("12 500 8 000", "12500, 8000 or 12, 500, 8, 000"),
        ("12 500 8 500", "12500, 8500 or"),
        ("75 250 60 500", "75250, 60500 or"),
        ("1 200", "1200 or 1, 200"),
    ],
)
def test_spaces_that_may_mark_thousands_in_a_list_are_refused(cell, meant, points):
    assert f"could be {meant}" in points(f"stacks;prizes\n{cell};5 3", "icm")[0].problem


def test_a_list_in_a_dataframe_keeps_its_numbers():
    (point,) = read_rows(pd.DataFrame({"stacks": [[12, 500, 8.5]]}), "icm").points
    assert point.arguments == {"stacks": [12, 500, 8.5]}


@pytest.mark.parametrize(
    ("table", "kind", "problem"),
    [
        ("pot,bet\n100,50%", "pot_odds", "is a share"),
        ("bankrolls,win_rate\n$500,5", "bankroll", "is money"),
        ("stack,hands\n200 €,5", "compare", "is money"),
        ("pot,equity\n$100,50%", "pot_odds", None),
    ],
)
def test_a_cell_in_the_wrong_unit_is_refused(table, kind, problem, points):
    found = points(table, kind)[0].problem
    assert problem in found if problem else found is None


@pytest.mark.parametrize("kind", [None, "discard_values"])
def test_spots_honour_opponents_and_players(kind, points):
    rows = points("hand,Opponents,players\nAsKs2c,4,\nAsKs2c,,5\nAsKs2c,4,5\nAsKs2c,4,4", kind)
    assert [row.arguments for row in rows[:3]] == [{"hand": "AsKs2c", "opponents": 4}] * 3
    assert rows[3].problem.startswith("4 players are you and 3 opponents, not 4.")


@pytest.mark.parametrize("column", ["trials", "seed", "players", "opponents", "versus", "Flop"])
def test_spots_never_ignore_a_likely_argument_in_silence(column, points):
    with pytest.warns(UserWarning, match=f"'{column}' of table is only carried"):
        points(f"player1,player2,{column}\nAA,KK,3")


@pytest.mark.parametrize(
    "table",
    [
        "pot;bet\n1.200;600",
        "pot\tbet\n1.200\t600",
        'pot,bet\n1.200,600\n"12,5",5',
        "pot\n1.200",
        sheet_of(["pot", "bet"], ["1.200", 600]),
    ],
)
def test_a_dot_may_mark_thousands_where_commas_may_be_decimal(table, points):
    assert "could be 1200 or 1.2" in points(table, "pot_odds")[0].problem


@pytest.mark.parametrize(
    "table", ["pot,bet,x\n1.125,6,2.125", sheet_of(["pot", "bet", "x"], [1.125, 6, 2.125])]
)
def test_elsewhere_a_dot_is_a_decimal_point(table, points):
    (point,) = points(table, "pot_odds")
    assert (point.arguments, point.labels) == ({"pot": 1.125, "bet": 6}, (1.125, 6, 2.125))


def test_a_carried_column_with_an_ambiguous_cell_stays_text(points):
    first, second = points("player1;player2;stake;net\nAA;KK;1.200;1,5\nAA;QQ;5;2.25")
    assert (first.labels[2:], second.labels[2:]) == (("1.200", 1.5), ("5", 2.25))


def test_a_merged_cell_serves_every_row_and_headed_column_that_it_spans(points):
    sheet = sheet_of(
        ["Friday"],
        ["player1", "player2", "player3", "note", None, "board"],
        ["AA", "random", None, "wide", None, "Qs7s2d"],
        ["KK"],
        [],
        ["QQ", "JJ"],
    )
    for area in ("A1:F1", "D2:E2", "B3:C4", "D3:E3", "F3:F5"):
        sheet.merge_cells(area)
    assert [point.labels for point in points(sheet)] == [
        ("AA", "random", "random", "wide", "Qs7s2d"),
        ("KK", "random", "random", "", "Qs7s2d"),
        ("QQ", "JJ", "", "", ""),
    ]


@pytest.mark.parametrize(
    ("value", "number_format", "seen"),
    [
        (0.15, "0%", "15%"),
        (0.15, '"top "0.0%;[Red]-0"%"', "15%"),
        (15, '0"%"', "15%"),
        (1, "0\\%", "1%"),
        (12.5, '0.0" %";-0%', "12.5%"),
        (22, "0_%", "22"),
    ],
)
def test_only_a_true_percent_format_multiplies(value, number_format, seen, points):
    sheet = sheet_of(["player1", "player2"], [value, "AA"])
    sheet["A2"].number_format = number_format
    assert points(sheet)[0].arguments["hands"] == [seen, "AA"]


def test_an_array_formula_with_no_saved_value_fails_each_row_that_it_would_fill(points):
    sheet = sheet_of(["player1", "player2", "board", "note"], *[["AA", "KK"]] * 3)
    sheet["C2"], sheet["D4"] = ArrayFormula("C2:C3", "=H1:H2"), ArrayFormula("D4", "=H3")
    first, second, third = points(sheet)
    assert first.problem == second.problem
    assert "In board, '=H1:H2' is a formula with no saved value" in first.problem
    assert (third.problem, third.labels[-1]) == (None, "=H3")


def test_a_named_encoding_reaches_the_tables_and_spares_a_study_file_in_utf8(tmp_path):
    (tmp_path / "a.csv").write_text("name,player1,player2\nДмитрий,AA,KK", encoding="cp1251")
    assert read_study(tmp_path / "a.csv", "cp1251").questions[0].points[0].labels[0] == "Дмитрий"
    for encoding in ("utf-8", "cp1251"):
        path = tmp_path / "study.toml"
        path.write_text('title = "Игра"\n[analyses.a]\ntable = "a.csv"', encoding=encoding)
        study = read_study(path, "cp1251")
        assert (study.title, study.questions[0].points[0].labels[0]) == ("Игра", "Дмитрий")
    with pytest.warns(UserWarning, match="a.csv is not UTF-8, so it was read as Windows-1252"):
        read_study(tmp_path / "a.csv")


def test_a_study_that_holds_itself_is_refused():
    keys, hands = {"kind": "equity"}, []
    keys["sweep"] = keys
    hands.append(hands)
    for analysis in (keys, {"kind": "equity", "hands": hands}):
        with pytest.raises(ol.InputError, match="holds itself, or is nested"):
            read_study({"analyses": {"a": analysis}})


def test_a_dataframe_is_a_table_of_spots(tmp_path):
    spots = pd.DataFrame(
        {
            "Player 1": [ol.Range("QQ+"), 22, "AsKs"],
            "player2": [["Ah", "Kh"], "JJ", "AsQd"],
            "board": ["Qs7s2d", "Qs7s3d", None],
            "code": ["007", "1", None],
            "stake": [1.125, None, 2],
        },
        pd.Index(["a", "b", "c"], name="spot"),
    )
    with pytest.warns(UserWarning, match="DataFrame, row 'c': As is in both"):
        found = ol.run_study(spots, tmp_path)["spots"]
    assert found.loc[0, ["spot", "code", "stake"]].tolist() == ["a", "007", 1.125]
    assert found["equity"].tolist()[::2] == pytest.approx(
        [
            ol.equity(["QQ+", "AhKh"], board="Qs7s2d")["equity"][0],
            ol.equity(["22", "JJ"], board="Qs7s3d")["equity"][0],
        ]
    )


def test_a_dataframe_is_the_table_of_any_analysis(tmp_path):
    pots = {"kind": "pot_odds", "table": pd.DataFrame({"pot": [100, 1.125]}), "bet": 50}
    found = ol.run_study({"analyses": {"pots": pots}}, tmp_path)["pots"]
    assert found["equity_needed"].tolist() == [0.25, 50 / 101.125]


@pytest.mark.parametrize(
    ("columns", "message"), [({"a": [1]}, "needs the columns player1"), ({"hand": []}, "has 0 and")]
)
def test_a_dataframe_without_spots_is_refused(columns, message):
    with pytest.raises(ol.InputError, match=message):
        read_study(pd.DataFrame(columns))


@pytest.mark.parametrize(
    ("kind", "column"),
    [("bet_value", "calls"), ("solve_spot", "ranges"), ("discard_values", "versus")],
)
def test_every_range_is_read_as_a_spreadsheet_writes_it(points, kind, column):
    weighted, unclear = points(f"{column};note\nQQ,AK:0,55;a\n22,5%;b\n", kind)
    assert weighted.arguments[column] in ("QQ,AK:0.55", ["QQ,AK:0.55"])
    assert "could be one percentage" in unclear.problem


def test_a_space_within_a_range_does_not_add_a_player(points):
    mixed, *clear = points("hands;note\nAsKs QQ+, AK;a\nAsKs QQ+,AK;b\nAsKs, QQ+;c\n", "equity")
    assert "both spaces and commas" in mixed.problem
    assert [len(point.arguments["hands"]) for point in clear] == [2, 2]
