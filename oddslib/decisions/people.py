"""Seats that play as `typical` or as a user's own fit of it."""

import copy
from typing import NamedTuple, TypeGuard

from oddslib.options import set_fields
from oddslib.strategies.bots import Bot
from oddslib.strategies.buckets import new_assessor
from oddslib.strategies.seating import Entry, Player
from oddslib.strategies.typical import FIT_DEFAULTS, shipped_fit


class Manner(NamedTuple):
    """How a person's play differs from the fit. A sharpness above 1 makes fewer mistakes."""

    looser: float
    sharpness: float


# The players whom an opponent might turn out to be, by how much looser they are.
DOUBTS = {"tighter": -0.25, "wilder": 0.25}
# A person who asks for advice is taken to go on without the model's mistakes.
CAREFUL = Manner(0, 2.5)
# The answers to a player who bluffs too much, who waits for mistakes, and who sets traps.
ADAPTATIONS = {"stubborn": Manner(0.4, 1), "careful": CAREFUL, "wary": Manner(-0.8, 2.5)}


def is_person(entry: Entry) -> TypeGuard[Bot]:
    return isinstance(entry, Bot) and (entry.style == "typical" or entry._fit is not None)


def _looseness(bot: Bot, change: float) -> float:
    usual = FIT_DEFAULTS["looseness"] if bot.looseness is None else bot.looseness
    return min(usual + change, 1)


def loosened(entry: Entry, change: float) -> Entry:
    """Any other strategy is taken at its word."""
    if not is_person(entry):
        return entry
    set_fields(twin := copy.copy(entry), {"looseness": max(_looseness(entry, change), 0)})
    return twin


def in_manner(entry: Entry, player: Player, game: str, manner: Manner) -> Player:
    if not is_person(entry):
        return player
    parameters = {"looseness": _looseness(entry, manner.looser), "sharpness": manner.sharpness}
    return (entry._fit or shipped_fit()).compiled(game, new_assessor(game), **parameters), player[1]
