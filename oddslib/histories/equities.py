"""Equities in replayed hands: on each street, and in the pots of an all-in."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from oddslib._ext.engine.games import STREETS
from oddslib.cards.notation import card_text
from oddslib.histories.record import Record, seats_in
from oddslib.histories.replaying import Outcome
from oddslib.montecarlo.chunks import kernel_seed
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.intervals import Floats
from oddslib.montecarlo.options import Run
from oddslib.odds.batches import SpotBatch
from oddslib.odds.methods import Request
from oddslib.odds.pot_share import SharesPlan
from oddslib.odds.spots import Spot

BOARD_SIZES = (0, 3, 4, 5)
_RIVER = len(STREETS) - 1
_EXACT = Request.checked("exact", None, None, 1)


class _Showdown(NamedTuple):
    """Some seats' known hands on a street. Every other known card is dead."""

    record: Record
    seats: Sequence[int]
    street: int

    @property
    def hands(self) -> list[str]:
        return [card_text(self.record.holes[seat]) for seat in self.seats]

    @property
    def board(self) -> str:
        return card_text(self.record.boards[0][: BOARD_SIZES[self.street]])

    def dead(self, still_in: Sequence[int]) -> str:
        holes = enumerate(self.record.holes)
        return "".join([card_text(held) for seat, held in holes if seat not in still_in])


def _exact_shares(showdowns: Sequence[_Showdown], run: Run) -> list[list[float]]:
    if not showdowns:
        return []
    hands = [showdown.hands for showdown in showdowns]
    width = max(map(len, hands))
    batch = SpotBatch.of_columns(
        [[each[at] if at < len(each) else None for each in hands] for at in range(width)],
        [showdown.board for showdown in showdowns],
        [showdown.dead(showdown.seats) for showdown in showdowns],
        _EXACT,
    )
    shares = batch.equities(Executor(Run(run.seed, run.threads, False))).equity.T.tolist()
    return [row[: len(each)] for row, each in zip(shares, hands, strict=True)]


def adjust_all_ins(outcomes: Sequence[Outcome], run: Run) -> None:
    """Give each hand whose betting ended before the river its expected result.

    A player who is all-in while others bet on gets none of their own: who folds later depends on
    the later cards, so an equity against the hands that are shown would be biased.
    """
    pots: list[tuple[Outcome, int, float, _Showdown]] = []
    for outcome in outcomes:
        record, playback = outcome.record, outcome.playback
        if playback.last_street == _RIVER or playback.live.bit_count() < 2 or record.discards:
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
        outcome.expected_net = [-chips for chips in playback.put_in]
        outcome.expected_rake = [0] * len(record.players)
        layers = _pots(outcome, live)
        fees = _fees_by_pot(outcome, [size for size, _ in layers])
        for (size, seats), fee in zip(layers, fees, strict=True):
            pots.append((outcome, size, fee, _Showdown(record, seats, street)))
    contested = iter(_exact_shares([pot[-1] for pot in pots if len(pot[-1].seats) > 1], run))
    for outcome, size, fee, showdown in pots:
        shares = next(contested) if len(showdown.seats) > 1 else [1]
        for seat, share in zip(showdown.seats, shares, strict=True):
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


class StreetEquities(NamedTuple):
    """A row for each seat of each hand, and a column for each street."""

    equity: Floats
    stderr: Floats
    sampled: Floats


def street_equities(
    outcomes: Sequence[Outcome], request: Request, run: Run, rows_before: int
) -> StreetEquities:
    """A hand that is not wholly known is random. Its share is left out, and its hand says so."""
    rows = sum(len(outcome.record.players) for outcome in outcomes)
    blank = np.full((rows, len(STREETS)), np.nan)
    found = StreetEquities(blank, blank.copy(), np.zeros(rows))
    executor, first = Executor(Run(run.seed, run.threads, False)), 0
    exact: list[tuple[int, _Showdown]] = []
    for outcome in outcomes:
        record, most_unknown = outcome.record, 0
        has_none = bool(record.discards) or record.double_board
        if has_none:
            kind = "Shrinkage" if record.discards else "double-board"
            outcome.add_note(f"A {kind} hand has no equities.")
        for street, claimants in enumerate(outcome.playback.claimants_by_street):
            live = seats_in(claimants)
            known = [seat for seat in live if len(record.holes[seat]) == 2]
            has_board = len(record.boards[0]) >= BOARD_SIZES[street]
            if not (known and has_board) or len(live) < 2 or has_none:
                continue
            showdown, unknown = _Showdown(record, known, street), len(live) - len(known)
            if not unknown:
                exact.append((first, showdown))
                continue
            most_unknown = max(most_unknown, unknown)
            hands = showdown.hands + ["random"] * unknown
            plan = SharesPlan.checked(
                Spot.read(hands, showdown.board, showdown.dead(live)), request
            )
            # A seed for each spot keeps their errors independent.
            seed = kernel_seed(run.seed, rows_before + first, street)
            shares, places = plan.shares(executor, seed=seed), first + np.array(known)
            found.equity[places, street] = shares.equity.value[: len(known)]
            found.stderr[places, street] = shares.equity.stderr[: len(known)]
            found.sampled[first : first + len(record.players)] += shares.method == "sample"
        if most_unknown:
            hands_left = f"{most_unknown} unknown hands" if most_unknown > 1 else "an unknown hand"
            outcome.add_note(f"The equities leave out the share of {hands_left}.")
        first += len(record.players)
    all_shares = _exact_shares([showdown for _, showdown in exact], run)
    for (first, showdown), values in zip(exact, all_shares, strict=True):
        places = first + np.array(showdown.seats)
        found.equity[places, showdown.street], found.stderr[places, showdown.street] = values, 0
    return found
