"""The best chance of winning Bar Limit for a given amount of drinking.

Any play can be brought down to a lower mean by leaving some games after the first hand. A play is
therefore judged by the chance of winning that is left once it skips enough games to fit.
"""

import dataclasses
import math
from dataclasses import dataclass

import numpy as np

from oddslib.drinking.playing.plays import QUITTER, Play
from oddslib.drinking.playing.seat_search import SeatSearch
from oddslib.drinking.playing.trials import Scores
from oddslib.drinking.searches import Search
from oddslib.errors import InputError
from oddslib.montecarlo.intervals import Estimate, Floats, mean_estimate

# The points of the curve, and those with a search of their own, as shares of the way from the
# least drinking to that of the best play with no limit.
_CURVE = (0.15, 0.3, 0.45, 0.6, 0.75, 0.9)
_SEARCHED = (0.85, 0.6)


def too_few_shots(max_shots: float, least: str) -> InputError:
    return InputError(
        f"No play drinks as little as max_shots={max_shots:g}. Even a player who checks or folds "
        f"one hand and then leaves drinks {least}. Raise max_shots.",
        argument="max_shots",
    )


@dataclass(frozen=True)
class _Allowance:
    shots: float
    quitter_wins: float
    quitter_shots: float

    def share_played(self, shots: Floats) -> Floats:
        spare = self.shots - self.quitter_shots
        return np.clip(spare / np.maximum(shots - self.quitter_shots, 1e-9), 0, 1)

    def __call__(self, wins: Floats, shots: Floats) -> Floats:
        return self.quitter_wins + (wins - self.quitter_wins) * self.share_played(shots)


def _means(totals: Floats) -> tuple[Floats, Estimate]:
    scores = Scores(*totals)
    shots = mean_estimate(scores.shots, scores.shots_squared, int(scores.games[0]))
    return scores.wins / scores.games, shots


def moderate_plays(
    search: SeatSearch, max_shots: float, games: int
) -> Search[list[tuple[float, Play]]]:
    """Limits with the best play for each: `max_shots`, and then the curve in ascending order.

    The curve ends at the best play with no limit, which is given as NaN.
    """
    (quitter_wins,), least = _means((yield from search.scores([QUITTER], max(games // 50, 2000))))
    floor = float(least.value[0])
    if max_shots < floor:
        raise too_few_shots(max_shots, f"{floor:.3g} on average")

    def allowance(shots: float) -> _Allowance:
        return _Allowance(shots, quitter_wins, floor)

    def within(shots: float) -> SeatSearch:
        return dataclasses.replace(search, objective=allowance(shots))

    plays = [(yield from search.best(games * 3 // 10))]
    span = _means((yield from search.scores(plays, games // 100)))[1].value[0] - floor
    for share in _SEARCHED:
        plays.append((yield from within(floor + share * span).improved(plays[-1], games // 8)))
    if max_shots < floor + span * 1.02:
        plays.append((yield from within(max_shots).best(games * 3 // 10, plays)))

    wins, shots = _means((yield from search.scores(plays, games // 8)))

    def best_within(limit: float) -> Play:
        # The upper end of the interval keeps the true mean within the limit.
        best = allowance(limit)(wins, shots.high).argmax()
        played = math.floor(100 * allowance(limit).share_played(shots.high)[best] + 1e-9)
        return {**plays[best], "skip": (100 - played) / 100 or None} if played else QUITTER

    limits = sorted({round(floor + share * span, 1) for share in _CURVE})
    curve = [(limit, best_within(limit)) for limit in limits if limit > floor]
    return [(max_shots, best_within(max_shots)), *curve, (math.nan, best_within(math.inf))]
