"""Equity between Shrinkage hands that are all known."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from oddslib._ext.shrinkage.showdowns import known_shares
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
from oddslib.errors import InputError, counted, is_list, listed, quoted
from oddslib.montecarlo.chunks import Chunk, Tally
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.intervals import Estimate
from oddslib.montecarlo.options import Progress, Run, Threads
from oddslib.options import Option
from oddslib.shrinkage import results
from oddslib.shrinkage.policies import policy_for
from oddslib.shrinkage.spots import checked_players

# By the size of the board: a hand before that street's discard, and after it.
_HAND_SIZES = {0: (5, 4), 3: (4, 3), 4: (3, 2), 5: (2,)}


@dataclass(frozen=True)
class _KnownHands:
    hands: Sequence[Cards]
    board: Cards
    dead: Cards
    parts: int

    def __call__(self, chunk: Chunk) -> Tally:
        policy = policy_for(len(self.hands))
        return known_shares(policy, self.hands, self.board, self.dead, chunk.index, self.parts)


@analysis(
    command="shrinkage-equity",
    subject="Discards",
    games="Shrinkage",
    examples=["AsKd7h4c2s QhQc9d8d3c", "AsKd7h QhQc9d8d --board Kh8h7d --dead 2s4c3c"],
    results=results.SHRINKAGE_EQUITY,
)
def shrinkage_equity(
    hands: Annotated[
        Sequence[CardsLike],
        Option(
            "The cards that each of 2 to 8 players holds, before or after a discard.", many=True
        ),
    ],
    *,
    board: Annotated[CardsLike, Option("The board so far: none, or 3, 4 or 5 cards.")] = "",
    dead: Annotated[CardsLike, Option("Earlier discards, and other cards out of the deck.")] = "",
    threads: Threads = None,
    progress: Progress = None,
) -> Job:
    """How much of the pot each of several known Shrinkage hands is worth.

    Each player makes their remaining discards by the solved policy for the table's size, seeing
    neither the others' cards nor the cards to come. The answer is exact.

    Returns
    -------
    DataFrame
        A row a player, as from `equity`.

    Examples
    --------
    >>> result = shrinkage_equity(["AsAd7h", "KhQh2c"], board="Ah9h3c4d")
    >>> result["equity"].round(4).tolist()
    [0.8571, 0.1429]
    """
    if not is_list(hands):
        raise InputError(f"Give the hands as a list, not {quoted(hands)}.")
    checked_players(len(hands))
    held = {
        f"player {i}'s hand": parse_cards(h, f"player {i}'s hand") for i, h in enumerate(hands, 1)
    }
    shown, out = parse_board(board), parse_cards(dead, "the dead cards")
    check_disjoint(held | {"the board": shown, "the dead cards": out})
    for name, cards in held.items():
        if len(cards) not in _HAND_SIZES[len(shown)]:
            raise InputError(
                f"With {counted(len(shown), 'board card')} a hand has "
                f"{listed(_HAND_SIZES[len(shown)])} cards, but {name} {card_text(cards)!r} has "
                f"{len(cards)}."
            )
    if sum(map(len, held.values())) + len(out) + 5 > 52:
        raise InputError(f"{len(out)} dead cards leave too few for the board.")
    kernel = _KnownHands(list(held.values()), shown, out, 1 if shown else 16)

    def answer(executor: Executor) -> Answer:
        *sums, boards = executor.total_of_parts("boards", kernel, kernel.parts).T
        equity, win, tie = ((total / boards).clip(0, 1) for total in sums)
        return Answer(
            {
                "hand": [card_text(cards) for cards in held.values()],
                "equity": equity,
                "win": win,
                "tie": tie,
                **Estimate.exact(equity).error_columns(),
                "trials": boards.astype(int),
                "method": "exact",
            }
        )

    return Job(answer, Run.checked(0, threads, progress))
