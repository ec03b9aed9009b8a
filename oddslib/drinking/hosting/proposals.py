"""A shot size and house rules with which play lasts the evening, within people's limits."""

from collections import ChainMap
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import product
from typing import Any

from oddslib._ext.drinking.bar_limit import MAX_CARRIED
from oddslib._ext.drinking.drinkers import MAX_SHOTS
from oddslib._ext.engine.betting import LIMITS
from oddslib.drinking.alcohol import ML_PER_OZ, NUDGE
from oddslib.drinking.assumptions import size
from oddslib.drinking.hosting.nights import Night, NightSummary
from oddslib.drinking.searches import Search
from oddslib.drinking.setups import BarSetup
from oddslib.errors import InputError, listed
from oddslib.strategies.seating import check_entries

# An evening is filled if play lasts to its end on at least four nights in five.
_MOST_ENDING_EARLY = 0.2
# What a jigger or a measuring spoon can pour, down to half a tablespoon.
_SHOTS = {"oz": (3, 2, 1.5, 1, 0.75, 0.5, 0.25), "ml": (100, 50, 40, 30, 25, 20, 15, 10, 7.5)}
NO_CHANGE = "no change"
# The house rules that a proposal may change, with the words for each new value.
CHANGES: dict[str, dict[Any, str]] = {
    "limit": {"fixed": "fixed limit", "pot": "pot limit", "no": "no limit on bets"},
    "bet": {1: "bets of one shot"},
    "round_shot": {False: "no round before each hand"},
    "winner_shot": {False: "no winner's shot"},
}


def fills(found: NightSummary) -> bool:
    return bool(found.chance("stopped").value <= _MOST_ENDING_EARLY)


def playable_limits(setup: BarSetup) -> Iterator[str]:
    """A strategy file plays only under the limit that it was trained for."""
    for limit in LIMITS:
        with suppress(InputError):
            check_entries(setup.entries, "holdem", limit)
            yield limit


def _house_rules(setup: BarSetup) -> list[dict[str, Any]]:
    """Every set of changes, the fewest first. Which limit drinks slowest depends on the players."""
    allowed = CHANGES | {"limit": dict.fromkeys(playable_limits(setup))}
    ways = [
        [{}, *({name: value} for value in values if value != getattr(setup, name))]
        for name, values in allowed.items()
    ]
    return sorted((dict(ChainMap(*changes)) for changes in product(*ways)), key=len)


def _shot_sizes(setup: BarSetup) -> list[float]:
    """The given one and the smaller ones, in its unit, from the smallest."""
    given = setup.beers.shot_oz
    unit = size(given).split()[1]
    sizes = (each / ML_PER_OZ if unit == "ml" else each for each in _SHOTS[unit])
    most = max(*setup.stacks, *(each.drunk for each in setup.drinkers))
    least = given * max((most + 1) / MAX_SHOTS, setup.carried / MAX_CARRIED)
    return sorted([given, *(each for each in sizes if least <= each < given - NUDGE)])


def proposal(night: Night, games: int) -> Search[tuple[Night, bool]]:
    """The fewest changes of rule that fill the evening, with the largest shot that then does.

    If none do, it is the set-up that lasts longest. The flag says which of the two it is.
    """
    sized = [
        replace(night, setup=night.setup.with_smaller_shots(oz)) for oz in _shot_sizes(night.setup)
    ]
    longest, most_hours = night, 0.0
    for changes in _house_rules(night.setup):
        filling = None
        for each in sized:
            found = yield from each.changed(**changes).tried(games)
            if found.hours.value > most_hours:
                longest, most_hours = found.night, float(found.hours.value)
            if not fills(found):
                break
            filling = found.night
        if filling:
            return filling, True
    return longest, False


def in_words(given: BarSetup, proposed: BarSetup) -> str:
    changed = [
        words[getattr(proposed, name)]
        for name, words in CHANGES.items()
        if getattr(given, name) != getattr(proposed, name)
    ]
    if proposed.beers.shot_oz != given.beers.shot_oz:
        changed.insert(0, f"shots of {size(proposed.beers.shot_oz)}")
    return listed(changed, "and") if changed else NO_CHANGE
