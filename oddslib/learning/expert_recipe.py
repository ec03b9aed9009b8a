"""How the shipped expert is trained: by self-play alone, at tables drawn at random."""

import math
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from oddslib._version import VERSION
from oddslib.engine.games import GAMES
from oddslib.engine.rules import Rules, setup_for
from oddslib.learning.range_learner import SelfPlay, Table, log_uniform
from oddslib.montecarlo.checkpoints import CheckpointFile
from oddslib.strategies.buckets import BY_SIZE, COARSE, FINE

SEED = 1
# How often each size of table is drawn, from three seats up.
_SEAT_WEIGHTS = (13, 19, 13, 23, 8, 7, 12, 5)
# The share of the deals with other stacks or forced bets: heads-up, and at larger tables.
_UNUSUAL_SHARE = {"fixed": (0.1, 0.4), "no": (0.35, 0.45)}
# Pot limit is played from the files for no limit.
_POT_LIMIT_SHARE = 0.2


class Recipe(NamedTuple):
    game: str
    limit: str
    heads_up: bool
    detail: int
    million_deals: float

    @property
    def name(self) -> str:
        return f"{self.game}-{self.limit}-{'heads-up' if self.heads_up else 'multiway'}"

    def training(self, effort: float = 1) -> SelfPlay:
        most_seats = 2 if self.heads_up else GAMES[self.game].most_seats
        tables = partial(_random_tables, self.game, self.limit, most_seats)
        deals = round(self.million_deals * effort * 10**6)
        return SelfPlay(
            self.game,
            self.limit,
            BY_SIZE + self.detail,
            tables,
            most_seats,
            deals,
        )

    def checkpoint(self, effort: float = 1) -> CheckpointFile:
        fingerprint = f"{VERSION} {self.detail} {self.training(effort).deals}"
        return CheckpointFile(Path("build", "expert", self.name), fingerprint, every_seconds=120)


RECIPES = [
    Recipe("holdem", "no", False, COARSE, 60),
    Recipe("holdem", "no", True, FINE, 400),
    Recipe("holdem", "fixed", False, COARSE, 40),
    Recipe("holdem", "fixed", True, FINE, 500),
    Recipe("shrinkage", "no", False, COARSE, 50),
    Recipe("shrinkage", "no", True, COARSE, 330),
    Recipe("shrinkage", "fixed", False, COARSE, 40),
    Recipe("shrinkage", "fixed", True, COARSE, 250),
]


def _usual_rules(game: str, limit: str, rng: np.random.Generator) -> Rules:
    # Small blinds round the sizes of bets, and large ones do not.
    return Rules(game, limit, 2 if rng.random() < 0.4 else 100)


def _unusual_rules(game: str, limit: str, rng: np.random.Generator) -> Rules:
    kind = rng.random()
    if kind < (0.7 if limit == "fixed" else 0.25):
        return Rules(game, limit, (1, 1))  # as in Bar Limit
    if kind < 0.8:
        return Rules(game, limit, 100, ante=int(rng.choice([10, 15, 25, 50])))
    if kind < 0.93:
        return Rules(game, limit, 100, big_blind_ante=100)
    return Rules(game, limit, 100, straddle=200)


def _seats(most_seats: int, rng: np.random.Generator) -> int:
    if most_seats == 2:
        return 2
    weights = np.array(_SEAT_WEIGHTS[: most_seats - 2])
    return 3 + int(rng.choice(len(weights), p=weights / weights.sum()))


def _unusual_table(game: str, limit: str, most_seats: int, rng: np.random.Generator) -> Table:
    # In fixed limit the depth matters only once a stack is short.
    usual_share, deepest = (0.25, 60) if limit == "fixed" else (0.65, 300)
    rules = (_usual_rules if rng.random() < usual_share else _unusual_rules)(game, limit, rng)
    seats, blind, depth = _seats(most_seats, rng), rules.blinds[1], log_uniform(rng, 2, deepest)
    spread = 1 if rng.random() < 0.4 else 2.5
    depths = [log_uniform(rng, depth / spread, depth * spread) for _ in range(seats)]
    carried = rng.random() < (0.2 if blind == 1 else 0.005)
    dead = round(blind * log_uniform(rng, 1, 50)) if carried else 0
    return Table(setup_for(rules, seats), [math.ceil(depth * blind) for depth in depths], dead)


def _random_tables(game: str, limit: str, most_seats: int, rng: np.random.Generator) -> list[Table]:
    """The usual game of 100 big blinds, or a few of the many others."""
    is_unusual = rng.random() < _UNUSUAL_SHARE[limit][most_seats > 2]
    limit = "pot" if limit == "no" and rng.random() < _POT_LIMIT_SHARE else limit
    if is_unusual:
        return [_unusual_table(game, limit, most_seats, rng) for _ in range(4)]
    rules, seats = _usual_rules(game, limit, rng), _seats(most_seats, rng)
    return [Table(setup_for(rules, seats), [100 * rules.blinds[1]] * seats)]
