"""What a hand is worth at the showdown."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import combinations, product
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from oddslib._ext.cards.evaluator import CATEGORY_FLOORS, fill_strengths
from oddslib._ext.cards.vector_kernel import fill_in_blocks, fill_omaha_strengths
from oddslib.cards.display import value_html
from oddslib.cards.kernel_builds import kernel_build
from oddslib.cards.notation import (
    CARD_NAMES,
    RANKS,
    Cards,
    CardsLike,
    check_disjoint,
    parse_board,
    parse_cards,
)
from oddslib.cards.showdowns import FOR_OMAHA, HOLDEM, Showdown, showdown_of
from oddslib.errors import InputError, counted, listed, quoted

# Each category's description, from the ranks of the best five and from their plurals.
_CATEGORIES = {
    "high card": "{top} high",
    "one pair": "pair of {plurals[0]}",
    "two pair": "two pair, {plurals[0]} and {plurals[2]}",
    "three of a kind": "three {plurals[0]}",
    "straight": "{top}-high straight",
    "flush": "{top}-high flush",
    "full house": "full house, {plurals[0]} full of {plurals[3]}",
    "four of a kind": "four {plurals[0]}",
    "straight flush": "{top}-high straight flush",
}
CATEGORIES = tuple(_CATEGORIES)
ROYAL_FLUSH = 7462

_RANK_WORDS = "two three four five six seven eight nine ten jack queen king ace".split()  # noqa: SIM905
PLURALS = ["sixes" if word == "six" else f"{word}s" for word in _RANK_WORDS]
# Rows converted at a time, where the kernel cannot read an array as it is.
_BLOCK = 1 << 14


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
    low
        In hi-lo, the five cards of the best low from the highest down, or None if there is none.
    low_strength
        From 1 to 56, or 0 with no low. The higher wins.

    Examples
    --------
    >>> evaluate("AsAd7h7c2s") > evaluate("KsKdQhQcAh")
    True
    """

    strength: int
    category: str = field(compare=False)
    best_five: tuple[str, ...] = field(compare=False)
    low: tuple[str, ...] | None = field(default=None, compare=False, repr=False)
    low_strength: int = field(default=0, compare=False, repr=False)

    @property
    def description(self) -> str:
        """The hand in words."""
        if self.strength == ROYAL_FLUSH:
            return "royal flush"
        ranks = [RANKS.index(card[0]) for card in self.best_five]
        plurals = [PLURALS[rank] for rank in ranks]
        return _CATEGORIES[self.category].format(top=_RANK_WORDS[ranks[0]], plurals=plurals)

    def __str__(self) -> str:
        return f"{self.description} ({' '.join(self.best_five)}){self._low_text}"

    @property
    def _low_text(self) -> str:
        if not self.low:
            return ""
        return f", with a {'-'.join(card[0] for card in self.low)} low ({' '.join(self.low)})"

    def _repr_html_(self) -> str:
        return value_html(self.best_five, self.description + self._low_text)


def category_of(strength: int) -> str:
    return CATEGORIES[bisect_right(CATEGORY_FLOORS, strength) - 1]


