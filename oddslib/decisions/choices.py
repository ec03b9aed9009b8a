"""The actions that are weighed at a decision."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from oddslib._ext.decisions.playouts import MAX_ACTIONS
from oddslib._ext.strategies.seat_view import SeatView
from oddslib.cards.notation import CARD_NAMES
from oddslib.decisions.spots import Spot, Terms
from oddslib.engine.actions import CALL, FOLD, legal_actions, sized_code
from oddslib.engine.amounts import Size, amount_text, checked_amount
from oddslib.engine.lines import is_all_in
from oddslib.errors import InputError, is_list, quoted, whole_number
from oddslib.strategies.bots import Bot

# As shares of the pot after a call. The least and the most are weighed too.
USUAL_SIZES = (1 / 3, 2 / 3, 1, 1.5)
# A usual size is left out if another is within this ratio of it.
_ALIKE = 1.2


class Choice(NamedTuple):
    action: str
    amount: float
    card: str
    # As `Playouts` takes it.
    code: int
    # The chance that expert takes it.
    expert: float

    def __str__(self) -> str:
        detail = amount_text(self.amount) if self.action in ("bet", "raise") else self.card
        return f"{self.action} {detail}".rstrip()


def read_sizes(given: Any) -> list[Size | None]:
    """None stands for all-in."""
    sizes: list[Size | None] = []
    for amount in [] if given is None else given if is_list(given) else [given]:
        if not isinstance(amount, str):
            sizes.append(Size(checked_amount("amounts", amount)))
        elif (size := Size.read(amount)) or is_all_in(amount):
            sizes.append(size)
        else:
            raise InputError(
                f"{quoted(amount)} is not an amount, such as 12, 2.5bb, 75%, 3x or all-in.",
                argument="amounts",
            )
    whole_number("The number of amounts", len(sizes), 0, MAX_ACTIONS // 2)
    return sizes


def amounts_at(view: SeatView, sizes: Sequence[Size | None]) -> list[int]:
    if sizes and view.max_raise_to is None:
        raise InputError(
            "The seat cannot bet or raise here. Leave out amounts.", argument="amounts"
        )
    codes = [sized_code(view, size or Size(view.max_raise_to or 0)) for size in sizes]
    if None in codes:
        raise InputError(
            f"amounts must be legal, and the seat may {legal_actions(view)}.", argument="amounts"
        )
    return [code for code in codes if code]


def _usual_amounts(terms: Terms, pot: int, wanted: Sequence[int]) -> list[int]:
    if terms.least is None or terms.most is None:
        return []
    amounts = [terms.least, terms.most, *wanted]
    for share in USUAL_SIZES:
        amount = terms.price + int(share * (pot + terms.to_call) + 0.5)
        if terms.least < amount < min(terms.most, terms.reach):
            others = (min(other, terms.reach) for other in amounts)
            amounts += [amount] * all(max(amount / x, x / amount) >= _ALIKE for x in others)
    return amounts


def choices_at(spot: Spot, amounts: Sequence[int] | None, also: int | None = None) -> list[Choice]:
    """With no `amounts`, the usual sizes and those of expert. `also` is weighed in any case."""
    expert: Mapping[int, float] = spot.replay([Bot("expert")] * len(spot.folded)).own_chances()
    if (terms := spot.terms) is None:
        return [choice_of(spot, at, expert.get(card, 0.0)) for at, card in enumerate(spot.cards)]
    if amounts is None:
        amounts = _usual_amounts(terms, spot.pot, [code for code in expert if code > CALL])
    codes = {CALL, *amounts, *[FOLD] * bool(terms.to_call), CALL if also is None else also}
    return [choice_of(spot, code, expert.get(code, 0.0)) for code in sorted(codes)]


def choice_of(spot: Spot, code: int, expert: float = 0) -> Choice:
    if (terms := spot.terms) is None:
        return Choice("discard", 0, CARD_NAMES[spot.cards[code]], code, expert)
    words = {FOLD: "fold", CALL: "call" if terms.to_call else "check"}
    verb, added = "raise" if terms.price else "bet", {FOLD: 0, CALL: terms.to_call}
    return Choice(words.get(code, verb), spot.typed(added.get(code, code)), "", code, expert)
