"""What an analysis declares about its results.

Commands, plots and reports read these declarations, and know no analysis by name. They rely only
on the columns that all results share: `stderr`, `ci_low` and `ci_high` for the headline estimate,
`<column>_stderr` for another, `method`, a count of `trials`, `games` or `hands`, `decided`, the
`frequency` by which rows are averaged, and the `CARD_COLUMNS`.

A shape's plots and sentences are functions of a `Result`: the frame, with its shape and its attrs.

>>> Shape(
...     "toy",
...     rows=("action",),
...     estimates={"value": Quantity("Chips won", noun="value", unit="chips", signed=True)},
...     display={"value": "+.2f", "stderr": ".2f"},
... ).headline
'value'
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from itertools import takewhile
from typing import TYPE_CHECKING, TypeAlias

if TYPE_CHECKING:
    import pandas as pd

    from oddslib.describing.result import Result
    from oddslib.plots.canvas import Canvas

Sentences: TypeAlias = Callable[["Result"], Iterable[str]]

# The columns that hold cards or hands, which are shown with suit symbols.
CARD_COLUMNS = {"hand", "combo", "range", "card", "cards", "board", "flop"}
CARD_COLUMNS |= {"discard", "keep", "as_good", "policy_discard"}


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
    # Where it rests on guessed behaviour, the most decimals that it can bear, whatever its error.
    most_decimals: int = 12


@dataclass(frozen=True)
class Plot:
    """A kind of plot. The general ones are in `oddslib/plots/kinds.py`."""

    # What `oddslib.plot` takes as `kind`.
    kind: str
    draw: Callable[["Canvas", "Result"], None]
    # The columns that it cannot do without.
    needs: tuple[str, ...] = ()
    _: KW_ONLY
    # Which of `x` and `y` the caller may choose: "", "x", "y" or "xy".
    axes: str = ""
    # What else it needs and a `Result` lacks, in words ("one row"), or "" if nothing.
    lacks: Callable[["Result"], str] = lambda result: ""
    # Where this is false for a `Result`, the other kinds that fit come first.
    suits: Callable[["Result"], bool] = lambda result: True


@dataclass(frozen=True)
class Shape:
    """One form that an analysis's result can take, such as one for each value of `by`.

    `rows`, `estimates` and `display` are enough for a command, a study, a plot and a report. They
    may name columns that some results lack.
    """

    # Results record it in their attrs and in result folders, so it must never change. It is the
    # analysis's name, followed by the view where there are several: "compare/pair".
    name: str
    _: KW_ONLY
    # The columns that name a row.
    rows: tuple[str, ...] = ()
    # The columns of numbers that it finds. The first is the headline, which `stderr` belongs to.
    estimates: Mapping[str, Quantity] = field(default_factory=dict)
    # The columns of the table that people see, each with a format spec ("" for text). The first of
    # `rows` may be left out, and then come first, as text.
    display: Mapping[str, str] = field(default_factory=dict)

    # The one of `rows` that is a scale, such as the number of the hand. Curves run along it.
    along: str = ""
    # Where each row names what it measures in a column `measure`, the quantity for each name.
    measures: Mapping[str, Quantity] = field(default_factory=dict)
    # Where each spot has rows of its own, what its first row is ("first player"). That row stands
    # for the spot in a summary of many spots.
    first_row: str = ""
    # What its column of samples counts, if not what the column is named: "nights" for `games`.
    samples: str = ""
    # The estimates or measures that reports plot. The default is the headline.
    featured: tuple[str, ...] = ()
    # The result with another estimate featured, where its rows count the usual one in unlike units.
    comparable: Callable[["Result"], "Result"] = lambda result: result

    # The kinds of plot that suit it, best first. "intervals" always fits.
    plots: Sequence[Plot] = ()
    # The title of a general plot of the headline estimate. The default is its heading.
    title: str = ""
    # For reports, the answer in plain sentences, of which the first tops a page. The default ranks
    # the rows. `oddslib/odds/findings.py` has examples.
    findings: Sentences | None = None
    # For the command, what it says before its table.
    lead: Sentences | None = None
    # For the command, what its table cannot show: advice in words, or a `table_in_attrs`.
    remarks: Sequence[Sentences] = ()
    # What the answer hangs on, such as its assumptions. The command prints these under its table,
    # and a report gives them under the findings. The attrs may be empty, or lack swept arguments.
    notes: Sentences | None = None
    # A limit on what any such result shows, which reports state after the notes.
    caveat: str = ""
    # Words that a report explains where it first uses them, each with a full sentence.
    terms: Mapping[str, str] = field(default_factory=dict)
    # Where the rows are too many to read, a shorter table in one of the analysis's shapes.
    # Commands and reports show that table, and plot the whole.
    condensed: Callable[["Result"], "pd.DataFrame"] | None = None
    # What was wrong with the input of a result that is incomplete. If there is anything, the
    # command prints its table, then these on standard error, and exits with status 2.
    faults: Sentences | None = None

    def __post_init__(self) -> None:
        labels = takewhile(lambda name: name not in self.display, self.rows)
        object.__setattr__(self, "display", {**dict.fromkeys(labels, ""), **self.display})

    @property
    def headline(self) -> str:
        return next(iter(self.estimates), "")

    @property
    def opposed(self) -> bool:
        """Whether `rows` are the two sides of a contest, so that swapping them changes the sign."""
        return any(plot.kind == "matrix" for plot in self.plots)

    @property
    def columns(self) -> set[str]:
        """Every column that it names."""
        needed = (column for plot in self.plots for column in plot.needs)
        return {*self.rows, *self.estimates, *self.display, *needed}

    @property
    def cards(self) -> set[str]:
        """A `hand` that is a scale counts the hands. An undeclared result may mean anything."""
        return CARD_COLUMNS - {self.along} if self.name else set()


def views(*shapes: Shape) -> dict[str, Shape]:
    """An analysis's shapes by the last part of their names, which is usually a value of `by`."""
    return {shape.name.partition("/")[2]: shape for shape in shapes}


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
