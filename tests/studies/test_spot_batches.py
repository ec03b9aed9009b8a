"""The batch that answers a table's known hands, against `equity` on one row at a time."""

import numpy as np
import pandas as pd
import pytest
from studied import computed, manifest, study, tables

import oddslib as ol
from oddslib.cards.notation import card_text
from oddslib.montecarlo.executor import Executor
from oddslib.result_text import csv_text
from oddslib.studies import running, spot_batches


def random_spots(count):
    rng, rows = np.random.default_rng(1), []
    for _ in range(count):
        deck = rng.permutation(52).tolist()
        hands = [card_text(deck[at : at + 2]) for at in range(0, 2 * rng.integers(2, 5), 2)]
        board, dead = deck[10 : 10 + rng.integers(3, 6)], deck[20 : 20 + rng.integers(2)]
        players = {f"player{seat}": hand for seat, hand in enumerate(hands, 1)}
        rows.append({"board": card_text(board), "dead": card_text(dead), **players})
    return pd.DataFrame(rows)


@pytest.fixture
def spots(monkeypatch):
    monkeypatch.setitem(spot_batches._SPOTS_IN_CHUNK, "equity", 7)
    odd = [
        ("AA", "KK", "2c3d7h"),
        ("ks as", "Q♦Q♣", ""),
        ("AsKs", "AsQd", ""),
        ("AsKs", "", ""),
        ("AsKs", "QdQc", "2c3d"),
        ("AsKs", "QdQc", "2c3dXx"),
    ]
    known = random_spots(30)
    odd = pd.DataFrame(odd, columns=["player1", "player2", "board"])
    return pd.concat([known[:10], odd, known[5:]], ignore_index=True)


@pytest.mark.filterwarnings("ignore:.*could not be run")
@pytest.mark.parametrize(
    "keys", [{}, {"precision": 0.1}, {"trials": 50}, {"sweep": {"method": ["exact"]}}], ids=str
)
def test_the_folder_is_the_same_without_batches(keys, spots, tmp_path, monkeypatch):
    given = study(spots={"table": spots, **keys})
    ol.run_study(given, tmp_path / "batched", threads=2)
    monkeypatch.setattr(running, "may_batch", lambda *_: False)
    ol.run_study(given, tmp_path / "plain")
    assert manifest(tmp_path / "batched") == manifest(tmp_path / "plain")
    assert tables(tmp_path / "batched") == tables(tmp_path / "plain")
    assert len(manifest(tmp_path / "plain")["analyses"]["spots"]["failures"]) == 4


@pytest.mark.parametrize("first", [0, 1])
def test_each_row_may_name_its_game(first, tmp_path):
    rows = [
        ("omaha-hi-lo", "As2sKdKc", "Ad2h9cTc"),
        ("", "AsKs", "QdQc"),
        ("Omaha", "As2sKdKc3c", "Ad2h9cTc4c"),
        ("omaha-hi-lo", "As2sKdKc", "QQ**"),
    ][first:]
    spots = pd.DataFrame(rows, columns=["game", "player1", "player2"]).assign(board="Kh7d5h")
    found = ol.run_study(spots, tmp_path)["spots"]
    alone = pd.concat(
        ol.equity(hands, board="Kh7d5h", game=game or "holdem") for game, *hands in rows
    )
    for column in ("equity", "low_equity"):
        np.testing.assert_array_equal(found[column], alone[column])


def test_a_game_column_that_is_a_note_is_only_copied(tmp_path):
    spots = pd.DataFrame({"game": ["Friday"], "player1": ["AsKs"], "player2": ["QdQc"]})
    assert ol.run_study(spots, tmp_path)["spots"]["game"].tolist() == ["Friday"] * 2


def test_a_table_is_written_as_pandas_would_but_for_formulas():
    rows = pd.DataFrame(
        {
            "=text": ["=1+1", 'a "b",\nc', "", None, "Zoë"],
            "word": ["AsKs", "22", "Zoë", "x", "x"],
            "float": [0.0, -2.0, np.nan, 1e-7, 1 / 3],
            "count": [1, -2, 2**60, 1, 0],
            "some": pd.array([1, None, 3, 3, None], "Int64"),
            "flag": [True, False, None, True, [1]],
            "time": pd.to_datetime(["2020-01-02 03:04:05", None] * 2 + [None]),
        }
    )
    plain = rows.to_csv(index=False, lineterminator="\n")
    assert csv_text(rows) == plain.replace("=", "'=")


def test_known_hands_need_no_job_and_only_new_ones_are_computed(tmp_path, monkeypatch):
    monkeypatch.setattr(Executor, "iterate", lambda *_: pytest.fail("Ran a job"))
    spots = random_spots(30)
    assert computed(spots[:20], tmp_path / "out", seed=1) == {"spots": 20}
    assert computed(spots[:9:-1], tmp_path / "out", seed=1) == {"spots": 10}
    found = ol.run_study(spots[:9:-1], tmp_path / "fresh", seed=1)["spots"]
    assert tables(tmp_path / "out") == tables(tmp_path / "fresh")
    first = found.groupby("point")["equity"].first()
    monkeypatch.undo()
    assert first.tolist() == ol.equity_many(spots[:9:-1])["equity_1"].tolist()
