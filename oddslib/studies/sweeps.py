"""A grid of arguments as the points of an analysis."""

import math
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from oddslib.errors import InputError, positive_number, quoted, real_number, suggestion
from oddslib.spreadsheets.tables import MAX_ROWS
from oddslib.studies.study import Point

MAX_POINTS = 100_000
_SPAN = ("from", "to", "step")


def crossed(rows: list[Point], sweep: Mapping[str, Any], place: str) -> list[Point]:
    """Each row at every combination of an analysis's sweep, whose last argument changes fastest."""
    axes = {name: _axis(values, f"{place}.sweep.{name}") for name, values in sweep.items()}
    size, points = math.prod(map(len, axes.values())), rows
    if size > MAX_POINTS:
        raise InputError(f"{place}.sweep has {size:,} points, over the limit of {MAX_POINTS:,}.")
    if size * len(rows) > MAX_ROWS:
        raise InputError(f"{place} has more than the limit of {MAX_ROWS:,} points.")
    for name, axis in axes.items():
        points = [
            point._replace(
                arguments={**point.arguments, name: value},
                labels=(*point.labels, label),
                description=f"{point.description}, {name} = {quoted(label)}".removeprefix(", "),
            )
            for point in points
            for label, value in axis.items()
        ]
    return points


def _axis(given: Any, place: str) -> dict[Any, Any]:
    """One argument's values, by the labels that the table shows for them."""
    if isinstance(given, Mapping) and given.keys() & {*_SPAN}:
        given = _span(given, place)
    if not isinstance(given, Mapping | list) or not given:
        raise InputError(
            f"{place} must be a list of values, a table of named values, or a span such as "
            f"{{from = 1, to = 9, step = 2}}, not {quoted(given)}."
        )
    if isinstance(given, Mapping):
        return dict(given)
    plain = {type(value) for value in given} in ({int}, {float}, {int, float}, {bool})
    # A column of numbers has 64 bits, and a seed may have more.
    plain = plain and all(abs(value) < 2**63 for value in given)
    axis = {value if plain else text_of(value): value for value in given}
    if len(axis) < len(given):
        raise InputError(f"{place} has a value twice. Give each once.")
    return axis


def text_of(value: Any) -> str:
    if isinstance(value, Mapping):
        return ", ".join(f"{key}={text_of(item)}" for key, item in value.items())
    if isinstance(value, list):
        return (" v " if any(isinstance(v, str) for v in value) else " ").join(map(text_of, value))
    return "none" if value is None else str(value)


def _span(given: Mapping[str, Any], place: str) -> list[float]:
    for key in given.keys() - {*_SPAN}:
        raise InputError(f"There is no {quoted(key)} in {place}.{suggestion(key, _SPAN)}")
    first = real_number(f"{place}.from", given.get("from"), -1e15, 1e15)
    last = real_number(f"{place}.to", given.get("to"), first, 1e15)
    # In decimals, steps of 0.1 land on 0.3.
    start, end, step = (
        Decimal(repr(number))
        for number in (first, last, positive_number(f"{place}.step", given.get("step", 1)))
    )
    if (end - start) / step >= MAX_POINTS:
        raise InputError(f"{place} has more than the limit of {MAX_POINTS:,} points.")
    kind = int if start % 1 == step % 1 == 0 else float
    return [kind(start + n * step) for n in range(int((end - start) / step) + 1)]
