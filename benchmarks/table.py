"""Play at the table: four seats and fixed limit, against open-spiel's random bots."""

from collections.abc import Iterator
from functools import partial

import oddslib as ol
from benchmarks.harness import Row, best_seconds, growth_row, time_row
from benchmarks.peers import against_spiel
from oddslib.table.matches import DEFAULT_HANDS

HANDS = 400_000
compare = partial(ol.compare, rules=ol.Rules(limit="fixed"), hands=HANDS, seed=1, threads=1)


def rows() -> Iterator[Row]:
    for work, seats, target in [
        ("`random`", ["random"] * 4, 30),
        ("`tight` and `loose`", ["tight", "loose"] * 2, 2),
    ]:
        yield against_spiel(f"Hands in `compare`, {work}", partial(compare, seats), HANDS, target)
    jobs = [partial(compare, ["tight", "loose"], luck_removal=way) for way in ("all", "none")]
    errors = [job()["stderr"][0] for job in jobs]
    ours, plain = (t * (e / 0.3) ** 2 for t, e in zip(best_seconds(*jobs), errors, strict=True))
    yield time_row("`tight` v `loose` to 0.3 bb/100, against plain dealing", ours, plain, 2)
    yield growth_row("hands", "ol.compare(['tight', 'loose'], hands={})", DEFAULT_HANDS)
