"""Ranges in files: range text, MonkerSolver's .rng, and tables with one row per hand."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from oddslib.cards.range_parser import parse_range
from oddslib.cards.range_tables import HAND_HEADINGS, Entry, table_columns, weights_of_entries
from oddslib.errors import InputError, quoted, within
from oddslib.files import decoded, read_bytes
from oddslib.spreadsheets.cells import bare_heading, number_in_cell, range_in_cell
from oddslib.spreadsheets.tables import read_table

MAX_BYTES = 1_000_000
_TABLES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods")
_SUFFIXES = "|".join(suffix[1:] for suffix in (".txt", ".range", ".rng", *_TABLES))
# No range text ends like this, so it can stand where a range does.
FILE_NAME = re.compile(rf"(?P<name>.+\.(?:{_SUFFIXES}))(?::(?P<column>.+))?", re.IGNORECASE)

_COMMENT = re.compile(r"#.*")
_MONKER_NUMBERS = re.compile(r"(?P<weight>-?[0-9]+[.,][0-9]+(?:e-?[0-9]+)?|[01])(?:;.*)?", re.I)
# In a column of weights, this can only be one.
_ONE = re.compile(r"1[.,]000")


def file_weights(path: Path, column: object, encoding: str | None) -> NDArray[np.float64]:
    suffix = path.suffix.lower()
    if suffix in _TABLES or (column is not None and suffix != ".rng"):
        return weights_of_entries(_table_entries(path, column, encoding), path.name)
    if column is not None:
        raise InputError(f"{path.name} has no columns. Leave column out.", argument="column")
    lines = decoded(read_bytes(path, MAX_BYTES), path.name, encoding).splitlines()
    if suffix == ".rng":
        return weights_of_entries(_monker_entries(path, lines), path.name)
    with within(path.name):
        return parse_range("\n".join(_COMMENT.sub("", line) for line in lines))


def _monker_entries(path: Path, lines: Sequence[str]) -> Iterator[Entry]:
    """A line with a hand is followed by one with its weight and, after a semicolon, its value."""
    filled = ((number, line.strip()) for number, line in enumerate(lines, 1) if line.strip())
    for number, hand in filled:
        place = f"{path.name}, line {number}"
        numbers = _MONKER_NUMBERS.fullmatch(next(filled, (0, ""))[1])
        if numbers is None:
            raise InputError(
                f"{place}: {quoted(hand)} is not followed by a line with its weight, such as "
                "'0.5;1800.0', as it is in MonkerSolver's files."
            )
        yield place, hand, float(numbers["weight"].replace(",", "."))


def _table_entries(path: Path, column: object, encoding: str | None) -> Iterator[Entry]:
    def score(cells: Sequence[str]) -> int:
        headings = {bare_heading(cell) for cell in cells} - {""}
        # A title may be the word "Hands" too, but it stands alone.
        return min(len(headings), 2) * (not headings.isdisjoint(HAND_HEADINGS))

    table = read_table(path, score, "a column named hand or combo", encoding)
    hands, weights = table_columns(table.header, column, path.name)
    in_percent = weights is not None and "%" in table.header[weights]
    for line, cells in table.rows:
        place, padded = f"{path.name}, line {line}", [*cells, *[""] * len(table.header)]
        if bare_heading(padded[hands]) in ("total", "sum"):
            continue
        with within(place):
            if any(cells[len(table.header) :]):
                raise InputError(
                    "It has more cells than the header. Is there a decimal comma outside quotes?"
                )
            hand = range_in_cell(padded[hands], table.decimal_commas)
            weight = 1 if weights is None else _weight(padded[weights], in_percent)
        yield place, hand, weight


def _weight(cell: str, in_percent: bool) -> float:
    if in_percent and cell and not cell.endswith("%"):
        cell += "%"
    text = "1" if _ONE.fullmatch(cell) else number_in_cell(cell, decimal_commas=False)
    try:
        return float(text or 0)
    except ValueError:
        raise InputError(f"{quoted(cell)} is not a weight. Write a half as 0.5 or 50%.") from None
