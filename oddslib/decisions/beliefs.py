"""What the opponents' play says of their cards, and how to deal those cards.

A trial over many hands for each opponent finds the actions that its strategy never takes, and how
many candidates a deal needs. It shapes only the dealing, and no estimate is made from it.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from oddslib._ext.decisions.hidden_cards import HiddenCards
from oddslib._ext.decisions.replay import Replay
from oddslib._ext.strategies.ranges import moments_of
from oddslib._ext.strategies.seat_view import SeatView
from oddslib.cards.combos import COMBO_INDEX, COMBOS, avoiding
from oddslib.cards.hand_values import evaluate_many
from oddslib.cards.notation import CARD_NAMES, Cards
from oddslib.cards.starting_order import percentiles
from oddslib.decisions.people import DOUBTS, Manner, is_person, loosened
from oddslib.decisions.spots import Spot
from oddslib.engine.actions import CALL, FOLD
from oddslib.engine.amounts import amount_text
from oddslib.errors import InputError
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
from oddslib.strategies.seating import Entry, Player, seat_players

# Shrinkage hands in a trial. The larger serves where few of the smaller fit the play.
_TRIAL_SIZES = (3000, 60_000)
_ENOUGH_FITS = 20
# Shrinkage hands behind a range of two cards.
RANGE_SIZE = 30_000
# How often each hold'em hand is put to a strategy that only acts.
_ASKS = 4
_MOST_CANDIDATES = 5000
# Where the opponents cannot all hold what they claim, any action gets at least this chance.
_DOUBT = 0.01
# The share of a range that makes a bet of which real hands tell little.
_RARE_FOR_PEOPLE = 0.003
_JOINT_TRIAL = 200
# Keeps the trial's random numbers apart from those of every chunk.
_TRIAL_KEY = (0, 0)


class Opponent(NamedTuple):
    """As `HiddenCards` takes it."""

    seat: int
    candidates: int
    hands: Hands | None
    weights: Floats | None
    # The chances before the play, or None if the weights already are those after it.
    priors: Floats | None

    @property
    def exact(self) -> bool:
        return self.weights is not None and self.priors is None


@dataclass(frozen=True)
class Beliefs:
    spot: Spot
    entries: Sequence[Entry]
    # By seat, as `Replay.read_as` takes them.
    readings: Mapping[int, Sequence[tuple[int | None, int, float]]]
    doubt: float
    opponents: Sequence[Opponent]
    # Where the play did not fit the strategies, in sentences.
    notes: Sequence[str]
    # How the opponents who are people go on, if not as they have played so far.
    manner: Manner | None = None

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


@dataclass(frozen=True)
class Question:
    """A spot and how its seats play, from which their ranges follow."""

    spot: Spot
    entries: Sequence[Entry]
    seed: int
    # By seat, the weights over COMBOS of any range that was given.
    given: Mapping[int, Floats] = field(default_factory=dict)
    # The chance that is allowed for any action, whatever a strategy says.
    doubt: float = 0

    @cached_property
    def view(self) -> SeatView:
        return self.spot.replay(self.entries).view

    @cached_property
    def players(self) -> list[Player]:
        return seat_players(self.entries, self.spot.setup.game)[0]

    @cached_property
    def trial_seed(self) -> int:
        return kernel_seed(self.seed, *_TRIAL_KEY)

    def doubting(self, name: str) -> "Question":
        """With the opponents of one of DOUBTS."""
        entries = [loosened(entry, DOUBTS[name]) for entry in self.entries]
        entries[self.spot.seat] = self.entries[self.spot.seat]
        return replace(self, entries=entries)

    def carried(self, seat: int, gone: Cards, count: int) -> Carried:
        """Hands with none of the cards that are gone: all pairs, or `count` hands of five."""
        spot, weights, skip = self.spot, None, 0
        face_up = spot.discards if spot.setup.face_up else ()
        if self._is_dealt(seat):
            hands = dealt_hands(
                count, gone, self.trial_seed + seat, face_up[seat] if face_up else ()
            )
        else:
            hands = combo_hands(np.flatnonzero(avoiding(gone) * self.given.get(seat, 1)))
            if isinstance(entry := self.entries[seat], Strategy):
                # A user's strategy may look at which card came first.
                hands = np.vstack([hands, hands.take([1, 0, 2, 3, 4], axis=1)])
                hands = np.tile(hands, (1 if gives_probabilities(entry) else _ASKS, 1))
        if seat in self.given:
            weights, skip = self.given[seat][COMBO_INDEX[*hands[:, :2].T]], 1
            if spot.has_discards:
                # Cards that nobody holds stand in for the discards.
                hands[:, 2:] = spot.discards[spot.seat]
                codes = [code for _, code in moments_of(self.view, seat)]
                skip = 1 + max(at for at, code in enumerate(codes) if code is None)
        return carried(
            self.players[seat],
            self.view,
            seat,
            hands,
            weights,
            face_up=face_up,
            doubt=self.doubt,
            skip=skip,
        )

    def by_combo(self, seat: int) -> tuple[Floats, Floats]:
        """A seat's range as the table sees it, once it is down to two cards.

        With it come the sums of the squared weights of the hands that were sampled, or zeros.
        """
        spot = self.spot
        is_open = seat == spot.seat and seat not in self.given and not spot.setup.face_up
        gone = (*spot.board, *(() if is_open else sum(spot.discards, ())))
        found = self.carried(seat, gone, RANGE_SIZE)
        squares = found._replace(weights=found.weights**2 * self._is_dealt(seat)).by_combo()
        return found.by_combo() * self._left_by_folds[COMBOS].prod(axis=1), squares

    def _is_dealt(self, seat: int) -> bool:
        """Whether its range is a sample of hands, and not a table of every pair."""
        return self.spot.has_discards and seat not in self.given

    @cached_property
    def _left_by_folds(self) -> Floats:
        """Roughly, each card's chance not to have been folded. Those who fold seldom have aces."""
        left = np.ones(52)
        for seat in [] if self.spot.has_discards else np.flatnonzero(self.spot.folded).tolist():
            hands, weights, _ = self.carried(seat, self.spot.board, 0)
            left *= 1 - np.bincount(hands[:, :2].ravel(), weights.repeat(2), 52) / weights.sum()
        return np.maximum(left, 1e-6)

    def opponent(self, seat: int) -> tuple[Opponent, list[Reading]]:
        is_dealt = self._is_dealt(seat)
        for size in _TRIAL_SIZES:
            hands, weights, readings = self.carried(seat, self.spot.seen, size)
            if not is_dealt or _fits(weights) >= _ENOUGH_FITS:
                break
        if is_dealt:
            return Opponent(seat, self._needed(_fits(weights) / size), None, None, None), readings
        entry, candidates, priors = self.entries[seat], 1, None
        combos = COMBO_INDEX[*hands[:, :2].T]
        if isinstance(entry, Strategy) and not gives_probabilities(entry):
            answers = weights.reshape(_ASKS, -1)
            combos, weights = combos[: answers.shape[1]], answers.mean(axis=0)
            if not self.spot.has_discards:
                priors = self.given.get(seat, np.ones(len(COMBOS)))[combos]
                # Hands that never played so may yet do it, and are dealt now and then.
                shares, is_mixed = weights / priors, (answers != answers[0]).any()
                weights = priors * (shares + shares.mean() * (1 if is_mixed else 0.05))
                candidates = self._needed(float((weights * shares).sum() / weights.sum()))
        # In order of strength, so that deals which spread over the table spread over strengths.
        order = combo_strengths(self.spot.board)[combos].argsort(kind="stable")
        priors = None if priors is None else priors[order]
        return Opponent(seat, candidates, hands[order], weights[order], priors), readings

    def _needed(self, fitting: float) -> int:
        """Candidates enough to keep the weights of deals steady, when this share of them fit."""
        wanted = (1 / fitting - 1) * (1 + len(self.spot.opponents) / 2)
        return min(max(round(wanted), 1), _MOST_CANDIDATES)

    def beliefs(self) -> Beliefs:
        opponents, notes = [], []
        codes: dict[int, list[tuple[int | None, int, float]]] = {}
        for seat in self.spot.opponents:
            opponent, readings = self.opponent(seat)
            opponents.append(opponent)
            if not opponent.exact:
                # A range that was given stands for the first action, if there has been one.
                skipped = min(seat in self.given, len(moments_of(self.view, seat)))
                codes[seat] = [(None, 0, 0.0)] * skipped
                codes[seat] += [(each.read_as, each.larger, each.part) for each in readings]
            notes += [_note(self.spot, self.entries[seat], each) for each in readings]
        # The tightest are dealt first, while the cards that they need are still there.
        opponents.sort(key=lambda o: -o.candidates if o.weights is None else _fits(o.weights))
        notes = [note for note in notes if note]
        return Beliefs(self.spot, self.entries, codes, self.doubt, opponents, notes)


