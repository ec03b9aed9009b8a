"""The kinds of plot, and which of them fit a result."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from oddslib.cards.combos import CLASS_NAMES
from oddslib.errors import InputError, choice, listed, quoted, suggestion
from oddslib.plots import bars, distributions, dots, grids, lines, sweeps
from oddslib.plots.data import Data
from oddslib.plots.marks import MOST_ROWS
from oddslib.plots.shapes import POINT, own_columns
from oddslib.plots.sheet import Sheet

if TYPE_CHECKING:
    import pandas as pd


def _always(data: Data) -> bool:
    return True


@dataclass(frozen=True)
class Kind:
    draw: Callable[[Sheet, Data], None]
    columns: tuple[str, ...] = ()
    # Which of `x` and `y` may name another column. A kind that takes `y` needs an estimate.
    axes: str = ""
    # What it needs besides the columns, as a test and in words.
    fits: Callable[[Data], bool] = _always
    needs: str = ""
    # Where this is false, the other kinds that fit come first.
    suits: Callable[[Data], bool] = _always
    for_studies: bool = False


def _has_starting_hands(data: Data) -> bool:
    # Without `frequency` the rows are players, whose ranges may happen to be single classes.
    is_a_range = data.has("frequency") or data.has("combo") or len(data) > 10
    return is_a_range and set(data.at(slice(1326)).texts("hand")) <= set(CLASS_NAMES)


def _one_row_each(*columns: str) -> Callable[[Data], bool]:
    return lambda data: not data.frame.duplicated(list(columns)).any()


# The best come first.
KINDS = {
    "sweep": Kind(
        sweeps.sweep, axes="xy", for_studies=True, suits=lambda d: not sweeps.has_too_many_names(d)
    ),
    "histogram": Kind(distributions.histogram, axes="y", for_studies=True),
    "grid": Kind(grids.hand_grid, ("hand",), "y", _has_starting_hands, "hands such as 'AKs'"),
    "next_card": Kind(grids.next_card, ("card",), "y"),
    "distribution": Kind(
        distributions.distribution,
        ("frequency",),
        "y",
        suits=lambda data: data.row_labels != ["kind"] and len(data) > MOST_ROWS,
    ),
    "equity": Kind(
        bars.equity,
        ("hand", "equity"),
        fits=lambda data: not data.has("frequency"),
        needs="a row for each player",
    ),
    "classes": Kind(bars.classes, ("hand_class", "probability")),
    "pot_odds": Kind(
        lines.pot_odds, ("pot", "bet", "equity_needed"), "", lambda d: len(d) == 1, "one row"
    ),
    "discards": Kind(dots.discards, ("discard", "value", "loss")),
    "matrix": Kind(
        grids.matrix,
        ("strategy", "opponent"),
        fits=lambda data: data.measure in ("bb_per_100", "difference"),
        needs="the column 'bb_per_100' or 'difference'",
        suits=lambda data: data.measure == "bb_per_100" or len(data) > 15,
    ),
    "places": Kind(bars.places, ("strategy", "place_1", "place_2")),
    "games": Kind(distributions.games, ("game", "player", "shots"), suits=lambda d: len(d) > 10),
    "causes": Kind(
        bars.causes,
        ("player", "shots", *bars.CAUSES),
        fits=_one_row_each("player"),
        needs="one row for each player",
    ),
    "shots": Kind(distributions.shots, ("player", "shots", "probability")),
    "at_least": Kind(lines.at_least, ("player", "shots", "at_least"), "x"),
    "course": Kind(lines.course, ("player", "hand"), "xy"),
    "host": Kind(bars.host, ("measure", "mean", "p10", "p90")),
    "setups": Kind(dots.setups, ("setup", "player", "measure"), "y"),
    "streets": Kind(
        lines.streets,
        ("hand_id", "player", *(f"equity_{street}" for street in lines.STREETS)),
        suits=lambda data: data.frame["hand_id"].nunique() == 1,
    ),
    "winnings": Kind(lines.winnings, ("hand_id", "player", "net")),
    "intervals": Kind(
        dots.intervals,
        axes="y",
        fits=lambda data: bool(data.row_labels) or data.has("stderr"),
        needs="a column that names the rows, such as 'player'",
        suits=lambda data: len(data) <= MOST_ROWS,
    ),
    "outcomes": Kind(bars.outcomes, ("discard", *bars.FINAL_HANDS)),
}


def _lack(kind: Kind, data: Data) -> str:
    """What a kind needs and the result does not have, or "" if it fits."""
    if kind.for_studies != (data.points > 1):
        if kind.for_studies:
            return f"a study's table, with several values in the column {POINT!r}"
        return f"a single point, such as result.query('{POINT} == {data.frame[POINT].iloc[0]}')"
    if missing := [repr(column) for column in kind.columns if not data.has(column)]:
        return f"the column{'s' * (len(missing) > 1)} {listed(missing, 'and')}"
    if "y" in kind.axes and not data.measure:
        return "an estimate, such as the column 'equity', or a column named by y="
    return "" if kind.fits(data) else kind.needs


def _fitting(data: Data) -> list[str]:
    names = [name for name, kind in KINDS.items() if len(data) and not _lack(kind, data)]
    return sorted(names, key=lambda name: not KINDS[name].suits(data))


def kinds_for(result: "pd.DataFrame") -> list[str]:
    """The kinds of plot that fit a result, best first.

    >>> import oddslib as ol
    >>> kinds_for(ol.equity(["AsKs", "QdQc"], board="Qs7s2d"))
    ['equity', 'intervals']
    """
    return _fitting(Data.read(result))


def chosen(data: Data, name: object, x: object, y: object) -> tuple[Kind, Data]:
    """The kind to draw, and the data with its axes."""
    if not len(data):
        raise InputError("The result has no rows to plot. Check the filter that made it.")
    data = replace(data, x=_column(data, "x", x), y=_column(data, "y", y))
    axes = [axis for axis, column in (("x", x), ("y", y)) if column is not None]
    fitting = _fitting(data)
    if name is not None:
        name = choice("kind", name, KINDS)
        if lack := _lack(KINDS[name], data):
            others = f" For this result, use {listed(map(repr, fitting))}." if fitting else ""
            raise InputError(f"The plot {name!r} needs {lack}.{others}")
    elif not fitting:
        raise InputError(_why_none_fits(data))
    able = [each for each in fitting if set(axes) <= set(KINDS[each].axes)]
    if name not in (None, *able) or not able:
        given = listed([f"{axis}=" for axis in axes], "and")
        other = f", or use the kind {listed(map(repr, able))}" if able else ""
        raise InputError(
            f"The plot {name or fitting[0]!r} cannot take {given}. Leave it out{other}."
        )
    return KINDS[str(name or able[0])], data


def _column(data: Data, axis: str, given: object) -> str | None:
    columns = list(data.frame.columns)
    if given is None or (isinstance(given, str) and given in columns):
        return given
    numeric = [name for name in columns if data.is_numeric(name)][:8]
    hint = suggestion(given, columns) or (f" Try {listed(map(repr, numeric))}." if numeric else "")
    raise InputError(f"{axis} must name a column of the result, not {quoted(given)}.{hint}")


def _why_none_fits(data: Data) -> str:
    columns = own_columns(data.frame.columns)
    usable = [name for name, kind in KINDS.items() if kind.for_studies == (data.points > 1)]
    nearest = max(usable, key=lambda name: sum(map(data.has, KINDS[name].columns)))
    if not any(map(data.has, KINDS[nearest].columns)) and data.points <= 1:
        nearest = "intervals"
    return (
        f"No plot fits the columns {quoted(columns)}. The nearest is {nearest!r}, which needs "
        f"{_lack(KINDS[nearest], data)}. Plot the result with all of its columns."
    )
