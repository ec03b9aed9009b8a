"""Who drinks and who wins in Shrink & Drink."""

import dataclasses
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Unpack

import numpy as np

from oddslib._ext.drinking.shrink_and_drink import MAX_HANDS, MEASURES, Night
from oddslib.analysis.declaration import analysis
from oddslib.analysis.jobs import Answer, Job
from oddslib.drinking import results
from oddslib.drinking.alcohol import UK_UNITS, shots_per_unit, standard_drinks
from oddslib.drinking.assumptions import by_player
from oddslib.drinking.beers import kinds_of_beer, one_if_alike
from oddslib.drinking.options import DEFAULTS, Shrinkers, ShrinkTable
from oddslib.drinking.people import ASSUMED, Shrinker
from oddslib.drinking.seating import player_names, seat_people
from oddslib.drinking.tolerances import Chances, in_words, tolerance_chances
from oddslib.engine.games import GAMES
from oddslib.engine.rules import Rules, Stack, chips_for, setup_for
from oddslib.errors import choice, real_number, whole_number
from oddslib.montecarlo.chunks import Chunk, Tally, kernel_seed
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.intervals import Estimate, mean_estimate, share_estimate, side_columns
from oddslib.montecarlo.options import Progress, Run, Seed, Stop, Threads
from oddslib.options import Option, with_defaults, with_keywords
from oddslib.strategies.pace import chunk_limit, default_count
from oddslib.strategies.registry import label, read_strategy
from oddslib.strategies.seating import Entry, check_entries, runs_python, seat_players

DEFAULT_GAMES = 5000
_RACES_A_HAND = 3
_ROW_KINDS = ("player", "hand")
_OF_TABLE = ("races", "heaviest_share", "sober_share", "spiral")


@dataclass(frozen=True)
class _Nights:
    shrinkers: Sequence[Shrinker]
    entries: Sequence[Entry]
    rules: Rules
    chips: int
    hands: int
    # By seat. A drink's size is in US standard drinks.
    drink_sizes: Sequence[float]
    tolerances: Sequence[Chances]
    thinking_time: float

    @property
    def chunk_range(self) -> tuple[int, int]:
        decisions = self.hands * len(self.entries)
        most = (1000 if runs_python(self.entries) else 60_000) // decisions
        return 200, chunk_limit(most, self.entries)

    def __call__(self, chunk: Chunk) -> Tally:
        (players,) = seat_players(self.entries, "shrinkage")
        seats = [
            (
                math.log(shrinker.reaction / self.thinking_time),
                shrinker.reaction_spread,
                math.log1p(shrinker.slowdown) * size,
                shrinker.discard_mistakes * size,
                shrinker.haste_mistakes,
                shrinker.bet_mistakes * size,
                tolerance,
                shrinker.watches,
                player,
            )
            for shrinker, size, tolerance, player in zip(
                self.shrinkers, self.drink_sizes, self.tolerances, players, strict=True
            )
        ]
        setup = setup_for(self.rules, len(seats))._replace(face_up=True)
        night = Night(seats, setup, self.chips, self.hands)
        return night.play_games(kernel_seed(chunk.job_seed), chunk.start, chunk.size)

    def worst_stderr(self, tally: Tally, count: int) -> float:
        return float(mean_estimate(tally[0, 0, -1], tally[1, 0, -1], count).stderr.max())

    def columns(self, tally: Tally, games: int, by: str) -> dict[str, Any]:
        hands = np.arange(1 if by == "hand" else self.hands, self.hands + 1)
        sums, squares = tally[:, :, hands - 1].swapaxes(2, 3).reshape(2, len(MEASURES), -1)
        # The least that one race can move a share by. Drink turns few races in a short night.
        one_race = games / sums[MEASURES.index("races")]
        all_in = 0 if self.rules.limit == "fixed" else self.chips
        steps = {"drinks": 1, "races_lost": 1, "races_run": 1, "races": 1, "chips": all_in}
        found: dict[str, Estimate] = {
            name: share_estimate(total, square, games)
            if name == "heaviest"
            else mean_estimate(total, square, games, step=steps.get(name, one_race))
            for name, total, square in zip(MEASURES, sums, squares, strict=True)
        }
        can_spiral = any(self.drink_sizes) and any(each.slowdown for each in self.shrinkers)
        spiral = found["spiral"].with_error_from_interval()
        found["spiral"] = spiral if can_spiral else Estimate.exact(spiral.value)
        played, drinks = np.tile(hands, len(self.entries)), found["drinks"]
        winnings = found["chips"].scaled(1 / self.rules.blinds[1])
        rate = winnings.scaled(100 / played)
        alcohol = drinks.scaled(np.repeat(self.drink_sizes, len(hands)))
        others = {
            "bb_per_100": rate,
            "winnings": winnings,
            "standard_drinks": alcohol,
            "uk_units": alcohol.scaled(UK_UNITS),
            **{name: found[name] for name in ("races_run", "races_lost", "heaviest", *_OF_TABLE)},
        }
        return {
            "player": np.repeat(player_names(self.shrinkers), len(hands)).tolist(),
            **({"hand": played} if by == "hand" else {}),
            **drinks.columns("drinks"),
            **side_columns(others, games=games, method="sample"),
            **rate.interval_columns("bb_per_100"),
            "strategy": np.repeat([label(entry) for entry in self.entries], len(hands)).tolist(),
            **found["spiral"].interval_columns("spiral"),
        }


