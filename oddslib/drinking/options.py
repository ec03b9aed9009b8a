"""The arguments that describe a table, which the analyses of the drinking games share."""

from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Any, TypeAlias, TypedDict, Union

from oddslib._ext.drinking.tactics import TARGETS
from oddslib.drinking.habits import Habit
from oddslib.drinking.people import Drinker, Shrinker
from oddslib.drinking.tactics import TacticsLike
from oddslib.drinking.tolerances import USUAL, Tolerance, typed_tolerances
from oddslib.engine.rules import Limit
from oddslib.errors import PathLike
from oddslib.options import Option
from oddslib.strategies.registry import StrategyLike

if TYPE_CHECKING:
    import pandas as pd

# A file, a DataFrame, or a list of cells for each heading.
Sheet: TypeAlias = Union[PathLike, Mapping[str, Sequence[Any]], "pd.DataFrame"]
Numbers: TypeAlias = float | Sequence[float] | None
_Words: TypeAlias = str | Sequence[str] | None
_Habits: TypeAlias = Habit | Sequence[Habit]


def per_seat(help: str, choices: Collection[str] = ()) -> Option:
    return Option(f"{help} One value, or one per seat.", many=True, or_one=True, choices=choices)


def _players(most: int, kind: str) -> Option:
    return Option(
        f"How many play, from 2 to {most}, or a CSV or .xlsx sheet with a row for each; in Python "
        f"also a DataFrame or a list of {kind}. Default: 4."
    )


Players = Annotated[int | Sequence[Drinker] | Sheet | None, _players(10, "Drinker")]
Shrinkers = Annotated[int | Sequence[Shrinker] | Sheet | None, _players(8, "Shrinker")]


class People(TypedDict, total=False):
    """The keywords of both games."""

    name: Annotated[_Words, per_seat("What to call them.")]
    strategy: Annotated[
        StrategyLike | Sequence[StrategyLike] | None, per_seat("How they play (default expert).")
    ]
    bet_mistakes: Annotated[
        Numbers, per_seat("Assumed chance of a random action, for each standard drink (default 0).")
    ]
    tolerance: Annotated[
        Tolerance | Sequence[Tolerance],
        Option(
            "The most that they will drink, such as 4 cans, 2-3 drinks or 18+-4 shots, or none for "
            "no limit. Other units are oz, ml and UK units, and a bare number is in shots. One "
            "value, or one per seat. The usual limit is their own, or else 3+-1 drinks.",
            str,
            many=True,
            or_one=True,
            typed=typed_tolerances,
        ),
    ]
    abv: Annotated[Numbers, per_seat("The beer's strength, as a share of its volume.")]
    can_oz: Annotated[Numbers, per_seat("A can's size, in US fluid ounces (default 12).")]
    can_ml: Annotated[Numbers, per_seat("A can's size in millilitres, in place of can_oz.")]
    limit: Limit


class BarTable(People, total=False):
    beers: Annotated[Numbers, per_seat("Cans brought (default 6).")]
    stack: Annotated[Numbers, per_seat("Shots in front of them, in place of beers.")]
    drunk: Annotated[Numbers, per_seat("Shots that they have drunk so far (default 0).")]
    assign_share: Annotated[
        Numbers, per_seat("The share of winnings that they assign (default 0.5).")
    ]
    target: Annotated[_Words, per_seat("Who gets the shots (default spread).", TARGETS)]
    tactics: Annotated[
        TacticsLike | Sequence[TacticsLike],
        per_seat("Rules that react to the game, such as sit_out=10,give_up=-15, or none."),
    ]
    assign: Annotated[_Habits, per_seat("Your own assigning, as module:function.")]
    decline: Annotated[_Habits, per_seat("Your own declining, as module:function.")]
    withdraw: Annotated[_Habits, per_seat("Your own withdrawing, as module:function.")]
    shot_oz: Annotated[float | None, Option("A shot's size, in US fluid ounces (default 1).")]
    shot_ml: Annotated[float | None, Option("A shot's size in millilitres, in place of shot_oz.")]
    bet: Annotated[int, Option("The least bet, in shots. Fixed limit doubles it on the turn.")]
    round_shot: Annotated[bool, Option("Whether all drink a shot before each hand.")]
    winner_shot: Annotated[bool, Option("Whether a pot's winner drinks a shot.")]
    button: Annotated[
        int | str | None,
        Option("Who has the button now: a seat from 0, or a name. Default: drawn by lot."),
    ]
    carried: Annotated[int, Option("Shots that are waiting for the next pot.")]
    threshold: Annotated[float, Option("The US standard drinks that over_threshold refers to.")]
    minutes_per_hand: Annotated[float, Option("How long a hand is taken to last.")]


class ShrinkTable(People, total=False):
    reaction: Annotated[Numbers, per_seat("Assumed sober median time to discard (default 1.5 s).")]
    reaction_spread: Annotated[
        Numbers, per_seat("Assumed standard deviation of its log (default 0.25).")
    ]
    slowdown: Annotated[
        Numbers, per_seat("Assumed slowing for each standard drink (default 0.03).")
    ]
    discard_mistakes: Annotated[
        Numbers, per_seat("Assumed chance of a random discard, by the standard drink (0.03).")
    ]
    haste_mistakes: Annotated[
        Numbers, per_seat("Assumed chance of a random discard made in no time (default 0.2).")
    ]
    watches: Annotated[
        bool | Sequence[bool] | None,
        per_seat("Whether they allow for the face-up cards (default yes)."),
    ]


# Any other keyword is None unless it is given.
DEFAULTS: dict[str, Any] = {
    "tolerance": USUAL,
    "limit": "fixed",
    "abv": 0.05,
    "bet": 1,
    "round_shot": True,
    "winner_shot": True,
    "carried": 0,
    "threshold": 4,
    "minutes_per_hand": 2,
}
