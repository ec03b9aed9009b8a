"""Coloured cells, each with its number written in it."""

import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np

from oddslib.analysis.results import Quantity
from oddslib.describing.contests import by_strength, decided
from oddslib.describing.names import shortened
from oddslib.describing.numbers import decimals_for, figure, plus_or_minus, tick
from oddslib.describing.result import Estimates, Result, grouped
from oddslib.montecarlo.intervals import Floats
from oddslib.plots.canvas import GREY, SMALL, TEXT, WIDTH, Canvas, ink_on, text_inches
from oddslib.plots.marks import explain_error, first_curves, title_of

_MOST_SIDES, _MOST_NARROW_SIDES = 20, 6
# Orange below the middle and blue above it, which stay apart in every kind of colour blindness.
_DIVERGING = ("#9A4200", "#E69F00", "#F4F1EA", "#56B4E9", "#00548A")


class Cells:
    """A table of colours, with the first row at the top. NaN leaves a cell blank."""

    def __init__(
        self,
        canvas: Canvas,
        values: Floats,
        quantity: Quantity,
        middle: float | None,
        reach: Sequence[float] | Floats = (),
    ) -> None:
        import matplotlib as mpl
        from matplotlib.colors import LinearSegmentedColormap, Normalize
        from matplotlib.ticker import FuncFormatter

        from oddslib.plots.lettering import Lettering

        # The colours also cover the values in `reach`.
        known = np.r_[values.ravel(), reach]
        known = known[np.isfinite(known)]
        low, high = (known.min(), known.max()) if len(known) else (0, 1)
        colours = mpl.colormaps["viridis"]
        if middle is not None:
            span = max(high - middle, middle - low)
            low, high = middle - span, middle + span
            colours = LinearSegmentedColormap.from_list("diverging", _DIVERGING)
        if low == high:
            low, high = (0, 1) if quantity.share and 0 <= low <= 1 else (low - 1, high + 1)
        ax, (rows, columns) = canvas.ax, values.shape
        self._canvas, self._values = canvas, values
        self._lettering = Lettering(ax, largest=SMALL if columns == rows == 13 else TEXT)
        self._mesh = ax.pcolormesh(
            np.arange(columns + 1) - 0.5,
            np.arange(rows + 1) - 0.5,
            np.ma.masked_invalid(values),
            cmap=colours.with_extremes(bad=(0.5, 0.5, 0.5, 0.1)),
            norm=Normalize(low, high),
            edgecolors=canvas.paper,
            linewidth=1,
        )
        ax.set(xlim=(-0.5, columns - 0.5), ylim=(rows - 0.5, -0.5), xticks=[])
        ax.spines[:].set_visible(False)
        ax.tick_params(length=0)
        if canvas.narrow:
            # The cells need the whole width, and each has its number.
            return
        ticks = FuncFormatter(lambda value, _: tick(quantity, value))
        bar = ax.figure.colorbar(self._mesh, cax=ax.inset_axes((1.02, 0, 0.025, 1)), format=ticks)
        bar.set_label(quantity.heading, fontsize=SMALL + 0.5)
        bar.ax.tick_params(labelsize=SMALL, color=GREY)
        bar.ax.spines[:].set_visible(False)

    def write(self, row: int, column: int, lines: Sequence[str], strip: float = np.nan) -> None:
        """With a value for `strip`, the last of three lines stands on a strip of that colour."""
        from matplotlib.patches import Rectangle

        value = self._values[row, column]
        known = bool(np.isfinite(value))
        ink = ink_on(self._mesh.to_rgba(value)) if known else GREY
        texts = self._lettering.write(row, column, list(filter(None, lines)), ink, bold=known)
        if np.isfinite(strip):
            colour = self._mesh.to_rgba(np.array(strip))
            box = Rectangle((column - 0.48, row + 0.15), 0.96, 0.33, fc=colour, ec="white", lw=0.4)
            self._canvas.ax.add_patch(box)
            texts[-1].set_color(ink_on(colour))

    def hatch(self, row: int, column: int) -> Any:
        from matplotlib.patches import Rectangle

        box = Rectangle(
            (column - 0.46, row - 0.47), 0.92, 0.94, fill=False, hatch="///", color="#CFCFCF", lw=0
        )
        return self._canvas.ax.add_patch(box)


