"""The marks that several plots share, and the caps that keep a plot legible."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

import numpy as np

from oddslib.plots.data import Data, Estimates, Floats, Rows, grouped, some_of
from oddslib.plots.shapes import POINT
from oddslib.plots.sheet import COLOURS, DASHES, MARKERS, Sheet
from oddslib.plots.words import Unit

T = TypeVar("T")

MOST_ROWS = 52
MOST_CURVES = len(COLOURS)
_MOST_VERTICES = 1000
_USUAL_MEASURES = ("shots", "shots drunk")


def first_rows(sheet: Sheet, data: Data) -> Data:
    if len(data) > MOST_ROWS:
        sheet.note(f"Only the first {MOST_ROWS} of {len(data):,} rows are shown.")
    return data.at(slice(MOST_ROWS))


def first_curves(sheet: Sheet, curves: Mapping[str, T], most: int = MOST_CURVES) -> dict[str, T]:
    names = list(curves)
    if len(names) > most:
        sheet.note(f"Showing {most} of {len(names):,}. Left out: {some_of(names[most:])}.")
    return {name: curves[name] for name in names[:most]}


def one_measure(sheet: Sheet, data: Data) -> Data:
    """Where each row names its measure, those of one measure, since an axis has one unit."""
    if not data.has("measure"):
        return data
    measures = grouped(data.texts("measure"))
    chosen = next(name for name in (*_USUAL_MEASURES, *measures) if name in measures)
    if others := [name for name in measures if name != chosen]:
        sheet.note(f"Left out: {some_of(others)}. Filter the rows by measure to see one.")
    return data.at(measures[chosen])


def leading_rows(sheet: Sheet, data: Data) -> Rows:
    """One row for each point of a study: its best discard, or else its first."""
    if data.has("discard", "loss"):
        order, what = np.argsort(data.numbers("loss"), kind="stable"), "best discard"
    else:
        # The index remembers the order of a frame that has been sorted since.
        order = np.argsort(data.frame.index.to_numpy(), kind="stable")
        what = "first player" if data.has("hand", "tie") and not data.has("weight") else "first row"
    if len(data) > data.points:
        sheet.note(f"Each point is shown by its {what}.")
    return order[np.unique(data.frame[POINT].to_numpy()[order], return_index=True)[1]]


def explain_error(sheet: Sheet, data: Data, estimates: Estimates, marks: str) -> None:
    if estimates.uncertain:
        together = " that hold together" if data.has("decided") and data.is_headline else ""
        sheet.note(f"{marks} are 95% intervals{together}.")
    elif data.is_exact:
        sheet.note("Exact: there is no sampling error.")


def whiskers(sheet: Sheet, rows: Any, estimates: Estimates, colour: Any = None) -> None:
    wide = estimates.high > estimates.low
    if wide.any():
        rows, (_, low, high) = np.asarray(rows)[wide], estimates.at(wide)
        style = {"color": colour or sheet.ink, "zorder": 3}
        sheet.ax.hlines(rows, low, high, linewidth=1.4, **style)
        sheet.ax.plot(np.r_[low, high], np.r_[rows, rows], "|", markersize=6, mew=1.4, **style)


def figures(estimates: Estimates, unit: Unit) -> list[str]:
    """Each value with its margin. All values get the decimals that the widest margin needs."""
    widest = np.nanmax(np.r_[0, estimates.margin])
    decimals = unit.decimals_to_show(widest, unit.decimals(estimates.value))
    pairs = zip(estimates.value, estimates.margin, strict=True)
    return [unit.text(value, decimals, margin) for value, margin in pairs]


def listed_rows(
    sheet: Sheet, labels: Sequence[str], groups: Sequence[str] = (), most: int = 30
) -> Floats:
    """Label the y axis, under a heading for each group, and return the place of each row."""
    lines: list[str] = []
    places, headings = np.arange(len(labels), dtype=float), []
    for heading, rows in grouped(list(groups)).items():
        headings.append(len(lines))
        places[rows] = len(lines) + 1 + np.arange(len(rows))
        lines += ["", *(labels[row] for row in rows)]
        style: dict[str, Any] = {"weight": "bold", "va": "center", "fontsize": 9.5}
        backing = {"facecolor": sheet.paper, "edgecolor": "none", "pad": 1.5}
        where = sheet.ax.get_yaxis_transform()
        sheet.ax.text(0, headings[-1], heading[:60], transform=where, bbox=backing, **style)
    lines = lines or list(labels)
    sheet.rows(lines, 0.38 if len(lines) <= 12 else 0.25 if len(lines) <= 32 else 0.2, most)
    return places


def look(number: int, dashes: int | None = None) -> dict[str, Any]:
    """A colour, with a marker and dashes so that the colour is never all there is to go by."""
    return {
        "color": COLOURS[number % len(COLOURS)],
        "marker": MARKERS[number % len(MARKERS)],
        "linestyle": DASHES[(number if dashes is None else dashes) % len(DASHES)],
    }


def curve(sheet: Sheet, x: Floats, y: Estimates, label: str, style: Mapping[str, Any]) -> None:
    """A line with its band, in order of x."""
    order = np.argsort(x, kind="stable")
    if len(order) > _MOST_VERTICES:
        order = order[np.linspace(0, len(order) - 1, _MOST_VERTICES).astype(int)]
        sheet.note(f"Lines go through {_MOST_VERTICES:,} evenly spaced rows.")
    x, y = x[order], y.at(order)
    step = 1 if len(x) <= 16 else len(x) // 8
    # Staggered, so that lines on top of each other still show their markers.
    every = (3 * len(sheet.ax.lines) % step, step)
    (line,) = sheet.ax.plot(x, y.value, linewidth=1.8, markersize=5, markevery=every, **style)
    if y.uncertain and len(x) == 1:
        sheet.ax.vlines(x, y.low, y.high, color=style["color"], linewidth=6, alpha=0.3)
    elif y.uncertain:
        sheet.ax.fill_between(x, y.low, y.high, color=style["color"], alpha=0.18, linewidth=0)
    if label:
        sheet.key(line, label)
