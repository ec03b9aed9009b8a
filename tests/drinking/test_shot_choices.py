"""Bar Limit from the middle of a game, and the choices at the end of a hand."""

from dataclasses import replace

import numpy as np
import pytest
from bar import caller, read_setup
from exact_bar_limit import solved
from expected import assert_within_error
from pandas.testing import assert_frame_equal

import oddslib as ol
from oddslib._ext.drinking.bar_state import ALCOHOL_PER_SHOT
from oddslib.drinking.playing.trials import PlayTrial
from oddslib.montecarlo.chunks import Chunk

THEIR_LIMITS = range(4, 19)
PAIR = [
    caller(11, drunk=5, tolerance=15, assign_share=0.5),
    caller(9, drunk=7, tolerance=THEIR_LIMITS, assign_share=1),
]
BEFORE_HAND, ASSIGNING = solved(THEIR_LIMITS, their_share=1, own_share=0.5)
TABLE = {"stack": [20, 45, 12], "drunk": [25, 28, 15], "strategy": "tight"}


def exact_after_giving(shots, button):
    return np.array([ASSIGNING(n, button == 1, 11, 9, 10, 7, 7) for n in shots])


@pytest.mark.parametrize("button", [0, 1])
def test_every_amount_to_give_agrees_with_dynamic_programming(button):
    found = ol.shot_choices(PAIR, won=6, button=button, games=20_000, seed=1)
    exact = exact_after_giving(found["assigned"], button)
    assert sorted(found["assigned"]) == [*range(7)]
    assert_within_error(found["win"], found["stderr"], exact)
    kept = exact_after_giving([0], button)
    assert_within_error(found["gain"], found["gain_stderr"], exact - kept)
    assert found["could_be_best"][exact.argmax()]
    assert not found["could_be_best"][exact.argmin()]
    assert exact[0] > exact.max() - 0.01


@pytest.mark.parametrize("button", [0, 1])
def test_accepting_agrees_with_dynamic_programming(button):
    found = ol.shot_choices(PAIR, offered=3, giver=1, button=button, games=20_000, seed=1)
    assert found["choice"].tolist() == ["accept", "decline"]
    exact = ASSIGNING(0, button == 1, 11, 6, 7, 7, 7)
    assert_within_error(found["win"], found["stderr"], [exact, 0])
    assert 3 < found["shots"][0] <= 10
    assert found["shots"][1] == 0


def test_a_game_from_a_state_agrees_with_dynamic_programming():
    found = ol.expected_shots(PAIR, button=1, games=20_000, seed=1)
    # One of the twelve limits that are still possible has been reached already.
    exact = 1 / 12 + 11 / 12 * BEFORE_HAND(True, 11, 9, 10, 7)
    assert_within_error(found["win"], found["win_stderr"], [exact, 1 - exact])
    assert (found[["win", "dry", "forced_out", "withdrew"]].sum(axis=1).round(9) == 1).all()


def test_the_intervals_cover_the_first_choice():
    runs = [ol.shot_choices(PAIR, won=6, button=0, games=100, seed=n).iloc[0] for n in range(150)]
    truth = exact_after_giving([run["assigned"] for run in runs], 0)
    win, low, high = np.array([run[["win", "ci_low", "ci_high"]] for run in runs], float).T
    assert ((low <= truth) & (truth <= high)).mean() >= 0.91
    # Had the same games chosen it and scored it, this would be several errors too high.
    assert_within_error((win - truth).mean(), (win - truth).std() / len(runs) ** 0.5, 0)


def test_what_was_drunk_rules_out_lower_limits():
    table = [caller(30, drunk=14, tolerance={10: 5, 14: 1, 20: 3}), caller(30)]
    rows = ol.expected_shots(table, by="game", games=2000, seed=1)[::2]
    assert set(rows["tolerance"]) == {14, 20}
    assert_within_error((rows["tolerance"] == 14).mean(), (3 / 16 / 2000) ** 0.5, 0.25)
    assert (rows["drunk_before"] + rows["shots"] <= rows["tolerance"]).all()


