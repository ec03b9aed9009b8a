"""The search for one seat's best play.

Plays are always compared on the same games. Races choose among discrete options, by dropping the
worst two thirds after each round, and CMA-ES tunes the numbers.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from oddslib._ext.drinking.games import MAX_TABLES
from oddslib.drinking.playing.plays import Family, Play, Styles, playing, rules_of
from oddslib.drinking.playing.trials import PlayTrial, Scores, race
from oddslib.drinking.searches import Search
from oddslib.drinking.setups import BarSetup
from oddslib.montecarlo.intervals import Floats

# A rule must add this much to the chance of winning, or it is not worth remembering.
_COST_OF_A_RULE = 0.0005
_FEWEST_GAMES = 8
_POPULATION = 14


def chance_to_win(wins: Floats, shots: Floats) -> Floats:
    return wins


class Tuner:
    """CMA-ES on the numbers of one play.

    It is the separable kind, which learns faster from few generations. It also needs no linear
    algebra, whose rounding differs from one processor to the next.
    """

    def __init__(self, search: "SeatSearch", play: Play) -> None:
        from cmaes import SepCMA  # type: ignore[import-untyped]

        self._start, self._dials = play, search.family.dials(play)
        # The optimiser needs two dimensions at least.
        origin = np.zeros(max(2, len(self._dials)))
        self._optimiser = SepCMA(origin, 1, seed=search.seed % 2**32, population_size=_POPULATION)

    def _play(self, point: Floats) -> Play:
        dials = zip(self._dials.items(), point.tolist(), strict=False)
        moved = {name: dial.nearest(at + x * dial.spread) for (name, (dial, at)), x in dials}
        return {**self._start, **moved}

    @property
    def centre(self) -> Play:
        return self._play(self._optimiser.mean)

    def generation(self, search: "SeatSearch", games: int) -> Search[None]:
        points = [self._optimiser.ask() for _ in range(_POPULATION)]
        plays = [self._play(point) for point in points]
        values = search.values(plays, (yield from search.scores(plays, games)))
        self._optimiser.tell(list(zip(points, (-values).tolist(), strict=True)))


@dataclass(frozen=True)
class SeatSearch:
    """Each method takes the number of games that it may play, counting every play's."""

    setup: BarSetup
    seat: int
    styles: Styles
    seed: int
    # What to maximise, from each play's chance of winning and mean shots.
    objective: Callable[[Floats, Floats], Floats] = chance_to_win

    @cached_property
    def family(self) -> Family:
        return Family(self.setup, self.seat, self.styles)

    def seated(self, play: Play) -> BarSetup:
        return self.setup.with_drinkers({self.seat: playing(self.setup.drinkers[self.seat], play)})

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

    def scores(self, plays: Sequence[Play], games: int) -> Search[Scores]:
        trial = PlayTrial([self.seated(play) for play in plays], [self.seat])
        return trial.played(max(_FEWEST_GAMES, games // len(plays)))

    def values(self, plays: Sequence[Play], scores: Scores) -> Floats:
        costs = _COST_OF_A_RULE * np.array([len(rules_of(play)) for play in plays])
        return self.objective(scores.wins / scores.games - costs, scores.shots / scores.games)

    def race(self, plays: Sequence[Play], games: int) -> Search[list[tuple[int, float]]]:
        return race(plays[:MAX_TABLES], games, self.scores, self.values)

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
        tuner = Tuner(self, play)
        generations = generations_for(games)
        for _ in range(generations):
            yield from tuner.generation(self, games * 5 // 6 // generations)
        return (yield from self.winner([play, tuner.centre], games // 6))


def generations_for(games: int) -> int:
    """More games go partly to more generations, and partly to less noise in each."""
    return max(2, math.isqrt(games // 1000))
