"""Results on standard output, and messages on standard error."""

import os
import sys
import textwrap
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING

from oddslib.describing.findings import condensed, said
from oddslib.describing.result import COUNTS, MEASURE, Result
from oddslib.result_text import csv_text, json_text, readable_table

if TYPE_CHECKING:
    import pandas as pd

FORMATS = ("table", "csv", "json")
_NOTE_WIDTH = 100


def print_out(text: str, encoding: str | None = None) -> None:
    """Write all of the text, or raise OSError. Letters that the encoding lacks are escaped."""
    stream = sys.stdout
    if stream is None or stream.closed:
        raise OSError("Could not write to standard output, which is closed.")
    if not hasattr(stream, "buffer"):
        stream.write(text)
        return
    data = memoryview(text.encode(encoding or stream.encoding, "backslashreplace"))
    try:
        stream.flush()
        # An unbuffered stream may take only a part, which `print` does not notice.
        while data:
            data = data[stream.buffer.write(data) :]
        stream.flush()
    except OSError as error:
        # What is left in the buffer would make Python complain again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        if isinstance(error, BrokenPipeError):
            raise
        raise OSError(f"Could not write to standard output: {error.strerror}.") from None


def print_message(text: object) -> None:
    # With no standard error, `print` would put the message among the data.
    if sys.stderr is not None:
        with suppress(OSError):
            print(f"oddslib: {text}", file=sys.stderr)


def write_table(frame: "pd.DataFrame", display: Mapping[str, str], format: str) -> None:
    if format == "table":
        print_out(f"{readable_table(frame, display)}\n")
    else:
        print_out(csv_text(frame) if format == "csv" else json_text(frame), "utf-8")


def write_answer(frame: "pd.DataFrame", format: str, seeded: bool) -> int:
    """Print an analysis's result as its shape declares, and return the exit status."""
    result = Result.read(frame)
    has_method, seed = result.has("method"), result.attrs.get("seed")
    # A result with no method, such as dealt hands, used its seed if it records one.
    sampled = "sample" in result.texts("method") if has_method else seed is not None
    if format == "table":
        print_out(_for_people(result, sampled and has_method))
    else:
        write_table(frame, {}, format)
    if sampled and not seeded and not (format == "table" and has_method):
        print_message(f"the seed was {seed}")
    faults = said(result.shape.faults, result)
    for fault in faults:
        print_message(fault)
    return 2 if faults else 0


def _for_people(result: Result, sampled: bool) -> str:
    shape, shown = result.shape, condensed(result)
    worded = {MEASURE: shown.names(MEASURE)} if shown.names_measures else {}
    notes = said(shape.notes, result)
    if sampled:
        units = [unit for unit in COUNTS if result.has(unit) and result.frame[unit].nunique() == 1]
        count = (
            f" from {result.frame[units[0]].iloc[0]:,} {shape.samples or units[0]}" if units else ""
        )
        notes.append(f"Sampled{count} with seed {result.attrs['seed']}.")
    elif result.is_exact:
        notes.append("Exact.")
    paragraphs = [
        *(_wrapped([sentence]) for sentence in said(shape.lead, result)),
        readable_table(shown.frame.assign(**worded), shown.shape.display),
        *(_wrapped(remark(result)) for remark in shape.remarks),
        _wrapped(notes),
    ]
    return "\n\n".join(filter(None, paragraphs)) + "\n"


def _wrapped(texts: Iterable[str]) -> str:
    """A text of several lines is a table, which has been laid out already."""
    return "\n".join(text if "\n" in text else textwrap.fill(text, _NOTE_WIDTH) for text in texts)
