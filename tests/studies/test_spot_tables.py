"""Tables of spots, as people really save them."""

import csv
import datetime
import io
import zipfile

import openpyxl
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from studied import command, computed, manifest, written

import oddslib as ol
from oddslib.spreadsheets import tables
from oddslib.spreadsheets.cells import carried_column, range_in_cell

ROWS = [
    ["name", "player1", "player2", "player3", "board", "dead", "stake"],
    ["Zoë €", "AsKs", "QQ+,AKs:0.5", "", "Ah7d2c", "", "1.5"],
    ["b", "22", "12.5%", "", "2h3h4d5s", "9c", "2.25"],
    ["c", "22-55", "AA", "random", "", "", "3"],
]


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def text(rows=ROWS, **dialect):
    stream = io.StringIO()
    csv.writer(stream, **dialect).writerows(rows)
    return stream.getvalue()


def workbook(rows, formats=(), sheets=1):
    book = openpyxl.Workbook()
    for sheet in [book.active, *(book.create_sheet() for _ in range(sheets - 1))]:
        for row in rows:
            sheet.append(row)
    for cell, code in dict(formats).items():
        book.active[cell].number_format = code
    stream = io.BytesIO()
    book.save(stream)
    return stream.getvalue()


def run(folder, data, name="spots.csv", **options):
    (folder / name).write_bytes(data.encode() if isinstance(data, str) else data)
    return ol.run_study(folder / name, folder / "results", seed=1, **options)["spots"]


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    return run(tmp_path_factory.mktemp("plain"), text(), trials=500)


COMMAS = [[cell.replace(".", ",") for cell in row] for row in ROWS]
CELLS = [ROWS[0], [*ROWS[1][:6], 1.5], ["b", 22, 0.125, None, *ROWS[2][4:6], 2.25], ROWS[3]]
DIALECTS = {
    "semicolons.csv": text(delimiter=";"),
    "decimal commas.csv": text(COMMAS, delimiter=";"),
    "quoted decimal commas.csv": text([[*a[:6], b[6]] for a, b in zip(COMMAS, ROWS, strict=True)]),
    "tabs.tsv": text(delimiter="\t"),
    "bars.txt": text(delimiter="|"),
    "bom.csv": text().encode("utf-8-sig"),
    "utf-16.txt": text(delimiter="\t").encode("utf-16"),
    "big-endian.csv": ("\ufeff" + text()).encode("utf-16-be"),
    "old mac.csv": text(lineterminator="\r"),
    "all quoted.csv": text(quoting=csv.QUOTE_ALL),
    "header case.CSV": text(
        [["name", "PLAYER1", "Player 2", "player_3", " Board", "Dead ", "stake"], *ROWS[1:]]
    ),
    "title.csv": "Friday's hands, by player\n\n" + text(delimiter=";"),
    "separator line.csv": "sep=;\n" + text(delimiter=";"),
    "blank rows.csv": text([[], ROWS[0], [""] * 7, ROWS[1], [], *ROWS[2:], [" "]]),
    "blank columns.csv": text([["", *row, "", ""] for row in ROWS]),
    "header twice.csv": text([*ROWS[:2], ROWS[0], *ROWS[2:]]),
    "22 as a number.csv": text().replace("b,22,", "b,22.0,"),
    "22 kept as text.csv": text().replace("b,22,", "b,'22,").replace("22-55", '"=""22-55"""'),
    "exponent.csv": text().replace(",1.5", ",1.5E+00"),
    "numbers.xlsx": workbook(CELLS, {"C3": "0.0%"}),
    "title.xlsx": workbook([["Friday"], [], *ROWS[:2], [], *ROWS[2:]]),
    "misnamed.csv": workbook(ROWS),
}


@pytest.mark.parametrize("name", DIALECTS)
def test_every_dialect_gives_the_same_table(name, plain, tmp_path):
    found = run(tmp_path, DIALECTS[name], "spots." + name.partition(".")[2], trials=500)
    assert_frame_equal(found, plain, check_exact=True)


