"""Cells as spreadsheets write them: numbers, decimal commas, and ranges that they have spoiled."""

import re
from collections.abc import Iterable, Sequence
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
# A number whose one mark may be for thousands or for decimals.
_TWO_READINGS = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}")
_GROUPED = re.compile(
    r"(?P<whole>[-+]?[1-9]\d{0,2}(?P<mark>[,.'’\s])\d{3}(?:(?P=mark)\d{3})*)"
    r"(?:(?!(?P=mark))[.,](?P<fraction>\d+))?"
)
_SPACED_PAIR = re.compile(r"(?<![\d.,])([1-9]\d{0,2}) (?=(\d{3})\b)")
_WITH_DECIMAL_COMMA = re.compile(r"[-+]?\d+,\d+(%|[eE][-+]?\d+)?")
_CURRENCY = re.compile(r"^[$€£]\s*|\s*[$€£]$")
_NUMBER = re.compile(r"-?(0|[1-9]\d{0,14})([.,]\d{1,17})?([eE][-+]\d\d?)?")


class Number(str):
    """The text of a cell that is stored as a number, so that its point is a decimal point."""

    __slots__ = ()


def _typed_text(cell: str) -> str:
    """Without the apostrophe or the ="..." that keeps a spreadsheet from changing it."""
    kept = cell.startswith(("'", "=")) and re.fullmatch(r"'(.*)|=\"(.*)\"", cell, re.DOTALL)
    return kept[kept.lastindex or 0] if kept else cell


def bare_heading(heading: object) -> str:
    """Its letters and digits, as case, spaces and marks do not matter in a column's name."""
    return re.sub(r"[\W_]+", "", str(heading)).casefold()


def text_in_cell(cell: str) -> str:
    """The text that a cell stands for."""
    text = _typed_text(cell)
    if text.startswith("="):
        raise InputError(
            f"{quoted(cell)} is a formula with no saved value. Open the file in a spreadsheet "
            "and save it again."
        )
    return text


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


def shows_decimal_commas(cells: Iterable[str]) -> bool:
    """Whether a number among the cells has a comma that can only be a decimal mark."""
    return any(
        "," in cell and _WITH_DECIMAL_COMMA.fullmatch(cell) and not _TWO_READINGS.fullmatch(cell)
        for cell in cells
    )


def number_in_cell(cell: str, decimal_commas: bool, many: bool = False) -> str:
    """With a point for a decimal comma, no marks for thousands, and a percentage as a share.

    With `many`, the cell may have several numbers, which come back with spaces between them.
    """
    text = re.sub(r"(?<=\d)\s+%", "%", text_in_cell(cell).replace("−", "-"))
    dots_may_group = decimal_commas and not isinstance(cell, Number)
    if not many and (plain := _plain_number(text, dots_may_group)) is not None:
        return Number(plain)
    if many and (listed := _GROUPED.fullmatch(text)) and re.fullmatch(r"\d+(,[1-9]\d\d){2,}", text):
        raise _two_readings(text, listed["whole"].replace(",", ""), text.replace(",", " "))
    words = []
    for word in _words(text) if many else text.split():
        plain = _plain_number(word, dots_may_group)
        parts = [_plain_number(part, dots_may_group) for part in word.split(",") if plain is None]
        words.append(plain or (" ".join(filter(None, parts)) if many and all(parts) else word))
    return Number(" ".join(words))


def _words(text: str) -> list[str]:
    """The numbers of a list. A space may part two of them, or mark the thousands of one."""
    items = re.split(r"[,;][ \t\n]+|;", text.rstrip(";"))
    if len(items) > 1 or re.fullmatch(r"[1-9]\d{0,2} 0\d\d", text):
        return [w for item in items for w in ([item] if _GROUPED.fullmatch(item) else _words(item))]
    words = re.split(r"[ \t\n]+", text)
    pairs = [(int(a), b) for a, b in _SPACED_PAIR.findall(text)]
    # Blinds of "50 100" are usual, but no list has 500 straight after 12.
    if any(b[0] == "0" or int(b) > 10 * a for a, b in pairs) or sum(a < 100 for a, _ in pairs) > 1:
        grouped = re.sub(r"(?<=\d) (?=\d{3}\b)", "", text)
        raise _two_readings(text, ", ".join(grouped.split()), ", ".join(words))
    return words


def _plain_number(given: str, dots_may_group: bool) -> str | None:
    """One number as Python writes it, or None if the text is not one."""
    text = _CURRENCY.sub("", given)
    unclear = _TWO_READINGS.fullmatch(text)
    if unclear and (dots_may_group or unclear[1] == ","):
        # A fraction is offered with a number of digits that thousands cannot have.
        fraction = repr(float(text.replace(",", ".")))
        fraction += "0" if _TWO_READINGS.fullmatch(fraction) else ""
        raise _two_readings(given, text.replace(unclear[1], ""), fraction.removesuffix(".0"))
    if not unclear and (grouped := _GROUPED.fullmatch(text)):
        whole = grouped["whole"].replace(grouped["mark"], "")
        return f"{whole}.{grouped['fraction']}" if grouped["fraction"] else whole
    if _WITH_DECIMAL_COMMA.fullmatch(text):
        text = text.replace(",", ".")
    if share := re.fullmatch(r"(\d+\.?\d*)%", text):
        return repr(float(f"{share[1]}e-2"))
    return text if re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", text) else None


def _two_readings(text: str, first: str, second: str) -> InputError:
    return InputError(f"{quoted(text)} could be {first} or {second}. Write one of those.")


def carried_column(cells: Sequence[str], decimal_commas: bool) -> list[Any]:
    """As numbers if all are plainly numbers and none is lost by that. Otherwise as they are."""
    filled = set(cells) - {""}
    if not filled or not all(map(_NUMBER.fullmatch, filled)):
        return list(map(str, cells))
    typed = {cell for cell in cells if not isinstance(cell, Number)}
    if any(_TWO_READINGS.fullmatch(cell) if decimal_commas else "," in cell for cell in typed):
        return list(map(str, cells))
    kind = int if all(cell.lstrip("-").isdigit() for cell in filled) else float
    numbers = {cell: kind(cell.replace(",", ".")) for cell in filled}
    if len(set(numbers.values())) < len(numbers):
        return list(map(str, cells))
    return [numbers.get(cell) for cell in cells]
