"""The arguments that describe a table, which the analyses of the drinking games share."""

from collections.abc import Sequence
from typing import Annotated, TypeAlias

from oddslib._ext.drinking.tactics import TARGETS
from oddslib.drinking.drinkers import Drinker
from oddslib.drinking.habits import Habit
from oddslib.drinking.seating import per_seat
from oddslib.drinking.tactics import TacticsLike
from oddslib.drinking.tolerances import Tolerance
from oddslib.options import Option
from oddslib.strategies.registry import StrategyLike

_Numbers: TypeAlias = float | Sequence[float]
_Words: TypeAlias = str | Sequence[str] | None
_Habits: TypeAlias = Habit | Sequence[Habit]

Players = Annotated[
    int | Sequence[Drinker] | None,
    Option("How many play, from 2 to 10; in Python also a list of Drinker. Default: 4.", float),
]
Beers = Annotated[_Numbers | None, per_seat("Cans brought (default 6).")]
Strategies = Annotated[
    StrategyLike | Sequence[StrategyLike] | None, per_seat("How they play (default tight).", str)
]
Tolerances = Annotated[
    Tolerance | Sequence[Tolerance],
    per_seat(
        "The most that they will drink: 18, 12-24, 18+-4 or none (default). It is in shots, "
        "unless it ends in cans, drinks, units, oz or ml.",
        str,
    ),
]
AssignShares = Annotated[
    _Numbers | None, per_seat("The share of winnings that they assign (default 0.5).")
]
Targets = Annotated[_Words, per_seat("Who gets the shots (default spread).", str, TARGETS)]
SeatTactics = Annotated[
    TacticsLike | Sequence[TacticsLike],
    per_seat("Rules that react to the game, such as sit_out=10,give_up=-15, or none.", str),
]
BetMistakes = Annotated[
    _Numbers | None,
    per_seat("Assumed chance of a random action, for each standard drink (default 0)."),
]
Assign = Annotated[_Habits, per_seat("Your own assigning, as module:function.", str)]
Decline = Annotated[_Habits, per_seat("Your own declining, as module:function.", str)]
Withdraw = Annotated[_Habits, per_seat("Your own withdrawing, as module:function.", str)]
Names = Annotated[_Words, per_seat("What to call them.", str)]

Bet = Annotated[int, Option("The least bet, in shots. Fixed limit doubles it on the turn.", float)]
CanOz = Annotated[_Numbers, per_seat("A can's size, in US fluid ounces.")]
CanMl = Annotated[_Numbers | None, per_seat("A can's size in millilitres, in place of can_oz.")]
ShotOz = Annotated[float, Option("A shot's size, in US fluid ounces.", float)]
ShotMl = Annotated[
    float | None, Option("A shot's size in millilitres, in place of shot_oz.", float)
]
Strengths = Annotated[_Numbers, per_seat("The beer's strength, as a share of its volume.")]
RoundShot = Annotated[bool, Option("Whether all drink a shot before each hand.", bool)]
WinnerShot = Annotated[bool, Option("Whether a pot's winner drinks a shot.", bool)]
Threshold = Annotated[float, Option("The US standard drinks that over_threshold refers to.", float)]
MinutesPerHand = Annotated[float, Option("How long a hand is taken to last.", float)]
