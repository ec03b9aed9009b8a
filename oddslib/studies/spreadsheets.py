"""A spreadsheet file as rows of text: CSV in any usual dialect, or .xlsx."""

import csv
import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from oddslib.errors import InputError

MAX_BYTES = 100_000_000
MAX_ROWS = 500_000
MAX_COLUMNS = 200
_MAX_UNPACKED_BYTES = 500_000_000
_MAX_BLANK_ROWS = 1 << 20
_HEADER_WITHIN = 100
_SEPARATORS = ",;\t|"
_OTHER_FORMATS = (".xls", ".xlsb", ".ods", ".numbers", ".parquet")
# What a spreadsheet makes of a run of pairs that was typed as a sum.
_SUM = re.compile(r"=[-+]?\d\d[-+]\d\d")

Row: TypeAlias = tuple[int, list[str]]  # its line, and its cells
# How many of a row's cells are the names of columns that mean something. 0 for no header.
HeaderScore: TypeAlias = Callable[[Sequence[str]], int]


class Sheet(NamedTuple):
    header: list[str]
    rows: list[Row]
    # Whether a comma is free to be a decimal mark, as it does not part the cells.
    decimal_commas: bool


def read_sheet(path: Path, score: HeaderScore, wanted: str) -> Sheet:
    """Skip what is above the header, and blank rows. `wanted` says what a header needs."""
    data = read_bytes(path, MAX_BYTES)
    if path.suffix.lower() in _OTHER_FORMATS or data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(
            f"{path.name} is in a format that oddslib does not read, or has a password. Save it "
            "as .xlsx or CSV."
        )
    try:
        if data.startswith(b"PK\x03\x04") or path.suffix.lower() in (".xlsx", ".xlsm"):
            sheet = _read_workbook(path, data, score)
        else:
            sheet = _read_text(path, decoded(data, path), score)
    except csv.Error as error:
        raise InputError(f"Could not read {path.name}: {error}. Is a quote left open?") from None
    if sheet is None:
        raise InputError(f"{path.name} has no header row. It needs {wanted}.")
    if not sheet.rows:
        raise InputError(f"{path.name} has a header but no rows below it.")
    return sheet


def read_bytes(path: Path, most: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(most + 1)
    except OSError as error:
        raise InputError(f"Could not read {str(path)!r}: {error.strerror}.") from None
    if len(data) > most:
        raise InputError(f"{path.name} is over the limit of {most // 10**6} MB. Split it.")
    return data


def decoded(data: bytes, path: Path) -> str:
    """By its byte-order mark, or else as UTF-8, or else as Windows-1252."""
    from bs4 import UnicodeDammit

    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    if "\0" in text:
        raise InputError(f"{path.name} is not text that oddslib can read. Save it as UTF-8.")
    return text


def _header_score(rows: Iterable[Row], score: HeaderScore) -> tuple[int, int]:
    """The best score among the first rows, and minus the line of the first to have it."""
    scores = [(score(cells), -line) for line, cells in islice(rows, _HEADER_WITHIN)]
    return max(scores, default=(0, 0))


def _below_header(path: Path, rows: Iterable[Row], line: int, decimal_commas: bool) -> Sheet:
    filled = (row for row in rows if row[0] >= line and any(row[1]))
    (_, header), *below = islice(filled, MAX_ROWS + 2)
    if len(below) > MAX_ROWS:
        raise InputError(f"{path.name} has more than the limit of {MAX_ROWS:,} rows. Split it.")
    if any(any(cells[MAX_COLUMNS:]) for _, cells in [(line, header), *below]):
        raise InputError(f"{path.name} has more than the limit of {MAX_COLUMNS} columns.")
    return Sheet(header, [row for row in below if row[1] != header], decimal_commas)


def _read_text(path: Path, text: str, score: HeaderScore) -> Sheet | None:
    def rows(source: str, separator: str) -> Iterator[Row]:
        # A last line of its own shows whether an unclosed quote took in every row after it.
        lines = io.StringIO(f"{source}\n\0", newline=None)
        reader, line = csv.reader(lines, delimiter=separator, skipinitialspace=True), 1
        for cells in reader:
            if cells and cells[-1].endswith("\0"):
                if cells != ["\0"] and source is text:
                    raise InputError(f"{path.name}, line {line}: a quote is never closed.")
                return
            yield line, [cell.strip() for cell in cells]
            line = reader.line_num + 1

    top = text[: csv.field_size_limit() - 9] + "\n"
    found = {separator: _header_score(rows(top, separator), score) for separator in _SEPARATORS}
    lines = ["", *io.StringIO(top, newline=None)]
    # Marks in a heading are ignored, so the wrong separator may find "hand" in "#;hand" too.
    separator = max(found, key=lambda each: (found[each], lines[-found[each][1]].count(each)))
    points, line = found[separator]
    return _below_header(path, rows(text, separator), -line, separator != ",") if points else None


def _read_workbook(path: Path, data: bytes, score: HeaderScore) -> Sheet | None:
    import openpyxl

    def rows(title: str) -> Iterator[Row]:
        typed, shown = (book[title] for book in books)
        typed.reset_dimensions()
        shown.reset_dimensions()
        # The values of formulas take a second reading, which starts only if there is one.
        values = enumerate(shown.iter_rows(max_col=MAX_COLUMNS + 1), 1)
        for line, cells in enumerate(islice(typed.iter_rows(), _MAX_BLANK_ROWS), 1):
            results = cells
            if any(cell.data_type == "f" for cell in cells):
                results = next(row for number, row in values if number == line)
            yield line, [_cell_text(*pair) for pair in zip(cells, results, strict=False)]

    try:
        parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
        if sum(part.file_size for part in parts) > _MAX_UNPACKED_BYTES:
            raise InputError(f"{path.name} unpacks to over {_MAX_UNPACKED_BYTES // 10**6} MB.")
        with warnings.catch_warnings(action="ignore"):
            books: list[Any] = [
                openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=values)
                for values in (False, True)
            ]
            shown = [each.title for each in books[0].worksheets if each.sheet_state == "visible"]
            found = {title: _header_score(rows(title), score) for title in shown}
            titles = [title for title in shown if found[title][0]]
            sheet = titles and _below_header(path, rows(titles[0]), -found[titles[0]][1], True)
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"{path.name} is damaged, or is not an .xlsx file: {error}.") from None
    if len(titles) > 1:
        warnings.warn(
            f"Only the sheet {titles[0]!r} of {path.name} is run, and not {titles[1]!r}.",
            stacklevel=1,
        )
    return sheet or None


def _cell_text(typed: Any, shown: Any) -> str:
    """A cell as its author sees it. A formula with no saved value stays a formula."""
    value = shown.value
    if typed.data_type == "f":
        formula = str(typed.value)
        if _SUM.fullmatch(formula) or (value is None and shown.data_type != "str"):
            return formula
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        value = value.date()
    if isinstance(value, int | float) and not isinstance(value, bool):
        return f"{100 * value:.13g}%" if "%" in (shown.number_format or "") else f"{value:.15g}"
    return "" if value is None else str(value).strip()
