"""Menus of sizes, rake, and trees that start anywhere in a hand."""

import shlex

import numpy as np
import pytest
from expected import cases

import oddslib as ol
from oddslib.cards.combos import COMBO_NAMES
from oddslib.cards.notation import parse_cards
from oddslib.cards.ranges import combo_weights
from oddslib.cli import main
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.options import Run
from oddslib.solving.menus import read_menus
from oddslib.solving.spots import read_betting
from oddslib.solving.subgames import solve_rest

TREES = {case["name"]: case for case in cases("trees")}
RANGES = ["AA,KQs,T9s:0.5,65s", "QQ,AKs:0.75,JTs,55"]
TURN = {"board": "Ks9h5d3c", "pot": 100, "stack": 1000, "target": 0.5, "threads": 1}
WEIGHTS = np.array([combo_weights(ol.Range(each)) for each in RANGES])


@pytest.mark.parametrize("name", TREES)
def test_trees_agree_with_another_solver(name):
    spot = TREES[name]
    arguments = spot["arguments"]
    if "peer" in spot:
        # The benchmarks solve this one, and check its values.
        chips = {name: arguments[name] for name in ("pot", "stack", "bets", "raises", "donks")}
        tree = read_betting(**chips, limit="no", bet=None).tree(1)
        assert tree.sequences == spot["betting_sequences"]
        return
    solution = ol.solve(spot["ranges"], **arguments, target=0.002, threads=1)
    assert solution.betting_sequences == spot["betting_sequences"]
    assert solution.values == pytest.approx(spot["values"], abs=0.003 * arguments["pot"])


@pytest.mark.parametrize(
    ("sizes", "line", "amounts"),
    [
        ({}, "", [75]),
        ({"bets": None, "raises": None}, "bet", [225]),
        ({"stack": 400}, "bet", [400]),
        ({}, "bet, raise", [1000]),
        ({"raises": "3x"}, "bet, raise", [675]),
        ({"raises": "3x", "reraises": "2.2x"}, "bet, raise", [495]),
        ({"raises": "3x", "max_raises": 1}, "bet, raise", []),
        ({"max_raises": 0}, "bet", []),
        ({"limit": "fixed", "bet": 5, "max_raises": 4}, "bet, raise, raise, raise", [50]),
        ({"bets": [1, 7], "all_in_at": 0.7}, "", [100, 1000]),
        ({"bets": [1, 7]}, "", [100, 700]),
        ({"bets": 0.5, "stack": 120, "limit": "pot", "all_in_at": 0.3}, "", [50]),
        ({"bets": "geometric", "stack": 400}, "", [100]),
        ({"bets": "geometric", "stack": 400}, "bet, call, 2c", [300]),
        ({"bets": {"first": [], "second": "50% pot, 12 pots"}}, "check", [50, 1000]),
        ({"bets": "first none second turn 0.33 river all in"}, "check, check, 2c, check", [1000]),
        ({"bets": [12], "stack": 5000}, "", [1200]),
        ({"donks": [0.2]}, "check, bet, call, 2c", [50]),
        ({"donks": []}, "bet, raise, call, 2c", []),
        ({"donks": []}, "bet, call, 2c", [188]),
        ({"donks": []}, "check, check, 2c", [75]),
        ({"pot": 5.5, "stack": 97.5, "bets": 0.33}, "", [1.82]),
    ],
)
def test_menus(sizes, line, amounts):
    actions = ol.solve(RANGES, **TURN | sizes).actions(line)
    assert [float(action.split()[1]) for action in actions if " " in action] == amounts


@pytest.mark.parametrize(
    ("sizes", "message"),
    [
        ({"bets": "3x"}, "'3x' in bets is a multiple of the last bet"),
        ({"donks": ["2x"]}, "'2x' in donks is a multiple of the last bet"),
        ({"raises": "1x"}, "no more than the last bet"),
        ({"bets": "33 75"}, "Write 33% or 33pots"),
        ({"bets": "1,5"}, "not a size"),
        ({"bets": "$5"}, "not a size"),
        ({"bets": "2bb"}, "not a size"),
        ({"bets": {"first": [1]}}, "no sizes for the second player"),
        ({"bets": {"first": [1], "third": [1]}}, "A player of bets"),
        ({"donks": {"turn": [1]}}, "donks has no sizes for the river"),
        ({"rake": 5}, "Write 5% as 0.05"),
        ({"all_in_at": 70}, "from 0.01 to 1"),
    ],
)
def test_sizes_that_make_no_sense_are_refused(sizes, message):
    with pytest.raises(ol.InputError, match=message) as caught:
        ol.solve(RANGES, **TURN | sizes)
    assert caught.value.argument in sizes


