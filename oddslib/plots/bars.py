"""A bar for each row, whole or in parts."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from oddslib.analysis.results import Quantity
from oddslib.describing.names import told_apart
from oddslib.describing.numbers import plus_or_minus
from oddslib.describing.result import Estimates, Result
from oddslib.montecarlo.intervals import Floats
from oddslib.plots.canvas import BLUE, GREEN, ORANGE, PINK, RED, SKY, SMALL, Canvas, ink_on
from oddslib.plots.marks import (
    explain_error,
    figures,
    first_rows,
    listed_rows,
    one_measure,
    title_of,
    whiskers,
)

THICKNESS = 0.66
# More than five shades of viridis run together. These are light and dark by turns.
_MOST_SHADES = 5
_CONTRASTS = ("#DDDDDD", BLUE, ORANGE, "#332288", SKY, RED, "#F0E442", GREEN, "#882255", PINK)


def stacked_bars(
    canvas: Canvas, rows: Floats, parts: Mapping[str, Floats], colours: Sequence[Any], hatched: bool
) -> None:
    """Parts end to end. Either hatching or the order of lightness tells them apart too."""
    left = np.zeros(len(rows))
    for number, (name, values) in enumerate(parts.items()):
        widths, hatch = np.nan_to_num(values), ("", "////", "..")[number] if hatched else ""
        style = {"color": colours[number], "edgecolor": canvas.paper, "linewidth": 0.6}
        bars = canvas.ax.barh(rows, widths, THICKNESS, left, hatch=hatch, **style)
        if len(parts) > 1:
            canvas.key(bars[0], name)
        left += widths


def label_bars(
    canvas: Canvas, result: Result, rows: Floats, totals: Estimates, quantity: Quantity
) -> None:
    """Give bars their whiskers, their figures and their axis."""
    whiskers(canvas, rows, totals)
    for row, text in zip(rows, figures(totals, quantity), strict=True):
        canvas.beside(row, text)
    canvas.scale(canvas.ax.xaxis, quantity)
    reached = 1.04 * np.r_[totals.low, totals.high, totals.value, 0]
    canvas.ax.set_xlim(np.nanmin(reached), np.nanmax(reached) or 1)
    explain_error(canvas, result, totals, "Whiskers and ±")


def bars(canvas: Canvas, result: Result) -> None:
    result = first_rows(canvas, one_measure(canvas, result))
    canvas.title, found = title_of(result), result.estimates()
    rows = listed_rows(canvas, told_apart(result.labels()))
    canvas.ax.barh(rows, found.value, THICKNESS, color=SKY)
    label_bars(canvas, result, rows, found, result.quantity)


def share_bars(
    canvas: Canvas, result: Result, labels: Sequence[str], parts: Mapping[str, str]
) -> Floats:
    """Bars that add up to 100%. `parts` names the column of each part."""
    import matplotlib as mpl

    rows, found = listed_rows(canvas, labels), [result.estimates(column) for column in parts]
    colours: list[Any] = list(_CONTRASTS[: len(parts)])
    if len(parts) <= _MOST_SHADES:
        colours = list(mpl.colormaps["viridis"](np.linspace(0.95, 0.1, len(parts))))
    values = {name: part.value for name, part in zip(parts.values(), found, strict=True)}
    stacked_bars(canvas, rows, values, colours, hatched=False)
    left = np.zeros(len(rows))
    for widths, colour in zip(np.nan_to_num(list(values.values())), colours, strict=True):
        style: dict[str, Any] = {"color": ink_on(colour), "ha": "center", "va": "center"}
        for row in np.flatnonzero(widths * (canvas.room() - canvas.narrow) > 0.42):
            middle = left[row] + widths[row] / 2
            canvas.ax.text(middle, rows[row], f"{widths[row]:.0%}", fontsize=SMALL, **style)
        left += widths
    canvas.scale(canvas.ax.xaxis, Quantity("Chance", share=True), grid=False)
    canvas.ax.set_xlim(0, 1)
    if widest := np.nanmax(np.r_[0, *(part.margin for part in found)]):
        margin = plus_or_minus(Quantity("", share=True), widest)
        canvas.note(f"Each part's 95% interval is within {margin} points.")
    elif result.is_exact:
        explain_error(canvas, result, found[0], "")
    return rows
