"""Suits that make no difference, so that one card or flop can stand for several."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import permutations
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from oddslib.cards.card_sets import distinct_boards
from oddslib.cards.combos import COMBO_INDEX, COMBOS
from oddslib.cards.notation import Cards
from oddslib.montecarlo.intervals import Floats

# The suit that each suit becomes.
Swap: TypeAlias = tuple[int, ...]
NO_SWAP, *ALL_SWAPS = permutations(range(4))
DISTINCT_FLOPS = 1755


class NextCard(NamedTuple):
    card: int
    # How many cards it stands for.
    weight: float
    # The swaps that still change nothing once it is dealt.
    swaps: tuple[Swap, ...]


def swapped_card(card: int, swap: Swap) -> int:
    return card & ~3 | swap[card & 3]


@cache
def swapped_combos(swap: Swap) -> NDArray[np.intp]:
    """What each of COMBOS becomes."""
    cards = np.array([swapped_card(card, swap) for card in range(52)])
    return np.asarray(COMBO_INDEX[cards[COMBOS[:, 0]], cards[COMBOS[:, 1]]])


def swaps_keeping(cards: Iterable[int], swaps: Sequence[Swap] = ALL_SWAPS) -> tuple[Swap, ...]:
    """The swaps that leave this set of cards as it is."""
    kept = set(cards)
    return tuple(swap for swap in swaps if {swapped_card(card, swap) for card in kept} == kept)


def swaps_unseen(rows: Floats, swaps: Sequence[Swap] = ALL_SWAPS) -> tuple[Swap, ...]:
    """The swaps that leave some rows over COMBOS as they are."""
    return tuple(swap for swap in swaps if (rows[:, swapped_combos(swap)] == rows).all())


def next_cards(board: Cards, swaps: tuple[Swap, ...]) -> list[NextCard]:
    """The cards that can come, of which none is another but for a swap."""
    return [each for each in _distinct_cards(swaps) if each.card not in board]


@cache
def _distinct_cards(swaps: tuple[Swap, ...]) -> list[NextCard]:
    counts = Counter(min(swapped_card(x, swap) for swap in (NO_SWAP, *swaps)) for x in range(52))
    return [NextCard(card, count, swaps_keeping([card], swaps)) for card, count in counts.items()]


@cache
def first_twins(swaps: tuple[Swap, ...]) -> NDArray[np.intp]:
    """For each of COMBOS, the first that a swap can make of it."""
    return np.asarray(np.min([swapped_combos(swap) for swap in (NO_SWAP, *swaps)], axis=0))


@cache
def distinct_flops() -> tuple[tuple[Cards, int], ...]:
    """The flops that differ by more than their suits, each with how many it stands for."""
    return tuple((tuple(flop[::-1]), count) for flop, count in distinct_boards(3)[::-1])
