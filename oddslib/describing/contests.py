"""Results whose rows are contests between two sides."""

from collections import defaultdict
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from oddslib.describing.matching import POINT
from oddslib.describing.result import Result


def decided(result: Result) -> NDArray[np.bool_]:
    """Whether each row's interval excludes zero."""
    if result.has("decided") and result.is_headline:
        return result.flags("decided")
    found = result.estimates()
    return (found.low > 0) | (found.high < 0)


def each_pair_once(result: Result) -> Result:
    """The same contests, each with its sides in alphabetical order.

    A row is turned round only for want of the other side's own, which differs if there is rake.
    """
    if not (result.shape.opposed and result.has(*result.shape.rows)):
        return result
    (side, other), frame, column = result.shape.rows, result.frame, result.estimate
    turned = frame[side] > frame[other]
    swapped = {side: frame[other], other: frame[side], column: -frame[column]}
    if result.has("ci_low", "ci_high"):
        swapped |= {"ci_low": -frame["ci_high"], "ci_high": -frame["ci_low"]}
    frame = frame.assign(**{name: frame[name].mask(turned, new) for name, new in swapped.items()})
    keys = [name for name in (POINT, side, other) if name in frame]
    order = np.argsort(turned.to_numpy(), kind="stable")
    return replace(result, frame=frame.iloc[np.sort(order[~frame.iloc[order].duplicated(keys)])])


def by_strength(result: Result) -> list[str]:
    """The sides, in order of contests won less contests lost.

    Total winnings only break ties, as they mostly measure who takes the most from the weakest.
    """
    records: dict[str, NDArray[np.float64]] = defaultdict(lambda: np.zeros(3))
    leads = np.nan_to_num(result.numbers(result.estimate))
    sides = map(result.texts, result.shape.rows)
    for side, other, lead, sure in zip(*sides, leads, decided(result), strict=True):
        record = np.array([np.sign(lead) * sure, np.sign(lead), lead])
        records[side] += record
        records[other] -= record
    return sorted(records, key=lambda name: (*-records[name].round(6), name))
