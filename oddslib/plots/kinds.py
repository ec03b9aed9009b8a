"""The general kinds of plot, and the choice among those that a result's shape offers."""

from collections.abc import Callable
from dataclasses import replace

from oddslib.analysis.declaration import declared_shapes
from oddslib.analysis.results import Plot, Shape
from oddslib.describing.matching import POINT
from oddslib.describing.result import Result
from oddslib.errors import InputError, choice, listed, quoted, suggestion
from oddslib.plots import bars, distributions, dots, grids, hand_grid, lines, studies
from oddslib.plots.marks import MOST_ROWS

_MOST_LISTED_PAIRS = 15


def _needing(words: str, has: Callable[[Result], object]) -> Callable[[Result], str]:
    return lambda result: "" if has(result) else words


_LABELS = _needing("a column that names the rows", lambda r: r.row_labels or r.has_error())
_HANDS = _needing("a range of hands such as 'AKs'", hand_grid.hands_of)
_WEIGHTS = _needing(
    "hands, with a column such as 'frequency'",
    lambda r: (r.has("frequency") or r.has("hands")) and {*r.row_labels} & {*r.shape.cards, "kind"},
)
_SCALE = _needing("rows along a scale, as by='hand' gives", lambda r: r.has(r.shape.along))
_SIDES = _needing(
    "columns such as 'strategy' and 'opponent'", lambda r: r.shape.opposed and r.has(*r.shape.rows)
)


def _fills_a_matrix(result: Result) -> bool:
    pairs = set(zip(*map(result.texts, result.shape.rows), strict=True))
    return len(pairs) > _MOST_LISTED_PAIRS or any(pair[::-1] in pairs for pair in pairs)


# A kind that takes `y` needs an estimate.
_OF_STUDIES = [
    Plot(
        "sweep", studies.side_by_side, axes="xy", suits=lambda r: not studies.has_too_many_names(r)
    ),
    Plot("histogram", distributions.histogram, axes="y"),
]
GRID = Plot("grid", hand_grid.hand_grid, axes="y", lacks=_HANDS)
DISTRIBUTION = Plot(
    "distribution",
    distributions.distribution,
    axes="y",
    lacks=_WEIGHTS,
    suits=lambda result: len(result) > MOST_ROWS,
)
MATRIX = Plot("matrix", grids.matrix, axes="y", lacks=_SIDES, suits=_fills_a_matrix)
COURSE = Plot("course", lines.course, axes="xy", lacks=_SCALE)
INTERVALS = Plot(
    "intervals",
    dots.intervals,
    axes="y",
    lacks=_LABELS,
    suits=lambda result: len(result) <= MOST_ROWS,
)
BARS = Plot("bars", bars.bars, axes="y", lacks=_LABELS)


def _offered(shape: Shape) -> dict[str, Plot]:
    """A shape's own kinds, and then those that any result can have."""
    plots: dict[str, Plot] = {}
    for plot in (*shape.plots, GRID, DISTRIBUTION, MATRIX, COURSE, INTERVALS, *_OF_STUDIES):
        plots.setdefault(plot.kind, plot)
    return plots


def _lack(plot: Plot, result: Result) -> str:
    """What a kind needs and the result does not have, or "" if it fits."""
    # Rows that have no labels are each a spot of their own, as a study's points are.
    of_spots = plot.kind == "histogram" and len(result) > 1 and not result.row_labels
    if plot in _OF_STUDIES and result.points <= 1 and not of_spots:
        return f"a study's table, with several values in the column {POINT!r}"
    if plot not in _OF_STUDIES and result.points > 1:
        return f"a single point, such as result.query('{POINT} == {result.frame[POINT].iloc[0]}')"
    if missing := [repr(column) for column in plot.needs if column not in result.own_columns]:
        return f"the column{'s' * (len(missing) > 1)} {listed(missing, 'and')}"
    if "y" in plot.axes and not result.estimate:
        return "an estimate, such as the column 'equity', or a column named by y="
    return plot.lacks(result)


def fitting(result: Result) -> list[Plot]:
    """The plots that fit a result, best first."""
    plots = [
        each for each in _offered(result.shape).values() if len(result) and not _lack(each, result)
    ]
    return sorted(plots, key=lambda plot: not plot.suits(result))


def chosen(
    result: Result, kind: object = None, x: object = None, y: object = None
) -> tuple[Plot, Result]:
    """The plot to draw, and the result with its axes."""
    if not len(result):
        raise InputError("The result has no rows to plot. Check the filter that made it.")
    result = replace(result, x=_column(result, "x", x))
    if column := _column(result, "y", y):
        is_measure = column in result.shape.measures
        result = replace(result, y=column) if is_measure else result.showing(column)
    axes = {axis for axis, column in (("x", result.x), ("y", result.y)) if column}
    if not (result.estimate or result.shape.name):
        # A frame of no known shape shows its first column of numbers. Whole ones may be labels.
        numeric = [name for name in result.own_columns if result.is_numeric(name)]
        fractions = [name for name in numeric if result.frame[name].dtype.kind == "f"]
        result = replace(result, y=next(iter(fractions + numeric), None))
    plots = fitting(result)
    able = [plot for plot in plots if axes <= set(plot.axes)]
    if kind is None and not plots:
        nearest = _OF_STUDIES[0] if result.points > 1 else INTERVALS
        raise InputError(
            f"No plot fits the columns {quoted(result.own_columns)}. The simplest needs "
            f"{_lack(nearest, result)}. Plot the result with all of its columns."
        )
    found = (able or plots)[0] if kind is None else _named(kind, result)
    if not axes <= set(found.axes):
        given = listed([f"{axis}=" for axis in sorted(axes)], "and")
        other = f", or use the kind {listed(repr(plot.kind) for plot in able)}" if able else ""
        raise InputError(f"The plot {found.kind!r} cannot take {given}. Leave it out{other}.")
    return found, result


def _named(given: object, result: Result) -> Plot:
    shapes = [shape for declared in declared_shapes().values() for shape in declared]
    known = {kind: plot for shape in shapes for kind, plot in _offered(shape).items()}
    kind = choice("kind", given, known)
    found = ({"bars": BARS} | _offered(result.shape)).get(kind)
    lack = _lack(found or known[kind], result)
    if found and not lack:
        return found
    others = [repr(plot.kind) for plot in fitting(result)]
    advice = f" For this result, use {listed(others)}." if others else ""
    raise InputError(f"The plot {kind!r} needs {lack or 'the result of another analysis'}.{advice}")


def _column(result: Result, axis: str, given: object) -> str | None:
    columns = list(result.frame.columns)
    if given is None or (isinstance(given, str) and given in columns):
        return given
    numeric = [name for name in columns if result.is_numeric(name)][:8]
    hint = suggestion(given, columns) or (f" Try {listed(map(repr, numeric))}." if numeric else "")
    raise InputError(f"{axis} must name a column of the result, not {quoted(given)}.{hint}")
