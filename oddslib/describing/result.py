"""A result, read by its shape. It may have been filtered, sorted or read back from CSV."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from oddslib.analysis.results import Quantity, Shape
from oddslib.describing.matching import POINT, shape_of, split_at_point
from oddslib.describing.names import CHOICES, capitalised, cell_text, column_name, with_suits
from oddslib.describing.numbers import Interval
from oddslib.errors import InputError, quoted
from oddslib.montecarlo.intervals import Floats, t_quantile
from oddslib.result_text import cells_of

if TYPE_CHECKING:
    import pandas as pd

Rows: TypeAlias = NDArray[np.intp]

# The column in which each row of some shapes names what it measures.
MEASURE = "measure"
# How many of each count make one independent sample. Hands dealt the same cards are one sample,
# and no table has more than ten seats.
COUNTS = {"trials": 1, "games": 1, "hands": 10}
_BARE = re.compile(r"[-\d]|True$|False$")
_ENDLESS = 10**9


class Estimates(NamedTuple):
    """Values with their 95% intervals, which have no width where there is no error."""

    value: Floats
    low: Floats
    high: Floats

    @classmethod
    def plain(cls, value: Floats) -> "Estimates":
        return cls(value, value, value)

    @property
    def margin(self) -> Floats:
        return (self.high - self.low) / 2

    @property
    def uncertain(self) -> bool:
        return bool((self.high > self.low).any())

    def at(self, rows: Any) -> "Estimates":
        return Estimates(self.value[rows], self.low[rows], self.high[rows])


@dataclass(frozen=True)
class Result:
    """What a shape's plots, findings and notes receive.

    >>> import oddslib as ol
    >>> result = Result.read(ol.equity(["AsKs", "QdQc"], board="Qs7s2d"))
    >>> result.labels(), result.estimate, result.numbers("win").round(2).tolist()
    (['A♠K♠', 'Q♦Q♣'], 'equity', [0.26, 0.74])
    """

    # The attrs are kept off the frame, where pandas would copy them at every step.
    frame: "pd.DataFrame"
    shape: Shape
    attrs: Mapping[Any, Any] = field(default_factory=dict)
    # The columns that the caller chose for a plot's axes.
    x: str | None = None
    y: str | None = None

    @classmethod
    def read(cls, given: object, attrs: Mapping[Any, Any] | None = None) -> "Result":
        import pandas as pd

        if not isinstance(given, pd.DataFrame):
            raise InputError(
                "Give a result as a DataFrame, such as oddslib.equity(...) returns, "
                f"not a {type(given).__name__}."
            )
        attrs = given.attrs if attrs is None else attrs
        frame = pd.DataFrame(given).rename(columns=str)
        if all(name is not None and name not in frame for name in frame.index.names):
            frame = frame.reset_index()
        saved_index = [name.startswith("Unnamed: ") for name in frame.columns]
        frame = frame.loc[:, ~(frame.columns.duplicated() | np.array(saved_index, bool))]
        before, own = split_at_point(list(frame.columns))
        shape = shape_of(own, attrs)
        if shape.headline not in own and (whole := shape_of(before, attrs)).headline in before:
            # This `point` was added to a finished result, and does not number a study's points.
            frame, shape = frame.drop(columns=POINT), whole
        return shape.comparable(cls(frame, shape, attrs))

    def __len__(self) -> int:
        return len(self.frame)

    @cached_property
    def own_columns(self) -> list[str]:
        return split_at_point(list(self.frame.columns))[1]

    @cached_property
    def swept(self) -> list[str]:
        return split_at_point(list(self.frame.columns))[0]

    @cached_property
    def points(self) -> int:
        return self.frame[POINT].nunique() if POINT in self.frame else 1

    @property
    def inputs(self) -> Mapping[str, Any]:
        """The arguments that it was computed with, as far as its attrs tell."""
        return self.recorded("inputs")

    def recorded(self, key: str) -> Mapping[str, Any]:
        """A mapping in its attrs, such as "rules", or an empty one."""
        return found if isinstance(found := self.attrs.get(key), Mapping) else {}

    def has(self, *columns: str) -> bool:
        return all(column in self.own_columns for column in columns)

    def at(self, rows: Any) -> "Result":
        """Some of its rows, by position or by a mask."""
        return replace(self, frame=self.frame.iloc[rows])

    def where(self, column: str, *texts: str) -> "Result":
        return self.at(np.isin(self.texts(column), texts))

    def groups(self, column: str) -> dict[str, "Result"]:
        """Its rows for each value of a column, in order of first appearance."""
        return {text: self.at(rows) for text, rows in grouped(self.texts(column)).items()}

    def showing(self, name: str) -> "Result":
        """The result with another estimate in focus, or the rows of one of its measures."""
        if name in self.shape.measures:
            return self.where(MEASURE, name)
        if not self.quantity_of(name).of_table:
            return replace(self, y=name)
        # Every row repeats it, so one row is kept.
        rows = (self.shape.along,) if self.has(self.shape.along) else ()
        keys = [key for key in (POINT, *rows) if key in self.frame]
        frame = self.frame.drop_duplicates(keys) if keys else self.frame.head(1)
        return replace(self, frame=frame, shape=replace(self.shape, rows=rows), y=name)

    @cached_property
    def row_labels(self) -> list[str]:
        """The columns that tell one point's rows apart. Failing those, a column of text."""
        labels = [name for name in self.shape.rows if name in self.own_columns]
        if labels or (self.shape.estimates and not self.shape.rows):
            return labels
        texts = [name for name in self.own_columns if self.frame[name].dtype.kind == "O"]
        return [name for name in texts if name != "method"][:1]

    @cached_property
    def echoes(self) -> dict[str, str]:
        """The swept columns that only repeat a row label, each with the label that it repeats."""
        labels = {f"given_{name}": name for name in self.row_labels}
        return {
            name: labels[name]
            for name in self.swept
            if name in labels and self.texts(name) == self.texts(labels[name])
        }

    @cached_property
    def headline(self) -> str:
        """The estimate that it is about, or "" if it has none."""
        columns = self.own_columns
        found = [name for name in self.shape.estimates if name in columns]
        if not found and "stderr" in columns[1:]:
            return columns[columns.index("stderr") - 1]
        found += [name for name in columns if f"{name}_stderr" in columns]
        return found[0] if found else ""

    @property
    def estimate(self) -> str:
        """The column in focus."""
        return self.y or self.headline

    @property
    def is_headline(self) -> bool:
        return self.estimate == self.headline

    @property
    def names_measures(self) -> bool:
        return bool(self.shape.measures) and MEASURE in self.own_columns

    def quantity_of(self, name: str) -> Quantity:
        """What a column, or one of the shape's measures, is."""
        percent = self.shape.display.get(name, "").endswith("%")
        plain = Quantity(capitalised(column_name(name)), share=percent)
        return self.shape.estimates.get(name) or self.shape.measures.get(name) or plain

    @property
    def quantity(self) -> Quantity:
        """What the column in focus is. Where rows name their measures, that of the first row."""
        column = self.quantity_of(self.estimate)
        if not self.names_measures or not len(self):
            return column
        measure = self.quantity_of(cell_text(self.frame[MEASURE].iloc[0]))
        heading = f"{measure.heading} ({column_name(self.estimate)})"
        noun = measure.noun or measure.heading.lower()
        return replace(measure, heading=heading, noun=noun, signed=column.signed)

    def is_numeric(self, column: str) -> bool:
        return self.frame[column].dtype.kind in "iuf"

    def numbers(self, column: str) -> Floats:
        """A column as floats, with NaN for what is missing or infinite."""
        try:
            values = self.frame[column].to_numpy(float, na_value=np.nan)
        except (TypeError, ValueError):
            raise InputError(
                f"The column {quoted(column)} holds text such as {quoted(self.texts(column)[0])}, "
                "and numbers are needed there."
            ) from None
        return np.where(np.isfinite(values), values, np.nan)

    def texts(self, column: str) -> list[str]:
        return list(map(cell_text, cells_of(self.frame[column])))

    def flags(self, column: str) -> NDArray[np.bool_]:
        return np.array([text.lower() in ("true", "1") for text in self.texts(column)], bool)

    def names(self, column: str) -> list[str]:
        """A column as labels: cards get their suits, and a bare number says what it counts."""
        name, texts, swept = column_name(column), self.texts(column), column in self.swept
        if swept and name in CHOICES:
            return [CHOICES[name].get(text, text) for text in texts]
        if column == MEASURE and self.names_measures:
            return [self.quantity_of(text).heading for text in texts]
        shown = {text: text for text in set(texts)}
        if swept or column in self.shape.cards:
            shown = {text: with_suits(text) for text in shown} | {"": f"no {name}" * swept}
        # CSV turns a hand such as 77 into a number.
        counts = swept or (self.is_numeric(column) and column not in self.shape.cards)
        if counts and any(_BARE.match(text) and shown[text] == text for text in shown):
            shown = {text: f"{name}: {with_suits(text) or 'none'}" for text in shown}
        return [shown[text] for text in texts]

    def labels(self, columns: Sequence[str] | None = None) -> list[str]:
        """A label for each row, from these columns or else from its row labels."""
        columns = self.row_labels if columns is None else columns
        if not columns:
            return [""] * len(self)
        joint = " vs " if self.shape.opposed and tuple(columns) == self.shape.rows else ", "
        rows = zip(*map(self.names, columns), strict=True)
        return [joint.join(filter(None, parts)) or "none" for parts in rows]

    def varying(self, columns: Sequence[str]) -> list[str]:
        return [column for column in columns if len(set(self.texts(column))) > 1]

    def repeats(self, *columns: str) -> bool:
        return bool(self.frame.duplicated(list(columns)).any())

    def _error_prefix(self, column: str) -> str:
        owns_stderr = column == self.headline and not self.has(f"{column}_stderr")
        return "" if owns_stderr else f"{column}_"

    def has_error(self, column: str = "") -> bool:
        return self.has(f"{self._error_prefix(column or self.estimate)}stderr")

    def stderr(self, column: str = "") -> Floats:
        """The standard errors of a column, which are zero if it has none."""
        name = f"{self._error_prefix(column or self.estimate)}stderr"
        return self.numbers(name) if self.has(name) else np.zeros(len(self))

    def estimates(self, column: str = "", reach: float | None = None) -> Estimates:
        """With no interval of its own, a column gets `reach` standard errors on each side.

        The default gives each row its own 95% interval.
        """
        column = column or self.estimate
        value, prefix = self.numbers(column), self._error_prefix(column)
        if self.has(f"{prefix}ci_low", f"{prefix}ci_high"):
            return Estimates(value, *(self.numbers(prefix + end) for end in ("ci_low", "ci_high")))
        if not self.has_error(column):
            return Estimates.plain(value)
        margin = (self._reaches() if reach is None else reach) * self.stderr(column)
        quantity = self.quantity_of(column)
        low, high = value - margin, value + margin
        if quantity.share and not quantity.signed:
            low, high = np.maximum(low, np.where(value < 0, -1, 0)), np.minimum(high, 1)
        return Estimates(value, low, high)

    def interval(self, row: int = 0, column: str = "") -> Interval:
        """One row's estimate, by position."""
        return Interval(*(float(part[0]) for part in self.at([row]).estimates(column)))

    @property
    def is_exact(self) -> bool:
        return self.has("method") and bool((self.frame["method"] == "exact").all())

    def reach(self, comparisons: int = 1) -> float:
        """How many standard errors give this many simultaneous 95% intervals.

        It is Student's t for the smallest sample among the rows, with Bonferroni's rule.
        """
        return float(self._reaches(comparisons).max(initial=0))

    def _reaches(self, comparisons: int = 1) -> Floats:
        sizes = np.full(len(self), _ENDLESS, float)
        for name in [name for name in COUNTS if self.has(name) and self.is_numeric(name)][:1]:
            sampled = self.numbers(name) > 0
            if self.has("method"):
                sampled &= self.frame["method"].to_numpy() != "exact"
            sizes[sampled] = self.numbers(name)[sampled] // COUNTS[name]
        distinct, places = np.unique(np.maximum(sizes, 2), return_inverse=True)
        level = 1 - 0.025 / max(comparisons, 1)
        return np.array([t_quantile(level, size - 1) for size in distinct])[places]


def grouped(labels: Sequence[str]) -> dict[str, Rows]:
    """The rows that have each label, in order of first appearance."""
    groups: dict[str, list[int]] = {}
    for row, label in enumerate(labels):
        groups.setdefault(label, []).append(row)
    return {label: np.array(rows) for label, rows in groups.items()}
