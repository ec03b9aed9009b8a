"""What an analysis declares about its results.

Commands, plots and reports read these declarations, and know no analysis by name. They rely only
on the columns that all results share: `stderr`, `ci_low` and `ci_high` for the headline estimate,
`<column>_stderr` for another, `method`, a count of `trials`, `games` or `hands`, and `decided`.

A function in a declaration may be given as "module:name", so that `import oddslib` does not load
it. It receives an `oddslib.describing.result.Result`: the frame, with its shape and its attrs.

>>> Shape(
...     rows=("action",),
...     estimates={"value": Quantity("Chips won", noun="value", unit="chips", signed=True)},
...     display={"action": "", "value": "+.2f", "stderr": ".2f"},
... ).headline
'value'
"""

import pkgutil
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, TypeAlias, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])
# A function from a `Result` to full sentences, or its "module:name".
Sentences: TypeAlias = Callable[[Any], Iterable[str]] | str


def loaded(function: Function | str) -> Function:
    """The function that a declaration gives or names."""
    found: Function = pkgutil.resolve_name(function) if isinstance(function, str) else function
    return found


@dataclass(frozen=True)
class Quantity:
    """What a column of numbers measures, and how it is written."""

    # Its label on an axis: "Big blinds won per 100 hands".
    heading: str
    _: KW_ONLY
    # Its name in a sentence: "win rate". The default is the heading.
    noun: str = ""
    # What follows a number in a sentence: "bb/100". A share may be in "points" instead of "%".
    unit: str = ""
    # What a row does with it, as in "Ann drinks the most". The default is "has the highest ...".
    verb: str = ""
    # Whether it runs from 0 to 1, and is written as a percentage.
    share: bool = False
    # Whether it is a gain or a loss, and is written with its sign.
    signed: bool = False
    # Whether an axis should include zero.
    from_zero: bool = False
    # Whether it belongs to the whole table, and is only repeated in each row.
    of_table: bool = False


@dataclass(frozen=True)
class Plot:
    """A kind of plot that a subject draws itself. `oddslib/odds/plots.py` has examples."""

    # What `oddslib.plot` takes as `kind`.
    kind: str
    # A function of an `oddslib.plots.canvas.Canvas` and a `Result`, or its "module:name".
    draw: Callable[[Any, Any], None] | str
    # The columns that it cannot do without.
    needs: tuple[str, ...] = ()
    _: KW_ONLY
    # Which of `x` and `y` the caller may choose: "", "x", "y" or "xy".
    axes: str = ""
    # What else it needs and a `Result` lacks, in words ("one row"), or "" if nothing.
    lacks: Callable[[Any], str] = lambda result: ""
    # Where this is false for a `Result`, the other kinds that fit come first.
    suits: Callable[[Any], bool] = lambda result: True


@dataclass(frozen=True)
class ExtraTable:
    """A list of records in a result's attrs, which the command prints under the main table."""

    key: str
    caption: str
    display: Mapping[str, str]


