"""Betting actions as people write them, and what to say when one is not legal."""

import numbers
from typing import Any

from oddslib._ext.strategies.python_strategy import SeatView
from oddslib.cards.notation import CARD_NAMES, parse_cards
from oddslib.errors import InputError, listed, quoted

# The engine's codes. Any other action is the amount that a bet or raise is to.
FOLD, CALL = -1, 0


def legal_actions(view: SeatView) -> str:
    """The choices of the seat to act, in words."""
    choices = ["fold", f"call {view.to_call:,}" if view.to_call else "check"]
    least, most = view.min_raise_to, view.max_raise_to
    if least is not None:
        verb = "raise to" if view.to_call or any(view.bets) else "bet"
        choices.append(f"{verb} {least:,}" + (f" up to {most:,}" if most != least else ""))
    return listed(choices)


def action_code(view: SeatView, action: Any) -> int:
    """Read "fold", "check", "call", "raise" (the least) or an amount to raise to."""
    least, most = view.min_raise_to, view.max_raise_to
    if isinstance(action, str):
        if action == "fold":
            return FOLD
        if action == "call" or (action == "check" and not view.to_call):
            return CALL
        if action in ("bet", "raise") and least is not None:
            return least
    elif isinstance(action, numbers.Real) and not isinstance(action, bool):
        amount: Any = action
        if least is not None and least <= amount <= most and amount == int(amount):
            return int(amount)
    wish = f"raise to {quoted(action)}" if isinstance(action, numbers.Real) else quoted(action)
    raise InputError(f"Seat {view.seat} cannot {wish}. It may {legal_actions(view)}.")


def discard_index(view: SeatView, card: Any) -> int:
    cards = parse_cards([card], "the discard")
    if len(cards) != 1 or CARD_NAMES[cards[0]] not in view.cards:
        raise InputError(
            f"Seat {view.seat} cannot discard {quoted(card)}. It may discard {listed(view.cards)}."
        )
    return view.cards.index(CARD_NAMES[cards[0]])


def told(seat: int, kind: str, amount: int) -> str:
    tail = {"call": f" {amount:,}", "bet": f" {amount:,}", "raise": f" to {amount:,}"}
    return f"seat {seat} {kind}s{tail.get(kind, '')}"


def situation(view: SeatView) -> str:
    """The hand as one seat sees it, for an error message."""
    board = f" on {' '.join(view.board)}" if view.board else ""
    history = ", ".join(told(*action[1:]) for action in view.actions[-12:]) or "no action yet"
    return f"seat {view.seat} holding {' '.join(view.cards)}{board}, pot {view.pot:,} ({history})"
