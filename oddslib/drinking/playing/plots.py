"""The plots of `best_play` and `shot_choices`."""

import numpy as np

from oddslib.analysis.results import Quantity
from oddslib.describing.result import Result
from oddslib.drinking.quantities import WIN
from oddslib.plots.canvas import GREEN, ORANGE, Canvas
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
        ("best", "best within your limit", GREEN, "D"),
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


def choices(canvas: Canvas, result: Result) -> None:
    result = first_rows(canvas, result).showing("win")
    canvas.title = "The chance of winning after each choice"
    remarks = [f"you drink {shots:.0f} more" for shots in result.numbers("shots")]
    worse = (~result.flags("could_be_best")).tolist()
    dot_rows(canvas, result, result.texts("choice"), remarks=remarks, hollow=worse)
    if any(worse):
        canvas.note("A hollow dot is surely worse than another choice.")
