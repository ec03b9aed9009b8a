"""How an estimate is spread: over a range's hands, or over a study's points."""

from typing import Any

import numpy as np

from oddslib.analysis.results import Quantity
from oddslib.describing.numbers import decimals_for, figure, plus_or_minus
from oddslib.describing.result import Result
from oddslib.montecarlo.intervals import Floats
from oddslib.plots.canvas import BLUE, GREY, SMALL, Canvas
from oddslib.plots.grids import weights_of
from oddslib.plots.marks import explain_error, leading_rows, one_measure

_MOST_STEPS = 1326
_BINS = 40


def distribution(canvas: Canvas, result: Result) -> None:
    """Hands from best to worst, each as wide as it is frequent."""
    ax, quantity = canvas.ax, result.quantity
    canvas.title = "Hands from best to worst"
    found, weights = result.estimates(), weights_of(result)
    order = np.argsort(-found.value, kind="stable")
    order = order[np.isfinite(found.value[order]) & (weights[order] > 0)]
    canvas.scale(
        ax.xaxis, Quantity("Share of the hands, by how often each is held", share=True), grid=False
    )
    canvas.scale(ax.yaxis, quantity)
    ax.set_xlim(0, 1)
    if len(order) < len(result):
        canvas.note(f"Left out: {len(result) - len(order):,} rows with no estimate.")
    if not len(order):
        return
    edges = np.r_[0, weights[order].cumsum()] / weights[order].sum()
    mean = np.diff(edges) @ found.value[order]
    _name_some_hands(canvas, result, order, edges)
    if len(order) > _MOST_STEPS:
        kept = np.linspace(0, len(order) - 1, _MOST_STEPS).astype(int)
        order, edges = order[kept], np.r_[edges[kept], 1]
    steps = found.at(order)
    ax.stairs(steps.value, edges, baseline=None, color=BLUE, linewidth=2)
    if steps.uncertain:
        ax.stairs(steps.high, edges, baseline=steps.low, fill=True, color=BLUE, alpha=0.2)
    line = ax.axhline(mean, color=GREY, linestyle="--", linewidth=1)
    canvas.key(line, f"mean {figure(quantity, mean, decimals_for(quantity, [mean]))}")
    ax.use_sticky_edges = False
    ax.margins(y=0.1)
    explain_error(canvas, result, found, "Bands")


def _name_some_hands(canvas: Canvas, result: Result, order: Any, edges: Floats) -> None:
    steps = np.unique(
        np.searchsorted(edges, np.linspace(0, 0.75, 3 if canvas.narrow else 5), "right") - 1
    )
    marked = result.at(order[steps])
    names = marked.labels() if {*result.row_labels} <= {*result.shape.cards} else []
    for start, value, name in zip(edges[steps], marked.estimates().value, names, strict=False):
        canvas.ax.plot(start, value, "o", color=BLUE, markersize=4, clip_on=False)
        canvas.ax.annotate(name, (start, value), (3, 5), textcoords="offset points", fontsize=SMALL)


def histogram(canvas: Canvas, result: Result) -> None:
    """One count for each point of a study, or for each row of a table of spots."""
    result = one_measure(canvas, result)
    what = "points" if result.points > 1 else "rows"
    if result.points > 1:
        result = result.at(leading_rows(canvas, result))
    quantity, shown = result.quantity, result.estimates()
    canvas.title = f"{quantity.heading} over {len(result):,} {what}"
    known = shown.value[np.isfinite(shown.value)]
    canvas.ax.hist(known, min(_BINS, 2 * round(len(result) ** 0.5)), color=BLUE, ec=canvas.paper)
    canvas.scale(canvas.ax.xaxis, quantity, grid=False)
    canvas.scale(canvas.ax.yaxis, Quantity(what.title()), whole=True)
    if len(known) < len(shown.value):
        canvas.note(f"Left out: {len(shown.value) - len(known):,} rows with no estimate.")
    if shown.uncertain:
        widest = plus_or_minus(quantity, np.nanmax(shown.margin)) + "%" * quantity.share
        canvas.note(f"Each estimate's 95% interval is within {widest}.")
    else:
        explain_error(canvas, result, shown, "")
