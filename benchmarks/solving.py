"""The solver, against postflop-solver, and the exact best response in fixed limit.

postflop-solver cannot be installed from a package. Its one-thread times to 0.1% of the pot were
measured in yardsticks on an AMD Zen 3 core, and stand with the spots in tests/data/solving.json.
"""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import oddslib as ol
from benchmarks.harness import Row, best_seconds, duration, peak_megabytes, time_row
from benchmarks.peers import yardstick

SPOTS = json.loads((Path(__file__).parents[1] / "tests/data/solving.json").read_bytes())
TARGET = 0.001
FLOPS = 4


def solve(spot: dict[str, Any], threads: int) -> None:
    found = ol.solve(spot["ranges"], **spot["arguments"], target=TARGET, threads=threads)
    low, high = spot["value_between"]
    if not low - 2 * found.exploitability <= found.value <= high + 2 * found.exploitability:
        raise AssertionError(f"{spot['name']} has the value {found.value}")


def memory_row(spot: dict[str, Any]) -> Row:
    """All the memory is in use from the first iteration, so a loose target will do."""
    code = f"ol.solve({spot['ranges']}, **{spot['arguments']}, target=0.5, threads=1)"
    ours, theirs = (peak_megabytes(code) - peak_megabytes("")) * 1.024**2, spot["peer"]["mb"]
    work = f"Memory beyond Python's, {spot['name']}"
    return Row(work, f"{ours:.0f} MB", f"{theirs} MB", ours / theirs, 1, at_most=True)


def rows() -> Iterator[Row]:
    for spot in (spot for spot in SPOTS if "peer" in spot):
        name, peer = spot["name"], spot["peer"]["yardsticks"] * yardstick()
        work, rounds = f"Solving {name} to 0.1% of the pot", 1 if "flop" in name else 3
        if "river" in name:
            yield time_row(work, *best_seconds(partial(solve, spot, 1)), peer, None)
            continue
        one, two = best_seconds(partial(solve, spot, 1), partial(solve, spot, 2), rounds=rounds)
        yield time_row(work, one, peer, 2)
        yield time_row("The same on two threads, against one", two, one, 1.7)
        yield memory_row(spot)
    bound = partial(ol.best_response, "expert", {"limit": "fixed"}, bound="upper", seed=1)
    flop = best_seconds(partial(bound, flops=FLOPS, threads=1), rounds=1)[0] / FLOPS
    work = "One flop of the exact best response to `expert`"
    yield Row(work, duration(flop), duration(yardstick()), flop / yardstick(), 40, at_most=True)
