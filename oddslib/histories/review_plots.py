"""The plots of a review and of a bankroll analysis."""

from dataclasses import replace
from typing import Any

import numpy as np

from oddslib.analysis.results import Quantity
from oddslib.describing.names import shortened
from oddslib.describing.result import Estimates, Result
from oddslib.plots.canvas import BLUE, GREEN, ORANGE, RED, Canvas
from oddslib.plots.dots import intervals
from oddslib.plots.marks import curve, explain_error, look


def graphed(result: Result) -> Any:
    """The curves in a review's attrs for the first of its rows that has any, or None."""
    curves = {(each["player"], each["currency"]): each for each in result.attrs.get("winnings", ())}
    rows = zip(result.texts("player"), result.texts("currency"), strict=True) if curves else ()
    return next((curves[key] for key in rows if key in curves), None)


def graph(canvas: Canvas, result: Result) -> None:
    """One player's winnings over their hands, in the colours that trackers use."""
    drawn = graphed(result)
    hands, won, expected, showdown = (
        np.array(drawn[name], float) for name in ("hands", "won", "expected", "showdown")
    )
    for label, values, colour, width, dashes in (
        ("Winnings", won, GREEN, 2.2, "-"),
        ("All-in-adjusted", expected, ORANGE, 1.8, (0, (4, 1.2))),
        ("At showdown", showdown, BLUE, 1, "-"),
        ("Without showdown", won - showdown, RED, 1, (0, (1.5, 1))),
    ):
        (line,) = canvas.ax.plot(hands, values, color=colour, linewidth=width, linestyle=dashes)
        canvas.key(line, label)
    canvas.title = f"Winnings of {shortened(drawn['player'])}"
    canvas.scale(canvas.ax.xaxis, Quantity("Hands played"), whole=True, grid=False)
    canvas.scale(canvas.ax.yaxis, Quantity("Big blinds won so far"))
    canvas.ax.margins(x=0.01)
    canvas.zero_line(vertical=False)
    canvas.note(f"The hands that were played for {drawn['currency']}, in order of time.")
    canvas.note("The gap between the winnings and the adjusted line is all-in luck.")


def rates(canvas: Canvas, result: Result) -> None:
    """Intervals, labelled only by the columns in which the rows differ."""
    labels = tuple(result.varying(result.row_labels)) or ("player",)
    intervals(canvas, replace(result, shape=replace(result.shape, rows=labels)))


def ruin(canvas: Canvas, result: Result) -> None:
    sizes, risk = result.numbers("bankroll"), result.estimates("risk_of_ruin")
    curve(canvas, sizes, risk, "Risk of ruin", look(0))
    others = {"risk_if_rate_known": "If the win rate were certain", "downswing": "Such a downswing"}
    for number, (column, label) in enumerate(others.items(), 1):
        is_news = column == "downswing" or result.recorded("form").get("stderr", 1)
        if result.has(column) and is_news:
            curve(canvas, sizes, Estimates.plain(result.numbers(column)), label, look(number))
    hands = result.inputs.get("hands")
    canvas.title = "Risk of ruin" + (f" within {hands:,.0f} hands" if hands else "")
    canvas.scale(canvas.ax.xaxis, Quantity("Bankroll in big blinds"), grid=False)
    canvas.scale(canvas.ax.yaxis, Quantity("Chance", share=True))
    canvas.ax.set_ylim(bottom=0)
    canvas.note("A downswing counts from the highest point so far, and ruin from the start.")
    explain_error(canvas, result, risk, "Bands")
