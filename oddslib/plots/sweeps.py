"""A study's points side by side: curves along a number, or dots along words."""

from collections import Counter
from dataclasses import replace

import numpy as np

from oddslib.plots.data import Z_95, Data, Rows, figure_name, grouped
from oddslib.plots.dots import dot_rows
from oddslib.plots.marks import (
    MOST_CURVES,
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
from oddslib.plots.shapes import POINT
from oddslib.plots.sheet import DASHES, GREY, Sheet
from oddslib.plots.words import Unit, shortened

MOST_NAMED_POINTS = 40
_MOST_TICKS, _MOST_LISTED = 12, 16
_ENDS = {"low": -Z_95, "high": Z_95}


def _points(data: Data) -> Data:
    """One row for each point."""
    return data.at(np.flatnonzero(~data.frame[POINT].duplicated()))


def _is_scale(data: Data, column: str) -> bool:
    return data.is_numeric(column) and bool(np.isfinite(data.numbers(column)).all())


def _numeric_axis(points: Data, swept: list[str]) -> str | None:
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


def has_too_many_names(data: Data) -> bool:
    """Whether the points are too many to list, and make no curves worth drawing."""
    points = _points(data)
    swept = points.varying(points.swept)
    if len(points) <= MOST_NAMED_POINTS:
        return False
    words = [column for column in swept if not _is_scale(points, column)]
    return len(set(points.labels(words))) > MOST_NAMED_POINTS or not _numeric_axis(points, swept)


def sweep(sheet: Sheet, data: Data) -> None:
    data = _mean_of_games(sheet, one_measure(sheet, data))
    points = _points(data)
    swept = points.varying(points.swept) or [POINT]
    labels = [column for column in data.row_labels if column != "measure"]
    # A result that is a curve already keeps its own axis, and each point adds a curve.
    own_axis = labels[1] if labels in (["player", "hand"], ["player", "shots"]) else None
    x = data.x or own_axis or _numeric_axis(points, swept)
    labels = [column for column in labels if column != x]
    if x and _is_scale(data, x):
        # An estimate on the x axis differs by point, so it stands for one of the swept columns.
        stood_for = x if x in (*swept, *data.row_labels) else _numeric_axis(points, swept)
        _curves(sheet, data, x, labels, [column for column in swept if column != stood_for])
    else:
        by = [x] if x else _row_columns(points, swept)
        _dots(sheet, data, by, labels, [column for column in swept if column not in by])


def _row_columns(points: Data, swept: list[str]) -> list[str]:
    """The column with the most values where all were crossed, and otherwise all of them."""
    levels = {column: len(set(points.texts(column))) for column in swept}
    crossed = np.prod(list(levels.values()), dtype=float) == len(points)
    return [max(swept, key=levels.__getitem__)] if crossed else swept


def _mean_of_games(sheet: Sheet, data: Data) -> Data:
    """A row for each game or hand played becomes a row for each player."""
    if data.row_labels not in (["game", "player"], ["hand_id", "seat"]) or not data.has("player"):
        return data
    y, what = data.measure, "game" if data.has("game") else "hand"
    frame = data.frame.assign(**{y: data.numbers(y)})
    groups = frame.groupby([POINT, "player"], sort=False, dropna=False)[y]
    frame = frame.assign(**{y: groups.transform("mean"), "error": groups.transform("sem")})
    ends = {f"{y}_ci_{end}": frame[y] + z * frame["error"] for end, z in _ENDS.items()}
    frame = frame[[*data.swept, POINT, "player", y]].assign(**ends)
    sheet.note(f"Values are means per {what}.")
    return replace(data, frame=frame.drop_duplicates([POINT, "player"]), y=y)


def _row_names(data: Data, labels: list[str]) -> list[str]:
    """Row labels, numbered where one point has the same one twice."""
    names = data.labels(data.varying(labels))
    if labels != ["hand"]:
        return names
    seen: Counter[tuple[object, str]] = Counter()
    for row, key in enumerate(zip(data.frame[POINT].tolist(), list(names), strict=True)):
        seen[key] += 1
        names[row] += f" ({seen[key]})" * (seen[key] > 1)
    return names


def _series(names: list[str], settings: list[str]) -> dict[str, Rows]:
    series = grouped([" · ".join(filter(None, pair)) for pair in zip(names, settings, strict=True)])
    if len(series) <= MOST_CURVES:
        return series
    # Those that pass the cap should be the later rows, and not the later settings.
    order = {name: number for number, name in enumerate(dict.fromkeys(names))}
    return dict(sorted(series.items(), key=lambda entry: order[names[entry[1][0]]]))


def _curves(sheet: Sheet, data: Data, x: str, labels: list[str], others: list[str]) -> None:
    along, found, unit = data.numbers(x), data.estimates(), data.unit
    names, settings = _row_names(data, labels), data.labels(others)
    sheet.title = f"{unit.heading}, by {figure_name(x)}"
    series = first_curves(sheet, _series(names, settings))
    firsts = [rows[0] for rows in series.values()]
    colours, dashes = (
        list(dict.fromkeys(part[row] for row in firsts)) for part in (names, settings)
    )
    for number, (name, rows) in enumerate(series.items()):
        style = look(number, 0)
        if len(colours) > 1 and len(dashes) <= len(DASHES):
            style = look(colours.index(names[rows[0]]), dashes.index(settings[rows[0]]))
        curve(sheet, along[rows], found.at(rows), name, style)
    axis = Unit(figure_name(x).capitalize(), Unit.of(x).share)
    sheet.scale(sheet.ax.xaxis, axis, whole=bool((along % 1 == 0).all()), grid=False)
    sheet.scale(sheet.ax.yaxis, unit)
    values = np.unique(along)
    if len(values) > 2 and values[0] > 0 and values[-1] >= 50 * values[0] and x in data.swept:
        steps = np.diff(np.log(values))
        if steps.max() < 3 * steps.min():
            _log_scale(sheet, axis)
            values = np.log(values)
    if 1 < len(values) <= _MOST_TICKS and np.diff(values).min() > np.ptp(values) / 16:
        sheet.ax.set_xticks(np.unique(along))
    if unit.signed:
        sheet.zero_line(vertical=False)
    explain_error(sheet, data, found, "Bands")


def _log_scale(sheet: Sheet, unit: Unit) -> None:
    sheet.ax.set_xscale("log")
    sheet.ax.xaxis.set_major_formatter(unit.tick)
    sheet.ax.minorticks_off()
    sheet.note("The horizontal scale is logarithmic.")


def _dots(sheet: Sheet, data: Data, by: list[str], labels: list[str], others: list[str]) -> None:
    varied = [figure_name(column) for column in (*by, *others)]
    sheet.title = f"{data.unit.heading}, by {' and '.join(varied) if len(varied) < 3 else 'point'}"
    places = grouped(data.labels(by))
    series = _series(_row_names(data, labels), data.labels(others))
    # Colours help only if the same rows come back at each point.
    recurring = len(data) > 0.5 * len(series) * len(places)
    if len(series) == 1:
        data = first_rows(sheet, data)
        dot_rows(sheet, data, data.labels(by))
    elif recurring and len(data) > _MOST_LISTED:
        _clusters(sheet, data, places, series)
    elif len(data) <= MOST_ROWS:
        dot_rows(sheet, data, data.labels(labels), data.labels([*by, *others]))
    else:
        data = first_rows(sheet, data.at(leading_rows(sheet, data)))
        remarks = [shortened(name, 20) for name in data.labels(labels)]
        dot_rows(sheet, data, data.labels([*by, *others]), remarks=remarks)


def _clusters(sheet: Sheet, data: Data, places: dict[str, Rows], series: dict[str, Rows]) -> None:
    """A strip for each place, with a dot in it for each series."""
    found, unit = data.estimates(), data.unit
    places, series = first_curves(sheet, places, MOST_NAMED_POINTS), first_curves(sheet, series)
    sheet.rows(list(places), min(0.2 + 0.11 * len(series), 11 / len(places)), most=36)
    strips = np.full(len(data), np.nan)
    for number, rows in enumerate(places.values()):
        strips[rows] = number
        if number % 2 == 0:
            sheet.ax.axhspan(number - 0.5, number + 0.5, color=GREY, alpha=0.07, linewidth=0)
    for number, (name, rows) in enumerate(series.items()):
        rows, style = rows[np.isfinite(strips[rows])], look(number)
        heights = strips[rows] + 0.8 * ((number + 0.5) / len(series) - 0.5)
        whiskers(sheet, heights, found.at(rows), style["color"])
        style |= {"linestyle": "none", "zorder": 4, "markersize": 5.5}
        sheet.key(sheet.ax.plot(found.value[rows], heights, **style)[0], name)
    sheet.scale(sheet.ax.xaxis, unit)
    if unit.signed:
        sheet.zero_line(vertical=True)
    explain_error(sheet, data, found, "Whiskers")