def test_the_command_refuses_a_percentage_without_its_sign(capsys):
    spot = "solve KK,65s AQs --board KsQd7h4c2s --pot 5.5 --stack 10 --bets"
    assert main(shlex.split(f"{spot} 33 75")) == 2
    assert "33% or 33pots" in capsys.readouterr().err
    assert main(shlex.split(f"{spot} 33% 75%")) == 0
    assert "bet 4.13" in capsys.readouterr().out


def test_decimals_are_played_in_hundredths():
    spot = TURN | {"rake": 0.05, "target": 0.02}
    small = ol.solve(RANGES, **spot | {"pot": 5.5, "stack": 20.25}, rake_cap=0.6)
    large = ol.solve(RANGES, **spot | {"pot": 550, "stack": 2025}, rake_cap=60)
    assert small.values == pytest.approx(np.divide(large.values, 100))
    rows = [each.strategy("bet")[["amount", "value"]] for each in (small, large)]
    np.testing.assert_allclose(rows[0], rows[1] / 100)


def test_a_solution_s_arguments_make_the_same_tree():
    sizes = {"bets": {"first": "geometric", "second": [0.3, "all-in"]}, "donks": [], "rake": 0.1}
    first = ol.solve(RANGES, **TURN, **sizes, reraises="2.5x")
    again = ol.solve(**first.strategy().attrs["spot"], target=0.5)
    assert (again.values, again.betting_sequences) == (first.values, first.betting_sequences)


def facing_a_bet(stacks, bet):
    """The small blind has left 30 in the pot, and the big blind faces a bet on the river."""
    hand = ol.Hand(stacks, cards=["2c2d", "AhAd", "QcQd"], board="Ks9h5d3c2s", seed=1)
    for _ in range(7):
        hand.call()
    while hand.street != "river":
        hand.call()
    hand.raise_to(28)
    hand.call()
    hand.raise_to(bet)
    hand.fold()
    return hand


@pytest.mark.parametrize(("stack", "to_call", "contested"), [(200, 72, 234), (50, 20, 130)])
def test_a_tree_from_the_middle_of_a_street_pays_as_the_engine_does(stack, to_call, contested):
    hand, board = facing_a_bet([500, stack, 300], 100), parse_cards("Ks9h5d3c2s")
    rest = solve_rest(hand.view(1), board, WEIGHTS, read_menus(raises=[]), 1e-4)
    root = rest.game.root
    assert root.actions == [-1, 0]
    values = rest.values(root.player, root, board, WEIGHTS, Executor(Run(0, 1, False)))
    for combo in ("AhAd", "KhQh"):
        equity = ol.equity([combo, RANGES[1]], board=board)["equity"][0]
        fold, call = values[1:, COMBO_NAMES.index(combo)]
        assert (fold, call) == pytest.approx((0, equity * contested - to_call), abs=1e-3)
    assert sum(rest.outcome.values) == pytest.approx(hand.pot)


def test_given_actions_are_in_the_tree_at_their_own_places():
    view, board = facing_a_bet([500, 200, 300], 100).view(1), parse_cards("Ks9h5d3c2s")
    menus = read_menus([0.5], [1])
    rest = solve_rest(view, board, WEIGHTS, menus, 0.1, first=[172, 180, 5])
    assert rest.game.root.actions == [-1, 0, 172, 180]
    hand = ol.Hand([100, 60], board="Ks9h5d3c2s", seed=1)
    while hand.street != "river":
        hand.call()
    start, always = hand.view(0), np.ones(1326)
    fixed = {(): np.outer([0, 0, 1], always)}
    rest = solve_rest(start, board, WEIGHTS, menus, 0.01, included=[7, 98], fixed=fixed)
    root = rest.game.root
    assert [root.after(line).actions for line in ([], [0], [7])] == [[0, 2, 7], [0, 2], [-1, 0, 25]]
    assert (rest.probabilities(root, board)[2] == 1).all()


def test_a_sample_of_cards_comes_close_to_the_whole_flop():
    hand, board = ol.Hand([20, 20], board="Ks9h5d3c2s", seed=1), parse_cards("Ks9h5d")
    hand.call()
    hand.call()
    start, menus = hand.view(0), read_menus([1], [])

    def some(shown):
        return [(card, 1) for card in range(sum(shown) % 3, 52, 3) if card not in shown]

    whole, coarse = (solve_rest(start, board, WEIGHTS, menus, 0.02, sample=x) for x in (None, some))
    assert coarse.stored.size < whole.stored.size / 6
    assert coarse.outcome.values == pytest.approx(whole.outcome.values, abs=0.3)
    # The nuts win the whole pot, however many of the sampled cards the hands block.
    weights = np.array([combo_weights(ol.Range(x)) for x in ("AsQs", "22-88,A2o-A8o")])
    board = parse_cards("KsJsTs")
    rest = solve_rest(start, board, weights, read_menus([]), 1, sample=some)
    assert rest.outcome.values[0] == pytest.approx(4, abs=0.02)
