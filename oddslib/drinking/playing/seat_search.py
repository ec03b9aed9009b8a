"""The search for one seat's best play.

Plays are always compared on the same games. Races choose among discrete options, by dropping the
worst two thirds after each round, and CMA-ES tunes the numbers.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from oddslib._ext.drinking.games import MAX_TABLES
from oddslib.drinking.playing.plays import Family, Play, playing, rules_of
from oddslib.drinking.playing.trials import PlayTrial, Scores
from oddslib.drinking.searches import Search, race
from oddslib.drinking.setups import BarSetup
from oddslib.montecarlo.intervals import Floats

# A rule must add this much to the chance of winning, or it is not worth remembering.
_COST_OF_A_RULE = 0.0005
_FEWEST_GAMES = 8
POPULATION = 14


def chance_to_win(wins: Floats, shots: Floats) -> Floats:
    return wins


class Tuner:
    """CMA-ES on the numbers of one play.

    It is the separable kind, which learns faster from few generations. It also needs no linear
    algebra, whose rounding differs from one processor to the next.
    """

    def __init__(self, family: Family, play: Play, seed: int) -> None:
        from cmaes import SepCMA  # type: ignore[import-untyped]

        self._start, self._dials = play, family.dials(play)
        # The optimiser needs two dimensions at least.
        origin = np.zeros(max(2, len(self._dials)))
        self._optimiser = SepCMA(origin, 1, seed=seed % 2**32, population_size=POPULATION)
        self._points: list[Floats] = []

    def _play(self, point: Floats) -> Play:
        dials = zip(self._dials.items(), point.tolist(), strict=False)
        moved = {name: dial.nearest(at + x * dial.spread) for (name, (dial, at)), x in dials}
        return {**self._start, **moved}

    @property
    def centre(self) -> Play:
        return self._play(self._optimiser.mean)

    def ask(self) -> list[Play]:
        self._points = [self._optimiser.ask() for _ in range(POPULATION)]
        return [self._play(point) for point in self._points]

    def tell(self, values: Floats) -> None:
        self._optimiser.tell(list(zip(self._points, (-values).tolist(), strict=True)))


@dataclass(frozen=True)
class SeatSearch:
    """Each method takes the number of games that it may play, counting every play's."""

    setup: BarSetup
    seat: int
    family: Family
    seed: int
    # What to maximise, from each play's chance of winning and mean shots.
    objective: Callable[[Floats, Floats], Floats] = chance_to_win

    def best(self, games: int, also: Sequence[Play] = ()) -> Search[Play]:
        """Search the whole family. The result is checked against the best of the plain grid."""
        plain = yield from self.winner([*also, *self.family.starts()], games // 10)
        play = yield from self.improved(plain, games * 8 // 10)
        return (yield from self.winner([play, plain], games // 10))

    def improved(self, play: Play, games: int) -> Search[Play]:
        for share in (0.16, 0.18):
            play = yield from self.scanned(play, int(share * games))
        play = yield from self.tuned(play, int(0.34 * games))
        play = yield from self.scanned(play, int(0.2 * games))
        return (yield from self.pruned(play, int(0.12 * games)))

    def scores(self, plays: Sequence[Play], games: int) -> Search[Floats]:
        variants = [playing(self.setup.drinkers[self.seat], play) for play in plays]
        each = max(_FEWEST_GAMES, games // len(plays))
        return (yield PlayTrial.of_seat(self.setup, self.seat, variants, each))

    def values(self, plays: Sequence[Play], totals: Floats) -> Floats:
        scores = Scores(*totals)
        costs = _COST_OF_A_RULE * np.array([len(rules_of(play)) for play in plays])
        return self.objective(scores.wins / scores.games - costs, scores.shots / scores.games)

    def race(self, plays: Sequence[Play], games: int) -> Search[list[tuple[int, float]]]:
        return race(
            min(len(plays), MAX_TABLES),
            games,
            lambda alive, games: self.scores([plays[at] for at in alive], games),
            lambda alive, totals: self.values([plays[at] for at in alive], totals),
        )

    def winner(self, plays: Sequence[Play], games: int) -> Search[Play]:
        ranking = yield from self.race(plays, games)
        return plays[ranking[0][0]]

    def scanned(self, play: Play, games: int) -> Search[Play]:
        # Leaving early never wins a game, so it is tried only where drink counts against a play.
        changes = self.family.changes(play, may_leave=self.objective is not chance_to_win)
        return (yield from self._changed(play, changes, games))

    def pruned(self, play: Play, games: int) -> Search[Play]:
        removals = [(name, {name: None}) for name in rules_of(play)]
        return (yield from self._changed(play, removals, games)) if removals else play

    def _changed(
        self, play: Play, named_changes: Iterable[tuple[str, Play]], games: int
    ) -> Search[Play]:
        """Try each change alone, and then the best few together."""
        names, changes = zip(("", {}), *named_changes, strict=True)
        ranking = yield from self.race([{**play, **each} for each in changes], games * 2 // 3)
        helpful: dict[str, Play] = {}
        for index, gain in ranking:
            if gain > 0:
                helpful.setdefault(names[index], changes[index])
        together = [play]
        for change in helpful.values():
            together.append({**together[-1], **change})
        return (yield from self.winner(together[:10], games // 3)) if helpful else play

    def tuned(self, play: Play, games: int) -> Search[Play]:
        tuner = Tuner(self.family, play, self.seed)
        generations = generations_for(games)
        for _ in range(generations):
            yield from self.generation(tuner, games * 5 // 6 // generations)
        return (yield from self.winner([play, tuner.centre], games // 6))

    def generation(self, tuner: Tuner, games: int) -> Search[None]:
        plays = tuner.ask()
        tuner.tell(self.values(plays, (yield from self.scores(plays, games))))


def generations_for(games: int) -> int:
    """More games go partly to more generations, and partly to less noise in each."""
    return max(2, math.isqrt(games // 1000))
