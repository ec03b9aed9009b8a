"""A dot and an interval for each row."""

from collections.abc import Sequence

import numpy as np

from oddslib.describing.names import cell_text, told_apart
from oddslib.describing.result import Result
from oddslib.plots.canvas import BLUE, GREY, Canvas
from oddslib.plots.marks import (
    explain_error,
    figures,
    first_rows,
    listed_rows,
    one_measure,
    title_of,
    whiskers,
)


def dot_rows(
    canvas: Canvas,
    result: Result,
    labels: Sequence[str],
    groups: Sequence[str] = (),
    *,
    remarks: Sequence[str] = (),
    hollow: Sequence[bool] = (),
) -> None:
    estimates, quantity = result.estimates(), result.quantity
    if result.has("decided") and result.is_headline:
        hollow = (~result.flags("decided")).tolist()
        remarks = ["unclear" * each for each in hollow]
    rows = listed_rows(canvas, labels, groups, most=48)
    is_hollow = np.array(hollow or [False] * len(result))
    for chosen, colour, face in ((~is_hollow, BLUE, BLUE), (is_hollow, GREY, canvas.paper)):
        whiskers(canvas, rows[chosen], estimates.at(chosen), colour)
        dots = estimates.value[chosen], rows[chosen]
        canvas.ax.plot(*dots, "o", color=colour, mfc=face, markersize=6.5, mew=1.4, zorder=4)
    canvas.ax.hlines(
        rows, 0, 1, GREY, ":", alpha=0.35, lw=0.7, transform=canvas.ax.get_yaxis_transform()
    )
    texts = zip(figures(estimates, quantity), remarks or [""] * len(result), strict=True)
    for row, (figure, remark) in zip(rows, texts, strict=True):
        canvas.beside(row, f"{figure}  {remark}".rstrip())
    if quantity.signed or quantity.from_zero:
        canvas.zero_line(vertical=True)
    canvas.scale(canvas.ax.xaxis, quantity)
    explain_error(canvas, result, estimates, "Whiskers and ±")


def intervals(canvas: Canvas, result: Result) -> None:
    result = first_rows(canvas, one_measure(canvas, result))
    canvas.title, columns = title_of(result), result.row_labels
    index = [cell_text(each) * (len(result) > 1) for each in result.frame.index]
    dot_rows(canvas, result, told_apart(result.labels()) if columns else index)
