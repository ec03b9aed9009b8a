"""Drawing a result, on the caller's Axes or on a figure made for it."""

from typing import TYPE_CHECKING

from oddslib.analysis.results import Plot
from oddslib.describing.findings import setting
from oddslib.describing.names import column_name, shortened, with_suits
from oddslib.describing.result import Result
from oddslib.errors import InputError, quoted
from oddslib.plots.canvas import Canvas
from oddslib.plots.files import DRAWING
from oddslib.plots.kinds import chosen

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
        The DataFrame to draw. It may have been filtered, sorted or read back from a file.
    kind
        One of the kinds in docs/plots.md. Default: the best for the result's columns.
    ax
        Where to draw. Default: a new pyplot figure, of a size that suits the plot.
    x, y
        Other columns to show: `y` is the estimate, and `x` is the horizontal axis of a curve.

    Examples
    --------
    >>> import oddslib as ol
    >>> from matplotlib.figure import Figure
    >>> result = ol.equity_by_next_card(["9s8s", "AdAc"], board="7s6s2d")
    >>> plot(result, ax=Figure().subplots()).get_title("left")
    'Equity after each next card (%)'
    """
    from matplotlib.axes import Axes

    picked, read = chosen(Result.read(result), kind, x, y)
    if isinstance(ax, Axes):
        return _draw(Canvas(ax, own_figure=False), picked, read)
    if ax is not None:
        raise InputError(f"ax must be one matplotlib Axes, not {quoted(ax)}.")

    from matplotlib import pyplot

    figure = pyplot.figure()
    try:
        return _draw(_canvas_on(figure), picked, read)
    except InputError:
        pyplot.close(figure)
        raise


def figure_for(result: "pd.DataFrame | Result", *, narrow: bool = False) -> "Figure":
    """A plot on a figure that pyplot does not know of, so it needs no display and no closing.

    >>> import oddslib as ol
    >>> figure_for(ol.pot_odds(100, 50)).axes[0].get_title("left")
    'Calling 50 into a pot of 100'
    """
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure

    picked, read = chosen(result if isinstance(result, Result) else Result.read(result))
    with DRAWING:
        figure = FigureCanvasAgg(Figure()).figure
        _draw(_canvas_on(figure, narrow), picked, read)
    return figure


def _canvas_on(figure: "Figure", narrow: bool = False) -> Canvas:
    figure.set_layout_engine("constrained", w_pad=0.16, h_pad=0.1)
    return Canvas(figure.subplots(), own_figure=True, narrow=narrow)


def _draw(canvas: Canvas, kind: Plot, result: Result) -> "Axes":
    kind.draw(canvas, result)
    canvas.finish("  ·  ".join(_subtitle(result)))
    return canvas.ax


def _subtitle(result: Result) -> list[str]:
    if not result.swept:
        # Where the rows are the players, they show the hands already.
        return setting(result, with_hands=not result.shape.first_row)
    # Any `attrs` are those of one point at best, so only the columns are trusted.
    shared = result.row_labels if result.points > 1 and not result.names_measures else []
    fixed = [name for name in (*result.swept, *shared) if not result.varying([name])]
    values = {column_name(name): result.at([0]).texts(name)[0] for name in fixed}
    return [f"{name}: {shortened(with_suits(text))}" for name, text in values.items() if text]
