"""What the opponents' play says of their cards, and how to deal those cards.

A trial over many hands for each opponent finds the actions that its strategy never takes, and how
many candidates a deal needs. It shapes only the dealing, and no estimate is made from it.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from oddslib._ext.decisions.hidden_cards import HiddenCards
from oddslib._ext.decisions.replay import Replay
from oddslib.cards.combos import avoiding
from oddslib.cards.hand_values import evaluate_many
from oddslib.cards.notation import CARD_NAMES, Cards
from oddslib.cards.starting_order import percentiles
from oddslib.decisions.spots import Spot
from oddslib.engine.actions import CALL, FOLD
from oddslib.engine.amounts import amount_text
from oddslib.montecarlo.chunks import kernel_seed
from oddslib.montecarlo.intervals import Floats
from oddslib.strategies.custom import Strategy, gives_probabilities
from oddslib.strategies.ranges import (
    USUAL_SHARE,
    Carried,
    Hands,
    Reading,
    carried,
    combo_hands,
    dealt_hands,
)
from oddslib.strategies.registry import label
from oddslib.strategies.seating import Entry, seat_players

# Shrinkage hands in a trial. The larger serves where few of the smaller fit the play.
_TRIAL_SIZES = (3000, 60_000)
_ENOUGH_FITS = 20
# How often each hold'em hand is put to a strategy that only acts.
_ASKS = 4
_MOST_CANDIDATES = 5000
# Where the opponents cannot all hold what they claim, any action gets at least this chance.
_DOUBT = 0.01
_JOINT_TRIAL = 200
# Keeps the trial's random numbers apart from those of every chunk.
_TRIAL_KEY = (0, 0)


class Opponent(NamedTuple):
    """As `HiddenCards` takes it."""

    seat: int
    candidates: int
    hands: Hands | None
    weights: Floats | None
    # Whether the weights are the likelihoods themselves.
    exact: bool


@dataclass(frozen=True)
class Beliefs:
    spot: Spot
    entries: Sequence[Entry]
    # By seat, as `Replay.read_as` takes them.
    readings: Mapping[int, Sequence[int | None]]
    doubt: float
    opponents: Sequence[Opponent]
    # Where the play did not fit the strategies, in sentences.
    notes: Sequence[str]

    def dealer(self) -> tuple[Replay, HiddenCards]:
        """With fresh players, for one thread."""
        replay = self.spot.replay(self.entries)
        for seat, readings in self.readings.items():
            replay.read_as(seat, readings, self.doubt)
        return replay, HiddenCards(replay, self.opponents)

    @property
    def candidates(self) -> int:
        return sum(opponent.candidates for opponent in self.opponents)


def _fits(likelihoods: Floats) -> float:
    """How many hands of equal weight these are worth."""
    return float(likelihoods.sum() ** 2 / max((likelihoods * likelihoods).sum(), 1e-300))


class Reader:
    """Carries ranges along a spot's play."""

    def __init__(self, spot: Spot, entries: Sequence[Entry], seed: int, doubt: float = 0) -> None:
        self.spot, self.entries, self.doubt = spot, entries, doubt
        self.seed, self.view = kernel_seed(seed, *_TRIAL_KEY), spot.replay(entries).view
        (self.players,) = seat_players(entries, spot.setup.game)

    def carried(self, seat: int, gone: Cards, count: int) -> Carried:
        """Hands with none of the cards that are gone: `count` of them, or in hold'em all."""
        face_up = self.spot.discards if self.spot.setup.face_up else ()
        if self.spot.has_discards:
            hands = dealt_hands(count, gone, self.seed + seat, face_up[seat] if face_up else ())
        else:
            hands = combo_hands(np.flatnonzero(avoiding(gone)))
            if isinstance(entry := self.entries[seat], Strategy):
                # A user's strategy may look at which card came first.
                hands = np.vstack([hands, hands.take([1, 0, 2, 3, 4], axis=1)])
                hands = np.tile(hands, (1 if gives_probabilities(entry) else _ASKS, 1))
        player = self.players[seat]
        return carried(player, self.view, seat, hands, face_up=face_up, doubt=self.doubt)

    def opponent(self, seat: int) -> tuple[Opponent, list[Reading]]:
        for size in _TRIAL_SIZES:
            hands, weights, readings = self.carried(seat, self.spot.seen, size)
            if not self.spot.has_discards or _fits(weights) >= _ENOUGH_FITS:
                break
        if self.spot.has_discards:
            return Opponent(seat, self._needed(_fits(weights) / size), None, None, False), readings
        entry = self.entries[seat]
        exact, candidates = not isinstance(entry, Strategy) or gives_probabilities(entry), 1
        if not exact:
            # Hands that never played so may yet do it, and are dealt now and then for that reason.
            answers = weights.reshape(_ASKS, -1)
            shares, is_mixed = answers.mean(axis=0), (answers != answers[0]).any()
            weights = shares + shares.mean() * (1 if is_mixed else 0.05)
            candidates = self._needed(float((weights * shares).sum() / weights.sum()))
        # In order of strength, so that deals which spread over the table spread over strengths.
        strengths = pair_strengths(self.spot.board)[*hands[: len(weights), :2].T]
        order = np.argsort(strengths, kind="stable")
        return Opponent(seat, candidates, hands[order], weights[order], exact), readings

    def _needed(self, fitting: float) -> int:
        """Candidates enough to keep the weights of deals steady, when this share of them fit."""
        wanted = (1 / fitting - 1) * (1 + len(self.spot.opponents) / 2)
        return min(max(round(wanted), 1), _MOST_CANDIDATES)

    def beliefs(self) -> Beliefs:
        opponents, codes, notes = [], {}, []
        for seat in self.spot.opponents:
            opponent, readings = self.opponent(seat)
            opponents.append(opponent)
            codes[seat] = [each.read_as for each in readings]
            notes += [_note(self.spot, label(self.entries[seat]), each) for each in readings]
        # The tightest are dealt first, while the cards that they need are still there.
        opponents.sort(key=lambda o: -o.candidates if o.weights is None else _fits(o.weights))
        notes = [note for note in notes if note]
        return Beliefs(self.spot, self.entries, codes, self.doubt, opponents, notes)


