"""The figures in an author's text: `{night.win[Ann]}`. A field is looked up, and never run."""

import re
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from oddslib.describing.names import some_of
from oddslib.describing.numbers import about
from oddslib.describing.result import Result
from oddslib.errors import InputError, listed, quoted, suggestion

_BRACES = re.compile(r"\{\{|\}\}|\{[^{}]*\}?")
_FIELD = re.compile(
    r"\{(?P<table>[^:\[]+)\.(?P<column>[^.:\[]+)(?:\[(?P<rows>.*)\])?(?::(?P<spec>\+?,?\.\d[f%]))?\}"
)
_EXTREMES = {"highest": np.nanargmax, "lowest": np.nanargmin}


def filled(text: str, results: Mapping[str, Result | None]) -> str:
    """Text with its figures. An analysis that has not finished has None for its result.

    >>> import oddslib as ol
    >>> flip = Result.read(ol.equity(["AsKs", "QdQc"]))
    >>> filled("{flip.hand[highest equity]} has {flip.equity[QdQc]}.", {"flip": flip})
    'Q♦Q♣ has 53.8%.'
    """

    def figure(found: re.Match[str]) -> str:
        try:
            return found[0][0] if found[0] in ("{{", "}}") else _figure(found[0], results)
        except InputError as error:
            raise InputError(f"The study's text has {quoted(found[0])}, but {error}") from None

    return _BRACES.sub(figure, text)


def _figure(text: str, results: Mapping[str, Result | None]) -> str:
    if not (field := _FIELD.fullmatch(text)):
        raise InputError(
            "a figure is written as {analysis.column}, {analysis.column[row]} or "
            "{analysis.column[row]:.1f}. For a brace itself, write two."
        )
    name, column, rows, spec = field.groups()
    if name not in results:
        hint = suggestion(name, results) or f" The study has {listed(results, 'and')}."
        raise InputError(f"there is no analysis {quoted(name)}.{hint}")
    if (result := results[name]) is None:
        return "(not finished)"
    if column not in (columns := list(result.frame.columns)):
        hint = suggestion(column, columns) or f" It has {listed(columns, 'and')}."
        raise InputError(f"{name!r} has no column {quoted(column)}.{hint}")
    choices = re.split(r",\s+", rows.strip()) if rows else []
    for choice in sorted(choices, key=lambda each: each.partition(" ")[0] in _EXTREMES):
        result = _chosen(result, choice)
    if len({*result.texts(column)}) != 1:
        raise InputError(f"that fits {len(result):,} rows. Name one of them.{_rows_of(result)}")
    if not result.is_numeric(column) or column in result.shape.cards:
        return result.names(column)[0]
    row = replace(result.at([0]), y=column)
    if np.isnan(value := row.numbers(column)[0]):
        raise InputError("that cell is empty.")
    return format(value, spec).replace("-", "−") if spec else about(row.quantity, row.interval())


def _chosen(result: Result, choice: str) -> Result:
    """The rows for "Ann", "player=Ann" or "highest shots"."""
    word, _, column = choice.partition(" ")
    if word in _EXTREMES and column in result.frame and np.isfinite(result.numbers(column)).any():
        return result.at([_EXTREMES[word](result.numbers(column))])
    column, equals, value = (part.strip() for part in choice.partition("="))
    if equals and column in result.frame:
        found = result.where(column, value)
    else:
        cells = [result.texts(name) for name in _naming(result)]
        found = result.at([n for n, row in enumerate(zip(*cells, strict=True)) if choice in row])
    if not len(found):
        raise InputError(f"no row fits {quoted(choice)}.{_rows_of(result)}")
    return found


def _naming(result: Result) -> list[str]:
    return [*result.swept, *result.row_labels]


def _rows_of(result: Result) -> str:
    columns = result.varying(_naming(result)) or _naming(result)
    values = {name: [*dict.fromkeys(result.texts(name))] for name in columns[:4] if len(result)}
    return "".join(f" In {name} are {some_of(map(repr, each))}." for name, each in values.items())
