"""Whether a call pays, in hold'em, Omaha or Shrinkage."""

from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np

from oddslib.analysis.declaration import analysis
from oddslib.analysis.jobs import Answer, Job
from oddslib.cards.notation import cards_in, parse_cards
from oddslib.cards.ranges import RangeLike
from oddslib.cards.showdowns import FOR_OMAHA, HOLDEM, SHOWDOWNS
from oddslib.errors import InputError, choice, is_list, positive_number, real_number
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.intervals import Estimate
from oddslib.montecarlo.options import Progress, Run, Seed, Threads
from oddslib.odds import results
from oddslib.odds.games import read_spot
from oddslib.odds.methods import Method, Precision, Request, Trials
from oddslib.odds.pot_share import DEFAULT_TRIALS, SharesPlan
from oddslib.odds.spots import Board, Dead
from oddslib.options import Option
from oddslib.shrinkage.pot_share import EquityPlan

_GAMES = ("auto", *SHOWDOWNS, "shrinkage")


@analysis(
    command="pot-odds",
    subject="Odds",
    games="hold'em, Omaha and Shrinkage",
    examples=[
        "100 50",
        "100 50 --hands AsKs 'TT+,AQs+' --board Qs7s2d",
        "100 50 --equity 0.3",
        "100 50 --hands KsQd skilled skilled --board Kh8h7d2c",
    ],
    results=results.POT_ODDS,
)
def pot_odds(
    pot: Annotated[float, Option("The pot, not counting the bet to call.")],
    bet: Annotated[float, Option("The amount to call.")],
    *,
    equity: Annotated[float | None, Option("Your equity, from 0 to 1, if known.")] = None,
    hands: Annotated[
        Sequence[RangeLike] | None,
        Option(
            "Your hand and then the opponents', to compute the equity from.", many=True, ranges=True
        ),
    ] = None,
    board: Board = "",
    dead: Dead = "",
    game: Annotated[
        str,
        Option(
            "The game that the hands are from. 'auto' is Shrinkage if one is 'skilled' or has more "
            "than two cards, and otherwise hold'em.",
            choices=_GAMES,
        ),
    ] = "auto",
    method: Method = "auto",
    trials: Trials = None,
    precision: Precision = None,
    seed: Seed = None,
    threads: Threads = None,
    progress: Progress = None,
) -> Job:
    """The equity needed to call a bet, and the value of calling.

    The value assumes no more betting, as when the call is all-in. Hands are as in `equity` for
    hold'em and Omaha, and as in `shrinkage_equity` for Shrinkage.

    Returns
    -------
    DataFrame
        One row, with `equity_needed`. Given `equity` or `hands`, it also has `equity` and
        `call_value`, the chips that calling gains over folding, with its error and interval.

    Examples
    --------
    >>> pot_odds(100, 50, equity=0.3)[["equity_needed", "call_value"]]
       equity_needed  call_value
    0           0.25        10.0
    """
    pot = real_number("pot", pot, 0, 1e15)
    bet = real_number("bet", positive_number("bet", bet), 0, 1e15)
    request = Request.checked(method, trials, precision, DEFAULT_TRIALS)
    run = Run.checked(seed, threads, progress)
    game = choice("game", game, _GAMES)
    final_pot = pot + 2 * bet
    columns = {"pot": [pot], "bet": [bet], "equity_needed": [bet / final_pot]}

    def valued(share: Estimate, how: str, **more: int) -> Answer:
        value = share.scaled(final_pot).shifted(-bet)
        return Answer(
            {
                **columns,
                "equity": share.value,
                **value.columns("call_value"),
                "method": how,
                "equity_stderr": share.stderr,
                **more,
            },
            results.POT_ODDS["value"],
        )

    if hands is not None:
        if equity is not None:
            raise InputError("Give equity or hands, not both.", argument="equity")
        plan = _plan(hands, board, dead, game, request, (method, trials, precision))

        def answer(executor: Executor) -> Answer:
            shares = plan.shares(executor)
            return valued(shares.equity.taken(slice(1)), shares.method, opponents=len(hands) - 1)

        return Job(answer, run)
    if parse_cards(board, "the board") or parse_cards(dead, "the dead cards"):
        raise InputError("A board or dead cards need hands to go with them.", argument="hands")
    if equity is None:
        price = Answer(columns | {"method": "exact"}, results.POT_ODDS["price"])
        return Job(lambda _: price, run)
    known = Estimate.exact(np.array([real_number("equity", equity, 0, 1)]))
    return Job(lambda _: valued(known, "exact"), run)


def _plan(
    hands: Any, board: Board, dead: Dead, game: str, request: Request, effort: tuple[Any, Any, Any]
) -> SharesPlan | EquityPlan:
    """Hold'em is tried first, as "AsKs QdQc" is also a range of two combos."""
    if game == "shrinkage":
        return EquityPlan.checked(hands, board, dead, *effort)
    try:
        spot = read_spot(hands, board, dead, SHOWDOWNS.get(game, HOLDEM))
    except InputError:
        if game != "auto" or not is_list(hands) or not any(map(_is_of_shrinkage, hands)):
            raise
    else:
        return SharesPlan.checked(spot, request)
    try:
        return EquityPlan.checked(hands, board, dead, *effort)
    except InputError as error:
        if any(4 <= len(cards_in(hand)) <= 6 for hand in hands):
            error.args = (f"{error} The hands were read as Shrinkage. {FOR_OMAHA}",)
        raise


def _is_of_shrinkage(hand: object) -> bool:
    return (
        str(hand).strip().lower().startswith(("skilled", "greedy")) or 3 <= len(cards_in(hand)) <= 5
    )