def test_spots_have_the_answers_of_equity_with_their_other_columns(tmp_path):
    found = run(tmp_path, text(ROWS[:3]))
    assert list(found.columns[:9]) == [*ROWS[0], "point", "hand"]
    assert found[["name", "stake", "point"]].values.tolist()[1:3] == [
        ["Zoë €", 1.5, 1],
        ["b", 2.25, 2],
    ]
    first = ol.equity(["AsKs", "QQ+,AKs:0.5"], board="Ah7d2c")
    second = ol.equity(["22", "12.5%"], board="2h3h4d5s", dead="9c")
    assert_frame_equal(found[first.columns], pd.concat([first, second], ignore_index=True))
    assert (tmp_path / "results/spots.csv").read_text(encoding="utf-8").count("Zoë €") == 2


def test_a_hand_column_asks_for_discards(tmp_path):
    found = run(tmp_path, "Hand;Board;Versus\n8h7hKc;Kh6h5c2d;KK+,AK\n8h7hKc;Kh6h5c2d;\n")
    for point, versus in [(1, "KK+,AK"), (2, "skilled")]:
        direct = ol.discard_values("8h7hKc", board="Kh6h5c2d", versus=versus)
        assert found["value"][found["point"] == point].tolist() == direct["value"].tolist()


def test_a_heading_of_marks_does_not_hide_the_separator(tmp_path):
    (tmp_path / "spots.csv").write_text("#;hand\n1;AsKd7h4c2s\n")
    assert ol.run_study("spots.csv", dry_run=True)["plan"]["failed"].tolist() == [0]


def test_random_numbers_do_not_depend_on_the_layout(plain, tmp_path):
    other = ["z", "KK", "QQ", "", "", "", "9"]
    moved = [["note", *row[:0:-1]] for row in [ROWS[0], other, *ROWS[:0:-1]]]
    found = run(tmp_path, text(moved).replace("QQ+,AKs", "QQ+, AKs"), trials=500)
    found = found[found["point"] > 1].sort_values("point", ascending=False, kind="stable")
    assert set(found["method"]) == {"sample"}
    assert found["equity"].tolist() == plain["equity"].tolist()


def test_different_spots_have_different_random_numbers_and_equal_ones_the_same(tmp_path):
    # The third asks what the first does, in other words.
    found = run(tmp_path, "player1,player2\nAK,QQ\nAK,QQ\nKA,QQ\n", trials=2000)["equity"]
    assert found[0] == found[2] != found[4]


def test_only_new_rows_are_computed(tmp_path):
    path = written(tmp_path / "spots.csv", text(ROWS[:3]))
    assert computed(path, "results", trials=100) == {"spots": 2}
    written(path, text([ROWS[0], ROWS[3], ["renamed", *ROWS[2][1:]], ROWS[1]], delimiter=";"))
    assert computed(path, "results", trials=100) == {"spots": 1}
    assert ol.load_results("results")["spots"]["name"].unique().tolist() == [
        "c",
        "renamed",
        "Zoë €",
    ]


@pytest.mark.parametrize(
    ("cell", "what"),
    [
        *[
            (cell, "a date")
            for cell in ("22-May", "Mai 55", "5/22", "1955-02-01", "22.05.2024", "45434")
        ],
        *[(cell, "a time") for cell in ("22:00", "22:50:00", "1 day, 9:01:00", "10:01 PM")],
        *[(cell, "a number") for cell in ("-33", "0.15", "0,15", "22.33", "2255", "1", "2.2E+01")],
        *[(cell, "an error") for cell in ("#NAME?", "#DIV/0!", "Err:510")],
        ("=22-55", "a formula"),
    ],
)
def test_a_spoiled_range_is_named(cell, what):
    with pytest.raises(ol.InputError, match=f"is {what}, not a hand or range.*as text"):
        range_in_cell(cell, True)


@pytest.mark.parametrize(
    "cell",
    [
        "22",
        "98",
        "T9",
        "22-55",
        "22+",
        "22,33",
        "22:1",
        "22:0.5",
        "22:50%",
        "15%",
        "10h10d",
        "A5s-A2s",
        "AA:0.5,22",
        "AA:1,22",
        "[50]22[/50],33",
        "*",
    ],
)
def test_a_sound_range_is_left_alone(cell):
    assert range_in_cell(cell, True) == range_in_cell(cell, False) == cell
    assert len(ol.Range(cell))