@dataclass(frozen=True, kw_only=True)
class Shape:
    """One form that an analysis's result can take, such as one for each value of `by`.

    `rows`, `estimates` and `display` are enough for a command, a study, a plot and a report. A
    frame is matched to the shape whose columns it has, so a column that a result may lack can be
    declared all the same. Columns that the shape does not name are ignored.
    """

    # The columns that name a row.
    rows: tuple[str, ...] = ()
    # The columns of numbers that it finds. The first is the headline, which `stderr` belongs to.
    estimates: Mapping[str, Quantity] = field(default_factory=dict)
    # The columns of the table that people see, each with a format spec ("" for text).
    display: Mapping[str, str]
    # Any other columns that its plots or findings read.
    also_reads: tuple[str, ...] = ()

    # The columns that hold cards or hands, which are shown with suit symbols.
    cards: tuple[str, ...] = ()
    # The column that says how often each row comes up, by which rows are averaged.
    weights: str = ""
    # The one of `rows` that is a scale, such as the number of the hand. Curves run along it.
    along: str = ""
    # Whether `rows` are the two sides of a contest, so that swapping them changes the sign.
    opposed: bool = False
    # Where each row names what it measures in a column `measure`, the quantity for each name.
    measures: Mapping[str, Quantity] = field(default_factory=dict)
    # Where rows are single games or hands and not estimates, the columns to average them by.
    mean_by: tuple[str, ...] = ()
    # Where each spot has rows of its own, what its first row is ("first player"). That row stands
    # for the spot in a summary of many spots.
    first_row: str = ""
    # The estimates or measures that reports follow across a sweep. The default is the headline.
    featured: tuple[str, ...] = ()

    # The kinds of plot that suit it, best first: a `Plot`, or one of the general kinds, which are
    # "intervals", "bars", "course" (needs `along`), "grid" (needs hands or combos among `cards`),
    # "distribution" (needs `weights`) and "matrix" (needs `opposed`). "intervals" always fits.
    plots: Sequence[Plot | str] = ()
    # The title of a general plot of the headline estimate. The default is its heading.
    title: str = ""

    # What the table is, in a sentence. The default is the first line of the analysis's docstring.
    summary: str = ""
    # How a sentence refers to one row's estimate, with fields for `noun` and for each of `rows`:
    # "the {noun} of throwing {discard}". The default is "the {noun} of <the row's name>".
    phrase: str = ""
    # The answer in plain sentences, the most telling first. The default ranks the rows. The tools
    # for writing them are in `oddslib.describing`, and `oddslib/odds/findings.py` has examples.
    findings: Sentences | None = None
    # The part of the answer that its table cannot show, such as advice in words. The command prints
    # these under the table. A report has only `findings`, which should say the same.
    remarks: Sentences | None = None
    # What the answer hangs on, such as its assumptions. The command prints these under its table,
    # and a report gives them under the findings. The attrs may be empty, or lack swept arguments.
    notes: Sentences | None = None
    # A limit on what any such result shows, which reports state after the notes.
    caveat: str = ""
    # Words that a report explains where it first uses them, each with a full sentence.
    terms: Mapping[str, str] = field(default_factory=dict)

    # Where the rows are too many to read, a function from a `Result` to a shorter DataFrame in
    # another of the analysis's shapes. Commands and reports show that table, and plot the whole.
    condensed: Callable[[Any], Any] | str | None = None
    # Where some rows only repeat what others say, a function from one point's `Result` to whether
    # each row is worth showing. A report leaves the rest to its download.
    telling: Callable[[Any], Sequence[bool]] | str | None = None
    extra_tables: Sequence[ExtraTable] = ()
    # What was wrong with the input of a result that is incomplete. If there is anything, the
    # command prints its table, then these on standard error, and exits with status 2.
    faults: Sentences | None = None

    @property
    def headline(self) -> str:
        return next(iter(self.estimates), "")

    @property
    def columns(self) -> set[str]:
        """Every column that it names."""
        drawn = (name for plot in self.plots if isinstance(plot, Plot) for name in plot.needs)
        named = {*self.rows, *self.estimates, *self.display, *self.also_reads, *self.cards}
        return {*named, *drawn, *self.mean_by, self.weights} - {""}


# The quantities that several subjects estimate.
EQUITY = Quantity("Equity", share=True)
WIN = Quantity("Chance to win", noun="chance of winning", share=True, from_zero=True)
TIE = Quantity("Chance to tie", noun="chance of a tie", share=True)
PROBABILITY = Quantity("Probability", noun="chance", share=True)
FREQUENCY = Quantity("Frequency", share=True)
CHIPS = Quantity("Chips won", noun="result", unit="chips", verb="wins", signed=True)
WIN_RATE = Quantity(
    "Big blinds won per 100 hands", noun="win rate", unit="bb/100", verb="wins", signed=True
)

# The terms that several subjects use. Reports explain these for every shape.
COMMON_TERMS = {
    "equity": "Equity is the share of the pot that a hand wins on average, if nobody folds.",
    "bb/100": "A win rate in bb/100 is the number of big blinds won per 100 hands.",
    "points": "Points are percentage points: 45% is 5 points more than 40%.",
}
