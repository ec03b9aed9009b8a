from itertools import combinations, combinations_with_replacement

import numpy as np
import pytest
from pandas.testing import assert_frame_equal

import oddslib as ol
from oddslib._ext.odds import sampled

TABLES = [
    (["AsKs", "random"], "", ""),
    (["random", "QdQc", "random", "7h6h"], "Qs7s2d", "2c3c"),
    (["AsKs", "AhKh", "random"], "Qs7s2d9h", ""),
    (["2c3d", "random", "random"], "AsKsQsJs9d", ""),
    (["random"] * 10, "", ""),
    (["QQ+,AKs:0.5", "random", "7h6h", "15%"], "Qs7s2d", "2c"),
    (["QQ+,AKs"] * 6, "", ""),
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


def test_vector_keys_order_and_tie_hands_as_strengths_do(hands, build):
    strengths, by_strength = np.unique(ol.evaluate_many(hands), return_inverse=True)
    _, by_key = np.unique(sampled.keys(hands, build), return_inverse=True)
    assert len(strengths) == 4824
    np.testing.assert_array_equal(by_key, by_strength)


def test_a_part_filled_vector_gives_the_same_keys(hands, build):
    whole = sampled.keys(hands[:128], build)
    for count in range(70):
        np.testing.assert_array_equal(sampled.keys(hands[:count].copy(), build), whole[:count])


def test_the_portable_build_is_always_there():
    assert "portable" in sampled.BUILDS


@pytest.mark.parametrize(("players", "board", "dead"), TABLES)
def test_one_seed_gives_one_answer_on_every_build(players, board, dead, build, monkeypatch):
    options = {"board": board, "dead": dead, "trials": 70_001, "seed": 7}
    result = ol.equity(players, **options)
    monkeypatch.delenv("ODDSLIB_KERNEL")
    assert_frame_equal(result, ol.equity(players, **options), check_exact=True)


def test_the_build_that_is_asked_for_is_used(build, monkeypatch):
    used, showdowns = set(), sampled.Showdowns

    def watched(dealer, seed, name):
        used.add(name)
        return showdowns(dealer, seed, name)

    monkeypatch.setattr(sampled, "Showdowns", watched)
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
