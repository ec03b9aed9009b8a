"""Coloured cells, each with its number written in it."""

import textwrap
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from oddslib.cards.combos import CLASS_NAMES
from oddslib.cards.notation import RANKS
from oddslib.plots.data import Data, Estimates, Floats, grouped
from oddslib.plots.marks import explain_error, first_curves
from oddslib.plots.sheet import GREY, SMALL, TEXT, WIDTH, Sheet, ink_on, text_inches
from oddslib.plots.words import Unit, shortened, with_suits

_MOST_STRATEGIES = 20
# Orange below the middle and blue above it, which stay apart in every kind of colour blindness.
_DIVERGING = ("#9A4200", "#E69F00", "#F4F1EA", "#56B4E9", "#00548A")


class _Cells:
    """A table of colours, with the first row at the top. NaN leaves a cell blank."""

    def __init__(
        self, sheet: Sheet, values: Floats, unit: Unit, middle: float | None, reach: float = 0
    ) -> None:
        import matplotlib as mpl
        from matplotlib.colors import LinearSegmentedColormap, Normalize
        from matplotlib.ticker import FuncFormatter

        from oddslib.plots.lettering import Lettering

        known = values[np.isfinite(values)]
        low, high = (known.min(), known.max()) if len(known) else (0, 1)
        colours = mpl.colormaps["viridis"]
        if middle is not None:
            reach = max(high - middle, middle - low, reach)
            low, high = middle - reach, middle + reach
            colours = LinearSegmentedColormap.from_list("diverging", _DIVERGING)
        if low == high:
            low, high = (0, 1) if unit.share and 0 <= low <= 1 else (low - 1, high + 1)
        ax, (rows, columns) = sheet.ax, values.shape
        self._sheet, self._values = sheet, values
        self._lettering = Lettering(ax, largest=SMALL if rows == 13 else TEXT)
        self._mesh = ax.pcolormesh(
            np.arange(columns + 1) - 0.5,
            np.arange(rows + 1) - 0.5,
            np.ma.masked_invalid(values),
            cmap=colours.with_extremes(bad=(0.5, 0.5, 0.5, 0.1)),
            norm=Normalize(low, high),
            edgecolors=sheet.paper,
            linewidth=1,
        )
        ax.set(xlim=(-0.5, columns - 0.5), ylim=(rows - 0.5, -0.5), xticks=[])
        ax.spines[:].set_visible(False)
        ax.tick_params(length=0)
        bar = ax.figure.colorbar(
            self._mesh, cax=ax.inset_axes((1.02, 0, 0.025, 1)), format=FuncFormatter(unit.tick)
        )
        bar.set_label(unit.heading, fontsize=SMALL + 0.5)
        bar.ax.tick_params(labelsize=SMALL, color=GREY)
        bar.ax.spines[:].set_visible(False)

    def write(self, row: int, column: int, lines: Sequence[str]) -> None:
        value = self._values[row, column]
        known = bool(np.isfinite(value))
        colour = ink_on(self._mesh.to_rgba(value)) if known else GREY
        self._lettering.write(row, column, list(filter(None, lines)), colour, bold=known)

    def hatch(self, row: int, column: int) -> Any:
        from matplotlib.patches import Rectangle

        box = Rectangle(
            (column - 0.46, row - 0.47), 0.92, 0.94, fill=False, hatch="///", color="#CFCFCF", lw=0
        )
        return self._sheet.ax.add_patch(box)


def _by_name(data: Data, column: str, names: Sequence[str]) -> Estimates:
    """An estimate for each name: the mean of its rows, weighted by how often each is held."""
    found, cells = data.estimates(), np.full((2, len(names)), np.nan)
    weights = data.numbers("frequency") if data.has("frequency") else np.ones(len(data))
    for name, rows in grouped(data.texts(column)).items():
        rows = rows[np.isfinite(found.value[rows])]
        if name in names and len(rows):
            shares = weights[rows] if weights[rows].sum() > 0 else np.ones(len(rows))
            shares = shares / shares.sum()
            margin = np.linalg.norm(shares * found.margin[rows])
            cells[:, names.index(name)] = shares @ found.value[rows], margin
    return Estimates(cells[0], cells[0] - cells[1], cells[0] + cells[1])


def _figures(found: Estimates, unit: Unit, decimals: int) -> list[list[str]]:
    """The lines of each cell. A cell is too narrow for a percent sign after a decimal."""
    return [
        [unit.text(value, decimals).removesuffix("%" * bool(decimals)), unit.margin(margin, 1)]
        if np.isfinite(value)
        else []
        for value, margin in zip(found.value, found.margin, strict=True)
    ]


