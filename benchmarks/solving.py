"""The solver, against postflop-solver, and the exact best response in fixed limit.

postflop-solver cannot be installed from a package. Its one-thread times, in yardsticks, stand with
the spots in tests/data. Those of solving.json are from an AMD Zen 3 core, and that of trees.json is
from a Zen 5 core.
"""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import oddslib as ol
from benchmarks.harness import Row, best_seconds, duration, peak_megabytes, time_row
from benchmarks.peers import yardstick

DATA = Path(__file__).parents[1] / "tests/data"
SPOTS = [
    spot
    for name in ("solving", "trees")
    for spot in json.loads((DATA / f"{name}.json").read_bytes())
    if "peer" in spot
]
FLOPS = 4


def target_of(spot: dict[str, Any]) -> float:
    return float(spot["peer"].get("target", 0.001))


def solve(spot: dict[str, Any], threads: int) -> None:
    found = ol.solve(spot["ranges"], **spot["arguments"], target=target_of(spot), threads=threads)
    pairs = zip(found.values, spot.get("values") or [sum(spot["value_between"]) / 2], strict=False)
    if any(abs(ours - theirs) > 2 * found.exploitability for ours, theirs in pairs):
        raise AssertionError(f"{spot['name']} has the values {found.values}")


def memory_row(spot: dict[str, Any]) -> Row:
    """All the memory is in use from the first iteration, so a loose target will do."""
    code = f"ol.solve({spot['ranges']}, **{spot['arguments']}, target=0.5, threads=1)"
    ours, theirs = (peak_megabytes(code) - peak_megabytes("")) * 1.024**2, spot["peer"]["mb"]
    theirs = spot["peer"].get("mb_16_bit", theirs)
    work = f"Memory beyond Python's, {spot['name']}"
    return Row(work, f"{ours:.0f} MB", f"{theirs} MB", ours / theirs, 1, at_most=True)


def rows() -> Iterator[Row]:
    for spot in SPOTS:
        name, peer = spot["name"], spot["peer"]["yardsticks"] * yardstick()
        work, rounds = (
            f"Solving {name} to {target_of(spot):.1%} of the pot",
            1 if "flop" in name else 3,
        )
        if "river" in name:
            yield time_row(work, *best_seconds(partial(solve, spot, 1)), peer, None)
            continue
        one, two = best_seconds(partial(solve, spot, 1), partial(solve, spot, 2), rounds=rounds)
        yield time_row(work, one, peer, 10 if "values" in spot else 7)
        yield time_row("The same on two threads, against one", two, one, 1.8)
        yield memory_row(spot)
    bound = partial(ol.best_response, "expert", {"limit": "fixed"}, bound="upper", seed=1)
    flop = best_seconds(partial(bound, flops=FLOPS, threads=1), rounds=1)[0] / FLOPS
    work = "One flop of the exact best response to `expert`"
    yield Row(work, duration(flop), duration(yardstick()), flop / yardstick(), 40, at_most=True)
