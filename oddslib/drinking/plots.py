"""The plots of Bar Limit."""

import numpy as np

from oddslib.analysis.results import Quantity
from oddslib.describing.names import shortened
from oddslib.describing.numbers import figure, tick
from oddslib.describing.result import Estimates, Result, grouped
from oddslib.drinking.quantities import CAUSES
from oddslib.montecarlo.intervals import Floats, chance_estimate
from oddslib.plots.bars import THICKNESS, label_bars, stacked_bars
from oddslib.plots.canvas import COLOURS, GREEN, GREY, ORANGE, SKY, Canvas
from oddslib.plots.dots import dot_rows
from oddslib.plots.lines import course
from oddslib.plots.marks import (
    explain_error,
    first_curves,
    first_rows,
    listed_rows,
    one_measure,
    whiskers,
)


def causes(canvas: Canvas, result: Result) -> None:
    result = first_rows(canvas, result)
    canvas.title = "How much each player drinks, and why"
    rows = listed_rows(
        canvas, result.labels(["player", *result.varying(["strategy"] * result.has("strategy"))])
    )
    parts = {result.quantity_of(name).heading.lower(): result.numbers(name) for name in CAUSES}
    stacked_bars(canvas, rows, parts, (SKY, ORANGE, GREEN), hatched=True)
    label_bars(canvas, result, rows, result.estimates("shots"), Quantity("Mean shots in a game"))


def _ridges(canvas: Canvas, result: Result, players: dict[str, tuple[Floats, Estimates]]) -> None:
    """The chance of each number of shots, in a strip for each player."""
    canvas.title = "How many shots, and how often"
    canvas.rows(list(players), row_height=0.72 if len(players) <= 6 else 0.5)
    for row, (shots, chances) in enumerate(players.values()):
        order, colour = np.argsort(shots), COLOURS[row]
        x = np.c_[shots[order] - 0.5, shots[order] + 0.5]
        scale = 0.88 / (np.nanmax(np.r_[chances.high, chances.value, 0]) or 1)
        # Each step drops to the floor at its ends, so that a missing row leaves a gap.
        value, low, high = (
            row + 0.42 - scale * np.outer(part, [0, 1, 1, 0]).ravel() for part in chances.at(order)
        )
        x = x.repeat(2, axis=1).ravel()
        canvas.ax.fill_between(x, row + 0.42, value, color=colour, alpha=0.8, linewidth=0)
        canvas.ax.fill_between(x, low, high, color=canvas.ink, alpha=0.17, linewidth=0)
        canvas.ax.axhline(row + 0.42, color=GREY, linewidth=0.5)
        peak = np.nan_to_num(chances.value).argmax()
        canvas.beside(row, f"peak {chances.value[peak]:.1%} at {shots[peak]:g}")
        explain_error(canvas, result, chances, "Grey bands")
    canvas.scale(canvas.ax.xaxis, Quantity("Shots in a game"), whole=True)
    canvas.ax.margins(x=0.01)
    canvas.note("Each strip has its own vertical scale.")


def shots(canvas: Canvas, result: Result) -> None:
    amounts, chances = result.numbers("shots"), result.estimates("probability")
    players = first_curves(canvas, grouped(result.texts("player")))
    _ridges(canvas, result, {name: (amounts[r], chances.at(r)) for name, r in players.items()})


def games(canvas: Canvas, result: Result) -> None:
    amounts, players = result.numbers("shots"), {}
    for name, rows in first_curves(canvas, grouped(result.texts("player"))).items():
        seen, counts = np.unique(amounts[rows], return_counts=True)
        chances = chance_estimate(counts.astype(float), len(rows))
        players[name] = seen, Estimates(chances.value, chances.low, chances.high)
    _ridges(canvas, result, players)


def at_least(canvas: Canvas, result: Result) -> None:
    course(canvas, result.showing("at_least"))
    canvas.title = "How heavy a game gets"


def setups(canvas: Canvas, result: Result) -> None:
    result = first_rows(canvas, one_measure(canvas, result))
    canvas.title = "What changes between set-ups"
    names, players = result.texts("setup"), result.texts("player")
    baselines = result.texts("baseline") if result.has("baseline") and result.is_headline else []
    if len(set(players)) == 1 and len(set(baselines)) <= 1:
        canvas.title += "" if players[0] == "table" else f": {shortened(players[0])}"
        if baselines:
            canvas.note(f"Each row is its set-up less the baseline, {shortened(baselines[0], 60)}.")
        dot_rows(canvas, result, names)
        return
    groups = [shortened(name, 28) for name in names]
    if baselines:
        pairs = zip(groups, baselines, strict=True)
        groups = [f"{setup} − {shortened(baseline, 24)}" for setup, baseline in pairs]
    dot_rows(canvas, result, players, groups)


def _mean_and_spread(quantity: Quantity, mean: float, low: float, high: float) -> str:
    """A mean, with the range of eight games in ten."""
    if quantity.share:
        return figure(quantity, mean, 0)
    if quantity.unit == "hours" and mean < 2:
        return _mean_and_spread(Quantity("", unit="minutes"), 60 * mean, 60 * low, 60 * high)
    decimals = int(abs(mean) < 30 and mean % 1 != 0)
    unit = " minutes" * (quantity.unit == "minutes")
    ends = " to ".join(tick(quantity, round(end, decimals)) for end in (low, high))
    return figure(quantity, mean, decimals) + unit + f"  ({ends})" * bool(high > low)


def host(canvas: Canvas, result: Result) -> None:
    """Only measures in one unit get bars, since the others cannot share their axis."""
    result = first_rows(canvas, result)
    canvas.title = "What the host should expect"
    names = result.texts("measure")
    quantities = [result.quantity_of(name) for name in names]
    units = [quantity.unit for quantity in quantities]
    unit = "cans" if "cans" in units else units[0]
    barred = np.array(units) == unit
    groups = [f"Counted in {unit}" if each else "Other figures" for each in barred]
    labels = ["length of the game" if name == "hours" else name for name in names]
    rows = listed_rows(canvas, labels, [] if barred.all() else groups, most=36)
    per_game = Estimates(*map(result.numbers, ("mean", "p10", "p90")))
    for row, place in enumerate(rows):
        text = _mean_and_spread(quantities[row], *(part[row] for part in per_game))
        if barred[row]:
            canvas.beside(place, text)
        else:
            where = canvas.ax.get_yaxis_transform()
            canvas.ax.text(0, place, text, transform=where, va="center", fontsize=9.5)
    canvas.ax.barh(rows[barred], per_game.value[barred], THICKNESS, color=ORANGE)
    whiskers(canvas, rows[barred], per_game.at(barred))
    canvas.ax.set_xticks([])
    canvas.ax.spines["bottom"].set_visible(False)
    canvas.note(
        "Figures are means. Whiskers and brackets show how games differ: 8 in 10 fall there."
    )
    if {"cans opened", "cans left over"} <= {*names}:
        canvas.note("The beer left in the last open can counts as both opened and left over.")
    if result.is_exact or not (means := result.estimates()).uncertain:
        return
    amounts = np.array([not quantity.share for quantity in quantities]) & (means.value > 0)
    widest = np.nanmax(np.r_[0.001, means.margin[amounts] / means.value[amounts]])
    canvas.note(f"The 95% interval of each mean amount is within {widest:.1%} of it.")
