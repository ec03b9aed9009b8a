"""What wins at showdown."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated

import numpy as np

from oddslib._ext.cards.evaluator import CATEGORY_FLOORS
from oddslib._ext.table.no_betting import try_players
from oddslib.analysis.declaration import analysis
from oddslib.analysis.jobs import Answer, Job
from oddslib.cards.hand_values import CATEGORIES
from oddslib.engine.games import GAMES
from oddslib.engine.rules import Rules, checked_seats, setup_for
from oddslib.montecarlo.chunks import Chunk, Tally
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.intervals import chance_estimate, side_columns
from oddslib.montecarlo.options import Progress, Run, Seed, Stop, Threads
from oddslib.options import Option
from oddslib.strategies.bots import Bot
from oddslib.strategies.seating import seat_players
from oddslib.strategies.styles import DEFAULT_DISCARDS, DISCARDS
from oddslib.table import results

DEFAULT_TRIALS = 200_000


@dataclass(frozen=True)
class _Winners:
    rules: Rules
    players: int
    caller: Bot

    @property
    def chunk_range(self) -> tuple[int, int]:
        return 5000, 100_000 // self.players

    def __call__(self, chunk: Chunk) -> Tally:
        ((player, *_),) = seat_players([self.caller] * self.players, self.rules.game)
        setup = setup_for(self.rules, self.players)
        own, best, _ = try_players(setup, [player], player, chunk.seed, chunk.size)[:, 0]
        counts = [np.bincount(each, minlength=1 << 13) for each in (best, own, own[own == best])]
        return np.add.reduceat(counts, CATEGORY_FLOORS, axis=1)

    def worst_stderr(self, tally: Tally, count: int) -> float:
        return float(chance_estimate(tally[0], count).stderr.max())


def _answer(sampler: _Winners, stop: Stop, executor: Executor) -> Answer:
    (won, held, unbeaten), count = executor.sample("showdowns", sampler, stop)
    wins = chance_estimate(won, count)
    others = {
        "held": chance_estimate(held, count),
        "holds_up": chance_estimate(unbeaten, np.where(held > 0, held, np.nan)),
    }
    return Answer(
        {
            "hand_class": list(CATEGORIES),
            **wins.columns("probability"),
            **side_columns(others, trials=count, method="sample"),
        },
        results.WINNING_HANDS,
    )


@analysis(
    command="winning-hands",
    subject="Odds",
    games="hold'em, Shrinkage",
    examples=["--players 6", "--game shrinkage --players 4"],
    results=results.WINNING_HANDS,
)
def winning_hands(
    game: Annotated[str, Option("The game.", choices=GAMES)] = "holdem",
    *,
    players: Annotated[int, Option("The table's size.")] = 2,
    discards: Annotated[
        str, Option("How everyone discards in Shrinkage.", choices=DISCARDS)
    ] = DEFAULT_DISCARDS,
    trials: Annotated[int | None, Option("How many deals. Default: 200,000.")] = None,
    precision: Annotated[
        float | None, Option("Sample until every probability has this standard error.")
    ] = None,
    seed: Seed = None,
    threads: Threads = None,
    progress: Progress = None,
) -> Job:
    """Which kind of hand wins the pot when every player goes to showdown.

    Returns
    -------
    DataFrame
        One row per `hand_class`, weakest first: the `probability` that the pot is won with it,
        the chance that it is `held` by a given player, and the chance that it then `holds_up`,
        to win or share the pot.

    Examples
    --------
    >>> found = winning_hands("shrinkage", players=8, trials=5000, seed=1)
    >>> found.set_index("hand_class")["probability"].idxmax()
    'full house'
    """
    rules = Rules(game)
    seats = checked_seats(rules, players)
    sampler = _Winners(rules, seats, Bot("caller", discards=discards))
    stop = Stop.checked("trials", trials, precision, DEFAULT_TRIALS)
    run = Run.checked(seed, threads, progress)
    return Job(partial(_answer, sampler, stop), run)
