"""What the analyses of discards found, in sentences."""

from collections.abc import Iterator
from math import comb

import numpy as np

from oddslib.describing.names import some_of
from oddslib.describing.numbers import Interval, about, gap, uncertain_gap
from oddslib.describing.result import Result
from oddslib.errors import listed
from oddslib.shrinkage.quantities import LOSS, VALUE


def discards(result: Result) -> Iterator[str]:
    result = result.at(np.argsort(result.numbers("loss"), kind="stable"))
    card, *others = result.names("discard")
    margins = result.stderr("loss") * result.reach(comb(len(result), 2))
    found = map(Interval.around, result.numbers("loss")[1:], margins[1:])
    losses = dict(zip(others, found, strict=True))
    close = [other for other, loss in losses.items() if not loss.decided]
    worth = about(VALUE, result.interval())
    if unsure := [other for other in close if not losses[other].is_nothing]:
        yield (
            f"The sample is too small to choose between throwing {some_of([card, *close])}. "
            f"Throwing {card} is worth {worth}, and its lead over {unsure[0]} "
            f"{uncertain_gap(LOSS, losses[unsure[0]])}."
        )
    else:
        each = "each " * bool(close)
        yield f"The best discard is {listed([card, *close])}, {each}worth {worth}."
    if costs := [f"{c} costs {gap(LOSS, loss)}" for c, loss in losses.items() if loss.decided]:
        yield f"Throwing {listed(dict.fromkeys([costs[0], costs[-1]]), 'and')}."


def gains(result: Result) -> Iterator[str]:
    gain = result.where("stage", "total").interval()
    if gain.is_nothing:
        yield "The best response to the policy gained nothing in this sample."
    elif gain.decided:
        yield f"The best response to the policy gains {gap(LOSS, gain)} of pot share."
    else:
        yield f"The gain of the best response to the policy {uncertain_gap(LOSS, gain)}."
