"""Ranges from lists, mappings, frames and files, and in other programs' forms."""

import pickle

import numpy as np
import openpyxl
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import oddslib as ol
from oddslib.cli import main

RAISING = ol.Range("AA,AKs:0.5,99:0.25")
TABLE = "hand,raise,call\nAA,1.0,0.0\nAKs,0.5,0.5\n99,0.25,0.0\n"


@pytest.mark.parametrize(
    ("given", "text"),
    [
        (["AhJh", "AhTh"], "AhJh,AhTh"),
        ({"AhJh", "QQ+"}, "AhJh,QQ+"),
        (("AhJh", "AKs:0.5", ["Td", "9d"]), "AhJh,AKs:0.5,Td9d"),
        (np.array([[51, 50], [0, 1]]), "AsAh,2c2d"),
        (iter(["AA", "KK"]), "KK+"),
        (pd.Series(["AhJh", "AhTh", "AhJh"]), "AhJh,AhTh"),
        (["Ah", "Kh"], "AhKh"),
        ([0, 1], "2c2d"),
        (pd.Series([0, 1], ["first", "second"]), "2c2d"),
        ({"AA": 1, "AKs": 0.5, "72o": 0, 99: True}, "AA,AKs:0.5,99"),
        (pd.Series({"AA": 1, "KK": 0}), "AA"),
        (pd.DataFrame({"Hand": ["AA", "AKs"]}), "AA,AKs"),
        (pd.DataFrame({"hand": ["AA", "AKs"], "open": [1, 0.5]}).set_index("hand"), "AA,AKs:0.5"),
        ("{100:TT+,AKs,40:AQs,KQs,25:99}", "TT+,AKs,AQs:0.4,KQs:0.4,99:0.25"),
        ("22, { 33.3: AhKh, 55-44, 22%:66 }", "22,AhKh:0.333,55-44:0.333,66:0.22"),
        ("AhAs-QhQs", "AhAs,KhKs,QhQs"),
        ("Q♠Q♥ - AhAs:0.5", "0.5(AhAs,KhKs,QhQs)"),
        ("QhQs+", "AhAs,KhKs,QhQs"),
        ("AhQs-AhTs", "AhQs,AhJs,AhTs"),
        ("Th9h-8h7h,KdJd+", "Th9h,9h8h,8h7h,KdJd,KdQd"),
    ],
)
def test_other_ways_to_give_a_range(given, text):
    assert ol.Range(given) == ol.Range(text)


def test_a_range_comes_back_from_its_frame_and_from_a_result():
    assert ol.Range(RAISING.to_frame()) == RAISING
    combos = ol.equity_by_combo([RAISING, "KK"], board="Qs7s2d")
    assert ol.Range(combos.query("equity > 0.4")) == ol.Range("AA,AsKs:0.5")


def test_the_total_weights_of_hands_are_not_taken_for_those_of_their_combos(tmp_path):
    hands = ol.equity_by_combo(["AKs:0.25,QQ:0.1", "KK"], board="Js7s2d", by="hand")
    hands.to_csv(tmp_path / "hands.csv")
    for given in hands, tmp_path / "hands.csv":
        with pytest.raises(ol.InputError, match="totals over their combos"):
            ol.Range(given)
    assert ol.Range(hands["hand"]) == ol.Range("AKs,QQ")


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (["AhJh", "AhTx"], "Item 1 .*AhTx"),
        (["AhJh", None], "Item 1 .*None is not a hand"),
        (["As", "Ks", "Qs"], "3 cards"),
        ({"AA": 50}, "For 'AA'.* above 1"),
        ({"AA": float("nan")}, "must be a number"),
        ({"AA": 1, "AsAh": 0.5}, "another weight"),
        ({"AA": 0}, "empty"),
        ({}, "empty"),
        (pd.DataFrame({"name": ["AA"]}), "hand or combo"),
        (pd.DataFrame({"hand": ["AA"], "raise": 1, "call": 0}), "column='raise'"),
        (pd.DataFrame({"hand": ["AA", "AAs"]}, [7, 8]), "Row 8"),
        ("{150:AA}", "above 1"),
        ("{100:AA,33,3:AKs}", "decimal comma"),
        ("{50:AA:0.5}", "inside a weight"),
        ("{50:AA", "never closed"),
        ("AhAs-QhQd", "same suits"),
        ("AhKh-Qh9h", "not a run"),
        ("Th9h+", "'Th9h' or 'Th9h-AhKh'"),
        ("Button=", "empty"),
    ],
)
def test_what_is_no_range_is_refused(given, message):
    with pytest.raises(ol.InputError, match=message):
        ol.Range(given)


