"""Whole ranges on a board: reading them, and card removal between them."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from oddslib._ext.solving.skilled_range import deals_by_discard
from oddslib.cards.combos import COMBOS, avoiding
from oddslib.cards.notation import Cards, card_text
from oddslib.cards.ranges import labelled_weights, named_ranges
from oddslib.errors import InputError, is_list, quoted
from oddslib.montecarlo.intervals import Floats
from oddslib.shrinkage.policies import policy_for

SKILLED = "skilled"
# For each card, the 51 combos that hold it.
_HOLDING = np.array([np.flatnonzero(np.equal(COMBOS, card).any(axis=1)) for card in range(52)])
_HIGH, _LOW = COMBOS.T.astype(np.intp)


def unblocked_reach(reach: Floats) -> Floats:
    """For each of COMBOS, which are the last axis, the total of those that share no card with it.

    >>> int(unblocked_reach(np.ones(1326))[0])
    1225
    """
    by_card = reach.take(_HOLDING, axis=-1).sum(axis=-1)
    total = reach.sum(axis=-1, keepdims=True)
    left = total - by_card.take(_HIGH, axis=-1) - by_card.take(_LOW, axis=-1) + reach
    # What is left of a total that cancels is only rounding.
    return np.where(left > 1e-14 * total, left, 0.0)


def deals_of(weights: Floats) -> float:
    """The total weight of the pairs of hands that two ranges can hold."""
    return float((weights[0] * unblocked_reach(weights[1])).sum())


def ratio(top: Floats, bottom: Floats, otherwise: float = np.nan) -> Floats:
    return np.asarray(
        np.divide(top, bottom, out=np.full(top.shape, float(otherwise)), where=bottom > 0)
    )


def read_ranges(ranges: object, board: Cards, players: int) -> tuple[list[str], Floats]:
    """What results call two ranges, and their weights once the board's cards are removed."""
    given = named_ranges(ranges)
    if not is_list(given) or len(given) != 2:
        raise InputError(
            f"Give two ranges, the first to act and then the second, not {quoted(ranges)}.",
            argument="ranges",
        )
    labels, weights = zip(*(_read_range(each, board, players) for each in given), strict=True)
    return list(labels), checked_weights(labels, np.array(weights), board)


def checked_weights(labels: Sequence[str], weights: Floats, board: Cards) -> Floats:
    left: Floats = weights * avoiding(board)
    for label, own in zip(labels, left, strict=True):
        if not own.any():
            raise InputError(
                f"Every hand of the range {quoted(label)} has a card of the board "
                f"{card_text(board)!r}, so there is no deal. Widen the range or change the board.",
                argument="ranges",
            )
    if not can_be_dealt(left).any():
        raise InputError(
            f"Every hand of the range {quoted(labels[0])} shares a card with every hand of "
            f"{quoted(labels[1])} on this board, so there is no deal. Widen one of them.",
            argument="ranges",
        )
    return left


def can_be_dealt(weights: Floats) -> NDArray[np.bool_]:
    """Which hands of two ranges leave the other range a hand."""
    held = weights > 0
    return np.asarray(held & (unblocked_reach(held[::-1].astype(np.float64)) > 0))


def scaled_reaches(weights: Floats) -> Floats:
    """Each range's hands that can be dealt, with a largest weight of 1 to suit single precision."""
    useful = weights * can_be_dealt(weights)
    largest = useful.max(axis=1, keepdims=True)
    return np.asarray(useful / np.where(largest > 0, largest, 1))


def _read_range(hands: object, board: Cards, players: int) -> tuple[str, Floats]:
    if not (isinstance(hands, str) and hands.strip().lower() == SKILLED):
        return labelled_weights(hands)
    if len(board) < 4:
        raise InputError(
            "A 'skilled' range needs a board of four or five cards, as Shrinkage players still "
            "have a card to discard on the flop. Add the turn.",
            argument="board",
        )
    deals = deals_by_discard(policy_for(players), board)[_HIGH, _LOW].sum(axis=1)
    return SKILLED, deals / deals.max()
