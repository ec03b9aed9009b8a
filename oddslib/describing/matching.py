"""Which declared shape a frame has.

A study's table has the swept arguments, then `point`, then the analysis's own columns.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from oddslib.analysis.declaration import declared_shapes
from oddslib.analysis.results import Shape

POINT = "point"
PLAIN = Shape("")


def shape_of(columns: Sequence[str], attrs: Mapping[Any, Any]) -> Shape:
    """The shape that the attrs name, or else the one whose row and headline columns are all there.

    If the attrs name an analysis, only its shapes count. Where several fit, it is the smallest
    of those that name the most labels and estimates, and then the most columns.

    >>> shape_of(["strategy", "opponent", "bb_per_100"], {}).name
    'round_robin'
    >>> shape_of(["player", "value"], {}) is PLAIN
    True
    """
    declared = declared_shapes()
    every = [shape for shapes in declared.values() for shape in shapes]
    own = declared.get(str(attrs.get("analysis")), every)
    named = [shape for shape in every if shape.name == str(attrs.get("shape"))]
    if named or len(own) == 1:
        return (named or own)[0]
    fitting = [shape for shape in own if _marks(shape) <= {*columns}]
    fitting.sort(key=lambda shape: len(shape.columns))

    def named_columns(shape: Shape) -> tuple[int, int]:
        return len({*shape.rows, *shape.estimates} & {*columns}), len(shape.columns & {*columns})

    return max(fitting, key=named_columns, default=PLAIN)


def _marks(shape: Shape) -> set[str]:
    """Any table may have a `value`, so that headline counts only with the next estimate."""
    return {*shape.rows, *[*shape.estimates][: 2 if shape.headline == "value" else 1]}


def split_at_point(columns: Sequence[str]) -> tuple[list[str], list[str]]:
    """The swept columns, and the analysis's own.

    >>> split_at_point(["beers", "limit", "point", "player", "shots"])
    (['beers', 'limit'], ['player', 'shots'])
    """
    names = list(columns)
    if POINT not in names:
        return [], names
    return names[: names.index(POINT)], names[names.index(POINT) + 1 :]