def hand_grid(sheet: Sheet, data: Data) -> None:
    found, unit = _by_name(data, "hand", CLASS_NAMES), data.unit
    sheet.title = f"{unit.heading} of each hand" + " (%)" * unit.share
    sheet.size(6.3)
    cells = _Cells(sheet, found.value.reshape(13, 13), unit, 0 if unit.signed else None)
    sheet.ax.set_yticks([])
    for cell, lines in enumerate(_figures(found, unit, unit.decimals(found.value))):
        cells.write(*divmod(cell, 13), [CLASS_NAMES[cell], *lines])
    sheet.note("Suited hands are above the diagonal.")
    if len(data) > np.isfinite(found.value).sum() and data.has("combo"):
        sheet.note("A cell is the mean of its combos, weighted by frequency.")
    explain_error(sheet, data, found, "Figures after ±")


def next_card(sheet: Sheet, data: Data) -> None:
    names = [rank + suit for suit in "shdc" for rank in reversed(RANKS)]
    found, unit = _by_name(data, "card", names), data.unit
    sheet.title = f"{unit.heading} after each next card" + " (%)" * unit.share
    sheet.size(2.9, WIDTH + 0.7)
    middle = 0 if unit.signed else 0.5 if data.measure == "equity" else None
    cells = _Cells(sheet, found.value.reshape(4, 13), unit, middle)
    sheet.ax.set_yticks([])
    for cell, lines in enumerate(_figures(found, unit, unit.decimals(found.value))):
        cells.write(*divmod(cell, 13), [with_suits(names[cell]), *lines])
    outs = set(data.at(data.flags("out")).texts("card")) if data.has("out") else set()
    starred = [cell for cell, name in enumerate(names) if name in outs]
    if starred:
        rows, columns = np.divmod(starred, 13)
        style: dict[str, Any] = {"mfc": "white", "mec": "black", "mew": 0.6, "markersize": 9}
        (stars,) = sheet.ax.plot(columns + 0.34, rows - 0.37, "*", **style)
        sheet.key(stars, f"an out ({len(starred)} in all)")
    if data.has("change") and data.measure == "equity":
        now = data.numbers("equity") - data.numbers("change")
        if np.isfinite(now).any():
            sheet.note(f"Before the card, the equity is {np.nanmean(now):.1%}.")
    explain_error(sheet, data, found, "Figures after ±")


def _two_lines(name: str, letters: int) -> str:
    name = shortened(name, 2 * letters)
    lines = textwrap.wrap(name, letters)
    return "\n".join(lines if len(lines) <= 2 else (name[:letters], name[letters:]))


def matrix(sheet: Sheet, data: Data) -> None:
    sheet.title = "Each strategy against the others"
    pairs = list(zip(data.texts("strategy"), data.texts("opponent"), strict=True))
    found = data.estimates()
    leads: dict[str, float] = defaultdict(float)
    for (strategy, opponent), lead in zip(pairs, np.nan_to_num(found.value), strict=True):
        leads[strategy] += lead
        leads[opponent] -= lead
    best_first = dict(sorted(leads.items(), key=lambda entry: (-round(entry[1], 6), entry[0])))
    names = list(first_curves(sheet, best_first, _MOST_STRATEGIES))
    decided = data.flags("decided") if data.has("decided") else (found.low > 0) | (found.high < 0)
    # One side's gain is the other's loss, so a row fills two cells unless both have their own.
    shown = {(b, a): (row, -1) for row, (a, b) in enumerate(pairs)}
    shown |= {pair: (row, 1) for row, pair in enumerate(pairs)}
    places = {
        (names.index(a), names.index(b)): v for (a, b), v in shown.items() if {a, b} <= {*names}
    }
    values = np.full((len(names), len(names)), np.nan)
    for place, (row, sign) in places.items():
        values[place] = sign * found.value[row] * decided[row]

    lead = "Lead in big blinds" if data.measure == "difference" else "Big blinds won"
    unit = Unit(f"{lead} per 100 hands", signed=True)
    sheet.rows(names, most=20)
    sheet.size(max(0.55 * len(names), 2.8), max(WIDTH, 0.62 * len(names) + 2.6))
    cells = _Cells(sheet, values, unit, 0, reach=np.abs(np.nan_to_num(found.value)).max())
    # Names go on two lines rather than at a slant, which would run into the notes.
    cell_width = (sheet.room() - 0.8) / len(names)
    letters = max(int(cell_width / text_inches(1, 10)), 7)
    labels = [_two_lines(name, letters) for name in names]
    sheet.ax.set_xticks(range(len(names)), labels, fontsize=min(9, cell_width / text_inches(6, 1)))
    sheet.ax.set_xlabel("Opponent", fontsize=TEXT)
    decimals, boxes = unit.decimals(found.value), []
    for place, (row, sign) in places.items():
        lines = [
            unit.text(sign * found.value[row], decimals),
            unit.margin(found.margin[row], decimals),
        ]
        cells.write(*place, lines)
        if not decided[row]:
            boxes.append(cells.hatch(*place))
    if boxes:
        sheet.key(boxes[0], "undecided")
    sheet.note("Read across: above zero, the row's strategy is ahead.")
    explain_error(sheet, data, found, "Figures after ±")
