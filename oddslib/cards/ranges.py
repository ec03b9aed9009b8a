"""A weighted set of two-card hands."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Annotated, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from oddslib.analysis.jobs import Answer
from oddslib.cards import range_tables
from oddslib.cards.class_filter import class_weights
from oddslib.cards.combos import CLASS_NAMES, CLASS_OF_COMBO, COMBO_INDEX, COMBO_NAMES, avoiding
from oddslib.cards.display import range_html
from oddslib.cards.notation import (
    CardsLike,
    card_text,
    is_single_card,
    parse_board,
    parse_cards,
    two_cards,
)
from oddslib.cards.range_files import FILE_NAME, file_weights
from oddslib.cards.range_parser import parse_range
from oddslib.cards.range_text import FORMS, range_text
from oddslib.errors import (
    InputError,
    PathLike,
    choice,
    counted,
    is_list,
    optional_text,
    quoted,
    read_path,
)
from oddslib.files import Encoding
from oddslib.options import Option, documented
from oddslib.spreadsheets.frames import is_frame

if TYPE_CHECKING:
    import pandas as pd

RangeLike: TypeAlias = "Range | CardsLike | os.PathLike[str] | Mapping[str, float]"
# A Range also takes hands one by one, which an analysis could mistake for a column of spots.
RangeSource: TypeAlias = "RangeLike | Iterable[CardsLike] | pd.DataFrame"

_HAND_AND_PERCENT = re.compile(r"(?is)(?:.*[,; ])?(?:[2-9TJQKA][cdhs]?){2}[so]?\+? *= *[\d.]+% *")
_RANGE_IN_NAME = re.compile(r"= *(?:(?:[2-9TJQKA][cdhs]?){2}|[\d.]+%|random)[^=]*[,;]")


class Range:
    """The hands that a player may hold, each with a weight above 0 and at most 1.

    A range is never empty and never changes. ``len`` counts its combos, iterating lists them, and
    ``str`` gives short text that parses back to it. ``|`` keeps the larger weight of each combo,
    ``&`` the smaller, and ``-`` subtracts weights.

    Parameters
    ----------
    hands
        Text such as "QQ+,AKs:0.5" (see docs/notation.md), two cards, or another range. It may
        also be a list of hands, a dict or Series from hands to weights, or a DataFrame with a
        `combo` or `hand` column.
    name
        What results call the range, in place of its text. Comparisons ignore it.
    column
        The DataFrame's column of weights. The default is `weight`, or the only other column.

    Examples
    --------
    >>> opening = Range("QQ+, AKs:50%")
    >>> len(opening), opening.weight
    (22, 20.0)
    >>> opening - "KK" | "JJ"
    Range('AA,QQ-JJ,AKs:0.5')
    >>> "AhKh" in opening
    True
    >>> Range({"AA": 1, "AKs": 0.5}, name="Button")
    Range('AA,AKs:0.5', name='Button')
    """

    __slots__ = ("_name", "_weights")
    _name: str | None
    _weights: NDArray[np.float64]

    def __init__(self, hands: RangeSource, name: str | None = None, *, column: Any = None) -> None:
        if is_frame(hands):
            own_name, self._weights = None, range_tables.frame_weights(hands, column)  # type: ignore[arg-type]
        elif column is not None:
            raise InputError("column needs a DataFrame. For a file, use read_range.")
        elif (listed := _listed_hands(hands)) is not None:
            own_name, self._weights = None, range_tables.list_weights(listed)
        else:
            own_name, self._weights = _read(hands)
        self._name = " ".join((optional_text("name", name) or own_name or "").split()) or None

    @property
    def name(self) -> str | None:
        """What results call it, if not by its text."""
        return self._name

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

    def having(self, classes: str, board: CardsLike) -> "Range":
        """The combos that hold any of these made hands or draws on a board.

        The classes are those of `hand_classes`, separated by commas. A ``+`` adds all better ones,
        ``&`` asks for two at once, and ``:0.5`` keeps half the weight. See docs/notation.md.

        >>> Range("QQ+,AKs,T9s").having("top pair+, flush draw", board="Kh8h7d")
        Range('AA,KsKd,KsKc,KdKc,AsKs,AdKd,AcKc,Th9h')
        """
        shown = parse_board(board)
        kept = self._weights * class_weights(classes, shown)
        return _of_weights(kept, f"Keeping {quoted(classes)} on {card_text(shown)}")

    def to_text(self, form: str = "oddslib") -> str:
        """The range in the form that "oddslib", "pio" (PioSolver) or "gto+" reads.

        >>> Range("KK+,AKs:0.5").to_text("pio"), Range("KK+,AKs:0.5").to_text("gto+")
        ('AA,KK,AKs:0.5', 'AA,KK,[50]AKs[/50]')
        """
        return FORMS[choice("form", form, FORMS)](self._weights)

    def to_frame(self) -> "pd.DataFrame":
        """One row per combo, with its class as `hand`, and its `weight`.

        >>> Range("AsKs:0.5,7d7c").to_frame()
          combo hand  weight
        0  AsKs  AKs     0.5
        1  7d7c   77     1.0
        """
        combos = np.flatnonzero(self._weights)
        classes = [CLASS_NAMES[index] for index in CLASS_OF_COMBO[combos]]
        columns = {"combo": list(self), "hand": classes, "weight": self._weights[combos]}
        return Answer(columns).frame()

    def __or__(self, other: RangeSource) -> "Range":
        return _of_weights(np.maximum(self._weights, Range(other)._weights), "The union")

    def __and__(self, other: RangeSource) -> "Range":
        return _of_weights(np.minimum(self._weights, Range(other)._weights), "The intersection")

    def __sub__(self, other: RangeSource) -> "Range":
        left = self._weights - Range(other)._weights
        # Rounding must not keep a combo in, as it would in 1 - 0.7 - 0.3.
        return _of_weights(np.where(left > 1e-9 * self._weights, left, 0), "The removal")

    def __contains__(self, hands: RangeSource) -> bool:
        return bool(self._weights[Range(hands)._weights > 0].all())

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
        return f"Range({str(self)!r}{f', name={self._name!r}' if self._name else ''})"

    def _repr_html_(self) -> str:
        return range_html(self._weights, self._name or str(self))

    def __reduce__(self) -> tuple[type["Range"], tuple[str, str | None]]:
        return Range, (str(self), self._name)

    def _as_input(self) -> str:
        return f"{self._name}={self}" if self._name else str(self)


def _of_weights(weights: NDArray[np.float64], operation: str) -> Range:
    if not weights.any():
        raise InputError(f"{operation} leaves no hands, and a range cannot be empty.")
    result = Range.__new__(Range)
    result._name, result._weights = None, weights
    return result


@documented
def read_range(
    path: Annotated[
        PathLike,
        Option("Range text, a MonkerSolver .rng, or a .csv, .tsv or .xlsx with one row per hand."),
    ],
    *,
    column: Annotated[
        str | None, Option("A table's column of weights. Default: weight, or the only other one.")
    ] = None,
    name: Annotated[
        str | None, Option("What results call the range. Default: the file's name and the column.")
    ] = None,
    encoding: Encoding = None,
) -> Range:
    """Read a range from a file. The formats are described in docs/notation.md.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     file = pathlib.Path(folder, "button.csv")
    ...     _ = file.write_text("hand,raise,call\\nAA,1,0\\nAKs,0.5,0.5")
    ...     read_range(file, column="raise")
    Range('AA,AKs:0.5', name='button raise')
    """
    file = read_path(path, "path")
    found = _of_weights(file_weights(file, column, encoding), "Reading the file")
    return Range(found, name or f"{file.stem} {column or ''}")


def combo_weights(hands: object) -> NDArray[np.float64]:
    """A weight for each of COMBOS. The array may be shared, so it must not be changed."""
    return _read(hands)[1]


def labelled_weights(hands: object) -> tuple[str, NDArray[np.float64]]:
    """What results call a hand or range, and its `combo_weights`."""
    name, weights = _read(hands)
    if name:
        return name, weights
    if cards := two_cards(hands):
        return card_text(cards), weights
    return " ".join(hands.split()) if isinstance(hands, str) else range_text(weights), weights


def named_ranges(hands: Any) -> Any:
    """A mapping from names to ranges as a list of named ranges, and anything else as it is."""
    if isinstance(hands, Mapping) and all(isinstance(h, str | Range) for h in hands.values()):
        return [Range(hand, str(name)) for name, hand in hands.items()]
    return hands


def _read(hands: object) -> tuple[str | None, NDArray[np.float64]]:
    """The name, if there is one, and the weights. Every analysis reads its ranges here."""
    if isinstance(hands, os.PathLike):
        hands = read_range(hands)
    if isinstance(hands, Range):
        return hands._name, hands._weights
    if range_tables.is_weight_mapping(hands):
        return None, range_tables.mapping_weights(hands)
    if cards := two_cards(hands):
        return None, np.where(np.arange(1326) == COMBO_INDEX[cards], 1.0, 0.0)
    if isinstance(hands, str):
        return _read_text(hands)
    if is_frame(hands) or _listed_hands(hands) is not None:
        raise InputError(
            "A list or table of hands is not one hand. For one spot in each row, use equity_many. "
            "For a range of these hands, use Range(...)."
        )
    if not is_list(hands):
        raise InputError(f"Give a hand or range as text, such as 'QQ+,AKs', not {quoted(hands)}.")
    count = counted(len(parse_cards(hands, "the hand")), "card")
    raise InputError(f"The hand {quoted(hands)} has {count}. Give two.")


def _read_text(text: str) -> tuple[str | None, NDArray[np.float64]]:
    """Range text or a file's name, perhaps after a name and an equals sign."""
    if (found := range_in_file(text)) is not None:
        return _read(found)
    name, rest = split_name(text)
    return (name, _read(rest)[1]) if name else (None, parse_range(text))


