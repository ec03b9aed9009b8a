"""The people at a Bar Limit table."""

from dataclasses import dataclass
from typing import Any

from oddslib._ext.drinking.drinkers import MAX_SHOTS
from oddslib._ext.drinking.tactics import TARGETS
from oddslib.drinking.habits import HABITS, Habit, read_habit
from oddslib.drinking.people import Person
from oddslib.drinking.tactics import Tactics, TacticsLike
from oddslib.errors import InputError, choice, positive_number, real_number, whole_number
from oddslib.options import set_fields

TARGET_WORDS = {
    "spread": "to the others in turn",
    "leader": "to whoever has the largest stack",
    "drunkest": "to whoever has drunk most",
    "soberest": "to whoever has drunk least",
    "strongest": "to whoever can last longest",
    "self": "to themself",
}


@dataclass(frozen=True, kw_only=True)
class Drinker(Person):
    """A Bar Limit player.

    Parameters
    ----------
    beers, stack
        What they bring, in cans or in shots. With neither, the table's `beers`.
    drunk
        The shots that they have drunk so far, taken to be of their own beer. Their tolerance is
        then at least that.
    abv, can_oz, can_ml
        The strength of their own beer, and the size of its cans in fluid ounces or millilitres.
        Without these, the table's.
    strategy
        How they play their cards.
    tolerance
        The most shots that they will drink, or None for no limit. By default it is 3 ± 1 US
        standard drinks. It is drawn for each game from an even span "12-24", a normal
        distribution "18+-4", a list of equally likely values, a mapping of values to weights, or
        anything with a `cdf`, such as one of scipy's.
        Text may end in another unit: "4 cans", "3+-1 drinks", "6 units", "40 oz" or "900 ml".
    assign_share
        How much of their winnings they assign, from 0 to 1.
    target
        Who gets those shots: "spread", "leader", "drunkest", "soberest", "strongest" or "self".
    tactics
        Rules that react to the state of the game, as text such as "sit_out=10,give_up=-15" or as
        a dict. `best_play` finds good ones, and the page on the drinking games lists them all.
    bet_mistakes
        An assumption: the chance of a random action, for each US standard drink so far.
    assign
        A function of a `BarView` that returns ``{seat: shots}``, in place of a share and target.
    decline, withdraw
        Functions of a `BarView` that return True to leave the game. A tolerance still holds.
    name
        What results call them.

    Examples
    --------
    >>> Drinker(beers=2, tolerance="12-24").strategy
    'expert'
    """

    beers: float | None = None
    stack: int | None = None
    drunk: int = 0
    assign_share: float = 0.5
    target: str = "spread"
    tactics: TacticsLike = None
    assign: Habit = None
    decline: Habit = None
    withdraw: Habit = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.beers is not None and self.stack is not None:
            raise InputError("Give a drinker beers or a stack, not both.")
        for name in HABITS:
            read_habit(name, getattr(self, name))
        checked: dict[str, Any] = {
            "drunk": whole_number("drunk", self.drunk, 0, MAX_SHOTS),
            "assign_share": real_number("assign_share", self.assign_share, 0, 1),
            "target": choice("target", self.target, TARGETS),
            "tactics": str(Tactics.read(self.tactics)) or None,
        }
        if self.beers is not None:
            checked["beers"] = positive_number("beers", self.beers)
        if self.stack is not None:
            checked["stack"] = whole_number("stack", self.stack, 1, MAX_SHOTS)
        set_fields(self, checked)


def share_in_words(share: float) -> str:
    return {0: "none", 0.5: "half", 1: "all"}.get(share, f"{share:.0%}")
