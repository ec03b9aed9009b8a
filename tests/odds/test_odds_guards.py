"""The compiled modules check their own input. A crash here ends the test process."""

import numpy as np
import pytest
from garbage import REFUSALS, assert_survives_garbage, replaced

from oddslib._ext.cards.hand_classes import classify
from oddslib._ext.cards.vector_kernel import BUILDS, fill_in_blocks
from oddslib._ext.odds.class_counts import count_classes
from oddslib._ext.odds.known_hands import KnownSpots, read_plain_cards

HANDS = np.array([[51, 50], [47, 43]], np.uint8)
FLOP, DEAD = np.array([[0, 5, 10]], np.uint8), np.array([[1]], np.uint8)
ROWS = np.tile(np.arange(7, dtype=np.uint8), (257, 1))


def known_spots(hands, boards, dead):
    spots = KnownSpots(hands, boards, dead)
    return spots.sound(), spots.enumerate(BUILDS[0])


CALLS = {
    "classify": (classify, [HANDS, [0, 5, 10], 3]),
    "fill_in_blocks": (fill_in_blocks, [ROWS, np.zeros(257, np.uint16), BUILDS[0]]),
    "count_on_flops": (count_classes, [HANDS[:1], [], list(range(1, 4))]),
    "count_by_the_river": (count_classes, [HANDS, [0, 5, 10], [1]]),
    "known_spots": (known_spots, [HANDS[None], FLOP, DEAD]),
    "read_plain_cards": (read_plain_cards, [["As Kd", None, "A", "AsKdQh"], 2]),
}


@pytest.mark.parametrize(("function", "arguments"), CALLS.values(), ids=list(CALLS))
def test_garbage_anywhere_is_answered_or_refused_and_leaves_no_damage(function, arguments):
    assert_survives_garbage(function, arguments)


@pytest.mark.parametrize(
    ("name", "at", "bad"),
    [
        ("classify", 0, HANDS + 1),
        ("classify", 0, HANDS[:, [0, 0]].copy()),
        ("classify", 1, [0, 5]),
        ("fill_in_blocks", 0, ROWS[:, :6].copy()),
        ("fill_in_blocks", 1, np.zeros(256, np.uint16)),
        ("fill_in_blocks", 2, "abacus"),
        ("count_on_flops", 1, [0, 5]),
        ("count_on_flops", 2, [52]),
        ("count_by_the_river", 2, [0]),
        ("known_spots", 0, np.zeros((1, 11, 2), np.uint8)),
        ("known_spots", 1, np.zeros((2, 3), np.uint8)),
        ("read_plain_cards", 1, 0),
    ],
)
def test_bad_arguments_are_refused(name, at, bad):
    function, arguments = CALLS[name]
    with pytest.raises(REFUSALS):
        function(*replaced(arguments, at, bad))


@pytest.mark.parametrize(
    ("at", "bad"),
    [(0, [[51, 50]]), (1, [0, 5]), (2, [51]), (2, np.setdiff1d(range(49), [0, 5, 10, 43, 47]))],
)
def test_a_spot_that_is_not_sound_has_no_answer(at, bad):
    parts = replaced([HANDS[None], FLOP, DEAD], at, np.array([bad], np.uint8))
    sound, (shares, _) = known_spots(*parts)
    assert not sound.any()
    assert np.isnan(shares).all()


def test_spots_of_arbitrary_bytes_are_answered_only_if_sound():
    cards = np.random.default_rng(1).choice([*range(54), *[255] * 9], (3000, 13)).astype(np.uint8)
    parts = cards[:, :6].reshape(-1, 3, 2), cards[:, 6:11], cards[:, 11:]
    sound, (shares, _) = known_spots(*map(np.ascontiguousarray, parts))
    assert 0 < sound.mean() < 1
    np.testing.assert_allclose(np.nansum(shares[0], axis=1), sound)
