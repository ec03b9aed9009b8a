"""Whether a bet pays, given the part of the opponent's range that calls it."""

from collections.abc import Sequence
from typing import Annotated, Any, NamedTuple

import numpy as np

from oddslib.analysis.declaration import analysis
from oddslib.analysis.jobs import Answer, Job
from oddslib.cards.class_filter import class_weights, names_classes
from oddslib.cards.combos import COMBO_MASKS
from oddslib.cards.notation import parse_cards
from oddslib.cards.ranges import RangeLike, combo_weights, named_ranges
from oddslib.errors import InputError, about, positive_number, real_number
from oddslib.montecarlo.chunks import kernel_seed
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.intervals import Estimate, Floats
from oddslib.montecarlo.options import Progress, Run, Seed, Threads
from oddslib.odds import results
from oddslib.odds.methods import Method, Precision, Request, Trials
from oddslib.odds.pot_share import DEFAULT_TRIALS, SharesPlan
from oddslib.odds.spots import Board, Dead, Spot
from oddslib.options import Option

_MOST_CHIPS = 1e15


class _Part(NamedTuple):
    """The hands that call, or those that fold: their chance, and the equity against them."""

    chance: float
    plan: SharesPlan | None

    def equity(self, executor: Executor, name: str, number: int) -> tuple[Estimate, bool]:
        """The bettor's equity, and whether it was sampled. Each part has its own deals."""
        if self.plan is None:
            return _known(0), False
        shares = self.plan.shares(executor, name, kernel_seed(executor.run.seed, number))
        return shares.equity.taken(slice(1)), shares.method == "sample"


def _known(value: float) -> Estimate:
    return Estimate.exact(np.array([value], float))


def _split(spot: Spot, calling_share: Floats, request: Request) -> list[_Part]:
    """The calling part and the folding part, from the share of each opposing combo that calls."""
    bettor, opponent = spot.seats
    apart = COMBO_MASKS[bettor.combos, None] & COMBO_MASKS[opponent.combos] == 0
    unblocked = (bettor.weights[:, None] * apart).sum(axis=0)
    weights = [opponent.weights * share for share in (calling_share, 1 - calling_share)]
    masses = [float((each * unblocked).sum()) for each in weights]
    if not sum(masses):
        raise spot.no_deal()
    return [
        _Part(mass / sum(masses), SharesPlan.checked(spot.with_weights(1, each), request))
        if mass
        else _Part(0, None)
        for mass, each in zip(masses, weights, strict=True)
    ]


def _calling_share(hands: Any, spot: Spot, calls: Any) -> Floats:
    combos = spot.seats[1].combos
    if names_classes(calls):
        return class_weights(calls, spot.board)[combos]
    whole = combo_weights(list(named_ranges(hands))[1])[combos]
    return np.minimum(combo_weights(calls)[combos], whole) / whole


def _betting_columns(pot: float, bet: float, folds: float, equity: Estimate) -> dict[str, Any]:
    when_called = equity.scaled(pot + 2 * bet).shifted(-bet)
    value = when_called.scaled(1 - folds).shifted(folds * pot)
    loss = np.maximum(-when_called.value, 0)
    # A bet that may lose when it is called needs some folds, even if the estimate says none.
    needed_stderr = when_called.stderr * pot / (pot + loss) ** 2 * (when_called.low < 0)
    return {
        "fold_equity": [folds],
        "equity_called": equity.value,
        "folds_needed": loss / (pot + loss),
        **value.columns("bet_value"),
        "equity_called_stderr": equity.stderr,
        "folds_needed_stderr": needed_stderr,
    }


def _checking_columns(
    pot: float, bet: float, folds: float, called: Estimate, folded: Estimate
) -> dict[str, Any]:
    calls = 1 - folds
    check = pot * (calls * called.value + folds * folded.value)
    gain = calls * bet * (2 * called.value - 1) + folds * pot * (1 - folded.value)
    return {
        "check_value": check,
        "gain": gain,
        "check_value_stderr": pot * np.hypot(calls * called.stderr, folds * folded.stderr),
        "gain_stderr": np.hypot(2 * calls * bet * called.stderr, folds * pot * folded.stderr),
    }


