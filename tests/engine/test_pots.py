import pytest
import reference
from expected import cases
from hypothesis import given, settings
from hypothesis import strategies as st

import oddslib as ol
from oddslib._ext.histories.playback import Playback
from oddslib.cards.notation import CARD_NAMES, parse_cards
from oddslib.engine.rules import Rules, setup_for
from oddslib.histories.record import FOLD

# Only the highest card of a hand plays on it, so ties are common.
BOARD = "AcAdAhAs2c"
CARDS = CARD_NAMES[1:25]


def payouts(contributions, hands, board):
    """Everyone is all-in for a blind. A hand of None then folds, as a site may have it do."""
    setup = setup_for(Rules(), len(hands))._replace(blinds=contributions)
    folds = [(FOLD, seat, 0) for seat, hand in enumerate(hands) if hand is None]
    played = Playback(setup, contributions, 0, folds, True)
    won = played.winnings([parse_cards(hand) for hand in hands], [parse_cards(board)], 0)
    return [chips + back for chips, back in zip(won, played.returned, strict=True)]


@pytest.mark.parametrize("case", cases("pots"), ids=lambda case: str(case["contributions"]))
def test_payouts_match_the_reference_figures(case):
    assert payouts(case["contributions"], case["hands"], case["board"]) == case["payouts"]


@settings(max_examples=150)
@given(
    st.lists(st.tuples(st.integers(1, 12), st.booleans()), min_size=2, max_size=10),
    st.permutations(CARDS),
)
def test_payouts_match_paying_chip_by_chip(seats, cards):
    contributions = [chips for chips, _ in seats]
    # Whoever put in most had no bet to fold to.
    top = contributions.index(max(contributions))
    hands = [
        cards[2 * seat] + cards[2 * seat + 1] if stays or seat == top else None
        for seat, (_, stays) in enumerate(seats)
    ]
    strengths = [hand and ol.evaluate(hand + BOARD).strength for hand in hands]
    paid = payouts(contributions, hands, BOARD)
    assert paid == reference.payouts(contributions, strengths)
    assert sum(paid) == sum(contributions)