SPOTS = pd.DataFrame({"a": ["AsKs", "AhKh"], "b": ["QdQc", "JJ+"], "board": ["2c3c4c", "2c7d8d"]})


@pytest.mark.parametrize(
    ("hands", "board"),
    [
        ([SPOTS["a"], SPOTS["b"]], SPOTS["board"]),
        ([list(SPOTS["a"]), list(SPOTS["b"])], ""),
        (["AsKs", "QdQc"], SPOTS["board"]),
        (SPOTS, ""),
    ],
)
def test_columns_of_spots_are_not_taken_for_ranges(hands, board):
    with pytest.raises(ol.InputError, match="equity_many"):
        ol.equity(hands, board=board)


def test_solvers_forms():
    hands = ol.Range("KK+,AKs:0.333,AhQh:1e-7,AsQs:0.333")
    assert hands.to_text("pio") == "AA,KK,AKs:0.333,AsQs:0.333,AhQh:0.0000001"
    assert hands.to_text("GTO+") == "AA,KK,[33.3]AKs,AsQs[/33.3],[0.00001]AhQh[/0.00001]"
    assert hands.to_text() == str(hands)


@pytest.mark.parametrize("form", ["pio", "gto+"])
def test_solvers_forms_parse_back(form):
    combos = list(ol.Range("random"))
    uneven = dict(zip(combos, np.random.default_rng(1).random(1326) ** 9, strict=True))
    for hands in map(ol.Range, [uneven, "random", "15%:0.1", RAISING]):
        assert ol.Range(hands.to_text(form)) == hands


def test_a_name_labels_results_and_survives_being_recorded():
    named = ol.Range(RAISING, name="UTG = tight")
    result = ol.equity([named, "Hero=KsKd"], board="Qs7s2d")
    assert result["hand"].tolist() == ["UTG = tight", "Hero"]
    assert_frame_equal(result, ol.equity(**result.attrs["inputs"]))
    assert_frame_equal(result, ol.equity({"UTG = tight": RAISING, "Hero": "KsKd"}, board="Qs7s2d"))
    assert pickle.loads(pickle.dumps(named)).name == named.name
    assert (named, str(named), (named | "22").name) == (RAISING, str(RAISING), None)


@pytest.mark.parametrize("text", ["Button=QQ+, Blind=22+", "a=15%;b=40%", "AA=50%"])
def test_a_name_does_not_swallow_a_range(text):
    for game in "holdem", "omaha":
        with pytest.raises(ol.InputError, match=r"more than one range|a weight or a name"):
            ol.equity([text, "random"], game=game)
    with pytest.raises(ol.InputError, match=r"more than one range|a weight or a name"):
        ol.discard_values("Ts9d3c", board="Jh8c3d2h", versus=text)


