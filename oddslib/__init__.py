"""Fast poker odds with honest error bars.

>>> import oddslib as ol
>>> ol.equity(["AsKs", "QdQc"])["equity"].round(4).tolist()
[0.4621, 0.5379]
"""

import importlib
import typing

from oddslib._ext.adapter import SeatView
from oddslib._version import VERSION
from oddslib.cards.hand_values import HandValue, evaluate, evaluate_many
from oddslib.cards.ranges import Range
from oddslib.drinking.bar_limit import expected_shots
from oddslib.drinking.comparisons import compare_setups
from oddslib.drinking.drinkers import Drinker
from oddslib.drinking.habits import BarView
from oddslib.drinking.races import shrink_and_drink
from oddslib.drinking.shrinkers import Shrinker
from oddslib.errors import InputError
from oddslib.odds.by_combo import equity_by_combo, starting_hands
from oddslib.odds.by_next_card import equity_by_next_card
from oddslib.odds.calling import pot_odds
from oddslib.odds.hits import hand_classes
from oddslib.odds.pot_share import equity
from oddslib.shrinkage.best_response import exploitability
from oddslib.shrinkage.chart import shrinkage_chart
from oddslib.shrinkage.discards import discard_values
from oddslib.shrinkage.known_hands import shrinkage_equity
from oddslib.table.discarding import discard_loss
from oddslib.table.hands import Hand
from oddslib.table.matches import compare, round_robin
from oddslib.table.phh.replays import replay
from oddslib.table.phh.simulations import simulate
from oddslib.table.phh.writing import write_phh
from oddslib.table.rules import Rules
from oddslib.table.showdowns import winning_hands
from oddslib.table.strategies import Bot, Strategy
from oddslib.table.tournaments import tournament

if typing.TYPE_CHECKING:
    from oddslib.plots import plot
    from oddslib.report.writing import write_report
    from oddslib.studies.batches import run_study
    from oddslib.studies.manifests import load_results
else:
    # These load on first use, which keeps a command that has no need of them quick to start.
    _LATER = {
        "plot": "oddslib.plots",
        "write_report": "oddslib.report.writing",
        "run_study": "oddslib.studies.batches",
        "load_results": "oddslib.studies.manifests",
    }

    def __getattr__(name: str) -> object:
        if name not in _LATER:
            raise AttributeError(f"module 'oddslib' has no attribute {name!r}")
        return getattr(importlib.import_module(_LATER[name]), name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]


__version__ = VERSION
__all__ = [
    "BarView",
    "Bot",
    "Drinker",
    "Hand",
    "HandValue",
    "InputError",
    "Range",
    "Rules",
    "SeatView",
    "Shrinker",
    "Strategy",
    "compare",
    "compare_setups",
    "discard_loss",
    "discard_values",
    "equity",
    "equity_by_combo",
    "equity_by_next_card",
    "evaluate",
    "evaluate_many",
    "expected_shots",
    "exploitability",
    "hand_classes",
    "load_results",
    "plot",
    "pot_odds",
    "replay",
    "round_robin",
    "run_study",
    "shrink_and_drink",
    "shrinkage_chart",
    "shrinkage_equity",
    "simulate",
    "starting_hands",
    "tournament",
    "winning_hands",
    "write_phh",
    "write_report",
]
