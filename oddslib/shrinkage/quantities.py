"""What the analyses of Shrinkage measure."""

from oddslib.analysis.results import Quantity
from oddslib.cards.hand_values import CATEGORIES

VALUE = Quantity("Expected share of the pot", noun="value", unit="of the pot", share=True)
LOSS = Quantity("Share of the pot given up", noun="cost", unit="points", share=True, from_zero=True)
FINAL_HANDS = {
    name.replace(" ", "_"): Quantity(f"Chance of ending with {name}", share=True)
    for name in CATEGORIES
}
