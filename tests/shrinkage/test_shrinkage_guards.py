"""The compiled Shrinkage modules check their own input. A crash here ends the test process."""

from math import comb, prod

import numpy as np
import pytest
from garbage import REFUSALS, assert_survives_garbage, replaced
from native import native_players

import oddslib as ol
from oddslib._ext.cards.subsets import card_sets
from oddslib._ext.engine.strategy import Strategy
from oddslib._ext.shrinkage import discard_solver, versus_range
from oddslib._ext.shrinkage.chart import sample_gaps, sample_rare_gaps
from oddslib._ext.shrinkage.dealer import Dealer
from oddslib._ext.shrinkage.discard_policy import TURN_SHAPE, Policy
from oddslib._ext.shrinkage.discards import Holding, Plan
from oddslib._ext.shrinkage.equity import known_shares, sample_pots
from oddslib._ext.shrinkage.exact_flop import against_policy
from oddslib._ext.shrinkage.exact_turn import TurnScorer
from oddslib._ext.shrinkage.sampled_discards import sample_discards, sample_scores
from oddslib._ext.strategies.presets import Bot
from oddslib._ext.strategies.skilled import SkilledAssessor, SkilledDiscarder, StageDiscarder
from oddslib._ext.table.match import play_sets
from oddslib._ext.table.no_betting import try_players
from oddslib.engine.rules import setup_for
from oddslib.shrinkage.policies import policy_for

POLICY = policy_for(2)
FIVE, THREE, FLOP, TURN = [51, 47, 43, 39, 35], [51, 47, 43], [0, 5, 10], [0, 5, 10, 15]
# Few live cards keep each call quick.
DEAD = list(range(16, 35))
HOLDING = Holding(THREE, TURN, DEAD)
SCORES = versus_range.against_random(HOLDING, 1)
PLAN = Plan(HOLDING, SCORES)
CRAMPED = Holding(THREE, TURN, sorted(set(range(52)).difference(THREE, TURN))[4:])
COMBOS = 1 - np.eye(52)
ON_FLOP = Holding(FIVE[:4], FLOP, DEAD)
SEATS = [("skilled", 0.5), ("greedy", 1), ("range", COMBOS), ("random", None)]
KNOWN = [("known", THREE), ("known", [50, 46])]
DEALER, SCORER = Dealer(POLICY, SEATS), TurnScorer(POLICY)
TABLES = [np.zeros(TURN_SHAPE, "u1"), np.ones(comb(52, 5), "u1"), np.zeros(comb(52, 4), "u1")]
HELD = np.ones(prod(TURN_SHAPE))
ROWS = np.zeros(comb(52, 5), np.int32)
HEADS_UP, FULL = (setup_for(ol.Rules("shrinkage"), seats) for seats in (2, 8))
CALLER = native_players(["caller,discards=greedy"], "shrinkage")[0]


def value_holding(hand, board, dead):
    holding = Holding(hand, board, dead)
    scores = versus_range.against_random(holding, 1)
    return Plan(holding, scores).outcomes(scores, COMBOS)


def follow_plan(holding, scores):
    return sample_discards(holding, Plan(holding, scores), DEALER, 4, 1, 5)


def deal_to(policy, seats):
    return sample_pots(Dealer(policy, seats), FLOP, DEAD, 1, 5)


def share_among(policy, hands, *arguments):
    return known_shares(Dealer(policy, [("known", hand) for hand in hands]), *arguments)


def first_discard(*tables):
    return Policy(*tables).discards(FIVE, [])


def discard_by(policies):
    player = Strategy(), SkilledDiscarder(policies)
    return try_players(FULL, [player], player, 1, 2)


def discard_at(way, skilled, stage):
    player = CALLER[0], StageDiscarder(way, skilled, stage)
    return try_players(FULL, [player], player, 1, 2)


def assess_by(percentiles, policy):
    player = Bot(0.2, 0.6, 0.1, 0.7, SkilledAssessor(percentiles, policy)), CALLER[1]
    return play_sets(HEADS_UP, 20, [[player, player]] * 2, "none", 1, 3)


