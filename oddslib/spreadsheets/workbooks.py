"""The cells of an .xlsx workbook, as its author sees them."""

import datetime
import io
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, TypeAlias

from oddslib.spreadsheets.cells import Number

Row: TypeAlias = tuple[int, list[str]]  # its line, and its cells

_MAX_LINES = 1 << 20
# What a spreadsheet makes of a run of pairs that was typed as a sum.
_SUM = re.compile(r"=[-+]?\d\d[-+]\d\d")
# The parts of a number format that are not codes: text, escapes, padding, colours and locales.
_LITERAL = re.compile(r'"[^"]*"|\\.|[_*].|\[[^\]]*\]')
_MERGED = re.compile(rb"<(?:\w+:)?mergeCell\s+ref=[\"']([A-Z]+\d+:[A-Z]+\d+)")


class Workbook:
    """Its sheets are streamed, as openpyxl takes far more memory to load them whole."""

    def __init__(self, data: bytes, most_columns: int) -> None:
        from openpyxl.reader.excel import ExcelReader

        self._typed, self._shown = (
            ExcelReader(io.BytesIO(data), read_only=True, data_only=values)
            for values in (False, True)
        )
        self._typed.read()
        self._shown.read()
        self._most_columns = most_columns
        # By sheet, the areas that array formulas with no saved values would fill.
        self._unfilled: dict[str, set[str]] = {}

    def visible_sheets(self) -> list[str]:
        sheets = self._typed.wb.worksheets
        return [sheet.title for sheet in sheets if sheet.sheet_state == "visible"]

    def rows(self, title: str) -> Iterator[Row]:
        typed: Any = self._typed.wb[title]
        shown: Any = self._shown.wb[title]
        typed.reset_dimensions()
        shown.reset_dimensions()
        unfilled = self._unfilled.setdefault(title, set())
        # The values of formulas take a second reading, which starts only if there is one.
        values = enumerate(shown.iter_rows(max_col=self._most_columns + 1), 1)
        for line, cells in enumerate(islice(typed.iter_rows(), _MAX_LINES), 1):
            results = cells
            if any(cell.data_type == "f" for cell in cells):
                results = next(row for number, row in values if number == line)
                unfilled.update(
                    cell.value.ref
                    for cell, result in zip(cells, results, strict=False)
                    if hasattr(cell.value, "ref") and _has_no_value(result)
                )
            yield line, [_cell_text(*pair) for pair in zip(cells, results, strict=False)]

    def fill_merged_cells(self, title: str, rows: Sequence[Row]) -> None:
        """Give a merged cell's text to each row that it spans, and to each column with a heading.

        The first of the rows is the header.
        """
        from openpyxl.utils.cell import range_boundaries

        parts = {sheet.name: part.target for sheet, part in self._typed.parser.find_sheets()}
        merged = [area.decode() for area in _MERGED.findall(self._typed.archive.read(parts[title]))]
        lines, header = [line for line, _ in rows], rows[0][1]
        for area in (*merged, *sorted(self._unfilled[title])):
            left, top, right, bottom = (edge or 0 for edge in range_boundaries(area))
            spanned = rows[bisect_left(lines, top) : bisect_right(lines, bottom)]
            if not spanned or spanned[0][0] != top or left > len(spanned[0][1]):
                continue
            text = spanned[0][1][left - 1]
            places = [left - 1, *(p for p in range(left, min(right, len(header))) if header[p])]
            for _, cells in spanned:
                cells.extend([""] * (places[-1] + 1 - len(cells)))
                for place in places:
                    cells[place] = text


def _has_no_value(formula: Any) -> bool:
    return formula.value is None and formula.data_type != "str"


def _cell_text(typed: Any, shown: Any) -> str:
    """A formula with no saved value stays a formula."""
    value = shown.value
    if typed.data_type == "f":
        # Array formulas are objects, and those of a data table have no text.
        formula = typed.value if isinstance(typed.value, str) else getattr(typed.value, "text", "")
        if _SUM.fullmatch(formula or "") or _has_no_value(shown):
            return formula or "=TABLE()"
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        value = value.date()
    if isinstance(value, int | float) and not isinstance(value, bool):
        return _number_text(value, shown.number_format or "")
    return "" if value is None else str(value).strip()


def _number_text(value: float, number_format: str) -> Number:
    """A percent sign multiplies by 100 only where it is a code, and not where it is just text."""
    if "%" in number_format:
        # A format has sections for positive numbers, negative numbers and zero.
        sections = _LITERAL.sub(_sign_as_text, number_format).split(";")
        place = 0 if value > 0 else 1 if value < 0 else 2
        section = sections[place if place < len(sections) else 0]
        if "%" in section or "\0" in section:
            return Number(f"{100 * value if '%' in section else value:.13g}%")
    return Number(f"{value:.15g}")


def _sign_as_text(literal: re.Match[str]) -> str:
    return "\0" if "%" in literal[0] and not literal[0].startswith("_") else ""
