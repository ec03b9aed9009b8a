"""What a result's columns say about it.

A study's table has the swept arguments, then `point`, then the analysis's own columns.
"""

from collections.abc import Iterable
from typing import Any

POINT = "point"

# Where a result has several of these, the earliest is the one that it is about.
_MEASURES = (
    *("call_value", "difference", "still_in", "mean", "drinks", "gain", "shots"),
    *("bb_per_100", "value", "loss", "equity", "probability", "win"),
    *("stack", "net", "equity_needed"),
)
# The first of these that a result has in full tells its rows apart.
_ROW_LABELS = (
    ("setup", "player", "measure"),
    ("hand_id", "seat"),
    ("player", "hand"),
    ("game", "player"),
    ("player",),
    ("strategy", "opponent"),
    ("group", "hand_class"),
    *((name,) for name in ("strategy", "measure", "hand_class", "card", "combo", "discards")),
    *((name,) for name in ("stage", "hand", "kind", "discard")),
)


def swept_columns(columns: Iterable[Any]) -> list[str]:
    """The columns before `point`.

    >>> swept_columns(["beers", "limit", "point", "player", "shots"])
    ['beers', 'limit']
    """
    names = list(map(str, columns))
    return names[: names.index(POINT)] if POINT in names else []


def own_columns(columns: Iterable[Any]) -> list[str]:
    """The columns after `point`, or all of them."""
    names = list(map(str, columns))
    return names[names.index(POINT) + 1 :] if POINT in names else names


def main_measure(columns: Iterable[Any]) -> str | None:
    """The column that a result is about, whether or not it has an error."""
    names = own_columns(columns)
    # A way of discarding is judged by its loss, and a discard by its value.
    known = ("loss", *_MEASURES) if "discards" in names else _MEASURES
    if {"shots", "probability"} <= set(names):
        return "probability"
    # One with an error column of its own is not the owner of `stderr`.
    sides = {name.removesuffix("_stderr") for name in names if name.endswith("_stderr")}
    found = [name for name in known if name in names and not (name in sides and "stderr" in names)]
    if found:
        return found[0]
    return names[names.index("stderr") - 1] if "stderr" in names[1:] else None


def headline(columns: Iterable[Any]) -> str | None:
    """The estimate that `stderr`, `ci_low` and `ci_high` belong to, if there is one.

    >>> headline(["hand", "equity", "win", "tie", "stderr"])
    'equity'
    """
    names = own_columns(columns)
    return main_measure(names) if {"stderr", "ci_low"} & set(names) else None


def row_labels(columns: Iterable[Any]) -> list[str]:
    """The columns that tell one point's rows apart. Two players with one hand share a label.

    >>> row_labels(["limit", "point", "strategy", "opponent", "bb_per_100"])
    ['strategy', 'opponent']
    """
    names = set(own_columns(columns))
    if {"player", "shots", "probability"} <= names:
        return ["player", "shots"]
    return list(next((labels for labels in _ROW_LABELS if names.issuperset(labels)), ()))
