from itertools import combinations_with_replacement
from math import comb

import numpy as np
import pytest
import reference
from expected import cases
from hypothesis import given
from hypothesis import strategies as st

import oddslib as ol
from oddslib.cards.hand_values import category_of

ROYAL = [51, 47, 43, 39, 35]


def all_subsets(size):
    """Every set of `size` cards. The sets of cards below n are the first comb(n, size) rows."""
    rows = np.zeros((1, 0), np.uint8)
    for held in range(size):
        counts = [comb(top, held) for top in range(52)]
        tops = np.repeat(np.arange(52, dtype=np.uint8), counts)
        rows = np.column_stack([np.concatenate([rows[:count] for count in counts]), tops])
    return rows


def count_strengths(size):
    lowest = all_subsets(5)
    block = np.zeros((len(lowest), size), np.uint8)
    block[:, :5] = lowest
    counts = np.zeros(7463, np.int64)
    for highest in all_subsets(size - 5).tolist():
        hands = block[: comb(min(highest, default=52), 5)]
        for column, card in enumerate(highest, 5):
            hands[:, column] = card
        counts += np.bincount(ol.evaluate_many(hands), minlength=len(counts))
    return counts


@pytest.mark.parametrize("case", cases("hand_frequencies"), ids=lambda case: str(case["cards"]))
def test_all_hands_have_the_published_frequencies(case):
    counts = count_strengths(case["cards"])
    by_category = dict.fromkeys(case["counts"], 0)
    for strength in np.flatnonzero(counts):
        by_category[category_of(strength).replace(" ", "_")] += counts[strength]
    assert counts[0] == 0
    assert counts.sum() == case["total"]
    assert np.count_nonzero(counts) == case["distinct_classes"]
    assert by_category == case["counts"]


@pytest.fixture(scope="module")
def classes():
    """A five-card hand of each value, by its reference rank, weakest first."""
    hands = []
    for ranks in combinations_with_replacement(range(13), 5):
        if len(set(ranks)) > 1:
            hands.append([4 * rank + place % 4 for place, rank in enumerate(ranks)])
        if len(set(ranks)) == 5:
            hands.append([4 * rank for rank in ranks])
    return dict(sorted((reference.rank(hand), hand) for hand in hands))


def test_strengths_number_every_class_in_the_reference_order(classes):
    assert ol.evaluate_many(list(classes.values())).tolist() == list(range(1, 7463))
    assert [category_of(strength) for strength in range(1, 7463)] == [
        reference.CATEGORIES[category] for category, _ in classes
    ]


@pytest.mark.parametrize("size", [5, 6, 7])
@pytest.mark.parametrize(
    "deck",
    [range(52), range(0, 52, 2), range(32, 52), [*range(20), *range(48, 52)]],
    ids=["whole deck", "two suits", "ten to ace", "ace to six"],
)
def test_a_hand_is_worth_its_best_five(classes, deck, size):
    strength_of = {rank: strength for strength, rank in enumerate(classes, 1)}
    hands = np.random.default_rng(size).permuted(np.tile(deck, (400, 1)), axis=1)[:, :size]
    expected = [strength_of[reference.rank(hand)] for hand in hands.tolist()]
    assert ol.evaluate_many(hands).tolist() == expected


@given(st.lists(st.integers(0, 51), min_size=5, max_size=7, unique=True))
def test_the_best_five_are_held_and_make_the_hand(held):
    value = ol.evaluate(reference.text(held))
    five = reference.cards("".join(value.best_five))
    assert len(set(five) & set(held)) == 5
    assert reference.rank(five) == reference.rank(held)
    assert value.category == reference.CATEGORIES[reference.rank(held)[0]]
    assert value.strength == ol.evaluate_many([held])[0]