FILES = {
    "plain.txt": ("# Button\r\nAA,\r\nAKs:0.5 # mixed\r\n99:25%\r\n", None),
    "equilab.txt": ("{100:AA,50:AKs,25:99}", None),
    "monker.rng": ("AA\n1.0;5200.0\nAKs\n0.5;-3.5\n\n72o\n0.0\n99\n2.5E-1;\n", None),
    "table.csv": (f"{TABLE}Total,1.75,0.5\n", "Raise"),
    "table.txt": (TABLE.replace(",", "\t"), "raise"),
    "german.csv": ("Hands\n\nHand;Weight;Note\nAA;1,000;x\nAKs;0,5;\n99;25 %;\n72o;;\n", None),
    "percent.CSV": ("hand,open (%)\nAA,100\nAKs,50\n99,25%\n", "open"),
    "frame.csv": (RAISING.to_frame().to_csv(), None),
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("name", FILES)
def test_files(name, encoding, tmp_path):
    text, column = FILES[name]
    (tmp_path / name).write_bytes(text.encode(encoding))
    assert ol.read_range(tmp_path / name, column=column) == RAISING


def test_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in [("hand", "raise"), ("AA", 1), ("AKs", 0.5), (99, 0.25)]:
        book.active.append(row)
    book.active["B3"].number_format = "0%"
    book.save(tmp_path / "open.xlsx")
    assert ol.read_range(tmp_path / "open.xlsx") == RAISING


@pytest.mark.parametrize(
    ("name", "text", "column", "message"),
    [
        ("a.txt", "AA,\nAKx", None, "a.txt: 'AKx' at line 2"),
        ("a.txt", "", None, "empty"),
        ("a.rng", "AA\n1.0;1\nKK\nQQ\n1.0", None, "line 3: 'KK' is not followed"),
        ("a.rng", "AAKK\n1.0;1", None, "line 1: 'AAKK' is not a hand"),
        ("a.rng", "AA\n1.0;1", "raise", "no columns"),
        ("a.csv", TABLE, None, "'raise' and 'call'"),
        ("a.csv", TABLE, "rase", "Did you mean 'raise'"),
        ("a.csv", "hand,raise\nAA,100", None, "line 2: .* above 1"),
        ("a.csv", "hand,raise\nAA,0,5", None, "line 2: .*decimal comma"),
        ("a.csv", "hand,raise\nAA,often", None, "line 2: 'often' is not a weight"),
        ("a.csv", "hand,raise\n,1", None, "line 2: The hand is missing"),
        ("a.csv", "AA,1\nKK,1", None, "no header"),
    ],
)
def test_a_bad_file_is_refused_with_its_line(name, text, column, message, tmp_path):
    (tmp_path / name).write_text(text)
    with pytest.raises(ol.InputError, match=message):
        ol.read_range(tmp_path / name, column=column)


def test_a_file_stands_wherever_a_range_does(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "spr=3.csv").write_text(TABLE)
    (tmp_path / "blind.txt").write_text("TT+")
    expected = ol.equity([RAISING, "TT+"], board="Qs7s2d")["equity"]
    result = ol.equity(["spr=3.csv:raise", tmp_path / "blind.txt"], board="Qs7s2d")
    assert result["hand"].tolist() == ["spr=3 raise", "blind"]
    assert result["equity"].equals(expected)
    assert main(["equity", "spr=3.csv:raise", "BB=blind.txt", "--board", "Qs7s2d"]) == 0
    assert f"{expected[1]:.2%}" in capsys.readouterr().out.partition("BB")[2]
    with pytest.raises(ol.InputError, match=r"Could not read 'missing\.rng'"):
        ol.equity(["AsKs", "missing.rng"])


@pytest.mark.parametrize(
    "command",
    [["classes"], ["equity", "QsQh"], ["bet", "9", "6", "--calls", "AA", "--hands", "22"]],
)
def test_a_command_reads_a_range_file_in_a_named_encoding(command, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "open.csv").write_text(TABLE.replace("raise", "рейз"), "cp1251")
    board = ["--board", "Qc7s2d"]
    assert main([*command, f"BB={RAISING}", *board]) == 0
    expected = capsys.readouterr()
    assert main([*command, "BB=open.csv:рейз", *board, "--encoding", "cp1251"]) == 0
    assert capsys.readouterr() == expected
    assert main([*command, "AA", *board, "--encoding", "klingon"]) == 2
