"""This subject's public names."""

from oddslib.shrinkage.chart import shrinkage_chart
from oddslib.shrinkage.discards import discard_values
from oddslib.shrinkage.known_hands import shrinkage_equity
from oddslib.shrinkage.policy_gains import exploitability

__all__: list[str] = ["discard_values", "exploitability", "shrinkage_chart", "shrinkage_equity"]
