"""Score `typical` on hands that it was not fitted on: python -m tools.score_typical PATH...

Each fifth of the hands is scored by a fit to the rest. The decisions are those on the turn and the
river against one opponent's bet, where both hands are known.
"""

import math
import sys
from collections.abc import Iterator, Sequence

import numpy as np

from oddslib._ext.engine.strategy import Discarder
from oddslib._ext.strategies.ranges import moments_of
from oddslib.cards.combos import COMBO_INDEX, COMBOS, avoiding
from oddslib.cards.hand_values import evaluate_many
from oddslib.cards.notation import Cards, parse_cards
from oddslib.decisions.fitting import fit_rounds, plays_by_hand
from oddslib.decisions.networks import Play
from oddslib.histories.batches import Histories
from oddslib.montecarlo.executor import State
from oddslib.montecarlo.intervals import Floats
from oddslib.montecarlo.options import Run
from oddslib.strategies.buckets import new_assessor
from oddslib.strategies.ranges import carried, combo_hands
from oddslib.strategies.typical import Fit

FOLDS = 5
MEASURES = "ruled out", "bits", "squared error", "squared error of any two cards"


def shares(cards: Cards, board: Cards) -> Floats:
    """A hand's share at showdown against each of COMBOS."""
    won, boards = np.zeros((2, len(COMBOS)))
    rivers = [(card,) for card in range(52) if card not in cards + board]
    for whole in [board + river for river in rivers] if len(board) < 5 else [board]:
        free = avoiding(cards + whole)
        hands = np.vstack([cards, COMBOS[free]])
        own, *others = evaluate_many(np.column_stack([hands, np.tile(whole, (len(hands), 1))]))
        won[free] += (np.sign(int(own) - np.array(others, int)) + 1) / 2
        boards += free
    return np.asarray(won / np.maximum(boards, 1))


def scores(hands: Sequence[Sequence[Play]], fit: Fit) -> Iterator[tuple[float, ...]]:
    """MEASURES, for each decision."""
    player = fit.compiled("holdem", new_assessor("holdem")), Discarder()
    for plays in hands:
        known = {play.seat: play.cards for play in plays if len(play.cards) == 2}
        for view, _ in (each for seat in known for each in moments_of(plays[0].end, seat)):
            board, other = parse_cards(view.board), view.actions[-1][1] if view.actions else None
            if len(board) > 3 and view.opponents == 1 and view.to_call and other in known:
                free = avoiding(known[view.seat] + board)
                chances = carried(player, view, other, combo_hands(np.flatnonzero(free))).by_combo()
                chances /= chances.sum()
                real, share = COMBO_INDEX[known[other]], shares(known[view.seat], board)
                bits = math.log2(0.98 * chances[real] * free.sum() + 0.02)
                errors = np.array([chances @ share, share[free].mean()]) - share[real]
                yield chances[real] == 0, bits, *errors**2


def main(paths: Sequence[str]) -> None:
    run = Run(1, 1, False)
    folders = {path: plays_by_hand(Histories(path, "skip", None), run)[0] for path in paths}
    found: dict[str, list[tuple[float, ...]]] = {path: [] for path in paths}
    for fold in range(FOLDS):
        rest = [h for hands in folders.values() for at, h in enumerate(hands) if at % FOLDS != fold]
        state: State = {}
        list(fit_rounds([play for plays in rest for play in plays], [], True, run.seed, state))
        for path, hands in folders.items():
            found[path] += scores(hands[fold::FOLDS], Fit(state["first"], state["second"]))
    for path, rows in found.items():
        print(f"{path}: {len(rows):,} decisions")
        for name, values in zip(MEASURES, np.array(rows).T, strict=False):
            print(f"  {name}: {values.mean():.3f} ± {values.std() / math.sqrt(len(rows)):.3f}")


if __name__ == "__main__":
    main(sys.argv[1:])
