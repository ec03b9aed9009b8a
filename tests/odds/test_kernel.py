from itertools import combinations, combinations_with_replacement

import numpy as np
import pytest
from pandas.testing import assert_frame_equal

import oddslib as ol
from oddslib._ext.cards.evaluator import fill_strengths
from oddslib._ext.cards.vector_kernel import BUILDS, fill_in_blocks
from oddslib._ext.odds import sampled
from oddslib.odds.dealing import plan_dealing
from oddslib.odds.spots import Spot

TABLES = [
    (["AsKs", "random"], "", ""),
    (["random", "QdQc", "random", "7h6h"], "Qs7s2d", "2c3c"),
    (["AsKs", "AhKh", "random"], "Qs7s2d9h", ""),
    (["2c3d", "random", "random"], "AsKsQsJs9d", ""),
    (["random"] * 10, "", ""),
    (["QQ+,AKs:0.5", "random", "7h6h", "15%"], "Qs7s2d", "2c"),
    (["QQ+,AKs"] * 6, "", ""),
    (["15%", "TT+"], "Qs7s2d9h", ""),
]


@pytest.fixture(scope="module")
def hands():
    """Every seven ranks with no flush, every flush in each suit, and random hands."""
    rng = np.random.default_rng(1)
    ranks = np.array(list(combinations_with_replacement(range(13), 7)))
    ranks = ranks[(ranks[:, :3] != ranks[:, 4:]).all(axis=1)]
    blocks = [4 * ranks + np.arange(7) % 4]
    for size in (5, 6, 7):
        flushes = 4 * np.array(list(combinations(range(13), size)))
        others = 4 * rng.integers(13, size=(len(flushes), 7 - size))
        for suit in range(4):
            blocks.append(
                np.hstack([flushes + suit, others + (suit + 1 + np.arange(7 - size)) % 4])
            )
    blocks.append(rng.permuted(np.tile(np.arange(52, dtype=np.uint8), (100_000, 1)), axis=1)[:, :7])
    return np.ascontiguousarray(rng.permuted(np.vstack(blocks), axis=1), np.uint8)


def by_tables(hands):
    strengths = np.empty(len(hands), np.uint16)
    assert fill_strengths(hands, strengths) == len(hands)
    return strengths


@pytest.mark.parametrize("dtype", ["uint8", "int32", "int64"])
def test_the_vector_evaluator_gives_the_strengths_that_tables_do(hands, build, dtype):
    truth, found = by_tables(hands), np.zeros(len(hands), np.uint16)
    done = fill_in_blocks(hands.astype(dtype), found, build)
    assert len(hands) - 256 <= done < len(hands)
    assert len(set(truth[:done])) == 4824
    np.testing.assert_array_equal(found[:done], truth[:done])


@pytest.mark.parametrize("count", [256, 257, 512, 513, 700])
def test_rows_beyond_the_last_block_are_evaluated_too(hands, build, count):
    np.testing.assert_array_equal(ol.evaluate_many(hands[:count].copy()), by_tables(hands[:count]))


def test_a_bad_card_is_found_in_any_place_of_a_block(hands, build):
    def refuses(dtype, row, place, card):
        spoiled = hands[:600].astype(dtype)
        spoiled[row, place] = card
        with pytest.raises(ol.InputError, match=f"row {row}"):
            ol.evaluate_many(spoiled)

    for row, (one, other) in enumerate(combinations(range(7), 2), 250):
        refuses("uint8", row, one, hands[row, other])
    for place in range(7):
        for dtype, card in [("uint8", 52), ("uint8", 255), ("int32", -1), ("int64", 2**40)]:
            refuses(dtype, 300, place, card)


@pytest.mark.parametrize(
    ("players", "board"), [(["AsKs", "random"], ""), (["7h6h", "QQ+,AK", "random"], "Kh8h2c")]
)
def test_trials_that_share_decks_vary_as_independent_ones_do(players, board):
    dealer = plan_dealing(Spot.read(players, board, ""), 0).dealer
    streams = (sampled.TrialStream(dealer, seed, BUILDS[0]) for seed in range(2000))
    wins = np.array([stream.by_seat(4096, 1)[0, 1] for stream in streams])
    assert wins.var() / (wins.mean() * (1 - wins.mean() / 4096)) == pytest.approx(1, abs=0.1)


def test_the_portable_build_is_always_there():
    assert "portable" in BUILDS


@pytest.mark.parametrize(("players", "board", "dead"), TABLES)
def test_one_seed_gives_one_answer_on_every_build(players, board, dead, build, monkeypatch):
    options = {"board": board, "dead": dead, "trials": 500_001, "seed": 7}
    result = ol.equity(players, **options)
    monkeypatch.delenv("ODDSLIB_KERNEL")
    assert_frame_equal(result, ol.equity(players, **options), check_exact=True)


def test_the_build_that_is_asked_for_is_used(build, monkeypatch):
    used, showdowns = set(), sampled.TrialStream

    def watched(dealer, seed, name):
        used.add(name)
        return showdowns(dealer, seed, name)

    monkeypatch.setattr(sampled, "TrialStream", watched)
    ol.equity(["AsKs", "random"], trials=10, seed=1)
    assert used == {build}


@pytest.mark.parametrize("trials", [1, 15, 16, 17, 33, 1023, 1025, 65_537])
def test_each_trial_pays_one_pot_however_the_lanes_are_filled(trials, build):
    result = ol.equity(["AsKs", "random", "random"], trials=trials, seed=1)
    assert (result["trials"] == trials).all()
    assert result["equity"].sum() == pytest.approx(1, abs=1e-12)


def test_an_unknown_build_is_refused(monkeypatch):
    monkeypatch.setenv("ODDSLIB_KERNEL", "abacus")
    with pytest.raises(ol.InputError, match=r"ODDSLIB_KERNEL.*'portable'.*'abacus'"):
        ol.equity(["AsKs", "random"], trials=10)
