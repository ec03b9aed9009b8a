import numpy as np
import pandas as pd
import pytest
from expected import assert_within_error
from pandas.testing import assert_frame_equal

import oddslib as ol
from oddslib.cards.notation import card_text
from oddslib.odds import batches
from oddslib.odds.exact import plan_exact
from oddslib.odds.shares import Shares
from oddslib.odds.spots import Spot

PLAYERS = [f"player{number}" for number in range(1, 11)]


def random_spots(count):
    """Decks of two suits bring flushes, and those of few ranks bring full houses and ties."""
    rng = np.random.default_rng(1)
    for _ in range(count):
        deck = rng.permutation(
            [range(52), range(0, 52, 2), range(24, 52)][rng.integers(3)]
        ).tolist()
        seats, shown = rng.choice([2, 2, 3, 6, 10]), rng.choice([0, 3, 3, 4, 5])
        hands = [deck[2 * seat : 2 * seat + 2] for seat in range(seats)]
        yield hands, deck[20 : 20 + shown], deck[25 : 25 + rng.integers(3)]


def as_frame(spots):
    return pd.DataFrame(
        dict(zip(PLAYERS, map(card_text, hands), strict=False))
        | {"board": card_text(board), "dead": card_text(dead)}
        for hands, board, dead in spots
    )


SPOTS = list(random_spots(150))


def test_known_hands_agree_with_the_enumeration_for_ranges():
    result = ol.equity_many(as_frame(SPOTS))
    for (hands, board, dead), row in zip(SPOTS, result.to_numpy(), strict=True):
        listed = plan_exact(Spot.read(hands, board, dead)).parts[0]()
        truth = Shares.of_enumeration(listed[: len(hands)])
        gaps = [np.nan] * (10 - len(hands))
        np.testing.assert_array_equal(row[:10].astype(float), [*truth.equity.value, *gaps])
        np.testing.assert_array_equal(row[10:20].astype(float), [0] * len(hands) + gaps)
        assert row[20:].tolist() == [truth.trials[0], "exact"]


def test_the_columns_for_spot_tables_are_those_of_equity():
    frame = as_frame(SPOTS[:30]).fillna("")
    frame.loc[3, "player1"], frame.loc[4, "board"] = "QQ+", "As"
    players = [frame[name].tolist() for name in PLAYERS]
    batch = batches.SpotBatch.of_columns(players, list(frame["board"]), list(frame["dead"]))
    rows, columns = batch.equity_columns()
    kept = [spot for row, spot in enumerate(SPOTS[:30]) if row not in (3, 4)]
    each = [ol.equity(hands, board=board, dead=dead) for hands, board, dead in kept]
    assert_frame_equal(pd.DataFrame(columns), pd.concat(each, ignore_index=True), check_exact=True)
    assert set(range(30)) - set(rows) == {3, 4}


@pytest.mark.parametrize("dtype", ["int8", "int64", ">i4"])
def test_arrays_give_what_text_does(dtype):
    def padded(cards, size):
        return [*cards, *[-1] * (size - len(cards))]

    rows = [padded(np.ravel(h), 20) + padded(b, 5) + padded(d, 2) for h, b, d in SPOTS[:40]]
    cards = np.asfortranarray(rows, dtype)
    result = ol.equity_many(
        cards[:, :20].reshape(-1, 10, 2), board=cards[:, 20:25], dead=cards[:, 25:]
    )
    assert_frame_equal(result, ol.equity_many(as_frame(SPOTS[:40])), check_exact=True)


@pytest.mark.parametrize("board", [None, "", np.empty((1, 0), int), [[]]], ids=repr)
def test_arrays_with_no_board(board):
    result = ol.equity_many([[[51, 47], [41, 40]]], board=board)
    assert result["equity_1"][0] == ol.equity(["AsKs", "QdQc"])["equity"][0]


@pytest.mark.parametrize("dtype", [object, "string", "category"])
def test_cells_are_read_as_equity_reads_them(dtype):
    spots = pd.DataFrame(
        {
            "Player 1": ["AsKs", "A♠ K♠", "as, ks", None],
            "player_2": ["QdQc", "[Qd Qc]", " qd qc", "AsKs"],
            "PLAYER3": [None, "", " ", "QdQc"],
            "Board": ["Ts7s2d", "10s 7s 2d", "ts7s2d", "Ts7s2d"],
            "note": list("abcd"),
        },
        index=["w", "x", "x", "z"],
    ).astype(dtype)
    spots["dead"] = np.nan
    first, second = ol.equity(["AsKs", "QdQc"], board="Ts7s2d")["equity"]
    result = ol.equity_many(spots)
    assert result.index.equals(spots.index)
    expected = [[first, second, np.nan]] * 3 + [[np.nan, first, second]]
    np.testing.assert_array_equal(result.iloc[:, :3], expected)