@analysis(
    command="shrink-and-drink",
    subject="Drinking games",
    games="Shrink & Drink",
    examples=[
        "--players 4 --drink-oz 4",
        "--slowdown 0.03 0.03 -0.03 --watches yes no yes --by hand",
    ],
    results=results.SHRINK_AND_DRINK,
)
@with_keywords(ShrinkTable, DEFAULTS)
def shrink_and_drink(
    players: Shrinkers = None,
    *,
    stack: Stack = 100,
    hands_per_game: Annotated[int, Option("The length of a night.")] = 30,
    drink_oz: Annotated[float, Option("A drink's assumed size, in fluid ounces.")] = 1,
    thinking_time: Annotated[
        float, Option("Assumed seconds that a discard needs to be free of haste.")
    ] = 1.5,
    by: Annotated[
        str, Option("A row for each player, or for each after each hand.", choices=_ROW_KINDS)
    ] = "player",
    games: Annotated[int | None, Option("How many nights to play. Default: 5,000.")] = None,
    precision: Annotated[
        float | None, Option("Play until every player's drinks have this standard error.")
    ] = None,
    seed: Seed = None,
    threads: Threads = None,
    progress: Progress = None,
    **table: Unpack[ShrinkTable],
) -> Job:
    """How much each player drinks and wins in a night of Shrink & Drink.

    Reaction times and mistakes are assumptions, which ``attrs["assumptions"]`` lists.

    Returns
    -------
    DataFrame
        One row per seat, or by "hand" one per seat and hand with the totals so far. `drinks` has
        its error and interval, and `winnings` are in big blinds and as `bb_per_100`. A player
        takes part in `races_run` of the table's `races`, and drinks for each of the `races_lost`
        until they reach their tolerance. `heaviest` is their chance of drinking the most.

        `heaviest_share` is the heaviest drinker's share of the drinks. `sober_share` is what it
        would have been in the same races had drink changed nobody's pace, and `spiral` is the
        difference: above zero, drink feeds on itself.

    Examples
    --------
    >>> table = [Shrinker(slowdown=0.03), Shrinker(slowdown=-0.03, name="Johnny")]
    >>> result = shrink_and_drink(table, games=500, seed=1)
    >>> bool(result["drinks"][0] > result["drinks"][1])
    True
    """
    given = with_defaults(ShrinkTable, DEFAULTS, table)
    shrinkers = seat_people(Shrinker, players, given, GAMES["shrinkage"].most_seats)
    rules, by = Rules("shrinkage", given["limit"]), choice("by", by, _ROW_KINDS)
    drink_oz = real_number("drink_oz", drink_oz, 0, 1000)
    hands = whole_number("hands_per_game", hands_per_game, 1, MAX_HANDS)
    beers, tolerances, limits = kinds_of_beer(shrinkers, given), [], []
    for shrinker, beer in zip(shrinkers, beers, strict=True):
        units = shots_per_unit(drink_oz, *beer)
        tolerances.append(tolerance_chances(shrinker.tolerance, _RACES_A_HAND * hands, units))
        limits.append(in_words(shrinker.tolerance, tolerances[-1], units))
    nights = _Nights(
        shrinkers,
        [read_strategy(shrinker.strategy) for shrinker in shrinkers],
        rules,
        chips_for(stack, rules),
        hands,
        [standard_drinks(drink_oz, abv) for _, abv in beers],
        tolerances,
        real_number("thinking_time", thinking_time, *ASSUMED["reaction"]),
    )
    assumed = {
        **{name: [getattr(each, name) for each in shrinkers] for name in (*ASSUMED, "tolerance")},
        "drink_oz": drink_oz,
        "abv": one_if_alike([abv for _, abv in beers]),
        "thinking_time": nights.thinking_time,
    }
    check_entries(nights.entries, rules.game, rules.limit)
    stop = Stop.checked("games", games, precision, default_count(DEFAULT_GAMES, nights.entries))
    run = Run.checked(seed, threads, progress)

    def answer(executor: Executor) -> Answer:
        return Answer(
            nights.columns(*executor.sample("nights", nights, stop), by),
            results.SHRINK_AND_DRINK[by],
            rules=dataclasses.asdict(rules) | {"game": "shrink & drink"},
            assumptions=assumed,
            **by_player(player_names(shrinkers), limits=limits),
        )

    return Job(answer, run.on_one_thread_if(runs_python(nights.entries)))
