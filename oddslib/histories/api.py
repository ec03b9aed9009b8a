"""This subject's public names."""

from oddslib.histories.replays import replay
from oddslib.histories.simulations import simulate
from oddslib.histories.writing import write_phh

__all__: list[str] = ["replay", "simulate", "write_phh"]