@pytest.mark.parametrize("seed", range(12))
def test_beer_is_conserved_and_no_limit_is_passed_from_any_state(seed):
    rng = np.random.default_rng(seed)
    seats, carried = rng.integers(2, 11), int(rng.integers(20))
    stacks, drunk, abv = rng.integers(2, 40, seats), rng.integers(0, 20, seats), rng.random(seats)
    state = {"stack": stacks, "drunk": drunk, "carried": carried, "button": rng.integers(seats)}
    setup = read_setup(**state, abv=abv, tolerance="19-24", strategy="random", limit="pot")
    brought = stacks @ abv / abv.max() * (1 + carried / stacks.sum())
    for offer in (None, [0, *rng.multinomial(stacks[0] - 1, np.ones(seats - 1) / (seats - 1))]):
        started = replace(setup, first_offer=offer and (0, offer, False))
        games = setup.by_field(started.play(Chunk(None, 0, 50, seed)))
        assert ((games["shots"] + games["stack"]).sum(axis=0) == stacks.sum() + carried).all()
        alcohol = (games["alcohol_drunk"] + games["alcohol_held"]).sum(axis=0) / ALCOHOL_PER_SHOT
        np.testing.assert_allclose(alcohol, brought, rtol=1e-4)
        assert (games["win"].sum(axis=0) == 1).all()
        assert (games["shots"] + drunk[:, None] <= games["tolerance"]).all()


def test_the_first_hand_has_the_given_button_and_carried_shots():
    table = [caller(9, name=name, drunk=4) for name in ("Al", "Bo", "Cy")]
    first = ol.expected_shots(table, button="Bo", carried=7, by="story", seed=1).query("hand == 1")
    assert first["player"].tolist() == ["Cy", "Al", "Bo"]
    assert first["won"].sum() == 3 + 7
    assert first["drunk"].min() == 5


def test_earlier_drinks_count_towards_the_threshold():
    table = [caller(5, drunk=48), caller(5)]
    assert ol.expected_shots(table, games=50, seed=1)["over_threshold"].tolist() == [1, 0]
    trial = PlayTrial([read_setup(table)], [0])
    assert trial.outcomes(Chunk(None, 0, 50, 1))["over"].all()


@pytest.mark.parametrize("by", ["player", "shots", "hand", "host", "game"])
def test_a_game_may_be_over_before_a_hand_is_dealt(by):
    table = [caller(9, drunk=5, tolerance=5), caller(9)]
    found = ol.expected_shots(table, by=by, games=10, seed=1)
    assert len(found)
    if by in ("player", "hand"):
        assert found["withdrew"].tolist() == [1, 0]


def test_the_plain_choices_are_listed_and_a_knockout_is_found():
    table = [caller(20), caller(40, name="Bo", drunk=20, tolerance=24), caller(9, name="Cy")]
    found = ol.shot_choices(table, won=8, games=1000, seed=1)
    assert {"keep everything", "give 8 to Bo", "give 8 to Cy"} <= set(found["choice"])
    assert found.attrs["offers"][0][1] > 4
    assert found["gain"][0] > 0.3


def test_a_winner_keeps_one_shot():
    found = ol.shot_choices([caller(3), caller(9)], won=3, games=10, seed=1)
    assert sorted(found["assigned"]) == [0, 1, 2]
    alone = ol.shot_choices([caller(1), caller(9)], won=1, games=10, seed=1)
    assert alone["choice"].tolist() == ["keep everything"]


def test_shots_that_would_pass_ones_limit_can_only_be_declined():
    assert ol.shot_choices([PAIR[0], caller(30)], offered=11)["choice"].tolist() == ["decline"]


def test_accepting_overrules_ones_usual_habit_of_declining():
    table = [caller(9, tactics="stop_at=2"), caller(9)]
    assert ol.shot_choices(table, offered=4, games=10, seed=1)["shots"].tolist() == [4, 0]


@pytest.mark.parametrize(
    "asked", [{"won": 8, "games": 900}, {"offered": 6, "giver": 1, "games": 900}]
)
def test_any_number_of_threads_gives_the_same_answer(asked):
    one, three = (ol.shot_choices(**TABLE, **asked, seed=1, threads=n) for n in (1, 3))
    assert_frame_equal(one, three, check_exact=True)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"won": 21}, "won is 21, but player 1 has a stack of 20"),
        ({"won": 0}, "won.*not 0"),
        ({}, "either"),
        ({"won": 2, "offered": 2}, "either"),
        ({"won": 2, "giver": 1}, "goes with offered"),
        ({"offered": 2}, "with giver"),
        ({"offered": 2, "giver": 0}, "another player"),
        ({"offered": 12, "giver": 2}, "must keep one"),
        ({"won": 2, "seat": "Zed"}, "'player 3', not 'Zed'"),
        ({"won": 2, "tolerance": 26}, "player 2 cannot have drunk 28 shots with a limit of 26"),
        ({"won": 2, "tolerance": "1-2 drinks"}, "player 1 cannot have drunk 25 shots"),
        ({"won": 2, "drunk": -1}, "drunk.*not -1"),
        ({"won": 2, "button": 3}, "button.*0 to 2"),
        ({"won": 2, "carried": 1.5}, "carried.*not 1.5"),
    ],
)
def test_an_impossible_state_is_refused(options, message):
    with pytest.raises(ol.InputError, match=message):
        ol.shot_choices(**TABLE | options)
