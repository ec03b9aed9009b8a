"""The solver's compiled modules check their own input. A crash here ends the test process."""

import numpy as np
import pytest
from garbage import REFUSALS, assert_survives_garbage

import oddslib as ol
from oddslib._ext.engine.strategy import RandomStrategy, Strategy
from oddslib._ext.solving.boards import Boards
from oddslib._ext.solving.cfr import EVALUATE, RESPOND, TRAIN, Game, Walker
from oddslib._ext.solving.kernels import BUILDS
from oddslib._ext.solving.response import Responder
from oddslib._ext.solving.skilled_range import deals_by_discard
from oddslib._ext.solving.strategy_reader import StrategyReader
from oddslib._ext.solving.tree import Tree, street_start, tree_of_hand
from oddslib._ext.strategies.seat_view import SeatView
from oddslib.cards.combos import COMBOS
from oddslib.engine.rules import setup_for
from oddslib.shrinkage.policies import policy_for

STAKES = ("no", 1, 2, 3, False)
SPOT = (STAKES, 2, 10, 12, [(1.0, "pot"), (3, "x")], 3, 0.9, [0, 7], [4])
TURN, HANDS = [0, 4, 8, 20], [np.array([[51, 50], [51, 49], [50, 49]], np.uint8)] * 2
BOARDS = (TURN, HANDS, [(0, 1, 3, 2)], [(0, 49, 1, []), (0, 30, 2, [])])
SETUP = setup_for(ol.Rules(limit="fixed"), 2)


def tree_after_flop(stakes, street, pot, stack, menu, *options):
    return Tree(street_start(stakes, street, pot, stack), [[[menu] * 4] * 2] * 4, *options)


def walk(game, regrets, averages, board, node, reaches, threads, build, passes, limit, whole=False):
    walker = Walker(game, regrets, averages, board, node, threads, build)
    walker.work(5)
    outputs = walker.start(passes, reaches, whole)
    walker.work(limit)
    return outputs


def walk_spot(tree, boards, locks=()):
    game = Game(tree, boards, locks)
    stored = np.zeros(game.size, np.float32)
    reaches = [np.ones(len(boards.hands(0, player))) for player in range(2)]
    return walk(game, stored, stored, 0, 0, reaches, 1, BUILDS[0], [(TRAIN, 0, (1, 1, 1, 0))], 99)


def test_trees():
    def walked(*spot):
        tree = tree_after_flop(*spot)
        return tree.node(0), walk_spot(tree, boards)

    boards = Boards(*BOARDS)
    assert_survives_garbage(walked, SPOT)
    assert_survives_garbage(tree_after_flop(*SPOT).node, (3,))
    assert_survives_garbage(lambda *given: tree_of_hand(*given).size, (SETUP, 4))
    assert_survives_garbage(
        lambda *given: tree_after_flop(*SPOT).view(*given).pot, (1, TURN, [9, 7])
    )
    with pytest.raises(REFUSALS):
        Tree(SeatView.__new__(SeatView), [])


def test_boards_and_locks():
    tree, boards = tree_after_flop(*SPOT), Boards(*BOARDS)
    assert_survives_garbage(lambda *given: walk_spot(tree, Boards(*given)), BOARDS)
    assert_survives_garbage(walk_spot, (tree, boards, [(0, 0, np.full((2, 3), 0.5))]))
    trios = [np.array([[51, 50, 1], [51, 1, 50], [49, 30, 50]], np.uint8)] * 2
    assert_survives_garbage(lambda *own: walk_spot(tree, Boards(TURN, own, *BOARDS[2:])), trios)
    assert_survives_garbage(
        Game(tree, boards, [(0, 0, np.ones((2, 3)))]).set_bonus, (0, np.ones((2, 3)))
    )
    assert_survives_garbage(boards.hands, (1, 1))


@pytest.mark.parametrize("build", BUILDS)
def test_walks(build):
    game = Game(tree_after_flop(*SPOT), Boards(*BOARDS), ())
    regrets, averages = np.zeros((2, game.size), np.float16)
    passes = [(TRAIN, 0, (0.5, 0.5, 1, 0)), (EVALUATE, 1, ()), (RESPOND, 0, ())]
    arguments = (game, regrets, averages, 0, 1, [np.ones(3)] * 2, 2, build, passes, 99)
    assert_survives_garbage(walk, arguments, same_answer=False)
    from_the_root = (*arguments[:4], 0, *arguments[5:], True)
    assert_survives_garbage(walk, from_the_root, same_answer=False)
    with pytest.raises(ValueError, match="root"):
        walk(*arguments, True)
    assert_survives_garbage(game.places, (1, 1, 0, 2))


@pytest.mark.parametrize("build", BUILDS)
def test_best_responses(build):
    tree = tree_of_hand(SETUP, 4)
    reader = StrategyReader(tree, RandomStrategy(), [False] * 4)
    assert_survives_garbage(lambda *a: type(StrategyReader(*a)), (tree, Strategy(), [False] * 4))
    assert_survives_garbage(lambda *a: type(Responder(*a)), (reader, COMBOS, build))
    responder = Responder(StrategyReader(tree, Strategy(), [True] * 4), COMBOS, build)
    arguments = (TURN, [(30, 1)], np.arange(1326))
    assert_survives_garbage(responder.turn_values, arguments)
    assert_survives_garbage(responder.flop_values, (TURN[:3], responder.turn_values(*arguments)))


def test_skilled_ranges():
    assert_survives_garbage(lambda policy: deals_by_discard(policy, TURN), (policy_for(2),))
    for board in (None, TURN[:3], [0] * 4, [52, 1, 2, 3], list(range(6))):
        with pytest.raises(REFUSALS):
            deals_by_discard(policy_for(2), board)
