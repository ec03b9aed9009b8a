"""The sentences that can describe any result.

No sentence claims a difference unless its interval excludes zero. Where a result has no error for a
difference between its rows, the sum of theirs is used, which holds however they are linked.
"""

from collections.abc import Iterator, Mapping
from math import comb
from typing import Any

import numpy as np

from oddslib.analysis.results import Sentences
from oddslib.describing.matching import POINT
from oddslib.describing.names import (
    GAMES,
    LIMITS,
    capitalised,
    cell_text,
    named,
    shortened,
    some_of,
    told_apart,
    with_suits,
)
from oddslib.describing.numbers import SAME, Interval, about, gap, noun_of, uncertain_gap
from oddslib.describing.result import Result
from oddslib.errors import counted, listed
from oddslib.result_text import readable_table

# Rows count as equal if the sample would have shown a difference of this share of their value.
_NEGLIGIBLE = 0.05
_MOST_NAMED = 6
_FORCED = {
    "ante": "an ante of {:,}",
    "big_blind_ante": "a big blind ante of {:,}",
    "straddle": "a straddle of {:,} (unless heads-up)",
}


def said(sentences: Sentences | None, result: Result) -> list[str]:
    """What one of a shape's functions says of a result."""
    return [] if sentences is None else list(sentences(result))


def table_in_attrs(key: str, caption: str, display: Mapping[str, str]) -> Sentences:
    """A remark that lays out a list of records from a result's attrs."""

    def table(result: Result) -> Iterator[str]:
        if records := result.attrs.get(key):
            yield f"{caption}:\n{readable_table(type(result.frame)(records), display)}"

    return table


def findings_of(result: Result) -> list[str]:
    """What one point of an analysis found, the most telling first.

    >>> import oddslib as ol
    >>> findings_of(Result.read(ol.equity(["AsKs", "QdQc"])))
    ['Q♦Q♣ has the highest equity, 53.8%, ahead of A♠K♠ by 7.57 points.']
    """
    try:
        told = said(result.shape.findings, result)
    except (LookupError, ValueError):
        # Its user has taken out rows or columns that the shape's own findings need.
        told = []
    if not told and result.estimate and not result.names_measures:
        unnamed = len(result) > 1 and not result.row_labels
        told = list(
            spread_of(result, f"the {noun_of(result.quantity)}") if unnamed else ranking(result)
        )
    return told or [f"The table has {counted(len(result), 'row')}."]


def table_played(result: Result) -> Iterator[str]:
    """The game and the table, which the rows do not tell and which may have been left unsaid."""
    given = {**result.inputs, **result.attrs, **result.recorded("rules")}
    if "game" not in given or result.points > 1:
        return
    game = GAMES.get(given["game"], given["game"])
    limit = f", {LIMITS[given['limit']]}" if "limit" in given else ""
    seats = f", for {given['players']:g} players" if given.get("players") else ""
    stack = given.get("stack")
    terms = [f"stacks of {stack:g} big blinds"] if isinstance(stack, int | float) else []
    terms += _costs(result.recorded("rules"))
    withs = f", with {listed(terms, 'and')}" if terms else ""
    yield f"The game is {game}{limit}{seats}{withs}."


def _costs(rules: Mapping[str, Any]) -> list[str]:
    """What a table takes besides its blinds, and the big blind, which gives those chips a scale."""
    costs = [words.format(rules[name]) for name, words in _FORCED.items() if rules.get(name)]
    cap = rules.get("rake_cap")
    if (costs or cap) and rules.get("blinds"):
        costs.insert(0, f"a big blind of {rules['blinds'][1]:,}")
    if rules.get("rake") and cap != 0:
        costs.append(f"a rake of {100 * rules['rake']:g}%" + (f" up to {cap:,}" if cap else ""))
    return costs


def condensed(result: Result) -> Result:
    """The table that people see in place of a long one, if its shape has one."""
    if result.shape.condensed is None or POINT in result.frame:
        return result
    return Result.read(result.shape.condensed(result), {**result.attrs, "shape": None})


