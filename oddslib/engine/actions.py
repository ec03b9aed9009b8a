"""Betting actions as people write them, and what to say when one is not legal."""

import math
import numbers
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

from oddslib._ext.strategies.python_strategy import MAX_CHOICES
from oddslib._ext.strategies.seat_view import SeatView
from oddslib.cards.notation import CARD_NAMES, parse_cards
from oddslib.engine.amounts import Size, amount_text, as_typed, exact_chips, in_chips
from oddslib.errors import InputError, listed, quoted

# The engine's codes. Any other action is the amount that a bet or raise is to.
FOLD, CALL = -1, 0
MAX_LISTED_AMOUNTS = 1000

# Chances of actions as the engine holds them: the first and last of equally likely amounts, and
# their chance together.
Mix: TypeAlias = Sequence[tuple[int, int, float]]


def _grouped(amount: Any) -> str:
    return amount_text(amount, grouped=True)


def legal_actions(view: SeatView) -> str:
    """The choices of the seat to act, in words."""
    choices = ["fold", f"call {_grouped(view.to_call)}" if view.to_call else "check"]
    least, most = view.min_raise_to, view.max_raise_to
    if least is not None:
        verb = "raise to" if view.to_call or any(view.bets) else "bet"
        choices.append(f"{verb} {_grouped(least)}" + f" up to {_grouped(most)}" * (most != least))
    return listed(choices)


def action_code(view: SeatView, action: Any) -> int:
    """Read "fold", "check", "call", "raise" (the least) or an amount to raise to."""
    least, unit = view.min_raise_to, ""
    if isinstance(action, str):
        if action == "fold":
            return FOLD
        if action == "call" or (action == "check" and not view.to_call):
            return CALL
        if action in ("bet", "raise") and least is not None:
            return in_chips(least, view._scale)
    elif isinstance(action, numbers.Real) and not isinstance(action, bool):
        amount: Any = action
        if code := sized_code(view, Size(amount)):
            return code
        if least is not None and least < amount < view.max_raise_to:
            unit = ", in whole chips" if view._scale == 1 else ", with at most two decimals"
    wish = f"raise to {quoted(action)}" if isinstance(action, numbers.Real) else quoted(action)
    raise InputError(f"Seat {view.seat} cannot {wish}. It may {legal_actions(view)}{unit}.")


def sized_code(view: SeatView, size: Size) -> int | None:
    """The code of a bet or raise, or None if it is not legal."""
    if view.min_raise_to is None or view.max_raise_to is None:
        return None
    scale, to_call = view._scale, view.to_call or 0
    least, most = in_chips(view.min_raise_to, scale), in_chips(view.max_raise_to, scale)
    if not size.is_relative:
        chips = exact_chips(size.total(view.big_blind) if size.unit else size.number, scale)
        return chips if chips and least <= chips <= most else None
    total = size.total(view.big_blind, view.bets[view.seat] + to_call, view.pot + to_call)
    return min(max(int(total * scale + 0.5), least), most) if total else None


def action_in_words(view: SeatView, code: int) -> Any:
    if code > CALL:
        return as_typed(code, view._scale)
    return "fold" if code == FOLD else "call" if view.to_call else "check"


def mix_in_words(view: SeatView, mix: Mix) -> dict[Any, float]:
    chances: dict[Any, float] = {}
    for first, last, chance in sorted(mix):
        if last - first >= MAX_LISTED_AMOUNTS:
            chances[range(-(-first // view._scale), last // view._scale + 1)] = chance
        else:
            codes = range(first, last + 1)
            chances |= {action_in_words(view, code): chance / len(codes) for code in codes}
    return chances


def mix_codes(view: SeatView, chances: Any) -> Mix:
    """Read the chance of each action, from a user's strategy."""
    if not isinstance(chances, Mapping):
        raise InputError(f"Give the probabilities as a dict by action, not {quoted(chances)}.")
    spans: dict[tuple[int, int], float] = {}
    for action, chance in chances.items():
        if not (isinstance(chance, numbers.Real) and 0 <= float(chance) <= 1 + 1e-9):
            raise InputError(f"The probability of {quoted(action)} is {quoted(chance)}.")
        if chance:
            spread = isinstance(action, range) and action and action.step == 1
            first, last = (action[0], action[-1]) if spread else (action, action)
            span = action_code(view, first), action_code(view, last)
            spans[span] = spans.get(span, 0) + float(chance)
    if not math.isclose(total := sum(spans.values()), 1, abs_tol=1e-6):
        raise InputError(f"The probabilities add up to {total:g}, and not to 1.")
    mix: list[tuple[int, int, float]] = []
    for (first, last), chance in sorted(spans.items()):
        low, high, so_far = mix[-1] if mix else (FOLD, FOLD, 0)
        each = so_far / (high - low + 1)
        if low > CALL and first == last == high + 1 and math.isclose(chance, each):
            mix[-1] = low, last, so_far + chance
        else:
            mix.append((first, last, chance))
    if len(mix) > MAX_CHOICES:
        raise InputError(f"It gives {len(mix)} actions, and the limit is {MAX_CHOICES}.")
    return mix


def drawn_action(chances: Mapping[Any, float], fraction: float) -> Any:
    """The action that a random number from 0 to 1 falls on."""
    possible = [(action, chance) for action, chance in chances.items() if chance > 0]
    if not math.isclose(total := sum(chances.values()), 1, abs_tol=1e-6):
        raise ValueError(f"the probabilities add up to {total:g}, and not to 1")
    for action, chance in possible:
        if fraction < chance:
            return action[int(len(action) * fraction / chance)] if type(action) is range else action
        fraction -= chance
    return action[-1] if type(action) is range else action


def discard_index(view: SeatView, card: Any) -> int:
    if isinstance(card, str) and card in view.cards:
        return view.cards.index(card)
    cards = parse_cards([card], "the discard")
    if len(cards) != 1 or CARD_NAMES[cards[0]] not in view.cards:
        raise InputError(
            f"Seat {view.seat} cannot discard {quoted(card)}. It may discard {listed(view.cards)}."
        )
    return view.cards.index(CARD_NAMES[cards[0]])


def told(seat: int, kind: str, amount: float, names: Sequence[str] = ()) -> str:
    who = names[seat] if names else f"seat {seat}"
    return f"{who} {kind}s{' to' * (kind == 'raise')}" + f" {_grouped(amount)}" * bool(amount)


def situation(view: SeatView) -> str:
    """The hand as one seat sees it, for an error message."""
    board = f" on {' '.join(view.board)}" if view.board else ""
    history = ", ".join(told(*action[1:]) for action in view.actions[-12:]) or "no action yet"
    return f"seat {view.seat} holding {' '.join(view.cards)}{board}, pot {view.pot:,} ({history})"
