"""The arguments that the solver's analyses share."""

from collections.abc import Sequence
from typing import Annotated, Any, TypedDict

from oddslib.cards.notation import CardsLike
from oddslib.cards.ranges import RangeLike
from oddslib.engine.games import GAMES
from oddslib.engine.rules import Limit, Rake, RakeCap
from oddslib.options import Option, with_defaults
from oddslib.solving.played import USUAL_STRATEGY, Stacks
from oddslib.solving.results import SOLUTION
from oddslib.solving.spots import Betting, read_betting
from oddslib.solving.training import DEFAULT_ITERATIONS, DEFAULT_TARGET, Goal
from oddslib.strategies.registry import StrategyLike
from oddslib.strategies.seating import STRATEGY_FORMS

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
TwoRanges = Annotated[
    Sequence[RangeLike],
    Option("Two ranges, of which the first acts first.", many=True, ranges=True),
]
RequiredPot = Annotated[float | None, Option("The chips in the pot. Required.")]
RequiredStack = Annotated[float | None, Option("The chips that the shorter stack has. Required.")]
Line = Annotated[str, Option("The play to follow first, such as 'check, bet 100, call, 3c'.")]
By = Annotated[
    str,
    Option(
        "Show the strategy of the player to act in total, by class of hand, by starting hand or by "
        "combo. Or show both ranges: by combo (range), by starting hand (equity) or in total "
        "(player). Or show each next card.",
        choices=SOLUTION,
    ),
]


class Solving(TypedDict, total=False):
    """The bets in a tree, and how far it is solved."""

    bets: Annotated[
        Any,
        Option(
            "Bet sizes: shares of the pot such as 0.33 or 33%, all-in, geometric, or none. For "
            "each street or player its own, give a dict, or name them: first none second flop "
            "0.33 turn 0.75 river 0.75 all-in. Default: 33% and 75% on the flop, and 75% later.",
            many=True,
        ),
    ]
    raises: Annotated[
        Any,
        Option(
            "Raise sizes, as for bets, in shares of the pot after a call or as multiples of the "
            "bet, such as 3x. Default: normal, which is 60%, or all-in if that takes over half of "
            "the stack.",
            many=True,
        ),
    ]
    reraises: Annotated[
        Any,
        Option(
            "Sizes for raising a raise. Default: raises if that is given, else all-in.", many=True
        ),
    ]
    donks: Annotated[
        Any,
        Option(
            "The first player's bet sizes after calling the last street's final bet. Default: "
            "their bets.",
            many=True,
        ),
    ]
    max_raises: Annotated[
        int | None,
        Option("The most raises in a round. Default: 3 in fixed limit, and otherwise no cap."),
    ]
    all_in_at: Annotated[
        float | None,
        Option(
            "Make a size all-in if it takes this share of the stack that is left, such as 0.7. "
            "Default: never."
        ),
    ]
    rake: Rake
    rake_cap: RakeCap
    limit: Limit
    bet: Annotated[
        float | None,
        Option(
            "In fixed limit, the bet on the flop, which doubles later. Otherwise the least bet, "
            "which is one chip unless given. It is also the big blind, for a line with sizes such "
            "as 2.5bb."
        ),
    ]
    target: Annotated[float, Option("Stop at this exploitability, as a share of the pot.")]
    max_iterations: Annotated[int, Option("Stop here, with a warning, if short of the target.")]
    max_memory: Annotated[
        float | None,
        Option("Refuse a tree that needs more gigabytes. Default: 80% of the machine's."),
    ]


class _Start(TypedDict, total=False):
    board: Annotated[CardsLike, Option("Three, four or five cards. Required without play.")]
    pot: Annotated[float | None, Option("The chips in the pot. Required without play.")]
    stack: Annotated[
        float | None, Option("The chips that the shorter stack has. Required without play.")
    ]
    locks: Annotated[
        Any,
        Option(
            "Decisions to fix, each a line and the hands for its actions: 'check, bet 100: "
            "call=top pair+; fold=rest'. A frequency leaves the hands to the solver: 'bet: "
            "fold=0.6'. In Python it may be a dict of dicts.",
            many=True,
        ),
    ]
    players: Annotated[
        int | None,
        Option(
            "How many were dealt in, for the play or for a skilled range's policy. Default: 2, or "
            "one for each stack."
        ),
    ]
    play: Annotated[
        str | None,
        Option(
            "The hand up to a flop, turn or river that two players see, as in 'BTN raise 5, BB "
            "call, Ks9h5d'. It gives the ranges, the board, the pot and the stack."
        ),
    ]
    strategy: Annotated[
        StrategyLike, Option(f"The strategy whose ranges the play is read as: {STRATEGY_FORMS}.")
    ]
    stacks: Stacks
    game: Annotated[str, Option("The game of the play.", choices=GAMES)]
    blinds: Annotated[
        Any, Option("The blinds of the play. Default: 1 and 2.", float, many=True, or_one=True)
    ]
    ante: Annotated[float, Option("The ante that every player paid in the play.")]


class OneSpot(_Start, Solving, total=False):
    """With how the spot starts: as it is given, or after some play."""


DEFAULTS = {"rake": 0, "limit": "no", "strategy": USUAL_STRATEGY, "game": "holdem"}
DEFAULTS |= {"ante": 0, "target": DEFAULT_TARGET, "max_iterations": DEFAULT_ITERATIONS}


def read_solving(pot: Any, stack: Any, keywords: Any) -> tuple[Betting, Goal]:
    given = with_defaults(Solving, DEFAULTS, keywords)
    goal = Goal.checked(*map(given.pop, ("target", "max_iterations", "max_memory")))
    return read_betting(pot, stack, **given), goal
