"""Drawing a result, on the caller's Axes or on a figure made for it."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from oddslib.errors import InputError, quoted
from oddslib.plots.data import Data, figure_name
from oddslib.plots.kinds import Kind, chosen
from oddslib.plots.sheet import Sheet
from oddslib.plots.words import setting, shortened, with_suits

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


def plot(
    result: "pd.DataFrame",
    kind: str | None = None,
    *,
    ax: "Axes | None" = None,
    x: str | None = None,
    y: str | None = None,
) -> "Axes":
    """Draw the result of any analysis or study, with its 95% intervals.

    Parameters
    ----------
    result
        It may have been filtered, sorted or read back from a file.
    kind
        One of the kinds in docs/plots.md. Default: the best for the result's columns.
    ax
        Where to draw. Default: a new pyplot figure, of a size that suits the plot.
    x, y
        Other columns to show: `y` is the estimate, and `x` what a curve runs along.

    Examples
    --------
    >>> import oddslib as ol
    >>> from matplotlib.figure import Figure
    >>> result = ol.equity_by_next_card(["9s8s", "AdAc"], board="7s6s2d")
    >>> plot(result, ax=Figure().subplots()).get_title("left")
    'Equity after each next card (%)'
    """
    from matplotlib.axes import Axes

    picked, data = chosen(Data.read(result), kind, x, y)
    if isinstance(ax, Axes):
        return _draw(Sheet(ax, own_figure=False), picked, data, result.attrs)
    if ax is not None:
        raise InputError(f"ax must be one matplotlib Axes, not {quoted(ax)}.")

    from matplotlib import pyplot

    figure = pyplot.figure(layout="constrained")
    try:
        return _draw(_sheet_on(figure), picked, data, result.attrs)
    except InputError:
        pyplot.close(figure)
        raise


def figure_for(result: "pd.DataFrame", kind: str | None = None, y: str | None = None) -> "Figure":
    """A plot on a figure that pyplot does not know of, so it needs no display and no closing.

    >>> import oddslib as ol
    >>> figure_for(ol.pot_odds(100, 50)).axes[0].get_title("left")
    'Calling 50 into a pot of 100'
    """
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure

    picked, data = chosen(Data.read(result), kind, None, y)
    figure = Figure(layout="constrained")
    FigureCanvasAgg(figure)
    _draw(_sheet_on(figure), picked, data, result.attrs)
    return figure


def _sheet_on(figure: "Figure") -> Sheet:
    figure.set_layout_engine("constrained", w_pad=0.16, h_pad=0.1)
    return Sheet(figure.subplots(), own_figure=True)


def _draw(sheet: Sheet, kind: Kind, data: Data, attrs: Mapping[Any, Any]) -> "Axes":
    kind.draw(sheet, data)
    sheet.finish("  ·  ".join(_subtitle(data, attrs)))
    return sheet.ax


def _subtitle(data: Data, attrs: Mapping[Any, Any]) -> list[str]:
    if data.swept:
        # Any `attrs` are those of one point at best, so only the columns are trusted.
        shared = data.row_labels if data.points > 1 and not data.has("measure") else []
        fixed = [name for name in (*data.swept, *shared) if not data.varying([name])]
        values = {figure_name(name): data.at([0]).texts(name)[0] for name in fixed}
        return [f"{name}: {shortened(with_suits(text))}" for name, text in values.items() if text]
    rows_are_players = data.row_labels == ["hand"] and not data.has("frequency")
    return setting(attrs, with_hands=not rows_are_players)
