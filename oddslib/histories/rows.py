"""Hands as a table, with a row a player and hand."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

Columns = defaultdict[str, list[Any]]


def add_rows(columns: Columns, hand_id: str, status: str, **by_seat: Sequence[Any]) -> None:
    seats = len(by_seat["player"])
    rows = {"hand_id": [hand_id] * seats, "seat": range(seats), **by_seat}
    for name, values in (rows | {"status": [status] * seats}).items():
        columns[name].extend(values)
