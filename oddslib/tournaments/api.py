"""This subject's public names."""

from oddslib.tournaments.freezeouts import tournament

__all__ = ["tournament"]
