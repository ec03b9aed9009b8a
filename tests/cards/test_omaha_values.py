from itertools import combinations

import numpy as np
import pytest
import reference
import reference_omaha

import oddslib as ol

# Short decks bring flushes, full houses, quads, wheels and lows.
DECKS = [
    range(52),
    range(0, 52, 2),
    range(32, 48),
    [*range(20), *range(48, 52)],
    [*range(0, 52, 4), 1, 5, 9],
    [*range(32), *range(48, 52)],
]
LOWS = sorted((sorted(five, reverse=True) for five in combinations(range(1, 9), 5)), reverse=True)


def dealt(count, hand_size, board_size):
    rng = np.random.default_rng(hand_size * board_size)
    decks = [rng.permuted(np.tile(deck, (count, 1)), axis=1)[:, :11] for deck in DECKS]
    cards = np.vstack(decks)
    return cards[:, :hand_size], cards[:, hand_size : hand_size + board_size]


@pytest.mark.parametrize(("hand_size", "board_size"), [(4, 3), (4, 4), (4, 5), (5, 5), (6, 5)])
def test_strengths_are_the_best_of_two_and_three(hand_size, board_size, build):
    hands, boards = dealt(2000, hand_size, board_size)
    fives = reference_omaha.fives(range(hand_size), range(hand_size, hand_size + board_size))
    cards = np.hstack([hands, boards]).astype(np.uint8)
    best = np.max([ol.evaluate_many(cards[:, five]) for five in fives], axis=0)
    np.testing.assert_array_equal(ol.evaluate_many(hands, board=boards, game="omaha"), best)


@pytest.mark.parametrize(("hand_size", "board_size"), [(4, 5), (5, 3), (6, 4)])
def test_values_agree_with_the_plain_rules(hand_size, board_size):
    hands, boards = dealt(40, hand_size, board_size)
    strengths = ol.evaluate_many(hands, board=boards, game="omaha-hi-lo").tolist()
    for hand, board, both in zip(hands.tolist(), boards.tolist(), strengths, strict=True):
        value, low = (
            ol.evaluate(hand, board=board, game="omaha-hi-lo"),
            reference_omaha.low(hand, board),
        )
        assert [value.strength, value.low_strength] == both
        assert value.low_strength == (LOWS.index(low) + 1 if low else 0)
        five = reference.cards("".join(value.best_five))
        assert reference.rank(five) == reference_omaha.high(hand, board)
        assert len({*five} & {*hand}) == 2
        if low:
            assert ["A2345678".index(card[0]) + 1 for card in value.low] == low
            assert len({*reference.cards("".join(value.low))} & {*hand}) == 2
        else:
            assert value.low is None


def test_a_hold_em_hand_may_have_its_board_beside_it():
    assert ol.evaluate("AsKs", board="QsJsTs").description == "royal flush"
    assert ol.evaluate_many([[51, 47]], board=[43, 39, 35]).tolist() == [7462]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ol.evaluate("AsKsQsJsTs", game="omaha"), "a board of 3, 4 or 5"),
        (lambda: ol.evaluate("AsKs", board="QsJsTs", game="omaha"), "2 cards"),
        (lambda: ol.evaluate("AsKs2c3c", board="QsJsTs"), "For Omaha"),
        (lambda: ol.evaluate("AsKs2c3c", board="AsJsTs", game="omaha"), "As is in both"),
        (lambda: ol.evaluate_many([range(9)], game="omaha"), "a board beside them"),
        (lambda: ol.evaluate_many([range(4)], board=[4, 5], game="omaha"), "boards have shape"),
        (lambda: ol.evaluate_many([range(4)], board=[4, 5, 3], game="omaha"), "twice in row 0"),
        (lambda: ol.evaluate_many([range(4)], board=[4, 5, 261], game="omaha"), "not a card"),
        (lambda: ol.evaluate_many([range(4)], board=[4, 5, -1], game="omaha"), "not a card"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ol.InputError, match=message):
        call()
