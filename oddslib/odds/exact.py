"""Exact equity: which method, what it would cost, and the work cut into parts."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain, pairwise, product

import numpy as np

from oddslib._ext.odds import omaha_spot
from oddslib._ext.odds.enumeration import enumerate_deals, probe_size
from oddslib._ext.odds.omaha_exact import enumerate_hands
from oddslib._ext.odds.two_ranges import enumerate_boards
from oddslib.cards.combos import COMBOS
from oddslib.cards.kernel_builds import kernel_build
from oddslib.errors import InputError
from oddslib.montecarlo.chunks import Chunk, Tally
from oddslib.odds.dealing import plan_dealing
from oddslib.odds.games import AnySpot
from oddslib.odds.omaha_spots import OmahaSpot
from oddslib.odds.spots import Seat

# Costs are in seconds of one thread on a fast processor. They are estimated from the spot alone,
# so that `auto` chooses the same way on every machine.
MAX_SECONDS = 600
_PART_SECONDS = 0.02
_DEAL_SECONDS = 8e-9
_RANKED_COMBO_SECONDS = 8e-9
# By the cards to come: a count of the rank patterns for two seats, and one suit's correction.
_PATTERN_SECONDS = {5: (60e-6, 25e-6), 2: (0.8e-6, 0.25e-6), 1: (2e-7, 8e-8), 0: (1e-7, 5e-8)}
# In Omaha, by the cards to come: one seat's showdowns on every board. Then, skipping one hand.
_OMAHA_SECONDS = {5: 2e-4, 2: 5e-7, 1: 5e-8, 0: 3e-9}
_OMAHA_STEP_SECONDS = 1e-9
# Going board by board subtracts weights, which would lose those this far below the largest.
_LEAST_SUBTRACTED_WEIGHT = 1e-4


@dataclass(frozen=True)
class ExactJob:
    """A kernel that enumerates a spot in a chunk for each of its `parts`.

    Its tally has a row for each seat and then, in hold'em, for each of the first seat's combos.
    """

    spot: AnySpot
    deals: float
    seconds: float
    by_board: bool

    @cached_property
    def parts(self) -> list[Callable[[], Tally]]:
        """Unless it goes board by board, a part takes one slice from every seat's combos."""
        spot, wanted = self.spot, self.seconds / _PART_SECONDS
        if isinstance(spot, OmahaSpot):
            sizes, listed = [seat.count for seat in spot.seats], spot.native(list_random=True)
            # The longest range fills the kernel's lanes, so it is cut last.
            places = sorted(enumerate(map(range, sizes)), key=lambda seat: len(seat[1]))
            return [
                partial(_enumerate_omaha, listed, each) for each in _cuts(sizes, places, wanted)
            ]
        if self.by_board:
            count = 4 if self.seconds > 0.004 else 1
            return [partial(enumerate_boards, spot.native, part, count) for part in range(count)]
        sizes = [len(seat.combos) for seat in spot.seats]
        # Cuts between ranks cost nothing. Cuts within them repeat the counting of boards.
        cheapest = chain(enumerate(map(_rank_starts, spot.seats)), enumerate(map(range, sizes)))
        slices = _cuts(sizes, cheapest, wanted)
        return [partial(enumerate_deals, spot.native, each) for each in slices]

    def __call__(self, chunk: Chunk) -> Tally:
        return self.parts[chunk.index]()

    def refuse_if_too_large(self, seconds: float) -> None:
        if not self.deals or seconds > MAX_SECONDS:
            plan_dealing(self.spot, trials=0)  # raises the error if there is no deal at all
        if seconds > MAX_SECONDS:
            showdowns = max(self.deals, 1) * math.comb(self.spot.deck_size, self.spot.to_come)
            raise InputError(
                f"An exact answer is too large: about {showdowns:.1e} showdowns and "
                f"{seconds / 60:,.0f} minutes of one core, against a limit of {MAX_SECONDS // 60}. "
                "Use the method 'sample', with trials or a precision."
            )


def _enumerate_omaha(spot: omaha_spot.OmahaSpot, slices: Sequence[tuple[int, int]]) -> Tally:
    return enumerate_hands(spot, slices, kernel_build())


def _plan_omaha(spot: OmahaSpot) -> ExactJob:
    counts = sorted(seat.count for seat in spot.seats if not seat.cards)
    deals, steps, chances = 1.0, 0.0, spot.dealer.chances
    for level, count in enumerate(counts):
        # Each pass over the last range also sets up every river.
        steps += deals * (count + 150 * spot.deck_size ** (spot.to_come == 1))
        # Random hands come last, and take any of the cards that are left.
        left = spot.deck_size + spot.hand_size * (len(counts) - level)
        deals *= count * chances[level] if level < len(chances) else math.comb(left, spot.hand_size)
    each = _OMAHA_SECONDS[spot.to_come] * (len(spot.seats) if spot.to_come > 1 else 1)
    seconds = deals * each + steps * _OMAHA_STEP_SECONDS
    return ExactJob(spot, deals, seconds, by_board=False)


def plan_exact(spot: AnySpot) -> ExactJob:
    if isinstance(spot, OmahaSpot):
        return _plan_omaha(spot)
    sizes = [len(seat.combos) for seat in spot.seats]
    unknown = sum(size > 1 for size in sizes)
    deals, steps, rank_deals = (
        probe_size(spot.native, 200 if unknown > 2 else 8) if unknown else (1, 1, 1)
    )
    patterns, correction = _PATTERN_SECONDS[spot.to_come]
    layouts = min(4 * deals / max(rank_deals, 1), 2 * 3.0**unknown)
    seconds = steps * _DEAL_SECONDS + rank_deals * (
        patterns * len(sizes) / 2 + layouts * correction
    )
    if len(sizes) == 2 and spot.board and spot.seats[1].weights.min() >= _LEAST_SUBTRACTED_WEIGHT:
        boards = math.comb(spot.deck_size + 4, spot.to_come)
        board_seconds = boards * (min(sum(sizes), 1326) + 30) * _RANKED_COMBO_SECONDS
        if board_seconds < seconds:
            return ExactJob(spot, deals, board_seconds, by_board=True)
    return ExactJob(spot, deals, seconds, by_board=False)


def _rank_starts(seat: Seat) -> list[int]:
    """Where each run of combos with the same ranks starts."""
    ranks = COMBOS[seat.combos] // 4
    return [0, *(np.flatnonzero((ranks[1:] != ranks[:-1]).any(axis=1)) + 1).tolist()]


def _cuts(
    sizes: list[int], choices: Iterable[tuple[int, Sequence[int]]], wanted: float
) -> Iterable[Sequence[tuple[int, int]]]:
    """Cut for about this many parts. Each choice is a seat, and the places where it may be cut."""
    starts = [[0] for _ in sizes]
    for seat, places in choices if wanted > 1 else ():
        pieces = min(len(places), math.ceil(wanted * len(starts[seat])))
        wanted *= len(starts[seat]) / pieces
        starts[seat] = [places[len(places) * i // pieces] for i in range(pieces)]
        if wanted <= 1:
            break
    return product(*(pairwise([*begins, size]) for begins, size in zip(starts, sizes, strict=True)))
