"""What training and responding found, in sentences."""

from collections.abc import Iterator

import numpy as np

from oddslib.analysis.results import Quantity
from oddslib.describing.names import capitalised, named
from oddslib.describing.numbers import about, gap
from oddslib.describing.result import Result

_MOST_LEAKS = 3
_TIMES = Quantity("Times", unit="times")
_DOING = {"bet": "betting", "raise": "raising"}
_RESPONSES = {
    "learned": "A learned counter-strategy",
    "river": "The best response on the river alone",
    "turn": "A local best response from the turn",
    "flop": "A local best response from the flop",
    "call-to-turn": "Calling until the turn, and then a local best response,",
}


def trained(result: Result) -> Iterator[str]:
    raked = bool(result.recorded("rules").get("rake"))
    for row, opponent in enumerate(map(named, result.texts("opponent"))):
        rate, found = result.interval(row), "breaks even, as far as this sample can tell"
        if rate.decided:
            found = f"{'wins' if rate.value > 0 else 'loses'} {gap(result.quantity, rate)}"
        yield f"Against {opponent}{' and after the rake' * raked}, the new strategy {found}."


def lower_bound(result: Result) -> Iterator[str]:
    names = [*map(named, result.texts("strategy"))]
    if len(names) > 1:
        found = result.estimates(result.estimate, result.reach(len(result)))
        least = int(found.value.argmin())
        if (found.high[least] < np.delete(found.low, least)).all():
            yield f"The least was found to exploit in {names[least]}."
    found_by = result.texts("response") if result.has("response") else ["learned"] * len(names)
    for row, name in enumerate(names):
        won = result.interval(row)
        if won.decided and won.value > 0:
            yield f"{_RESPONSES[found_by[row]]} beats {name} by {gap(result.quantity, won)}."
        else:
            yield f"No counter-strategy was found that clearly beats {name}."


def upper_bound(result: Result) -> Iterator[str]:
    for row, name in enumerate(map(named, result.texts("strategy"))):
        won = gap(result.quantity, result.interval(row))
        if result.is_exact:
            yield f"The best response beats {name} by {won}."
        else:
            yield f"No opponent can beat {name} by more than {won}."


def _decisions(result: Result, row: int) -> str:
    if result.has("position"):
        return f"its play from the {result.texts('position')[row]} position"
    street = result.texts("street")[row]
    when = "before the flop" if street == "preflop" else f"on the {street}"
    if not result.has("action"):
        return f"its play {when}"
    action = result.texts("action")[row]
    return f"{_DOING.get(action, action + 'ing')} {when}"


def leaks(result: Result) -> Iterator[str]:
    if not result.has("leak"):
        return
    name = named(result.texts("strategy")[0]) if result.has("strategy") else "the strategy"
    found = result.estimates("leak", result.reach(len(result)))
    clear = [row for row in np.argsort(-found.value, kind="stable") if found.low[row] > 0]
    if not clear:
        yield f"{capitalised(name)} shows no clear leak in this sample."
    for place, row in enumerate(map(int, clear[:_MOST_LEAKS])):
        cost = gap(result.quantity_of("leak"), result.interval(row, "leak"))
        opening = "Another is" if place else f"The largest leak of {name} is"
        yield f"{opening} {_decisions(result, row)}, which costs {cost}{_how_often(result, row)}."


def _how_often(result: Result, row: int) -> str:
    if not result.has("frequency", "expert_frequency") or result.texts("action")[row] == "discard":
        return ""
    own, model = (
        about(_TIMES, result.interval(row, name).scaled(100))
        for name in ("frequency", "expert_frequency")
    )
    return f". In 100 hands it does that {own}, where “expert” would {model}"


def leak_columns(result: Result) -> Iterator[str]:
    yield (
        "The leak column shows which decisions to mend. The winnings beside it are split by the "
        "strategy's last decision in each hand, and add up to the whole."
    )
