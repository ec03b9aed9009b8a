"""Fitting the networks of `typical` to decisions. ext/strategies/typical.pyx plays them."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from oddslib._ext.strategies.assessment import Assessor
from oddslib._ext.strategies.ranges import moments_of
from oddslib._ext.strategies.seat_view import SeatView
from oddslib._ext.strategies.typical import SHAPES, circumstances
from oddslib.cards.notation import Cards
from oddslib.engine.actions import CALL
from oddslib.montecarlo.intervals import Floats
from oddslib.strategies.typical import Fit

Singles = NDArray[np.float32]
# This many decisions stay in the processor's cache.
_BLOCK = 3000


class Play(NamedTuple):
    """How one seat played one hand."""

    # The hand at its end. Only what is public is read.
    end: SeatView
    seat: int
    # Those kept, and then those thrown, the latest first. Empty if they are not known.
    cards: Cards
    weight: float = 1


class Decisions(NamedTuple):
    """A row for each decision."""

    kinds: NDArray[np.intp]
    features: Singles
    # The amount of each size, and how well it suits the hand before any fit.
    amounts: NDArray[np.int64]
    suited: Singles
    may_fold: NDArray[np.bool_]
    done: NDArray[np.int64]
    weights: Singles

    @classmethod
    def of(cls, plays: Iterable[Play], assessors: dict[str, Assessor]) -> Self:
        rows = [
            (
                *circumstances(view, assessors[view.game], play.cards),
                view.to_call,
                code,
                play.weight,
            )
            for play in plays
            for view, code in moments_of(play.end, play.seat)
            if code is not None
        ]
        types = np.intp, np.float32, np.int64, np.float32, bool, np.int64, np.float32
        return cls(*map(np.array, zip(*rows, strict=True), types))


def random_fit(seed: int) -> Fit:
    rng = np.random.default_rng(seed)
    return Fit(*(rng.normal(0, 0.1, shape).astype(np.float32) for shape in SHAPES))


def _softmax(odds: Singles) -> Singles:
    powers: Singles = np.exp(odds - odds.max(axis=0))
    return powers / powers.sum(axis=0)  # type: ignore[no-any-return]


class _Loss:
    """The negative log likelihood of one kind of decision. Its arrays have a column for each."""

    def __init__(self, decisions: Decisions) -> None:
        _, features, amounts, suited, may_fold, done, self.weights = decisions
        self.inputs = np.vstack([features.T, np.ones(len(done), np.float32)])
        allowed = np.array([may_fold, np.ones_like(may_fold), amounts[:, 0] > 0])
        self.barred = np.where(allowed, 0, -30).astype(np.float32)
        self.taken = np.sign(done) == np.array([[-1], [0], [1]])
        # A fold for nothing is a slip of the hand.
        self.weights = self.weights * (self.taken & allowed).any(axis=0)
        self.bets = np.flatnonzero(done > CALL)
        amounts, self.offsets = amounts[self.bets].T, np.log(suited[self.bets].T)
        # A bet counts for the sizes on either side of it, by how near each is.
        done = done[self.bets].clip(amounts[0], amounts[-1])
        low = np.where(amounts <= done, amounts, 0).max(axis=0, initial=1)
        high = np.where(amounts >= done, amounts, amounts[-1]).min(axis=0, initial=2**62)
        part = (np.log(done / low) / np.maximum(np.log(high / low), 1e-9)).astype(np.float32)
        self.sides = (amounts == low, 1 - part), (amounts == high, part)

    def __call__(self, first: Singles, second: Singles) -> tuple[float, Singles, Singles]:
        """With its slopes."""
        sums = first.T @ self.inputs
        squash = 1 / (1 + np.abs(sums))
        hidden = sums * squash
        odds = second[:-1].T @ hidden + second[-1][:, None]
        chances = _softmax(self.barred + np.vstack([0 * odds[0], odds[:2]]))
        logs = np.log((chances * self.taken).sum(axis=0) + 1e-20)
        slopes = np.zeros_like(odds)
        slopes[:2] = (chances - self.taken)[1:]
        sizes = _softmax(odds[2:, self.bets] + self.offsets)
        slopes[2:, self.bets] = sizes
        for side, part in self.sides:
            chance = (sizes * side).sum(axis=0) + 1e-20
            logs[self.bets] += part * np.log(chance)
            slopes[2:, self.bets] -= part * sizes * side / chance
        slopes *= self.weights
        inner = (second[:-1] @ slopes) * squash * squash
        outer = np.vstack([hidden @ slopes.T, slopes.sum(axis=1)])
        return -float((logs * self.weights).sum(dtype=float)), self.inputs @ inner.T, outer


def improved(
    start: Fit, anchor: Fit, pulls: Sequence[float], parts: Iterable[Decisions], iterations: int
) -> Fit:
    """The likeliest weights, each of which is drawn to the anchor's with its kind's pull."""
    decisions = Decisions(*map(np.concatenate, zip(*parts, strict=True)))
    fit = Fit(start.first.copy(), start.second.copy())
    for kind in np.unique(decisions.kinds):
        rows = np.flatnonzero(decisions.kinds == kind)
        blocks = np.array_split(rows, 1 + len(rows) // _BLOCK)
        losses = [_Loss(Decisions._make(each[block] for each in decisions)) for block in blocks]
        centre = np.concatenate([layer[kind] for layer in anchor], axis=None)
        _minimise(losses, fit.first[kind], fit.second[kind], centre, pulls[kind], iterations)
    return fit


def _minimise(
    losses: Sequence[_Loss],
    first: Singles,
    second: Singles,
    centre: Singles,
    pull: float,
    iterations: int,
) -> None:
    """It changes the layers in place."""
    from scipy.optimize import minimize

    def penalised(flat: Floats) -> tuple[float, Floats]:
        first.flat[:], second.flat[:] = np.split(flat, [first.size])
        value, *slopes = map(sum, zip(*(loss(first, second) for loss in losses), strict=True))
        away, slope = flat - centre, np.concatenate(slopes, axis=None)
        return value + pull / 2 * float(away @ away), slope + pull * away

    start = np.concatenate([first, second], axis=None, dtype=float)
    options: Any = {"maxiter": iterations}
    penalised(minimize(penalised, start, jac=True, method="L-BFGS-B", options=options).x)
