"""The compiled Omaha modules check their own input. A crash here ends the test process."""

import numpy as np
import pytest
from garbage import assert_survives_garbage

from oddslib._ext.cards.omaha_hands import HandList, matching_hands
from oddslib._ext.cards.vector_kernel import BUILDS, fill_omaha_strengths
from oddslib._ext.odds.known_hands import KnownSpots
from oddslib._ext.odds.omaha_dealer import OmahaDealer
from oddslib._ext.odds.omaha_exact import enumerate_hands
from oddslib._ext.odds.omaha_spot import OmahaSpot
from oddslib._ext.odds.sampled import TrialStream

LEVELS = (np.arange(270_725) % 9001 == 0).view(np.uint8)
HANDS = HandList(LEVELS, [1], 4, [])


def played(seats, hand_size, qualifier, board, dead, boards, by):
    stream = TrialStream(
        OmahaDealer(OmahaSpot(seats, hand_size, qualifier, board, dead)), 1, BUILDS[0]
    )
    return (
        stream.by_seat(9, boards),
        stream.in_clusters(9, boards, by),
        stream.first_seat(9, "card"),
    )


def known_spots(hands, qualifier):
    return KnownSpots(
        hands, *[np.array([[20, 25, 30]], np.uint8)[:, :n] for n in (3, 0)], qualifier
    ).enumerate(BUILDS[0])


CALLS = {
    "played": (played, [[[0, 1, 2, 3], HANDS, None], 4, 8, [20, 25, 30], [31], 2, "card"]),
    "enumerate_hands": (
        enumerate_hands,
        [OmahaSpot([[0, 1, 2, 3], HANDS], 4, 8, [20, 25, 30, 35], []), [(0, 1), (2, 9)], BUILDS[0]],
    ),
    "HandList": (lambda *given: HandList(*given).certain_cards(), [LEVELS, [1], 4, [5]]),
    "matching_hands": (matching_hands, [np.array([[15, 255]], np.uint64), 4]),
    "fill_omaha_strengths": (
        fill_omaha_strengths,
        [np.arange(9, dtype=np.uint8)[None], 4, 8, np.zeros((1, 2), np.uint16), BUILDS[0]],
    ),
    "known_spots": (known_spots, [np.arange(8, dtype=np.uint8).reshape(1, 2, 4), 8]),
}


@pytest.mark.parametrize(("function", "arguments"), CALLS.values(), ids=list(CALLS))
def test_the_native_code_survives_garbage(function, arguments):
    assert_survives_garbage(function, arguments)
