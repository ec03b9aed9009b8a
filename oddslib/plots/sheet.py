"""The one style, and what surrounds every plot: its title, legend and notes.

Everything is set on the Axes, so matplotlib's global settings are read and never changed.
"""

import math
import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from oddslib.errors import InputError
from oddslib.plots.words import Unit, shortened

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis

# Okabe and Ito's colours, less the yellow that is lost on white, and then Paul Tol's muted ones.
BLUE, ORANGE, GREEN, RED, PINK, SKY = "#0072B2 #E69F00 #009E73 #D55E00 #CC79A7 #56B4E9".split()  # noqa: SIM905
GREY = "#737373"
COLOURS = (BLUE, ORANGE, GREEN, RED, PINK, SKY, "#882255", "#999933", "#332288", "#44AA99", GREY)
MARKERS = "osD^vPX*<>h"
DASHES = ("-", (0, (5, 1.5)), (0, (1.2, 1.2)), (0, (5, 1.5, 1.2, 1.5)))

WIDTH = 7.5
TEXT, SMALL, _TITLE = 10.0, 8.5, 13.0
# The width of an average letter, as a share of the font's size.
_LETTER = 0.58
_POINTS = 72


def text_inches(letters: int, size: float = TEXT) -> float:
    return letters * size * _LETTER / _POINTS


def ink_on(colour: Any) -> str:
    """Black or white, whichever reads better on this colour."""
    from matplotlib.colors import to_rgb

    red, green, blue = (part**2.2 for part in to_rgb(colour))
    return "black" if 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.23 else "white"


