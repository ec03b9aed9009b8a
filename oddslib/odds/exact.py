"""Exact equity: what it would cost, and the work cut into parts."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from oddslib._ext import spot as native
from oddslib._ext.enumeration import enumerate_deals
from oddslib.cards.combos import COMBOS
from oddslib.errors import InputError
from oddslib.montecarlo.chunks import Chunk, Tally
from oddslib.montecarlo.loop import total_of_parts
from oddslib.montecarlo.options import Run
from oddslib.odds.spots import Spot

# The columns of an exact tally, which has a row a seat and then a row for each of the first
# seat's combos.
WEIGHT, SHARE, WIN, TIE, SHOWDOWNS = range(5)
WHOLE_POT = 2520

# Costs are in seconds of one thread on a fast processor. They are estimated from the spot alone,
# so that `auto` chooses the same way on every machine.
CHEAP_SECONDS = 0.25
MAX_SECONDS = 600
PART_SECONDS = 0.02
_DEAL_SECONDS = 8e-9
# By the cards to come: a count of the rank patterns for two seats, and one suit's correction.
_PATTERN_SECONDS = {5: (45e-6, 20e-6), 2: (0.8e-6, 0.25e-6), 1: (2e-7, 8e-8), 0: (1e-7, 5e-8)}


@dataclass(frozen=True)
class Size:
    deals: float
    seconds: float


def estimate_size(spot: Spot) -> Size:
    deals = math.prod(float(len(seat.combos)) for seat in spot.seats)
    rank_deals = math.prod(float(len(_rank_starts(spot, i))) for i in range(len(spot.seats)))
    unknown = sum(len(seat.combos) > 1 for seat in spot.seats)
    patterns, correction = _PATTERN_SECONDS[spot.to_come]
    layouts = min(4 * deals / rank_deals, 2 * 4.0**unknown)
    per_ranks = patterns * len(spot.seats) / 2 + layouts * correction
    return Size(deals, deals * _DEAL_SECONDS + rank_deals * per_ranks)


def _rank_starts(spot: Spot, seat: int) -> list[int]:
    """Where each run of combos with the same ranks starts."""
    combos = spot.seats[seat].combos
    if len(combos) == 1:
        return [0]
    ranks = COMBOS[combos] // 4
    return [0, *(np.flatnonzero((ranks[1:] != ranks[:-1]).any(axis=1)) + 1).tolist()]


@dataclass(frozen=True)
class _Parts:
    """Each seat's combos are cut into slices, and a part is one slice from every seat."""

    spot: native.Spot
    cuts: list[list[tuple[int, int]]]

    def __len__(self) -> int:
        return math.prod(map(len, self.cuts))

    def __call__(self, chunk: Chunk) -> Tally:
        index, slices = chunk.index, []
        for seat_cuts in self.cuts:
            index, which = divmod(index, len(seat_cuts))
            slices.append(seat_cuts[which])
        return enumerate_deals(self.spot, slices)


def _cut(spot: Spot, wanted: float) -> _Parts:
    sizes = [len(seat.combos) for seat in spot.seats]
    starts = [[0] for _ in sizes]
    # Cuts between ranks cost nothing. Cuts within them repeat the counting of boards.
    for within_ranks in (False, True):
        for seat, size in enumerate(sizes):
            if wanted <= 1:
                break
            places = list(range(size)) if within_ranks else _rank_starts(spot, seat)
            pieces = min(len(places), math.ceil(wanted * len(starts[seat])))
            wanted *= len(starts[seat]) / pieces
            starts[seat] = [places[len(places) * i // pieces] for i in range(pieces)]
    cuts = [list(pairwise([*begins, size])) for begins, size in zip(starts, sizes, strict=True)]
    return _Parts(spot.native, cuts)


def check_size(spot: Spot, size: Size) -> None:
    if size.seconds > MAX_SECONDS:
        showdowns = size.deals * math.comb(spot.deck_size, spot.to_come)
        raise InputError(
            f"An exact answer takes about {showdowns:.1e} showdowns, too many to finish in "
            f"{MAX_SECONDS // 60} minutes. Use method 'sample', with trials or a precision."
        )


def enumerate_spot(spot: Spot, size: Size, run: Run) -> Tally:
    check_size(spot, size)
    parts = _cut(spot, size.seconds / PART_SECONDS)
    return total_of_parts(parts, len(parts), run)
