"""How long the usual questions take, with no options and on one thread."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import oddslib as ol
from benchmarks.harness import Row, best_seconds, duration
from benchmarks.peers import yardstick

WIDE = ["22+,A2s+,K9s+,QTs+,JTs,ATo+,KJo+", "22-JJ,A2s-AQs,K8s+,Q9s+,J9s+,T9s,98s,ATo-AQo,KJo+"]
FLOP_BET = "UTG raise 5, BB call, Kh8d6c, check, bet 4"
RIVER_BET = f"{FLOP_BET}, call, 2s, check, check, Jd, check, bet 12"
QUESTIONS: dict[str, Callable[..., Any]] = {
    "`equity`, two ranges before the flop": partial(ol.equity, WIDE),
    "`equity`, Omaha, two hands": partial(ol.equity, ["AsAhKsKh", "9d8d7c6c"], game="omaha"),
    "`discard_values` on the turn": partial(ol.discard_values, "Ts9d3c", board="Jh8c3d2h"),
    "`discard_values` at the deal": partial(ol.discard_values, "AsKd7h4c2s"),
    "`action_values` on the flop": partial(ol.action_values, "KsAc", line=FLOP_BET, players=6),
    "`action_values` on the river": partial(ol.action_values, "KsAc", line=RIVER_BET, players=6),
    "`solve`, a turn": partial(ol.solve, WIDE, board="Ks9h5d3c", pot=5.5, stack=97.5),
    "`compare`, six seats": partial(ol.compare, ["expert", *["tight"] * 5]),
    "`push_fold`, heads-up": partial(ol.push_fold, [10, 10]),
    "`expected_shots`, four players": partial(ol.expected_shots, 4),
    "`plan_night`, four players": partial(ol.plan_night, 4),
}


def rows() -> Iterator[Row]:
    for work, question in QUESTIONS.items():
        (seconds,) = best_seconds(partial(question, threads=1, progress=False), rounds=2)
        yield Row(work, duration(seconds), duration(yardstick()), seconds / yardstick())