@pytest.mark.parametrize("case", cases("showdowns"), ids=lambda case: case["board"])
def test_showdowns(case):
    a, b = (ol.evaluate(case[player] + case["board"]) for player in "ab")
    assert {"a": a > b, "b": a < b, "tie": a == b} == {
        outcome: outcome == case["winner"] for outcome in ("a", "b", "tie")
    }


@pytest.mark.parametrize(
    ("hand", "description", "ranks"),
    [
        ("2c9dKh4s7c3dJh", "king high", "KJ974"),
        ("6c6dAh4s9c", "pair of sixes", "66A94"),
        ("4c4d9h9sKcKd2h", "two pair, kings and nines", "KK994"),
        ("2c2d2hAsKc", "three twos", "222AK"),
        ("Ac2d3h4s5cKd", "five-high straight", "5432A"),
        ("Ac2d3h4s5c6d", "six-high straight", "65432"),
        ("2h5h9hJhQh3hAs", "queen-high flush", "QJ953"),
        ("7c7d7hKsKcKd2h", "full house, kings full of sevens", "KKK77"),
        ("3c3d3h3sQcQdAh", "four threes", "3333A"),
        ("As2s3s4s5s6d", "five-high straight flush", "5432A"),
        ("AsKsQsJsTs9s8s", "royal flush", "AKQJT"),
    ],
)
def test_hands_are_described_in_words(hand, description, ranks):
    value = ol.evaluate(hand)
    assert value.description == description
    assert "".join(card[0] for card in value.best_five) == ranks


@pytest.mark.parametrize("dtype", ["u1", "i1", "i2", "u2", "i4", ">i4", "u4", "i8", "u8"])
def test_any_integer_type_and_layout_gives_the_same_strengths(dtype):
    deck = np.tile(np.arange(52, dtype=np.uint8), (500, 1))
    hands = np.tile(np.random.default_rng(1).permuted(deck, axis=1)[:, :7], (40, 1))
    expected = ol.evaluate_many(hands)
    typed = hands.astype(dtype)
    typed.flags.writeable = False
    np.testing.assert_array_equal(ol.evaluate_many(typed), expected)
    np.testing.assert_array_equal(ol.evaluate_many(np.asfortranarray(typed)), expected)
    np.testing.assert_array_equal(ol.evaluate_many(typed[::-3]), expected[::-3])


def test_no_hands_have_no_strengths():
    assert ol.evaluate_many(np.zeros((0, 7), int)).shape == (0,)


@pytest.mark.parametrize("hand", ["", "AsKsQsJs", "AsKsQsJsTs9s8s7s"])
def test_a_hand_has_five_to_seven_cards(hand):
    with pytest.raises(ol.InputError, match=f"'{hand}'.*5, 6 or 7"):
        ol.evaluate(hand)


@pytest.mark.parametrize(
    "hands",
    [None, "AsKsQsJsTs", ROYAL, [ROYAL[:4]], [[*ROYAL, 0, 1, 2]], [ROYAL, ROYAL[:4]], [[ROYAL]]],
    ids=repr,
)
def test_an_array_of_the_wrong_shape_is_refused(hands):
    with pytest.raises(ol.InputError, match="row"):
        ol.evaluate_many(hands)


@pytest.mark.parametrize("dtype", [float, bool, str, object])
def test_an_array_of_the_wrong_type_is_refused(dtype):
    with pytest.raises(ol.InputError, match="integers"):
        ol.evaluate_many(np.array([ROYAL]).astype(dtype))


@pytest.mark.parametrize(
    ("card", "dtype"),
    [(52, "u1"), (-1, "i1"), (256, "i2"), (-1, "i4"), (2**32, "i8"), (2**63, "u8"), (51, "u1")],
)
def test_the_row_with_a_bad_or_repeated_card_is_named(card, dtype):
    hands = np.tile(np.array(ROYAL, dtype), (20_000, 1))
    hands[19_000, 4] = card
    with pytest.raises(ol.InputError, match="row 19000"):
        ol.evaluate_many(hands)