# Every entry point, with arguments that it accepts.
CALLS = {
    "Holding": (value_holding, [THREE, TURN, [1]]),
    "Plan": (follow_plan, [HOLDING, SCORES]),
    "outcomes": (PLAN.outcomes, [SCORES, COMBOS]),
    "against_random": (versus_range.against_random, [HOLDING, 2]),
    "against_range": (versus_range.against_range, [HOLDING, COMBOS, 1, 2]),
    "against_policy": (against_policy, [ON_FLOP, POLICY]),
    "scores": (SCORER.scores, [[HOLDING]]),
    "Dealer": (deal_to, [POLICY, [("known", THREE), *SEATS]]),
    "sample_discards": (sample_discards, [HOLDING, None, DEALER, 2, 1, 5]),
    "sample_scores": (sample_scores, [ON_FLOP, DEALER, 2, 1, 5]),
    "known_shares": (share_among, [POLICY, [THREE, [50, 46]], TURN, DEAD, 0, 1]),
    "known Dealer": (known_shares, [Dealer(POLICY, KNOWN), TURN, DEAD, 0, 1]),
    "sample_pots": (sample_pots, [DEALER, TURN, DEAD, 1, 5]),
    "Policy": (first_discard, TABLES),
    "discards": (POLICY.discards, [THREE, TURN]),
    "flop_scores": (POLICY.flop_scores, [FIVE, np.array([FLOP], np.uint8)]),
    "pairs_held": (discard_solver.pairs_held, [POLICY, [(FLOP, 1)]]),
    "pair_shares": (discard_solver.pair_shares, [HELD, 1, [(TURN, 1)]]),
    "keep_totals": (discard_solver.keep_totals, [POLICY, [(FLOP, 1)]]),
    "sample_gaps": (sample_gaps, [POLICY, 8, ROWS, 1, 1]),
    "sample_rare_gaps": (sample_rare_gaps, [POLICY, 8, np.array([[31, 15]], np.uint64), 1, 1]),
    "card_sets": (card_sets, [2]),
    "try_players": (try_players, [HEADS_UP, [CALLER], CALLER, 1, 2]),
    "SkilledDiscarder": (discard_by, [[POLICY, POLICY]]),
    "StageDiscarder": (discard_at, [CALLER[1], SkilledDiscarder([POLICY]), "flop"]),
    "SkilledAssessor": (assess_by, [np.zeros((52, 52)), POLICY]),
}


@pytest.mark.parametrize(("function", "arguments"), CALLS.values(), ids=list(CALLS))
def test_garbage_anywhere_is_answered_or_refused_and_leaves_no_damage(function, arguments):
    assert_survives_garbage(function, arguments)


