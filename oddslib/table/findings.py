"""What the analyses of whole tables found, in sentences."""

from collections.abc import Iterator

import numpy as np

from oddslib.describing.contests import by_strength, decided
from oddslib.describing.findings import ranking, table_played
from oddslib.describing.names import capitalised, named, some_of
from oddslib.describing.numbers import SAME, Interval, gap, uncertain_gap
from oddslib.describing.result import Result
from oddslib.errors import counted, listed

_MOST_RECORDS = 4
_ROUNDING = 1e-6


def win_rates(result: Result) -> Iterator[str]:
    paired = {
        (row["strategy"], row["opponent"]): Interval(
            *np.array([row["difference"], row["ci_low"], row["ci_high"]], float)
        )
        for row in result.attrs.get("differences") or ()
    }
    copies = np.array(_copies(result))
    if result.is_headline and len(result) > 2 and {*copies} == {1, len(result) - 1}:
        return iter([_against_copies(result.at(copies == 1), result.at(copies > 1))])
    rates = result.numbers(result.estimate)
    # One's win is the other's loss, so the gap between them would count it twice.
    if result.is_headline and copies.tolist() == [1, 1] and abs(rates.sum()) < _ROUNDING:
        return iter([_against_copies(result.at([rates.argmax()]), result.at([1 - rates.argmax()]))])
    return ranking(result, alike={*copies} == {len(result)}, paired=paired)


def _copies(result: Result) -> list[int]:
    """For each row, how many seats have its strategy. Names do not tell, as they omit settings."""
    given = result.inputs.get("strategies")
    if not isinstance(given, list) or len(given) != len(result):
        return [1] * len(result)
    # A strategy made in Python may differ in ways that its record does not show.
    names = result.texts("strategy")
    entries = [n if ":" in str(each) else each for n, each in enumerate(given)]
    counts = [entries.count(each) for each in entries]
    # Its user may have sorted the rows.
    return counts if counts == [names.count(name) for name in names] else [1] * len(result)


def _against_copies(lone: Result, copies: Result) -> str:
    name, other = (named(each.texts("strategy")[0]) for each in (lone, copies))
    several = f"{len(copies)} copies of " * (len(copies) > 1)
    start, rate = f"Against {several}{other}, {name}", lone.interval()
    if rate.decided:
        return f"{start} {'wins' if rate.value > 0 else 'loses'} {gap(lone.quantity, rate)}."
    if rate.is_nothing:
        return f"{start} came out exactly level."
    return f"{start} has a win rate that {uncertain_gap(lone.quantity, rate)}."


def parts(result: Result) -> Iterator[str]:
    """Where each strategy clearly wins and loses. The intervals hold together."""
    if not result.is_headline:
        return
    part, reach, told = result.shape.rows[1], result.reach(len(result)), False
    for name, rows in result.groups("strategy").items():
        rates, margins = rows.numbers(rows.estimate), reach * rows.stderr()
        sides = {"wins": rates > margins + SAME, "loses": rates < -margins - SAME}
        clear = [
            f"{verb} {_where(part, rows.at(each).texts(part))}"
            for verb, each in sides.items()
            if each.any()
        ]
        if clear:
            told = True
            yield f"{capitalised(named(name))} {', and '.join(clear)}."
    if not told:
        yield f"The sample shows no strategy winning or losing by {part}."


def _where(part: str, names: list[str]) -> str:
    if part == "position":
        return f"from {listed(names, 'and')}"
    whens = ["before the flop" if name == "preflop" else f"on the {name}" for name in names]
    return f"when its hand ends {listed(whens)}"


def street_notes(result: Result) -> Iterator[str]:
    yield (
        "A hand counts on the street where it ended for the strategy, and a showdown on the river. "
        "A loss on a street is not a sign of bad play there, since every fold counts as one."
    )
    yield from table_played(result)


def matches(result: Result, verb: str = "beats") -> Iterator[str]:
    pairs = list(zip(result.texts("strategy"), result.texts("opponent"), strict=True))
    leads, sure, order = result.numbers(result.estimate), decided(result), by_strength(result)
    won, lost = ({pairs[row] for row in np.flatnonzero(sure & x)} for x in (leads > 0, leads < 0))
    # With rake one side's loss need not be the other's gain, so a side's own row comes first.
    won |= {pair[::-1] for pair in lost} - {*pairs}
    records = {name: [other for other in order if (name, other) in won] for name in order}
    for name, beaten in [record for record in records.items() if record[1]][:_MOST_RECORDS]:
        everyone = len(beaten) == len(order) - 1 > 1
        whom = "every other strategy" if everyone else some_of(map(named, beaten))
        yield f"{capitalised(named(name))} {verb} {whom}."
    if raked := sum(pair[::-1] in lost for pair in lost) // 2:
        yield f"After the rake, both lose in {counted(raked, 'pair')}."
    if unsure := len({*map(frozenset, pairs)}) - len(won) - raked:
        yield f"The sample shows no winner in {counted(unsure, 'pair')}."


def leads(result: Result) -> Iterator[str]:
    return matches(result, "wins more than")