def spread_of(result: Result, subject: str) -> Iterator[str]:
    """The lowest, the highest and the median of the estimate in focus."""
    values = result.numbers(result.estimate)
    if known := np.isfinite(values).sum():
        rows = np.argsort(values)[[0, (known - 1) // 2, known // 2, known - 1]]
        least, *middles, most = map(result.interval, rows)
        median = Interval(*np.mean(middles, axis=0))
        low, middle, high = (about(result.quantity, each) for each in (least, median, most))
        spread = f"runs from {low} to {high}, with a median of {middle}"
        yield f"{capitalised(subject)} {f'is always {low}' if low == high else spread}."


def ranking(
    result: Result,
    *,
    alike: bool = False,
    paired: Mapping[tuple[str, str], Interval] | None = None,
) -> Iterator[str]:
    """Which row is highest in the estimate in focus, or that the rows are equal.

    `alike` says that they are equal by symmetry. `paired` has the differences between named rows,
    where the analysis measured them.
    """
    values = result.numbers(result.estimate)
    order = np.argsort(-values, kind="stable")[: np.isfinite(values).sum()]
    if len(order) < 2:
        for row in order:
            amount = about(result.quantity, result.interval(row))
            whose = f" of {named(result.labels()[row])}" if result.row_labels else ""
            yield f"The {noun_of(result.quantity)}{whose} is {amount}."
        return
    labels = np.array(told_apart(result.labels()))[order].tolist()
    result, quantity, values = result.at(order), result.quantity, values[order]
    errors = result.stderr()
    gaps, margins = values[0] - values, (errors + errors[0]) * result.reach(comb(len(order), 2))
    ends = np.stack([gaps, gaps - margins, gaps + margins], axis=1)
    for (first, second), difference in (paired or {}).items():
        if first == labels[0] and second in labels:
            ends[labels.index(second)] = difference
    close = np.flatnonzero(~(ends[1:, 1] > SAME)) + 1
    blur = (ends[close, 2] - ends[close, 1]) / 2
    unsure = close[~(blur <= SAME + _NEGLIGIBLE * abs(values[0]) * (not quantity.signed))]

    noun, top = noun_of(quantity), about(quantity, result.interval())
    most = f"{quantity.verb} the most" if quantity.verb else f"has the highest {noun}"
    leader = named(labels[0])
    leaders = some_of(map(named, np.take(labels, [0, *close[:_MOST_NAMED]])), count=len(close) + 1)
    if alike or (len(close) == len(order) - 1 and not len(unsure)):
        yield _all_equal(result)
        return
    if len(unsure):
        yield (
            f"The sample is too small to say which of {leaders} {most}. {capitalised(leader)} is "
            f"at {top}, and the lead over {named(labels[unsure[0]])} "
            f"{uncertain_gap(quantity, Interval(*ends[unsure[0]]))}."
        )
    elif len(close):
        level = "level" if blur.max() <= SAME else "about level"
        each = f"Each {quantity.verb}" if quantity.verb else f"Their {noun} is"
        yield f"{capitalised(leaders)} are {level} at the top. {each} {top}."
    else:
        lead = gap(quantity, Interval(*ends[1]))
        yield f"{capitalised(leader)} {most}, {top}, ahead of {named(labels[1])} by {lead}."
    if len(order) > 2 and len(order) - 1 not in close:
        lowest = "lowest" if errors[-1] == 0 else "lowest estimate"
        last = some_of(map(named, np.compress(values <= values[-1] + SAME, labels).tolist()))
        yield f"The {lowest} is {about(quantity, result.interval(-1))}, for {last}."


def _all_equal(result: Result) -> str:
    quantity, found = result.quantity, result.estimates()
    amount = about(quantity, Interval.around(found.value.mean(), found.margin.max()))
    each = result.row_labels[0].replace("_", " ") if len(result.row_labels) == 1 else "row"
    if quantity.verb:
        return f"Each {each} {quantity.verb} {amount}."
    return f"Each {each}'s {noun_of(quantity)} is {amount}."


def setting(result: Result, *, with_hands: bool = True) -> list[str]:
    """What was asked, from the arguments that most analyses share."""
    inputs, rules = result.inputs, result.recorded("rules")

    def shown(value: object) -> str:
        return shortened(with_suits(cell_text(value)), 36)

    parts = []
    hands = inputs.get("hands")
    if isinstance(hands, list) and len(hands) > 1 and with_hands:
        others = ", ".join(map(shown, hands[1:])) if len(hands) < 5 else f"{len(hands) - 1} others"
        parts.append(f"{shown(hands[0])} against {others}")
    if inputs.get("hand") and isinstance(inputs["hand"], str | list):
        parts.append(shown(inputs["hand"]))
    if inputs.get("versus"):
        mix = inputs["versus"] if isinstance(inputs["versus"], list) else [inputs["versus"]]
        count = inputs.get("opponents") or 1
        parts.append("against " + f"{count} × " * (count > len(mix)) + ", ".join(map(shown, mix)))
    parts += [f"{name} {shown(inputs[name])}" for name in ("board", "dead") if inputs.get(name)]
    if isinstance(rules.get("game"), str):
        game = capitalised(GAMES.get(rules["game"], rules["game"]))
        parts.append(f"{game}, {LIMITS.get(str(rules.get('limit')), '')}".rstrip(", "))
    elif inputs.get("game") in ("shrinkage", "omaha", "omaha-hi-lo"):
        parts.append(inputs["game"].replace("-", " ", 1).capitalize())
    if isinstance(inputs.get("players"), int):
        parts.append(f"{inputs['players']} players")
    return parts + _costs(rules)
