"""The two choices at the end of a hand of Bar Limit: whom to give shots, and whether to accept."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations
from math import comb
from typing import Annotated, Any, Unpack

import numpy as np

from oddslib._ext.drinking.drinkers import MAX_SHOTS
from oddslib.analysis.declaration import analysis
from oddslib.analysis.jobs import Answer, Job
from oddslib.drinking import options
from oddslib.drinking.playing import results
from oddslib.drinking.playing.findings import KEEP
from oddslib.drinking.playing.trials import PlayTrial, Scores, race
from oddslib.drinking.searches import Search, run_search
from oddslib.drinking.seating import read_seat
from oddslib.drinking.setups import BarSetup, used_of_limit
from oddslib.errors import InputError, listed, whole_number
from oddslib.montecarlo.chunks import Chunk, Tally
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.intervals import Estimate, Floats, mean_estimate, side_columns
from oddslib.montecarlo.options import Progress, Run, Seed, Stop, Threads
from oddslib.options import Option, with_keywords
from oddslib.strategies.pace import default_count, is_slow

# The shots that each seat is given.
Offer = tuple[int, ...]
# About how many ways of giving shots to one player are raced, and how many rows are listed.
_MOST_AMOUNTS, _ROWS = 36, 9
# By default, choosing and scoring each play about this many hands, counted seat by seat.
_HANDS, _PYTHON_HANDS = 1_500_000, 100_000
_PILOT_GAMES, _FEWEST_GAMES, _MOST_GAMES = 50, 500, 20_000


class _Paired(PlayTrial):
    """Under its `Scores`, its tally has the games that each pair of set-ups both won."""

    def __call__(self, chunk: Chunk) -> Tally:
        games = self.outcomes(chunk)
        wins = games["win"][:, 0].astype(np.int64)
        return np.vstack([self.sums(games), wins @ wins.T])

    def could_be_best(self, tally: Tally, games: int) -> Any:
        """Unless another is surely better, by simultaneous intervals over every pair."""
        both = tally[-len(self.setups) :]
        wins, pairs = both.diagonal(), max(1, comb(len(both), 2))
        leads, changes = wins - wins[:, None], wins + wins[:, None] - 2 * both
        return ~(mean_estimate(leads, changes, games, pairs, step=1).low > 0).any(axis=1)


@analysis(
    command="shot-choices",
    subject="Drinking games",
    games="Bar Limit",
    examples=[
        "--stack 20 45 12 --drunk 25 28 15 --won 8",
        "--name Me Ann Bo --stack 20 45 12 --drunk 25 28 15 --offered 6 --giver Ann",
    ],
    results=results.SHOT_CHOICES,
)
@with_keywords(options.BarTable, options.DEFAULTS)
def shot_choices(
    players: options.Players = None,
    *,
    seat: Annotated[int | str, Option("Whose choice it is: a seat from 0, or a name.")] = 0,
    won: Annotated[
        int | None, Option("The shots just won that may be assigned. They are in the stack.")
    ] = None,
    offered: Annotated[
        int | None, Option("The shots on offer. They are still in the giver's stack.")
    ] = None,
    giver: Annotated[int | str | None, Option("Who offers them: a seat, or a name.")] = None,
    games: Annotated[
        int | None,
        Option("How many games score each choice. Default: 500 to 20,000, by their length."),
    ] = None,
    precision: Annotated[
        float | None, Option("Play until every chance has this standard error.")
    ] = None,
    seed: Seed = None,
    threads: Threads = None,
    progress: Progress = None,
    **table: Unpack[options.BarTable],
) -> Job:
    """Whom to give the shots that you won at Bar Limit, or whether to accept some.

    List the players who are still in, each with their `stack` and what they have `drunk`. The
    `button` is that of the hand just played. From then on, everyone plays as they usually do.

    Returns
    -------
    DataFrame
        One row per `choice`. `win` is the chance of winning the game, with its error and interval,
        and `shots` and `standard_drinks` are what the player then drinks in the rest of it.
        `could_be_best` is False if another choice is surely better.

        With `won`, the first row is the choice that did best on other games than those that score
        it, so its figures are not flattered. The rest follow by their chance. `gain` is over
        keeping everything, and ``attrs["offers"]`` has each choice's shots for every seat.

        With `offered`, the choices are "accept", if the player's limit allows it, and "decline".

    Examples
    --------
    >>> from oddslib import Drinker
    >>> table = [Drinker(stack=20, drunk=10), Drinker(name="Bo", stack=30, drunk=20, tolerance=24)]
    >>> choices = shot_choices(table, won=5, games=500, seed=1)
    >>> float(choices.set_index("choice")["win"]["give 5 to Bo"])
    1.0
    """
    setup = BarSetup.read(players, table)
    me = read_seat("seat", seat, setup.names)
    stop = None
    if games is not None or precision is not None:
        stop = Stop.checked("games", games, precision, 0)
    run = Run.checked(seed, threads, progress).on_one_thread_if(setup.runs_python)
    if (won is None) == (offered is None):
        raise InputError("Give either the shots that you won, as won, or those offered to you.")
    if offered is None:
        if giver is not None:
            raise InputError("giver goes with offered, not with won.", argument="giver")
        most = min(_within_stack("won", won, setup, me, 0), setup.stacks[me] - 1)
        return Job(partial(_assigning, setup, me, most, stop), run)
    if giver is None and len(setup.drinkers) > 2:
        raise InputError("Say who offers the shots, with giver.", argument="giver")
    other = 1 - me if giver is None else read_seat("giver", giver, setup.names)
    if other == me:
        raise InputError(f"The giver must be another player than {setup.names[me]}.")
    shots = _within_stack("offered", offered, setup, other, 1)
    return Job(partial(_accepting, setup, me, other, shots, stop), run)


def _within_stack(argument: str, given: Any, setup: BarSetup, seat: int, kept: int) -> int:
    shots, stack = whole_number(argument, given, 1, MAX_SHOTS), setup.stacks[seat]
    if shots > stack - kept:
        raise InputError(
            f"{argument} is {shots}, but {setup.names[seat]} has a stack of {stack}. The stack "
            f"includes the shots {argument}{', and the giver must keep one' * kept}.",
            argument=argument,
        )
    return shots


def _offers(seats: int, me: int, most: int) -> tuple[list[Offer], list[Offer]]:
    """Those that anyone would ask about, starting with none at all, and others worth a try."""
    others = [(me + step) % seats for step in range(1, seats)]

    def offer(shots: dict[int, int]) -> Offer:
        return tuple(shots.get(seat, 0) for seat in range(seats))

    def amounts(count: int) -> Iterator[int]:
        """Evenly spaced, between none and all."""
        return (round(most * step / (count + 1)) for step in range(1, count + 1))

    spread = {seat: len(range(turn, most, len(others))) for turn, seat in enumerate(others)}
    plain = dict.fromkeys(map(offer, [{}, *({seat: most} for seat in others), spread]))
    pairs = list(combinations(others, 2))
    rest = [{seat: n} for seat in others for n in amounts(_MOST_AMOUNTS // len(others))]
    rest += [{a: n, b: most - n} for a, b in pairs for n in amounts(max(1, 9 // len(pairs)))]
    return list(plain), [each for each in dict.fromkeys(map(offer, rest)) if each not in plain]


def _in_words(offer: Offer, names: Sequence[str]) -> str:
    parts = [f"{shots} to {name}" for shots, name in zip(offer, names, strict=True) if shots]
    if len(parts) > 2:
        return f"spread {sum(offer)} evenly from your left"
    return f"give {listed(parts, 'and')}" if parts else KEEP


def _default_games(trial: PlayTrial) -> Search[int]:
    """How many games of each offer make about the same work at any table."""
    setup = trial.setups[0]
    if is_slow(setup.entries):
        return default_count(_FEWEST_GAMES, setup.entries)
    hands = (yield from trial.played(_PILOT_GAMES)).hands.mean() / _PILOT_GAMES
    work = (hands + 2) * max(3, len(setup.drinkers)) * max(_ROWS, len(trial.setups) + 3)
    games = (_PYTHON_HANDS if setup.runs_python else _HANDS) / work
    return int(round(min(max(games, _FEWEST_GAMES), _MOST_GAMES), -2))


def _assigning(
    setup: BarSetup, me: int, most: int, stop: Stop | None, executor: Executor
) -> Answer:
    plain, rest = _offers(len(setup.drinkers), me, most)

    def making(offers: list[Offer]) -> list[BarSetup]:
        return [replace(setup, first_offer=(me, offer, False)) for offer in offers]

    def scores(offers: list[Offer], games: int) -> Search[Scores]:
        return PlayTrial(making(offers), [me]).played(max(1, games // len(offers)))

    def search() -> Search[tuple[int, list[Offer], int]]:
        """How many games to score, the offers to list, and which of them did best."""
        games = (stop and stop.count) or (yield from _default_games(PlayTrial(making(plain), [me])))
        each, room, shown = min(games, 10 * _MOST_GAMES), max(3, _ROWS - len(plain)), plain + rest
        if len(rest) > room:
            ranking = yield from race(shown, _ROWS * each // 2, scores, _chances)
            shown = plain + [shown[at] for at, _ in ranking if at >= len(plain)][:room]
        sums = yield from scores(shown, each * len(shown))
        return games, shown, int(_chances(shown, sums).argmax())

    games, shown, best = run_search(executor, "search", search(), lambda: 0)
    scoring = _Paired(making(shown), [me])
    tally, games = executor.sample("games", scoring, stop or Stop("games", games, None))
    found = scoring.estimates(tally, games)
    order = sorted(range(len(shown)), key=lambda at: (at != best, -found["win"].value[at]))
    shown = [shown[at] for at in order]
    columns = _columns(
        [_in_words(offer, setup.names) for offer in shown],
        {name: each.taken(order) for name, each in found.items()},
        [True, *scoring.could_be_best(tally, games)[order[1:]]],
        games,
    )
    columns["assigned"] = np.array(shown).sum(axis=1)
    return Answer(columns, results.SHOT_CHOICES, **setup.record, offers=shown)


def _chances(_: list[Offer], sums: Scores) -> Floats:
    """Where the chances are level, the choice that means drinking less comes first."""
    return (sums.wins - 1e-9 * sums.shots) / sums.games


def _accepting(
    setup: BarSetup, me: int, giver: int, shots: int, stop: Stop | None, executor: Executor
) -> Answer:
    declining = dict.fromkeys(results.SHOT_CHOICES.estimates, Estimate.exact(np.zeros(1)))
    over = setup.over_threshold(np.zeros((len(setup.drinkers), 1)))[me]
    declining["over_threshold"] = Estimate.exact(over.astype(float))
    # To accept is to be able to, which says that the limit is at least the new total.
    limits, used = (
        list(setup.tolerances),
        used_of_limit(setup.drinkers[me], setup.beers.strengths[me]),
    )
    if not (able := limits[me].at_least(used + shots)):
        columns = _columns(["decline"], declining, [True], 0) | {"method": "exact"}
        return Answer(columns, results.SHOT_CHOICES, **setup.record)
    limits[me], offer = able, tuple(shots * (seat == me) for seat in range(len(limits)))
    trial = PlayTrial([replace(setup, tolerances=limits, first_offer=(giver, offer, True))], [me])
    if stop is None:
        stop = Stop("games", run_search(executor, "pilot", _default_games(trial), lambda: 0), None)
    tally, games = executor.sample("games", trial, stop)
    found = trial.estimates(tally, games)
    found["gain"] = found["win"]
    both = {name: Estimate.joined([found[name], declining[name]]) for name in found}
    columns = _columns(["accept", "decline"], both, [True, not found["win"].value[0]], games)
    return Answer(columns, results.SHOT_CHOICES, **setup.record)


def _columns(
    choices: list[str], found: dict[str, Estimate], could_be_best: Any, games: int
) -> dict[str, Any]:
    return {
        "choice": choices,
        **found.pop("win").columns("win"),
        **side_columns(found, could_be_best=np.array(could_be_best), games=games, method="sample"),
    }
