"""The plots of hands that were played."""

import re
from dataclasses import replace

import numpy as np

from oddslib._ext.engine.games import STREETS
from oddslib.analysis.results import EQUITY, Quantity
from oddslib.describing.names import capitalised
from oddslib.describing.result import Estimates, Result, grouped
from oddslib.histories.findings import main_currency
from oddslib.plots.canvas import Canvas
from oddslib.plots.dots import dot_rows
from oddslib.plots.marks import (
    curve,
    explain_error,
    first_curves,
    look,
)


def _in_order(hand_id: str) -> list[tuple[int, str]]:
    """Sorts "hand 9" before "hand 10"."""
    return [(len(part) * part.isdigit(), part) for part in re.split(r"(\d+)", hand_id)]


def winnings(canvas: Canvas, result: Result) -> None:
    whole = result
    result, currency = main_currency(whole)
    what = "Chips" if currency == "chips" else capitalised(currency)
    if "currency" in whole.frame and len(set(whole.texts("currency")) - {""}) > 1:
        canvas.note(f"Only the hands in {currency} are shown.")
    ids, net = result.texts("hand_id"), result.numbers("net")
    if len(set(ids)) == 1:
        canvas.title = f"{what} won in the hand"
        dot_rows(canvas, replace(result, y="net"), result.texts("player"))
        return
    canvas.title = f"{what} won over the hands"
    times = result.texts("time") if "time" in result.frame else [""] * len(ids)
    time_of = dict(zip(ids, times, strict=True))
    order = sorted(time_of, key=lambda name: (time_of[name], _in_order(name)))
    count = {name: n for n, name in enumerate(order, 1)}
    hands = np.array([count[name] for name in ids])
    busiest = sorted(grouped(result.texts("player")).items(), key=lambda player: -len(player[1]))
    for number, (name, rows) in enumerate(first_curves(canvas, dict(busiest)).items()):
        totals = np.bincount(hands[rows], np.nan_to_num(net[rows]), len(count) + 1).cumsum()
        curve(
            canvas, np.arange(len(totals), dtype=float), Estimates.plain(totals), name, look(number)
        )
    canvas.scale(canvas.ax.xaxis, Quantity("Hands played"), whole=True, grid=False)
    canvas.scale(canvas.ax.yaxis, Quantity(f"{what} won so far"))
    canvas.ax.margins(x=0.01)
    canvas.zero_line(vertical=False)
    if unknown := len({name for name, chips in zip(ids, net, strict=True) if np.isnan(chips)}):
        canvas.note(f"Hands with no result count as zero: {unknown:,} of {len(count):,}.")
    canvas.note("This is what happened, luck included, and not an estimate of skill.")


def streets(canvas: Canvas, result: Result) -> None:
    hands = grouped(result.texts("hand_id"))
    first = next(iter(first_curves(canvas, hands, 1)))
    result = result.at(hands[first])
    canvas.title = "Equity as each street begins"
    found = Estimates(*np.stack([result.estimates(f"equity_{name}") for name in STREETS], axis=-1))
    cards = result.names("cards") if result.has("cards") else [""] * len(result)
    for row, name in enumerate(result.texts("player")):
        curve(canvas, np.arange(4.0), found.at(row), f"{name} {cards[row]}".strip(), look(row))
    canvas.scale(canvas.ax.yaxis, EQUITY)
    canvas.ax.set_xticks(range(4), STREETS)
    canvas.ax.set(xlim=(-0.2, 3.2), ylim=(-0.03, 1.03))
    canvas.note("A line ends where its player folds or the hand ends.")
    explain_error(canvas, result, found, "Bands")
