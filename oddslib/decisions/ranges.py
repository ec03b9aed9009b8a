"""The ranges that the opponents' play implies."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oddslib.cards.combos import (
    CLASS_NAMES,
    CLASS_OF_COMBO,
    COMBO_INDEX,
    COMBO_NAMES,
    COMBOS,
    avoiding,
)
from oddslib.cards.holdings import MADE_HANDS, classify_combos
from oddslib.cards.notation import Cards
from oddslib.decisions.beliefs import RANGE_SIZE, Beliefs, Opponent, Question, combo_strengths
from oddslib.decisions.budgets import Budget
from oddslib.decisions.spots import Spot
from oddslib.decisions.values import weighted_mean
from oddslib.engine.games import GAMES
from oddslib.errors import InputError
from oddslib.montecarlo.chunks import Chunk, Tally
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.intervals import Estimate, Floats, chance_estimate
from oddslib.strategies.ranges import Hands
from oddslib.strategies.seating import runs_python

# The standard error of a combo's chance, and of a class's.
DEFAULT_PRECISIONS = {"range": 0.00005, "class": 0.002}
_FEWEST_DEALS = 2000
_LARGEST_CHUNK = 2000
# Classes before the flop, by the higher card and whether there is a pair or a suit.
STARTING_CLASSES = (
    "pair of tens or better",
    "lower pair",
    "two cards of ten or higher",
    "suited ace",
    "offsuit ace",
    "other suited cards",
    "other offsuit cards",
)


def classes_on(board: Cards) -> tuple[Sequence[str], NDArray[np.intp]]:
    """The names of the classes of hand, and each combo's."""
    if board:
        made = classify_combos(board)[0]
        return MADE_HANDS, np.where(made < len(MADE_HANDS), made, 0).astype(np.intp)
    (high, low), suited = COMBOS.T // 4, COMBOS[:, 0] % 4 == COMBOS[:, 1] % 4
    pair, tens, ace = high == low, low >= 8, high == 12
    kinds = [pair & tens, pair, tens, ace & suited, ace, suited, ~suited]
    return STARTING_CLASSES, np.argmax(kinds, axis=0)


@dataclass(frozen=True)
class RangeSampler:
    """For each opponent who is left and each group of combos, the sums for `weighted_mean`.

    A last row has the sums of the weights, and the work.
    """

    beliefs: Beliefs
    # For each combo, the row that it counts in.
    groups: NDArray[np.intp]
    budget: Budget

    @property
    def opponents(self) -> list[Opponent]:
        left = [each for each in self.beliefs.opponents if not self.beliefs.spot.folded[each.seat]]
        return sorted(left, key=lambda each: each.seat)

    @property
    def chunk_range(self) -> tuple[int, int]:
        cost = self.beliefs.candidates * (20 if runs_python(self.beliefs.entries) else 1)
        largest = _LARGEST_CHUNK if any(o.exact for o in self.opponents) else 200_000 // cost
        fewest = min(_FEWEST_DEALS, max(self.budget.most_work / 2 / cost, 256))
        return int(fewest), max(largest, 1)

    def __call__(self, chunk: Chunk) -> Tally:
        replay, hidden = self.beliefs.dealer()
        cards, weights = hidden.sample(chunk.seed, chunk.size)
        cards, weights = cards[weights > 0], weights[weights > 0]
        tally = np.zeros((len(self.opponents) + 1, 3, self.groups.max() + 1))
        for sums, opponent in zip(tally, self.opponents, strict=False):
            if opponent.exact:
                sums[:] = self._given_the_others(opponent, cards, weights)
            else:
                rows = self.groups[self._best_pairs(cards[:, opponent.seat])]
                sums[:] = [np.bincount(rows, weights**n, sums.shape[1]) for n in (1, 2, 2)]
        # A table of every combo costs about as much as this many decisions.
        work = replay.work + chunk.size * sum(1 + 10 * each.exact for each in self.opponents)
        tally[-1, :, 0] = chunk.size, weights.sum(), (weights * weights).sum()
        tally[-1, 0, 1] = work
        return tally

    def _given_the_others(self, opponent: Opponent, cards: Hands, weights: Floats) -> list[Floats]:
        """The sums, from each group's exact chance given the other seats' cards in each deal."""
        assert opponent.hands is not None
        table, free = np.zeros((52, 52)), np.ones((len(cards), 52))
        table[*opponent.hands[:, :2].T] = opponent.weights
        dealt = cards[:, :, : GAMES[self.beliefs.spot.setup.game].hole_size]
        others = np.delete(dealt, opponent.seat, axis=1).astype(np.intp)
        free[np.arange(len(cards))[:, None, None], others] = 0
        scale = weights / ((free @ table) * free).sum(axis=1)
        if self.groups.max() == len(COMBOS) - 1:
            own = (table + table.T)[*COMBOS.T]
            terms = (own, scale), (own * own, scale * scale), (own, scale * weights)
            return [each * ((free.T * by_deal) @ free)[*COMBOS.T] for each, by_deal in terms]
        tables = (table * (self.groups[COMBO_INDEX] == n) for n in range(self.groups.max() + 1))
        shares = np.array([((free @ each) * free).sum(axis=1) for each in tables]) * scale
        return [(shares * each).sum(axis=1) for each in (1, shares, weights)]

    def _best_pairs(self, cards: Hands) -> NDArray[np.intp]:
        """The best two of the cards held, as a combo."""
        spot = self.beliefs.spot
        game = GAMES[spot.setup.game]
        held = (game.hole_size, *game.held)[spot.street + (spot.terms is not None)]
        combos = COMBO_INDEX[*cards.T[np.array(list(combinations(range(held), 2))).T]]
        strengths = combo_strengths(spot.board)[combos]
        return np.asarray(np.take_along_axis(combos, strengths.argmax(axis=0)[None], axis=0)[0])

    def worst_stderr(self, tally: Tally, count: int) -> float:
        stderr = float(self.chances(tally).stderr.max()) if tally[-1, 1, 0] else math.nan
        return self.budget.capped(stderr, tally[-1, 0, 1])

    def chances(self, tally: Tally) -> Estimate:
        weights = tally[-1, :, 0]
        found = weighted_mean(*tally[:-1].swapaxes(0, 1), weights)  # type: ignore[call-arg]
        # Where combos are counted one by one most are rare, and need the interval of a chance.
        deals = weights[1] ** 2 / weights[2]
        counted = chance_estimate(found.value * deals, deals)
        exact = np.array([[opponent.exact] for opponent in self.opponents])
        # An exact share may change only in rare deals, so allow for one unseen deal that ends it.
        unseen = found.value / deals
        return Estimate(
            found.value,
            np.where(exact, np.hypot(found.stderr, unseen), np.fmax(found.stderr, counted.stderr)),
            np.where(exact, found.low - unseen, np.minimum(found.low, counted.low)).clip(0, 1),
            np.where(exact, found.high + unseen, np.maximum(found.high, counted.high)).clip(0, 1),
        )


