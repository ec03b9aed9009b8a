"""What was found about a decision, in sentences."""

from collections.abc import Iterable, Iterator
from math import comb
from typing import TYPE_CHECKING

import numpy as np

from oddslib.analysis.results import Quantity
from oddslib.decisions.people import DOUBTS
from oddslib.describing.names import named, some_of, with_suits
from oddslib.describing.numbers import Interval, about, gap, uncertain_gap
from oddslib.describing.result import Result, grouped
from oddslib.engine.amounts import amount_text
from oddslib.errors import listed

if TYPE_CHECKING:
    import pandas as pd

VALUE = Quantity("Expected chips from here on", noun="value", unit="chips", signed=True)
LOSS = Quantity("Chips given up", noun="cost", unit="chips", from_zero=True)
WEIGHT = Quantity("Weight", noun="weight", share=True)

FOLD_ANYWAY = "The hand is a fold whatever is thrown, so the cards rank by their share at showdown."

_DOING = {"bet": "betting", "raise": "raising to", "discard": "throwing"}
_MOST_RANGES, _MOST_CLASSES, _MOST_HANDS = 4, 3, 20
# An error above this share of the pot is pointed out, when it is the default that left it.
_ROUGH = 0.015


def doing(choice: str) -> str:
    """A row's action for a sentence.

    >>> doing("raise 1200"), doing("discard 7h"), doing("fold")
    ('raising to 1,200', 'throwing 7♥', 'folding')
    """
    kind, _, detail = choice.partition(" ")
    is_amount = detail.replace(".", "", 1).isdecimal()
    detail = amount_text(float(detail), grouped=True) if is_amount else with_suits(detail)
    return f"{_DOING.get(kind, f'{kind}ing')} {detail}".rstrip()


def _row_notes(result: Result) -> list[str]:
    return result.texts("note") if result.has("note") else []


def is_fold_anyway(result: Result) -> bool:
    return result.has("share") and any(FOLD_ANYWAY in note for note in _row_notes(result))


def rival_note(names: Iterable[str]) -> str:
    return f"Best against a {' or '.join(names)} player."


def best_against(result: Result) -> dict[str, int]:
    """The row that would be best instead, for each kind of opponent that changes the choice."""
    return {
        name: row
        for name in DOUBTS
        for row, note in enumerate(_row_notes(result))
        if note in (rival_note([name]), rival_note(DOUBTS))
    }


def qualifications(result: Result) -> list[str]:
    """From the attrs, or from the rows of a table that has lost them."""
    in_rows = [note for note in _row_notes(result) if note and not note.startswith("Best against")]
    return list(result.attrs.get("notes", in_rows))


def values(result: Result) -> Iterator[str]:
    result = result.at(np.argsort(result.numbers("loss"), kind="stable"))
    choices = result.texts("choice")
    best, *others = map(doing, choices)
    if is_fold_anyway(result):
        yield FOLD_ANYWAY
        yield f"The best share is {result.numbers('share')[0]:.1%}, by {best}."
        return
    margins = result.stderr("loss") * result.reach(comb(len(result), 2))
    found = map(Interval.around, result.numbers("loss")[1:], margins[1:])
    losses, worth = dict(zip(others, found, strict=True)), about(VALUE, result.interval())
    close = [other for other, loss in losses.items() if not loss.decided]
    if result.has("could_be_best"):
        flags = result.flags("could_be_best")[1:]
        close = [
            other for other, flag in zip(others, flags, strict=True) if flag and other in close
        ]
    if unsure := [other for other in close if not losses[other].is_nothing]:
        yield (
            f"It is too close to choose between {some_of([best, *close])}. The first is worth "
            f"{worth}, and its lead over {unsure[0]} {uncertain_gap(LOSS, losses[unsure[0]])}."
        )
    else:
        yield f"The best action is {listed([best, *close])}, {'each ' * bool(close)}worth {worth}."
    yield from doubts(result)
    # The margins that decide allow for every pair of actions. Those that are printed do not.
    shown = {other: result.interval(row, "loss") for row, other in enumerate(others, 1)}
    played = doing(str(result.recorded("spot").get("played", "")))
    if played == best or played in close:
        yield f"The player's choice, {played}, {'could be' if unsure else 'is'} the best."
    elif played in losses:
        yield f"The player's choice, {played}, costs {gap(LOSS, shown[played])}."
    elif costly := [other for other, loss in losses.items() if loss.decided]:
        costs = [f"{other} costs {gap(LOSS, shown[other])}" for other in (costly[0], costly[-1])]
        yield f"Beside that, {listed(dict.fromkeys(costs), 'and')}."
    if result.has("expert"):
        chances = np.nan_to_num(result.numbers("expert"))
        usual = [row for row in np.argsort(-chances, kind="stable") if chances[row] >= 0.05]
        if mix := [f"{doing(choices[row])} {chances[row]:.0%}" for row in usual]:
            yield f"“expert” chooses {listed(mix, 'and')} of the time."


