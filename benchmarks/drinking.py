"""The drinking games at four seats, against open-spiel's random bots at limit hold'em."""

from collections.abc import Iterator
from functools import partial

import oddslib as ol
from benchmarks.harness import Row, best_seconds, growth_row
from benchmarks.peers import against_spiel
from benchmarks.shrinkage import slow_row

GAMES = 5000
MID_GAME = {"stack": [20, 45, 12, 30], "drunk": [25, 28, 15, 20]}
FRIENDS = {"beers": [4, 3, 6, 5, 2], "tolerance": "4, 2, 5, 3, 2 cans"}
# Each has its target in yardsticks.
SEARCHES = [
    ("`shot_choices`, 8 shots won at four seats", partial(ol.shot_choices, **MID_GAME, won=8), 3),
    ("`shot_choices`, 30 shots won at ten seats", partial(ol.shot_choices, 10, won=30), 3),
    ("`plan_night`, by default", ol.plan_night, 30),
    ("`plan_night`, five friends who differ", partial(ol.plan_night, **FRIENDS), 30),
    ("`best_play`, one of four seats", partial(ol.best_play, 4), 60),
    ('`best_play`, `seat="all"`', partial(ol.best_play, 4, seat="all"), 300),
]


def rows() -> Iterator[Row]:
    for strategy, target in [("caller", 20), ("tight", 2)]:
        job = partial(ol.expected_shots, 4, strategy=strategy, games=GAMES, seed=1, threads=1)
        hands = GAMES * job()["hands_per_game"][0]
        yield against_spiel(f"Hands of Bar Limit, `{strategy}`", job, hands, target)
    for strategy in ["caller", "tight"]:
        job = partial(ol.shrink_and_drink, 4, strategy=strategy, games=1000, seed=1, threads=1)
        yield against_spiel(f"Hands of Shrink & Drink, `{strategy}`", job, 1000 * 30, 1)
    for work, search, target in SEARCHES:
        (seconds,) = best_seconds(partial(search, seed=1, threads=1), rounds=1)
        yield slow_row(work, seconds, target)
    short = "ol.best_play(2, beers=1, games={0}, search_games=10 * {0})"
    yield growth_row("games of `best_play`", short, 5000)
    yield growth_row("nights", "ol.plan_night(games={})", 4000)
    yield growth_row("games of `shot_choices`", "ol.shot_choices(won=8, games={})", 4000)
    yield growth_row("Bar Limit games", "ol.expected_shots(4, games={})", 10_000)
    yield growth_row("Shrink & Drink games", "ol.shrink_and_drink(4, games={})", 2000)
