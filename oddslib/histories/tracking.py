"""The sums behind a review, which grow with its rows and not with its hands.

Every figure is a ratio of two sums. A hand is the independent unit, so seats of one hand that fall
into the same row are added up first.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from oddslib._ext.histories.counts import COUNTS
from oddslib.montecarlo.intervals import Estimate, Floats, chance_estimate, mean_estimate

# Each figure's numerator and denominator, among a seat's values in `_seat_values`.
RATES = {
    "bb_per_100": ("won", "hands"),
    "all_in_bb_per_100": ("expected", "hands"),
    "luck_bb_per_100": ("luck", "hands"),
}
SHARES = {
    "vpip": ("entered", "preflop_decision"),
    "pfr": ("raised", "preflop_decision"),
    "three_bet": ("three_bet", "three_bet_chance"),
    "fold_to_three_bet": ("folded_to_three_bet", "faced_three_bet"),
    "four_bet": ("four_bet", "four_bet_chance"),
    "steal": ("steal", "steal_chance"),
    "c_bet": ("c_bet", "c_bet_chance"),
    "fold_to_c_bet": ("folded_to_c_bet", "faced_c_bet"),
    "second_barrel": ("second_barrel", "second_barrel_chance"),
    "check_raise": ("check_raise", "check_raise_chance"),
    "aggression_frequency": ("bets", "postflop_actions"),
    # Its odds are the aggression factor.
    "aggression_factor": ("bets", "bets_and_calls"),
    "went_to_showdown": ("showdown", "saw_flop"),
    "won_at_showdown": ("won_showdown", "showdown"),
    "won_when_saw_flop": ("won_after_flop", "saw_flop"),
}
_RATIOS = RATES | SHARES
TOTALS = ("deals", "net", "all_in_net", "rake", "all_ins", "swing", "won_squared")
# A ratio of x to n needs the sums of x, n, x², xn and n².
_SUMS_OF_A_RATIO = 5
WIDTH = _SUMS_OF_A_RATIO * len(_RATIOS) + len(TOTALS)


class Seats(NamedTuple):
    """One entry for each seat of each hand. Money is in the hand's currency."""

    hand: NDArray[np.intp]
    row: NDArray[np.intp]
    counts: NDArray[np.uint8]
    big_blind: Floats
    net: Floats
    all_in_net: Floats
    rake: Floats
    won_a_pot: NDArray[np.bool_]
    all_ins: NDArray[np.bool_]
    # A large win or loss for this seat, in big blinds, which a small sample may not have met.
    swing: Floats


def _seat_values(seats: Seats) -> dict[str, Any]:
    counts = dict(zip(COUNTS, seats.counts.T.astype(float), strict=True))
    won, expected = seats.net / seats.big_blind, seats.all_in_net / seats.big_blind
    totals = {name: each for name, each in seats._asdict().items() if name in TOTALS}
    derived = {
        "hands": np.ones(len(won)),
        "won": won,
        "won_squared": won * won,
        "expected": expected,
        "luck": won - expected,
        "bets_and_calls": counts["bets"] + counts["calls"],
        "postflop_actions": counts["bets"] + counts["calls"] + counts["folds"],
        "won_showdown": counts["showdown"] * seats.won_a_pot,
        "won_after_flop": counts["saw_flop"] * seats.won_a_pot,
    }
    return counts | totals | derived


def batch_sums(seats: Seats) -> tuple[NDArray[np.intp], Floats]:
    """The rows that these seats fall into, and what they add to each."""
    rows, place = np.unique(seats.row, return_inverse=True)
    units, unit = np.unique(seats.hand * len(rows) + place, return_inverse=True)
    values: dict[str, Any] = {"deals": np.ones(len(units))}
    is_alone = len(units) == len(unit)
    for name, each in _seat_values(seats).items():
        values[name] = each if is_alone else np.bincount(unit, each)
    row_of = place if is_alone else units % len(rows)
    columns = []
    for top, bottom in _RATIOS.values():
        x, n = values[top], values[bottom]
        columns += [x, n, x * x, x * n, n * n]
    columns += [values[name] for name in TOTALS]
    return rows, np.array([np.bincount(row_of, each) for each in columns], float).T


def totals(sums: Floats) -> dict[str, Floats]:
    return dict(zip(TOTALS, sums[:, -len(TOTALS) :].T, strict=True)) | {"hands": sums[:, 1]}


def estimates(sums: Floats) -> dict[str, Estimate]:
    """Each figure of each row. One that never had a chance to happen is NaN."""
    found, summed = {}, totals(sums)
    with np.errstate(divide="ignore", invalid="ignore"):
        for at, name in enumerate(_RATIOS):
            x, n, xx, xn, nn = sums[:, _SUMS_OF_A_RATIO * at : _SUMS_OF_A_RATIO * (at + 1)].T
            ratio = x / n
            spread = np.maximum(xx - 2 * ratio * xn + ratio * ratio * nn, 0)
            if name in RATES:
                found[name] = _rate(ratio, spread, summed, name != "luck_bb_per_100").scaled(100)
            else:
                # Several actions in one hand say less than as many hands would. Where all went
                # one way, they count as one.
                mixed = (x > 0) & (x < n)
                inflation = np.maximum(np.where(mixed, spread / (x * (1 - ratio)), nn / n), 1)
                found[name] = chance_estimate(x, np.where(n > 0, n, np.nan), inflation)
        share = found["aggression_factor"]
        value, low, high = (p / (1 - p) for p in (share.value, share.low, share.high))
        stderr = share.stderr / (1 - share.value) ** 2
    found["aggression_factor"] = Estimate(value, stderr, low, high)
    return found


def _rate(mean: Floats, spread: Floats, summed: Mapping[str, Floats], varies: bool) -> Estimate:
    """`varies` is false for a figure that is exactly zero without an all-in."""
    deals, hands = summed["deals"], summed["hands"]
    squares = spread * (deals / hands) ** 2 + deals * mean * mean
    step = summed["swing"] / hands * (varies | (summed["all_ins"] > 0))
    found = np.empty((4, len(deals)))
    order = deals.argsort(kind="stable")
    for rows in np.split(order, np.flatnonzero(np.diff(deals[order])) + 1):
        count = int(deals[rows[0]])
        found[:, rows] = mean_estimate(count * mean[rows], squares[rows], count, step=step[rows])
    return Estimate(*found)
