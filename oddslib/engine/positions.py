"""What players call the seats."""

from collections.abc import Sequence
from typing import Any

from oddslib.errors import InputError, listed, quoted, whole_number

_BEFORE_THE_BUTTON = ("UTG", "UTG+1", "UTG+2", "UTG+3", "LJ", "HJ", "CO")


def position_names(seats: int) -> list[str]:
    """By seat, from the button's left.

    >>> position_names(2), position_names(6)
    (['BB', 'BTN'], ['SB', 'BB', 'UTG', 'HJ', 'CO', 'BTN'])
    """
    if seats == 2:
        return ["BB", "BTN"]
    others = seats - 3
    late = min(max(others - 1, min(others, 1)), 3)
    early = _BEFORE_THE_BUTTON[: others - late]
    return ["SB", "BB", *early, *_BEFORE_THE_BUTTON[len(_BEFORE_THE_BUTTON) - late :], "BTN"]


def seat_named(text: str, positions: Sequence[str]) -> int | None:
    name = text.strip().upper()
    if name == "BUTTON" or (name == "SB" and len(positions) == 2):
        name = "BTN"
    return positions.index(name) if name in positions else None


def read_seat(given: Any, positions: Sequence[str]) -> int:
    """A seat's number, or its position such as "BTN"."""
    seats = len(positions)
    if isinstance(given, str) and not given.strip().isdecimal():
        seat = seat_named(given, positions)
        if seat is None:
            raise InputError(
                f"There is no seat {quoted(given)} at a table of {seats}. Give a number from 0, or "
                f"{listed(positions)}.",
                argument="seat",
            )
        return seat
    return whole_number("seat", int(given[:20]) if isinstance(given, str) else given, 0, seats - 1)
