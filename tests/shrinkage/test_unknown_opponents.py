"""Shrinkage equity and pot odds against skilled and random players."""

from collections import Counter
from itertools import combinations, product
from math import prod
from random import Random

import numpy as np
import pytest
import reference_shrinkage as plain
from expected import assert_within_error
from pandas.testing import assert_frame_equal
from reference import best_seats

import oddslib as ol
from oddslib.shrinkage.policies import policy_for

SPOT = {"board": "Kh8h7d2c", "dead": "3c"}


def every_deal(seats, deck):
    """Each way to give the unknown players their cards."""
    if not seats:
        return [()]
    first, *others = seats
    hands = (
        combinations(deck, 5 if first == "skilled" else 2) if isinstance(first, str) else [first]
    )
    return [
        (list(hand), *rest)
        for hand in hands
        for rest in every_deal(others, [card for card in deck if card not in hand])
    ]


def played_out(seats, board, deck):
    """Each seat's equity over every deal and board."""
    throws, shares = policy_for(len(seats)).discards, Counter()
    for hands in every_deal(seats, deck):
        left = set(deck).difference(*hands)
        for whole in plain.whole_boards(board, sorted(left)):
            for ending in product(*(plain.final_pairs(throws, h, whole).items() for h in hands)):
                pairs, chances = zip(*ending, strict=True)
                won = best_seats(
                    {i: plain.ranked(frozenset(p + whole)) for i, p in enumerate(pairs)}
                )
                shares.update(dict.fromkeys(won, prod(chances) / len(won)))
    return [shares[seat] / shares.total() for seat in range(len(seats))]


@pytest.mark.parametrize(
    ("kinds", "shown", "live"),
    [
        ((5, "skilled"), 0, 10),
        (("random", 4), 0, 7),
        (("skilled", 4), 3, 8),
        ((3, "random", 4), 3, 6),
        (("random", "skilled", 3), 4, 8),
        ((2, "skilled", "skilled"), 5, 10),
        (("skilled", "random"), 5, 9),
    ],
)
def test_sampling_matches_playing_out_every_deal(kinds, shown, live):
    cards = iter(Random(live + shown).sample(range(20, 52), 32))
    *seats, board, deck = (
        size if isinstance(size, str) else [next(cards) for _ in range(size)]
        for size in (*kinds, shown, live)
    )
    dead = sorted(set(range(52)).difference(board, deck, *seats))
    result = ol.shrinkage_equity(seats, board=board, dead=dead, trials=40_000, seed=1)
    for row, expected in zip(result.itertuples(), played_out(seats, board, deck), strict=True):
        assert_within_error(row.equity, row.stderr, expected)


def test_known_hands_can_be_sampled_and_are_otherwise_exact():
    hands, board = ["AsKd7h", "AhKc7c9d", "9h6h5s4s"], "Kh8h7d"
    exact = ol.shrinkage_equity(hands, board=board, trials=10)
    sampled = ol.shrinkage_equity(hands, board=board, method="sample", trials=40_000, seed=1)
    assert (exact["method"][0], sampled["method"][0]) == ("exact", "sample")
    for column, error in [("equity", "stderr"), ("win", "win_stderr"), ("tie", "tie_stderr")]:
        for found, stderr, truth in zip(
            sampled[column], sampled[error], exact[column], strict=True
        ):
            assert_within_error(found, stderr, truth)


def test_intervals_cover_the_exact_value_of_the_same_keep():
    values = ol.discard_values("KsQd3c", board=SPOT["board"]).set_index("discard")["value"]
    rows = [
        ol.shrinkage_equity(["KsQd", "skilled"], **SPOT, trials=300, seed=seed).iloc[0]
        for seed in range(300)
    ]
    assert 0.91 < np.mean([row.ci_low <= values["3c"] <= row.ci_high for row in rows]) < 0.99


def test_a_precision_gives_one_answer_on_any_number_of_threads():
    hands = ["Skilled", "AsKd7h4c2s", "random"]
    one, three = (ol.shrinkage_equity(hands, precision=0.002, seed=1, threads=n) for n in (1, 3))
    assert_frame_equal(one, three, check_exact=True)
    assert one["hand"].tolist() == ["skilled", "AsKd7h4c2s", "random"]
    assert one["stderr"].max() <= 0.002
    assert one["equity"].sum() == pytest.approx(1)


@pytest.mark.parametrize(
    ("hands", "options", "message"),
    [
        (["KsQd", "skiled"], {}, "Did you mean 'skilled'"),
        (["KsQd", "QQ+"], {}, "their cards, 'skilled' or 'random'"),
        (["KsQd", "skilled"], {"method": "exact"}, "no exact answer"),
        (["KsQd", *["skilled"] * 7], {"dead": range(4, 15)}, "too few"),
        (["KsQd", "skilled"], {"board": ""}, "has 5 or 4 cards"),
        (["KsQd", "skilled"], {"trials": 0}, "trials"),
    ],
)
def test_bad_opponents_are_refused(hands, options, message):
    with pytest.raises(ol.InputError, match=message):
        ol.shrinkage_equity(hands, **SPOT | options)


@pytest.mark.parametrize(
    ("hands", "options"),
    [
        (["KsQd", "skilled", "skilled"], {}),
        (["KsQd4s", "AhJh9c"], {}),
        (["KsQd4s", "random"], {}),
        (["KsQd", "random"], {"game": "shrinkage"}),
    ],
)
def test_pot_odds_takes_shrinkage_hands(hands, options):
    equity = ol.shrinkage_equity(hands, **SPOT, trials=2000, seed=1).iloc[0]
    call = ol.pot_odds(100, 50, hands=hands, **SPOT, **options, trials=2000, seed=1).iloc[0]
    assert (call["equity"], call["method"]) == (equity["equity"], equity["method"])
    assert call["call_value"] == pytest.approx(200 * equity["equity"] - 50)
    assert call["stderr"] == pytest.approx(200 * equity["stderr"])


def test_pot_odds_reads_as_holdem_whatever_can_be():
    hands = ["KsQd", "AsAd QhQc"]
    call = ol.pot_odds(100, 50, hands=hands, board="Kh8h7d")
    assert call["equity"][0] == ol.equity(hands, board="Kh8h7d")["equity"][0]
    with pytest.raises(ol.InputError, match="skilled"):
        ol.pot_odds(100, 50, hands=["KsQd", "skilled"], **SPOT, game="holdem")
