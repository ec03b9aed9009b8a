"""The drinking games' compiled modules check their own input. A crash ends the test process."""

import math

import pytest
from garbage import GARBAGE, REFUSALS, assert_survives_garbage, replaced
from native import native_players

import oddslib as ol
from oddslib._ext.drinking.bar_limit import BarLimit
from oddslib._ext.drinking.drinkers import PotMinded
from oddslib._ext.drinking.games import play_games
from oddslib._ext.drinking.impaired import ImpairedDiscarder, ImpairedStrategy
from oddslib._ext.drinking.nights import play_nights
from oddslib._ext.drinking.shrink_and_drink import Night
from oddslib.drinking.tactics import Tactics
from oddslib.engine.rules import setup_for

(PLAYER,) = native_players(["caller,discards=random"], "shrinkage")
TACTICS = (Tactics(guess=5, sit_out=2, gamble=-2, pick_on=1).compiled(), PLAYER)
DRINKER = (6, ([3, 9], [0.5, 1.0]), 0.5, "spread", 0.1, PLAYER, (None,) * 3, 0.5, True, TACTICS, 1)
SHRINKER = (0.0, 0.25, 0.01, 0.01, 0.2, 0.01, ([3, 9], [0.5, 1.0]), True, PLAYER)
STAKES = ("fixed", 1, 2, 3, False)
HOLDEM, SHRINKAGE = (setup_for(ol.Rules(game), 2) for game in ("holdem", "shrinkage"))
HOLES, BOARD = [(51, 50), (47, 46)], [0, 5, 10, 20, 29]


def bar(drinker=DRINKER):
    return BarLimit([drinker] * 2, STAKES, True, True)


def test_a_bar_limit_table_survives_garbage():
    def play(first, stakes):
        return play_games([BarLimit([first, DRINKER], stakes, True, True)], 3, 1, 0, 3)

    assert_survives_garbage(play, (DRINKER, STAKES))
    assert_survives_garbage(play_games, ([bar()], 3, 1, 0, 3))


def test_a_single_hand_survives_garbage():
    def play(game, button, carried, giver, shots, holes, board):
        table = BarLimit([DRINKER] * 2, STAKES, True, True, button, carried)
        table.start_by_assigning(giver, shots)
        table.start(1, game)
        return table.over or table.play_hand(holes, board)

    assert_survives_garbage(play, (0, 1, 2, 0, [0, 1], HOLES, BOARD))


@pytest.mark.parametrize("seats", [0, 1, 11])
def test_bar_limit_seats_two_to_ten(seats):
    with pytest.raises(ValueError, match="drinkers"):
        BarLimit([DRINKER] * seats, STAKES, True, True)


@pytest.mark.parametrize(
    ("at", "value"),
    [
        *[(0, stack) for stack in (0, 10_001)],
        *[(1, chances) for chances in (([], []), ([0], [1.0]), ([3, 4], [1.0]))],
        *[(2, share) for share in (-0.1, 1.1, math.nan)],
        (3, "host"),
        (4, math.nan),
        (5, (None, None)),
        (5, PLAYER[::-1]),
        (7, 1.5),
        (9, (TACTICS[0] | {"heads_up_share": 2}, PLAYER)),
        (9, (TACTICS[0] | {"keep": -(2**62)}, PLAYER)),
        (9, ({}, PLAYER)),
        *[(10, drunk) for drunk in (-1, 10_001)],
    ],
)
def test_an_impossible_drinker_is_refused(at, value):
    with pytest.raises(REFUSALS):
        bar(replaced(DRINKER, at, value))


@pytest.mark.parametrize(
    ("giver", "shots"), [(2, [0, 1]), (0, [1, 1]), (0, [0, -1]), (0, [0, 6]), (0, [0])]
)
def test_an_impossible_first_assignment_is_refused(giver, shots):
    with pytest.raises(ValueError, match=r"seat|not legal"):
        bar().start_by_assigning(giver, shots)


