"""What the analyses of discards found, in sentences."""

from collections.abc import Iterator

import numpy as np

from oddslib.describing.names import some_of
from oddslib.describing.numbers import about, gap, uncertain_gap
from oddslib.describing.result import Result
from oddslib.errors import counted, is_list, listed
from oddslib.shrinkage.quantities import LOSS, VALUE

_SHOWN_HANDS = 41


def table_size(result: Result) -> str:
    """Such as "1 opponent", or "" if the rows do not tell or do not agree."""
    counts = set(result.texts("opponents")) if result.has("opponents") else set()
    return counted(int(float(min(counts))), "opponent") if len(counts) == 1 and all(counts) else ""


def other_sizes(result: Result) -> list[str]:
    """For each row, its `best_against` where other table sizes were tried, and otherwise ""."""
    if result.has("opponents", "best_against"):
        spans = result.texts("best_against")
        if not set(spans) <= {"", *result.texts("opponents")}:
            return spans
    return [""] * len(result)


def _by_table_size(result: Result) -> Iterator[str]:
    spans = sorted(filter(all, zip(other_sizes(result), result.names("discard"), strict=True)))
    if not spans:
        return
    most = max(span[-1] for span, _ in spans)
    if always := [card for span, card in spans if span == f"1-{most}"]:
        yield f"Throw {listed(always)}, against any number of opponents from 1 to {most}."
    else:
        each = [f"{card} against {span.replace('-', ' to ')}" for span, card in spans]
        yield f"The best discard depends on the number of opponents: {'; '.join(each)}."


def spaced_hands(result: Result) -> list[int]:
    """The rows of a chart by hand that people see: one for each fortieth of the deals."""
    if len(result) <= _SHOWN_HANDS or not result.has("percentile"):
        return list(range(len(result)))
    gaps = abs(result.numbers("percentile") - np.linspace(0, 1, _SHOWN_HANDS)[:, None])
    return sorted(set(gaps.argmin(axis=1).tolist()))


def chart_notes(result: Result) -> Iterator[str]:
    yield from opponents(result)
    if len(result) > _SHOWN_HANDS:
        yield (
            f"A table can show only some of the {len(result):,} hands. The CSV format has them "
            "all, and the chart by kind sums them up."
        )


def opponents(result: Result) -> Iterator[str]:
    versus = result.inputs.get("versus", "")
    named = f" ({listed(versus, 'and') if is_list(versus) else versus})" * bool(versus)
    if size := table_size(result):
        yield f"The values are against {size}{named}."
    if any(other_sizes(result)):
        yield (
            "“Best against” gives the numbers of opponents for which a card is best, or too close "
            "to tell in a sample. Give the number of opponents for the values at your table."
        )


def discards(result: Result) -> Iterator[str]:
    result = result.at(np.argsort(result.numbers("loss"), kind="stable"))
    cards, rows = result.names("discard"), range(1, len(result))
    losses = [result.interval(row, "loss") for row in range(len(result))]
    behind = ~result.flags("could_be_best")
    close = [cards[0], *(cards[row] for row in rows if not behind[row])]
    worth = about(VALUE, result.interval())
    against = f" against {table_size(result)}" * bool(table_size(result))
    yield from _by_table_size(result)
    if any(not behind[row] and not losses[row].is_nothing for row in rows):
        yield (
            f"The sample is too small to choose between throwing {some_of(close)}{against}. "
            f"Throwing {cards[0]} is worth {worth}."
        )
    else:
        each = "each " * (len(close) > 1)
        yield f"The best discard{against} is {listed(close)}, {each}worth {worth}."
    if costs := [f"{cards[row]} costs {gap(LOSS, losses[row])}" for row in rows if behind[row]]:
        yield f"Throwing {listed(dict.fromkeys([costs[0], costs[-1]]), 'and')}."


def gains(result: Result) -> Iterator[str]:
    gain = result.where("stage", "total").interval()
    if gain.is_nothing:
        yield "The best response to the policy gained nothing in this sample."
    elif gain.decided:
        yield f"The best response to the policy gains {gap(LOSS, gain)} of pot share."
    else:
        yield f"The gain of the best response to the policy {uncertain_gap(LOSS, gain)}."


def random_discards(result: Result) -> Iterator[str]:
    """In hold'em the word means an unknown player, so it is easily given for one here."""
    if "random" in [str(hand).strip().lower() for hand in result.inputs.get("hands") or ()]:
        yield "“random” discards at random. For a player who discards well, give “skilled”."
