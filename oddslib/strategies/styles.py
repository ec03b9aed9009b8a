"""The register of built-in strategies: their parameters, and how each is compiled."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial

from oddslib._ext.engine import strategy as native
from oddslib._ext.strategies import presets
from oddslib._ext.strategies.assessment import Assessor
from oddslib._ext.strategies.learned import LearnedStrategy
from oddslib._ext.strategies.skilled import SkilledDiscarder
from oddslib.engine.games import GAMES
from oddslib.shrinkage.policies import policy_for
from oddslib.strategies.buckets import new_buckets
from oddslib.strategies.expert import expert_table
from oddslib.strategies.typical import FIT_DEFAULTS, shipped_fit

# The parameters of the presets, each with its least and its greatest value.
PARAMETERS = {"looseness": (0, 1), "aggression": (0, 1), "bluffing": (0, 1), "bet_size": (0, 100)}
DISCARDS = ("skilled", "greedy", "random")
DEFAULT_DISCARDS = "skilled"


@dataclass(frozen=True)
class Style:
    # Takes the game, the table's assessor, and the parameters by name.
    compiled: Callable[..., native.Strategy]
    # The parameters that it has, with their defaults.
    defaults: Mapping[str, float] = field(default_factory=dict)


def _preset(*defaults: float) -> Style:
    return Style(
        lambda game, assessor, **parameters: presets.Bot(**parameters, assessor=assessor),
        dict(zip(PARAMETERS, defaults, strict=True)),
    )


def _expert(game: str, assessor: Assessor) -> native.Strategy:
    return LearnedStrategy(new_buckets(game, assessor), partial(expert_table, game))


STYLES = {
    "caller": Style(lambda game, assessor: native.Strategy()),
    "random": Style(lambda game, assessor: native.RandomStrategy()),
    "tight": _preset(0.2, 0.6, 0.08, 0.7),
    "loose": _preset(0.8, 0.4, 0.15, 0.6),
    "maniac": _preset(1.0, 1.0, 0.6, 1.2),
    "expert": Style(_expert),
    "typical": Style(lambda *table, **given: shipped_fit().compiled(*table, **given), FIT_DEFAULTS),
}
# The values of the parameters, for the styles that have them all.
PRESETS = {
    name: (*style.defaults.values(),)
    for name, style in STYLES.items()
    if len(style.defaults) == len(PARAMETERS)
}


def built_in_discarder(way: str, seats: int, game: str = "shrinkage") -> native.Discarder:
    if way == "random" or not GAMES[game].has_discards:
        return native.Discarder()
    if way == "greedy":
        return native.GreedyDiscarder()
    return SkilledDiscarder([policy_for(players) for players in range(2, seats + 1)])
