"""Shrinkage. No peer has it, so the baseline is pokerfast on exact AsAh against a random hand."""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

import oddslib as ol
from benchmarks.harness import (
    Row,
    best_seconds,
    duration,
    growth_row,
    memory_row,
    peak_megabytes,
    time_row,
)
from benchmarks.peers import yardstick
from oddslib.cards.notation import card_text
from oddslib.shrinkage.valuing import _prepared

FLOP = partial(ol.discard_values, "AsKd7h4c", board="Kh8h7d", dead="2s", opponents=1, threads=1)
TURN = partial(ol.discard_values, "8h7hKc", board="Kh6h5c2d", dead="2s3c", opponents=1, threads=1)
# A value near a half needs the most deals, and seven opponents make each deal cost the most.
SAMPLED = {
    "the deal, 1 skilled opponent": ("AsKd7h4c2s", "", 1, "skilled"),
    "the deal, 7 skilled opponents": ("AsAdKsKdQh", "", 7, "skilled"),
    "the flop, 7 skilled opponents": ("7s7cAd2c", "Kh8h7d", 7, "skilled"),
    "the deal, 7 random opponents": ("AsAdKsKdQh", "", 7, "random"),
    "the flop, 7 random opponents": ("7s7cAd2c", "Kh8h7d", 7, "random"),
}
# What release 0.2.0 takes, in yardsticks: for one exact turn, and for each of these spots against
# four skilled opponents to a precision of 0.001.
RELEASED_TURN = 0.0136
STREETS = {
    "deal": ("AsKd7h4c2s", "", 0.295),
    "flop": ("AsKd7h4c", "Kh8h7d", 0.21),
    "turn": ("Ts9d3c", "Jh8c3d2h", 0.10),
}
MANY = """
from benchmarks.shrinkage import turn_spots
ol.discard_values_many(turn_spots({}), threads=1)
"""
FIRST_ANSWER = "ol.discard_values('8h7hKc', board='Kh6h5c2d', opponents=1, threads=1)"
SOLVE = """
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.options import Run
from oddslib.shrinkage.solver import solve
solve(2, Executor(Run.checked(0, 1, False)))
"""


def slow_row(work: str, seconds: float, yardsticks: float) -> Row:
    ratio = seconds / yardstick()
    return Row(work, duration(seconds), duration(yardstick()), ratio, yardsticks, at_most=True)


def first_answer_seconds() -> float:
    """In a fresh process, after its imports."""
    program = (
        "import time, pandas, oddslib as ol\n"
        f"started = time.perf_counter()\n{FIRST_ANSWER}\nprint(time.perf_counter() - started)"
    )
    return float(subprocess.check_output([sys.executable, "-c", program]))


def afresh(hand: str, **options: Any) -> object:
    """Without the plan that an earlier round made."""
    _prepared.cache_clear()
    return ol.discard_values(hand, **options, threads=1)


def table_rows() -> Iterator[Row]:
    for street, (hand, board, released) in STREETS.items():
        four, every = best_seconds(
            partial(afresh, hand, board=board, opponents=4, precision=0.001, seed=1),
            partial(afresh, hand, board=board, seed=1),
            rounds=3,
        )
        work = f"Discard values to 0.1 point on the {street}, 4 skilled opponents, v 0.2.0"
        yield time_row(work, four, released * yardstick(), 3)
        yield time_row(f"The best discard on the {street}, every size", every, yardstick(), 1)


def turn_spots(count: int) -> pd.DataFrame:
    deals = np.random.default_rng(1).permuted(
        np.tile(np.arange(52, dtype="u1"), (count, 1)), axis=1
    )
    return pd.DataFrame(
        [(card_text(deal[:3]), card_text(deal[3:7])) for deal in deals], columns=["hand", "board"]
    )


def many_rows() -> Iterator[Row]:
    spots = turn_spots(10_000)
    (seconds,) = best_seconds(lambda: ol.discard_values_many(spots, threads=1), rounds=1)
    work = "10,000 heads-up turn spots, v a loop over 0.2.0's discard_values"
    yield time_row(work, seconds, len(spots) * RELEASED_TURN * yardstick(), 5)
    yield growth_row("discard spots", MANY, 1000)


def solver_rows() -> Iterator[Row]:
    """One run gives both the time and the memory."""
    peaks: list[float] = []
    (seconds,) = best_seconds(lambda: peaks.append(peak_megabytes(SOLVE)), rounds=1)
    yield slow_row("Solving heads-up", seconds, 100)
    work, peak = "Peak memory, solving heads-up", peaks[0]
    yield Row(work, f"{peak:.0f} MB", "2000 MB allowed", peak / 2000, 1, at_most=True)


def rows() -> Iterator[Row]:
    (deal,) = best_seconds(
        lambda: ol.discard_values("AsKd7h4c2s", versus="random", opponents=1, threads=1)
    )
    yield time_row("Exact discard values at the deal, v random", deal, yardstick(), 5)
    for street, seconds in zip(("flop", "turn"), best_seconds(FLOP, TURN), strict=True):
        yield time_row(f"Exact discard values on the {street}, v skilled", seconds, yardstick(), 30)
    values = partial(afresh, precision=0.001, seed=1)
    jobs = [
        partial(values, hand, board=board, opponents=opponents, versus=versus)
        for hand, board, opponents, versus in SAMPLED.values()
    ]
    for spot, seconds in zip(SAMPLED, best_seconds(*jobs, rounds=3), strict=True):
        yield time_row(f"Discard values to 0.1 point, {spot}", seconds, yardstick(), 1)
    yield from table_rows()
    yield from many_rows()
    loading = min(first_answer_seconds() for _ in range(3))
    yield time_row("Loading a policy for a first answer", loading, yardstick(), 2)
    yield memory_row("a first answer", FIRST_ANSWER, 300)
    chart = partial(ol.shrinkage_chart, precision=0.002, seed=1, threads=1)
    yield slow_row("The heads-up chart to 0.2 points", best_seconds(chart, rounds=1)[0], 50)
    yield from solver_rows()
