"""Each rule of Bar Limit in a scripted hand, and whole games against the plain rules."""

import random

import numpy as np
import pytest
from bar import CAUSES, Game, Scripted, caller, drunk, make_table, still_in
from expected import assert_within_error, cases
from hypothesis import given, settings
from hypothesis import strategies as st
from reference_bar_limit import CallersGame

import oddslib as ol
from oddslib._ext.drinking.tactics import TARGETS
from oddslib.strategies.styles import STYLES

SEEDS = st.integers(0, 2**64 - 1)
TIED = ["AsAh", "AcAd", "JsJh", "TsTh"]


def test_the_two_left_of_the_button_post_a_shot_each():
    folder = caller(10, strategy=Scripted("fold"))
    game = Game([caller(10), caller(10), folder, folder])
    assert game.put_in == {0: 1, 1: 1, 2: 0, 3: 0}
    assert game["stack"] == [9, 8, 9, 9]


def test_the_button_and_blinds_pass_over_a_seat_that_is_out():
    game = Game(
        [caller(10, tolerance=1), caller(10, strategy=Scripted("call", *["check"] * 3, "fold"))]
        + [caller(10)] * 2
    )
    assert game.table.button == 1
    game.play()
    assert list(game.put_in.items()) == [(2, 1), (3, 1), (1, 0)]


def test_the_first_button_is_uniform():
    table, buttons = make_table([caller(5)] * 3), []
    for number in range(3000):
        table.start(1, number)
        buttons.append(table.button)
    assert_within_error(np.bincount(buttons), np.sqrt(3000 * 2 / 9), 1000)


@pytest.mark.parametrize(("round_shot", "stacks"), [(True, [10, 8, 8]), (False, [11, 9, 9])])
def test_everyone_drinks_the_round_from_their_own_stack(round_shot, stacks):
    game = Game([caller(10)] * 3, round_shot=round_shot)
    assert game["round_shots"] == [int(round_shot)] * 3
    assert game["stack"] == stacks


def test_a_last_shot_drunk_in_the_round_is_the_end_whatever_the_cards():
    game = Game([caller(10), caller(10), caller(1)], ["QsQh", "JsJh", "AsAh"])
    assert game.exits == ["in", "in", "dry"]
    assert game.won == {0: 2}


@pytest.mark.parametrize(("stack", "round_shots"), [(1, 0), (2, 1)])
def test_a_blind_with_nothing_left_is_all_in(stack, round_shots):
    game = Game([caller(stack), caller(10), caller(10)])
    assert game["round_shots"][0] == round_shots
    assert game.won == {0: 3}


def turns(stacks):
    """Who was asked to act on each street, and what they saw."""
    seen = []
    Game([caller(stack, strategy=Scripted(watch=lambda v: seen.append(v))) for stack in stacks])
    streets = ("preflop", "flop", "turn", "river")
    return [[view.seat for view in seen if view.street == street] for street in streets], seen


@pytest.mark.parametrize(
    ("stacks", "before_the_flop", "afterwards"),
    [
        ([9, 9, 9], [2, 0, 1], [0, 1, 2]),
        ([9, 9], [1, 0], [0, 1]),
        ([9, 9, 1], [0, 1], [0, 1]),
    ],
    ids=["three", "two", "two left by the round"],
)
def test_the_two_player_order_is_only_for_a_hand_begun_by_two(stacks, before_the_flop, afterwards):
    assert turns(stacks)[0] == [before_the_flop, *[afterwards] * 3]


def test_either_blind_may_check_or_raise():
    blinds = turns([9, 9, 9])[1][1:3]
    assert [(view.to_call, view.min_raise_to) for view in blinds] == [(0, 2), (0, 2)]


@pytest.mark.parametrize(
    ("limit", "bet", "sizes"),
    [
        ("fixed", 1, [(2, 2), (1, 1), (2, 2), (2, 2)]),
        ("fixed", 3, [(4, 4), (3, 3), (6, 6), (6, 6)]),
        ("pot", 1, [(2, 4), (1, 3), (1, 3), (1, 3)]),
        ("no", 2, [(3, 19), (2, 18), (2, 18), (2, 18)]),
    ],
)
def test_the_limit_and_bet_set_the_sizes_on_each_street(limit, bet, sizes):
    seen = []
    button = Scripted(watch=lambda view: seen.append((view.min_raise_to, view.max_raise_to)))
    Game([caller(20), caller(20), caller(20, strategy=button)], limit=limit, bet=bet)
    assert seen == sizes