def _note(spot: Spot, entry: Entry, reading: Reading) -> str:
    """What is odd about an action, if anything."""
    (view, done, read_as, share, betting_share, *_), name = reading, label(entry)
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
    if is_person(entry):
        is_rare = done > CALL and share < _RARE_FOR_PEOPLE * (1 if view.board else betting_share)
        return f"{what} is rare in real hands, so its range is partly a guess." * is_rare
    if view.to_call is None or done <= CALL:
        return ""
    notes, odd = [], "there, so the range that it implies may be odd."
    if read_as != done:
        nearest = amount_text(spot.typed(read_as), grouped=True)
        notes.append(f"{what} is read as {nearest}, the nearest size that “{name}” uses.")
        what = "That"
    if share < USUAL_SHARE * betting_share:
        notes.append(f"{what} is a size that “{name}” seldom uses {odd}")
    # Before the flop, a raise with only the best few hands is ordinary play.
    elif view.board and share < USUAL_SHARE:
        notes.append(f"{what} is a play that “{name}” seldom makes {odd}")
    return " ".join(notes)


def beliefs_about(question: Question) -> Beliefs:
    beliefs, seed = question.beliefs(), question.trial_seed
    deals = math.ceil(_JOINT_TRIAL / math.sqrt(1 + beliefs.candidates / 100))
    if len(beliefs.opponents) == 1 or beliefs.dealer()[1].sample(seed, deals)[1].any():
        return beliefs
    doubted = replace(question, doubt=_DOUBT).beliefs()
    if question.given and not doubted.dealer()[1].sample(seed, 20 * deals)[1].any():
        raise InputError(
            "The deck cannot give every player a hand from these ranges. Widen one.",
            argument="ranges",
        )
    note = (
        "The deck does not have the cards that all the opponents' play calls for, so each action "
        f"is allowed a chance of at least {_DOUBT:.0%} with any hand."
    )
    return replace(doubted, notes=[*beliefs.notes, note])


@lru_cache(maxsize=4)
def combo_strengths(board: Cards) -> Floats:
    """For each of COMBOS, a number that grows with its strength now, or 0 if it cannot be held."""
    if not board:
        return np.asarray(percentiles()[*COMBOS.T])
    free, strengths = avoiding(board), np.zeros(len(COMBOS))
    strengths[free] = evaluate_many(
        np.column_stack([COMBOS[free], np.tile(board, (free.sum(), 1))])
    )
    return strengths
