"""A study's points side by side: curves along a number, or dots along words."""

from dataclasses import replace

import numpy as np

from oddslib.analysis.results import Quantity
from oddslib.describing.matching import POINT
from oddslib.describing.names import capitalised, column_name, shortened, told_apart
from oddslib.describing.numbers import tick
from oddslib.describing.result import MEASURE, Result, Rows, grouped
from oddslib.plots.canvas import DASHES, GREY, Canvas
from oddslib.plots.dots import dot_rows
from oddslib.plots.marks import (
    MOST_ROWS,
    curve,
    explain_error,
    first_curves,
    first_rows,
    leading_rows,
    look,
    one_measure,
    whiskers,
)

MOST_NAMED_POINTS = 40
_MOST_LISTED = 16
# Swept values that span this factor, and are mostly small, get a logarithmic axis.
_LOGARITHMIC = 50


def _points(result: Result) -> Result:
    """One row for each point."""
    return result.at(np.flatnonzero(~result.frame[POINT].duplicated()))


def _is_scale(result: Result, column: str) -> bool:
    return result.is_numeric(column) and bool(np.isfinite(result.numbers(column)).all())


def _numeric_axis(points: Result, swept: list[str]) -> str | None:
    """The swept number with the most values, if points differ by it alone and so make curves."""
    scales = [column for column in swept if _is_scale(points, column)]
    for column in sorted(scales, key=lambda name: -points.frame[name].nunique()):
        others = [name for name in swept if name != column]
        # One that differs at every point while the others change too is only an identifier.
        if not others or (
            points.frame[column].nunique() < len(points)
            and len(set(points.labels(others))) < len(points)
        ):
            return column
    return None


def has_too_many_names(result: Result) -> bool:
    """Whether the points are too many to list, and make no curves worth drawing."""
    points = _points(result)
    swept = points.varying(points.swept)
    if len(points) <= MOST_NAMED_POINTS:
        return False
    words = [column for column in swept if not _is_scale(points, column)]
    return len(set(points.labels(words))) > MOST_NAMED_POINTS or not _numeric_axis(points, swept)


def side_by_side(canvas: Canvas, result: Result) -> None:
    result = _averaged(canvas, one_measure(canvas, result))
    points = _points(result)
    swept = points.varying(points.swept) or [POINT]
    unnamed = {MEASURE, *result.echoes.values()}
    labels = [column for column in result.row_labels if column not in unnamed]
    # A result that is a curve already keeps its own axis, and each point adds a curve.
    own_axis = result.shape.along if result.shape.along in labels else None
    x = result.x or own_axis or _numeric_axis(points, swept)
    labels = [column for column in labels if column != x]
    if x and _is_scale(result, x):
        # An estimate on the x axis differs by point, so it stands for one of the swept columns.
        stood_for = x if x in (*swept, *result.row_labels) else _numeric_axis(points, swept)
        _curves(canvas, result, x, labels, [column for column in swept if column != stood_for])
    else:
        by = [x] if x else _row_columns(points, swept)
        _dots(canvas, result, by, labels, [column for column in swept if column not in by])


def _row_columns(points: Result, swept: list[str]) -> list[str]:
    """The column with the most values where all were crossed, and otherwise all of them."""
    levels = {column: len(set(points.texts(column))) for column in swept}
    crossed = np.prod(list(levels.values()), dtype=float) == len(points)
    return [max(swept, key=levels.__getitem__)] if crossed else swept


def _averaged(canvas: Canvas, result: Result) -> Result:
    """Rows for single games or hands become their means."""
    by, y = ("player",), result.estimate
    if not result.has(*by) or not {"game", "hand_id"} & {*result.shape.rows}:
        return result
    frame = result.frame.assign(**{y: result.numbers(y)})
    groups = frame.groupby([POINT, *by], sort=False, dropna=False)[y]
    means = {y: groups.transform("mean"), f"{y}_stderr": groups.transform("sem")}
    frame = frame[[*result.swept, POINT, *by]].assign(**means).drop_duplicates([POINT, *by])
    canvas.note("Values are means over the games or hands that were played.")
    return replace(result, frame=frame, shape=replace(result.shape, rows=by), y=y)


def _row_names(result: Result, labels: list[str]) -> list[str]:
    """Row labels, numbered where one point has the same one twice."""
    names = np.array(result.labels(result.varying(labels)), object)
    # The rows along a curve share their name, so only rows that nothing tells apart are numbered.
    keys = [POINT, *result.row_labels]
    if result.repeats(*keys):
        for rows in grouped(result.labels(keys)).values():
            names[rows] = told_apart(names[rows])
    return list(names)


