"""The exact best response in fixed limit. `make test-bounds` checks it over all flops."""

import pickle
from functools import cache
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from expected import assert_within_error

import oddslib as ol
from oddslib._ext.solving.kernels import BUILDS
from oddslib._ext.solving.tree import DEAL, FOLDED, SHOWDOWN
from oddslib.analysis.results import Shape
from oddslib.cards.combos import COMBO_MASKS, COMBOS, avoiding
from oddslib.cards.hand_values import evaluate_many
from oddslib.cards.notation import CARD_NAMES, parse_cards
from oddslib.montecarlo.chunks import Chunk
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.options import Run
from oddslib.solving import upper_bound
from oddslib.solving.preflop import Preflop
from oddslib.solving.python_strategies import streets_ignoring_cards
from oddslib.solving.suits import DISTINCT_FLOPS, distinct_flops, first_twins
from oddslib.solving.trees import Node

FIXED = ol.Rules(limit="fixed")
APART = ((COMBO_MASKS[:, None] & COMBO_MASKS) == 0).astype(np.float32)


class Folder(ol.Strategy):
    def probabilities(self, view):
        return {"fold" if view.to_call else "check": 1}


class Raiser(ol.Strategy):
    def probabilities(self, view):
        return {"raise" if view.min_raise_to else "call": 1}


class Mixer(ol.Strategy):
    """Its mix depends on its cards, the board and the betting, and it even folds for nothing."""

    def cards_key(self, view):
        ranks = [card[0] for card in view.board]
        return sum(card[0] in ranks for card in view.cards) + (view.cards[0][0] == "A")

    def probabilities(self, view):
        return mix(self.cards_key(view), len(view.actions), view.pot, bool(view.min_raise_to))


def mix(key, actions, pot, may_raise):
    weights = {"fold": (key + actions) % 3 * (key < 2), "call": 1 + (key + pot) % 4}
    weights |= {"raise": (key + actions + pot) % 3} if may_raise else {}
    return {action: weight / sum(weights.values()) for action, weight in weights.items()}


def bound(entry, flops, *, rules=FIXED, stack=100):
    return ol.best_response(
        entry, rules, stack=stack, bound="upper", flops=flops, seed=1, threads=1
    )


def opponent(entry, stack):
    return upper_bound._Opponent(entry, FIXED, stack, (False,) * 4)


def slow_flop_values(tree, board, rivers, seat):
    """By flop line, with a matrix of every deal, if only this turn and these rivers can come."""

    @cache
    def keys(cards):
        shown = [CARD_NAMES[card] for card in cards]
        views = (
            SimpleNamespace(cards=[CARD_NAMES[c] for c in hand], board=shown) for hand in COMBOS
        )
        return np.array([Mixer().cards_key(view) for view in views])

    @cache
    def wins(cards):
        strengths, clear = np.zeros(1326, np.float32), avoiding(cards)
        strengths[clear] = evaluate_many([(*hand, *cards) for hand in COMBOS[clear].tolist()])
        return np.sign(strengths[:, None] - strengths) * APART

    def value(node, cards, reach, actions):
        if node.kind in (FOLDED, SHOWDOWN):
            won = wins(cards) if node.kind == SHOWDOWN else APART
            sign = -1 if node.kind == FOLDED and node.player != seat else 1
            return sign * node.matched / 2 * (won @ reach.astype(np.float32)) * avoiding(cards)
        if node.kind == DEAL:
            coming = [[board[:3]], [board], [(*board, card) for card in rivers]][node.street]
            values = (value(node.below[0], c, reach * avoiding(c), actions) for c in coming)
            total = sum(values) / (1, 1, 44)[node.street]
            if not node.street:
                found[node.below[0].line] = total
            return total
        names = ["fold", "call", "raise"][: node.children]
        if node.player != seat:
            return np.max([value(i, cards, reach, actions + 1) for i in node.below], axis=0)
        mixes = [mix(key, actions, node.pot, "raise" in names) for key in range(4)]
        return sum(
            value(i, cards, reach * np.array([m[name] for m in mixes])[keys(cards)], actions + 1)
            for i, name in zip(node.below, names, strict=True)
        )

    found = {}
    value(Node(tree), (), np.ones(1326), 0)
    return np.array([found[line] for line in sorted(found)])


