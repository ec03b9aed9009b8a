"""A result, read for plotting. It may have been filtered, sorted or read back from CSV."""

import re
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from oddslib.errors import InputError, listed, quoted
from oddslib.plots import shapes
from oddslib.plots.words import LIMITS, Unit, cell_text, shortened, with_suits

if TYPE_CHECKING:
    import pandas as pd

Floats: TypeAlias = NDArray[np.float64]
Rows: TypeAlias = NDArray[np.intp]

Z_95 = 1.96
_BARE = re.compile(r"[-\d]|True$|False$")
_CARD_COLUMNS = ("hand", "hands", "combo", "card", "cards", "discard", "keep", "board", "dead")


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
class Data:
    frame: "pd.DataFrame"
    # The columns that the caller chose for the axes.
    x: str | None = None
    y: str | None = None

    @classmethod
    def read(cls, result: object) -> "Data":
        import pandas as pd

        if not isinstance(result, pd.DataFrame):
            raise InputError(
                f"Give a result to plot as a DataFrame, such as oddslib.equity(...) returns, "
                f"not a {type(result).__name__}."
            )
        frame = pd.DataFrame(result).rename(columns=str)  # without attrs, which are slow to copy
        if all(name is not None and name not in frame for name in frame.index.names):
            frame = frame.reset_index()
        saved_index = [name.startswith("Unnamed: ") for name in frame.columns]
        return cls(frame.loc[:, ~(frame.columns.duplicated() | np.array(saved_index, bool))])

    def __len__(self) -> int:
        return len(self.frame)

    def has(self, *columns: str) -> bool:
        """Whether the analysis's own columns include these."""
        return set(columns) <= set(shapes.own_columns(self.frame.columns))

    def at(self, rows: Any) -> "Data":
        return replace(self, frame=self.frame.iloc[rows])

    @property
    def points(self) -> int:
        return self.frame[shapes.POINT].nunique() if shapes.POINT in self.frame else 1

    @property
    def swept(self) -> list[str]:
        return shapes.swept_columns(self.frame.columns)

    @property
    def row_labels(self) -> list[str]:
        return shapes.row_labels(self.frame.columns)

    @property
    def measure(self) -> str:
        """The column to show, or "" if there is none."""
        return self.y or shapes.main_measure(self.frame.columns) or ""

    @property
    def is_headline(self) -> bool:
        return self.measure == shapes.main_measure(self.frame.columns)

    @property
    def unit(self) -> Unit:
        if not self.has("measure"):
            return Unit.of(self.measure)
        # Each row names its own measure, and the columns are figures about it.
        unit, figure = Unit.of(self.texts("measure")[0]), Unit.of(self.measure)
        return Unit(f"{unit.heading} ({figure_name(self.measure)})", unit.share, figure.signed)

    def is_numeric(self, column: str) -> bool:
        return self.frame[column].dtype.kind in "iuf"

    def numbers(self, column: str) -> Floats:
        """A column as floats, with NaN for what is missing or infinite."""
        try:
            values = self.frame[column].to_numpy(float, na_value=np.nan)
        except (TypeError, ValueError):
            raise InputError(
                f"The column {quoted(column)} holds text such as {quoted(self.texts(column)[0])}, "
                "and the plot needs numbers there."
            ) from None
        return np.where(np.isfinite(values), values, np.nan)

    def texts(self, column: str) -> list[str]:
        cells = self.frame[column]
        missing = cells.isna().tolist()
        return ["" if no else cell_text(v) for v, no in zip(cells.tolist(), missing, strict=True)]

    def flags(self, column: str) -> NDArray[np.bool_]:
        return np.array([text.lower() in ("true", "1") for text in self.texts(column)])

    def names(self, column: str) -> list[str]:
        """A column as labels: cards get their suits, and a bare number says what it counts."""
        name, texts = column.removeprefix("given_"), self.texts(column)
        swept = column in self.swept
        # Hands can be counted as well as held, and CSV turns a hand such as 77 into a number.
        counts_hands = self.is_numeric(column) and not self.has("tie")
        of_cards = name in _CARD_COLUMNS or (swept and re.fullmatch(r"player\d+|versus", name))
        if of_cards and not (counts_hands and name.startswith("hand")):
            suited = {text: with_suits(text) for text in set(texts)}
            suited[""] = "no board" if name == "board" else ""
            return [suited[text] for text in texts]
        if swept and name == "limit":
            return [LIMITS.get(text, text) for text in texts]
        if (swept or self.is_numeric(column)) and any(map(_BARE.match, set(texts))):
            return [f"{figure_name(name)}: {text or 'none'}" for text in texts]
        return texts

    def labels(self, columns: list[str]) -> list[str]:
        """A label for each row, from these columns."""
        if not columns:
            return [""] * len(self)
        joint = " vs " if columns == ["strategy", "opponent"] else ", "
        rows = zip(*map(self.names, columns), strict=True)
        return [joint.join(filter(None, parts)) or "none" for parts in rows]

    def varying(self, columns: list[str]) -> list[str]:
        return [column for column in columns if len(set(self.texts(column))) > 1]

    def estimates(self, column: str = "") -> Estimates:
        column = column or self.measure
        value = self.numbers(column)
        prefix = "" if column == shapes.headline(self.frame.columns) else f"{column}_"
        if self.has(f"{prefix}ci_low", f"{prefix}ci_high"):
            return Estimates(value, *(self.numbers(prefix + end) for end in ("ci_low", "ci_high")))
        if not self.has(f"{prefix}stderr"):
            return Estimates.plain(value)
        margin, unit = Z_95 * self.numbers(f"{prefix}stderr"), Unit.of(column)
        if unit.share and not unit.signed and not self.has("measure"):
            floor = np.where(value < 0, -1, 0)
            return Estimates(
                value, np.maximum(value - margin, floor), np.minimum(value + margin, 1)
            )
        return Estimates(value, value - margin, value + margin)

    @property
    def is_exact(self) -> bool:
        return self.has("method") and bool((self.frame["method"] == "exact").all())


def figure_name(column: str) -> str:
    return column.removeprefix("given_").replace("_", " ")


def grouped(labels: list[str]) -> dict[str, Rows]:
    """The rows that have each label, in order of first appearance."""
    groups: dict[str, list[int]] = {}
    for row, label in enumerate(labels):
        groups.setdefault(label, []).append(row)
    return {label: np.array(rows) for label, rows in groups.items()}


def some_of(names: list[str], most: int = 3) -> str:
    shown = [shortened(name) for name in names[: most + (len(names) == most + 1)]]
    rest = len(names) - len(shown)
    return listed([*shown, f"{rest:,} more"] if rest else shown, "and")
