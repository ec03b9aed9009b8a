"""A default `action_values` at six seats: its time in yardsticks."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import oddslib as ol
from benchmarks.harness import Row, best_seconds
from benchmarks.shrinkage import slow_row

FLOP = "BTN raise 5, BB call, Kh8h7d"
TURN = f"{FLOP}, check, check, 2c"
RIVER = f"{TURN}, check, check, Qs"
FIVE, SHRINKAGE = "AsKd7h4c2s", {"game": "shrinkage"}
CALLED_DOWN = "discard 2s, BTN raise 5, BB call, Kh8h7d, discard 4c, bet 7, call, 3d"
# Each with its target in yardsticks.
SPOTS: dict[str, tuple[dict[str, Any], float]] = {
    "first to act, before the flop": ({"hand": "AhKd"}, 2),
    "facing two raises": ({"hand": "QsQd", "line": "CO raise 5, BTN raise 18", "seat": "BB"}, 2),
    "first to act on the flop": ({"hand": "AhJh", "line": FLOP}, 10),
    "first to act on the turn": ({"hand": "Kd9d", "line": TURN}, 2),
    "first to act on the river": ({"hand": "Kd9d", "line": RIVER}, 0.3),
    "the opponent's range alone": ({"hand": "Kd9d", "line": RIVER, "by": "range"}, 0.2),
    "a discard at the deal": ({"hand": FIVE, "rules": SHRINKAGE}, 2),
    "a discard on the turn": (
        {"hand": FIVE, "line": CALLED_DOWN, "rules": SHRINKAGE, "players": 2},
        2,
    ),
}


def rows() -> Iterator[Row]:
    for name, (spot, target) in SPOTS.items():
        job = partial(ol.action_values, **{"players": 6} | spot, seed=1, threads=1)
        job()
        yield slow_row(f"`action_values`, {name}", *best_seconds(job, rounds=1), target)
