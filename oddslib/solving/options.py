"""The arguments that the solver's analyses share."""

from collections.abc import Sequence
from typing import Annotated, Any

from oddslib.cards.notation import CardsLike
from oddslib.cards.ranges import RangeLike
from oddslib.options import Option

BREAKDOWNS = ("action", "class", "hand", "combo", "range", "equity", "player", "card")

Ranges = Annotated[
    Sequence[RangeLike] | None,
    Option(
        "Two ranges, of which the first acts first. On the turn or river, skilled stands for the "
        "pairs that Shrinkage's discard policy holds. Default: those that the play implies.",
        many=True,
        ranges=True,
        by_place=True,
    ),
]
Board = Annotated[CardsLike, Option("Three, four or five cards. Required without play.")]
Pot = Annotated[float | None, Option("The chips in the pot. Required without play.", float)]
Stack = Annotated[
    float | None, Option("The chips that the shorter stack has. Required without play.", float)
]
TwoRanges = Annotated[
    Sequence[RangeLike],
    Option("Two ranges, of which the first acts first.", many=True, ranges=True),
]
RequiredPot = Annotated[float | None, Option("The chips in the pot. Required.", float)]
RequiredStack = Annotated[
    float | None, Option("The chips that the shorter stack has. Required.", float)
]
Bets = Annotated[
    Any,
    Option(
        "Bet sizes: shares of the pot such as 0.33 or 33%, all-in, geometric, or none. For each "
        "street or player its own, give a dict, or name them: first none second flop 0.33 turn "
        "0.75 river 0.75 all-in. Default: 33% and 75% on the flop, and 75% later.",
        many=True,
    ),
]
Raises = Annotated[
    Any,
    Option(
        "Raise sizes, as for bets, in shares of the pot after a call or as multiples of the bet, "
        "such as 3x. Default: normal, which is 60%, or all-in if that takes over half of the "
        "stack.",
        many=True,
    ),
]
Reraises = Annotated[
    Any,
    Option("Sizes for raising a raise. Default: raises if that is given, else all-in.", many=True),
]
Donks = Annotated[
    Any,
    Option(
        "The first player's bet sizes after calling the last street's final bet. Default: their "
        "bets.",
        many=True,
    ),
]
MaxRaises = Annotated[
    int | None,
    Option("The most raises in a round. Default: 3 in fixed limit, and otherwise no cap.", float),
]
AllInAt = Annotated[
    float | None,
    Option(
        "Make a size all-in if it takes this share of the stack that is left, such as 0.7. "
        "Default: never.",
        float,
    ),
]
Bet = Annotated[
    float | None,
    Option(
        "In fixed limit, the bet on the flop, which doubles later. Otherwise the least bet, which "
        "is one chip unless given. It is also the big blind, for a line with sizes such as 2.5bb.",
        float,
    ),
]
Locks = Annotated[
    Any,
    Option(
        "Decisions to fix, each a line and the hands for its actions: "
        "'check, bet 100: call=top pair+; fold=rest'. A frequency leaves the hands to the solver: "
        "'bet: fold=0.6'. In Python it may be a dict of dicts.",
        many=True,
    ),
]
Players = Annotated[
    int, Option("How many were dealt in, for the play or for a skilled range's policy.", float)
]
Target = Annotated[float, Option("Stop at this exploitability, as a share of the pot.", float)]
MaxIterations = Annotated[int, Option("Stop here, with a warning, if short of the target.", float)]
MaxMemory = Annotated[
    float | None,
    Option("Refuse a tree that needs more gigabytes. Default: 80% of the machine's.", float),
]
Line = Annotated[str, Option("The play to follow first, such as 'check, bet 100, call, 3c'.")]
By = Annotated[
    str,
    Option(
        "Show the strategy of the player to act in total, by class of hand, by starting hand or by "
        "combo. Or show both ranges: by combo (range), by starting hand (equity) or in total "
        "(player). Or show each next card.",
        choices=BREAKDOWNS,
    ),
]
