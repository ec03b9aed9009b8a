"""What the odds analyses found, in sentences."""

from collections.abc import Iterator

import numpy as np

from oddslib.analysis.results import EQUITY
from oddslib.describing.numbers import SAME, about, gap, uncertain_gap
from oddslib.describing.result import Result
from oddslib.errors import listed


def next_cards(result: Result) -> Iterator[str]:
    outs = result.flags("out").sum()
    verb = "is an out" if outs == 1 else "are outs"
    yield f"Of the {len(result)} cards that can come, {outs} {verb} for the first player."
    equities, cards = result.numbers("equity"), result.names("card")
    worst, best = (
        f"{about(EQUITY, result.interval(int(row)))} after {cards[row]}"
        for row in (np.nanargmin(equities), np.nanargmax(equities))
    )
    yield f"The first player's equity runs from {worst} to {best}."


def call(result: Result) -> Iterator[str]:
    pot, bet, needed = (result.numbers(name)[0] for name in ("pot", "bet", "equity_needed"))
    calling, needs = f"Calling {bet:,.10g} into {pot:,.10g}", f"{about(EQUITY, needed)} equity"
    if not result.has("call_value"):
        yield f"{calling} needs {needs}."
        return
    value, chips = result.interval(), result.quantity
    if value.decided:
        verdict = f"{'gains' if value.value > 0 else 'loses'} {gap(chips, value)} on average"
    elif value.is_nothing:
        verdict = "breaks even"
    else:
        verdict = f"is too close to judge, as its value {uncertain_gap(chips, value)}"
    has = about(EQUITY, result.interval(column="equity"))
    yield f"{calling} {verdict}. It needs {needs} and has {has}."


def classes(result: Result) -> Iterator[str]:
    for group, when in {"made": "now", "river": "by the river"}.items():
        rows = result.where("group", group)
        if len(rows):
            chances = rows.numbers("probability")
            tops = rows.at(chances >= chances.max() - SAME)
            chance = about(tops.quantity, tops.interval()) + " each" * (len(tops) > 1)
            yield f"The likeliest hand {when} is {listed(tops.texts('hand_class'))}, at {chance}."
