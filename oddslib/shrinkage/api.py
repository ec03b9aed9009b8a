"""This subject's public names."""

from oddslib.shrinkage.calling import pot_odds
from oddslib.shrinkage.chart import shrinkage_chart
from oddslib.shrinkage.discards import discard_values
from oddslib.shrinkage.policy_gains import exploitability
from oddslib.shrinkage.pot_share import shrinkage_equity

__all__: list[str] = [
    "discard_values",
    "exploitability",
    "pot_odds",
    "shrinkage_chart",
    "shrinkage_equity",
]