RANGES = pd.DataFrame(
    {
        "player1": ["AsKs", ["As", "Ks"], ol.Range("QQ+,AKs:0.5"), "AsKs", "AsKs"],
        "player2": ["QdQc", "TT+", "TT+", "random", "random"],
        "player3": [None, None, None, "88-99", "88-99"],
    }
)


def exact_equities(board):
    rows = [
        [hand for hand in hands if hand is not None] for hands in RANGES.to_numpy(na_value=None)
    ]
    return [ol.equity(hands, board=board, method="exact")["equity"][0] for hands in rows]


def test_ranges_are_exact_where_equity_is():
    result = ol.equity_many(RANGES, board="Qs7s2d3c")
    assert result["equity_1"].tolist() == exact_equities("Qs7s2d3c")
    assert set(result["method"]) == {"exact"}


def test_sampled_spots_are_independent_and_the_same_however_they_are_run(monkeypatch):
    options = {"board": ["Qs7s2d3c"] * 5, "trials": 20_000, "seed": 1}
    result = ol.equity_many(RANGES, threads=1, **options)
    assert_within_error(result["equity_1"], result["equity_1_stderr"], exact_equities("Qs7s2d3c"))
    assert result["equity_1"][3] != result["equity_1"][4]
    assert result["trials"].tolist() == [20_000] * 5
    assert set(result["method"]) == {"sample"}
    assert_frame_equal(result, ol.equity_many(RANGES, threads=3, **options), check_exact=True)
    monkeypatch.setattr(batches, "_SHORT_SECONDS", 0)
    assert_frame_equal(result, ol.equity_many(RANGES, threads=3, **options), check_exact=True)


def test_no_spots_give_no_rows():
    assert ol.equity_many(RANGES[:0]).shape == (0, 8)
    assert ol.equity_many(np.empty((0, 2, 2), int)).shape == (0, 6)


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"player1": "QdKs"}, "Qd is in both"),
        ({"player1": "AsAs"}, "AsAs"),
        ({"player1": "As"}, "Player 1"),
        ({"player1": "AsKsQs"}, "Player 1"),
        ({"player1": "[]"}, "Player 1"),
        ({"player1": "As\ud800"}, "Player 1"),
        ({"player1": 22}, "Player 1"),
        ({"player1": None}, "Equity needs 2"),
        ({"player1": None, "player3": "AKx"}, "Player 3"),
        ({"board": "2c3c"}, "2 cards"),
        ({"board": "2c3c4c5c6c7c"}, "6 cards"),
        ({"board": "2c3c4"}, "not a card"),
        ({"dead": "Qc"}, "Qc is in both"),
        ({"dead": [*range(40), 42, 43, 44, 45]}, "too few"),
        ({"player1": "AA", "player2": "AA", "player3": "AA"}, "No deal"),
    ],
    ids=ascii,
)
@pytest.mark.parametrize("method", ["auto", "sample"])
def test_a_bad_row_is_named_by_its_index(cells, message, method):
    good = {"player1": "AsKs", "player2": "QdQc", "player3": None, "board": "", "dead": ""}
    spots = pd.DataFrame([good, good | cells], index=["first", "second"], dtype=object)
    with pytest.raises(ol.InputError, match=f"^Row 'second': .*{message}"):
        ol.equity_many(spots, method=method, precision=0.1)


HANDS = np.arange(8).reshape(2, 2, 2)


@pytest.mark.parametrize(
    ("spots", "options", "message"),
    [
        (RANGES[["player1"]], {}, "player1, player2"),
        (RANGES[["player1", "player3"]], {}, "player1, player2"),
        (RANGES.assign(Player1="AA"), {}, "two columns for player1"),
        (RANGES.assign(flop="2c3c4c"), {}, "flop but no board"),
        (RANGES.assign(board=""), {"board": "2c3c4c"}, "not both"),
        (RANGES, {"board": ["2c3c4c"]}, "1 row for 5 spots"),
        (RANGES, {"board": pd.Series("", range(1, 6))}, "same index"),
        (RANGES, {"dead": "As"}, r"Row 0: .* Also bad: rows 1, 3 and 4\."),
        ("AsKs", {}, "DataFrame"),
        (HANDS[0], {}, r"shape \(2, 2\)"),
        (HANDS[:, :1], {}, r"not \(2, 1, 2\)"),
        (HANDS / 1, {}, "float64"),
        ([[[1, 2], [3]]], {}, "differ in length"),
        (HANDS + 45, {}, "Row 1: 52 in spots"),
        (HANDS + 256, {}, "Row 0: 256 in spots"),
        (HANDS - 1, {}, "Row 0: -1 in spots"),
        (HANDS, {"board": [[9, 10, 11], [9, 10, 7]]}, "Row 1: 3s is in both"),
        (HANDS, {"board": [[9, 10, 11]]}, "1 row for 2 spots"),
        (HANDS, {"board": np.arange(10, 22).reshape(2, 6)}, r"not \(2, 6\)"),
    ],
)
def test_bad_input_is_refused(spots, options, message):
    with pytest.raises(ol.InputError, match=message):
        ol.equity_many(spots, **options)
