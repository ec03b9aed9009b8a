"""Playing a hand out against people, who notice a play that is out of line and adapt to it.

A fixed model answers a raise as if it came from the hands that people raise with. So a playout
rewards whatever those hands are not: a reraise with rags, or a limp with aces. Such a play keeps
its lead over the usual one only as far as the lead outlasts opponents who adapt.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from oddslib._ext.strategies.ranges import ask_range
from oddslib.decisions.beliefs import Beliefs, Question, beliefs_about
from oddslib.decisions.budgets import Budget
from oddslib.decisions.people import ADAPTATIONS, DOUBTS, is_person, loosened
from oddslib.decisions.values import Appraisal, played_out
from oddslib.engine.actions import CALL
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.intervals import Floats

# A play that is made this often, beside the most common one, surprises nobody.
_EXPECTED = 0.6
# Opponents adapt until a play loses these shares of what it gained, and of what it bets beyond
# some pots, and no further.
_OVERSHOOT, _OVERBET_SHARE, _OVERBET_POTS = 0.25, 0.02, 5
# After the flop the seat may go on this much looser, if that is better.
_CAUTION = -0.5
# The share of the deals that is played again for each doubt and each adaptation.
_EFFORT_AGAIN = 0.25


def surprises(question: Question, codes: Sequence[int]) -> tuple[int, Floats]:
    """What people mostly do with the seat's cards, and from 0 to 1 how odd each action would be."""
    spot = question.spot
    person = next((seat for seat in spot.live if is_person(question.entries[seat])), None)
    if spot.terms is None or person is None:
        return codes[0], np.zeros(len(codes))
    hand = np.array([(*spot.cards, *spot.discards[spot.seat][::-1], 0, 0, 0)[:5]], np.uint8)
    spans, rows = ask_range(question.players[person][0], question.view, hand)
    actions, chances = np.array(sorted(zip([low for low, _ in spans], rows[:, 0], strict=True))).T
    if (bets := actions > CALL).any():
        # The most common size counts for all the bets, and any other in proportion.
        chances[bets] *= chances[bets].sum() / chances[bets].max()
    passive, active = (np.interp(codes, actions, chances * each) for each in (~bets, bets))
    shares = np.where(np.array(codes) > CALL, active, passive) / chances.max()
    return int(actions[chances.argmax()]), np.maximum(1 - shares / _EXPECTED, 0)


def against_people(
    question: Question,
    beliefs: Beliefs,
    codes: Sequence[int],
    budget: Budget,
    exact: bool,
    executor: Executor,
) -> dict[str, Appraisal]:
    """Under "value", and under each of DOUBTS."""
    usual, surprise = surprises(question, codes)
    played = list(dict.fromkeys([*codes, usual]))
    first = played_out("deals", beliefs, played, budget, exact, executor)
    fewer = Budget.checked(max(round(first.trials * _EFFORT_AGAIN), 64), None, 0, ())

    def again(name: str, changed: Beliefs, actions: Sequence[int]) -> Appraisal:
        return played_out(f"{name} deals", changed, actions, fewer, exact, executor)

    found = {"value": first}
    found |= {name: again(name, beliefs_about(question.doubting(name)), played) for name in DOUBTS}
    spot, entries = question.spot, list(question.entries)
    if spot.board and spot.terms and spot.terms.least and is_person(entries[spot.seat]):
        # An action is not to blame if the model would go on to pay off better hands.
        entries[spot.seat] = loosened(entries[spot.seat], _CAUTION)
        cautious = again("cautious", replace(beliefs, entries=entries), played).value
        gains = np.maximum(cautious.value - cautious.stderr - first.value.value, 0)
        found = {name: x.shifted(gains, cautious.stderr * (gains > 0)) for name, x in found.items()}
        first = found["value"]
    most = (1 + _OVERSHOOT) * first.gaps.value[: len(codes), played.index(usual)]
    risked = np.minimum(codes, spot.terms.reach if spot.terms else 0)
    most += _OVERBET_SHARE * np.maximum(risked - _OVERBET_POTS * spot.pot, 0)
    # With the stacks in, or no more raises allowed, it is too late to adapt.
    most *= bool(spot.terms and spot.terms.least)
    costs, errors = np.zeros((2, len(codes)))
    for name, manner in ADAPTATIONS.items():
        if len(rows := np.flatnonzero((costs < most) & (surprise > 0))):
            left = again(name, replace(beliefs, manner=manner), np.take(codes, rows).tolist()).value
            # An odd play is not advised on the luck of these few deals.
            cost = surprise[rows] * (first.value.value[rows] - left.value + 2 * left.stderr)
            error = surprise[rows] * left.stderr * (cost < most[rows])
            errors[rows] = np.where(cost > costs[rows], error, errors[rows])
            costs[rows] = np.clip(cost, costs[rows], most[rows])
    return {name: x.only_first(len(codes)).shifted(-costs, errors) for name, x in found.items()}
