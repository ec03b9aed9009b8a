"""The plots of `plan_night`."""

from oddslib.analysis.results import Quantity
from oddslib.describing.result import Result
from oddslib.drinking.findings import duration
from oddslib.drinking.hosting.nights import ENOUGH
from oddslib.plots.canvas import GREY, Canvas
from oddslib.plots.dots import dot_rows
from oddslib.plots.marks import curve, explain_error, first_rows, look


def night(canvas: Canvas, result: Result) -> None:
    result = first_rows(canvas, result)
    canvas.title = "What each person drinks in the night"
    if len(set(result.numbers("hours_played"))) == 1:
        canvas.title = f"Play lasts {duration(result.interval(0, 'hours_played'))}: who drinks what"
    remarks = []
    if result.has("games_won"):
        remarks = [f"wins {games:.1f} games a night" for games in result.numbers("games_won")]
    dot_rows(canvas, result.showing("standard_drinks"), result.labels(), remarks=remarks)


def cans(canvas: Canvas, result: Result) -> None:
    canvas.title = "How much beer is enough"
    ways = {"run_short": "every stack poured", "run_short_with_chips": "playing with chips"}
    for number, (column, label) in enumerate(ways.items()):
        curve(canvas, result.numbers("cans"), result.estimates(column), label, look(number))
    canvas.key(canvas.ax.axhline(1 - ENOUGH, color=GREY, ls=":", lw=1), "one night in ten")
    canvas.scale(
        canvas.ax.xaxis,
        Quantity("Cans in all, with those that people bring"),
        whole=True,
        grid=False,
    )
    canvas.scale(canvas.ax.yaxis, result.quantity_of("run_short"))
    canvas.zero_line(vertical=False)
    explain_error(canvas, result, result.estimates("run_short"), "Bands")