# The entry point, which argument is wrong, and its value.
REFUSED = [
    ("Holding", 0, [51, 47]),
    ("Holding", 0, range(40, 46)),
    ("Holding", 0, [51, 47, 52]),
    ("Holding", 1, [*TURN, 20]),
    ("Holding", 2, [51]),
    ("Holding", 2, [card for card in range(50) if card not in THREE + TURN]),
    ("Plan", 0, None),
    ("Plan", 0, Holding(FIVE[:4], FLOP, [])),
    *(
        (name, at, scores)
        for name, at in [("Plan", 1), ("outcomes", 0)]
        for scores in (None, np.zeros((0, 11)), np.zeros((1, 3)))
    ),
    ("outcomes", 1, np.ones((52, 51))),
    ("against_random", 0, None),
    ("against_random", 1, 0),
    ("against_random", 1, 8),
    ("against_range", 1, np.ones((51, 52))),
    ("against_range", 2, -1),
    ("against_range", 2, 2),
    ("against_range", 3, 0),
    ("against_policy", 0, Holding(FIVE, [], [])),
    ("against_policy", 0, HOLDING),
    *(("scores", 0, [holding]) for holding in (None, CRAMPED, ON_FLOP)),
    ("Dealer", 0, None),
    *(("Dealer", 1, seats) for seats in ([], SEATS * 3, [("known", THREE)] * 2)),
    *(("Dealer", 1, [("known", cards)]) for cards in ([50], range(35, 41), [0, 51], [16, 51])),
    *(("Dealer", 1, [("skilled", share)]) for share in (0, 2, np.nan)),
    *(("Dealer", 1, [("range", bad)]) for bad in (None, COMBOS[1:], COMBOS * 0, COMBOS * np.nan)),
    ("Dealer", 1, [("clever", 1)]),
    ("Dealer", 1, [("skilled", 1)] * 6),
    ("sample_scores", 0, HOLDING),
    ("against_policy", 1, None),
    ("sample_discards", 0, CRAMPED),
    ("sample_discards", 0, Holding(FIVE, FLOP, [])),
    ("sample_discards", 1, "skilled"),
    ("sample_discards", 1, Plan(CRAMPED, versus_range.against_random(CRAMPED, 1))),
    ("sample_discards", 2, None),
    ("sample_discards", 2, Dealer(POLICY, [("known", THREE), *SEATS])),
    ("sample_discards", 3, 0),
    ("sample_discards", 3, 5),
    ("known_shares", 0, None),
    ("known_shares", 1, [THREE]),
    ("known_shares", 1, [THREE, THREE]),
    ("known_shares", 1, [THREE, [50]]),
    ("known_shares", 1, [THREE, range(20, 26)]),
    ("known_shares", 1, [[card, card + 1] for card in range(20, 38, 2)]),
    ("known_shares", 2, FLOP[:2]),
    ("known_shares", 3, sorted(set(range(52)).difference(THREE, TURN, [50, 46]))),
    ("known_shares", 4, 1),
    ("known Dealer", 0, None),
    ("known Dealer", 0, Dealer(POLICY, [*KNOWN, ("random", None)])),
    ("sample_pots", 0, None),
    ("sample_pots", 1, FLOP[:2]),
    ("sample_pots", 2, range(16, 52)),
    *(("Policy", at, table[:-1]) for at, table in enumerate(TABLES)),
    ("Policy", 1, TABLES[1] * 0),
    ("Policy", 1, TABLES[1] * 32),
    ("discards", 0, FIVE),
    ("discards", 0, [0, 47, 43]),
    ("discards", 1, FLOP),
    ("flop_scores", 0, THREE),
    ("flop_scores", 1, np.array([TURN], np.uint8)),
    ("flop_scores", 1, np.array([THREE], np.uint8)),
    ("flop_scores", 1, np.array([[0, 5, 52]], np.uint8)),
    *((name, 0, None) for name in ("pairs_held", "keep_totals", "sample_gaps")),
    *((name, 1, [(TURN, 1)]) for name in ("pairs_held", "keep_totals")),
    ("pair_shares", 0, HELD[1:]),
    ("pair_shares", 1, 0),
    ("pair_shares", 1, 8),
    ("pair_shares", 2, [(FLOP, 1)]),
    ("sample_rare_gaps", 1, 9),
    *(("sample_rare_gaps", 2, np.array([bad], np.uint64)) for bad in [(31, 7), (30, 15), (31,)]),
    ("sample_rare_gaps", 2, np.array([(15 << 50, 15 << 50)], np.uint64)),
    ("sample_gaps", 1, 1),
    ("sample_gaps", 1, 9),
    ("sample_gaps", 2, ROWS[1:]),
    ("sample_gaps", 2, ROWS - 1),
    ("card_sets", 0, 0),
    ("card_sets", 0, 6),
    ("try_players", 1, []),
    ("try_players", 1, [CALLER] * 33),
    ("try_players", 2, None),
    ("try_players", 4, -1),
    ("SkilledDiscarder", 0, []),
    ("SkilledDiscarder", 0, [POLICY, None]),
    ("SkilledDiscarder", 0, [PLAN]),
    ("StageDiscarder", 0, None),
    ("StageDiscarder", 1, None),
    ("StageDiscarder", 2, "river"),
    ("SkilledAssessor", 0, np.zeros((52, 51))),
    ("SkilledAssessor", 1, None),
]


@pytest.mark.parametrize(
    ("name", "at", "value"), REFUSED, ids=[f"{name}-{at}" for name, at, _ in REFUSED]
)
def test_input_that_cannot_be_used_raises(name, at, value):
    function, arguments = CALLS[name]
    with pytest.raises(REFUSALS):
        function(*replaced(arguments, at, value))


@pytest.mark.parametrize(
    "kind", [Holding, Plan, Policy, Dealer, TurnScorer, SkilledDiscarder, SkilledAssessor]
)
def test_an_object_cannot_be_made_without_its_checks(kind):
    with pytest.raises(TypeError):
        kind.__new__(kind)