@pytest.mark.parametrize(
    "meant",
    ["AKs:0.5,22", "AKs:0.33", "AKs:1.0", "AKs:12.5%", "0.5(AKs)", "[12.5]AKs[/12.5]", "15.00%"],
)
def test_decimal_commas_in_weights(meant):
    assert range_in_cell(meant.replace(".", ","), True) == meant


@pytest.mark.parametrize(("cell", "decimal_commas"), [("22,5%", True), ("AKs:0,33", False)])
def test_a_comma_with_two_readings_is_not_guessed(cell, decimal_commas):
    with pytest.raises(ol.InputError, match="could be one"):
        range_in_cell(cell, decimal_commas)


@pytest.mark.parametrize(
    "cells",
    [
        ["007", "8"],
        ["1.1", "1.10"],
        ["1,000"],
        ["1", "x"],
        ["12E3"],
        ["1" * 18],
        ["1.200", "2.5"],
        ["1,000", "2,5"],
    ],
)
def test_carried_text_is_not_spoiled_into_numbers(cells):
    assert carried_column(cells, True) == cells


def test_spoiled_cells_of_a_workbook_are_reported_by_row(tmp_path, capsys):
    cells = [datetime.date(1955, 2, 1), datetime.time(22, 1), "=22-55", "=A1", -33, 0.15, "#NAME?"]
    rows = [["player1", "player2", "board"], *([cell, "AA", "Kh7d2c"] for cell in [*cells, 0.15])]
    (tmp_path / "spots.xlsx").write_bytes(workbook(rows, {"A9": "0%"}))
    status, _, errors = command(capsys, "spots.xlsx")
    assert status == 2
    kinds = ["a date", "a time", "a formula", "a formula", "a number", "a number", "an error"]
    for line, (message, kind) in enumerate(zip(errors.splitlines()[1:], kinds, strict=True), 2):
        assert f"spots.xlsx, line {line}: In player1, " in message
        assert f"is {kind}" in message
    assert ol.load_results("results")["spots"]["hand"].tolist() == ["15%", "AA"]


BAD_ROWS = """Title
note,player1,player2,board
"two
lines",AsKs,QdQc,Qs7s2d

clash,AsKs,AsQd,Qs7s2d
typo,AsKs,QdQc,Qs7s2x
spill,AsKs,QQ+,AKs,Qs7s2d
alone,AsKs,,
Total,,,
good,AhKh,QdQc,Qs7s2d
"""


def test_bad_rows_give_their_line_and_cause_and_the_others_run(tmp_path, capsys):
    path = written(tmp_path / "spots.csv", BAD_ROWS)
    causes = {
        6: "As is in both",
        7: "2x",
        8: "Put quotes",
        9: "2 to",
        10: "player2 and so on are empty",
    }
    # A second run must not pass for a success.
    for flags in (["--dry-run"], [], []):
        status, _, errors = command(capsys, path, *flags)
        assert status == 2
        for message, (line, cause) in zip(errors.splitlines()[1:], causes.items(), strict=True):
            assert f"spots.csv, line {line}: " in message
            assert cause in message
    assert len(manifest(tmp_path / "results")["analyses"]["spots"]["failures"]) == 5
    with pytest.warns(UserWarning, match="5 of the rows"):
        found = ol.run_study(path)["spots"]
    assert found[["note", "point"]][::2].values.tolist() == [["two\nlines", 1], ["good", 7]]


def test_a_table_of_only_bad_rows_is_empty(tmp_path, capsys):
    status, _, errors = command(capsys, written(tmp_path / "spots.csv", "player1,player2\nAA,Zz"))
    assert status == 2
    assert "line 2" in errors
    assert ol.load_results("results")["spots"].empty


def test_formulas_stay_text_in_the_csv_and_whole_in_parquet(tmp_path):
    notes = ["=1+1", "+cmd", "-2+3", "@SUM(A1)"]
    rows = [["=heading", "player1", "player2", "board", "net"]]
    found = run(tmp_path, text(rows + [[note, "AA", "KK", "2c3d7h8s", -5] for note in notes]))
    assert found["=heading"][::2].tolist() == notes
    stored = pd.read_csv("results/spots.csv")
    assert stored["'=heading"][::2].tolist() == [f"'{note}" for note in notes]
    assert set(stored["net"]) == {-5}


