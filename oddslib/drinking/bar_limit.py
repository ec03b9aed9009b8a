"""How much each player drinks in Bar Limit."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

import numpy as np

from oddslib._ext.barlimit import MAX_SHOTS, TARGETS, BarLimit
from oddslib._ext.betting import LIMITS
from oddslib.declaration import Option, analysis, result_frame
from oddslib.drinking.drinkers import SHOTS_PER_BEER, Drinker, seat_drinkers, shots_brought
from oddslib.montecarlo.chunks import Chunk, Tally
from oddslib.montecarlo.intervals import chance_estimate, mean_estimate
from oddslib.montecarlo.loop import sample
from oddslib.montecarlo.options import Progress, Run, Seed, Stop, Threads
from oddslib.table.players import seat_players
from oddslib.table.rules import spelled
from oddslib.table.strategies import label, read_strategy

if TYPE_CHECKING:
    import pandas as pd

DEFAULT_GAMES = 10_000
MEASURES = ("shots", "round_shots", "winner_shots", "assigned_shots", "hands_per_game", "win")


@dataclass(frozen=True)
class GameSampler:
    """Its tally has sums and sums of squares, by measure and seat."""

    drinkers: Sequence[Drinker]
    limit: str

    @property
    def chunk_range(self) -> tuple[int, int]:
        # Every hand drinks a round, so a game's length follows the beer.
        return 200, max(1, 40_000 // sum(map(shots_brought, self.drinkers)))

    def table(self) -> BarLimit:
        (players,) = seat_players([read_strategy(d.strategy) for d in self.drinkers], "holdem")
        seats = [
            (
                shots_brought(drinker),
                drinker.tolerance or 10 * MAX_SHOTS,
                drinker.assign_share,
                drinker.target,
                player,
            )
            for drinker, player in zip(self.drinkers, players, strict=True)
        ]
        return BarLimit(seats, (self.limit, 1, 2, 3, False))

    def __call__(self, chunk: Chunk) -> Tally:
        _, *shots, hands, exits = self.table().play_games(chunk.seed, chunk.size).T
        length = np.broadcast_to(hands.max(axis=0), hands.shape)
        measures = np.stack([sum(shots), *shots, length, exits == 0])
        return np.stack([measures.sum(axis=-1), (measures * measures).sum(axis=-1)])

    def worst_stderr(self, tally: Tally, count: int) -> float:
        return float(mean_estimate(tally[0, 0], tally[1, 0], count).stderr.max())


def _per_seat(help: str, kind: type[str] | type[float], choices: Sequence[str] = ()) -> Option:
    return Option(f"{help} One value, or one a seat.", kind, True, True, choices)


@analysis(
    command="shots",
    examples=[
        "--players 4 --beers 6",
        "--beers 2 4 6 12",
        "--players 3 --strategy tight loose caller --tolerance 24 --target leader",
    ],
    display={
        "player": "",
        "strategy": "",
        "shots": ".2f",
        "stderr": ".2f",
        "round_shots": ".1f",
        "winner_shots": ".1f",
        "assigned_shots": ".1f",
        "standard_drinks": ".1f",
        "win": ".1%",
    },
)
def expected_shots(
    players: Annotated[
        int | Sequence[Drinker] | None,
        Option("How many play, from 2 to 10; in Python also a list of Drinker. Default: 4.", float),
    ] = None,
    *,
    beers: Annotated[
        float | Sequence[float] | None, _per_seat("Cans of 12 shots brought (default 6).", float)
    ] = None,
    strategy: Annotated[
        str | Sequence[str] | None, _per_seat("How they play (default tight).", str)
    ] = None,
    tolerance: Annotated[
        int | Sequence[int | None] | None,
        _per_seat("The most shots that they will drink (default none).", float),
    ] = None,
    assign_share: Annotated[
        float | Sequence[float] | None,
        _per_seat("The share of winnings that they assign (default 0.5).", float),
    ] = None,
    target: Annotated[
        str | Sequence[str] | None, _per_seat("Who gets the shots (default spread).", str, TARGETS)
    ] = None,
    limit: Annotated[str, Option("The betting limit.", choices=LIMITS)] = "fixed",
    games: Annotated[int | None, Option("How many games to play. Default: 10,000.", float)] = None,
    precision: Annotated[
        float | None, Option("Play until every standard error is this many shots.", float)
    ] = None,
    seed: Seed = None,
    threads: Threads = None,
    progress: Progress = None,
) -> "pd.DataFrame":
    """How much each player drinks in a game of Bar Limit.

    Returns
    -------
    DataFrame
        A row a seat. `shots` is the mean drunk in a game, with `stderr` and the 95% interval
        `ci_low` to `ci_high`. It is the sum of `round_shots`, `winner_shots` and
        `assigned_shots`, and is given again in US `standard_drinks`. `win` is the chance of being
        the last one left. Each other estimate's error is in `<column>_stderr`.

    Examples
    --------
    >>> table = [Drinker(beers=2, tolerance=18), Drinker(stack=30, strategy="caller")]
    >>> result = expected_shots(table, games=1000, seed=1)
    >>> bool(result["shots"][0] <= 18)
    True
    """
    traits = {
        "beers": beers,
        "strategy": strategy,
        "tolerance": tolerance,
        "assign_share": assign_share,
        "target": target,
    }
    drinkers = seat_drinkers(players, traits)
    sampler = GameSampler(drinkers, spelled("limit", limit, LIMITS))
    run = Run.checked(seed, threads, progress)
    (sums, squares), games = sample(
        sampler, Stop.checked("games", games, precision, DEFAULT_GAMES), run
    )
    means = {name: mean_estimate(sums[i], squares[i], games) for i, name in enumerate(MEASURES)}
    shots = means["shots"]
    others = {
        **{name: means[name] for name in MEASURES[1:4]},
        "standard_drinks": shots.scaled(1 / SHOTS_PER_BEER),
        "win": chance_estimate(sums[-1], games),
        "hands_per_game": means["hands_per_game"],
    }
    return result_frame(
        {
            "player": [d.name or f"player {seat}" for seat, d in enumerate(drinkers, 1)],
            "strategy": [label(read_strategy(drinker.strategy)) for drinker in drinkers],
            "shots": shots.value,
            **shots.error_columns(),
            **{name: estimate.value for name, estimate in others.items()},
            "games": games,
            "method": "sample",
            **{f"{name}_stderr": estimate.stderr for name, estimate in others.items()},
        },
        seed=run.seed,
        rules={"game": "bar limit", "limit": sampler.limit, "shots_per_beer": SHOTS_PER_BEER},
    )
