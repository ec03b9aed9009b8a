from random import Random

import numpy as np
import pandas as pd
import pytest
from expected import assert_within_error
from pandas.testing import assert_frame_equal
from reference import NAMES, cards, text

import oddslib as ol
from oddslib.shrinkage import many_discards
from oddslib.shrinkage.valuing import turn_scores

MIXED = pd.DataFrame(
    [
        ("AsKd7h4c2s", None, None, None, None),
        ("AsKd7h4c2s", "Kh8h7d", "2s", "random", None),
        ("4cAs7hKd", "Kh8h7d", "", " ", 1),
        ("Ts9d3c", "Jh8c3d2h", None, None, 4),
        ("Ts9d3c", "Jh8c3d2h", None, "skilled 20%, greedy", None),
        ("8h7hKc", "Kh6h5c2d", "2s3c", "KK+,AK", None),
        ("8h7hKc", "Kh6h5c2d", None, None, None),
    ],
    columns=["Hand", "board", "dead", "versus", "opponents"],
    index=list("abcdefg"),
)


def test_turns_get_just_what_discard_values_gives():
    rng = Random(1)
    deals = [rng.sample(range(52), 7 + n % 3) for n in range(60)] + [cards("AsAdAhKc7c2c9c")]
    spots = pd.DataFrame([(text(d[:3]), text(d[3:7]), text(d[7:])) for d in deals])
    spots.columns = ["hand", "board", "dead"]
    found = ol.discard_values_many(spots)
    for spot, row in zip(spots.to_dict("records"), found.itertuples(), strict=True):
        alone = ol.discard_values(**spot, opponents=1).set_index("discard")
        assert (row.discard, row.method, row.trials) == (
            alone.index[0],
            "exact",
            alone["trials"].max(),
        )
        assert row.value == pytest.approx(alone["value"].max(), abs=1e-12)
        losses = [alone["loss"][NAMES[card]] for card in cards(spot["hand"])]
        assert [row.loss_1, row.loss_2, row.loss_3] == pytest.approx(losses, abs=1e-12)
    assert found["as_good"].iloc[-1] == "AsAh"


def test_any_spot_agrees_with_discard_values():
    found = ol.discard_values_many(MIXED, trials=10_000, seed=1)
    assert found.index.equals(MIXED.index)
    assert found["opponents"].tolist() == [1, 1, 1, 4, 2, 1, 1]
    for (hand, board, dead, versus, _), (_, row) in zip(
        MIXED.astype(object).fillna("").to_numpy().tolist(), found.iterrows(), strict=True
    ):
        spot = {"board": board, "dead": dead, "versus": versus.strip() or "skilled"}
        alone = ol.discard_values(hand, **spot, opponents=row["opponents"], trials=10_000, seed=2)
        assert row["method"] == alone["method"][0]
        assert_within_error(
            row["value"], np.hypot(row["stderr"], alone["stderr"][0]), alone["value"][0]
        )
        held = [NAMES[card] for card in cards(hand) if NAMES[card] not in dead]
        losses = row[[f"loss_{n}" for n in range(1, 6)]].dropna().tolist()
        expected = alone.set_index("discard")["loss"][held].tolist()
        assert losses == pytest.approx(expected, abs=0.012 if row["stderr"] else 1e-12)


@pytest.mark.parametrize("effort", [{"trials": 500}, {"method": "sample", "precision": 0.02}])
def test_a_seed_gives_one_answer_on_any_number_of_threads(effort):
    one, three = (ol.discard_values_many(MIXED, **effort, seed=1, threads=n) for n in (1, 3))
    assert_frame_equal(one, three, check_exact=True)


def test_players_are_one_more_than_opponents():
    spots = pd.DataFrame({"hand": "Ts9d3c", "board": "Jh8c3d2h", "players": [2, 5, None]})
    found = ol.discard_values_many(spots, trials=5000, seed=1)
    assert found[["opponents", "discard"]].to_numpy().tolist() == [[1, "9d"], [4, "3c"], [1, "9d"]]


def test_no_spots_give_no_rows():
    assert ol.discard_values_many(MIXED.head(0)).empty


@pytest.mark.parametrize(
    ("spots", "message"),
    [
        (MIXED.assign(opponents=[1, 1, 9, 1, 1, 1, 1]), "Row 'c': opponents.*Also bad: row 'e'"),
        (MIXED.assign(players=3), "Row 'c': 3 players are you and 2 opponents"),
        (MIXED.assign(Hand=None), "Row 'a': The hand '' has 0 cards"),
        (MIXED.drop(columns="Hand"), "a column named hand"),
        (MIXED.assign(hand="AsKd7h"), "two columns for hand"),
        (["AsKd7h4c2s"], "must be a DataFrame"),
    ],
)
def test_bad_spots_are_named(spots, message):
    with pytest.raises(ol.InputError, match=message):
        ol.discard_values_many(spots)


def test_a_table_of_spots_gets_the_rows_of_discard_values(tmp_path, monkeypatch):
    looped = []
    monkeypatch.setattr(
        many_discards, "turn_scores", lambda spots: looped.extend(spots) or turn_scores(spots)
    )
    spots = pd.DataFrame(
        {
            "hand": ["Ts9d3c", "Ts9d3c", "AsKd7h4c2s", "AsKd7h4c", "Ts9d3c"],
            "board": ["Jh8c3d2h", "Jh8c3d2h", "Kh8h7d3c", "Kh8h7d", "Jh8c3d2h"],
            "dead": ["", "", "4c2s", "", ""],
            "opponents": [None, 4, 1, None, None],
            "players": [None, None, 2, None, 5],
        }
    )
    table = ol.run_study(spots, tmp_path, trials=5000, seed=1)["spots"].set_index("point")
    assert [text(spot.hand) for spot in looped] == ["Ts9d3c", "AsKd7h"]
    assert table.groupby("point")["opponents"].first().tolist() == [1, 4, 1, 1, 4]
    assert table.groupby("point")["discard"].first()[[1, 2, 5]].tolist() == ["9d", "3c", "3c"]
    for point in (1, 3, 4):
        alone = ol.discard_values(**spots.iloc[point - 1, :3], opponents=1)
        rows = table.loc[point, alone.columns].reset_index(drop=True)
        assert_frame_equal(rows, alone, check_dtype=False)
