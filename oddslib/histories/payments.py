"""What a history says was really paid, set beside what the engine pays."""

import math
from collections.abc import Sequence
from operator import add, sub

from oddslib._ext.histories.playback import Playback
from oddslib.errors import quoted
from oddslib.histories.record import Payments, Record, seats_in

# A PHH record that loses more of a pot than this is incomplete, as no rake is so high.
_MOST_RAKE = 0.25


def site_result(
    record: Record, paid: Payments, playback: Playback, conceded: int
) -> tuple[list[int], list[float], list[int], str]:
    """Each seat's net, rake and winnings by the text alone, and how the engine disagrees."""
    put_in, engine_put_in = paid.put_in, playback.put_in
    if (
        not paid.returns_stated
        and sum(engine_put_in) + record.added == paid.total_pot
        and put_in == list(map(add, engine_put_in, playback.returned))
    ):
        # Old hands do not mention the uncalled bet, but their total pot shows that it went back.
        put_in = engine_put_in
    net, won = list(map(sub, paid.collected, put_in)), paid.collected
    for seat, chips in (*paid.side_payments.items(), *paid.bounties.items()):
        net[seat] += chips
    if paid.forfeited:
        won = [chips + paid.forfeited.get(seat, 0) for seat, chips in enumerate(won)]
    awarded, pot = sum(won), sum(put_in) + record.added
    fees = max(paid.total_pot - awarded, 0) if paid.fees is None else paid.fees
    written, live = record.written, playback.live
    if paid.unknown_line:
        problem = f"The amount in {paid.unknown_line} is not understood, and is left out."
    elif playback.irregular >= 0:
        problem = f"The engine's rules do not allow {record.place_of(playback.irregular)}."
    elif pot != paid.total_pot:
        problem = f"The bets add up to {written(pot)}, but the pot is {written(paid.total_pot)}."
    elif awarded + fees != pot:
        problem = (
            f"The pot is {written(pot)}, but {written(awarded)} was paid out and {written(fees)} "
            "taken in fees."
        )
    elif live & (live - 1) or won[live.bit_length() - 1] != awarded or put_in != engine_put_in:
        problem = _wrong_winner(record, playback, conceded, list(map(sub, won, put_in)), won, fees)
    else:
        problem = ""
    return net, shared_fees(fees, won), won, problem


def _wrong_winner(
    record: Record, playback: Playback, conceded: int, net: list[int], won: list[int], fees: int
) -> str:
    live = playback.live
    if live & (live - 1):
        # A winner whose cards the text does not give cannot be checked against the others.
        winners = [seat for seat, chips in enumerate(won) if chips]
        unseen = len(record.boards[0]) < 5 or any(len(record.holes[seat]) < 2 for seat in winners)
        if unseen and set(winners) <= set(seats_in(live)):
            return ""
    engine_won = playback.winnings(record.holes, record.boards, conceded)
    engine_net = list(map(sub, engine_won, playback.put_in))
    # Sites have their own ways with the odd chips of a pot that is split or run twice.
    shares = (len(won) - engine_won.count(0)) * len(record.boards)
    odd_chips = 0 if shares == 1 else shares
    for seat, taken in enumerate(map(sub, engine_net, net)):
        if taken and not (engine_won[seat] and -odd_chips <= taken <= fees + odd_chips):
            return (
                f"By the engine, {quoted(record.players[seat])} nets "
                f"{record.written(engine_net[seat])} before fees, and by the site's pots "
                f"{record.written(net[seat])}."
            )
    return ""


def shared_fees(fees: float, won: Sequence[float]) -> list[float]:
    """The fees, shared among the winners by what they won."""
    if not (fees and (total := sum(won))):
        return [0] * len(won)
    return [fees * chips / total if chips else 0 for chips in won]


def recorded_result(
    record: Record, playback: Playback
) -> tuple[list[float] | None, list[float] | None, list[float] | None]:
    """Each seat's net by a PHH record. If that is a likely one, also its rake and its winnings."""
    if record.finishing_stacks is None and record.winnings is None:
        return None, None, None
    put_in, net = playback.put_in, None
    if record.finishing_stacks and all(record.stacks):
        ends = _in_chips(record.finishing_stacks, record.scale)
        net = ends and list(map(sub, ends, record.stacks))
    if not net and record.winnings and any(record.winnings) and playback.over:
        won = _in_chips(record.winnings, record.scale)
        if won and sum(won) > sum(put_in):
            # Some sites count a bet that went back as won.
            won = list(map(sub, won, playback.returned))
        net = won and list(map(sub, won, put_in))
    if not net:
        return None, None, None
    fees, won = round(-sum(net), 4), list(map(add, net, put_in))
    # Thirds of a chip may be rounded up.
    if not (playback.over and -1 < fees <= _MOST_RAKE * sum(put_in) and min(won) >= 0):
        return net, None, None
    return net, shared_fees(max(fees, 0), won), won


def _in_chips(amounts: Sequence[float], scale: int) -> list[float] | None:
    chips = [round(amount * scale, 4) for amount in amounts]
    return chips if math.isfinite(sum(chips)) else None
