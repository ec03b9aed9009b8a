"""Ranges that are given hand by hand: in a list, a mapping, or the rows of a table."""

import numbers
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from oddslib.cards.combos import CLASS_COMBOS, COMBO_INDEX, COMBO_NAMES
from oddslib.cards.notation import two_cards
from oddslib.cards.range_parser import parse_weights
from oddslib.errors import InputError, listed, quoted, real_number, suggestion, within
from oddslib.spreadsheets.cells import bare_heading

if TYPE_CHECKING:
    import pandas as pd

# The headings of a column of hands. Where a table has several, the first of these is read.
HAND_HEADINGS = ("combo", "combos", "hand", "hands", "holding", "cards")
# The place that starts a message about it, a hand or range text, and its weight.
Entry: TypeAlias = tuple[str, Any, Any]


def weights_of_entries(entries: Iterable[Entry], source: str) -> NDArray[np.float64]:
    weights = np.full(1326, np.nan)
    for place, hands, weight in entries:
        with within(place):
            combos, own = _combos_of(hands)
            given = own * _checked_weight(weight)
            clashes = np.flatnonzero(np.abs(weights[combos] - given) > 0)
            if len(clashes):
                raise InputError(
                    f"{COMBO_NAMES[combos[clashes[0]]]} already has another weight. Give each hand "
                    "one weight."
                )
        weights[combos] = given
    if not (weights > 0).any():
        raise InputError(
            f"{source} has no hand with a weight above 0, and a range cannot be empty."
        )
    return np.where(weights > 0, weights, 0.0)


def _combos_of(hands: Any) -> tuple[Sequence[int], Any]:
    # A table reader may have taken a pair such as 99 for a number.
    if isinstance(hands, numbers.Integral):
        hands = quoted(hands)
    if isinstance(hands, str) and hands in CLASS_COMBOS:
        return CLASS_COMBOS[hands], 1.0
    if cards := two_cards(hands):
        return [COMBO_INDEX[cards]], 1.0
    if not isinstance(hands, str):
        raise InputError(f"{quoted(hands)} is not a hand. Write one such as 'AsKd' or 'AKs'.")
    weights = parse_weights(hands)
    combos = np.flatnonzero(~np.isnan(weights))
    if not len(combos):
        raise InputError("The hand is missing.")
    return combos.tolist(), weights[combos]


def _checked_weight(weight: Any) -> float:
    is_switch = isinstance(weight, bool | np.bool_)
    number = real_number("The weight", float(weight) if is_switch else weight, 0)
    if number > 1:
        raise InputError(f"The weight {quoted(weight)} is above 1. Write a half as 0.5, not as 50.")
    return number


def table_columns(header: Sequence[Any], column: Any, source: str) -> tuple[int, int | None]:
    """The places of the hands and of the weights. A table of hands alone has no weights."""
    headings = [bare_heading(heading) for heading in header]
    hands = next((headings.index(name) for name in HAND_HEADINGS if name in headings), None)
    if hands is None:
        raise InputError(f"{source} needs a column named hand or combo, but has {quoted(header)}.")
    others = [at for at, name in enumerate(headings) if name and name not in HAND_HEADINGS]
    names = [str(header[at]) for at in others]
    if column is None:
        for name, figures in {"equity": "equities", "choice": "actions"}.items():
            if headings[hands] == "hand" and {"weight", "frequency", name} <= {*headings}:
                raise InputError(
                    f"{source} has {figures} by hand, whose weights are totals over their combos. "
                    f"Make the range from {figures} by combo, or from the column of hands alone."
                )
        # Beside an action, `weight` is that of the whole range, which may not be what is meant.
        found = [at for at in others if headings[at] == "weight" and "choice" not in headings]
        found = found or others
        if len(found) > 1:
            raise InputError(
                f"{source} has the columns {listed(map(quoted, names), 'and')}. Say which one has "
                f"the weights, as in column={names[0]!r}, or after a file's name as ':{names[0]}'.",
                argument="column",
            )
        return hands, found[0] if found else None
    found = [at for at in others if str(header[at]) == str(column)]
    found = found or [at for at in others if headings[at] == bare_heading(column)]
    if len(found) != 1:
        problem = "several columns" if found else "no column of weights"
        raise InputError(
            f"{source} has {problem} named {quoted(column)}."
            + (suggestion(column, names) or f" Its columns are {quoted(list(header))}."),
            argument="column",
        )
    return hands, found[0]


def chart_weights(chart: "pd.DataFrame") -> NDArray[np.float64]:
    """Of the hands that come to a strategy's chart, and take any of the actions in its rows."""
    weights = np.zeros(1326)
    hands = chart["combo" if "combo" in chart else "hand"]
    for hand, weight in (chart["reach"] * chart["probability"]).groupby(hands).sum().items():
        weights[_combos_of(hand)[0]] = _checked_weight(round(weight, 9))
    return weights


def frame_weights(frame: "pd.DataFrame", column: Any) -> NDArray[np.float64]:
    if column is None and {"combo", "hand", "weight", "choice", "probability"} <= {*frame.columns}:
        # A solution's weight of a combo is what a chart calls its reach.
        frame = frame.assign(reach=frame["weight"])
    if column is None and {"hand", "reach", "probability"} <= {*frame.columns}:
        if not (taken := chart_weights(frame)).any():
            raise InputError(
                "No hand takes the actions in these rows, and a range cannot be empty."
            )
        return taken
    if bare_heading(frame.index.name) in HAND_HEADINGS and frame.index.name not in frame:
        frame = frame.reset_index()
    hands, weights = table_columns(list(frame.columns), column, "The frame")
    cells = [1] * len(frame) if weights is None else frame.iloc[:, weights].tolist()
    places = (f"Row {quoted(label)}" for label in frame.index.tolist())
    entries = zip(places, frame.iloc[:, hands].tolist(), cells, strict=True)
    return weights_of_entries(entries, "The frame")


def is_weight_mapping(given: Any) -> bool:
    """Whether it is a dict, or a Series of numbers whose index has hands."""
    if isinstance(given, Mapping):
        return True
    if getattr(given, "ndim", 0) == 1 and hasattr(given, "items") and given.dtype.kind in "biuf":
        with suppress(InputError, IndexError):
            return isinstance(given.index[0], str) and bool(_combos_of(given.index[0])[0])
    return False


def mapping_weights(given: Any) -> NDArray[np.float64]:
    entries = ((f"For {quoted(hands)}", hands, weight) for hands, weight in given.items())
    return weights_of_entries(entries, "The mapping")


def list_weights(items: Iterable[Any]) -> NDArray[np.float64]:
    entries = ((f"Item {number} of the list", item, 1) for number, item in enumerate(items))
    return weights_of_entries(entries, "The list")
