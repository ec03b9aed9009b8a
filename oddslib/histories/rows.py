"""Hands as a table, with a row a player and hand."""

import json
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oddslib.montecarlo.executor import State

Columns = defaultdict[str, list[Any]]


def add_rows(columns: Columns, hand_id: str, status: str, **by_seat: Sequence[Any]) -> None:
    seats = len(by_seat["player"])
    rows = {"hand_id": [hand_id] * seats, "seat": range(seats), **by_seat}
    for name, values in (rows | {"status": [status] * seats}).items():
        columns[name].extend(values)


def packed(columns: Columns) -> NDArray[np.uint8]:
    """Some rows as an array, which is what a checkpoint can hold."""
    return np.frombuffer(json.dumps(columns).encode(), np.uint8)


def joined(state: State) -> Columns:
    """The rows of a state that holds packed parts under their numbers."""
    columns: Columns = defaultdict(list)
    for part in range(len(state)):
        for name, values in json.loads(state[str(part)].tobytes()).items():
            columns[name] += values
    return columns