@pytest.mark.parametrize(("winner_shot", "stack"), [(True, 10), (False, 11)])
def test_the_winner_drinks_a_shot_unless_the_custom_is_off(winner_shot, stack):
    game = Game([caller(10)] * 3, winner_shot=winner_shot)
    assert game["winner_shots"] == [int(winner_shot), 0, 0]
    assert game["stack"][0] == stack


def test_a_winner_does_not_drink_their_only_shot():
    game = Game([caller(1), caller(5)], TIED)
    assert game.won == {0: 1, 1: 1}
    assert game["winner_shots"] == [0, 1]


@pytest.mark.parametrize(("tolerance", "shots"), [(1, 0), (2, 1)])
def test_the_winners_shot_may_reach_a_tolerance_but_not_pass_it(tolerance, shots):
    game = Game([caller(10, tolerance=tolerance), caller(10), caller(10)])
    assert game["winner_shots"][0] == shots


def test_a_split_pot_has_two_winners_and_the_odd_shot_goes_left_of_the_button():
    game = Game([caller(10, assign_share=1)] * 3, TIED)
    assert game.won == {0: 2, 1: 1}
    assert game["winner_shots"] == [1, 1, 0]
    assert game.offers == [(0, 1, 1, True)]
    assert game["stack"] == [8, 8, 8]


def test_a_side_pot_makes_a_second_winner():
    raiser = caller(10, strategy=Scripted(5), assign_share=1, target="leader")
    game = Game(
        [caller(3, assign_share=1), caller(10), raiser], ["AsAh", "JsJh", "QsQh"], limit="no"
    )
    assert game.won == {0: 6, 2: 6}
    assert game["winner_shots"] == [1, 0, 1]
    # Seat 0 goes first, and must keep one of the five that it has left.
    assert game.offers == [(0, 1, 2, True), (0, 2, 2, True), (2, 1, 5, True)]
    assert game["stack"] == [1, 4, 4]


def test_winning_two_pots_costs_one_winners_shot():
    game = Game([caller(10, strategy=Scripted(5)), caller(10), caller(3)], limit="no")
    assert game.won == {0: 12}
    assert game["winner_shots"] == [1, 0, 0]
    assert game.exits == ["in", "in", "dry"]


def test_ones_own_stake_counts_as_won_but_a_returned_bet_does_not():
    bully = caller(20, strategy=Scripted(15), assign_share=1)
    game = Game([bully, caller(10, strategy=Scripted("call", "fold"))], limit="no")
    assert game.won == {0: 2}
    assert game["assigned_shots"] == [0, 1]
    assert game["stack"] == [18, 8]


@pytest.mark.parametrize(
    ("target", "share", "assigned"),
    [
        ("spread", 1, [0, 1, 1, 1, 1]),
        ("spread", 0.74, [0, 1, 1, 0, 0]),
        ("leader", 1, [0, 0, 4, 0, 0]),
        ("drunkest", 0.5, [0, 2, 0, 0, 0]),
        ("self", 1, [4, 0, 0, 0, 0]),
    ],
)
def test_each_target_with_ties_going_to_the_winners_left(target, share, assigned):
    winner = caller(30, target=target, assign_share=share)
    game = Game([winner, *map(caller, [10, 20, 20, 10])])
    assert game["assigned_shots"] == assigned
    assert game["stack"] == [32 - sum(assigned), 8, 18, 18, 8]


def test_the_drunkest_is_whoever_has_had_most_so_far():
    game = Game(
        [caller(10, target="drunkest", assign_share=1), caller(10), caller(10)],
        ["JsJh", "QsQh", "AsAh"],
    )
    game.play()
    assert game.offers == [(0, 2, 2, True)]


