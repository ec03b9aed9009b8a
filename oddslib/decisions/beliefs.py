"""What the opponents' play says of their cards, and how to deal those cards.

A trial over many hands for each opponent finds the actions that its strategy never takes, and how
many candidates a deal needs. It shapes only the dealing, and no estimate is made from it.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from oddslib._ext.decisions.hidden_cards import HiddenCards
from oddslib._ext.decisions.replay import NOT_READ, Replay
from oddslib._ext.engine.games import STREETS
from oddslib.cards.hand_values import evaluate_many
from oddslib.cards.notation import CARD_NAMES, Cards
from oddslib.cards.starting_order import percentiles
from oddslib.decisions.spots import Spot
from oddslib.engine.actions import CALL
from oddslib.engine.games import GAMES
from oddslib.montecarlo.chunks import kernel_seed
from oddslib.montecarlo.intervals import Floats
from oddslib.strategies.custom import Strategy, gives_probabilities
from oddslib.strategies.registry import label
from oddslib.strategies.seating import Entry

Hands = NDArray[np.uint8]

# Shrinkage hands in a trial. The larger serves where few of the smaller fit the play.
_TRIAL_SIZES = (3000, 60_000)
_ENOUGH_FITS = 20
# How often each hold'em hand is put to a strategy that only acts.
_ASKS = 4
_MOST_CANDIDATES = 5000
# A bet is rare below this share of a range, and so is a size below this share of the bets.
_USUAL_SHARE = 0.02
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
    readings: Sequence[int]
    doubt: float
    opponents: Sequence[Opponent]
    # Where the play did not fit the strategies, in sentences.
    notes: Sequence[str]

    def dealer(self) -> tuple[Replay, HiddenCards]:
        """With fresh players, for one thread."""
        replay = self.spot.replay(self.entries)
        replay.read_as(self.readings, self.doubt)
        return replay, HiddenCards(replay, self.opponents)

    @property
    def candidates(self) -> int:
        return sum(opponent.candidates for opponent in self.opponents)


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


def _fits(likelihoods: Floats) -> float:
    """How many hands of equal weight these are worth."""
    return float(likelihoods.sum() ** 2 / max((likelihoods * likelihoods).sum(), 1e-300))


class _Trial:
    def __init__(self, spot: Spot, entries: Sequence[Entry], seed: int) -> None:
        self.spot, self.entries, self.seed = spot, entries, kernel_seed(seed, *_TRIAL_KEY)
        self.replay = spot.replay(entries)
        self.moments = self.replay.choices_seen
        self.readings = [done for *_, done in self.moments]
        self.notes: list[str] = []
        self.doubt = 0.0

    def hands(self, seat: int, count: int) -> Hands:
        """As places among the unseen cards. In hold'em, every hand from the weakest up."""
        unseen = np.array(self.replay.unseen_cards)
        if self.spot.has_discards:
            size = GAMES[self.spot.setup.game].hole_size - len(self.spot.discards[seat])
            decks = np.tile(np.arange(len(unseen), dtype=np.uint8), (count, 1))
            return np.random.default_rng(self.seed).permuted(decks, axis=1)[:, :size].copy()
        pairs = np.argwhere(~np.eye(len(unseen), dtype=bool))
        strengths = pair_strengths(self.spot.board)[*unseen[pairs].T]
        return pairs[np.argsort(strengths, kind="stable")].astype(np.uint8, order="C")

    def likelihoods(self, seat: int, hands: Hands, end: int | None = None) -> Floats:
        self.replay.read_as(self.readings, self.doubt)
        return self.replay.likelihoods(seat, hands, self.seed, end)

    def opponent(self, seat: int) -> Opponent:
        entry = self.entries[seat]
        exact = not isinstance(entry, Strategy) or gives_probabilities(entry)
        if self.spot.has_discards:
            for size in _TRIAL_SIZES:
                likelihoods = self.likelihoods(seat, hands := self.hands(seat, size))
                if _fits(likelihoods) >= _ENOUGH_FITS:
                    break
            likelihoods = self.explained(seat, hands, likelihoods)
            self.note_rare_bets(seat, hands[: _TRIAL_SIZES[0]])
            return Opponent(seat, self.needed(_fits(likelihoods) / size), None, None, False)
        hands = self.hands(seat, 0)
        asked = hands if exact else np.tile(hands, (_ASKS, 1))
        likelihoods = self.explained(seat, asked, self.likelihoods(seat, asked))
        self.note_rare_bets(seat, hands)
        if exact:
            return Opponent(seat, 1, hands, likelihoods, True)
        # Hands that never played so may yet do it, and are dealt now and then for that reason.
        answers = likelihoods.reshape(_ASKS, -1)
        shares, is_mixed = answers.mean(axis=0), (answers != answers[0]).any()
        weights = shares + shares.mean() * (1 if is_mixed else 0.05)
        fitting = float((weights * shares).sum() / weights.sum())
        return Opponent(seat, self.needed(fitting), hands, weights, False)

    def needed(self, fitting: float) -> int:
        """Candidates enough to keep the weights of deals steady, when this share of them fit."""
        wanted = (1 / fitting - 1) * (1 + len(self.spot.opponents) / 2)
        return min(max(round(wanted), 1), _MOST_CANDIDATES)

    def explained(self, seat: int, hands: Hands, likelihoods: Floats) -> Floats:
        """Read each action that no hand takes as the nearest that some hand does, or not at all."""
        if likelihoods.any():
            return likelihoods
        for at in [at for at, moment in enumerate(self.moments) if moment[0] == seat]:
            likelihoods = self.likelihoods(seat, hands, at + 1)
            if not likelihoods.any():
                self.readings[at] = self.nearest_size(at, hands)
                likelihoods = self.likelihoods(seat, hands, at + 1)
                if not likelihoods.any():
                    self.readings[at] = NOT_READ
                    likelihoods = self.likelihoods(seat, hands, at + 1)
                self.notes.append(self.note(at))
        return likelihoods

    def nearest_size(self, at: int, hands: Hands) -> int:
        *_, discards, amount = self.moments[at]
        if discards or amount <= CALL or not (sums := self.replay.raises_at(at, hands, self.seed)):
            return NOT_READ
        least = min(_USUAL_SHARE * sum(sums.values()), max(sums.values()))
        sizes = [min(max(amount, low), high) for (low, high), sum_ in sums.items() if sum_ >= least]
        return min(sorted(sizes), key=lambda size: max(size / amount, amount / size))

    def note_rare_bets(self, seat: int, hands: Hands) -> None:
        for at, (who, street, discards, done) in enumerate(self.moments):
            if who != seat or discards or not CALL < done == self.readings[at]:
                continue
            sums = self.replay.raises_at(at, hands, self.seed)
            own = sum(sum_ for (low, high), sum_ in sums.items() if low <= done <= high)
            name = label(self.entries[seat])
            if own < _USUAL_SHARE * sum(sums.values()):
                rare = f"a size that “{name}” seldom uses"
            # Before the flop, a raise with only the best few hands is ordinary play.
            elif street and own < _USUAL_SHARE * self.likelihoods(seat, hands, at).sum():
                rare = f"a play that “{name}” seldom makes"
            else:
                continue
            self.notes.append(
                f"{self.described(at)[0]} is {rare} there, so the range that it implies may be odd."
            )

    def described(self, at: int) -> tuple[str, str]:
        """A moment's choice, as a noun and as a verb."""
        seat, street, discards, done = self.moments[at]
        if discards:
            deed, does = f"discard of {CARD_NAMES[done]}", "throws that card"
        else:
            index = sum(not moment[2] for moment in self.moments[:at])
            kind = [act for act in self.spot.actions if act[1] != self.spot.seat][index][2]
            deed = kind + {"bet": f" of {done:,}", "raise": f" to {done:,}"}.get(kind, "")
            does = f"{kind}s there"
        when = f"on the {STREETS[street]}" if street else "before the flop"
        return f"{self.spot.positions[seat]}'s {deed} {when}", does

    def note(self, at: int) -> str:
        (what, does), name = self.described(at), label(self.entries[self.moments[at][0]])
        if self.readings[at] == NOT_READ:
            return f"{what} is taken to tell nothing, as “{name}” never {does} after that play."
        return f"{what} is read as {self.readings[at]:,}, the nearest size that “{name}” uses."

    def beliefs(self) -> Beliefs:
        opponents = [self.opponent(seat) for seat in self.spot.opponents]
        # The tightest are dealt first, while the cards that they need are still there.
        opponents.sort(key=lambda o: -o.candidates if o.weights is None else _fits(o.weights))
        return Beliefs(self.spot, self.entries, self.readings, self.doubt, opponents, self.notes)


def beliefs_about(spot: Spot, entries: Sequence[Entry], seed: int) -> Beliefs:
    trial = _Trial(spot, entries, seed)
    beliefs = trial.beliefs()
    deals = math.ceil(_JOINT_TRIAL / math.sqrt(1 + beliefs.candidates / 100))
    if len(spot.opponents) == 1 or beliefs.dealer()[1].sample(trial.seed, deals)[1].any():
        return beliefs
    trial.doubt = _DOUBT
    note = (
        "The deck does not have the cards that all the opponents' play calls for, so each action "
        f"is allowed a chance of at least {_DOUBT:.0%} with any hand."
    )
    return replace(trial.beliefs(), notes=[*trial.notes, note])
