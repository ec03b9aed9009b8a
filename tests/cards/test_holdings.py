import numpy as np
import pytest
import reference_holdings as reference

import oddslib as ol
from oddslib.cards.combos import COMBOS, avoiding
from oddslib.cards.holdings import BLOCKED, DRAWS, MADE_HANDS, classify_combos

# Few ranks bring pairs and straights, and two suits bring flushes.
DECKS = [range(52), range(0, 52, 2), range(36, 52), range(12, 36), [*range(16), *range(48, 52)]]


@pytest.mark.parametrize("size", [3, 4, 5])
def test_made_hands_and_draws_agree_with_the_plain_reference(size):
    rng = np.random.default_rng(size)
    for deck in DECKS * 12:
        board = tuple(rng.choice(deck, size, replace=False).tolist())
        made, draws = classify_combos(board)
        assert ((made == BLOCKED) == ~avoiding(board)).all()
        combos = rng.choice(np.flatnonzero(made != BLOCKED), 80)
        holes = [tuple(hole) for hole in COMBOS[combos].tolist()]
        strengths = ol.evaluate_many([hole + board for hole in holes]).tolist()
        alone = ol.evaluate_many([board])[0] if size == 5 else 0
        for combo, hole, strength in zip(combos, holes, strengths, strict=True):
            name = reference.made_hand(hole, board, strength, alone)
            found = [draw for place, draw in enumerate(DRAWS) if draws[combo] >> place & 1]
            assert (MADE_HANDS[made[combo]], found) == (name, reference.draws(hole, board, name))
