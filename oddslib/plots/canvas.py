"""The one style, and what surrounds every plot: its title, legend and notes.

Everything is set on the Axes, so matplotlib's global settings are read and never changed.
"""

import math
import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from oddslib.analysis.results import Quantity
from oddslib.describing.names import shortened
from oddslib.describing.numbers import tick
from oddslib.errors import InputError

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

# In inches. A narrow figure is for a phone, where its small text comes out at about 11 pixels.
WIDTH, NARROW_WIDTH = 7.5, 3.9
# The letters on a line of a narrow figure's margins, and the inches that a line takes.
_MARGIN_LETTERS, _LINE_HEIGHT = 14, 0.16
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


class Canvas:
    """An Axes being drawn on. Its figure is resized only if it was made for this plot.

    A drawing function draws on `ax`, sets `title`, and calls `scale` or `rows` for each axis. On a
    `narrow` canvas, what these methods write is wrapped to fit.
    """

    def __init__(self, ax: "Axes", *, own_figure: bool, narrow: bool = False) -> None:
        import matplotlib as mpl

        self.ax, self._own_figure, self.narrow = ax, own_figure, narrow
        self.ink, self.paper = mpl.rcParams["text.color"], ax.get_facecolor()
        self.title = ""
        # The intervals round its curves, which are taken off again if they are too many to read.
        self.bands: list[Artist] = []
        self._notes: list[str] = []
        self._keys: list[tuple[Artist, str]] = []
        self._indent, self._row_count, self._least_height = 0.75, 0, 0.0
        self.size(2.7 if narrow else 3.6)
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
        self._width = NARROW_WIDTH if self.narrow else width
        self._height = max(height, self._least_height)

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

    def scale(
        self, axis: "Axis", quantity: Quantity, *, whole: bool = False, grid: bool = True
    ) -> None:
        """Make an axis numeric."""
        from matplotlib.ticker import FuncFormatter, MaxNLocator

        axis.set_major_locator(
            MaxNLocator(
                4 if self.narrow and axis is self.ax.xaxis else "auto",
                steps=[1, 2, 5, 10],
                integer=whole,
                min_n_ticks=1 if whole else 2,
            )
        )
        axis.set_major_formatter(FuncFormatter(lambda value, _: tick(quantity, value)))
        heading = shortened(quantity.heading, 60)
        axis.set_label_text(textwrap.fill(heading, 28) if self.narrow else heading, fontsize=TEXT)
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
        self._row_count = len(shown)
        self.size(max(row_height * (len(shown) + 0.2), 0.7))
        shown = [self._in_margin(label) for label in shown]
        self.ax.set_yticks(range(len(shown)), shown)
        self.ax.set_ylim(len(shown) - 0.4, -0.6)
        self.ax.tick_params(axis="y", length=0, pad=6)
        self.ax.spines["left"].set_visible(False)
        self._indent = text_inches(max(map(len, "\n".join(shown).split("\n")))) + 0.2

    def _in_margin(self, text: str) -> str:
        """A row's text. A narrow figure wraps it, and makes its rows tall enough."""
        if not self.narrow:
            return text
        width = max(_MARGIN_LETTERS, min(len(text) // 2 + 2, 19) * ("  " not in text))
        lines = [line for part in text.split("  ") for line in textwrap.wrap(part, width)]
        needed = self._row_count * (_LINE_HEIGHT * len(lines) + 0.03)
        self._least_height = max(self._least_height, needed)
        self.size(self._height)
        return "\n".join(lines)

    def beside(self, row: float, text: str) -> None:
        """Write in the margin to the right of a row."""
        where, text = self.ax.get_yaxis_transform(), self._in_margin(text)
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
        if self.narrow:
            above, below = self._write_across_figure(subtitle)
        else:
            above, below = self._write_heading(subtitle), self._write_footing()
        for text in (self.ax.figure if self._own_figure else self.ax).findobj(Text):
            # Names come from users, and a pair of dollar signs in one is not a formula.
            text.set(parse_math=False, usetex=False)
        if self._own_figure:
            figure: Any = self.ax.figure
            figure.set_size_inches(self._width, self._height + (above + below) / _POINTS + 0.2)

    def _text_room(self) -> float:
        return NARROW_WIDTH - 0.1 if self.narrow else self.room()

    def _wrapped(self, text: str, size: float) -> list[str]:
        return textwrap.wrap(text, max(int(self._text_room() / text_inches(1, size)), 20))

    def _write_across_figure(self, subtitle: str) -> tuple[float, float]:
        """The heading and footing of a narrow figure, whose Axes is too thin to hold them."""
        figure: Any = self.ax.figure
        title, lines = self._wrapped(self.title, _TITLE * 1.1), self._wrapped(subtitle, TEXT)[:3]
        notes = self._wrapped(" ".join(self._notes), SMALL * 0.95)
        under_title, over_notes = 6 + 1.25 * _TITLE * len(title), 4 + 1.25 * SMALL * len(notes)
        above = under_title + 1.25 * TEXT * len(lines)
        below = over_notes + (14.5 * self._legend_lines() + 4 if self._keys else 0)
        height = (self._height + 0.2) * _POINTS + above + below + self._axis_depth()
        for text, depth, style in (
            (title, 3, {"fontsize": _TITLE, "weight": "bold"}),
            (lines, under_title, {"fontsize": TEXT, "color": GREY}),
            (notes, height - over_notes + 2, {"fontsize": SMALL, "color": GREY}),
        ):
            figure.text(0.01, 1 - depth / height, "\n".join(text), va="top", **style)
        if self._keys:
            self._write_legend(figure, bbox_to_anchor=(0.01, below / height))
        inner = (0, below / height, 1, 1 - (above + below) / height)
        figure.get_layout_engine().set(rect=inner, w_pad=0.04)
        return above, below + self._axis_depth()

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

    def _legend_lines(self) -> int:
        """The fewest lines on which the legend's columns fit side by side."""
        widths = [text_inches(len(label), SMALL + 0.5) + 0.52 for _, label in self._keys]
        for lines in range(1, len(widths)):
            columns = np.array_split(widths, math.ceil(len(widths) / lines))
            if sum(column.max() for column in columns) <= self._text_room():
                return lines
        return len(widths)

    def _write_legend(self, owner: Any, **place: Any) -> None:
        handles, labels = zip(*self._keys, strict=True)
        legend = owner.legend(
            handles,
            ["-"] * len(labels),
            loc="upper left",
            ncols=math.ceil(len(labels) / self._legend_lines()),
            fontsize=SMALL + 0.5,
            frameon=False,
            borderpad=0,
            borderaxespad=0.2,
            handlelength=2.2,
            handletextpad=0.6,
            columnspacing=1.4,
            **place,
        )
        # Set afterwards, as matplotlib drops a label that starts with an underscore.
        for text, label in zip(legend.get_texts(), labels, strict=True):
            text.set_text(label)

    def _axis_depth(self) -> float:
        """The height of the x axis's text, in points."""
        ticks = [len(label.get_text().split("\n")) for label in self.ax.get_xticklabels()]
        return 9.0 + 13 * max(ticks, default=0) + 18 * len(self.ax.get_xlabel().splitlines())

    def _write_footing(self) -> float:
        """Returns its height in points, with that of the x axis."""
        from matplotlib.transforms import ScaledTranslation

        ax, depth = self.ax, self._axis_depth()
        if self._keys:
            lowered = ScaledTranslation(0, -depth / _POINTS, ax.figure.dpi_scale_trans)
            self._write_legend(ax, bbox_to_anchor=(0, 0), bbox_transform=ax.transAxes + lowered)
            depth += 14 * self._legend_lines() + 4
        if notes := self._wrapped(" ".join(self._notes), SMALL * 0.95):
            style: dict[str, Any] = {"fontsize": SMALL, "color": GREY, "va": "top"}
            ax.annotate(
                "\n".join(notes), (0, 0), (0, -depth - 2), "axes fraction", "offset points", **style
            )
        return depth + 1.3 * SMALL * len(notes)
