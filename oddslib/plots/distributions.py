"""How a measure is spread: over a range's hands, over games, or over a study's points."""

from typing import Any

import numpy as np

from oddslib.plots.data import Z_95, Data, Estimates, Floats, Rows, grouped
from oddslib.plots.marks import (
    MOST_CURVES,
    explain_error,
    first_curves,
    leading_rows,
    look,
    one_measure,
)
from oddslib.plots.sheet import BLUE, COLOURS, GREY, SMALL, Sheet
from oddslib.plots.words import Unit

_MOST_STEPS = 1326
_BINS = 40


def distribution(sheet: Sheet, data: Data) -> None:
    """Hands from best to worst, each as wide as it is frequent."""
    ax, unit = sheet.ax, data.unit
    sheet.title = "Hands from best to worst"
    found, weights = data.estimates(), data.numbers("frequency")
    order = np.argsort(-found.value, kind="stable")
    order = order[np.isfinite(found.value[order]) & (weights[order] > 0)]
    sheet.scale(ax.xaxis, Unit("Share of the hands, by how often each is held", True), grid=False)
    sheet.scale(ax.yaxis, unit)
    ax.set_xlim(0, 1)
    if len(order) < len(data):
        sheet.note(f"Left out: {len(data) - len(order):,} rows with no estimate.")
    if not len(order):
        return
    edges = np.r_[0, weights[order].cumsum()] / weights[order].sum()
    mean = np.diff(edges) @ found.value[order]
    _name_some_hands(sheet, data, order, edges)
    if len(order) > _MOST_STEPS:
        kept = np.linspace(0, len(order) - 1, _MOST_STEPS).astype(int)
        order, edges = order[kept], np.r_[edges[kept], 1]
    steps = found.at(order)
    ax.stairs(steps.value, edges, baseline=None, color=BLUE, linewidth=2)
    if steps.uncertain:
        ax.stairs(steps.high, edges, baseline=steps.low, fill=True, color=BLUE, alpha=0.2)
    line = ax.axhline(mean, color=GREY, linestyle="--", linewidth=1)
    sheet.key(line, f"mean {unit.text(mean, unit.decimals([mean]))}")
    ax.use_sticky_edges = False
    ax.margins(y=0.1)
    explain_error(sheet, data, found, "Bands")


def _name_some_hands(sheet: Sheet, data: Data, order: Any, edges: Floats) -> None:
    steps = np.unique(np.searchsorted(edges, np.linspace(0, 0.82, 5), "right") - 1)
    marked = data.at(order[steps])
    names = marked.labels(data.row_labels) if data.row_labels != ["kind"] else []
    for start, value, name in zip(edges[steps], marked.estimates().value, names, strict=False):
        sheet.ax.plot(start, value, "o", color=BLUE, markersize=4, clip_on=False)
        sheet.ax.annotate(name, (start, value), (3, 5), textcoords="offset points", fontsize=SMALL)


def _ridges(sheet: Sheet, data: Data, players: dict[str, tuple[Floats, Estimates]]) -> None:
    """The chance of each number of shots, in a strip for each player."""
    sheet.title = "How many shots, and how often"
    sheet.rows(list(players), row_height=0.72 if len(players) <= 6 else 0.5)
    for row, (shots, chances) in enumerate(players.values()):
        order, colour = np.argsort(shots), COLOURS[row]
        x = np.c_[shots[order] - 0.5, shots[order] + 0.5]
        scale = 0.88 / (np.nanmax(np.r_[chances.high, chances.value, 0]) or 1)
        # Each step drops to the floor at its ends, so that a missing row leaves a gap.
        value, low, high = (
            row + 0.42 - scale * np.outer(part, [0, 1, 1, 0]).ravel() for part in chances.at(order)
        )
        x = x.repeat(2, axis=1).ravel()
        sheet.ax.fill_between(x, row + 0.42, value, color=colour, alpha=0.8, linewidth=0)
        sheet.ax.fill_between(x, low, high, color=sheet.ink, alpha=0.17, linewidth=0)
        sheet.ax.axhline(row + 0.42, color=GREY, linewidth=0.5)
        peak = np.nan_to_num(chances.value).argmax()
        sheet.beside(row, f"peak {chances.value[peak]:.1%} at {shots[peak]:g}")
        explain_error(sheet, data, chances, "Grey bands")
    sheet.scale(sheet.ax.xaxis, Unit.of("shots"), whole=True)
    sheet.ax.margins(x=0.01)
    sheet.note("Each strip has its own vertical scale.")


def shots(sheet: Sheet, data: Data) -> None:
    amounts, chances = data.numbers("shots"), data.estimates("probability")
    players = first_curves(sheet, grouped(data.texts("player")))
    _ridges(sheet, data, {name: (amounts[r], chances.at(r)) for name, r in players.items()})


def games(sheet: Sheet, data: Data) -> None:
    amounts, players = data.numbers("shots"), {}
    for name, rows in first_curves(sheet, grouped(data.texts("player"))).items():
        seen, counts = np.unique(amounts[rows], return_counts=True)
        # Wilson's interval, which stays within 0 and 1 however few the games.
        total, extra = len(rows), Z_95**2
        middle = (counts + extra / 2) / (total + extra)
        margin = Z_95 * np.sqrt(counts * (1 - counts / total) + extra / 4) / (total + extra)
        players[name] = seen, Estimates(counts / total, middle - margin, middle + margin)
    _ridges(sheet, data, players)


def histogram(sheet: Sheet, data: Data) -> None:
    """One count for each point of a study, for each row label that the points share."""
    data = one_measure(sheet, data)
    unit, points = data.unit, data.points
    sheet.title = f"{unit.heading} over {points:,} points"
    series = _series(sheet, data)
    found = data.estimates()
    shown = found.at(np.concatenate(list(series.values())))
    known = shown.value[np.isfinite(shown.value)]
    edges = np.histogram_bin_edges(known, min(_BINS, 2 * round(points**0.5)))
    for number, (name, rows) in enumerate(series.items()):
        counts, style = np.histogram(found.value[rows], edges)[0], look(number)
        if len(series) == 1:
            sheet.ax.bar(
                edges[:-1], counts, np.diff(edges), align="edge", color=BLUE, ec=sheet.paper
            )
        else:
            del style["marker"]
            sheet.key(sheet.ax.stairs(counts, edges, linewidth=1.8, **style), name)
    sheet.scale(sheet.ax.xaxis, unit, grid=False)
    sheet.scale(sheet.ax.yaxis, Unit("Points"), whole=True)
    if len(known) < len(shown.value):
        sheet.note(f"Left out: {len(shown.value) - len(known):,} rows with no estimate.")
    if shown.uncertain:
        widest = unit.margin(np.nanmax(shown.margin), unit.decimals(known) + 1) + "%" * unit.share
        sheet.note(f"Each estimate's 95% interval is within {widest}.")
    else:
        explain_error(sheet, data, shown, "")


def _series(sheet: Sheet, data: Data) -> dict[str, Rows]:
    # In a table of spots, a hand that comes up again is not the same player.
    if data.row_labels not in (["hand"], ["discard"]):
        labels = grouped(data.labels(data.row_labels))
        if len(labels) <= MOST_CURVES:
            return labels
    return {"": leading_rows(sheet, data)}
