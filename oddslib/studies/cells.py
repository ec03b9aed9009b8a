"""Cells as spreadsheets write them: numbers, decimal commas, and ranges that they have spoiled."""

import re
from collections.abc import Sequence
from typing import Any

from oddslib.errors import InputError, quoted

_PAIR = r"(?:22|33|44|55|66|77|88|99)"
_MONTH = r"(?:jan|feb|m[aä]r|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]*\.?"
# What a spreadsheet may make of a range, by the look of the cell.
_SPOILED = {
    "a date": rf"\d+([-/.])\d+\1\d+( .*)?|\d\d?/\d+|\d*[-. ]*{_MONTH}[-. ]*\d*|\d{{5}}",
    "a time": r"(\d+ days?, )?\d+:\d\d(:\d\d(\.\d+)?)?( ?[ap]m)?",
    "an error": r"#[a-z/0]+[!?]?|err:\d+",
    "a formula": r"=.*",
    "a number": r"-\d+([.,]\d+)?|\d+\.\d+|0,\d+|\d*[01]\d*|\d{3,}|\d+([.,]\d+)?e[-+]\d+",
}
_SPOILED_AS = {what: re.compile(pattern, re.IGNORECASE) for what, pattern in _SPOILED.items()}
_STORED_AS_NUMBER = re.compile(r"(\d\d)[.,]0+")
# A comma within a weight: ":0,5", "0,5(", ":12,5%", "[12,5]", and in the top "12,5%".
_DECIMAL_COMMA = re.compile(
    r"(?:(?<![\w.])0|:\s*1(?=,0+\b)|[:\[/]\s*\d+(?=,\d+\s*[%\]])"
    rf"|(?<![\w.:])(?!{_PAIR},)\d+(?=,\d+\s*%)),(?=\d)"
)
_PAIR_OR_SHARE = re.compile(rf"(?<![\w.:\[/]){_PAIR},\d+\s*%")
_ZERO_OR_WEIGHT = re.compile(rf":\s*0,{_PAIR}\b")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+")
_NUMBER = re.compile(r"-?(0|[1-9]\d{0,14})([.,]\d{1,17})?([eE][-+]\d\d?)?")


def _typed_text(cell: str) -> str:
    """Without the apostrophe or the ="..." that keeps a spreadsheet from changing it."""
    kept = re.fullmatch(r"'(.*)|=\"(.*)\"", cell, re.DOTALL)
    return kept[kept.lastindex or 0] if kept else cell


def range_in_cell(cell: str, decimal_commas: bool) -> str:
    """The hand or range that a cell stands for."""
    text = _typed_text(cell)
    if text.isalpha() or (text.isalnum() and not text[-1].isdigit()):
        return text
    if whole := _STORED_AS_NUMBER.fullmatch(text):
        text = whole[1]
    for what, pattern in _SPOILED_AS.items():
        if pattern.fullmatch(text):
            raise InputError(
                f"{quoted(cell)} is {what}, not a hand or range. A spreadsheet may have changed "
                "one such as 22-55 or 15%. Format the column as text, and type it again."
            )
    if decimal_commas and (unclear := _PAIR_OR_SHARE.search(text)):
        raise InputError(
            f"{quoted(unclear[0])} could be one percentage, or a pair and a percentage. Use a "
            "decimal point, or put a space after the comma."
        )
    if not decimal_commas and (unclear := _ZERO_OR_WEIGHT.search(text)):
        raise InputError(
            f"{quoted(unclear[0])} could be one weight, or a weight of 0 and a pair. Use a decimal "
            "point, or put a space after the comma."
        )
    return _DECIMAL_COMMA.sub(lambda found: f"{found[0][:-1]}.", text)


def number_in_cell(cell: str) -> str:
    """With a point for a decimal comma, and a percentage as a share."""
    text = _typed_text(cell)
    if _GROUPED.fullmatch(text) and text.count(",") == 1:
        raise InputError(
            f"{quoted(cell)} could be {text.replace(',', '')} or {text.replace(',', '.')}. "
            "Write one of those."
        )
    if _GROUPED.fullmatch(text):
        return text.replace(",", "")
    text = re.sub(r"(?<!\S)(-?\d+),(\d+%?)(?!\S)", r"\1.\2", text)
    share = re.fullmatch(r"(\d+\.?\d*)%", text)
    return repr(float(f"{share[1]}e-2")) if share else text


def carried_column(cells: Sequence[str], decimal_commas: bool) -> list[Any]:
    """As numbers if all are plainly numbers and none is lost by that. Otherwise as they are."""
    filled = set(cells) - {""}
    with_commas = [cell for cell in filled if "," in cell]
    unclear = with_commas and (not decimal_commas or all(map(_GROUPED.fullmatch, with_commas)))
    if not filled or unclear or not all(map(_NUMBER.fullmatch, filled)):
        return list(cells)
    kind = int if all(cell.lstrip("-").isdigit() for cell in filled) else float
    numbers = {cell: kind(cell.replace(",", ".")) for cell in filled}
    if len(set(numbers.values())) < len(numbers):
        return list(cells)
    return [numbers.get(cell) for cell in cells]
