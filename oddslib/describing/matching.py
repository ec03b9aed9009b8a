"""Which declared shape a frame has.

A study's table has the swept arguments, then `point`, then the analysis's own columns.
"""

from collections.abc import Sequence

from oddslib.analysis.declaration import declared_shapes
from oddslib.analysis.results import Shape

POINT = "point"
UNDECLARED = Shape(display={})


def fits(shape: Shape, columns: Sequence[str]) -> bool:
    """Whether the columns hold the shape's row labels and one of its estimates."""
    return {*shape.rows} <= {*columns} and not shape.estimates.keys().isdisjoint(columns)


def original_columns(columns: Sequence[str]) -> Sequence[str]:
    """An analysis ends with its errors and its method. What comes later was added by its user."""
    ends = [n for n, name in enumerate(columns, 1) if name.endswith(("stderr", "method"))]
    return columns[: max(ends, default=len(columns))]


def shapes_for(columns: Sequence[str], analysis: object = None) -> list[Shape]:
    """The shapes that share a column with a result, likeliest first.

    Those of the analysis that its attrs name come first, if they fit.

    >>> shapes_for(["strategy", "opponent", "bb_per_100"])[0].title
    'Each strategy against the others'
    """
    present, original = {*columns}, {*original_columns(columns)}

    def likeness(name: str, shape: Shape) -> tuple[bool, bool, bool, float]:
        named = shape.columns
        score = len(named & original) + 2 * (shape.headline in original)
        doubts = len(named - present) / 4 + len(named & present - original) / 100
        its_own = name == analysis
        fitting = fits(shape, columns) or (its_own and not shape.estimates)
        return fitting, its_own, not present.isdisjoint(shape.estimates), score - doubts

    declared = [(name, shape) for name, shapes in declared_shapes().items() for shape in shapes]
    related = [(name, shape) for name, shape in declared if shape.columns & present]
    return [shape for _, shape in sorted(related, key=lambda pair: likeness(*pair), reverse=True)]


def split_at_point(columns: Sequence[str]) -> tuple[list[str], list[str]]:
    """The swept columns, and the analysis's own.

    >>> split_at_point(["beers", "limit", "point", "player", "shots"])
    (['beers', 'limit'], ['player', 'shots'])
    """
    names = list(columns)
    if POINT not in names:
        return [], names
    return names[: names.index(POINT)], names[names.index(POINT) + 1 :]


def has_stray_point(columns: Sequence[str], analysis: object = None) -> bool:
    """Whether a column `point` was added to a result, and does not number a study's points."""
    own = declared_shapes().get(str(analysis), ())

    def signs_of_a_result(part: Sequence[str]) -> tuple[bool, ...]:
        fitting = any(fits(shape, part) for shape in shapes_for(part)[:1])
        return fitting, any(fits(shape, part) for shape in own), "method" in part

    before, after = map(signs_of_a_result, split_at_point(columns))
    return before[0] and before > after
