"""The plots of `best_play` and `plan_night`."""

import numpy as np

from oddslib.analysis.results import WIN, Quantity
from oddslib.describing.result import Result
from oddslib.drinking.nights import ENOUGH
from oddslib.errors import counted
from oddslib.plots.canvas import GREEN, GREY, ORANGE, Canvas
from oddslib.plots.dots import dot_rows
from oddslib.plots.marks import curve, explain_error, first_rows, look


def trade_off(canvas: Canvas, result: Result) -> None:
    canvas.title = "Winning against drinking"
    found = result.at(np.array(result.texts("play")) != "given")
    if len(found):
        wins = found.estimates("win")
        curve(canvas, found.numbers("shots"), wins, "best for each limit", look(0))
    for play, label, colour, marker in [
        ("given", "the given play", ORANGE, "s"),
        ("best", "best within max_shots", GREEN, "D"),
    ]:
        if len(rows := result.where("play", play)):
            (win, low, high), shots = rows.estimates("win"), rows.numbers("shots")
            canvas.ax.vlines(shots, low, high, color=colour, zorder=5)
            (dot,) = canvas.ax.plot(shots, win, marker, color=colour, markersize=8, zorder=5)
            canvas.key(dot, label)
    canvas.scale(canvas.ax.xaxis, Quantity("Mean shots in a game"), grid=False)
    canvas.scale(canvas.ax.yaxis, WIN)
    canvas.ax.set_xlim(left=0)
    canvas.zero_line(vertical=False)
    explain_error(canvas, result, result.estimates("win"), "Bands and whiskers")


def good_play(canvas: Canvas, result: Result) -> None:
    result = first_rows(canvas, result).showing("shots")
    canvas.title = "What is drunk when everyone plays to win"
    plays = [f"{play} play" for play in result.texts("play")]
    remarks = [f"wins {win:.0%}" for win in result.numbers("win")] if result.has("win") else []
    dot_rows(canvas, result, result.texts("player"), plays, remarks=remarks)


def night(canvas: Canvas, result: Result) -> None:
    result = first_rows(canvas, result)
    cans = set(result.numbers("cans_to_buy").astype(int))
    canvas.title = "What each person drinks in the night"
    if len(cans) == 1:
        canvas.title = f"Buy {counted(cans.pop(), 'can')}: what each person drinks"
        canvas.note("The cans are enough on nine nights in ten, with every stack poured.")
    remarks = []
    if result.has("over_threshold"):
        remarks = [f"{over:.0%} over the threshold" for over in result.numbers("over_threshold")]
    dot_rows(canvas, result.showing("standard_drinks"), result.labels(), remarks=remarks)


def cans(canvas: Canvas, result: Result) -> None:
    canvas.title = "How much beer is enough"
    ways = {"run_short": "every stack poured", "run_short_with_chips": "playing with chips"}
    for number, (column, label) in enumerate(ways.items()):
        curve(canvas, result.numbers("cans"), result.estimates(column), label, look(number))
    canvas.key(canvas.ax.axhline(1 - ENOUGH, color=GREY, ls=":", lw=1), "one night in ten")
    canvas.scale(canvas.ax.xaxis, Quantity("Cans bought"), whole=True, grid=False)
    canvas.scale(canvas.ax.yaxis, result.quantity_of("run_short"))
    canvas.zero_line(vertical=False)
    explain_error(canvas, result, result.estimates("run_short"), "Bands")
