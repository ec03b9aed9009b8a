"""A spreadsheet file as rows of text: CSV in any usual dialect, or .xlsx."""

import csv
import io
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from inspect import GEN_CLOSED, getgeneratorstate
from itertools import islice
from pathlib import Path
from typing import NamedTuple, TypeAlias

from oddslib.errors import InputError
from oddslib.files import decoded, read_bytes
from oddslib.spreadsheets.workbooks import Row, Workbook

MAX_BYTES = 100_000_000
MAX_ROWS = 500_000
MAX_COLUMNS = 200
_MAX_UNPACKED_BYTES = 500_000_000
_HEADER_WITHIN = 100
_SEPARATORS = ",;\t|"
_OTHER_FORMATS = (".xls", ".xlsb", ".ods", ".numbers", ".parquet")

# How many of a row's cells are the names of columns that mean something. 0 for no header.
HeaderScore: TypeAlias = Callable[[Sequence[str]], int]


class Table(NamedTuple):
    header: list[str]
    rows: list[Row]
    # Whether a comma is free to be a decimal mark, as it does not part the cells.
    decimal_commas: bool


def read_table(
    path: Path, score: HeaderScore, wanted: str, encoding: str | None = None, data: bytes = b""
) -> Table:
    """Skip what is above the header, and blank rows. `wanted` says what a header needs.

    `data` is the content of a file that has been read already.
    """
    data = data or read_bytes(path, MAX_BYTES)
    if path.suffix.lower() in _OTHER_FORMATS or data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(
            f"{path.name} is in a format that oddslib does not read, or has a password. Save it "
            "as .xlsx or CSV."
        )
    try:
        if data.startswith(b"PK\x03\x04") or path.suffix.lower() in (".xlsx", ".xlsm"):
            table = _read_workbook(path, data, score)
        else:
            table = _read_text(path, decoded(data, path.name, encoding), score)
    except csv.Error as error:
        raise InputError(f"Could not read {path.name}: {error}. Is a quote left open?") from None
    if table is None:
        raise InputError(f"{path.name} has no header row. It needs {wanted}.")
    if not table.rows:
        raise InputError(f"{path.name} has a header but no rows below it.")
    return table


def _header_score(rows: Iterable[Row], score: HeaderScore) -> tuple[int, int]:
    """The best score among the first rows, and minus the line of the first to have it."""
    scores = [(score(cells), -line) for line, cells in islice(rows, _HEADER_WITHIN)]
    return max(scores, default=(0, 0))


def _filled_rows(path: Path, rows: Iterable[Row], line: int) -> list[Row]:
    """The header at `line`, and the rows below it that are not blank."""
    filled = list(islice((row for row in rows if row[0] >= line and any(row[1])), MAX_ROWS + 2))
    if len(filled) > MAX_ROWS + 1:
        raise InputError(f"{path.name} has more than the limit of {MAX_ROWS:,} rows. Split it.")
    if any(any(cells[MAX_COLUMNS:]) for _, cells in filled):
        raise InputError(f"{path.name} has more than the limit of {MAX_COLUMNS} columns.")
    return filled


def _table_of(rows: Sequence[Row], decimal_commas: bool) -> Table:
    header = rows[0][1]
    return Table(header, [row for row in rows if row[1] != header], decimal_commas)


def _read_text(path: Path, text: str, score: HeaderScore) -> Table | None:
    def rows(source: str, separator: str) -> Iterator[Row]:
        lines = (each for each in io.StringIO(source, newline=None))
        reader, line = csv.reader(lines, delimiter=separator, skipinitialspace=True), 1
        for cells in reader:
            # The reader asks for a line beyond the last only while a quote is open.
            if getgeneratorstate(lines) != GEN_CLOSED:
                yield line, [cell.strip() for cell in cells]
            elif source is text:
                raise InputError(f"{path.name}, line {line}: a quote is never closed.")
            line = reader.line_num + 1

    top = text[: csv.field_size_limit() - 9] + "\n"
    found = {separator: _header_score(rows(top, separator), score) for separator in _SEPARATORS}
    top_lines = ["", *io.StringIO(top, newline=None)]
    # Marks in a heading are ignored, so the wrong separator may find "hand" in "#;hand" too.
    separator = max(found, key=lambda each: (found[each], top_lines[-found[each][1]].count(each)))
    points, line = found[separator]
    if not points:
        return None
    return _table_of(_filled_rows(path, rows(text, separator), -line), separator != ",")


def _read_workbook(path: Path, data: bytes, score: HeaderScore) -> Table | None:
    try:
        parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
        if sum(part.file_size for part in parts) > _MAX_UNPACKED_BYTES:
            raise InputError(f"{path.name} unpacks to over {_MAX_UNPACKED_BYTES // 10**6} MB.")
        with warnings.catch_warnings(action="ignore"):
            book = Workbook(data, MAX_COLUMNS)
            found = {each: _header_score(book.rows(each), score) for each in book.visible_sheets()}
            titles = [title for title, (points, _) in found.items() if points]
            if not titles:
                return None
            rows = _filled_rows(path, book.rows(titles[0]), -found[titles[0]][1])
            book.fill_merged_cells(titles[0], rows)
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"{path.name} is damaged, or is not an .xlsx file: {error}.") from None
    if len(titles) > 1:
        warnings.warn(
            f"Only the sheet {titles[0]!r} of {path.name} is read, and not {titles[1]!r}.",
            stacklevel=1,
        )
    return _table_of(rows, True)
