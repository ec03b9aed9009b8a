"""The compiled modules check their own input. A crash here ends the test process."""

import numpy as np
import pytest
from garbage import REFUSALS, assert_survives_garbage, replaced
from native import native_players

import oddslib as ol
from oddslib._ext.cards.evaluator import fill_strengths
from oddslib._ext.cards.vector_kernel import BUILDS
from oddslib._ext.odds import sampled
from oddslib._ext.odds.enumeration import enumerate_deals, probe_size
from oddslib._ext.odds.range_dealer import Dealer
from oddslib._ext.odds.spot import Spot
from oddslib._ext.odds.two_ranges import enumerate_boards
from oddslib._ext.strategies.assessment import Assessor
from oddslib._ext.strategies.presets import Bot
from oddslib._ext.strategies.python_strategy import PythonDiscarder, PythonStrategy
from oddslib._ext.table.match import play_sets
from oddslib._ext.table.stepper import Stepper
from oddslib._ext.tournaments.freezeout import Freezeout
from oddslib.engine.rules import setup_for

BUILD = BUILDS[0]
SEVEN = np.arange(7, dtype=np.uint8)[None]


def seat(*combos, weight=1.0):
    return np.array(combos, np.uint8).reshape(-1, 2), np.full(len(combos), weight)


ACES, KINGS = seat((51, 50)), seat((47, 46))
SPOT = Spot([ACES, KINGS], [0, 5, 10], [])
HIGH_PAIRS = seat((51, 50), (51, 49), (47, 46), weight=0.5)
RANGES = Spot([HIGH_PAIRS, HIGH_PAIRS], [0, 5, 10], [])
DEALER = Dealer(RANGES, [0, 1], [51])
PERCENTILES = np.zeros((52, 52))
HOLDEM, SHRINKAGE = (setup_for(ol.Rules(game), 2) for game in ("holdem", "shrinkage"))
PLAYERS = native_players(["random,discards=random", "tight,discards=greedy"], "shrinkage")
CALLER = native_players(["caller"])[0]
HOLES, BOARD = [(51, 50, 1, 2, 3), (47, 46, 6, 7, 8)], [0, 5, 10, 15, 20]


def new_assessor(percentiles):
    return Assessor(percentiles)


def finish(stepper, players):
    while not stepper.over:
        stepper.step(players)
    return stepper.won, stepper.showdown()


def step_through(setup, stacks, holes, board, seed, players):
    return finish(Stepper(setup, stacks, holes, board, seed), players)


def step_by_hand(index, action, seat):
    stepper = Stepper(SHRINKAGE, [20, 20], HOLES, BOARD)
    stepper.discard(index)
    stepper.discard(index)
    stepper.act(action)
    return stepper.view(seat).cards


def assess(percentiles):
    player = Bot(0.2, 0.6, 0.1, 0.7, new_assessor(percentiles)), CALLER[1]
    return step_through(SHRINKAGE, [20, 20], HOLES, BOARD, 1, [player, player])


def decide_in_python(action, index):
    player = PythonStrategy(lambda _: action), PythonDiscarder(lambda _: index)
    return step_through(SHRINKAGE, [20, 20], HOLES, BOARD, 1, [player, player])


def freeze_out(first_level, hands_per_level, stacks, players, seed, games):
    # A sound last level ends the game, whatever the first one is.
    levels = [first_level, [HOLDEM]]
    return Freezeout(levels, hands_per_level, stacks, players).play_games(seed, games)


def enumerate_spot(ranges, board, dead):
    return enumerate_deals(Spot(ranges, board, dead), [(0, 1), (0, 1)])


def sample_spot(ranges, board, dead):
    return deal(Spot(ranges, board, dead), [], [])


def rank_spot(ranges, board, dead):
    return enumerate_boards(Spot(ranges, board, dead), 0, 1)


def sample_showdowns(dealer, seed, trials, build, by, boards):
    showdowns = sampled.TrialStream(dealer, seed, build)
    return showdowns.first_seat(trials, by), showdowns.by_seat(trials, boards)


def deal(spot, seats, hot_cards):
    return sampled.TrialStream(Dealer(spot, seats, hot_cards), 1, BUILD).by_seat(20, 1)