def test_a_plain_best_response_agrees(monkeypatch):
    # The short stack keeps the tree small, and gives its rivers several shapes.
    board, rivers, stack = parse_cards("Ks9h5h2c"), parse_cards("9cAh"), 11
    found = []
    for build in BUILDS:
        monkeypatch.setattr(upper_bound, "walk_build", lambda build=build: build)
        responder = opponent(Mixer(), stack).responder
        later = responder.turn_values(board, [(card, 1) for card in rivers], first_twins(()))
        found.append(responder.flop_values(board[:3], later))
        np.testing.assert_array_equal(found[0], found[-1])
    for seat in range(2):
        slow = slow_flop_values(upper_bound._tree(FIXED, stack), board, rivers, seat)
        assert np.abs(slow).max() > 100
        np.testing.assert_allclose(found[0][seat], slow, rtol=1e-4, atol=0.01)


def test_one_card_stands_for_those_of_like_suits(monkeypatch):
    def values():
        kernel = upper_bound._TurnKernel(opponent(ol.Bot("caller"), 200), parse_cards("Ks9s5s"))
        turns = pickle.loads(pickle.dumps(kernel))
        return turns.flop_values(sum(turns(Chunk(turns, n, 1, 0)) for n in range(len(turns.cards))))

    merged = values()
    monkeypatch.setattr(upper_bound, "swaps_keeping", lambda flop: ())
    np.testing.assert_allclose(merged, values(), rtol=1e-4, atol=0.05)


def test_remembered_answers_change_nothing():
    """Each hand is a kind of its own here, so earlier boards' answers are dropped to make room."""

    class Exact(Mixer):
        def cards_key(self, view):
            return view.cards, view.board

        def probabilities(self, view):
            return {"call" if view.cards[0][0] in "AKQ" or not view.board else "fold": 1}

    class Coarse(Exact):
        def cards_key(self, view):
            return view.cards[0][0] in "AKQ"

    board, rivers = parse_cards("Ks9h5h2c"), [(card, 1) for card in parse_cards("3c4c5cAc7c")]
    responders = (opponent(kind(), 9).responder for kind in (Exact, Coarse))
    exact, coarse = (each.turn_values(board, rivers, first_twins(())) for each in responders)
    assert exact.any()
    np.testing.assert_array_equal(exact, coarse)


def test_the_distinct_flops_stand_for_all():
    assert len(distinct_flops()) == DISTINCT_FLOPS
    assert sum(weight for _, weight in distinct_flops()) == 22_100


def test_always_folding_loses_the_blinds_exactly():
    result = bound(Folder(), 3)
    assert result[["bb_per_100", "stderr"]].iloc[0].tolist() == pytest.approx([75, 0], abs=1e-3)
    assert result.attrs["bb_per_100_by_seat"] == pytest.approx([50, 100], abs=1e-3)
    with_antes = bound(Folder(), 2, rules=ol.Rules(limit="fixed", blinds=10, big_blind_ante=10))
    assert with_antes["bb_per_100"][0] == pytest.approx(125, abs=1e-3)
    assert with_antes.attrs["bb_per_100_by_seat"] == pytest.approx([50, 200], abs=1e-3)


@pytest.mark.parametrize(("entry", "published"), [(ol.Bot("caller"), 116.35), (Raiser(), 369.77)])
def test_a_few_flops_come_near_the_published_figures(entry, published):
    row = bound(entry, 4).iloc[0]
    assert_within_error(row["held_out"], row["held_out_stderr"], published)
    assert_within_error(row["bb_per_100"], row["stderr"], published)
    assert row["stderr"] < 0.1 * published


