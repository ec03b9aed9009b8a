"""Each Shrinkage player's share of the pot."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated, Any, Self

import numpy as np

from oddslib._ext.shrinkage.exact_equity import known_shares
from oddslib._ext.shrinkage.sampled_equity import sample_pots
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
from oddslib.errors import InputError, choice, counted, is_list, listed, quoted, suggestion
from oddslib.montecarlo.chunks import Chunk, Tally
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.intervals import Estimate, chance_estimate, share_estimate
from oddslib.montecarlo.options import METHODS, Progress, Run, Seed, Stop, Threads
from oddslib.odds.shares import Shares
from oddslib.options import Option
from oddslib.shrinkage import results
from oddslib.shrinkage.policies import policy_for
from oddslib.shrinkage.spots import checked_players

DEFAULT_TRIALS = 500_000
# How many cards each kind of unknown player is dealt.
_DEALT = {"skilled": 5, "random": 2}
# By the size of the board: a hand before that street's discard, and after it.
_HAND_SIZES = {0: (5, 4), 3: (4, 3), 4: (3, 2), 5: (2,)}
# The share of a pot that is lost, and of one that is split among 1 to 8 players.
_SPLITS = np.array([0, *(1 / ways for ways in range(1, 9))])


@dataclass(frozen=True)
class EquityPlan:
    """A checked spot and the way to its equities. It is also the kernel that finds them."""

    # Each player's cards, or "skilled" or "random".
    seats: Sequence[Cards | str]
    board: Cards
    dead: Cards
    # None for an exact answer.
    stop: Stop | None
    chunk_range = (10_000, 100_000)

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
        checked_players(len(hands), "hands")
        names = [f"player {number}'s hand" for number in range(1, len(hands) + 1)]
        seats = list(map(_read_seat, hands, names))
        held = {n: seat for n, seat in zip(names, seats, strict=True) if not isinstance(seat, str)}
        shown, out = parse_board(board), parse_cards(dead, "the dead cards")
        check_disjoint(held | {"the board": shown, "the dead cards": out})
        for name, cards in held.items():
            if len(cards) not in _HAND_SIZES[len(shown)]:
                raise InputError(
                    f"With {counted(len(shown), 'board card')} a hand has "
                    f"{listed(_HAND_SIZES[len(shown)])} cards, but {name} {card_text(cards)!r} has "
                    f"{len(cards)}.",
                    argument="hands",
                )
        dealt = sum(_DEALT[seat] if isinstance(seat, str) else len(seat) for seat in seats)
        if dealt + len(out) + 5 > 52:
            raise InputError(
                f"{len(out)} dead cards leave too few for the board and the players.",
                argument="dead",
            )
        method, all_known = choice("method", method, METHODS), len(held) == len(seats)
        if method == "exact" and not all_known:
            raise InputError(
                "There is no exact answer with 'skilled' or 'random' players. Leave out the method "
                "to sample.",
                argument="method",
            )
        stop = Stop.checked("trials", trials, precision, DEFAULT_TRIALS)
        return cls(seats, shown, out, None if all_known and method != "sample" else stop)

    def shares(self, executor: Executor) -> Shares:
        if self.stop:
            return _sampled_shares(*executor.sample("deals", self, self.stop))
        *sums, boards = executor.total_of_parts("boards", self, self._parts).T
        equity, win, tie = (Estimate.exact((total / boards).clip(0, 1)) for total in sums)
        return Shares(equity, win, tie, boards.astype(np.int64), "exact")

    @property
    def _parts(self) -> int:
        return 1 if self.board else 16

    def __call__(self, chunk: Chunk) -> Tally:
        policy = policy_for(len(self.seats))
        known = [seat for seat in self.seats if not isinstance(seat, str)]
        if not self.stop:
            return known_shares(policy, known, self.board, self.dead, chunk.index, self._parts)
        skilled, random = (self.seats.count(kind) for kind in _DEALT)
        pots = sample_pots(
            policy, known, skilled, random, self.board, self.dead, chunk.seed, chunk.size
        )
        # The kernel seats the known hands first, then the skilled players, then the random ones.
        kinds = [1 + [*_DEALT].index(seat) if isinstance(seat, str) else 0 for seat in self.seats]
        return pots[np.argsort(np.argsort(kinds, kind="stable"))]

    def worst_stderr(self, tally: Tally, count: int) -> float:
        return float(_sampled_shares(tally, count).equity.stderr.max())


def _sampled_shares(pots: Tally, trials: int) -> Shares:
    return Shares(
        share_estimate((pots * _SPLITS).sum(axis=1), (pots * _SPLITS**2).sum(axis=1), trials),
        chance_estimate(pots[:, 1], trials),
        chance_estimate(pots[:, 2:].sum(axis=1), trials),
        np.full(len(pots), trials, np.int64),
        "sample",
    )


def _read_seat(hand: Any, name: str) -> Cards | str:
    word = hand.strip().lower() if isinstance(hand, str) else ""
    if word in _DEALT:
        return word
    try:
        return parse_cards(hand, name)
    except InputError as error:
        hint = suggestion(word, _DEALT) or " A player is their cards, 'skilled' or 'random'."
        raise InputError(f"{error}{hint}", argument="hands") from None


def has_shrinkage_hand(hands: Any) -> bool:
    """Whether any of the hands is "skilled", or is three to five cards."""
    for hand in hands if is_list(hands) else ():
        with suppress(InputError):
            seat = _read_seat(hand, "a hand")
            if seat == "skilled" or (not isinstance(seat, str) and 3 <= len(seat) <= 5):
                return True
    return False


@analysis(
    command="shrinkage-equity",
    subject="Discards",
    games="Shrinkage",
    examples=[
        "AsKd7h4c2s QhQc9d8d3c",
        "AsKd7h QhQc9d8d --board Kh8h7d --dead 2s4c3c",
        "KsQd skilled skilled --board Kh8h7d2c --dead 3c",
    ],
    results=results.SHRINKAGE_EQUITY,
)
def shrinkage_equity(
    hands: Annotated[
        Sequence[CardsLike],
        Option(
            "For each of 2 to 8 players, the cards that they hold before or after a discard, or "
            "'skilled' for five unknown cards that the solved policy plays, or 'random' for any "
            "two cards.",
            many=True,
        ),
    ],
    *,
    board: Annotated[
        CardsLike, Option("The board so far, in the order dealt: none, or 3, 4 or 5 cards.")
    ] = "",
    dead: Annotated[CardsLike, Option("Earlier discards, and other cards out of the deck.")] = "",
    method: Annotated[
        str, Option("'auto' is exact where every hand is known.", choices=METHODS)
    ] = "auto",
    trials: Annotated[
        int | None, Option("How many deals to sample, if sampling. Default: 500,000.", float)
    ] = None,
    precision: Annotated[
        float | None, Option("Sample until every equity's standard error is this small.", float)
    ] = None,
    seed: Seed = None,
    threads: Threads = None,
    progress: Progress = None,
) -> Job:
    """How much of the pot each Shrinkage hand is worth, against known or unknown hands.

    Each player makes their remaining discards by the solved policy for the table's size, seeing
    neither the others' cards nor the cards to come. A skilled player has also made the earlier
    discards that way, on this flop and turn. The answer is exact if every hand is known.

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
    labels = [seat if isinstance(seat, str) else card_text(seat) for seat in plan.seats]

    def answer(executor: Executor) -> Answer:
        return Answer(
            {"hand": labels, **plan.shares(executor).columns()},
            results.SHRINKAGE_EQUITY,
            seed=run.seed,
        )

    return Job(answer, run)
