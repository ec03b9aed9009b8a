"""A dot and an interval for each row."""

from collections.abc import Sequence

import numpy as np

from oddslib.plots.data import Data
from oddslib.plots.marks import (
    explain_error,
    figures,
    first_rows,
    listed_rows,
    one_measure,
    whiskers,
)
from oddslib.plots.sheet import BLUE, GREY, Sheet
from oddslib.plots.words import Unit, shortened, told_apart, with_suits

# By the first column that labels the rows, and the measure.
_TITLES = {
    ("strategy", "bb_per_100"): "Which strategy wins",
    ("strategy", "difference"): "How far apart the strategies are",
    ("strategy", "win"): "Who wins the tournament",
    ("player", "drinks"): "How much each player drinks",
    ("player", "shots"): "How much each player drinks",
    ("stage", "gain"): "How far the discards can be exploited",
    ("discards", "loss"): "What each way of discarding costs",
    ("kind", "value"): "Shrinkage hands by kind",
    ("hand", "value"): "Shrinkage starting hands",
}


def dot_rows(
    sheet: Sheet,
    data: Data,
    labels: Sequence[str],
    groups: Sequence[str] = (),
    *,
    unit: Unit | None = None,
    remarks: Sequence[str] = (),
    hollow: Sequence[bool] = (),
) -> None:
    estimates, unit = data.estimates(), unit or data.unit
    if data.has("decided") and data.is_headline:
        hollow = (~data.flags("decided")).tolist()
        remarks = ["undecided" * each for each in hollow]
    rows = listed_rows(sheet, labels, groups, most=48 if data.has("kind") else 36)
    is_hollow = np.array(hollow or [False] * len(data))
    for chosen, colour, face in ((~is_hollow, BLUE, BLUE), (is_hollow, GREY, sheet.paper)):
        whiskers(sheet, rows[chosen], estimates.at(chosen), colour)
        dots = estimates.value[chosen], rows[chosen]
        sheet.ax.plot(*dots, "o", color=colour, mfc=face, markersize=6.5, mew=1.4, zorder=4)
    sheet.ax.hlines(
        rows, 0, 1, GREY, ":", alpha=0.35, lw=0.7, transform=sheet.ax.get_yaxis_transform()
    )
    texts = zip(figures(estimates, unit), remarks or [""] * len(data), strict=True)
    for row, (figure, remark) in zip(rows, texts, strict=True):
        sheet.beside(row, f"{figure}  {remark}".rstrip())
    if unit.signed or data.measure in ("loss", "gain", "drinks", "shots", "win"):
        sheet.zero_line(vertical=True)
    sheet.scale(sheet.ax.xaxis, unit)
    explain_error(sheet, data, estimates, "Whiskers and ±")


def intervals(sheet: Sheet, data: Data) -> None:
    data = first_rows(sheet, one_measure(sheet, data))
    columns, unit = data.row_labels, data.unit
    sheet.title = _TITLES.get((columns[0] if columns else "", data.measure), unit.heading)
    if data.has("opponent") and data.measure == "difference":
        unit = Unit("Lead in big blinds per 100 hands", signed=True)
    dot_rows(
        sheet, data, told_apart(data.labels(columns)) if columns else [""] * len(data), unit=unit
    )


def discards(sheet: Sheet, data: Data) -> None:
    data = first_rows(sheet, data)
    sheet.title = "Which card to throw"
    labels = [f"throw {name}" for name in data.names("discard")]
    if data.has("keep"):
        kept = map(with_suits, data.texts("keep"))
        labels = [f"{label}, keep {keep}" for label, keep in zip(labels, kept, strict=True)]
    losses = data.estimates("loss")
    close = data.flags("could_be_best") if data.has("could_be_best") else losses.value == 0
    costs = [f"costs {text.replace('%', '')} points" for text in figures(losses, Unit.of("loss"))]
    remarks = [
        "best" if loss == 0 else "could be best" if near else cost
        for loss, near, cost in zip(losses.value, close, costs, strict=True)
    ]
    dot_rows(sheet, data, labels, remarks=remarks, hollow=(~close).tolist())
    if losses.uncertain:
        sheet.note("Costs are measured on the same deals, so they are surer than the values.")


def setups(sheet: Sheet, data: Data) -> None:
    data = first_rows(sheet, one_measure(sheet, data))
    sheet.title = "What changes between set-ups"
    names, players = data.texts("setup"), data.texts("player")
    baselines = data.texts("baseline") if data.has("baseline") and data.is_headline else []
    if len(set(players)) == 1 and len(set(baselines)) <= 1:
        sheet.title += "" if players[0] == "table" else f": {shortened(players[0])}"
        if baselines:
            sheet.note(f"Each row is its set-up less the baseline, {shortened(baselines[0], 60)}.")
        dot_rows(sheet, data, names)
        return
    groups = [shortened(name, 28) for name in names]
    if baselines:
        pairs = zip(groups, baselines, strict=True)
        groups = [f"{setup} − {shortened(baseline, 24)}" for setup, baseline in pairs]
    dot_rows(sheet, data, players, groups)
