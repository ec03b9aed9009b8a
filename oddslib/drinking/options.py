"""The arguments that describe a table, which the analyses of the drinking games share."""

from collections.abc import Collection, Sequence
from typing import Annotated, Any, TypeAlias, TypedDict

from oddslib._ext.drinking.tactics import TARGETS
from oddslib.drinking.drinkers import Drinker
from oddslib.drinking.friends import Sheet
from oddslib.drinking.habits import Habit
from oddslib.drinking.people import USUAL_OZ
from oddslib.drinking.tactics import TacticsLike
from oddslib.drinking.tolerances import USUAL_LIMIT, Tolerance, typed_tolerances
from oddslib.engine.rules import Limit
from oddslib.options import Option
from oddslib.strategies.registry import StrategyLike

Numbers: TypeAlias = float | Sequence[float] | None
_Words: TypeAlias = str | Sequence[str] | None
_Habits: TypeAlias = Habit | Sequence[Habit]


def per_seat(help: str, choices: Collection[str] = ()) -> Option:
    return Option(f"{help} One value, or one per seat.", many=True, or_one=True, choices=choices)


def players_option(most: int, kind: str) -> Option:
    return Option(
        f"How many play, from 2 to {most}, or a CSV or .xlsx sheet with a row for each; in Python "
        f"also a DataFrame or a list of {kind}. Default: 4."
    )


Players = Annotated[int | Sequence[Drinker] | Sheet | None, players_option(10, "Drinker")]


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
            "value, or one per seat.",
            str,
            many=True,
            or_one=True,
            typed=typed_tolerances,
        ),
    ]
    abv: Annotated[Numbers, per_seat("The beer's strength, as a share of its volume.")]
    can_oz: Annotated[Numbers, per_seat("A can's size, in US fluid ounces.")]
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
    shot_oz: Annotated[float, Option("A shot's size, in US fluid ounces.")]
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


# Any other keyword is None unless it is given.
DEFAULTS: dict[str, Any] = {
    "tolerance": USUAL_LIMIT,
    "limit": "fixed",
    "abv": 0.05,
    "can_oz": USUAL_OZ["can"],
    "shot_oz": USUAL_OZ["shot"],
    "bet": 1,
    "round_shot": True,
    "winner_shot": True,
    "carried": 0,
    "threshold": 4,
    "minutes_per_hand": 2,
}
