"""A bar for each row, whole or in parts."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from oddslib.cards.hand_values import CATEGORIES
from oddslib.plots.data import Data, Estimates, Floats, figure_name, grouped
from oddslib.plots.marks import explain_error, figures, first_rows, listed_rows, whiskers
from oddslib.plots.sheet import BLUE, GREEN, ORANGE, PINK, RED, SKY, SMALL, Sheet, ink_on
from oddslib.plots.words import Unit, told_apart

CAUSES = {
    "round_shots": "round shots",
    "winner_shots": "winner's shots",
    "assigned_shots": "assigned shots",
}
FINAL_HANDS = tuple(category.replace(" ", "_") for category in CATEGORIES)
_GROUPS = {"made": "Made now", "draw": "Draws, which overlap", "river": "By the river"}
_THICKNESS = 0.66
# More than five shades of viridis run together. These are light and dark by turns.
_MOST_SHADES = 5
_CONTRASTS = ("#DDDDDD", BLUE, ORANGE, "#332288", SKY, RED, "#F0E442", GREEN, "#882255", PINK)


def _stack(
    sheet: Sheet, rows: Floats, parts: Mapping[str, Floats], colours: Sequence[Any], hatched: bool
) -> None:
    """Parts end to end. Either hatching or the order of lightness tells them apart too."""
    left = np.zeros(len(rows))
    for number, (name, values) in enumerate(parts.items()):
        widths, hatch = np.nan_to_num(values), ("", "////", "..")[number] if hatched else ""
        style = {"color": colours[number], "edgecolor": sheet.paper, "linewidth": 0.6}
        bars = sheet.ax.barh(rows, widths, _THICKNESS, left, hatch=hatch, **style)
        if len(parts) > 1:
            sheet.key(bars[0], name)
        left += widths


def _end_bars(sheet: Sheet, data: Data, rows: Floats, totals: Estimates, unit: Unit) -> None:
    whiskers(sheet, rows, totals)
    for row, text in zip(rows, figures(totals, unit), strict=True):
        sheet.beside(row, text)
    sheet.scale(sheet.ax.xaxis, unit)
    sheet.ax.set_xlim(0, 1.04 * np.nanmax(np.r_[totals.high, totals.value, 0]) or 1)
    explain_error(sheet, data, totals, "Whiskers and ±")


def equity(sheet: Sheet, data: Data) -> None:
    data = first_rows(sheet, data)
    sheet.title = "Equity"
    rows, total = listed_rows(sheet, data.names("hand")), data.estimates("equity")
    parts = {"equity": total.value}
    if data.has("win") and (total.value - data.numbers("win") > 1e-9).any():
        alone = data.numbers("win")
        parts = {"pots won alone": alone, "share of split pots": total.value - alone}
    _stack(sheet, rows, parts, (SKY, ORANGE), hatched=True)
    _end_bars(sheet, data, rows, total, Unit("Share of the pot", share=True))


def causes(sheet: Sheet, data: Data) -> None:
    data = first_rows(sheet, data)
    sheet.title = "How much each player drinks, and why"
    rows = listed_rows(sheet, data.labels(["player", *data.varying(_present(data, ["strategy"]))]))
    parts = {name: data.numbers(column) for column, name in CAUSES.items()}
    _stack(sheet, rows, parts, (SKY, ORANGE, GREEN), hatched=True)
    _end_bars(sheet, data, rows, data.estimates("shots"), Unit("Mean shots in a game"))


def classes(sheet: Sheet, data: Data) -> None:
    data = first_rows(sheet, data)
    at_showdown = data.has("held") or data.has("holds_up")
    sheet.title = "Which hand wins the pot" if at_showdown else "How the hands hit the board"
    groups = [_GROUPS.get(name, name) for name in data.texts("group")] if data.has("group") else []
    rows, chances = listed_rows(sheet, data.texts("hand_class"), groups), data.estimates()
    colours = dict(zip(_GROUPS.values(), (BLUE, ORANGE, GREEN), strict=True))
    sheet.ax.barh(rows, chances.value, 0.72, color=[colours.get(g, BLUE) for g in groups] or BLUE)
    _end_bars(sheet, data, rows, chances, Unit.of("probability"))


def _present(data: Data, columns: Sequence[str]) -> list[str]:
    return [column for column in columns if data.has(column)]


def _shares(sheet: Sheet, data: Data, labels: Sequence[str], parts: Mapping[str, str]) -> Floats:
    """Bars that add up to 100%. `parts` names the column of each part."""
    import matplotlib as mpl

    rows, found = listed_rows(sheet, labels), [data.estimates(column) for column in parts]
    colours: list[Any] = list(_CONTRASTS[: len(parts)])
    if len(parts) <= _MOST_SHADES:
        colours = list(mpl.colormaps["viridis"](np.linspace(0.95, 0.1, len(parts))))
    values = {name: part.value for name, part in zip(parts.values(), found, strict=True)}
    _stack(sheet, rows, values, colours, hatched=False)
    left = np.zeros(len(rows))
    for widths, colour in zip(np.nan_to_num(list(values.values())), colours, strict=True):
        style: dict[str, Any] = {"color": ink_on(colour), "ha": "center", "va": "center"}
        for row in np.flatnonzero(widths * sheet.room() > 0.42):
            middle = left[row] + widths[row] / 2
            sheet.ax.text(middle, rows[row], f"{widths[row]:.0%}", fontsize=SMALL, **style)
        left += widths
    sheet.scale(sheet.ax.xaxis, Unit("Chance", share=True), grid=False)
    sheet.ax.set_xlim(0, 1)
    if widest := np.nanmax(np.r_[0, *(part.margin for part in found)]):
        margin = Unit("", share=True).margin(widest, 1)
        sheet.note(f"Each part's 95% interval is within {margin} points.")
    elif data.is_exact:
        explain_error(sheet, data, found[0], "")
    return rows


def places(sheet: Sheet, data: Data) -> None:
    data = first_rows(sheet, data)
    sheet.title = "Where each strategy finishes"
    endings = {1: "st", 2: "nd", 3: "rd"}
    parts = {f"place_{n}": f"{n}{endings.get(n, 'th')}" for n in range(1, 11)}
    parts = {column: parts[column] for column in _present(data, list(parts))}
    rows = _shares(sheet, data, told_apart(data.texts("strategy")), parts)
    wins = data.estimates("win" if data.has("win") else "place_1")
    whiskers(sheet, rows + 0.43, wins)
    for row, text in zip(rows, figures(wins, Unit.of("win")), strict=True):
        sheet.beside(row, f"wins {text}")
    explain_error(sheet, data, wins, "Whiskers and ±, for first place,")


def outcomes(sheet: Sheet, data: Data) -> None:
    data = first_rows(sheet, data)
    sheet.title = "What each discard ends as"
    labels = told_apart(f"throw {name}" for name in data.names("discard"))
    _shares(sheet, data, labels, {column: figure_name(column) for column in FINAL_HANDS})


def host(sheet: Sheet, data: Data) -> None:
    data = first_rows(sheet, data)
    sheet.title = "What the host should expect"
    names = data.texts("measure")
    rows, means = listed_rows(sheet, names, most=36), data.estimates("mean")
    spread = Estimates(means.value, data.numbers("p10"), data.numbers("p90"))
    # Counts of cans share one scale, and counts of shots another. The rest have their own.
    units = [next((u for u in ("cans", "shots") if u in name.split()), name) for name in names]
    scales = np.ones(len(data))
    for group in grouped(units).values():
        scales[group] = np.nanmax(np.r_[means.value[group], spread.high[group], 0]) or 1
    for row, name in enumerate(names):
        unit = Unit(name, Unit.of(name).share)
        (text,) = figures(means.at([row]), unit)
        if unit.share:
            scales[row], spread.low[row], spread.high[row] = 1, np.nan, np.nan
        elif spread.high[row] > spread.low[row]:
            low, high = (unit.tick(round(end[row], 1)) for end in spread[1:])
            text += f"  ({low} to {high})"
        elif not means.margin[row]:
            text = unit.tick(round(means.value[row], 2))
        sheet.beside(rows[row], text)
    colours = [{"cans": ORANGE, "shots": SKY}.get(unit, "#BBBBBB") for unit in units]
    sheet.ax.barh(rows, means.value / scales, _THICKNESS, color=colours)
    whiskers(sheet, rows, Estimates(*(part / scales for part in spread)))
    sheet.ax.set(xticks=[], xlim=(0, 1.02))
    sheet.ax.spines["bottom"].set_visible(False)
    sheet.note("Bars are means, and ± is their 95% interval.")
    sheet.note("Whiskers and brackets hold 8 nights in 10.")
    sheet.note("Cans share one scale and shots another.")