def evaluate(cards: CardsLike, *, board: CardsLike = "", game: str = "holdem") -> HandValue:
    """The value of a hand's best five cards.

    In hold'em, the cards and any board make five to seven in all. If the game is "omaha" or
    "omaha-hi-lo", the hand has four to six cards and plays exactly two, with three of the board.

    Examples
    --------
    >>> value = evaluate("Ks Kd 7h 7c 7s 2d 3c")
    >>> value.strength, value.category
    (7211, 'full house')
    >>> print(value)
    full house, sevens full of kings (7s 7h 7c Ks Kd)
    >>> print(evaluate("As2d3dKh", board="Ks8s7s4s2c", game="omaha-hi-lo"))
    two pair, kings and twos (Ks Kh 2d 2c 8s), with a 7-4-3-2-A low (7s 4s 3d 2c As)
    """
    rule, held = showdown_of(game), parse_cards(cards, "the hand")
    shown = () if isinstance(board, str) and not board else parse_board(board)
    if shown:
        check_disjoint({"the hand": held, "the board": shown})
    if advice := _size_advice(rule, len(held), len(shown)):
        raise InputError(f"The hand {quoted(cards)} has {counted(len(held), 'card')}. {advice}")
    if rule is HOLDEM:
        fives: list[Cards] = list(combinations(sorted(held + shown, reverse=True), 5))
    else:
        parts = product(combinations(held, 2), combinations(shown, 3))
        fives = sorted((tuple(sorted(two + three))[::-1] for two, three in parts), reverse=True)
    strengths = np.empty(len(fives), np.uint16)
    fill_strengths(np.array(fives, np.uint8), strengths)
    strength, five = int(strengths.max()), fives[strengths.argmax()]
    copies = Counter(card // 4 for card in five)
    ordered = sorted(five, key=lambda card: -copies[card // 4])
    if sorted(copies) == [0, 1, 2, 3, 12]:
        ordered.append(ordered.pop(0))  # the ace plays low
    low, low_strength = None, 0
    if rule.qualifier and (
        low_strength := int(evaluate_many([held], board=[shown], game=game)[0, 1])
    ):
        lows = (sorted(five, key=_low_rank, reverse=True) for five in fives)
        unpaired = (five for five in lows if len(set(map(_low_rank, five))) == 5)
        low = _names(min(unpaired, key=lambda five: list(map(_low_rank, five))))
    return HandValue(strength, category_of(strength), _names(ordered), low, low_strength)


def _size_advice(rule: Showdown, held: int, shown: int) -> str:
    """Nothing, if a hand and a board of these sizes have a value."""
    if rule is not HOLDEM:
        fits = held in rule.hand_sizes and shown
        return "" if fits else "In Omaha, give 4, 5 or 6, and a board of 3, 4 or 5 beside them."
    if held > 2 and shown:
        return f"Beside a board, a hold'em hand has two. {FOR_OMAHA}"
    return "" if 5 <= held + shown <= 7 else "Give 5, 6 or 7, with those of any board."


def _low_rank(card: int) -> int:
    return (card // 4 + 1) % 13


def _names(cards: Iterable[int]) -> tuple[str, ...]:
    return tuple(CARD_NAMES[card] for card in cards)


def evaluate_many(
    cards: ArrayLike, *, board: ArrayLike | None = None, game: str = "holdem"
) -> NDArray[np.int16]:
    """The strengths of many hands, given as an integer array with a row for each.

    A card is ``4 * rank + suit``, with ranks 2 to A as 0 to 12 and suits c, d, h, s as 0 to 3.
    A C-contiguous uint8 array is fastest. `board` has a row for each hand, or is one board for
    all. The numbers of cards are as in `evaluate`. In hi-lo the result has two columns, the
    `strength` and the `low_strength`.

    Examples
    --------
    >>> evaluate_many([[51, 47, 43, 39, 35], [0, 5, 8, 12, 20]]).tolist()
    [7462, 1]
    >>> evaluate_many([[51, 47, 0, 4]], board="QsJsTs", game="omaha").tolist()
    [7462]
    """
    rule, hands = showdown_of(game), _integers(cards, "cards")
    rows = hands if rule is HOLDEM and board is None else _with_boards(hands, board, rule)
    if rule is HOLDEM and (rows.ndim != 2 or not 5 <= rows.shape[1] <= 7):
        raise InputError(
            f"The cards have shape {rows.shape}. Give a row of 5, 6 or 7 cards for each hand."
        )
    strengths = np.empty((len(rows), 1 + bool(rule.qualifier)), np.uint16)
    native = rows.dtype if rows.dtype in (np.uint8, np.int32) else np.dtype(np.int64)
    ready = rows.dtype == native and rows.flags.c_contiguous and rows.flags.aligned
    step = _BLOCK * 256 if ready else _BLOCK
    for start in range(0, len(rows), step):
        block = np.require(rows[start : start + step], native, ["C", "A"])
        good = _fill(block, hands.shape[1], rule, strengths[start : start + step])
        if good < len(block):
            # This raises the error that says why.
            parse_cards(rows[start + good].tolist(), f"row {start + good}")
    return (strengths if rule.qualifier else strengths.ravel()).view(np.int16)


def _fill(rows: NDArray[Any], hand_size: int, rule: Showdown, out: NDArray[np.uint16]) -> int:
    """Evaluate rows up to the first bad one, and return their number."""
    if rule is not HOLDEM:
        return fill_omaha_strengths(rows, hand_size, rule.qualifier, out, kernel_build())
    # With no vector instructions of its own, the kernel is slower than tables are.
    build = kernel_build() if rows.shape[1] == 7 and len(rows) > 256 else "portable"
    good = fill_in_blocks(rows, out.ravel(), build) if build != "portable" else 0
    return good + fill_strengths(rows[good:], out.ravel()[good:])


def _integers(given: ArrayLike, what: str) -> NDArray[Any]:
    try:
        cards = np.asarray(given)
    except ValueError:
        raise InputError(f"Every row of {what} must be as long as the others.") from None
    if cards.dtype.kind not in "iu" and (cards.ndim == 2 or cards.size):
        raise InputError(f"The {what} have type {cards.dtype}. Give rows of integers from 0 to 51.")
    return cards


def _with_boards(hands: NDArray[Any], board: ArrayLike | None, rule: Showdown) -> NDArray[Any]:
    if hands.ndim != 2 or hands.shape[1] not in rule.hand_sizes or board is None:
        advice = f" {FOR_OMAHA}" if rule is HOLDEM else ""
        raise InputError(
            f"The cards have shape {hands.shape}. In {rule.title}, give a row of "
            f"{listed(rule.hand_sizes)} cards for each hand, and a board beside them.{advice}"
        )
    one = np.array(parse_board(board), np.uint8) if isinstance(board, str) else None
    boards = _integers(board, "boards") if one is None else one
    if boards.shape[:-1] not in ((), (len(hands),)) or boards.shape[-1:] not in ((3,), (4,), (5,)):
        raise InputError(
            f"The boards have shape {boards.shape}. Give 3, 4 or 5 cards for all the hands, or a "
            "row of them for each.",
            argument="board",
        )
    return np.hstack([hands, np.broadcast_to(boards, (len(hands), boards.shape[-1]))])
