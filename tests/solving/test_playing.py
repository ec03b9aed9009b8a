import numpy as np
import pytest

import oddslib as ol
from oddslib.cards.combos import COMBO_NAMES
from oddslib.solving import playing
from oddslib.strategies.pace import default_count
from oddslib.table.lines import PlayedLine

SOLVER, EXPERT = ol.Bot("solver"), ol.Bot("expert")
TURN = "raise 5, call, Ks9h5d, check, bet 4, call, 3c"
RIVER = f"{TURN}, check, check, 2d"


def view_after(line, stacks=(40, 40), **rules):
    hand = PlayedLine(line, stacks, ol.Rules(**rules)).hand
    return hand.view(hand.to_act)


def forget():
    playing._solved.cache_clear()
    playing._ranges.cache_clear()


@pytest.mark.parametrize(
    ("line", "players"),
    [
        ("", 2),
        ("raise 5, call, Ks9h5d", 2),
        ("call, call, check, Ks9h5d, check, check, check, 3c", 3),
    ],
)
def test_it_is_expert_before_the_turn_and_in_a_pot_of_three(line, players):
    view = view_after(line, [40] * players)
    assert SOLVER.range_probabilities(view).equals(EXPERT.range_probabilities(view))


@pytest.mark.parametrize("game", ["holdem", "shrinkage"])
def test_an_answer_follows_from_the_public_state_alone(game):
    def asked(lines):
        forget()
        options = {"strategy": "solver", "stacks": 24, "rules": {"game": game}, "trials": 500}
        return {line: ol.strategy_chart(limped + line, seed=1, **options) for line in lines}

    limped = "call, check, Ks9h5d, check, check, 3c"
    lines = ["", ", check, bet 3", ", check, bet 3, call, 2d"]
    forward, backward = asked(lines), asked(lines[::-1])
    assert all(forward[line].equals(backward[line]) for line in lines)


def test_the_ranges_of_a_street_are_the_same_from_any_deal_and_any_later_decision():
    def ranges(seed, checks):
        forget()
        hand = ol.Hand([24, 24], ol.Rules("shrinkage"), board="Ks9h5d3c", seed=seed)
        while hand.to_act is None or len(hand.actions) < 4 + checks:
            hand.discard(hand.cards[hand.to_discard][0]) if hand.to_act is None else hand.call()
        return playing._ranges(playing._street_of(hand.view(hand.to_act), "turn", 1, ())[0])

    assert (ranges(1, 0) == ranges(2, 1)).all()


def test_a_match_is_the_same_on_any_threads():
    def match(threads):
        forget()
        return ol.compare(["solver", "caller"], stack=5, hands=6, seed=1, threads=threads)

    assert match(1).equals(match(3))


def test_a_surprising_size_is_solved_for_with_its_own_check_fixed():
    forget()
    first = SOLVER.range_probabilities(view_after(RIVER))
    continuing = []
    for size in (2, 9, 23):
        view = view_after(f"{RIVER}, check, bet {size}")
        street, line = playing._street_of(view, "river", 0, ())
        solved = playing._solved(street, playing._surprises(street, line))
        checks = dict(zip(COMBO_NAMES, solved[()].chances[0], strict=True))
        assert [checks[combo] for combo in first.index] == first["check"].tolist()
        assert size in solved[line[:1]].actions
        continuing.append(1 - SOLVER.range_probabilities(view)["fold"].mean())
    assert continuing == sorted(continuing, reverse=True)


def test_a_hand_that_is_not_in_its_range_still_plays_well():
    line = "raise 5, raise 16, call, 7s7h2d, bet 10, call, 3c, check, check, Jd, check, bet 14"
    play = SOLVER.range_probabilities(view_after(line))
    assert np.allclose(play.sum(axis=1), 1)
    assert (play.loc["7d2c", "fold"], play.loc["5c4h", "fold"]) == (0, 1)


@pytest.mark.parametrize("line", ["bet 31", "check, bet 2"])
def test_it_never_folds_a_board_that_cannot_be_beaten(line):
    start = "raise 5, call, AsKsQs, check, bet 4, call, Js, check, check, Ts"
    assert "fold" not in SOLVER.range_probabilities(view_after(f"{start}, {line}", rake=0.25))


def test_a_pot_that_comes_down_to_two_on_the_river_is_solved_from_there():
    checks = "check, check, check"
    line = f"call, call, check, Ks9h5d, {checks}, 3c, {checks}, 2d, bet 5, fold"
    view = view_after(line, (30, 40, 20))
    play = SOLVER.range_probabilities(view)
    assert not play.equals(EXPERT.range_probabilities(view))
    assert (play.loc["6s4s", "fold"], play.loc["8s7c", "call"]) == (0, 0)


@pytest.mark.parametrize(
    ("rules", "stacks"),
    [
        (ol.Rules(limit="fixed", raise_cap="hand"), [14, 30]),
        (ol.Rules(limit="pot", blinds=(0.5, 1), rake=0.05, rake_cap=1), [9.25, 7]),
        (ol.Rules("shrinkage", ante=1), [9, 12, 5]),
    ],
)
def test_it_plays_legally_at_odd_tables(rules, stacks):
    for seed in range(3):
        lineup = ["solver", "caller" if seed else "random", "tight"][: len(stacks)]
        face_up = rules.game == "shrinkage"
        hand = ol.Hand(stacks, rules, face_up=face_up, seed=seed).play(lineup)
        assert sum(stacks) - (rules.rake_cap or 0) <= sum(hand.stacks) <= sum(stacks)


def test_little_can_be_won_from_it_on_the_river():
    options = {"response": "river", "stack": 10, "hands": 24, "seed": 1, "threads": 1}
    assert ol.best_response("solver", **options)["bb_per_100"][0] < 12


def test_defaults_are_cut_to_its_pace_and_endless_work_is_refused():
    assert [default_count(200_000, [bot]) for bot in (EXPERT, SOLVER)] == [200_000, 1000]
    with pytest.raises(ol.InputError, match="would take weeks"):
        ol.best_response("solver", by="street")
    with pytest.raises(ol.InputError, match="would take months"):
        ol.best_response("solver", {"limit": "fixed"}, bound="upper")
