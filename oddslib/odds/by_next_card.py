"""Equity after each turn or river card."""

from collections.abc import Callable
from functools import partial
from typing import Annotated

import numpy as np

from oddslib.analysis.declaration import analysis
from oddslib.analysis.jobs import Answer, Job
from oddslib.cards.notation import CARD_NAMES, CardsLike
from oddslib.cards.showdowns import Game, showdown_of
from oddslib.errors import InputError
from oddslib.montecarlo.chunks import Chunk, Tally
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.intervals import Estimate
from oddslib.montecarlo.options import Progress, Run, Seed, Stop, Threads
from oddslib.odds import exact, results
from oddslib.odds.dealing import plan_dealing
from oddslib.odds.games import AnySpot, HandsOfGame, read_spot
from oddslib.odds.methods import Method, Precision, Request, Trials
from oddslib.odds.sampling import TrialSampler
from oddslib.odds.shares import Shares, occurring
from oddslib.odds.spots import Dead, Spot
from oddslib.options import Option

DEFAULT_TRIALS = 20_000_000
# Enumerating the deals again for each card costs about this many times the spot itself.
_HOLDEM_REPEATS, _OMAHA_REPEATS = 20, 4


def _first_seat(parts: list[tuple[int, Callable[[], Tally]]], chunk: Chunk) -> Tally:
    """The first seat's tally from one part of a card's exact job, in that card's row."""
    card, part = parts[chunk.index]
    return np.outer(np.arange(52) == card, part()[0])


def _enumerated(spot: AnySpot, following: dict[int, AnySpot], executor: Executor) -> Answer:
    parts = [(card, p) for card, after in following.items() for p in exact.plan_exact(after).parts]
    rows = executor.total_of_parts("cards", partial(_first_seat, parts), len(parts))
    occurs = occurring(rows)
    cards = [card for card in following if occurs[card]]
    if not cards:
        raise spot.no_deal()
    mass = rows[cards, :-1].sum(axis=1)
    return _answer(cards, Shares.of_enumeration(rows[cards]), Estimate.exact(mass / mass.sum()))


def _sampled(sampler: TrialSampler, stop: Stop, cards: list[int], executor: Executor) -> Answer:
    tally, trials = executor.sample("cards", sampler, stop)
    shares = sampler.shares(tally[cards])
    return _answer(cards, shares, sampler.chances(tally[cards], shares.trials, trials))


def _answer(cards: list[int], shares: Shares, chance: Estimate) -> Answer:
    equity, variance = shares.equity.value, shares.equity.stderr**2
    change = equity - np.nansum(chance.value * equity)
    now_variance = np.nansum(chance.value**2 * variance)
    if shares.method == "sample":
        now_variance += np.nansum(chance.value * change**2) / shares.trials.sum()
    # The margins keep a split pot from counting through rounding, or through a sample's error.
    lead = equity - 0.5 - 1e-9
    is_out = (lead > 3 * shares.equity.stderr) & (chance.value[lead > 0].sum() <= 0.5)
    return Answer(
        {
            "card": [CARD_NAMES[card] for card in cards],
            "probability": chance.value,
            "out": is_out,
            "change": change,
            **shares.columns(),
            "probability_stderr": chance.stderr,
            "change_stderr": np.sqrt(variance * (1 - 2 * chance.value) + now_variance),
        },
        results.EQUITY_BY_NEXT_CARD,
    )


@analysis(
    command="next",
    subject="Odds",
    games="hold'em and Omaha",
    examples=[
        "9s8s AdAc --board 7s6s2dAh",
        "AsKs 'TT+,AQs+' --board Qs7s2d",
        "KhQhJcTc 9s9d4c3c --board 9h8d2h --game omaha",
    ],
    results=results.EQUITY_BY_NEXT_CARD,
)
def equity_by_next_card(
    hands: HandsOfGame,
    *,
    board: Annotated[CardsLike, Option("The board so far: 3 or 4 cards.")] = "",
    dead: Dead = "",
    game: Game = "holdem",
    method: Method = "auto",
    trials: Trials = None,
    precision: Precision = None,
    seed: Seed = None,
    threads: Threads = None,
    progress: Progress = None,
) -> Job:
    """The first player's equity after each turn or river card, with the outs marked.

    Returns
    -------
    DataFrame
        One row per `card` that can come, with its `probability` (which the ranges' blockers
        change), the columns of `equity`, and the `change` from the equity now. A card is an `out`
        if it gives the player more than half the pot when most cards do not. In a sample, it must
        do so by three standard errors.

    Examples
    --------
    >>> result = equity_by_next_card(["9s8s", "AdAc"], board="7s6s2dAh")
    >>> " ".join(result.query("out")["card"])
    'Ks Qs Js Ts Th Td Tc 5s 5h 5d 5c 4s 3s'
    """
    spot = read_spot(hands, board, dead, showdown_of(game))
    if spot.to_come not in (1, 2):
        raise InputError(f"The next card needs a board of 3 or 4 cards, not {len(spot.board)}.")
    request = Request.checked(method, trials, precision, DEFAULT_TRIALS, rows=47)
    run = Run.checked(seed, threads, progress)
    following = {card: after for card in range(51, -1, -1) if (after := spot.after(card))}
    if request.exact_job(spot, _HOLDEM_REPEATS if isinstance(spot, Spot) else _OMAHA_REPEATS):
        return Job(partial(_enumerated, spot, following), run)
    dealing = plan_dealing(spot, request.trials)
    # A costly deal serves many next cards, which go to different rows.
    sampler = TrialSampler(dealing, "card", boards=16 if dealing.in_clusters else 1)
    return Job(partial(_sampled, sampler, request.stop_for(dealing), list(following)), run)