def test_carried_columns_never_replace_results(tmp_path):
    found = run(tmp_path, "player1,player2,board,equity,point,x,x\nAA,KK,2c3d7h8s,a,b,c,d\n")
    carried = ["given_equity", "given_point", "x", "x (column 7)"]
    assert found.loc[0, carried].tolist() == list("abcd")
    assert found["equity"].sum() == pytest.approx(1)


@pytest.mark.parametrize("heading", ["bord", "Flop"])
def test_a_column_that_looks_like_input_gets_a_warning(heading, tmp_path):
    with pytest.warns(UserWarning, match=f"'{heading}' of spots.csv is only carried"):
        run(tmp_path, f"player1,player2,{heading}\nAA,KK,2c3d7h\n", trials=10)


def test_a_second_sheet_gets_a_warning(tmp_path):
    with pytest.warns(UserWarning, match="Only the sheet 'Sheet'"):
        run(tmp_path, workbook(ROWS[:2], sheets=2), "spots.xlsx")


def zipped(size):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("part", bytes(size))
    return stream.getvalue()


UNREADABLE = {
    "no header row": ("spots.csv", "AA,KK\n"),
    "It needs the columns player1": ("spots.csv", ""),
    "no rows below": ("spots.csv", "player1,player2\n"),
    "two columns for board": ("spots.csv", "hand,board,Board\nx,y,z"),
    "line 3: a quote is never closed": ("spots.csv", 'player1,player2\nAA,KK\n"QQ,JJ\nAA,22\n'),
    "not text": ("spots.csv", b"player1,player2\n\0\1"),
    "Save it as .xlsx or CSV": ("spots.xls", b"\xd0\xcf\x11\xe0"),
    "damaged": ("spots.xlsx", workbook(ROWS)[:900]),
    "limit of 5 rows": ("spots.csv", "player1,player2\n" + "AA,KK\n" * 6),
    "limit of 200 columns": ("spots.csv", "player1,player2\nAA,KK" + ",x" * 199),
    "limit of 1 MB": ("spots.csv", "player1,player2\n" + " " * 10**6),
    "unpacks to over 1 MB": ("spots.xlsx", zipped(10**6 + 1)),
}


@pytest.mark.parametrize("message", UNREADABLE)
def test_a_file_that_cannot_be_run_is_refused_at_once(message, tmp_path, monkeypatch):
    for name, limit in [("MAX_ROWS", 5), ("MAX_BYTES", 10**6), ("_MAX_UNPACKED_BYTES", 10**6)]:
        monkeypatch.setattr(tables, name, limit)
    name, data = UNREADABLE[message]
    with pytest.raises(ol.InputError, match=message):
        run(tmp_path, data, name)
    assert not (tmp_path / "results").exists()


@pytest.mark.parametrize("keys", [{"opponents": 3}, {"sweep": {"opponents": [2, 3]}}])
def test_a_studys_table_size_holds_with_or_without_a_kind(keys):
    rows = pd.DataFrame({"hand": ["8h7hKc", "AsAdKc"], "board": "Kh6h5c2d"})
    bare = {"table": rows, "trials": 100, **keys}
    analyses = {"bare": bare, "named": {**bare, "kind": "discard_values"}}
    found = ol.run_study({"seed": 1, "analyses": analyses})
    assert_frame_equal(found["bare"], found["named"])


@pytest.mark.parametrize(
    ("keys", "column", "cell", "shown"),
    [
        ({"kind": "equity", "hands": ["AsKs", "QdQc"], "board": "Ah7d2c"}, "board", "2c3d4h", None),
        ({"kind": "pot_odds", "pot": 100, "bet": 12.5}, "bet", "50", 50),
    ],
)
def test_a_blank_cell_shows_the_value_that_the_study_gave_it(keys, column, cell, shown, tmp_path):
    (path := tmp_path / "rows.csv").write_text(f"note,{column}\na,\nb,{cell}\n")
    table = ol.run_study({"analyses": {"a": keys | {"table": str(path)}}}, tmp_path / "out")["a"]
    assert table.iloc[[0, -1], 1].tolist() == [keys[column], shown or cell]
