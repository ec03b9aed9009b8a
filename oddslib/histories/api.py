"""This subject's public names."""

from oddslib.histories.bankrolls import bankroll
from oddslib.histories.opening import load_hand
from oddslib.histories.replays import replay
from oddslib.histories.reviews import review
from oddslib.histories.simulations import simulate
from oddslib.histories.writing import write_phh

__all__: list[str] = ["bankroll", "load_hand", "replay", "review", "simulate", "write_phh"]
