"""This subject's public names."""

from oddslib.tournaments.charts import push_fold
from oddslib.tournaments.freezeouts import tournament
from oddslib.tournaments.prizes import icm

__all__ = ["icm", "push_fold", "tournament"]
