"""The people at a Shrink & Drink table."""

from dataclasses import dataclass

from oddslib.drinking.people import Person
from oddslib.errors import real_number, switch
from oddslib.options import set_fields

# The figures that are assumed and not known, each with its least and largest value.
ASSUMED = {
    "reaction": (0.001, 1000),
    "reaction_spread": (0, 10),
    "slowdown": (-0.99, 10),
    "discard_mistakes": (0, 1),
    "haste_mistakes": (0, 1),
    "bet_mistakes": (0, 1),
}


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
        figures = {k: real_number(k, getattr(self, k), *span) for k, span in ASSUMED.items()}
        set_fields(self, figures | {"watches": switch("watches", self.watches)})
