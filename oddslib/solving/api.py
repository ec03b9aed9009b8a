"""This subject's public names."""

from oddslib.solving.analyses import explore_solution, solve, solve_spot
from oddslib.solving.solutions import Solution, load_solution

__all__ = ["Solution", "explore_solution", "load_solution", "solve", "solve_spot"]
