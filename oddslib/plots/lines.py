"""A curve for each row label, along a scale such as the number of the hand."""

from oddslib.describing.result import Result, grouped
from oddslib.plots.canvas import Canvas
from oddslib.plots.marks import curve, explain_error, first_curves, look, one_measure, title_of


def course(canvas: Canvas, result: Result) -> None:
    result = one_measure(canvas, result)
    x, found = result.x or result.shape.along, result.estimates()
    along, canvas.title = result.numbers(x), title_of(result)
    names = result.labels([name for name in result.row_labels if name != result.shape.along])
    for number, (name, rows) in enumerate(first_curves(canvas, grouped(names)).items()):
        curve(canvas, along[rows], found.at(rows), name, look(number))
    whole = bool((along % 1 == 0).all())
    canvas.scale(canvas.ax.xaxis, result.quantity_of(x), whole=whole, grid=False)
    canvas.scale(canvas.ax.yaxis, result.quantity)
    canvas.ax.margins(x=0.01)
    if result.quantity.signed or result.quantity.from_zero:
        canvas.zero_line(vertical=False)
    explain_error(canvas, result, found, "Bands")
