"""What a player may do at their turn, and the reading of what they type."""

from oddslib._ext.strategies.seat_view import SeatView
from oddslib.cards.notation import CARD_NAMES
from oddslib.decisions.choices import USUAL_SIZES, choice_of
from oddslib.decisions.spots import Spot
from oddslib.engine.actions import legal_actions, sized_code
from oddslib.engine.amounts import Size, amount_text, exact_chips
from oddslib.engine.lines import DEAL, DISCARD, read_step
from oddslib.engine.positions import seat_named
from oddslib.errors import InputError, listed, quoted
from oddslib.table.lines import step_code

_LETTERS = {"f": "fold", "c": "call", "x": "check", "k": "check"}


def offered_amounts(spot: Spot, view: SeatView) -> list[int]:
    """They do not depend on the cards, so a menu gives no hint."""
    if spot.terms is None:
        return []
    sized = [sized_code(view, Size(share, "pot")) for share in USUAL_SIZES]
    return sorted(set(filter(None, [spot.terms.least, *sized, spot.terms.most])))


def menu(spot: Spot, view: SeatView) -> list[str]:
    """The usual actions, as they are typed."""
    if spot.terms is None:
        return [str(choice_of(spot, code)) for code in range(len(spot.cards))]
    passive = ["fold", f"call {amount_text(view.to_call)}"] if view.to_call else ["check"]
    return [*passive, *(str(choice_of(spot, code)) for code in offered_amounts(spot, view))]


def allowed(view: SeatView) -> str:
    return f"discard {listed(view.cards)}" if view.must_discard else legal_actions(view)


def read_move(text: str, spot: Spot, view: SeatView) -> int:
    """The code of an action. It is a step of a line, or its amount or its card alone."""
    words = _LETTERS.get(text.lower(), text)
    step, code = read_step(words), None
    if not step.kind:
        step = read_step(f"raise {words}")
    if step.kind == "call" and not view.to_call:
        step = step._replace(kind="check")
    if not step.position or seat_named(step.position, spot.positions) == view.seat:
        if spot.terms is not None:
            code = step_code(view, step) if step.kind not in ("", DEAL, DISCARD) else None
        elif len(step.cards) == 1 and CARD_NAMES[step.cards[0]] in view.cards:
            code = spot.cards.index(step.cards[0])
    if code is None:
        size = step.size if step.size and not step.size.is_relative else Size(0)
        is_part = exact_chips(size.total(view.big_blind), view._scale) is None
        unit = f", in whole {'chips' if view._scale == 1 else 'hundredths'}" * is_part
        raise InputError(f"{quoted(text)} cannot be played here: you may {allowed(view)}{unit}.")
    return code
