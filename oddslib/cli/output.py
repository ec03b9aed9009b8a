"""Results on standard output."""

import sys
from collections.abc import Mapping
from typing import TYPE_CHECKING

from oddslib.result_text import csv_text, json_text, readable_table

if TYPE_CHECKING:
    import pandas as pd

FORMATS = ("table", "csv", "json")


def write_result(
    frame: "pd.DataFrame", display: Mapping[str, str], format: str, seeded: bool
) -> None:
    sampled = "method" in frame and (frame["method"] == "sample").any()
    if format == "table":
        print(readable_table(frame, display))
        if (pairs := frame.attrs.get("differences")) and "difference" not in frame:
            print("\nDifferences, with intervals that hold together:")
            print(readable_table(type(frame)(pairs), display))
        if "method" in frame:
            print(f"\n{_sample_note(frame) if sampled else 'Exact.'}")
            return
    else:
        sys.stdout.write(csv_text(frame) if format == "csv" else json_text(frame))
    if (sampled or frame.attrs.get("analysis") == "simulate") and not seeded:
        print(f"oddslib: the seed was {frame.attrs['seed']}", file=sys.stderr)


def _sample_note(frame: "pd.DataFrame") -> str:
    counts = [
        f" from {frame[unit].iloc[0]:,} {unit}"
        for unit in ("trials", "games", "hands")
        if unit in frame and frame[unit].nunique() == 1
    ]
    return f"Sampled{''.join(counts[:1])} with seed {frame.attrs['seed']}."
