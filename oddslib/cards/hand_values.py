"""What five to seven cards are worth."""

from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass, field
from itertools import combinations

import numpy as np
from numpy.typing import ArrayLike, NDArray

from oddslib._ext.cards.evaluator import CATEGORY_FLOORS, fill_strengths
from oddslib._ext.cards.vector_kernel import fill_in_blocks
from oddslib.cards.display import value_html
from oddslib.cards.kernel_builds import kernel_build
from oddslib.cards.notation import CARD_NAMES, RANKS, CardsLike, parse_cards
from oddslib.errors import InputError, counted, quoted

# Each category's description, from the ranks of the best five.
_CATEGORIES = {
    "high card": "{0} high",
    "one pair": "pair of {0.plural}",
    "two pair": "two pair, {0.plural} and {2.plural}",
    "three of a kind": "three {0.plural}",
    "straight": "{0}-high straight",
    "flush": "{0}-high flush",
    "full house": "full house, {0.plural} full of {3.plural}",
    "four of a kind": "four {0.plural}",
    "straight flush": "{0}-high straight flush",
}
CATEGORIES = tuple(_CATEGORIES)
ROYAL_FLUSH = 7462

_RANK_WORDS = "two three four five six seven eight nine ten jack queen king ace".split()  # noqa: SIM905
# Rows converted at a time, where the kernel cannot read an array as it is.
_BLOCK = 1 << 14


class _RankWord(str):
    @property
    def plural(self) -> str:
        return "sixes" if self == "six" else f"{self}s"


@dataclass(frozen=True, order=True)
class HandValue:
    """The value of a hand. Values compare by strength alone, so suits never break a tie.

    Attributes
    ----------
    strength
        From 1 to 7462. The higher wins.
    category
        From "high card" to "straight flush".
    best_five
        The five cards that play, the most important first.

    Examples
    --------
    >>> evaluate("AsAd7h7c2s") > evaluate("KsKdQhQcAh")
    True
    """

    strength: int
    category: str = field(compare=False)
    best_five: tuple[str, ...] = field(compare=False)

    @property
    def description(self) -> str:
        """The hand in words."""
        if self.strength == ROYAL_FLUSH:
            return "royal flush"
        words = [_RankWord(_RANK_WORDS[RANKS.index(card[0])]) for card in self.best_five]
        return _CATEGORIES[self.category].format(*words)

    def __str__(self) -> str:
        return f"{self.description} ({' '.join(self.best_five)})"

    def _repr_html_(self) -> str:
        return value_html(self.best_five, self.description)


def plural_of(rank: int) -> str:
    return _RankWord(_RANK_WORDS[rank]).plural


def category_of(strength: int) -> str:
    return CATEGORIES[bisect_right(CATEGORY_FLOORS, strength) - 1]


def evaluate(cards: CardsLike) -> HandValue:
    """The value of the best five of five, six or seven cards.

    Examples
    --------
    >>> value = evaluate("Ks Kd 7h 7c 7s 2d 3c")
    >>> value.strength, value.category
    (7211, 'full house')
    >>> print(value)
    full house, sevens full of kings (7s 7h 7c Ks Kd)
    """
    held = parse_cards(cards, "the hand")
    if not 5 <= len(held) <= 7:
        raise InputError(
            f"The hand {quoted(cards)} has {counted(len(held), 'card')}. Give 5, 6 or 7."
        )
    fives = list(combinations(sorted(held, reverse=True), 5))
    strengths = evaluate_many(fives)
    strength, five = int(strengths.max()), fives[strengths.argmax()]
    copies = Counter(card // 4 for card in five)
    ordered = sorted(five, key=lambda card: -copies[card // 4])
    if sorted(copies) == [0, 1, 2, 3, 12]:
        ordered.append(ordered.pop(0))  # the ace plays low
    return HandValue(strength, category_of(strength), tuple(CARD_NAMES[card] for card in ordered))


def evaluate_many(cards: ArrayLike) -> NDArray[np.int16]:
    """The strengths of many hands, given as an integer array with 5 to 7 cards in each row.

    A card is ``4 * rank + suit``, with ranks 2 to A as 0 to 12 and suits c, d, h, s as 0 to 3.
    A C-contiguous uint8 array is fastest.

    Examples
    --------
    >>> evaluate_many([[51, 47, 43, 39, 35], [0, 5, 8, 12, 20]]).tolist()
    [7462, 1]
    """
    try:
        hands = np.asarray(cards)
    except ValueError:
        raise InputError("Every row of cards must be as long as the others.") from None
    if hands.ndim != 2 or not 5 <= hands.shape[1] <= 7:
        raise InputError(
            f"The cards have shape {hands.shape}. Give a row of 5, 6 or 7 cards for each hand."
        )
    if hands.dtype.kind not in "iu":
        raise InputError(f"The cards have type {hands.dtype}. Give integers from 0 to 51.")
    strengths = np.empty(len(hands), np.int16)
    native = hands.dtype if hands.dtype in (np.uint8, np.int32) else np.dtype(np.int64)
    ready = hands.dtype == native and hands.flags.c_contiguous and hands.flags.aligned
    step = _BLOCK * 256 if ready else _BLOCK
    # With no vector instructions of its own, the kernel is slower than tables are.
    build = kernel_build() if hands.shape[1] == 7 and len(hands) > 256 else "portable"
    for start in range(0, len(hands), step):
        block = np.require(hands[start : start + step], native, ["C", "A"])
        out = strengths[start : start + step].view(np.uint16)
        good = fill_in_blocks(block, out, build) if build != "portable" else 0
        good += fill_strengths(block[good:], out[good:])
        if good < len(block):
            row = start + good
            parse_cards(hands[row].tolist(), f"row {row}")  # raises the error that says why
    return strengths
