from random import Random

import pytest
import reference_shrinkage as plain
from pandas.testing import assert_frame_equal

import oddslib as ol
from oddslib.shrinkage.policies import policy_for


@pytest.mark.parametrize(
    ("sizes", "shown"),
    [
        ((5, 5), 0),
        ((4, 5, 5), 0),
        ((4, 4), 3),
        ((3, 4, 3, 4), 3),
        ((3, 2), 4),
        ((3,) * 8, 4),
        ((2, 2, 2), 5),
    ],
)
@pytest.mark.parametrize("deck", [range(52), range(12, 52)], ids=["whole", "ten ranks"])
def test_equity_matches_playing_out_every_board(sizes, shown, deck):
    cards = iter(Random(len(sizes)).sample(deck, len(deck)))
    *hands, board, left = ([next(cards) for _ in range(size)] for size in (*sizes, shown, 7))
    dead = sorted(set(range(52)).difference(board, left, *hands))
    result = ol.shrinkage_equity(hands, board=board, dead=dead)
    expected = plain.equity(policy_for(len(hands)).discards, hands, board, left)
    for column, values in expected.items():
        assert result[column].tolist() == pytest.approx(values, abs=1e-9)


def test_two_cards_each_is_holdem():
    hands, board = ["AsKs", "QdQc", "9s8s"], "Qs7s2d6h"
    columns = ["hand", "equity", "win", "tie", "stderr", "method"]
    assert_frame_equal(
        ol.shrinkage_equity(hands, board=board)[columns], ol.equity(hands, board=board)[columns]
    )


def test_hands_that_mirror_each_other_share_the_pot_whatever_their_ties():
    result = ol.shrinkage_equity(["AsAh7s7h", "AdAc7d7c"], board="KsKd2h", dead="2c")
    mirrored = ol.shrinkage_equity(["AdAc7d7c", "AsAh7s7h"], board="KsKd2c", dead="2h")
    assert result["equity"].tolist() == pytest.approx(mirrored["equity"].tolist())
    assert result["equity"].sum() == pytest.approx(1)


def test_a_player_does_not_see_that_the_draw_is_the_only_hope():
    # Top pair is the right keep against an unknown hand, and cannot beat this one.
    result = ol.shrinkage_equity(["8h7hKc", "KsKd"], board="Kh6h5c2d")
    assert result["equity"].tolist() == [0, 1]


def test_the_deal_gives_the_same_answer_on_any_number_of_threads():
    hands, dead = ["AsKd7h7c7s", "QhQc9d8dTc"], range(20)
    one, three = (ol.shrinkage_equity(hands, dead=dead, threads=n) for n in (1, 3))
    assert_frame_equal(one, three, check_exact=True)


@pytest.mark.parametrize(
    ("hands", "options", "message"),
    [
        ("AsKd7h4c2s", {}, "as a list"),
        (["AsKd7h4c2s"], {}, "not 1"),
        ([range(5 * i, 5 * i + 5) for i in range(9)], {}, "not 9"),
        (["AsKd7h4c2s", "QhQc9d"], {}, "player 2's hand 'QhQc9d' has 3"),
        (["AsKd7h4c2s", "QhQc9d"], {"board": "Kh8h7d"}, "player 1's hand 'AsKd7h4c2s' has 5"),
        (["AsKd7h", "QhQc"], {"board": "Kh8h7d2c3c"}, "'AsKd7h' has 3"),
        (["AsKd7h4c", "AsQc9d8d"], {}, "As is in both"),
        (["AsKd7h4c", "QhQc9d8d"], {"board": "Kh8h"}, "board"),
        (["AsAhAdAc", "KsKhKdKc"], {"dead": range(40)}, "too few"),
    ],
)
def test_bad_input_is_refused(hands, options, message):
    with pytest.raises(ol.InputError, match=message):
        ol.shrinkage_equity(hands, **options)
