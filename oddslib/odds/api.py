"""This subject's public names."""

from oddslib.cards.hand_values import HandValue, evaluate, evaluate_many
from oddslib.cards.ranges import Range, read_range
from oddslib.odds.betting import bet_value
from oddslib.odds.by_combo import equity_by_combo, starting_hands
from oddslib.odds.by_next_card import equity_by_next_card
from oddslib.odds.hits import hand_classes
from oddslib.odds.many_spots import equity_many
from oddslib.odds.pot_share import equity

__all__: list[str] = [
    "HandValue",
    "Range",
    "bet_value",
    "equity",
    "equity_by_combo",
    "equity_by_next_card",
    "equity_many",
    "evaluate",
    "evaluate_many",
    "hand_classes",
    "read_range",
    "starting_hands",
]
