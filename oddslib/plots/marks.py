"""The marks that several plots share, and the caps that keep a plot legible."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

import numpy as np

from oddslib.analysis.results import Quantity
from oddslib.describing.matching import POINT
from oddslib.describing.names import shortened, some_of
from oddslib.describing.numbers import SAME, Interval, decimals_for, figure, in_full, plus_or_minus
from oddslib.describing.result import MEASURE, Estimates, Result, Rows, grouped
from oddslib.montecarlo.intervals import Floats
from oddslib.plots.canvas import COLOURS, DASHES, MARKERS, Canvas

T = TypeVar("T")

MOST_ROWS = 52
MOST_CURVES = len(COLOURS)
_MOST_VERTICES, _MOST_BANDS = 1000, 4
EXACT_NOTE = "Exact: there is no sampling error."


def title_of(result: Result) -> str:
    """The shape's title, unless the plot is of another estimate than its headline."""
    is_its_own = result.estimate == result.shape.headline
    return result.shape.title if is_its_own and result.shape.title else result.quantity.heading


def first_rows(canvas: Canvas, result: Result) -> Result:
    if len(result) > MOST_ROWS:
        canvas.note(f"Only the first {MOST_ROWS} of {len(result):,} rows are shown.")
    return result.at(slice(MOST_ROWS))


def _a_few(names: Sequence[str]) -> str:
    return some_of(map(shortened, names[:4]), 4, len(names))


def first_curves(canvas: Canvas, curves: Mapping[str, T], most: int = MOST_CURVES) -> dict[str, T]:
    names = list(curves)
    if len(names) > most:
        canvas.note(f"Showing {most} of {len(names):,}. Left out: {_a_few(names[most:])}.")
    return {name: curves[name] for name in names[:most]}


def one_measure(canvas: Canvas, result: Result) -> Result:
    """Where each row names its measure, those of one measure, since an axis has one quantity."""
    if not result.names_measures:
        return result
    measures = grouped(result.texts(MEASURE))
    chosen = next(name for name in (*result.shape.measures, *measures) if name in measures)
    if others := [name for name in measures if name != chosen]:
        canvas.note(f"Left out: {_a_few(others)}. Filter the rows by measure to see one.")
    return result.at(measures[chosen])


def leading_rows(canvas: Canvas, result: Result) -> Rows:
    """The first row of each point of a study."""
    # The index remembers the order of a frame that has been sorted since.
    order = np.argsort(result.frame.index.to_numpy(), kind="stable")
    if len(result) > result.points:
        canvas.note(f"Each point is shown by its {result.shape.first_row or 'first row'}.")
    return order[np.unique(result.frame[POINT].to_numpy()[order], return_index=True)[1]]


def explain_error(canvas: Canvas, result: Result, estimates: Estimates, marks: str) -> None:
    if len(canvas.bands) > _MOST_BANDS:
        for band in canvas.bands:
            band.remove()
        widest = plus_or_minus(result.quantity, np.nanmax(estimates.margin))
        canvas.note(f"Every 95% interval is within {widest}{' points' * result.quantity.share}.")
    elif estimates.uncertain:
        joint = "simultaneous " if result.has("decided") and result.is_headline else ""
        canvas.note(f"{marks} are {joint}95% intervals.")
        if joint and not result.flags("decided").all():
            canvas.note("A difference is unclear if its interval includes zero.")
    elif result.is_exact:
        canvas.note(EXACT_NOTE)


def whiskers(canvas: Canvas, rows: Any, estimates: Estimates, colour: Any = None) -> None:
    wide = estimates.high > estimates.low
    if wide.any():
        rows, (_, low, high) = np.asarray(rows)[wide], estimates.at(wide)
        style = {"color": colour or canvas.ink, "zorder": 3}
        canvas.ax.hlines(rows, low, high, linewidth=1.4, **style)
        canvas.ax.plot(np.r_[low, high], np.r_[rows, rows], "|", markersize=6, mew=1.4, **style)


def figures(estimates: Estimates, quantity: Quantity) -> list[str]:
    """Each value with its margin, or with its interval where that lies mostly to one side."""
    decimals = decimals_for(quantity, estimates.value)

    def written(found: Interval) -> str:
        if abs(found.low + found.high - 2 * found.value) > found.margin > SAME:
            return f"{figure(quantity, found.value, decimals)} ({in_full(quantity, found)[1]})"
        return figure(quantity, found.value, decimals, found.margin)

    return list(map(written, map(Interval, *estimates)))


def listed_rows(
    canvas: Canvas, labels: Sequence[str], groups: Sequence[str] = (), most: int = 30
) -> Floats:
    """Label the y axis, under a heading for each group, and return the place of each row."""
    from matplotlib.transforms import blended_transform_factory

    lines: list[str] = []
    places, headings = np.arange(len(labels), dtype=float), []
    for heading, rows in grouped(list(groups)).items():
        headings.append(len(lines))
        places[rows] = len(lines) + 1 + np.arange(len(rows))
        lines += ["", *(labels[row] for row in rows)]
        style: dict[str, Any] = {"weight": "bold", "va": "center", "fontsize": 9.5}
        backing = {"facecolor": canvas.paper, "edgecolor": "none", "pad": 1.5}
        where = canvas.ax.get_yaxis_transform()
        if canvas.narrow:
            where = blended_transform_factory(canvas.ax.figure.transFigure, canvas.ax.transData)
        text = shortened(heading, 44 if canvas.narrow else 60)
        left, style["in_layout"] = 0.01 * canvas.narrow, not canvas.narrow
        canvas.ax.text(left, headings[-1], text, transform=where, bbox=backing, **style)
    lines = lines or list(labels)
    canvas.rows(lines, 0.38 if len(lines) <= 12 else 0.25 if len(lines) <= 32 else 0.2, most)
    return places


def look(number: int, dashes: int | None = None) -> dict[str, Any]:
    """A colour, with a marker and dashes so that the colour is never all there is to go by."""
    return {
        "color": COLOURS[number % len(COLOURS)],
        "marker": MARKERS[number % len(MARKERS)],
        "linestyle": DASHES[(number if dashes is None else dashes) % len(DASHES)],
    }


def curve(canvas: Canvas, x: Floats, y: Estimates, label: str, style: Mapping[str, Any]) -> None:
    """A line with its band, in order of x."""
    order = np.argsort(x, kind="stable")
    if len(order) > _MOST_VERTICES:
        order = order[np.linspace(0, len(order) - 1, _MOST_VERTICES).astype(int)]
        canvas.note(f"Lines go through {_MOST_VERTICES:,} evenly spaced rows.")
    x, y = x[order], y.at(order)
    step = 1 if len(x) <= 16 else len(x) // 8
    # Staggered, so that lines on top of each other still show their markers.
    every = (3 * len(canvas.ax.lines) % step, step)
    (line,) = canvas.ax.plot(x, y.value, linewidth=1.8, markersize=5, markevery=every, **style)
    if y.uncertain and len(x) == 1:
        canvas.ax.vlines(x, y.low, y.high, color=style["color"], linewidth=6, alpha=0.3)
    elif y.uncertain:
        shading = {"color": style["color"], "alpha": 0.18, "linewidth": 0}
        canvas.bands.append(canvas.ax.fill_between(x, y.low, y.high, **shading))
    if label:
        canvas.key(line, label)
