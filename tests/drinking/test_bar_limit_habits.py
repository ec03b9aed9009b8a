"""A user's own assigning, declining and withdrawing."""

import dataclasses

import numpy as np
import pytest
from bar import Game, caller
from pandas.testing import assert_frame_equal

import oddslib as ol


def half_to_the_leader(view):
    leader = max(view.opponents, key=view.stacks.__getitem__)
    return {leader: min(view.winnings // 2, view.assignable)}


def spy(seen, answer):
    def habit(view):
        seen.append(view)
        return answer

    return habit


@pytest.mark.parametrize("assign", [half_to_the_leader, f"{__name__}:half_to_the_leader"])
def test_a_function_can_do_what_a_built_in_target_does(assign):
    table = {"beers": [1, 2, 3], "strategy": "caller", "tolerance": 14, "games": 100, "seed": 1}
    assert_frame_equal(
        ol.expected_shots(assign=assign, **table), ol.expected_shots(target="leader", **table)
    )


@pytest.mark.parametrize(
    ("answer", "assigned"),
    [
        ({0: 1, 3: 2}, [1, 0, 0, 2]),
        ([0, 1, 2.0, 0], [0, 1, 2, 0]),
        (np.array([0, 0, 0, 3]), [0, 0, 0, 3]),
        ({}, [0] * 4),
        (None, [0] * 4),
    ],
)
def test_shots_may_be_split_in_any_way(answer, assigned):
    game = Game([caller(10, assign=lambda view: answer), *[caller(10)] * 3])
    assert game["assigned_shots"] == assigned
    assert game["stack"][0] == 11 - sum(assigned)


def test_lots_are_taken_or_declined_from_the_winners_left_and_their_own_is_last():
    refuser = caller(10, decline=lambda view: True)
    winner = caller(10, assign=lambda view: {0: 1, 1: 1, 3: 1}, decline=lambda view: True)
    game = Game([caller(10), winner, caller(10), refuser], ["QsQh", "AsAh", "JsJh", "TsTh"])
    assert game.offers == [(1, 3, 1, False), (1, 0, 1, True), (1, 1, 1, True)]
    assert (game["stack"], game.table.carried) == ([8, 16, 8, 0], 1)


def test_a_player_may_withdraw_at_will():
    game = Game([caller(10), caller(10, withdraw=lambda view: view.hand == 2), caller(10)])
    assert game.exits == ["in"] * 3
    game.play()
    assert (game.exits, game.table.carried) == (["in", "withdrew", "in"], 6)


def test_a_tolerance_holds_whatever_the_functions_say():
    stubborn = {"decline": lambda view: False, "withdraw": lambda view: False}
    winner = caller(10, assign=lambda view: {1: 2, 2: 1})
    others = [caller(10, tolerance=2, **stubborn)] * 2
    assert Game([winner, *others, caller(10)]).exits == ["in", "forced out", "withdrew", "in"]


def views(tolerances):
    seen = []
    habits = {"assign": spy(seen, {1: 2}), "decline": spy(seen, False)}
    habits["withdraw"] = spy(seen, False)
    Game([caller(10, tolerance=tolerance, **habits) for tolerance in tolerances])
    return seen


def test_a_view_shows_the_table_as_it_stands():
    assigning, declining, *withdrawing = views([20, 30, None])
    assert (assigning.seat, assigning.hand, assigning.button, assigning.carried) == (0, 1, 2, 0)
    assert (assigning.stacks, assigning.drunk) == ((10, 8, 8), (2, 1, 1))
    assert (assigning.winnings, assigning.assignable, assigning.playing) == (2, 2, (True,) * 3)
    assert (declining.offer, declining.assigner, declining.opponents) == (2, 0, (2, 0))
    assert [view.tolerance for view in withdrawing] == [20, 30, None]
    assert withdrawing[0].drunk == (2, 3, 1)
    with pytest.raises(dataclasses.FrozenInstanceError):
        assigning.winnings = 9


def test_nothing_in_a_view_depends_on_anothers_tolerance():
    one, other = (
        [vars(view) for view in views([20, *others]) if view.seat == 0]
        for others in ([4, 2], [None, "30-40"])
    )
    assert len(one) == 2
    assert one == other


def test_chance_in_a_function_follows_the_seed():
    def run(seed, threads):
        whim = {"withdraw": lambda view: view.random() < 0.2}
        return ol.expected_shots(2, games=200, seed=seed, threads=threads, **whim)

    assert_frame_equal(run(1, 1), run(1, 3))
    assert not run(1, 1).equals(run(2, 1))
    assert run(1, 1)["hands_per_game"][0] == pytest.approx(1 / (1 - 0.8**2), rel=0.25)


def test_a_run_leaves_the_users_object_as_it_was():
    class Counting:
        calls = 0

        def __call__(self, view):
            self.calls += 1
            return False

    habit = Counting()
    ol.expected_shots(2, beers=1, withdraw=habit, games=5, seed=1)
    assert habit.calls == 0


@pytest.mark.parametrize(
    ("stack", "answer", "rule"),
    [
        (10, {1: 2, 2: 1}, "only the shots just won, here 2"),
        (2, {1: 2}, "keep at least one shot"),
        (10, {3: 1}, "players still in the game, and seat 3 is out"),
        (10, {0: 2}, "past their tolerance"),
        (10, {1: -1}, "never taken back"),
        (10, {1: 0.5}, "whole numbers"),
        (10, {1: True}, "whole numbers"),
        (10, {4: 1}, "seats are 0 to 3"),
        (10, {"Bo": 1}, "seats are 0 to 3"),
        (10, [1, 1], "a number for every seat"),
        (10, 2, "seat: shots"),
    ],
)
def test_an_illegal_assignment_names_its_rule(stack, answer, rule):
    winner = caller(stack, tolerance=3, assign=lambda view: answer, name="Al")
    with pytest.raises(ol.InputError, match=f"assign function of Al returned .*{rule}.*hand=1"):
        Game([winner, caller(10), caller(10), caller(1)])


@pytest.mark.parametrize("habit", ["assign", "decline", "withdraw"])
def test_an_exception_is_put_down_to_the_player_and_kept_as_the_cause(habit):
    with pytest.raises(ol.InputError, match=f"{habit} function of player . raised Zero") as caught:
        ol.expected_shots(games=5, seed=1, **{habit: lambda view: 1 / 0})
    assert isinstance(caught.value.__cause__, ZeroDivisionError)


@pytest.mark.parametrize("habit", ["decline", "withdraw"])
def test_a_forgotten_return_is_not_taken_for_no(habit):
    with pytest.raises(ol.InputError, match="True or False, not None"):
        ol.expected_shots(games=5, seed=1, **{habit: lambda view: None})
