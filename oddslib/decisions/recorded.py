"""The hands of many histories, and a player's decisions in them."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

from oddslib.decisions.spots import Spot, spot_in
from oddslib.engine.games import GAMES
from oddslib.histories.batches import Found, Histories
from oddslib.histories.filters import Filters
from oddslib.histories.opening import RecordedHand, decisions_in
from oddslib.histories.record import seats_in
from oddslib.histories.replaying import Outcome
from oddslib.montecarlo.executor import Executor, State
from oddslib.montecarlo.options import Run
from oddslib.table.hands import Hand


def read_outcomes(
    histories: Histories, run: Run, take: Callable[[str, Outcome], None]
) -> dict[str, Any]:
    """Returns the attrs that tell what was left out. Reading is quick, so it saves no progress."""

    def consume(batch: list[Found]) -> State:
        for hand_id, outcome, *_ in batch:
            # No strategy knows a pot with no betting before the flop, or with two boards.
            if outcome and not (outcome.playback.is_bomb_pot or outcome.record.double_board):
                take(hand_id, outcome)
        return {}

    return histories.replay(Executor(run), consume)[1]


class Table(NamedTuple):
    site: str
    stakes: str
    currency: str
    # Chips to one unit of the currency, and to a big blind.
    scale: int
    big_blind: int


class Decision(NamedTuple):
    hand_id: str
    player: str
    position: str
    table: Table
    spot: Spot
    # As `Playouts` takes it.
    played: int
    # The pot at stake, in big blinds.
    size: float


def played_at(hand: RecordedHand, spot: Spot) -> int | None:
    """The code of what the seat did next in the history, if that is known."""
    if spot.terms is not None:
        return hand._next[2] if hand._next else None
    thrown = hand._recorded_discards[spot.seat][len(spot.discards[spot.seat]) :]
    return spot.cards.index(thrown[0]) if thrown and thrown[0] in spot.cards else None


def _pot_at_stake(hand: Hand, seat: int, code: int | None) -> float:
    """With what the seat was asked for or chose to put in, and no chips that cannot be matched."""
    view = hand._public
    seats = zip(view.bets, view.stacks, view.folded, strict=True)
    totals = [bet if folded else bet + stack for bet, stack, folded in seats]
    most = min(totals.pop(seat), max(totals))
    unmatched = sum(max(bet - most, 0) for bet in view.bets)
    return float(view.pot - unmatched + min(max(code or 0, view.to_call or 0), most))


class Collector:
    """It keeps the `most` decisions in the largest pots. Only what came before each one counts."""

    def __init__(self, player: str | None, filters: Filters, most: float) -> None:
        self.player, self.filters, self.most = player, filters, most
        self.names: set[str] = set()
        self.seen = 0
        self._kept: list[tuple[float, int, Decision]] = []
        # By table, how often a pot of each size paid each fee.
        self._fees: dict[Table, Counter[tuple[int, int]]] = defaultdict(Counter)

    def __call__(self, hand_id: str, outcome: Outcome) -> None:
        record, playback = outcome.record, outcome.playback
        table = Table(record.site, record.stakes, record.currency, record.scale, record.big_blind)
        if outcome.rake is not None and playback.last_street:
            self._fees[table][sum(playback.put_in), round(sum(outcome.rake))] += 1
        self.names.update(record.players)
        seats = self._seats(outcome)
        for hand in decisions_in(outcome) if seats else ():
            if hand._next is None:
                break
            _, seat, code = hand._next
            if seat not in seats or (code is not None and seat != hand.to_act):
                continue
            self.seen += 1
            size = _pot_at_stake(hand, seat, code) / record.big_blind
            if len(self._kept) == self.most and size <= self._kept[0][0]:
                continue
            spot = spot_in(hand, seat)
            code = played_at(hand, spot)
            assert code is not None
            who = record.players[seat], record.positions[seat]
            keep = heapq.heappushpop if len(self._kept) == self.most else heapq.heappush
            decision = Decision(hand_id, *who, table, spot, code, size)
            keep(self._kept, (size, -self.seen, decision))

    def _seats(self, outcome: Outcome) -> list[int]:
        """The player's, or the hero's, or those dealt face up. All of their cards must be known."""
        record = outcome.record
        if self.player is not None:
            seats = [seat for seat, name in enumerate(record.players) if name == self.player]
        else:
            seats = seats_in(record.known_from_deal) if record.hero is None else [record.hero]
        passing, dealt = self.filters.seats(outcome), record.dealt
        size = GAMES[record.setup.game].hole_size
        return [seat for seat in seats if seat in passing and len(dealt[seat]) >= size]

    def rakes(self) -> dict[Table, tuple[float, int]]:
        """Each table's share and cap, from all of its hands. One hand's fee tells how it ended."""
        found = {}
        for table, counts in self._fees.items():
            if cap := max(fee for _, fee in counts):
                hands = [each for each in counts.elements() if each[1] < cap]
                pots, fees = zip(*hands if any(fee for _, fee in hands) else counts, strict=True)
                found[table] = min(round(sum(fees) / sum(pots), 3), 0.5), cap
        return found

    def decisions(self) -> list[Decision]:
        """From the largest pot down, with their tables' rake."""
        rakes, found = self.rakes(), []
        for *_, decision in sorted(self._kept, reverse=True):
            setup, (share, cap) = decision.spot.setup, rakes.get(decision.table, (0, 0))
            setup = setup._replace(stakes=setup.stakes._replace(rake=share, rake_cap=cap))
            found.append(decision._replace(spot=replace(decision.spot, setup=setup)))
        return found