def test_assigning_to_oneself_stops_at_ones_tolerance():
    game = Game([caller(10, target="self", assign_share=1, tolerance=3), *[caller(10)] * 4])
    assert game["assigned_shots"][0] == 1
    assert game.exits[0] == "withdrew"


def test_declining_forfeits_the_stack_and_carries_the_shots():
    winner = caller(10, assign_share=1, target="leader")
    game = Game([winner, caller(20, tolerance=2), caller(10)])
    assert game.offers == [(0, 1, 2, False)]
    assert game.exits == ["in", "forced out", "in"]
    assert game["assigned_shots"] == [0, 0, 0]
    assert (game["stack"], game.table.carried) == ([8 + 18, 0, 8], 2)


def test_shots_that_just_reach_a_tolerance_are_drunk_and_then_the_player_withdraws():
    winner = caller(10, assign_share=1, target="leader")
    game = Game([winner, caller(20, tolerance=3), caller(10)])
    assert game["assigned_shots"] == [0, 2, 0]
    assert game.exits == ["in", "withdrew", "in"]
    assert (game["stack"], game.table.carried) == ([8, 0, 8], 18)


def test_a_winner_forced_out_before_their_turn_assigns_nothing():
    first = caller(10, assign_share=1, target="leader")
    game = Game([first, caller(20, assign_share=1, tolerance=2), caller(10), caller(10)], TIED)
    assert game.offers == [(0, 1, 1, False)]


def test_carried_shots_join_the_main_pot_and_count_as_won():
    raiser = caller(20, strategy=Scripted("call", *["check"] * 3, 4))
    game = Game(
        [raiser, caller(20), caller(4, assign_share=0.5), caller(9, tolerance=1)], limit="no"
    )
    assert game.table.carried == 7
    game.play(["QsQh", "JsJh", "AsAh", "TsTh"])
    assert game.won == {2: 3 + 7, 0: 6}
    assert game.offers == [(2, 0, 2, True), (2, 1, 2, True)]
    assert game.table.carried == 0


def test_the_game_ends_when_one_is_left_and_that_one_gets_the_carried_shots():
    game = Game([caller(10, tolerance=1)] * 3)
    assert game.exits == ["withdrew", "withdrew", "in"]
    assert (game["stack"], game.table.carried) == ([0, 0, 27], 0)
    assert game.table.over


def test_nothing_is_assigned_once_the_last_opponent_is_dry():
    game = Game([caller(10, target="self", assign_share=1), caller(1)])
    assert (game.offers, game.exits) == ([], ["in", "dry"])


@pytest.mark.parametrize("strategy", ["tight", "loose"])
def test_a_strategy_bets_good_cards_and_folds_bad_ones(strategy):
    drinkers = [caller(50), caller(50), caller(50, strategy=strategy), caller(50)]

    def winnings(hole):
        return Game(drinkers, ["QsQh", "JsJh", hole, "TsTh"])["stack"][2] - 50

    # Checking it down would win three shots and drink two.
    assert winnings("KsKh") > 1
    assert winnings("8c3d") == -1


def any_legal_assignment(view):
    shots = [0] * len(view.stacks)
    for _ in range(int(view.random() * (view.assignable + 1))):
        seats = [view.seat, *view.opponents]
        shots[seats[int(view.random() * len(seats))]] += 1
    if view.tolerance:
        shots[view.seat] = min(shots[view.seat], view.tolerance - view.drunk[view.seat])
    return shots


def tables_of(strategies, **traits):
    drinker = st.builds(
        ol.Drinker,
        stack=st.integers(1, 30),
        strategy=st.sampled_from(strategies),
        tolerance=st.none() | st.integers(1, 25),
        assign_share=st.sampled_from([0, 0.29, 0.5, 1]),
        target=st.sampled_from(TARGETS),
        **traits,
    )
    return st.lists(drinker, min_size=2, max_size=10)


WHIMS = st.none() | st.floats(0, 1).map(lambda chance: lambda view: view.random() < chance)
HOUSES = st.fixed_dictionaries(
    {
        "limit": st.sampled_from(["fixed", "pot", "no"]),
        "bet": st.integers(1, 6),
        "round_shot": st.booleans(),
        "winner_shot": st.booleans(),
    }
)