def split_name(text: str) -> tuple[str, str]:
    """The name, or "", and the range in text such as "Button=22+"."""
    name, _, rest = text.rpartition("=")
    if _HAND_AND_PERCENT.fullmatch(text):
        raise InputError(
            f"{quoted(text)} could be a weight or a name. Write a weight as 'AKs:50%'."
        )
    if _RANGE_IN_NAME.search(name):
        raise InputError(f"{quoted(text)} names more than one range. Give each one by itself.")
    return " ".join(name.split()), rest


def range_in_file(text: str, encoding: str | None = None) -> Range | None:
    """The range that text such as "Button=open.csv:raise" names, or None if it names no file."""
    name, _, rest = text.rpartition("=")
    file = FILE_NAME.fullmatch(text.strip())
    if file and os.path.isfile(read_path(file["name"], "the range")):
        name = ""
    else:
        file = FILE_NAME.fullmatch(rest.strip())
    if not file:
        return None
    return read_range(file["name"], column=file["column"], name=name.strip(), encoding=encoding)


def _listed_hands(hands: object) -> list[Any] | None:
    """The items of a collection of hands. The cards of one hand are not such a collection."""
    if (
        not isinstance(hands, Iterable)
        or isinstance(hands, str | bytes | Range)
        or getattr(hands, "ndim", 1) == 0
        or range_tables.is_weight_mapping(hands)
    ):
        return None
    items = list(hands)
    return None if not items or any(map(is_single_card, items)) else items