def test_with_the_blinds_all_in_nothing_can_be_won():
    assert bound(ol.Bot("caller"), 2, stack=0.5)["bb_per_100"][0] == pytest.approx(0, abs=2)


def test_threads_and_resuming_change_nothing():
    class Stopping:
        state = None

        def load(self, name):
            return self.state or {}

        def offer(self, name, state):
            if self.state is None and state["turns"] == 55:
                self.state = dict(state)
                raise KeyboardInterrupt

    job = upper_bound.upper_bound_job(
        ol.Bot("caller"), FIXED, 200, 3, Run(1, 2, False), Shape("bound")
    )
    with pytest.raises(KeyboardInterrupt):
        job.answer(Executor(job.run, saved := Stopping()))
    resumed = job.answer(Executor(job.run, saved)).frame()
    pd.testing.assert_frame_equal(resumed, bound(ol.Bot("caller"), 3), check_exact=True)


def test_the_intervals_cover_and_the_two_figures_bracket_the_truth():
    """On made-up values for all flops, as real ones take minutes."""
    rng = np.random.default_rng(1)
    reach = opponent(ol.Bot("caller"), 200).responder.preflop_reach()
    preflop = Preflop(upper_bound._tree(FIXED, 200), reach)
    masses = np.array([preflop.mass_on(flop) for flop, _ in distinct_flops()])
    typical = rng.normal(0, 2, masses.shape[1:]) + rng.normal(0, 1, (DISTINCT_FLOPS, 1, 1, 1))
    values = masses * (typical + rng.normal(0, 4, masses.shape))
    whole = preflop.bound(values, masses, range(DISTINCT_FLOPS))
    truth = whole.chosen.value[0]
    assert whole.chosen.stderr[0] == 0
    assert whole.held_out.value[0] == truth
    samples = [rng.choice(DISTINCT_FLOPS, 30, replace=False) for _ in range(100)]
    bounds = [preflop.bound(values[rows], masses[rows], rows) for rows in samples]
    chosen, held_out = (
        np.array([getattr(each, name) for each in bounds])[..., 0]
        for name in ("chosen", "held_out")
    )
    assert held_out[:, 0].mean() < truth < chosen[:, 0].mean()
    for value, _, low, high in (chosen.T, held_out.T):
        assert 0.9 <= np.mean((low < value.mean()) & (value.mean() < high)) < 1


def test_a_python_strategy_is_asked_once_where_it_ignores_the_cards():
    class PairsBeforeTheFlop(Raiser):
        def probabilities(self, view):
            if view.street == "preflop" and view.cards[0][0] != view.cards[1][0]:
                return {"fold": 1}
            return {"call": 1} if view.street != "river" or "As" in view.board else {"fold": 1}

    tree = upper_bound._tree(FIXED, 200)
    assert streets_ignoring_cards(Raiser(), tree, DISTINCT_FLOPS) == (True,) * 4
    assert streets_ignoring_cards(PairsBeforeTheFlop(), tree, 2) == (False, True, True, False)


def test_what_cannot_be_measured_is_refused():
    class Actor(ol.Strategy):
        def act(self, view):
            return "call"

    class Slow(ol.Strategy):
        def probabilities(self, view):
            return {"call": 0.5, "raise": 0.5} if view.cards and view.min_raise_to else {"call": 1}

    class Faulty(ol.Strategy):
        def probabilities(self, view):
            return {"call": 0.5}

    for entry, flops, rules, message in [
        (Actor(), 2, FIXED, "only acts"),
        (Slow(), DISTINCT_FLOPS, FIXED, "would take days. Give it a method cards_key"),
        (Faulty(), 2, FIXED, "'Faulty'.*add up to 0.5"),
        (Raiser(), 1, FIXED, "from 2 to 1,755"),
        (Raiser(), 2, ol.Rules(limit="no"), "fixed-limit hold'em only"),
        (Raiser(), 2, ol.Rules("shrinkage", "fixed"), "fixed-limit hold'em only"),
    ]:
        with pytest.raises(ol.InputError, match=message):
            bound(entry, flops, rules=rules)