def assert_conserved(table, drinkers):
    brought, gone = sum(drinker.stack for drinker in drinkers), {}
    while not table.over:
        records = table.play_hand()["records"]
        assert sum(record["stack"] + drunk(record) for record in records) + table.carried == brought
        assert table.carried >= 0
        for seat, (drinker, record) in enumerate(zip(drinkers, records, strict=True)):
            assert drunk(record) <= (drinker.tolerance or brought)
            if seat in still_in(records):
                assert record["stack"] > 0
                assert seat not in gone
            else:
                assert record["stack"] == 0
                assert gone.setdefault(seat, record) == record
    assert (len(still_in(records)), table.carried) == (1, 0)


@settings(max_examples=120)
@given(
    tables_of(
        [style for style in STYLES if style != "solver"],
        bet_mistakes=st.sampled_from([0, 1]),
        assign=st.sampled_from([None, any_legal_assignment]),
        decline=WHIMS,
        withdraw=st.none() | WHIMS,
    ),
    HOUSES,
    SEEDS,
)
def test_beer_is_conserved_tolerances_hold_and_one_player_wins(drinkers, house, seed):
    table = make_table(drinkers, **house)
    table.start(seed)
    assert_conserved(table, drinkers)


SHOTS = st.integers(-1, 3) | st.sampled_from([0.5, 2.0, 10**30, float("nan"), None, "1"])
ANSWERS = st.none() | SHOTS | st.lists(SHOTS, max_size=4) | st.dictionaries(SHOTS, SHOTS)


@given(st.lists(ANSWERS, min_size=1, max_size=3), HOUSES, SEEDS)
def test_whatever_is_assigned_is_refused_or_conserves_the_beer(answers, house, seed):
    drinkers = [caller(9, tolerance=12, assign=lambda v: answers[v.hand % len(answers)])] * 3
    table = make_table(drinkers, **house)
    table.start(seed)
    refusal = "The assign function of player"
    try:
        assert_conserved(table, drinkers)
    except ol.InputError as error:
        refusal = str(error)
    assert refusal.startswith("The assign function of player")


@settings(max_examples=60)
@given(
    tables_of(["caller"]),
    SEEDS,
    st.sampled_from([range(52), range(24, 52)]),
    st.sampled_from([(True, True), (True, False), (False, True)]),
)
def test_callers_play_every_hand_as_the_plain_rules_do(drinkers, seed, deck, customs):
    rng = random.Random(seed)
    button = rng.randrange(len(drinkers))
    table = make_table(drinkers, button=button, round_shot=customs[0], winner_shot=customs[1])
    plain = CallersGame(drinkers, button, *customs)
    table.start(seed)
    while not plain.over:
        cards = rng.sample(deck, 5 + 2 * len(drinkers))
        board, holes = cards[:5], list(zip(cards[5::2], cards[6::2], strict=True))
        records = table.play_hand(holes, board)["records"]
        plain.play_hand(holes, board)
        assert [record["stack"] for record in records] == plain.stacks
        assert [{cause: record[cause] for cause in CAUSES} for record in records] == plain.drunk
        assert still_in(records) == plain.live
        assert (table.button, table.carried) == (plain.button, plain.carried)


@pytest.mark.parametrize("case", cases("barlimit"), ids=lambda case: str(case["stacks"]))
def test_games_match_the_reference_figures(case):
    tolerances = case["tolerance"] or [None] * len(case["stacks"])
    drinkers = [
        caller(stack, assign_share=share, tolerance=most, target="leader")
        for stack, share, most in zip(case["stacks"], case["assign_share"], tolerances, strict=True)
    ]
    games = 10_000
    result = ol.expected_shots(drinkers, games=games, seed=1)
    # A sampled reference has an error of its own.
    widening = np.sqrt(1 + games / case.get("games", np.inf))
    for column in {"shots", "win", "hands_per_game", *CAUSES} & case.keys():
        stderr = result["stderr" if column == "shots" else f"{column}_stderr"]
        assert_within_error(result[column], stderr * widening, case[column])