def test_no_hand_is_played_before_a_game_or_after_it():
    table = bar()
    for _ in range(2):
        with pytest.raises(ValueError, match="no game"):
            table.play_hand()
        play_games([table], 3, 1, 0, 1)


def test_a_card_cannot_be_dealt_twice():
    table = bar()
    table.start(1)
    with pytest.raises(ValueError, match="card"):
        table.play_hand([HOLES[0]] * 2, BOARD)


@pytest.mark.parametrize(
    ("shots", "tolerance"), [([0, 2], 9), ([1, 1], 9), ([1, -1], 9), ([0, 2**62], 9), ([1, 0], 2)]
)
def test_the_table_itself_refuses_an_illegal_assignment(shots, tolerance):
    habits = (lambda **seen: shots, None, None)
    table = bar((6, ([tolerance], [1.0]), 0, "self", 0, PLAYER, habits, 1, False, None, 0))
    table.start(1)
    with pytest.raises(ValueError, match="not legal"):
        table.play_hand(HOLES, BOARD)


@pytest.mark.parametrize("habit", range(3), ids=["assign", "decline", "withdraw"])
def test_the_table_survives_any_answer_from_a_habit(habit):
    def play(answer):
        habits = replaced((None,) * 3, habit, lambda **seen: answer)
        table = bar((6, ([9], [1.0]), 1, "spread", 0, PLAYER, habits, 1, False, None, 0))
        (games,) = play_games([table], 3, 1, 0, 3)
        assert (games[..., :4].sum(axis=(1, 2)) == 12).all()

    assert_survives_garbage(play, ([0, 0],))


def test_a_night_survives_garbage():
    def play(first, setup, stack, hands):
        return Night([first, SHRINKER], setup, stack, hands).play_games(1, 0, 2)

    assert_survives_garbage(play, (SHRINKER, SHRINKAGE._replace(face_up=True), 20, 2))
    assert_survives_garbage(Night([SHRINKER] * 2, SHRINKAGE, 20, 2).play_games, (1, 0, 2))


@pytest.mark.parametrize(
    ("at", "value"),
    [
        (0, [SHRINKER]),
        (0, [replaced(SHRINKER, 2, math.inf)] * 2),
        (1, HOLDEM),
        (2, 0),
        (3, 0),
        (3, 10_001),
    ],
)
def test_an_impossible_night_is_refused(at, value):
    with pytest.raises(REFUSALS):
        Night(*replaced(([SHRINKER] * 2, SHRINKAGE, 20, 2), at, value))


@pytest.mark.parametrize(("wrapper", "at"), [(ImpairedStrategy, 0), (ImpairedDiscarder, 1)])
def test_an_impaired_player_wraps_only_its_own_kind(wrapper, at):
    assert isinstance(wrapper(wrapper(PLAYER[at], True), False), wrapper)
    for bad in [*GARBAGE, PLAYER[1 - at]]:
        with pytest.raises(TypeError):
            wrapper(bad, True)
    with pytest.raises(TypeError):
        wrapper.__new__(wrapper)


def test_nights_survive_garbage():
    assert_survives_garbage(play_nights, (bar(), 20, 2.5, 3, True, 1, 0, 3))


def test_tables_side_by_side_survive_garbage():
    assert_survives_garbage(play_games, ([bar(), bar()], 1, 1, 0, 3))


@pytest.mark.parametrize(
    "tables", [[bar()] * 2, [bar(), BarLimit([DRINKER] * 3, STAKES, True, True)]]
)
def test_tables_side_by_side_must_be_distinct_and_of_one_size(tables):
    with pytest.raises(ValueError, match="tables"):
        play_games(tables, 0, 1, 0, 3)


def test_a_pot_minded_player_wraps_only_a_strategy():
    for bad in [*GARBAGE, PLAYER[1]]:
        with pytest.raises(TypeError):
            PotMinded(bad)