def mean_of(found: Estimates, weights: Floats) -> tuple[float, float]:
    """The weighted mean of the estimates that are known, and its margin."""
    known = np.isfinite(found.value)
    if not known.any():
        return np.nan, np.nan
    shares = weights[known] if weights[known].sum() > 0 else np.ones(known.sum())
    shares = shares / shares.sum()
    return shares @ found.value[known], float(np.linalg.norm(shares * found.margin[known]))


def weights_of(result: Result) -> Floats:
    column = next(filter(result.has, ("frequency", "hands")), None)
    return result.numbers(column) if column else np.ones(len(result))


def cell_means(result: Result, cells: Sequence[str], names: Sequence[str]) -> Estimates:
    """An estimate for each of `names`, from the rows whose entry in `cells` it is."""
    found, weights, rows = result.estimates(), weights_of(result), grouped(cells)
    means = [
        mean_of(found.at(rows[name]), weights[rows[name]]) if name in rows else (np.nan, np.nan)
        for name in names
    ]
    value, margin = np.array(means).T
    return Estimates(value, value - margin, value + margin)


def cell_figures(found: Estimates, quantity: Quantity, decimals: int) -> list[list[str]]:
    """The value and the margin of each cell. A cell is too narrow for a percent sign."""
    return [
        [figure(quantity, value, decimals).removesuffix("%"), plus_or_minus(quantity, margin)]
        if np.isfinite(value)
        else []
        for value, margin in zip(found.value, found.margin, strict=True)
    ]


def _two_lines(name: str, letters: int) -> str:
    name = shortened(name, 2 * letters)
    lines = textwrap.wrap(name, letters)
    return "\n".join(lines if len(lines) <= 2 else (name[:letters], name[letters:]))


def matrix(canvas: Canvas, result: Result) -> None:
    canvas.title, quantity, found = title_of(result), result.quantity, result.estimates()
    side, other_side = result.shape.rows
    pairs = list(zip(result.texts(side), result.texts(other_side), strict=True))
    most = _MOST_NARROW_SIDES if canvas.narrow else _MOST_SIDES
    names = list(first_curves(canvas, dict.fromkeys(by_strength(result)), most))
    is_decided = decided(result)
    # One side's gain is the other's loss, so a row fills two cells unless both have their own.
    shown = {(b, a): (row, -1) for row, (a, b) in enumerate(pairs)}
    shown |= {pair: (row, 1) for row, pair in enumerate(pairs)}
    places = {
        (names.index(a), names.index(b)): v for (a, b), v in shown.items() if {a, b} <= {*names}
    }
    values = np.full((len(names), len(names)), np.nan)
    for place, (row, sign) in places.items():
        values[place] = sign * found.value[row] * is_decided[row]

    canvas.rows(names, most=20)
    canvas.size(max(0.55 * len(names), 2.8), max(WIDTH, 0.62 * len(names) + 2.6))
    cells = Cells(canvas, values, quantity, 0, reach=found.value)
    # Names go on two lines rather than at a slant, which would run into the notes.
    cell_width = (canvas.room() - 0.8 * (not canvas.narrow)) / len(names)
    letters = max(int(cell_width / text_inches(1, 10)), 7)
    labels = [_two_lines(name, letters) for name in names]
    size = min(9, cell_width / text_inches(6, 1))
    canvas.ax.set_xticks(range(len(names)), labels, fontsize=size)
    canvas.ax.set_xlabel(result.quantity_of(other_side).heading, fontsize=TEXT)
    decimals, boxes = decimals_for(quantity, found.value), []
    for place, (row, sign) in places.items():
        lines = [
            figure(quantity, sign * found.value[row], decimals),
            plus_or_minus(quantity, found.margin[row]),
        ]
        cells.write(*place, lines)
        if not is_decided[row]:
            boxes.append(cells.hatch(*place))
    if boxes:
        canvas.key(boxes[0], "unclear")
    canvas.note(f"Read across: above zero, the row's {side} is ahead.")
    canvas.note("Rows are in order of how many of the others they beat.")
    if canvas.narrow:
        canvas.note(f"Cells: {quantity.heading}.")
    explain_error(canvas, result, found, "Figures after ±")
