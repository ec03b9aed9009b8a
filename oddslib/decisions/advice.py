"""Each action's value by the method that suits the spot, and how sure the choice is."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from oddslib.cards.notation import CARD_NAMES, card_text
from oddslib.decisions.adapting import against_people
from oddslib.decisions.beliefs import Question, beliefs_about
from oddslib.decisions.budgets import Budget
from oddslib.decisions.choices import Choice
from oddslib.decisions.findings import FOLD_ANYWAY, rival_note
from oddslib.decisions.people import DOUBTS, is_person
from oddslib.decisions.solved import USUAL, Detail, can_solve, solved_values
from oddslib.decisions.spots import Spot
from oddslib.decisions.values import Appraisal, played_out
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.intervals import Floats
from oddslib.shrinkage.discards import discard_values

# As shares of the pot: values that differ only by rounding, and by too little to matter.
_ROUNDING, TRIFLE = 1e-9, 0.01
_SHARE_TRIALS = 50_000


def appraised(
    question: Question,
    codes: Sequence[int],
    budget: Budget,
    auto: bool,
    executor: Executor,
    details: Mapping[int, Detail] = USUAL,
) -> tuple[dict[str, Appraisal], list[str]]:
    """Under "value", and where people are the opponents under each of DOUBTS. With any notes."""
    beliefs, spot = beliefs_about(question), question.spot
    if auto and can_solve(question):
        return solved_values(question, codes, executor, details), list(beliefs.notes)
    if any(is_person(question.entries[seat]) for seat in spot.live):
        found = against_people(question, beliefs, codes, budget, auto, executor)
    else:
        found = {"value": played_out("deals", beliefs, codes, budget, auto, executor)}
    if spot.terms is None and is_person(question.entries[spot.seat]):
        # The seat can still fold.
        found = {name: x.shifted(np.maximum(-x.value.value, 0)) for name, x in found.items()}
    return found, list(beliefs.notes)


def rivals(found: Mapping[str, Appraisal], pot: float) -> dict[str, int]:
    """The action that is clearly better than the usual best, for each doubt that has one."""
    best, better = found["value"].best, {}
    for name in filter(found.__contains__, DOUBTS):
        # Of actions that are about level, it is the one whose value is surest.
        rival = int((found[name].value.value - found[name].value.stderr).argmax())
        lead = found[name].gaps.taken((rival, best))
        if lead.value > max(TRIFLE * pot, 2 * float(lead.stderr)):
            better[name] = rival
    return better


def value_columns(
    spot: Spot,
    choices: Sequence[Choice],
    found: Mapping[str, Appraisal],
    notes: list[str],
    seed: int,
) -> dict[str, Any]:
    """It may add to the notes. They are also put beside the best action."""
    unit, usual = spot.typed(1), found["value"]
    value, loss = usual.value.scaled(unit), usual.gaps.taken(usual.best).scaled(unit)
    better, best, order = rivals(found, spot.pot), usual.best, list(range(len(choices)))
    could_be_best = ~(usual.gaps.low > _ROUNDING * spot.pot).any(axis=0)
    columns: dict[str, Any] = {
        "choice": [str(choice) for choice in choices],
        "action": [choice.action for choice in choices],
        "amount": [choice.amount for choice in choices],
        "card": [choice.card for choice in choices],
        "value": value.value,
        "loss": np.where(loss.value > _ROUNDING * spot.pot * unit, loss.value, 0.0),
        **value.error_columns(),
        "could_be_best": could_be_best | np.isin(order, list(better.values())),
        "expert": [choice.expert for choice in choices],
        "loss_stderr": loss.stderr,
    }
    for name in filter(found.__contains__, DOUBTS):
        columns[name], columns[f"{name}_stderr"], *_ = found[name].value.scaled(unit)
    columns["note"] = [""] * len(choices)
    if spot.terms is None:
        shares, errors = columns["share"], columns["share_stderr"] = _shares(spot, seed)
        if usual.value.value.max() <= TRIFLE * spot.pot:
            order = np.argsort(-shares, kind="stable").tolist()
            columns["loss"], better, best = np.zeros(len(order)), {}, order[0]
            columns["could_be_best"] = shares[best] - shares <= 2 * np.hypot(errors[best], errors)
            notes.insert(0, FOLD_ANYWAY)
    for row in set(better.values()):
        columns["note"][row] = rival_note(name for name, own in better.items() if own == row)
    columns["note"][best] = " ".join(notes)
    ordered = {name: np.take(column, order).tolist() for name, column in columns.items()}
    return ordered | {"trials": usual.trials, "method": usual.method}


def _shares(spot: Spot, seed: int) -> Floats:
    """Each discard's share at showdown and its error, if nobody folds and play tells nothing."""
    found = discard_values(
        card_text(spot.cards),
        board=card_text(spot.board),
        dead=card_text(sum(spot.discards, ())),
        opponents=len(spot.live),
        trials=_SHARE_TRIALS,
        seed=seed,
        threads=1,
        progress=False,
    ).set_index("discard")
    return found.loc[[CARD_NAMES[card] for card in spot.cards], ["value", "stderr"]].to_numpy().T
