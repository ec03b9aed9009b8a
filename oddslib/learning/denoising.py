"""How much of a learned strategy is taken to be noise."""

from typing import NamedTuple

from oddslib.learning.learner import Training


class Denoising(NamedTuple):
    """More denoising wins more from ordinary opponents, and is more exploitable.

    The defaults drop little more than rounding would, which suits a game that is learned closely.
    """

    # How many late visits a coarser row counts as.
    prior_visits: int = 20
    # Otherwise only the commonest stay. A hand that keeps to one size can give itself away by it.
    all_sizes: bool = True
    # An action is dropped where its chance is lower than this.
    least_bet: float = 0.04
    # A rare call is often a strong hand that guards the weak ones beside it from large bets.
    least_fold_or_call: float = 0.04


# By `kind_of_table`, as `make denoising` prints them.
CHOSEN = {
    "fixed": Denoising(100, True, 0.04, 0.04),
    "holdem": Denoising(2000, True, 0.2, 0.1),
    "shrinkage": Denoising(20, True, 0.2, 0.1),
    "multiway": Denoising(500, False, 0.3, 0.3),
}


def kind_of_table(how: Training) -> str:
    """Three or more seats, heads-up fixed limit, or else the game."""
    if how.most_seats > 2:
        return "multiway"
    return "fixed" if how.limit == "fixed" else how.game


def denoising_for(how: Training) -> Denoising:
    if how.frozen is not None:
        # A response plays only its commonest action, so it has no mix of sizes to keep.
        return Denoising(all_sizes=False)
    return Denoising() if how.small else CHOSEN[kind_of_table(how)]
