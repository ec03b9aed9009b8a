"""A default `action_values`: its time in yardsticks, and its largest error."""

from collections.abc import Iterator
from functools import partial

import oddslib as ol
from benchmarks.harness import Row, best_seconds
from benchmarks.shrinkage import slow_row

FLOP = "raise 5, call, Kh8h7d"
FIVE, SHRINKAGE = "AsKd7h4c2s", {"game": "shrinkage"}
CALLED_DOWN = "discard 2s, raise 5, call, Kh8h7d, discard 4c, bet 7, call, 3d"
SPOTS = {
    "facing a bet on the flop": {"hand": "AhJh", "line": f"{FLOP}, check, bet 7"},
    "on the turn": {"hand": "Kd9d", "line": f"{FLOP}, check, bet 7, call, 2c, check"},
    "six seats, facing two raises": {
        "hand": "QsQd",
        "line": "CO raise 5, BTN raise 18",
        "players": 6,
        "seat": "BB",
    },
    "first to act, fixed limit": {"hand": "AhKd", "rules": {"limit": "fixed"}},
    "first to act, no limit": {"hand": "AhKd"},
    "a discard on the turn": {"hand": FIVE, "line": CALLED_DOWN, "rules": SHRINKAGE},
    "a discard at the deal, no limit": {"hand": FIVE, "rules": SHRINKAGE},
}


def rows() -> Iterator[Row]:
    for name, spot in SPOTS.items():
        job = partial(ol.action_values, **spot, seed=1, threads=1)
        found = job()
        error = found["stderr"].max() / found.attrs["spot"]["pot"]
        work = f"`action_values`, {name} (error {error:.1%} of the pot)"
        yield slow_row(work, *best_seconds(job, rounds=1), 2)
