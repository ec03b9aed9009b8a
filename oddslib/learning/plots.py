"""The plot of a strategy's leaks."""

from oddslib.describing.names import told_apart
from oddslib.describing.result import Result
from oddslib.plots.canvas import Canvas
from oddslib.plots.dots import dot_rows
from oddslib.plots.marks import first_rows


def leaks(canvas: Canvas, result: Result) -> None:
    result = first_rows(canvas, result).showing("leak")
    canvas.title = "Where the strategy leaks"
    dot_rows(canvas, result, told_apart(result.labels()))