def range_columns(beliefs: Beliefs, by: str, budget: Budget, executor: Executor) -> dict[str, Any]:
    spot = beliefs.spot
    _, classes = classes_on(spot.board)
    sampler = RangeSampler(beliefs, classes if by == "class" else np.arange(1326), budget)
    if len(beliefs.opponents) == 1 and beliefs.opponents[0].exact:
        # With no other cards to deal, any one deal gives the whole answer.
        found, trials = Estimate.exact(sampler(Chunk(sampler, 0, 1, 0))[:-1, 0]), 0
        found = found.scaled(1 / found.value.sum())
    else:
        tally, trials = executor.sample("deals", sampler, budget.in_blocks(1))
        found = sampler.chances(tally)
    seats = [opponent.seat for opponent in sampler.opponents]
    return _columns(spot, seats, found, by, avoiding(spot.seen), trials)


def own_columns(question: Question) -> dict[str, Any]:
    """The deciding seat's range, as the others would read it."""
    spot = question.spot
    if len(spot.cards) > 2:
        raise InputError(
            "Your own range is of two cards, so ask after the last discard.", argument="by"
        )
    weights, squares = question.by_combo(spot.seat)
    found, trials = Estimate.exact(weights[None] / weights.sum()), 0
    if squares.any():
        # A combo is known as well as from so many hands of its own usual weight, or of the range's.
        usual = np.maximum(squares / np.maximum(weights, 1e-300), squares.sum() / weights.sum())
        found, trials = chance_estimate(weights[None] / usual, weights.sum() / usual), RANGE_SIZE
    return _columns(spot, [spot.seat], found, "range", avoiding(spot.board), trials)


def _columns(
    spot: Spot,
    players: Sequence[int],
    found: Estimate,
    by: str,
    possible: NDArray[np.bool_],
    trials: int,
) -> dict[str, Any]:
    names, classes = classes_on(spot.board)
    weights = found.value / found.value.max(axis=1, keepdims=True)
    if by == "class":
        order = np.unique(classes[possible]) + np.zeros((len(weights), 1), np.intp)
    else:
        # The likeliest first, and of equals the strongest.
        strongest = np.argsort(-combo_strengths(spot.board), kind="stable")
        strongest = strongest[possible[strongest]]
        order = strongest[np.argsort(-weights[:, strongest].round(9), axis=1, kind="stable")]
    rows = np.repeat(range(len(order)), order.shape[1]), order.ravel()
    seats = np.array(players, np.int64)[rows[0]]
    labels, others = {}, {}
    if by == "range":
        labels["combo"] = [COMBO_NAMES[combo] for combo in rows[1]]
        labels["hand"] = [CLASS_NAMES[each] for each in CLASS_OF_COMBO[rows[1]]]
        others["weight"] = weights[rows]
    return {
        "seat": seats,
        "position": np.take(spot.positions, seats).tolist(),
        **labels,
        "hand_class": [names[each] for each in (classes[rows[1]] if labels else rows[1])],
        **found.taken(rows).columns("probability"),
        **others,
        "trials": trials,
        "method": "sample" if trials else "exact",
    }
