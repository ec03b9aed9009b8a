"""The built-in strategies."""

from oddslib._ext import strategy as native
from oddslib._ext.bots import Bot
from oddslib.cards.starting_order import percentiles

# Looseness, aggression, bluffing, and bet size as a share of the pot.
_PRESETS = {"tight": (0.2, 0.6, 0.08, 0.7), "loose": (0.8, 0.4, 0.15, 0.6)}
STRATEGIES = ("caller", "random", *_PRESETS)


def compiled(name: str) -> native.Strategy:
    if name in _PRESETS:
        return Bot(*_PRESETS[name], percentiles())
    return native.RandomStrategy() if name == "random" else native.Strategy()
