"""This subject's public names."""

from oddslib.drinking.bar_limit import expected_shots
from oddslib.drinking.best_plays import best_play
from oddslib.drinking.comparisons import compare_setups
from oddslib.drinking.drinkers import Drinker
from oddslib.drinking.habits import BarView
from oddslib.drinking.night_plans import plan_night
from oddslib.drinking.races import shrink_and_drink
from oddslib.drinking.shrinkers import Shrinker

__all__: list[str] = [
    "BarView",
    "Drinker",
    "Shrinker",
    "best_play",
    "compare_setups",
    "expected_shots",
    "plan_night",
    "shrink_and_drink",
]
