"""A weighted set of two-card hands."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
from numpy.typing import NDArray

from oddslib.analysis.jobs import Answer
from oddslib.cards.combos import CLASS_NAMES, CLASS_OF_COMBO, COMBO_INDEX, COMBO_NAMES, avoiding
from oddslib.cards.display import range_html
from oddslib.cards.notation import CardsLike, parse_cards, two_cards
from oddslib.cards.range_parser import parse_range
from oddslib.cards.range_text import range_text
from oddslib.errors import InputError, counted, is_list, quoted

if TYPE_CHECKING:
    import pandas as pd

RangeLike: TypeAlias = "Range | CardsLike"


class Range:
    """The hands that a player may hold, each with a weight above 0 and at most 1.

    A range is never empty and never changes. ``len`` counts its combos, iterating lists them, and
    ``str`` gives short text that parses back to it. ``|`` keeps the larger weight of each combo,
    ``&`` the smaller, and ``-`` subtracts weights.

    Parameters
    ----------
    hands
        Text such as "QQ+,AKs:0.5" (see docs/notation.md), two cards, or another range.

    Examples
    --------
    >>> opening = Range("QQ+, AKs:50%")
    >>> len(opening), opening.weight
    (22, 20.0)
    >>> opening - "KK" | "JJ"
    Range('AA,QQ-JJ,AKs:0.5')
    >>> "AhKh" in opening
    True
    """

    __slots__ = ("_weights",)
    _weights: NDArray[np.float64]

    def __init__(self, hands: RangeLike) -> None:
        self._weights = combo_weights(hands)

    @property
    def weight(self) -> float:
        """The total weight of its combos."""
        return float(self._weights.sum())

    def without(self, cards: CardsLike) -> "Range":
        """The combos that hold none of these cards.

        >>> len(Range("AA,AKs").without("As"))
        6
        """
        return _of_weights(self._weights * avoiding(parse_cards(cards)), "Removing those cards")

    def to_frame(self) -> "pd.DataFrame":
        """A row a combo, with its class as `hand`, and its `weight`.

        >>> Range("AsKs:0.5,7d7c").to_frame()
          combo hand  weight
        0  AsKs  AKs     0.5
        1  7d7c   77     1.0
        """
        combos = np.flatnonzero(self._weights)
        classes = [CLASS_NAMES[index] for index in CLASS_OF_COMBO[combos]]
        columns = {"combo": list(self), "hand": classes, "weight": self._weights[combos]}
        return Answer(columns).frame()

    def __or__(self, other: RangeLike) -> "Range":
        return _of_weights(np.maximum(self._weights, combo_weights(other)), "The union")

    def __and__(self, other: RangeLike) -> "Range":
        return _of_weights(np.minimum(self._weights, combo_weights(other)), "The intersection")

    def __sub__(self, other: RangeLike) -> "Range":
        return _of_weights(np.maximum(self._weights - combo_weights(other), 0), "The removal")

    def __contains__(self, hands: RangeLike) -> bool:
        return bool(self._weights[combo_weights(hands) > 0].all())

    def __len__(self) -> int:
        return int(np.count_nonzero(self._weights))

    def __iter__(self) -> Iterator[str]:
        return (COMBO_NAMES[combo] for combo in np.flatnonzero(self._weights))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Range):
            return NotImplemented
        return bool((self._weights == other._weights).all())

    def __hash__(self) -> int:
        return hash(self._weights.tobytes())

    def __str__(self) -> str:
        return range_text(self._weights)

    def __repr__(self) -> str:
        return f"Range({str(self)!r})"

    def _repr_html_(self) -> str:
        return range_html(self._weights, str(self))

    def __reduce__(self) -> tuple[type["Range"], tuple[str]]:
        return Range, (str(self),)

    def _as_input(self) -> str:
        return str(self)


def _of_weights(weights: NDArray[np.float64], operation: str) -> Range:
    if not weights.any():
        raise InputError(f"{operation} leaves no hands, and a range cannot be empty.")
    result = Range.__new__(Range)
    result._weights = weights
    return result


def combo_weights(hands: object) -> NDArray[np.float64]:
    """A weight for each of COMBOS. The array may be shared, so it must not be changed."""
    if isinstance(hands, Range):
        return hands._weights
    if cards := two_cards(hands):
        return np.where(np.arange(1326) == COMBO_INDEX[cards], 1.0, 0.0)
    if isinstance(hands, str):
        return parse_range(hands)
    if not is_list(hands):
        raise InputError(f"Give a hand or range as text, such as 'QQ+,AKs', not {quoted(hands)}.")
    count = counted(len(parse_cards(hands, "the hand")), "card")
    raise InputError(f"The hand {quoted(hands)} has {count}. Give two.")
