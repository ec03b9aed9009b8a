"""Seats that play as `typical` or as a user's own fit of it."""

import copy
from typing import TypeGuard

from oddslib.options import set_fields
from oddslib.strategies.bots import Bot
from oddslib.strategies.buckets import new_assessor
from oddslib.strategies.seating import Entry, Player
from oddslib.strategies.typical import FIT_DEFAULTS, shipped_fit

# The players whom an opponent might turn out to be, by how much looser they are.
DOUBTS = {"tighter": -0.25, "wilder": 0.25}
_CAREFUL_SHARPNESS = 2.5


def is_person(entry: Entry) -> TypeGuard[Bot]:
    return isinstance(entry, Bot) and (entry.style == "typical" or entry._fit is not None)


def _looseness(bot: Bot) -> float:
    return FIT_DEFAULTS["looseness"] if bot.looseness is None else bot.looseness


def loosened(entry: Entry, change: float) -> Entry:
    """Any other strategy is taken at its word."""
    if not is_person(entry):
        return entry
    set_fields(twin := copy.copy(entry), {"looseness": min(max(_looseness(entry) + change, 0), 1)})
    return twin


def careful(entry: Entry, player: Player, game: str) -> Player:
    """A person who asks for advice is taken to go on without the model's mistakes."""
    if not is_person(entry):
        return player
    parameters = {"looseness": _looseness(entry), "sharpness": _CAREFUL_SHARPNESS}
    return (entry._fit or shipped_fit()).compiled(game, new_assessor(game), **parameters), player[1]
