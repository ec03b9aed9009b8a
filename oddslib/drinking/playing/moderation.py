"""The best chance of winning Bar Limit for a given amount of drinking.

Any play can be brought down to a lower mean by leaving some games after the first hand. A play is
therefore judged by the chance of winning that is left once it skips enough games to fit.
"""

import dataclasses
import math
from functools import partial

import numpy as np

from oddslib.drinking.playing.plays import QUITTER, Play
from oddslib.drinking.playing.seat_search import SeatSearch
from oddslib.drinking.searches import Search
from oddslib.errors import InputError
from oddslib.montecarlo.intervals import Floats, mean_estimate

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


def moderate_plays(
    search: SeatSearch, max_shots: float, games: int
) -> Search[list[tuple[float, Play]]]:
    """Limits with the best play for each: `max_shots`, and then the curve in ascending order.

    The curve ends at the best play with no limit, which is given as NaN.
    """
    quitter = yield from search.scores([QUITTER], max(games // 50, 2000))
    quitter_wins = float(quitter.wins[0] / quitter.games[0])
    floor = float(quitter.shots[0] / quitter.games[0])
    if max_shots < floor:
        raise too_few_shots(max_shots, f"{floor:.3g} on average")

    def share_played(limit: float, shots: Floats) -> Floats:
        return np.clip((limit - floor) / np.maximum(shots - floor, 1e-9), 0, 1)

    def chance_left(limit: float, wins: Floats, shots: Floats) -> Floats:
        return quitter_wins + (wins - quitter_wins) * share_played(limit, shots)

    def within(limit: float) -> SeatSearch:
        return dataclasses.replace(search, objective=partial(chance_left, limit))

    plays = [(yield from search.best(games * 3 // 10))]
    unlimited = yield from search.scores(plays, games // 100)
    span = unlimited.shots[0] / unlimited.games[0] - floor
    for share in _SEARCHED:
        plays.append((yield from within(floor + share * span).improved(plays[-1], games // 8)))
    if max_shots < floor + span * 1.02:
        plays.append((yield from within(max_shots).best(games * 3 // 10, plays)))

    scores = yield from search.scores(plays, games // 8)
    # The upper end of the interval keeps the true mean within the limit.
    shots = mean_estimate(scores.shots, scores.shots_squared, int(scores.games[0])).high

    def best_within(limit: float) -> Play:
        best = chance_left(limit, scores.wins / scores.games, shots).argmax()
        played = math.floor(100 * share_played(limit, shots)[best] + 1e-9)
        return {**plays[best], "skip": (100 - played) / 100 or None} if played else QUITTER

    limits = sorted({round(floor + share * span, 1) for share in _CURVE})
    curve = [(limit, best_within(limit)) for limit in limits if limit > floor]
    return [(max_shots, best_within(max_shots)), *curve, (math.nan, best_within(math.inf))]
