"""A strategy over a whole range: how every hand plays, and which hands its play leaves."""

import math
from collections.abc import Sequence
from itertools import zip_longest
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from oddslib._ext.engine import strategy as native
from oddslib._ext.strategies.ranges import ask_range, moments_of, throw_cards
from oddslib._ext.strategies.seat_view import SeatView
from oddslib._ext.strategies.typical import Typical
from oddslib.cards.combos import COMBO_INDEX, COMBO_NAMES, COMBOS, avoiding
from oddslib.cards.notation import Cards, parse_cards
from oddslib.engine.actions import CALL, mix_in_words
from oddslib.engine.games import GAMES
from oddslib.errors import InputError, quoted
from oddslib.montecarlo.intervals import Floats

if TYPE_CHECKING:
    import pandas as pd

# A row of five cards for each hand: those that it holds, and then those that it has thrown.
Hands: TypeAlias = NDArray[np.uint8]
# A size is not read as one that makes up less than this share of the bets.
USUAL_SHARE = 0.02


class Reading(NamedTuple):
    """What one action, or one card that was thrown face up, was taken to tell."""

    view: SeatView
    done: int
    # The action whose chances count: another size if no hand uses this one, or None if no hand
    # takes any like it.
    read_as: int | None
    # The shares of the range that take that action, and that bet or raise.
    share: float = 0
    betting_share: float = 0
    # `typical` means any size. One between two of its own counts this much as the larger.
    larger: int = 0
    part: float = 0


class Carried(NamedTuple):
    hands: Hands
    # The starting weight of each hand, times its chance of having been played so.
    weights: Floats
    readings: list[Reading]

    def by_combo(self) -> Floats:
        """The weights over COMBOS, once each hand is down to two cards."""
        combos = COMBO_INDEX[self.hands[:, 0], self.hands[:, 1]]
        return np.asarray(np.bincount(combos, self.weights, len(COMBOS)), float)


def combo_hands(combos: NDArray[np.intp]) -> Hands:
    hands = np.zeros((len(combos), 5), np.uint8)
    hands[:, :2] = COMBOS[combos]
    return hands


def dealt_hands(count: int, gone: Cards, seed: int, known: Cards = ()) -> Hands:
    """Random hands of Shrinkage, each with the `known` cards."""
    deck = np.setdiff1d(np.arange(52), [*gone, *known]).astype(np.uint8)
    hands = np.random.default_rng(seed).permuted(np.tile(deck, (count, 1)), axis=1)[:, :5].copy()
    hands[:, : len(known)] = known
    return hands


def carried(
    player: tuple[native.Strategy, native.Discarder],
    view: SeatView,
    seat: int,
    hands: Hands,
    weights: Floats | None = None,
    *,
    face_up: Sequence[Cards] = (),
    doubt: float = 0,
    skip: int = 0,
) -> Carried:
    """Take the hands that a seat may have been dealt through its play in the view's hand so far.

    Only the view's public state is read. No range is left empty: see `Reading.read_as`.
    `face_up` has every seat's discards, where they are shown. Any hand is allowed the chance
    `doubt` of any action. The first `skip` decisions are left out, and no discard may follow them.
    """
    hands, readings = hands.copy(), []
    weights = np.ones(len(hands)) if weights is None else weights.astype(float)
    others = zip_longest(*(cards for each, cards in enumerate(face_up) if each != seat))
    rounds = [[card for card in cards if card is not None] for cards in others]
    shown = list(face_up[seat] if face_up else ())
    for then, code in moments_of(view, seat, rounds)[skip:]:
        left = np.flatnonzero(weights)
        if code is None:
            throw_cards(player[1], then, kept := hands[left])
            if shown:
                card, held = shown.pop(0), len(then.cards)
                fits = kept[:, held - 1] == card
                weights[left] *= np.maximum(fits, doubt) if fits.any() else 1
                readings.append(Reading(then, card, card if fits.any() else None))
                last = np.argsort(kept[:, :held] == card, axis=1, kind="stable")
                kept[:, :held] = np.take_along_axis(kept, last, axis=1)
            hands[left] = kept
            continue
        spans, chances = ask_range(player[0], then, hands[left])
        shares = (chances * weights[left]).sum(axis=1) / weights.sum()
        betting = sum(share for span, share in zip(spans, shares, strict=True) if span[0] > CALL)
        if isinstance(player[0], Typical) and code > CALL:
            sizes = [size for size, _ in spans]
            low, high, part = _between(code, [size for size in sizes if size > CALL])
            blend = chances[sizes.index(low)] ** (1 - part) * chances[sizes.index(high)] ** part
            share = float((blend * weights[left]).sum() / weights.sum())
            weights[left] *= np.maximum(blend, doubt)
            readings.append(Reading(then, code, low, share, float(betting), high, part))
            continue
        read_as, share = _read_as(code, spans, shares, betting), 0.0
        if read_as is not None:
            parts = np.array([(low <= read_as <= high) / (high - low + 1) for low, high in spans])
            weights[left] *= np.maximum((parts[:, None] * chances).sum(axis=0), doubt)
            share = float(shares[parts > 0].sum())
        readings.append(Reading(then, code, read_as, share, float(betting)))
    return Carried(hands, weights, readings)


def _between(amount: int, sizes: Sequence[int]) -> tuple[int, int, float]:
    low = max((size for size in sizes if size <= amount), default=min(sizes))
    high = min((size for size in sizes if size >= amount), default=max(sizes))
    return low, high, math.log(amount / low) / math.log(high / low) if high > low else 0


def _read_as(
    code: int, spans: Sequence[tuple[int, int]], shares: Floats, betting: float
) -> int | None:
    used = [(span, share) for span, share in zip(spans, shares, strict=True) if share > 0]
    if any(low <= code <= high for (low, high), _ in used):
        return code
    if code <= CALL or not betting:
        return None
    bets = [(min(max(code, low), high), share) for (low, high), share in used if low > CALL]
    least = min(USUAL_SHARE * betting, max(share for _, share in bets))
    sizes = sorted(size for size, share in bets if share >= least)
    return min(sizes, key=lambda size: max(size / code, code / size))


def range_frame(strategy: native.Strategy, view: SeatView) -> "pd.DataFrame":
    import pandas as pd

    if not isinstance(view, SeatView) or view.to_call is None:
        raise InputError(f"Give the view of the seat that is to bet, not {quoted(view)}.")
    if GAMES[view.game].has_discards:
        raise InputError("range_probabilities is for hold'em. For Shrinkage, use strategy_chart.")
    combos = np.flatnonzero(avoiding(parse_cards(view.board)))
    spans, chances = ask_range(strategy, view, combo_hands(combos))
    columns: dict[object, Floats] = {}
    for place in sorted(np.flatnonzero(chances.any(axis=1)), key=spans.__getitem__):
        for action, part in mix_in_words(view, [(*spans[place], 1)]).items():
            columns[action] = columns.get(action, 0) + part * chances[place]
    return pd.DataFrame(columns, pd.Index([COMBO_NAMES[combo] for combo in combos], name="combo"))
