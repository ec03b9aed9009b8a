"""The native entry points of tournaments check their own input."""

import numpy as np
import pytest
from garbage import REFUSALS, assert_survives_garbage, replaced

import oddslib as ol
from oddslib._ext.tournaments.icm import icm_values
from oddslib._ext.tournaments.push_fold_deals import sample_gains, sample_payoffs
from oddslib._ext.tournaments.push_fold_tree import Tree
from oddslib.engine.rules import setup_for

SETUP = setup_for(ol.Rules(), 3)
TREE = Tree(SETUP, [20, 30, 10], [])
STRATEGY = np.full((6, 169), 0.5)


def grow_and_sample(setup, stacks, prizes):
    tree = Tree(setup, stacks, prizes)
    return sample_gains(tree, np.full((len(tree.list_decisions()), 169), 0.5), [[0, 9, 0]], 1)


CALLS = {
    "icm_values": (icm_values, [[5, 3, 2], [7, 3]]),
    "Tree": (grow_and_sample, [SETUP, [20, 30, 10], [7, 3]]),
    "outcome": (TREE.outcome, [[True, False, True], [1, 2, 3]]),
    "sample_gains": (sample_gains, [TREE, STRATEGY, [[5, 10, 0]], 1]),
    "sample_payoffs": (sample_payoffs, [TREE, STRATEGY, 10, 1]),
}
# The entry point, which argument is wrong, and its value.
REFUSED = [
    ("icm_values", 0, [1] * 11),
    ("icm_values", 0, [1, np.nan, 1]),
    ("icm_values", 0, [1, -1, 1]),
    ("icm_values", 1, [4, 3, 2, 1]),
    ("Tree", 0, setup_for(ol.Rules(limit="fixed"), 3)),
    ("Tree", 0, setup_for(ol.Rules(), 4)),
    ("Tree", 1, [20, 0, 10]),
    ("Tree", 1, [20, 10**15, 10]),
    ("Tree", 2, [1] * 11),
    ("Tree", 2, [np.inf]),
    ("outcome", 0, [True]),
    ("outcome", 1, [1, 2]),
    ("outcome", 1, [-5, -5, -5]),
    ("sample_gains", 0, None),
    ("sample_gains", 1, STRATEGY[:5]),
    ("sample_gains", 1, STRATEGY * 3),
    ("sample_gains", 1, STRATEGY * np.nan),
    ("sample_gains", 2, [[6, 10, 0]]),
    ("sample_gains", 2, [[-1, 10, 0]]),
    ("sample_gains", 2, [[5, 1, 0]]),
    ("sample_gains", 2, [[5, 2**62, 0]]),
    ("sample_gains", 2, [[5, 10]]),
    ("sample_payoffs", 0, None),
    ("sample_payoffs", 1, STRATEGY[:, :168]),
    ("sample_payoffs", 2, -1),
]


@pytest.mark.parametrize(("function", "arguments"), CALLS.values(), ids=list(CALLS))
def test_garbage_anywhere_is_answered_or_refused_and_leaves_no_damage(function, arguments):
    assert_survives_garbage(function, arguments)


@pytest.mark.parametrize(
    ("name", "at", "value"), REFUSED, ids=[f"{name}-{at}" for name, at, _ in REFUSED]
)
def test_input_that_cannot_be_used_raises(name, at, value):
    function, arguments = CALLS[name]
    with pytest.raises(REFUSALS):
        function(*replaced(arguments, at, value))


def test_ten_seats_would_overflow_the_tree():
    with pytest.raises(ValueError, match="2 to 9"):
        Tree(setup_for(ol.Rules(), 10), [20] * 10, [])


def test_a_tree_cannot_be_made_without_its_checks():
    with pytest.raises(TypeError):
        Tree.__new__(Tree)


def test_ranges_that_cannot_be_dealt_together_end_the_search():
    tree = Tree(setup_for(ol.Rules(), 4), [20] * 4, [])
    only_aces = np.zeros((14, 169))
    only_aces[:, 0] = 1
    # The last decision is the big blind's, facing three all-ins.
    assert not sample_gains(tree, only_aces, [[13, 100, 0]], 1).any()
