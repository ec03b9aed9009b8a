"""Fast poker odds with honest error bars.

>>> import oddslib as ol
>>> ol.equity(["AsKs", "QdQc"])["equity"].round(4).tolist()
[0.4621, 0.5379]
"""

import importlib
import typing

from oddslib._ext.strategies.seat_view import SeatView
from oddslib._version import VERSION
from oddslib.drinking.api import *  # noqa: F403
from oddslib.engine.rules import Rules
from oddslib.errors import InputError
from oddslib.histories.api import *  # noqa: F403
from oddslib.odds.api import *  # noqa: F403
from oddslib.shrinkage.api import *  # noqa: F403
from oddslib.solving.api import *  # noqa: F403
from oddslib.strategies.bots import Bot
from oddslib.strategies.custom import Strategy
from oddslib.table.comparisons import compare, round_robin
from oddslib.table.discarding import discard_loss
from oddslib.table.hands import Hand
from oddslib.table.winners import winning_hands
from oddslib.tournaments.api import *  # noqa: F403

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
    "Bot",
    "Hand",
    "InputError",
    "Rules",
    "SeatView",
    "Strategy",
    "compare",
    "discard_loss",
    "load_results",
    "plot",
    "round_robin",
    "run_study",
    "winning_hands",
    "write_report",
]
for _subject in ("odds", "drinking", "histories", "shrinkage", "solving", "tournaments"):
    __all__ += importlib.import_module(f"oddslib.{_subject}.api").__all__
__all__.sort()
