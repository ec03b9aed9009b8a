"""Measure what the advice's coarse solving costs: python -m tools.solved_errors

Each spot is also solved with more hands, cards and sizes, and to a finer target.
"""

import time

import numpy as np

from oddslib.decisions.beliefs import Question
from oddslib.decisions.choices import choices_at
from oddslib.decisions.solved import QUICK, USUAL, Detail, menus_of, solved_values
from oddslib.decisions.typed_hands import typed_spot
from oddslib.engine.rules import Rules
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.options import Run
from oddslib.strategies.bots import Bot

OPENED, RERAISED = "BTN raise 5, BB call", "CO raise 5, BTN raise 17, CO call"
# A hand, its line to the flop, and its board. The first five are met with a bet.
HANDS = [
    ("KsQc", OPENED, "Kh8d6c 2s Jd"),
    ("9h7h", OPENED, "Ah8h2c Td 3s"),
    ("6s6d", OPENED, "Ts6c5c Qh 9c"),
    ("Ad5d", "UTG raise 5, BB call", "Js5h3c 9h 2d"),
    ("JsTs", RERAISED, "Qs9d4c 4h Jc"),
    ("AhQd", RERAISED, "7c7d2h Qs 8s"),
]
_RICH = menus_of({"flop": [0.33, 0.75], "turn": [0.5, 1], "river": [0.75]}, *[[0.7]] * 3)
FINE = {
    1: Detail((0.4, 1), (250, 300), 47, 12, 0.005, 0, _RICH),
    2: Detail((0.33, 0.67, 1, 1.5), (400, 450), 0, 48, 0.002, 0, _RICH),
    3: USUAL[3]._replace(sizes=(0.25, 0.33, 0.5, 0.67, 0.85, 1.1, 1.5, 2.5), target=0.0001),
}


def main() -> None:
    executor = Executor(Run(1, 1, False))
    for street, name in (3, "river"), (2, "turn"), (1, "flop"):
        rows: dict[str, list[list[float]]] = {"usual": [], "quick": []}
        for at, (hand, before, board) in enumerate(HANDS if street == 1 else HANDS * 2):
            cards = ", check, bet 50%, call, ".join(board.split()[:street])
            line = f"{before}, {cards}" + ", check, bet 50%" * (at < 5)
            spot = typed_spot(hand, line, [200] * 6, Rules(), None, (), None)
            codes = [choice.code for choice in choices_at(spot, None)]
            question = Question(spot, [Bot("typical")] * 6, at)
            fine = solved_values(question, codes, executor, FINE)["value"].value.value
            for kind, details in ("usual", USUAL), ("quick", QUICK):
                start = time.process_time()
                found = solved_values(question, codes, executor, details)["value"].value
                errors, unsure = found.value - fine, found.stderr > 0
                rows[kind].append(
                    [
                        (errors[codes.index(0)] / spot.pot) ** 2,
                        np.mean((errors / spot.pot)[np.array(codes) > 0] ** 2),
                        np.mean((errors[unsure] / found.stderr[unsure]) ** 2),
                        (fine.max() - fine[found.value.argmax()]) / spot.pot,
                        time.process_time() - start,
                    ]
                )
        for kind, each in rows.items():
            calls, bets, scores, lost, seconds = np.mean(each, axis=0)
            print(
                f"{name}, {kind}: calls are off by {calls**0.5:.1%} of the pot and bets by "
                f"{bets**0.5:.1%}, or {scores**0.5:.1f} stated errors. Following it loses "
                f"{lost:.2%}. It takes {seconds:.2f} s."
            )


if __name__ == "__main__":
    main()