class Sheet:
    """An Axes being drawn on. Its figure is resized only if it was made for this plot."""

    def __init__(self, ax: "Axes", *, own_figure: bool) -> None:
        import matplotlib as mpl

        self.ax, self._own_figure = ax, own_figure
        self.ink, self.paper = mpl.rcParams["text.color"], ax.get_facecolor()
        self.title = ""
        self._notes: list[str] = []
        self._keys: list[tuple[Artist, str]] = []
        self._width, self._height, self._indent = WIDTH, 3.6, 0.75
        ax.spines[["top", "right"]].set_visible(False)
        ax.spines[["left", "bottom"]].set_color(GREY)
        ax.tick_params(color=GREY, labelsize=TEXT - 0.5)
        ax.set_axisbelow(True)
        ax.grid(False)
        # What earlier plots on a shared x axis show has to stay in view.
        self._shared_span = ax.get_xlim() if self._follows(ax.get_shared_x_axes()) else None
        if self._shared_span:
            ax.set_autoscalex_on(True)

    def _follows(self, shared: Any) -> bool:
        """Whether another Axes that shares an axis with this one has been drawn on."""
        return any(ax is not self.ax and ax.has_data() for ax in shared.get_siblings(self.ax))

    def size(self, height: float, width: float = WIDTH) -> None:
        """Ask for room, in inches: the height of the Axes and the width of the figure."""
        self._width, self._height = width, height

    def room(self) -> float:
        """About how wide the Axes will be, in inches."""
        if self._own_figure:
            return self._width - self._indent - 0.25
        return max(self.ax.bbox.width / self.ax.figure.dpi - max(self._indent - 1, 0) / 2, 1.5)

    def note(self, text: str) -> None:
        if text not in self._notes:
            self._notes.append(text)

    def key(self, handle: "Artist", label: str) -> None:
        self._keys.append((handle, shortened(label, 44)))

    def scale(self, axis: "Axis", unit: Unit, *, whole: bool = False, grid: bool = True) -> None:
        """Make an axis numeric."""
        from matplotlib.ticker import FuncFormatter, MaxNLocator

        axis.set_major_locator(
            MaxNLocator("auto", steps=[1, 2, 5, 10], integer=whole, min_n_ticks=1)
        )
        axis.set_major_formatter(FuncFormatter(unit.tick))
        axis.set_label_text(shortened(unit.heading, 60), fontsize=TEXT)
        if grid:
            axis.grid(True, color=GREY, alpha=0.2, linewidth=0.7)

    def rows(self, labels: Sequence[str], row_height: float = 0.34, most: int = 30) -> None:
        """Make the y axis a list, from the top down."""
        shown = [shortened(label, most) for label in labels]
        if self._follows(self.ax.get_shared_y_axes()):
            axis = self.ax.yaxis
            if axis.get_major_formatter().format_ticks(list(axis.get_majorticklocs())) != shown:
                raise InputError(
                    "ax shares its y axis with a plot of other rows, which would get these rows' "
                    "labels. Leave out sharey=True, or give both the same rows in the same order."
                )
        self.ax.set_yticks(range(len(shown)), shown)
        self.ax.set_ylim(len(shown) - 0.4, -0.6)
        self.ax.tick_params(axis="y", length=0, pad=6)
        self.ax.spines["left"].set_visible(False)
        self._indent = text_inches(max(map(len, shown))) + 0.2
        self.size(max(row_height * (len(shown) + 0.2), 0.7))

    def beside(self, row: float, text: str) -> None:
        """Write in the margin to the right of a row."""
        where = self.ax.get_yaxis_transform()
        self.ax.annotate(
            text, (1, row), (8, 0), where, "offset points", fontsize=TEXT - 0.5, va="center"
        )

    def zero_line(self, *, vertical: bool) -> None:
        (self.ax.axvline if vertical else self.ax.axhline)(0, color=GREY, linewidth=1, zorder=1)

    def finish(self, subtitle: str) -> None:
        from matplotlib.text import Text

        if self._shared_span:
            ends = (*self._shared_span, *self.ax.get_xlim())
            self.ax.set_xlim(min(ends), max(ends))
        above, below = self._write_heading(subtitle), self._write_footing()
        for text in self.ax.findobj(Text):
            # Names come from users, and a pair of dollar signs in one is not a formula.
            text.set(parse_math=False, usetex=False)
        if self._own_figure:
            figure: Any = self.ax.figure
            figure.set_size_inches(self._width, self._height + (above + below) / _POINTS + 0.2)

    def _wrapped(self, text: str, size: float) -> list[str]:
        return textwrap.wrap(text, max(int(self.room() / text_inches(1, size)), 20))

    def _write_heading(self, subtitle: str) -> float:
        """Returns its height in points."""
        title, lines = self._wrapped(self.title, _TITLE * 1.1), self._wrapped(subtitle, TEXT)[:3]
        pad = 6 if lines else 10
        self.ax.set_title("\n".join(title), loc="left", pad=pad, fontsize=_TITLE, weight="bold")
        if lines:
            # The label of a bare axis on top, which matplotlib keeps any later title clear of.
            top = self.ax.secondary_xaxis("top")
            top.set_ticks([])
            top.spines[:].set_visible(False)
            top.set_xlabel("\n".join(lines), labelpad=6, loc="left", fontsize=TEXT, color=GREY)
        return 10 + 1.3 * TEXT * len(lines) + 1.2 * _TITLE * len(title)

    def _legend_lines(self, labels: Sequence[str]) -> int:
        """The fewest lines on which the legend's columns fit side by side."""
        widths = [text_inches(len(label), SMALL + 0.5) + 0.52 for label in labels]
        for lines in range(1, len(labels)):
            columns = np.array_split(widths, math.ceil(len(labels) / lines))
            if sum(column.max() for column in columns) <= self.room():
                return lines
        return len(labels)

    def _write_footing(self) -> float:
        """Returns its height in points, with that of the x axis."""
        from matplotlib.transforms import ScaledTranslation

        ax = self.ax
        ticks = max((tick.get_text().count("\n") + 1 for tick in ax.get_xticklabels()), default=0)
        depth = 9.0 + 13 * ticks + 18 * bool(ax.get_xlabel())
        if self._keys:
            handles, labels = zip(*self._keys, strict=True)
            lines = self._legend_lines(labels)
            lowered = ScaledTranslation(0, -depth / _POINTS, ax.figure.dpi_scale_trans)
            legend = ax.legend(
                handles,
                ["-"] * len(labels),
                loc="upper left",
                bbox_to_anchor=(0, 0),
                bbox_transform=ax.transAxes + lowered,
                ncols=math.ceil(len(labels) / lines),
                fontsize=SMALL + 0.5,
                frameon=False,
                borderpad=0,
                borderaxespad=0.2,
                handlelength=2.2,
                handletextpad=0.6,
                columnspacing=1.4,
            )
            # Set afterwards, as matplotlib drops a label that starts with an underscore.
            for text, label in zip(legend.get_texts(), labels, strict=True):
                text.set_text(label)
            depth += 14 * lines + 4
        if notes := self._wrapped(" ".join(self._notes), SMALL * 0.95):
            style: dict[str, Any] = {"fontsize": SMALL, "color": GREY, "va": "top"}
            ax.annotate(
                "\n".join(notes), (0, 0), (0, -depth - 2), "axes fraction", "offset points", **style
            )
        return depth + 1.3 * SMALL * len(notes)
