"""The drinking games at four seats, against open-spiel's random bots at limit hold'em."""

from collections.abc import Iterator
from functools import partial

import oddslib as ol
from benchmarks.harness import Row, growth_row
from benchmarks.peers import against_spiel

GAMES = 5000


def rows() -> Iterator[Row]:
    for strategy, target in [("caller", 20), ("tight", 2)]:
        job = partial(ol.expected_shots, 4, strategy=strategy, games=GAMES, seed=1, threads=1)
        hands = GAMES * job()["hands_per_game"][0]
        yield against_spiel(f"Hands of Bar Limit, `{strategy}`", job, hands, target)
    for strategy in ["caller", "tight"]:
        job = partial(ol.shrink_and_drink, 4, strategy=strategy, games=1000, seed=1, threads=1)
        yield against_spiel(f"Hands of Shrink & Drink, `{strategy}`", job, 1000 * 30, 1)
    yield growth_row("Bar Limit games", "ol.expected_shots(4, games={})", 10_000)
    yield growth_row("Shrink & Drink games", "ol.shrink_and_drink(4, games={})", 2000)
