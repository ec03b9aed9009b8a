"""Push or fold in yardsticks, and ICM against PokerKit."""

from collections.abc import Iterator
from functools import partial

from pokerkit import calculate_icm

import oddslib as ol
from benchmarks.harness import Row, best_seconds, duration, time_row
from benchmarks.peers import yardstick

FINAL_TABLE = [12, 25, 6, 18, 9, 31, 4, 15, 22]
PRIZES = [30, 20, 14, 10.5, 8, 6.5, 5, 3.5, 2.5]


def push_fold_row(work: str, players: int, prizes: list[float] | None, target: float | None) -> Row:
    stacks = FINAL_TABLE[:players]
    job = partial(ol.push_fold, stacks, prizes, ante=0.125, seed=1, threads=1)
    (seconds,) = best_seconds(job, rounds=3 if players == 2 else 1)
    ratio = seconds / yardstick()
    name = f"Push or fold, {work}"
    return Row(name, duration(seconds), duration(yardstick()), ratio, target, at_most=True)


def rows() -> Iterator[Row]:
    yield push_fold_row("heads-up", 2, None, 1)
    yield push_fold_row("six players, in chips", 6, None, 30)
    yield push_fold_row("six players, by prizes", 6, PRIZES[:6], 30)
    yield push_fold_row("nine players, by prizes", 9, PRIZES, None)
    ours, peer = best_seconds(
        partial(ol.icm, FINAL_TABLE, PRIZES), partial(calculate_icm, PRIZES, FINAL_TABLE), rounds=2
    )
    yield time_row("ICM for nine paid places, v PokerKit", ours, peer, None)
