"""What the tournament analyses found, in sentences and in short tables."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from oddslib.analysis.results import FREQUENCY, Quantity
from oddslib.cards.combos import CLASS_NAMES, CLASS_OF_COMBO
from oddslib.cards.range_text import range_text
from oddslib.describing.findings import ranking, table_played
from oddslib.describing.numbers import Interval, about
from oddslib.describing.result import Result
from oddslib.errors import is_list, listed
from oddslib.montecarlo.intervals import Z_95, Floats
from oddslib.odds.matchups import COMBO_COUNTS

if TYPE_CHECKING:
    import pandas as pd

FIRST_IN = "first in"
# In big blinds.
_SHORT_STACK = 20
# The short table leaves out situations that are rarer than this.
_RARE = 0.001
_NEGLIGIBLE = 1e-6


def finishes(result: Result) -> Iterator[str]:
    yield from ranking(result)
    if result.has("winnings"):
        yield from ranking(result.showing("winnings"))


def table_notes(result: Result) -> Iterator[str]:
    yield from table_played(result)
    # One stack for all is told with the game.
    if is_list(result.inputs.get("stack")):
        yield "Stacks are in big blinds of the first level, and not in chips."


def stack_values(result: Result) -> Iterator[str]:
    stacks, chips, prizes = map(result.numbers, ("stack", "chip_share", "prize_share"))
    if stacks.min() == stacks.max():
        return
    for size, row in (("largest", stacks.argmax()), ("smallest", stacks.argmin())):
        yield (
            f"The {size} stack has {about(FREQUENCY, chips[row])} of the chips, and is worth "
            f"{about(result.quantity, result.interval(int(row)))}, which is "
            f"{about(FREQUENCY, prizes[row])} of the prizes."
        )


def payoff_unit(result: Result) -> str:
    """What follows an amount that a seat gains, or nothing if the result does not tell."""
    if "prizes" not in result.inputs:
        return ""
    return "big blinds" if result.inputs["prizes"] is None else "in prize money"


def range_columns(strategy: Floats, frequency: Floats) -> dict[str, Any]:
    """Each situation in brief, from its 169 probabilities and frequencies."""
    return {
        "share": (strategy * COMBO_COUNTS).sum(axis=1) / 1326,
        "frequency": frequency.sum(axis=1),
        "range": [range_text(chances.round(1)[CLASS_OF_COMBO]) for chances in strategy],
    }


def _ranges(result: Result) -> "pd.DataFrame | None":
    """One row per situation, if the result has every hand of each."""
    keys, frame = ["position", "situation"], result.frame
    if not result.has(*keys, "hand", "probability", "frequency") or result.repeats(*keys, "hand"):
        return None
    situations = frame[keys].drop_duplicates(ignore_index=True)
    cells = frame.assign(hand=result.texts("hand")).pivot(index=keys, columns="hand")
    cells = cells.loc[list(situations.itertuples(index=False))]
    chances, frequency = (
        cells.reindex(columns=[(name, hand) for hand in CLASS_NAMES]).to_numpy(float)
        for name in ("probability", "frequency")
    )
    return (
        None if np.isnan(chances).any() else situations.assign(**range_columns(chances, frequency))
    )


def common_ranges(result: Result) -> "pd.DataFrame":
    ranges = _ranges(result)
    if ranges is None:
        return result.frame
    common = ranges[ranges["frequency"] >= _RARE]
    return common if len(common) else ranges


def first_ranges(result: Result) -> Iterator[str]:
    ranges = result.frame if result.has("share") else _ranges(result)
    if ranges is None:
        return
    pushes = ranges[ranges["situation"] == FIRST_IN]
    if len(pushes):
        shares = (
            f"{share:.0%} of hands from {position}"
            for position, share in zip(pushes["position"], pushes["share"], strict=True)
        )
        yield f"When nobody is all-in yet, the chart pushes {listed(shares, 'and')}."
    calls = ranges[ranges["situation"] != FIRST_IN]
    if len(calls):
        usual = calls.iloc[int(calls["frequency"].to_numpy().argmax())]
        yield (
            f"The commonest decision to call is that of {usual['position']} "
            f"{usual['situation']}, who calls with {usual['share']:.0%} of hands."
        )


def nearness(result: Result) -> Iterator[str]:
    """How much the seat with the most to gain could gain."""
    if not (seats := result.attrs.get("seats")):
        return
    if (depth := sorted(seat["stack"] for seat in seats)[-2]) > _SHORT_STACK:
        yield (
            f"With {depth:g} big blinds at stake, smaller raises do far better than going all-in. "
            f"These ranges are advice only up to about {_SHORT_STACK}."
        )
    most = max(seats, key=lambda seat: seat["exploitability"])
    found = Interval.around(most["exploitability"], Z_95 * most["exploitability_stderr"])
    unit, changing = payoff_unit(result), "by pushing or calling with other hands"
    if found.high < _NEGLIGIBLE:
        limit = f"{_NEGLIGIBLE:f} {unit}".rstrip()
        yield f"No seat could gain as much as {limit} per hand {changing}."
        return
    amount = about(Quantity("Gain", unit=unit), found)
    bias = "" if result.is_exact else " This estimate errs high."
    yield f"The most that any seat could gain {changing} is {amount} per hand.{bias}"


def chart_notes(result: Result) -> Iterator[str]:
    ranges = _ranges(result)
    if ranges is not None and (rare := len(ranges) - len(common_ranges(result))):
        yield (
            f"The table leaves out situations that arise in fewer than 1 in {1 / _RARE:,.0f} "
            f"deals ({rare} of {len(ranges)})."
        )
    yield from nearness(result)
