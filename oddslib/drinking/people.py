"""The people at a table of either game, and their traits."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from oddslib._ext.drinking.drinkers import MAX_SHOTS
from oddslib._ext.drinking.tactics import TARGETS
from oddslib.drinking.alcohol import checked_abv
from oddslib.drinking.habits import HABITS, Habit, read_habit
from oddslib.drinking.tactics import Tactics, TacticsLike
from oddslib.drinking.tolerances import USUAL_LIMIT, Tolerance, checked_tolerance
from oddslib.errors import (
    InputError,
    choice,
    optional_text,
    positive_number,
    real_number,
    switch,
    whole_number,
)
from oddslib.options import set_fields
from oddslib.strategies.registry import StrategyLike, read_strategy

TARGET_WORDS = {
    "spread": "to the others in turn",
    "leader": "to whoever has the largest stack",
    "drunkest": "to whoever has drunk most",
    "soberest": "to whoever has drunk least",
    "strongest": "to whoever can last longest",
    "self": "to themself",
}
# A Shrinker's figures that are assumed and not known, each with its least and largest value.
ASSUMED = {
    "reaction": (0.001, 1000),
    "reaction_spread": (0, 10),
    "slowdown": (-0.99, 10),
    "discard_mistakes": (0, 1),
    "haste_mistakes": (0, 1),
    "bet_mistakes": (0, 1),
}


@dataclass(frozen=True, kw_only=True)
class Person:
    name: str | None = None
    strategy: StrategyLike = "expert"
    tolerance: Tolerance = USUAL_LIMIT
    bet_mistakes: float = 0
    abv: float | None = None
    can_oz: float | None = None
    can_ml: float | None = None

    def __post_init__(self) -> None:
        if self.can_oz is not None and self.can_ml is not None:
            raise InputError("Give a player can_oz or can_ml, not both.")
        optional_text("name", self.name)
        read_strategy(self.strategy)
        set_fields(self, {"tolerance": checked_tolerance(self.tolerance)})
        self._check("bet_mistakes", real_number, 0, 1)
        self._check("abv", checked_abv)
        self._check("can_oz", positive_number)
        self._check("can_ml", positive_number)

    def _check(self, trait: str, check: Callable[..., Any], *allowed: Any) -> None:
        """Keep a trait in its checked form. It may be None only if that is its default."""
        if (given := getattr(self, trait)) is not None or getattr(type(self), trait) is not None:
            set_fields(self, {trait: check(trait, given, *allowed)})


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
        self._check("beers", positive_number)
        self._check("stack", whole_number, 1, MAX_SHOTS)
        self._check("drunk", whole_number, 0, MAX_SHOTS)
        self._check("assign_share", real_number, 0, 1)
        self._check("target", choice, TARGETS)
        set_fields(self, {"tactics": str(Tactics.read(self.tactics)) or None})


@dataclass(frozen=True, kw_only=True)
class Shrinker(Person):
    """A Shrink & Drink player. The game gives no figures, so every number is an assumption.

    Parameters
    ----------
    strategy
        How they bet and discard.
    tolerance
        The most that they will drink, as for a `Drinker`, where a shot is one of the game's drinks.
        On reaching it they play on, but drink no more.
    abv, can_oz, can_ml
        The strength of their own beer and the size of its cans. Without these, the table's.
    reaction, reaction_spread
        Their sober median time to discard, in seconds, and the standard deviation of its log.
    slowdown
        How much slower each US standard drink makes them. Below zero it is a Johnny Fever.
    discard_mistakes, bet_mistakes
        The chance of a random discard, and of a random action, for each standard drink so far.
    haste_mistakes
        The further chance of a random discard made in no time at all. It falls evenly to nothing
        at the table's `thinking_time`.
    watches
        Whether they allow for the others' face-up discards.
    name
        What results call them.

    Examples
    --------
    >>> Shrinker(slowdown=-0.03, name="Johnny").reaction
    1.5
    """

    reaction: float = 1.5
    reaction_spread: float = 0.25
    slowdown: float = 0.03
    discard_mistakes: float = 0.03
    haste_mistakes: float = 0.2
    watches: bool = True

    def __post_init__(self) -> None:
        super().__post_init__()
        for trait, span in ASSUMED.items():
            self._check(trait, real_number, *span)
        self._check("watches", switch)


def share_in_words(share: float) -> str:
    return {0: "none", 0.5: "half", 1: "all"}.get(share, f"{share:.0%}")
