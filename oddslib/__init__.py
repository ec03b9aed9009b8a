"""Fast poker odds with honest error bars.

>>> import oddslib as ol
>>> ol.equity(["AsKs", "QdQc"])["equity"].round(4).tolist()
[0.4621, 0.5379]
"""

import importlib
import typing

from oddslib._ext.strategies.seat_view import SeatView
from oddslib._version import VERSION
from oddslib.cards.hand_values import HandValue, evaluate, evaluate_many
from oddslib.cards.ranges import Range, read_range
from oddslib.decisions.analyses import action_values
from oddslib.decisions.fitting import fit_typical
from oddslib.decisions.mistakes import mistakes
from oddslib.drinking.bar_limit import expected_shots
from oddslib.drinking.comparisons import compare_setups
from oddslib.drinking.habits import BarView
from oddslib.drinking.hosting.night_plans import plan_night
from oddslib.drinking.people import Drinker, Shrinker
from oddslib.drinking.playing.best_plays import best_play
from oddslib.drinking.playing.shot_choices import shot_choices
from oddslib.drinking.shrink_and_drink import shrink_and_drink
from oddslib.engine.rules import Rules
from oddslib.errors import InputError
from oddslib.histories.bankrolls import bankroll
from oddslib.histories.opening import load_hand
from oddslib.histories.replays import replay
from oddslib.histories.reviews import review
from oddslib.histories.simulations import simulate
from oddslib.histories.writing import write_phh
from oddslib.learning.responses import best_response
from oddslib.learning.self_play import train
from oddslib.odds.betting import bet_value
from oddslib.odds.by_combo import equity_by_combo, starting_hands
from oddslib.odds.by_next_card import equity_by_next_card
from oddslib.odds.hits import hand_classes
from oddslib.odds.many_spots import equity_many
from oddslib.odds.pot_share import equity
from oddslib.plots.drawing import plot
from oddslib.shrinkage.calling import pot_odds
from oddslib.shrinkage.chart import shrinkage_chart
from oddslib.shrinkage.discards import discard_values
from oddslib.shrinkage.many_discards import discard_values_many
from oddslib.shrinkage.policy_gains import exploitability
from oddslib.shrinkage.pot_share import shrinkage_equity
from oddslib.solving import playing as _playing  # noqa: F401
from oddslib.solving.analyses import explore_solution, solve, solve_spot
from oddslib.solving.charts import strategy_chart
from oddslib.solving.discards import solve_discards
from oddslib.solving.flops import solve_flops
from oddslib.solving.solutions import Solution, load_solution
from oddslib.strategies.bots import Bot, load_strategy
from oddslib.strategies.custom import Strategy
from oddslib.table.comparisons import compare, round_robin
from oddslib.table.discarding import discard_loss
from oddslib.table.hands import Hand
from oddslib.table.winners import winning_hands
from oddslib.tournaments.charts import push_fold
from oddslib.tournaments.freezeouts import tournament
from oddslib.tournaments.prizes import icm

if typing.TYPE_CHECKING:
    from oddslib.coaching.sessions import practice
    from oddslib.report.writing import write_report
    from oddslib.studies.batches import run_study
    from oddslib.studies.manifests import load_results
else:
    # These load on first use, which keeps a command that has no need of them quick to start.
    _LATER = {
        "practice": "oddslib.coaching.sessions",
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
    "Solution",
    "Strategy",
    "action_values",
    "bankroll",
    "best_play",
    "best_response",
    "bet_value",
    "compare",
    "compare_setups",
    "discard_loss",
    "discard_values",
    "discard_values_many",
    "equity",
    "equity_by_combo",
    "equity_by_next_card",
    "equity_many",
    "evaluate",
    "evaluate_many",
    "expected_shots",
    "exploitability",
    "explore_solution",
    "fit_typical",
    "hand_classes",
    "icm",
    "load_hand",
    "load_results",
    "load_solution",
    "load_strategy",
    "mistakes",
    "plan_night",
    "plot",
    "pot_odds",
    "practice",
    "push_fold",
    "read_range",
    "replay",
    "review",
    "round_robin",
    "run_study",
    "shot_choices",
    "shrink_and_drink",
    "shrinkage_chart",
    "shrinkage_equity",
    "simulate",
    "solve",
    "solve_discards",
    "solve_flops",
    "solve_spot",
    "starting_hands",
    "strategy_chart",
    "tournament",
    "train",
    "winning_hands",
    "write_phh",
    "write_report",
]
