"""What the compiled tables are given, for tests that call them directly."""

from oddslib.strategies.seating import read_entries, seat_players


def native_players(strategies, game="holdem"):
    """A (Strategy, Discarder) pair for each."""
    return seat_players(read_entries(strategies), game)[0]