def _note(spot: Spot, name: str, reading: Reading) -> str:
    """What is odd about an action, if anything."""
    view, done, read_as, share, betting_share = reading[:5]
    if view.to_call is None:
        deed, does = f"discard of {CARD_NAMES[done]}", "throws that card"
    else:
        passive = {FOLD: "fold", CALL: "call" if view.to_call else "check"}
        kind = passive.get(done, "raise" if any(view.bets) else "bet")
        amount = amount_text(spot.typed(done), grouped=True)
        deed = kind + {"bet": f" of {amount}", "raise": f" to {amount}"}.get(kind, "")
        does = f"{kind}s there"
    when = f"on the {view.street}" if view.board else "before the flop"
    what = f"{spot.positions[view.seat]}'s {deed} {when}"
    if read_as is None:
        return f"{what} is taken to tell nothing, as “{name}” never {does} after that play."
    if read_as != done:
        nearest = amount_text(spot.typed(read_as), grouped=True)
        return f"{what} is read as {nearest}, the nearest size that “{name}” uses."
    if view.to_call is None or done <= CALL:
        return ""
    odd = "there, so the range that it implies may be odd."
    if share < USUAL_SHARE * betting_share:
        return f"{what} is a size that “{name}” seldom uses {odd}"
    # Before the flop, a raise with only the best few hands is ordinary play.
    is_rare = bool(view.board) and share < USUAL_SHARE
    return f"{what} is a play that “{name}” seldom makes {odd}" * is_rare


def beliefs_about(spot: Spot, entries: Sequence[Entry], seed: int) -> Beliefs:
    reader = Reader(spot, entries, seed)
    beliefs = reader.beliefs()
    deals = math.ceil(_JOINT_TRIAL / math.sqrt(1 + beliefs.candidates / 100))
    if len(spot.opponents) == 1 or beliefs.dealer()[1].sample(reader.seed, deals)[1].any():
        return beliefs
    reader.doubt = _DOUBT
    note = (
        "The deck does not have the cards that all the opponents' play calls for, so each action "
        f"is allowed a chance of at least {_DOUBT:.0%} with any hand."
    )
    return replace(reader.beliefs(), notes=[*beliefs.notes, note])


def pair_strengths(board: Cards) -> Floats:
    """By two cards, a number that grows with their strength now. It is 0 if they cannot be held."""
    if not board:
        return percentiles()
    free = ~np.isin(range(52), board)
    first, second = np.nonzero(free[:, None] & free & ~np.eye(52, dtype=bool))
    strengths = np.zeros((52, 52))
    shared = np.tile(board, (len(first), 1))
    strengths[first, second] = evaluate_many(np.column_stack([first, second, shared]))
    return strengths
