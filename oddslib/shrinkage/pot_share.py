"""Each Shrinkage player's share of the pot."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Self

import numpy as np

from oddslib._ext.shrinkage.equity import known_shares, sample_pots
from oddslib.analysis.declaration import analysis
from oddslib.analysis.jobs import Answer, Job
from oddslib.cards.notation import (
    Cards,
    CardsLike,
    card_text,
    check_disjoint,
    parse_board,
    parse_cards,
)
from oddslib.cards.ranges import RangeLike
from oddslib.errors import InputError, about, choice, counted, is_list, listed, quoted
from oddslib.montecarlo.chunks import Chunk, Tally
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.options import METHODS, Progress, Run, Seed, Stop, Threads
from oddslib.odds.shares import Shares
from oddslib.options import Option
from oddslib.shrinkage import results
from oddslib.shrinkage.batch_means import Means, tally_of
from oddslib.shrinkage.discards import Method, Precision
from oddslib.shrinkage.opponents import Opponent, dealer_for, dealing_problem, read_opponent
from oddslib.shrinkage.spots import checked_players, still_held

DEFAULT_TRIALS = 500_000
_SEVERAL_CARDS = re.compile(r"(\w[cdhs]){2}\w\w", re.IGNORECASE)
# By the size of the board: a hand before that street's discard, and after it.
_HAND_SIZES = {0: (5, 4), 3: (4, 3), 4: (3, 2), 5: (2,)}


@dataclass(frozen=True)
class EquityPlan:
    """A checked spot and the way to its equities. It is also the kernel that finds them."""

    seats: Sequence[Cards | Opponent]
    board: Cards
    dead: Cards
    # None for an exact answer.
    stop: Stop | None
    chunk_range = (10_000, 25_000)

    @classmethod
    def checked(
        cls,
        hands: Any,
        board: CardsLike,
        dead: CardsLike,
        method: str,
        trials: int | None,
        precision: float | None,
    ) -> Self:
        if not is_list(hands):
            raise InputError(f"Give the hands as a list, not {quoted(hands)}.", argument="hands")
        if len(hands) == 1:
            raise InputError(
                "Equity needs 2 to 8 players, not 1. Add 'skilled' for an unknown opponent.",
                argument="hands",
            )
        checked_players(len(hands), "hands")
        shown, out = parse_board(board), parse_cards(dead, "the dead cards")
        names = [f"player {number}'s hand" for number in range(1, len(hands) + 1)]
        with about("hands"):
            given = {n: _read_seat(h, n, shown, out) for n, h in zip(names, hands, strict=True)}
        held = {name: seat for name, seat in given.items() if not isinstance(seat, Opponent)}
        check_disjoint(held | {"the board": shown, "the dead cards": out})
        gone = sum(held.values(), out)
        with about("hands"):
            seats = [
                seat.without(gone + shown) if isinstance(seat, Opponent) else seat
                for seat in given.values()
            ]
        unknown = [seat for seat in seats if isinstance(seat, Opponent)]
        if problem := dealing_problem(unknown, shown, gone):
            raise InputError(problem, argument="hands")
        method = choice("method", method, METHODS)
        if method == "exact" and unknown:
            raise InputError(
                "There is no exact answer unless every hand is known. Leave out the method to "
                "sample.",
                argument="method",
            )
        stop = Stop.checked("trials", trials, precision, DEFAULT_TRIALS)
        return cls(seats, shown, out, stop if unknown or method == "sample" else None)

    def shares(self, executor: Executor) -> Shares:
        if self.stop:
            return _sampled_shares(*executor.sample("deals", self, self.stop))
        *sums, boards = executor.total_of_parts("boards", self, self._parts).T
        return Shares.exact((sums / boards).clip(0, 1), boards)

    @property
    def _parts(self) -> int:
        return 1 if self.board else 16

    def __call__(self, chunk: Chunk) -> Tally:
        dealer = dealer_for(self.seats, len(self.seats))
        if self.stop:
            return tally_of(sample_pots(dealer, self.board, self.dead, chunk.seed, chunk.size))
        return known_shares(dealer, self.board, self.dead, chunk.index, self._parts)

    def worst_stderr(self, tally: Tally, count: int) -> float:
        return float(_sampled_shares(tally, count).equity.stderr.max())


def _sampled_shares(tally: Tally, trials: int) -> Shares:
    means = Means.of(tally)
    columns = np.arange(len(means.value)).reshape(3, -1)
    return Shares(means.shares(columns), np.full(columns.shape[1], trials), "sample")


def _cards_or_opponent(hand: Any, name: str) -> Cards | Opponent:
    try:
        return parse_cards(hand, name)
    except InputError:
        # More than two cards in a row are a hand with a slip in it, and not a range.
        if is_list(hand) or _SEVERAL_CARDS.match(str(hand)):
            raise
    return read_opponent(hand)


def _read_seat(hand: Any, name: str, board: Cards, dead: Cards) -> Cards | Opponent:
    seat, sizes = _cards_or_opponent(hand, name), _HAND_SIZES[len(board)]
    if isinstance(seat, Opponent):
        if seat.way == "range" and 2 not in sizes:
            raise InputError(
                f"The range {quoted(seat.name)} is of two cards, which are held only from the "
                "turn on. Before that, give a share of the starting hands, such as 'skilled 20%'."
            )
        return seat
    seat = still_held(seat, board, dead)
    if len(seat) not in sizes:
        raise InputError(
            f"With {counted(len(board), 'board card')} a hand has {listed(sizes)} cards, but "
            f"{name} {card_text(seat)!r} has {len(seat)}."
            + " Name the cards that were thrown in dead."
            * (sizes[0] < len(seat) <= 5)
        )
    return seat


@analysis(
    command="shrinkage-equity",
    subject="Discards",
    games="Shrinkage",
    examples=[
        "AsKd7h4c2s QhQc9d8d3c",
        "AsKd7h QhQc9d8d --board Kh8h7d --dead 2s4c3c",
        "KsQd skilled skilled --board Kh8h7d2c --dead 3c",
        "KsQd 'skilled 20%' greedy QQ+ --board Kh8h7d2c",
    ],
    results=results.SHRINKAGE_EQUITY,
)
def shrinkage_equity(
    hands: Annotated[
        Sequence[RangeLike],
        Option(
            "For each of 2 to 8 players, the cards that they hold before or after a discard. An "
            "unknown hand is 'skilled' or 'greedy', perhaps with a share as in 'skilled 20%', or "
            "'random' for any two cards, or from the turn on a range of two cards.",
            many=True,
            ranges=True,
        ),
    ],
    *,
    board: Annotated[
        CardsLike, Option("The board so far, in the order dealt: none, or 3, 4 or 5 cards.")
    ] = "",
    dead: Annotated[CardsLike, Option("Earlier discards, and other cards out of the deck.")] = "",
    method: Method = "auto",
    trials: Annotated[
        int | None, Option("How many deals to sample, if sampling. Default: 500,000.")
    ] = None,
    precision: Precision = None,
    seed: Seed = None,
    threads: Threads = None,
    progress: Progress = None,
) -> Job:
    """How much of the pot each Shrinkage hand is worth, against known or unknown hands.

    A known hand makes its remaining discards by the solved policy for the table's size, seeing
    neither the others' cards nor the cards to come. A skilled or greedy player is dealt five cards
    and makes every discard in that way, on this flop and turn. The answer is exact if every hand is
    known.

    Returns
    -------
    DataFrame
        One row per player, as from `equity`.

    Examples
    --------
    >>> result = shrinkage_equity(["AsAd7h", "KhQh2c"], board="Ah9h3c4d")
    >>> result["equity"].round(4).tolist()
    [0.8571, 0.1429]
    >>> hands = ["KsQd", "skilled", "skilled", "skilled"]
    >>> result = shrinkage_equity(hands, board="Kh8h7d2c", dead="3c", trials=100_000, seed=1)
    >>> round(float(result["equity"][0]), 2)
    0.25
    """
    plan = EquityPlan.checked(hands, board, dead, method, trials, precision)
    run = Run.checked(seed, threads, progress)
    labels = [s.name if isinstance(s, Opponent) else card_text(s) for s in plan.seats]

    def answer(executor: Executor) -> Answer:
        return Answer({"hand": labels, **plan.shares(executor).columns()}, results.SHRINKAGE_EQUITY)

    return Job(answer, run)
