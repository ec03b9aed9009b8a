"""This subject's public names."""

from oddslib.drinking.bar_limit import expected_shots
from oddslib.drinking.comparisons import compare_setups
from oddslib.drinking.drinkers import Drinker
from oddslib.drinking.habits import BarView
from oddslib.drinking.races import shrink_and_drink
from oddslib.drinking.shrinkers import Shrinker

__all__: list[str] = [
    "BarView",
    "Drinker",
    "Shrinker",
    "compare_setups",
    "expected_shots",
    "shrink_and_drink",
]
