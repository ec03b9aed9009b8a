"""The plot of a tournament's finishing places."""

from oddslib.analysis.results import WIN
from oddslib.describing.names import told_apart
from oddslib.describing.result import Result
from oddslib.plots.bars import share_bars
from oddslib.plots.canvas import Canvas
from oddslib.plots.marks import (
    explain_error,
    figures,
    first_rows,
    whiskers,
)


def places(canvas: Canvas, result: Result) -> None:
    result = first_rows(canvas, result)
    canvas.title = "Where each strategy finishes"
    endings = {1: "st", 2: "nd", 3: "rd"}
    parts = {f"place_{n}": f"{n}{endings.get(n, 'th')}" for n in range(1, 11)}
    parts = {column: name for column, name in parts.items() if result.has(column)}
    rows = share_bars(canvas, result, told_apart(result.labels()), parts)
    wins = result.estimates("win" if result.has("win") else "place_1")
    whiskers(canvas, rows + 0.43, wins)
    for row, text in zip(rows, figures(wins, WIN), strict=True):
        canvas.beside(row, f"wins {text}")
    explain_error(canvas, result, wins, "Whiskers and ±, for first place,")
