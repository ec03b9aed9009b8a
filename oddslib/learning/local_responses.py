"""Local best responses: which there are, and how finely each kind of strategy is read."""

from dataclasses import dataclass
from math import inf
from typing import NamedTuple

import numpy as np

from oddslib._ext.engine.games import STREETS
from oddslib._ext.learning.local_response import LocalResponse
from oddslib.engine.games import GAMES
from oddslib.engine.rules import Rules, big_blind_chips, setup_for
from oddslib.montecarlo.chunks import Chunk, Tally, kernel_seed
from oddslib.montecarlo.intervals import Estimate, mean_estimate
from oddslib.strategies.custom import Strategy, gives_probabilities
from oddslib.strategies.pace import is_slow
from oddslib.strategies.seating import Entry, seat_players
from oddslib.strategies.styles import built_in_discarder

# The street on which each begins, and whether it only calls until then. If not, it plays as the
# strategy itself does.
LOCAL_RESPONSES = {
    "river": ("river", False),
    "turn": ("turn", False),
    "flop": ("flop", False),
    "call-to-turn": ("turn", True),
}
# As shares of the pot, from the least to the most that the rules allow.
BETS = (0, 0.33, 0.5, 0.75, 1, 1.5, 2, 3, inf)
RAISES = (0.5, 1, inf)


class Effort(NamedTuple):
    # The responder's hands, and the sizes of the samples of a range that it chooses by and is
    # scored on. With no samples, a range is every combo.
    sizes: tuple[int, int, int]
    # The default, which takes five or ten seconds against a fast strategy.
    deals: int


def effort_for(entry: Entry, rules: Rules) -> Effort:
    if isinstance(entry, Strategy):
        return Effort((16, 350, 100), 1000)
    samples, deals = ((1700, 300), 4000) if GAMES[rules.game].has_discards else ((0, 0), 8000)
    # Asking a strategy that solves costs the same for any number of hands.
    return Effort((256, *samples), 100) if is_slow([entry]) else Effort((8, *samples), deals)


@dataclass(frozen=True)
class LocalMatch:
    """A sampler whose units are sets: one deal, with the response in each seat in turn."""

    response: str
    strategy: Entry
    rules: Rules
    seats: int
    chips: int

    @property
    def chunk_range(self) -> tuple[int, int]:
        deals = effort_for(self.strategy, self.rules).deals
        return min(deals, 1000), max(1, deals // 100)

    def __call__(self, chunk: Chunk) -> Tally:
        entry, game = self.strategy, self.rules.game
        street, calls = LOCAL_RESPONSES[self.response]
        response = LocalResponse(
            setup_for(self.rules, self.seats),
            self.chips,
            seat_players([entry] * self.seats, game)[0],
            built_in_discarder("skilled", 2, game),
            STREETS.index(street),
            calls,
            BETS,
            RAISES,
            effort_for(entry, self.rules).sizes,
            isinstance(entry, Strategy) and not gives_probabilities(entry),
        )
        won = response.play(kernel_seed(chunk.job_seed), chunk.start, chunk.size)
        squares = won * won
        return np.array([[won.sum()], [squares.sum()], [(squares * squares).sum()]])

    def winnings(self, tally: Tally, sets: int) -> Estimate:
        """In bb/100."""
        per_100 = 100 / (self.seats * big_blind_chips(self.rules))
        # A few big pots hold much of the win, so a short run that missed some looks too sure.
        # The interval allows for unseen ones, somewhat larger than those that make the variance.
        big_pot = 1.5 * np.sqrt(tally[2] / np.maximum(tally[1], 1e-300))
        return mean_estimate(tally[0], tally[1], sets, step=big_pot).scaled(per_100)

    def worst_stderr(self, tally: Tally, count: int) -> float:
        return float(self.winnings(tally, count).stderr[0])
