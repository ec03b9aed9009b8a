"""Equities in replayed hands: on each street, and in the pots of an all-in."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, zip_longest
from typing import NamedTuple

import numpy as np

from oddslib._ext.engine.games import STREETS
from oddslib._ext.histories.playback import Playback
from oddslib.cards.notation import BOARD_SIZES, card_text
from oddslib.histories.record import Record, seats_in
from oddslib.histories.replaying import Outcome
from oddslib.montecarlo.intervals import Floats
from oddslib.montecarlo.options import Run
from oddslib.odds.batches import Equities, SpotBatch
from oddslib.odds.methods import Request

_RIVER = len(STREETS) - 1
_EXACT = Request.checked("exact", None, None, 1)


class _Showdown(NamedTuple):
    """The seats that contest a pot on a street. Every other known card is dead."""

    record: Record
    seats: Sequence[int]
    street: int


def _equities(showdowns: Sequence[_Showdown], request: Request, run: Run) -> Equities:
    """A hand that is not wholly known is random."""
    hands, boards, dead = [], [], []
    for record, seats, street in showdowns:
        holes = [record.holes[seat] for seat in seats]
        hands.append([card_text(held) if len(held) == 2 else "random" for held in holes])
        boards.append(card_text(record.boards[0][: BOARD_SIZES[street]]))
        dead.append("".join([card_text(x) for at, x in enumerate(record.holes) if at not in seats]))
    batch = SpotBatch.of_columns([*map(list, zip_longest(*hands))], boards, dead)
    return batch.equities(request, replace(run, progress=False))


def is_early_all_in(playback: Playback) -> bool:
    return playback.last_street < _RIVER and playback.live.bit_count() > 1


def adjust_all_ins(outcomes: Sequence[Outcome], run: Run) -> None:
    """Give each hand whose betting ended before the river its expected result.

    A player who is all-in while others bet on gets none of their own: who folds later depends on
    the later cards, so an equity against the hands that are shown would be biased.
    """
    pots: list[tuple[Outcome, int, float, _Showdown]] = []
    for outcome in outcomes:
        record, playback = outcome.record, outcome.playback
        if not is_early_all_in(playback) or record.discards:
            continue
        if outcome.status != "finished" or record.double_board:
            continue
        live, street = seats_in(playback.live), playback.last_street
        if len(record.boards[0]) < BOARD_SIZES[street] or any(
            len(record.holes[seat]) < 2 for seat in live
        ):
            outcome.add_note("The all-in is not adjusted, as some of its cards are unknown.")
            continue
        outcome.all_in_street = STREETS[street]
        bounties = record.payments.bounties if record.payments else {}
        outcome.expected_net = [bounties.get(at, 0) - x for at, x in enumerate(playback.put_in)]
        outcome.expected_rake = [0] * len(record.players)
        layers = _pots(outcome, live)
        fees = _fees_by_pot(outcome, [size for size, _ in layers])
        for (size, seats), fee in zip(layers, fees, strict=True):
            pots.append((outcome, size, fee, _Showdown(record, seats, street)))
    contested = [showdown for *_, showdown in pots if len(showdown.seats) > 1]
    equities = iter(_equities(contested, _EXACT, run).values[0].T.tolist() if contested else ())
    for outcome, size, fee, showdown in pots:
        shares = next(equities) if len(showdown.seats) > 1 else [1]
        for seat, share in zip(showdown.seats, shares, strict=False):
            outcome.expected_net[seat] += share * size
            outcome.expected_rake[seat] += share * fee


def _pots(outcome: Outcome, live: Sequence[int]) -> list[tuple[int, list[int]]]:
    """The main pot and the side pots, each with the seats that can win it."""
    staked = outcome.playback.staked
    levels = sorted({staked[seat] for seat in live})
    dead = sum(outcome.playback.put_in) + outcome.record.added - sum(staked)
    pots, below = [], 0
    for level in levels:
        # The last pot also takes what folded players paid above it.
        top = max(staked) if level == levels[-1] else level
        up_to_here = dead + sum(min(chips, top) for chips in staked)
        pots.append((up_to_here - below, [seat for seat in live if staked[seat] >= level]))
        below = up_to_here
    return pots


def _fees_by_pot(outcome: Outcome, sizes: Sequence[int]) -> list[float]:
    """As the site lists its pots, or else in proportion to their sizes."""
    fees, payments = sum(outcome.rake or ()), outcome.record.payments
    if payments and len(payments.pots) == len(sizes):
        stated: list[float] = [size - net for size, net in zip(sizes, payments.pots, strict=True)]
        if min(stated) >= 0 and abs(sum(stated) - fees) < 0.5:
            return stated
    return [fees * size / max(sum(sizes), 1) for size in sizes]


def street_equities(outcomes: Sequence[Outcome | None], request: Request, run: Run) -> Floats:
    """For each seat of each hand: its equity on each street, their errors, and 1 if any is sampled.

    The share of an unknown hand is left out. A hand that has no outcome has one row.
    """
    sizes = [len(each.record.players) if each else 1 for each in outcomes]
    found = np.full((sum(sizes), 2 * len(STREETS) + 1), np.nan)
    spots = [
        (found[end - size : end], showdown)
        for outcome, size, end in zip(outcomes, sizes, accumulate(sizes), strict=True)
        for showdown in (_showdowns(outcome) if outcome else ())
    ]
    if spots:
        (equity,), (stderr,), _, sampled = _equities([each for _, each in spots], request, run)
    for spot, (rows, (record, seats, street)) in enumerate(spots):
        for place, seat in enumerate(seats):
            if len(record.holes[seat]) == 2:
                rows[seat, street] = equity[place, spot]
                rows[seat, len(STREETS) + street] = stderr[place, spot]
        if sampled[spot]:
            rows[:, -1] = 1
    return found


def _showdowns(outcome: Outcome) -> list[_Showdown]:
    """One for each street that has a known hand against another. It notes what is left out."""
    record, showdowns, most_unknown = outcome.record, [], 0
    if record.discards or record.double_board:
        kind = "Shrinkage" if record.discards else "double-board"
        outcome.add_note(f"A {kind} hand has no equities.")
        return []
    for street, live in enumerate(map(seats_in, outcome.playback.claimants_by_street)):
        unknown = sum(len(record.holes[seat]) < 2 for seat in live)
        if len(live) > max(unknown, 1) and len(record.boards[0]) >= BOARD_SIZES[street]:
            showdowns.append(_Showdown(record, live, street))
            most_unknown = max(most_unknown, unknown)
    if most_unknown:
        hands = f"{most_unknown} unknown hands" if most_unknown > 1 else "an unknown hand"
        outcome.add_note(f"The equities leave out the share of {hands}.")
    return showdowns