@analysis(
    command="bet",
    subject="Odds",
    games="hold'em",
    examples=[
        "100 75 --hands AhQh 25% --calls 'top pair+, flush draw' --board Kh8h7d",
        "100 50 --fold-equity 0.3 --equity 0.2",
        "100 50",
    ],
    results=results.BET_VALUE,
)
def bet_value(
    pot: Annotated[float, Option("The pot before the bet.")],
    bet: Annotated[float, Option("The amount to bet.")],
    *,
    hands: Annotated[
        Sequence[RangeLike] | None,
        Option("Your hand or range, and then the opponent's whole range.", many=True, ranges=True),
    ] = None,
    calls: Annotated[
        RangeLike,
        Option(
            "The part that calls: a range, or hand classes such as 'top pair+, flush draw'.",
            ranges=True,
        ),
    ] = None,
    board: Board = "",
    dead: Dead = "",
    fold_equity: Annotated[
        float | None, Option("In place of hands: the chance of a fold, from 0 to 1.")
    ] = None,
    equity: Annotated[
        float | None, Option("In place of hands: your equity when called. Default: 0.")
    ] = None,
    method: Method = "auto",
    trials: Trials = None,
    precision: Precision = None,
    seed: Seed = None,
    threads: Threads = None,
    progress: Progress = None,
) -> Job:
    """The value of a bet against one opponent, and how often they must fold for it to pay.

    The opponent calls or folds, and there is no more betting. Your own cards block the opponent's
    combos, so they change the chance of a fold as well as the equity. A combo calls with the
    smaller of its weights in the whole range and in `calls`. The trials and the precision apply to
    each of the two equities, against the hands that call and against those that fold.

    Returns
    -------
    DataFrame
        One row. `fold_equity` is the chance that the opponent folds, and `equity_called` is your
        equity otherwise. `bet_value` is the chips that you expect to win from here, where giving up
        is 0, and `folds_needed` is the chance of a fold at which it is 0. Given `hands`, there is
        also `check_value`, your share of the pot with no bet, and the `gain` of betting over that.

    Examples
    --------
    >>> result = bet_value(100, 75, hands=["AhQh", "25%"], calls="top pair+", board="Kh8h7d")
    >>> result[["fold_equity", "equity_called", "bet_value", "gain"]].round(2)
       fold_equity  equity_called  bet_value  gain
    0         0.69           0.41      77.27  13.4
    >>> bet_value(100, 50)["folds_needed"].round(3).item()
    0.333
    """
    pot, bet = (
        real_number(name, positive_number(name, chips), 0, _MOST_CHIPS)
        for name, chips in (("pot", pot), ("bet", bet))
    )
    request = Request.checked(method, trials, precision, DEFAULT_TRIALS)
    run = Run.checked(seed, threads, progress)
    stakes = {"pot": [pot], "bet": [bet]}
    if hands is None:
        if calls is not None or parse_cards(board, "the board") or parse_cards(dead, "dead"):
            raise InputError("calls, a board and dead cards need hands to go with them.")
        share = _known(0 if equity is None else real_number("equity", equity, 0, 1))
        folds = 0 if fold_equity is None else real_number("fold_equity", fold_equity, 0, 1)
        columns = _betting_columns(pot, bet, folds, share)
        if fold_equity is None:
            columns = {name: columns[name] for name in ("equity_called", "folds_needed")}
        shape = results.BET_VALUE["price" if fold_equity is None else "value"]
        columns = {**stakes, **columns, "method": "exact"}
        return Job(lambda _: Answer(columns, shape), run)

    if fold_equity is not None or equity is not None:
        raise InputError("Give hands, or fold_equity and equity, but not both.")
    spot = Spot.read(hands, board, dead)
    if len(spot.seats) != 2:
        raise InputError(
            f"Give two hands, yours and one opponent's, not {len(spot.seats)}.", argument="hands"
        )
    with about("calls"):
        if calls is None:
            raise InputError("Say which hands call, as in calls='top pair+, flush draw'.")
        calling_share = _calling_share(hands, spot, calls)
    calling, folding = _split(spot, calling_share, request)

    def answer(executor: Executor) -> Answer:
        called, sampled = calling.equity(executor, "called", 0)
        folded, also_sampled = folding.equity(executor, "folded", 1)
        columns = _betting_columns(pot, bet, folding.chance, called)
        if not calling.chance:
            columns["equity_called"] = columns["equity_called_stderr"] = [np.nan]
        columns |= _checking_columns(pot, bet, folding.chance, called, folded)
        how = "sample" if sampled or also_sampled else "exact"
        return Answer({**stakes, **columns, "method": how}, results.BET_VALUE["value"])

    return Job(answer, run)