def _series(names: list[str], settings: list[str]) -> dict[str, Rows]:
    return grouped([" · ".join(filter(None, pair)) for pair in zip(names, settings, strict=True)])


def _curves(canvas: Canvas, result: Result, x: str, labels: list[str], others: list[str]) -> None:
    along, found, quantity = result.numbers(x), result.estimates(), result.quantity
    names, settings = _row_names(result, labels), result.labels(others)
    canvas.title = f"{quantity.heading}, by {column_name(x)}"
    series = first_curves(canvas, _series(names, settings))
    firsts = [rows[0] for rows in series.values()]
    colours, dashes = (
        list(dict.fromkeys(part[row] for row in firsts)) for part in (names, settings)
    )
    for number, (name, rows) in enumerate(series.items()):
        style = look(number, 0)
        if len(colours) > 1 and len(dashes) <= len(DASHES):
            style = look(colours.index(names[rows[0]]), dashes.index(settings[rows[0]]))
        curve(canvas, along[rows], found.at(rows), name, style)
    axis = Quantity(capitalised(column_name(x))) if x in result.swept else result.quantity_of(x)
    canvas.scale(canvas.ax.xaxis, axis, whole=bool((along % 1 == 0).all()), grid=False)
    canvas.scale(canvas.ax.yaxis, quantity)
    if (
        x in result.swept
        and along.max() >= _LOGARITHMIC * along.min() > 0
        and np.median(along) < along.max() / 4
    ):
        canvas.ax.set_xscale("log")
        canvas.ax.xaxis.set_major_formatter(lambda value, _: tick(axis, value))
        canvas.ax.minorticks_off()
    if quantity.signed:
        canvas.zero_line(vertical=False)
    explain_error(canvas, result, found, "Bands")


def _dots(
    canvas: Canvas, result: Result, by: list[str], labels: list[str], others: list[str]
) -> None:
    varied = [column_name(column) for column in (*by, *others)]
    canvas.title = (
        f"{result.quantity.heading}, by {' and '.join(varied) if len(varied) < 3 else 'point'}"
    )
    places = grouped(result.labels(by))
    series = _series(_row_names(result, labels), result.labels(others))
    # A few colours are easier to tell apart than many.
    if not others and 2 * len(places) < len(series) <= MOST_NAMED_POINTS and len(series) > 5:
        places, series = series, places
    # Colours help only if the same rows come back at each point.
    recurring = len(result) > 0.5 * len(series) * len(places)
    if len(series) == 1:
        result = first_rows(canvas, result)
        dot_rows(canvas, result, result.labels(by))
    elif recurring and len(result) > _MOST_LISTED:
        _clusters(canvas, result, places, series)
    elif len(result) <= MOST_ROWS:
        dot_rows(canvas, result, result.labels(labels), result.labels([*by, *others]))
    else:
        result = first_rows(canvas, result.at(leading_rows(canvas, result)))
        remarks = [shortened(name, 20) for name in result.labels(labels)]
        dot_rows(canvas, result, result.labels([*by, *others]), remarks=remarks)


def _clusters(
    canvas: Canvas, result: Result, places: dict[str, Rows], series: dict[str, Rows]
) -> None:
    """A strip for each place, with a dot in it for each series."""
    found, quantity = result.estimates(), result.quantity
    places, series = first_curves(canvas, places, MOST_NAMED_POINTS), first_curves(canvas, series)
    canvas.rows(list(places), min(0.2 + 0.11 * len(series), 11 / len(places)), most=36)
    strips = np.full(len(result), np.nan)
    for number, rows in enumerate(places.values()):
        strips[rows] = number
        if number % 2 == 0:
            canvas.ax.axhspan(number - 0.5, number + 0.5, color=GREY, alpha=0.07, linewidth=0)
    for number, (name, rows) in enumerate(series.items()):
        rows, style = rows[np.isfinite(strips[rows])], look(number)
        heights = strips[rows] + 0.8 * ((number + 0.5) / len(series) - 0.5)
        whiskers(canvas, heights, found.at(rows), style["color"])
        style |= {"linestyle": "none", "zorder": 4, "markersize": 5.5}
        canvas.key(canvas.ax.plot(found.value[rows], heights, **style)[0], name)
    canvas.scale(canvas.ax.xaxis, quantity)
    if quantity.signed:
        canvas.zero_line(vertical=True)
    explain_error(canvas, result, found, "Whiskers")