# Every entry point, with arguments that it accepts.
CALLS = {
    "fill_strengths": (fill_strengths, [SEVEN, np.zeros(1, np.uint16)]),
    "sample_showdowns": (sample_showdowns, [DEALER, 1, 20, BUILD, "combo", 2]),
    "Dealer": (deal, [RANGES, [0, 1], [51, 47]]),
    "acceptance": (DEALER.acceptance, [1000, 10]),
    "enumerate_boards": (enumerate_boards, [RANGES, 1, 2]),
    "ranked Spot": (rank_spot, [[HIGH_PAIRS, KINGS], [0, 5, 10], [1]]),
    "probe_size": (probe_size, [RANGES, 3]),
    "enumerate_deals": (enumerate_deals, [SPOT, [(0, 1), (0, 1)]]),
    "enumerated Spot": (enumerate_spot, [[ACES, KINGS], [0, 5, 10], [1]]),
    "sampled Spot": (sample_spot, [[ACES, KINGS], [0, 5, 10], [1]]),
    "Bot": (Bot, [0.2, 0.6, 0.1, 0.7, new_assessor(PERCENTILES)]),
    "Assessor": (assess, [PERCENTILES]),
    "Stepper": (step_through, [SHRINKAGE, [20, 20], HOLES, BOARD, 1, PLAYERS]),
    "steps": (step_by_hand, [0, 4, 1]),
    "decisions": (decide_in_python, [0, 0]),
    "play_sets": (play_sets, [HOLDEM, 20, [PLAYERS, PLAYERS], "all", 1, 2]),
    "Shrinkage sets": (play_sets, [SHRINKAGE, 2, [PLAYERS, PLAYERS], "all", 1, 2]),
    "Freezeout": (freeze_out, [[HOLDEM], 5, [6, 6], PLAYERS, 1, 2]),
}


@pytest.mark.parametrize(("function", "arguments"), CALLS.values(), ids=list(CALLS))
def test_garbage_anywhere_is_answered_or_refused_and_leaves_no_damage(function, arguments):
    assert_survives_garbage(function, arguments, same_answer=function is not Bot)


# The entry point, which argument is wrong, and its value.
REFUSED = [
    ("fill_strengths", 0, None),
    ("fill_strengths", 0, SEVEN[:, :4]),
    ("fill_strengths", 0, np.zeros((1, 8), np.uint8)),
    ("fill_strengths", 0, np.zeros((2, 7), np.uint8)),
    ("fill_strengths", 1, None),
    ("fill_strengths", 1, np.frombuffer(b"\0\0", np.uint16)),
    ("sample_showdowns", 0, None),
    ("sample_showdowns", 1, -1),
    ("sample_showdowns", 2, -1),
    ("sample_showdowns", 3, "abacus"),
    ("sample_showdowns", 4, "suit"),
    ("sample_showdowns", 5, 33),
    ("sample_showdowns", 0, RANGES),
    ("Dealer", 0, None),
    ("Dealer", 0, Spot([ACES, ACES], [], [])),
    ("Dealer", 1, [0]),
    ("Dealer", 1, [0, 0]),
    ("Dealer", 1, [0, 2]),
    ("Dealer", 1, [0, -1]),
    ("Dealer", 2, [52]),
    ("Dealer", 2, [51, 51]),
    ("Dealer", 2, range(21)),
    ("enumerate_boards", 0, None),
    ("enumerate_boards", 0, Spot([ACES, KINGS], [], [])),
    ("enumerate_boards", 0, Spot([ACES, KINGS, HIGH_PAIRS], [0, 5, 10], [])),
    ("enumerate_boards", 0, Spot([ACES, KINGS], [0, 5, 10, 15, 20], [])),
    ("enumerate_boards", 1, -1),
    ("enumerate_boards", 1, 2),
    ("enumerate_boards", 2, 0),
    ("enumerate_boards", 2, 53),
    ("probe_size", 0, None),
    ("probe_size", 1, 0),
    ("probe_size", 1, 10**6),
    ("enumerate_deals", 0, None),
    ("enumerate_deals", 1, [(0, 1)]),
    ("enumerate_deals", 1, [(0, 1), (0, 2)]),
    ("enumerate_deals", 1, [(-1, 1), (0, 1)]),
    ("enumerate_deals", 1, [(1, 0), (0, 1)]),
    ("sampled Spot", 0, [ACES]),
    ("sampled Spot", 0, [ACES] * 11),
    ("sampled Spot", 0, [ACES, ACES]),
    ("sampled Spot", 0, [ACES, (None, None)]),
    ("sampled Spot", 0, [ACES, (KINGS[0], None)]),
    ("sampled Spot", 0, [ACES, (KINGS[0], np.ones(2))]),
    ("sampled Spot", 0, [ACES, seat()]),
    ("sampled Spot", 0, [ACES, seat((52, 3))]),
    ("sampled Spot", 0, [ACES, seat((3, 3))]),
    ("sampled Spot", 0, [ACES, seat((5, 3))]),
    ("sampled Spot", 0, [ACES, seat((4, 3), (4, 3))]),
    ("sampled Spot", 0, [ACES, seat((4, 3), weight=np.nan)]),
    ("sampled Spot", 1, range(20, 26)),
    ("sampled Spot", 1, [0, 0, 5]),
    ("sampled Spot", 2, [-1]),
    ("sampled Spot", 2, [card for card in range(49) if card not in (0, 5, 10, 46, 47)]),
    ("Bot", 0, np.nan),
    ("Bot", 4, None),
    ("Bot", 4, PERCENTILES),
    ("Assessor", 0, None),
    ("Assessor", 0, np.zeros((52, 51))),
    ("Stepper", 0, SHRINKAGE._replace(game="omaha")),
    ("Stepper", 0, SHRINKAGE._replace(antes=[0, -1])),
    ("Stepper", 0, SHRINKAGE._replace(blinds=[2])),
    ("Stepper", 1, [20]),
    ("Stepper", 1, [20, 0]),
    ("Stepper", 1, [20, 2**62]),
    ("Stepper", 2, [HOLES[0], HOLES[0]]),
    ("Stepper", 2, [HOLES[0], HOLES[1][:2]]),
    ("Stepper", 3, BOARD[:4]),
    ("Stepper", 5, [CALLER]),
    ("Stepper", 5, [CALLER, CALLER[::-1]]),
    *(("steps", at, value) for at, value in [(0, -1), (0, 5), (1, -2), (1, 3), (1, 21), (2, 2)]),
    *(("decisions", at, value) for at, value in [(0, -2), (0, 3), (0, None), (1, -1), (1, 5)]),
    ("play_sets", 0, HOLDEM._replace(antes=[0] * 11, blinds=[1] * 11)),
    ("play_sets", 1, -1),
    ("play_sets", 2, [PLAYERS]),
    ("play_sets", 2, [PLAYERS, [CALLER, None]]),
    ("play_sets", 3, "most"),
    ("play_sets", 5, -1),
    ("Shrinkage sets", 0, SHRINKAGE._replace(antes=[0] * 9, blinds=[1] * 9)),
    ("Freezeout", 0, []),
    ("Freezeout", 0, [setup_for(ol.Rules(), 3)]),
    ("Freezeout", 0, [HOLDEM._replace(blinds=[0, 0])]),
    ("Freezeout", 1, 0),
    ("Freezeout", 1, np.nan),
    ("Freezeout", 2, [6, 0]),
    ("Freezeout", 3, [CALLER]),
    ("Freezeout", 3, [CALLER] * 11),
    ("Freezeout", 5, -1),
]


