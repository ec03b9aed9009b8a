"""What the analyses of whole tables found, in sentences."""

from collections.abc import Iterator

import numpy as np

from oddslib.describing.contests import by_strength, decided, each_pair_once
from oddslib.describing.findings import ranking
from oddslib.describing.names import capitalised, named, some_of
from oddslib.describing.numbers import Interval, about, gap, uncertain_gap
from oddslib.describing.result import Result
from oddslib.errors import counted

_MOST_RECORDS, _MOST_CLOSE_PAIRS = 4, 2


def losses(result: Result) -> Iterator[str]:
    for row, name in enumerate(map(named, result.texts("discards"))):
        loss = result.interval(row)
        if loss.decided or loss.is_nothing:
            verb = "gain" if loss.value < 0 else "cost"
            size = gap(result.quantity, loss) if loss.decided else "nothing"
            yield f"In share of the pot, {name} discards {verb} {size}."
        else:
            yield f"The cost of {name} discards {uncertain_gap(result.quantity, loss)}."


def losses_by_stage(result: Result) -> Iterator[str]:
    for stage, rows in result.groups("stage").items():
        shares = rows.showing("agrees")
        first, *others = (
            f"{about(shares.quantity, shares.interval(row))} of the time for {named(name)}"
            for row, name in enumerate(rows.texts("discards"))
        )
        street, _, hands = stage.partition(", ")
        when = f"At the {street} with {hands}" if hands else f"On the {street}"
        yield f"{when}, the card thrown is the solved one {some_of([first, *others])}."


def winning_hands(result: Result) -> Iterator[str]:
    order = np.argsort(-result.numbers("probability"), kind="stable")[:2]
    first, *second = (
        f"{result.texts('hand_class')[row]} wins {about(result.quantity, result.interval(row))}"
        for row in order
    )
    yield f"{capitalised(first)} of the pots{''.join(f', and {each}' for each in second)}."


def win_rates(result: Result) -> Iterator[str]:
    paired = {
        (row["strategy"], row["opponent"]): Interval(
            *np.array([row["difference"], row["ci_low"], row["ci_high"]], float)
        )
        for row in result.attrs.get("differences") or ()
    }
    shown = np.array(_telling_rates(result))
    if result.is_headline and not shown.all():
        return iter([_against_copies(result.at(shown), result.at(~shown))])
    return ranking(result, alike=set(_copies(result)) == {len(result)}, paired=paired)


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


def _telling_rates(result: Result) -> list[bool]:
    """Where one strategy faces copies of another, they only share what it wins or loses."""
    copies = _copies(result)
    lone = len(result) > 2 and set(copies) == {1, len(result) - 1}
    return [count == 1 or not lone for count in copies]


def _against_copies(lone: Result, copies: Result) -> str:
    name, other = (named(each.texts("strategy")[0]) for each in (lone, copies))
    start, rate = f"Against {len(copies)} copies of {other}, {name}", lone.interval()
    if rate.decided:
        return f"{start} {'wins' if rate.value > 0 else 'loses'} {gap(lone.quantity, rate)}."
    if rate.is_nothing:
        return f"{start} came out exactly level."
    return f"{start} has a win rate that {uncertain_gap(lone.quantity, rate)}."


def parts(result: Result) -> Iterator[str]:
    """The range of each strategy's win rates, over its positions or its streets."""
    part = result.row_labels[-1]
    for name, rows in list(result.groups("strategy").items())[:_MOST_RECORDS]:
        rates = rows.numbers("bb_per_100")
        low, high = (
            f"{about(rows.quantity, rows.interval(int(row)))} for {rows.texts(part)[row]}"
            for row in (np.nanargmin(rates), np.nanargmax(rates))
        )
        yield f"By {part}, the estimates for {named(name)} run from {low} to {high}."


def matches(result: Result, verb: str = "beats") -> Iterator[str]:
    result = each_pair_once(result)
    pairs = list(zip(result.texts("strategy"), result.texts("opponent"), strict=True))
    leads, sure, order = result.numbers(result.estimate), decided(result), by_strength(result)
    won = {pairs[row][:: 1 if leads[row] > 0 else -1] for row in np.flatnonzero(sure)}
    records = {name: [other for other in order if (name, other) in won] for name in order}
    for name, beaten in [record for record in records.items() if record[1]][:_MOST_RECORDS]:
        everyone = len(beaten) == len(order) - 1 > 1
        whom = "every other strategy" if everyone else some_of(map(named, beaten))
        yield f"{capitalised(named(name))} {verb} {whom}."
    close = np.flatnonzero(~sure)
    for row in close[:_MOST_CLOSE_PAIRS]:
        (first, second), lead = map(named, pairs[row]), result.interval(row)
        if lead.is_nothing:
            yield f"{capitalised(first)} and {second} came out exactly level."
        else:
            yield f"The lead of {first} over {second} {uncertain_gap(result.quantity, lead)}."
    if (rest := len(close) - _MOST_CLOSE_PAIRS) > 0:
        yield f"The sample shows no winner in {counted(rest, 'more pair')}."


def leads(result: Result) -> Iterator[str]:
    return matches(result, "wins more than")