def doubts(result: Result) -> Iterator[str]:
    for name, row in best_against(result).items():
        choice = doing(result.texts("choice")[row])
        yield f"Against a {name} player, {choice} would be best instead."


def class_chances(rows: Result) -> dict[str, float]:
    """One opponent's chance of each class of hand."""
    chances = np.nan_to_num(rows.numbers("probability"))
    return {name: chances[own].sum() for name, own in grouped(rows.texts("hand_class")).items()}


def ranges(result: Result) -> Iterator[str]:
    for position, rows in list(result.groups("position").items())[:_MOST_RANGES]:
        likeliest = sorted(class_chances(rows).items(), key=lambda pair: -pair[1])[:_MOST_CLASSES]
        if parts := [f"{name} ({chance:.0%})" for name, chance in likeliest if chance >= 0.005]:
            yield f"The likeliest holdings of {position} are {listed(parts, 'and')}."


def likeliest_hands(result: Result) -> "pd.DataFrame":
    if not result.has("position", "hand", "probability", "weight"):
        return result.frame
    hands = result.frame.groupby(["position", "hand"], sort=False, as_index=False).agg(
        probability=("probability", "sum"), weight=("weight", "mean")
    )
    seats = hands["position"].factorize()[0]
    hands = hands.iloc[np.lexsort((-hands["probability"].round(9), seats))]
    return hands[hands["probability"] > 0].groupby("position", sort=False).head(_MOST_HANDS)


def place_of(result: Result) -> str:
    """Who decides, and with what. Empty if the attrs do not tell."""
    spot = result.recorded("spot")
    if not {"position", "cards", "board", "pot", "to_call"} <= spot.keys():
        return ""
    board = f"on {with_suits(spot['board'])}" if spot["board"] else "before the flop"
    price = f" and {amount_text(spot['to_call'], grouped=True)} to call" * bool(spot["to_call"])
    held = f"{spot['position']} holds {with_suits(spot['cards'])} {board}"
    return f"{held}, with {amount_text(spot['pot'], grouped=True)} in the pot{price}."


def notes(result: Result) -> Iterator[str]:
    spot = result.recorded("spot")
    if place := place_of(result):
        yield place
    if names := spot.get("strategies"):
        if len(set(names)) == 1:
            yield f"Every seat plays as {named(names[0])}."
        else:
            yield f"From the button's left, the seats play as {listed(map(named, names), 'and')}."
    is_solved = result.has("method") and "solved" in result.texts("method")
    if is_solved:
        yield "The rest of the hand is solved from both players' ranges."
    yield from qualifications(result)
    if result.has("combo"):
        yield f"Tables show up to {_MOST_HANDS} hands an opponent. The data have every combo."
    if result.has("value", "stderr") and spot.get("pot") and len(result) and not is_solved:
        error = np.nan_to_num(result.numbers("stderr")).max() / spot["pot"]
        if error > _ROUGH and not (result.inputs.get("trials") or result.inputs.get("precision")):
            yield f"The largest error is {error:.1%} of the pot. For less, give a precision."