@pytest.mark.parametrize(
    ("name", "at", "value"), REFUSED, ids=[f"{name}-{at}" for name, at, _ in REFUSED]
)
def test_input_that_cannot_be_used_raises(name, at, value):
    function, arguments = CALLS[name]
    with pytest.raises(REFUSALS):
        function(*replaced(arguments, at, value))


@pytest.mark.parametrize("card", [-1, 52, 2**32, 0])
def test_evaluation_stops_at_the_first_bad_row(card):
    hands, strengths = np.tile(np.arange(7), (3, 1)), np.zeros(3, np.uint16)
    hands[1, 6] = card
    assert fill_strengths(hands, strengths) == 1
    assert not strengths[1:].any()


@pytest.mark.parametrize(
    "levels", [[], [[HOLDEM._replace(antes=[11, 0])]]], ids=["no levels", "an unmatched ante"]
)
def test_a_tournament_that_could_never_end_is_refused(levels):
    with pytest.raises(ValueError, match="level"):
        Freezeout(levels, 5, [6, 6], PLAYERS)


def test_a_finished_hand_takes_no_more_steps():
    stepper = Stepper(SHRINKAGE, [20, 20], HOLES, BOARD)
    finish(stepper, PLAYERS)
    for step, argument in [(stepper.step, PLAYERS), (stepper.act, 0), (stepper.discard, 0)]:
        with pytest.raises(ValueError, match=r"is over|not legal"):
            step(argument)


def test_a_view_cannot_be_made_outside_a_table():
    with pytest.raises(TypeError, match="made by the table"):
        ol.SeatView()
    # Without its __init__ it is an empty view, which is safe to read.
    empty = ol.SeatView.__new__(ol.SeatView)
    assert (empty.cards, empty.stacks, empty.actions, empty.to_call) == ((), (), (), None)


@pytest.mark.parametrize(
    "kind",
    [
        Spot,
        Dealer,
        Bot,
        Assessor,
        Stepper,
        Freezeout,
        PythonStrategy,
        PythonDiscarder,
    ],
)
def test_an_object_cannot_be_made_without_its_checks(kind):
    with pytest.raises(TypeError):
        kind.__new__(kind)
