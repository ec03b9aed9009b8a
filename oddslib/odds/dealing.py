"""Choosing how to deal a spot's ranges. The methods are in the .pxd files of the dealers."""

from dataclasses import dataclass

import numpy as np

from oddslib._ext.odds.omaha_dealer import OmahaDealer
from oddslib._ext.odds.range_dealer import Dealer, TooManyEdges
from oddslib.cards.combos import COMBOS
from oddslib.errors import InputError
from oddslib.odds.games import AnySpot
from oddslib.odds.omaha_spots import OmahaSpot
from oddslib.odds.spots import Spot

# Numbers of hot cards to try, each with how many attempts at a deal make its set-up worth while.
_STEPS = {8: 2e4, 12: 2e5, 14: 1e6, 16: 2e6, 18: 4e6, 20: 8e6}
_GOOD_ACCEPTANCE = 0.4
_PILOT_ATTEMPTS = 50_000
_LAST_ATTEMPTS = 10_000_000


@dataclass(frozen=True)
class Dealing:
    dealer: Dealer | OmahaDealer
    acceptance: float = 1
    # About how many boards could be played in the time of one deal, if that is worth saving.
    cost: float = 0

    @property
    def in_clusters(self) -> bool:
        return isinstance(self.dealer, OmahaDealer) and self.dealer.splits


def _drawn_seats(spot: Spot) -> list[int]:
    """Those that are neither known nor random. The vector kernel deals random hands itself."""
    sizes = [len(seat.combos) for seat in spot.seats]
    left = 52 - len(spot.board) - len(spot.dead) - 2 * sizes.count(1)
    return [
        index
        for index, seat in enumerate(spot.seats)
        if sizes[index] > 1 and (sizes[index] < left * (left - 1) // 2 or seat.weights.min() < 1)
    ]


def _contested_cards(spot: Spot, seats: list[int]) -> list[int]:
    """The cards that two of these seats could both want, the likeliest first."""
    chances = np.array(
        [
            np.bincount(COMBOS[seat.combos].ravel(), seat.weights.repeat(2), 52)
            / seat.weights.sum()
            for seat in (spot.seats[index] for index in seats)
        ]
    )
    # Single precision makes the suits of a rank tie, so that they are taken together.
    risk = (chances[1:] * chances.cumsum(axis=0)[:-1]).sum(axis=0).astype(np.float32)
    shared = (chances > 0).sum(axis=0) > 1
    return [card for card in np.argsort(-risk, kind="stable").tolist() if shared[card]]


def _no_deal_found() -> InputError:
    return InputError(
        f"No deal was found in {_LAST_ATTEMPTS:,} attempts: the ranges need the same cards, so "
        "there are none or too few to sample. Widen a range or remove a player."
    )


def _omaha_dealing(spot: OmahaSpot) -> Dealing:
    if not (acceptance := spot.dealer.acceptance):
        raise _no_deal_found()
    drawn = sum(seat.levels is not None for seat in spot.seats)
    return Dealing(spot.dealer, acceptance, 3.3 / acceptance * drawn / len(spot.seats))


def plan_dealing(spot: AnySpot, trials: float, draw_first: bool = False) -> Dealing:
    """The dealer that should finish about this many trials soonest."""
    if isinstance(spot, OmahaSpot):
        return _omaha_dealing(spot)
    seats = _drawn_seats(spot)
    if draw_first and 0 not in seats and len(spot.seats[0].combos) > 1:
        seats.insert(0, 0)
    dealer = Dealer(spot.native, seats, ())
    if len(seats) < 2:
        return Dealing(dealer)
    acceptance = dealer.acceptance(_PILOT_ATTEMPTS)
    contested = _contested_cards(spot, seats)
    steps = [hot for hot, set_up in _STEPS.items() if trials >= set_up * acceptance]
    if steps and steps[-1] >= len(contested) and trials >= _STEPS[steps[-1]] / 4:
        steps = steps[-1:]  # a long run does best to reject nothing
    for hot in steps:
        if acceptance >= _GOOD_ACCEPTANCE or trials < _STEPS[hot] * acceptance:
            break
        try:
            dealer = Dealer(spot.native, seats, contested[:hot])
        except TooManyEdges:
            break
        if not dealer.possible:
            raise spot.no_deal()
        acceptance = dealer.acceptance(_PILOT_ATTEMPTS)
    acceptance = acceptance or dealer.acceptance(_LAST_ATTEMPTS)
    if not acceptance:
        raise _no_deal_found()
    return Dealing(dealer, acceptance, (6 if len(dealer.hot_cards) > 12 else 3.3) / acceptance)
