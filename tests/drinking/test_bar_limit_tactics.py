"""Each rule of a Bar Limit player's tactics, and its words."""

import dataclasses

import pytest
from bar import Game, Scripted, caller
from pandas.testing import assert_frame_equal

import oddslib as ol
from oddslib.drinking.playing.advice import advice, in_short
from oddslib.drinking.tactics import Tactics
from oddslib.strategies.styles import STYLES


def assigned(tactics, others=(20, 20, 20), **traits):
    """Seat 0 wins a shot from everyone, drinks one, and is left with 21 if there are four."""
    winner = caller(20, **{"assign_share": 1, "tactics": tactics} | traits)
    return Game([winner, *map(caller, others)])["assigned_shots"][1:]


@pytest.mark.parametrize(
    ("tactics", "shots"),
    [
        (None, [1, 1, 1]),
        ("pick_on=2", [0, 3, 0]),
        ("wait=1", [1, 1, 1]),
        ("wait=2", [0, 0, 0]),
        ("keep=2", [1, 0, 0]),
        ("odd=always", [1, 1, 0]),
        ("keep=3", [0, 0, 0]),
        ("knockout=4,wait=9", [3, 0, 0]),
        ("knockout=5,finish=1,heads_up_share=0", [1, 1, 1]),
    ],
)
def test_assigning(tactics, shots):
    assert assigned(tactics) == shots


def test_with_one_opponent_left_other_rules_apply():
    assert assigned("heads_up_share=0", [20]) == [0]
    assert assigned("finish=2", [20], assign_share=0) == [1]
    assert assigned("finish=3,knockout=1", [20], assign_share=0) == [0]


def test_a_player_keeps_no_more_than_they_can_drink():
    assert assigned("keep=3", tolerance=10) == [1, 1, 1]
    assert [sum(assigned("odd=0", tolerance=each)) for each in (22, 23)] == [3, 2]


def test_the_strongest_opponent_goes_by_stack_and_the_guess():
    assert assigned(None, (9, 30, 20), target="strongest") == [0, 3, 0]
    assert assigned("guess=15", (9, 30, 20), target="strongest") == [0, 2, 1]


def put_in(tactics, stack=20, first=(), own=()):
    """What the button pays, after the first to act has taken the given actions."""
    others = [caller(20), caller(20), caller(20, strategy=Scripted(*first))]
    return Game([*others, caller(stack, strategy=Scripted(*own), tactics=tactics)]).put_in[3]


def test_betting():
    assert (put_in("sit_out=5", 25), put_in("sit_out=5", 24), put_in("sit_out=always", 3)) == (
        0,
        1,
        0,
    )
    assert (put_in("trap=1", own=[2]), put_in(None, own=[2])) == (1, 2)
    assert (put_in("commit=3", own=["fold"]), put_in("commit=4", own=["fold"])) == (1, 0)
    assert (put_in("press=3"), put_in("press=4"), put_in("press=5")) == (7, 6, 1)


def test_gambling_is_playing_like_a_maniac():
    run = {"players": 2, "beers": 1, "games": 50, "seed": 1, "by": "game"}
    assert_frame_equal(
        ol.expected_shots(**run, tactics="gamble=99"), ol.expected_shots(**run, strategy="maniac")
    )


def test_a_carried_pot_brings_a_player_back_in():
    others = [caller(9), caller(9), caller(9, tolerance=1)]
    for play_for, paid in [(7, 1), (8, 0)]:
        folder = caller(9, tactics=f"sit_out=always,play_for={play_for}")
        game = Game([folder, *others], ["2c3d", "AsAh", "QsQh", "JsJh"])
        game.play(["2c3d", "AsAh", "QsQh", "JsJh"])
        assert game.put_in[0] == paid


@pytest.mark.parametrize(
    ("tactics", "way_out"),
    [
        ("stop_at=1", "forced out"),
        ("stop_at=2", "withdrew"),
        ("stop_at=3", "in"),
        ("give_up=0", "forced out"),
        ("give_up=-1", "in"),
        ("need=31", "forced out"),
        ("need=30", "in"),
        ("skip=1", "forced out"),
    ],
)
def test_leaving(tactics, way_out):
    game = Game([caller(20, assign_share=1), caller(21, tolerance=30, tactics=tactics)])
    assert game.exits[1] == way_out


def test_tactics_cannot_tell_anothers_tolerance():
    def first_hands(tolerance):
        tactics = "guess=20,sit_out=3,gamble=-3,knockout=15,keep=-2,give_up=-9"
        table = [ol.Drinker(tactics=tactics, target="strongest"), ol.Drinker(tolerance=tolerance)]
        story = ol.expected_shots(table, beers=4, by="story", seed=3)
        return story.query("hand <= 4")

    assert_frame_equal(first_hands(40), first_hands(None))


def test_text_and_dicts_give_the_same_tactics():
    spelled = ol.Drinker(tactics=" Give-Up = -3 , sit_out=always, guess=none")
    assert spelled == ol.Drinker(tactics={"sit_out": "always", "give_up": -3.0})
    assert spelled.tactics == "sit_out=always,give_up=-3"


@pytest.mark.parametrize(
    ("tactics", "message"),
    [
        ("sitout=3", "Did you mean 'sit_out'"),
        ("keep=1,keep=2", "once"),
        ("skip=2", "skip.*0 to 1"),
        ("wait", "wait"),
        ("pick_on=0", "another player"),
        ("pick_on=5", "0 to 1"),
        (3, "text or a dict"),
    ],
)
def test_bad_tactics_are_refused(tactics, message):
    with pytest.raises(ol.InputError, match=message) as refusal:
        ol.expected_shots(2, tactics=[tactics, None])
    assert refusal.value.argument == "tactics"


@pytest.mark.parametrize("rule", [field.name for field in dataclasses.fields(Tactics)])
def test_every_rule_changes_the_words(rule):
    def words(tactics):
        return advice(ol.Drinker(tolerance=30, tactics=tactics), ["Al", "Bo", "Cy"], True)

    usual = {"sit_out": 9}
    value = {"skip": 0.3, "heads_up_share": 0.3}.get(rule, 2)
    assert words(usual | {rule: value}) != words(usual)


@pytest.mark.parametrize(
    ("play", "words"),
    [
        ({"strategy": "expert"}, "Play sound poker and assign half of your winnings to the others"),
        ({"tactics": "sit_out=always", "assign_share": 0}, "Sit out every hand and keep your"),
        (
            {"strategy": "tight,looseness=0.9", "tactics": "gamble=-5"},
            "Play most starting hands, bet wildly when 5 shots or more behind",
        ),
        ({"tactics": "skip=1"}, "Check or fold the first hand"),
    ],
)
def test_a_play_in_short_gives_its_main_points(play, words):
    assert in_short(ol.Drinker(**play), ["Al", "Bo", "Cy"]).startswith(words)


@pytest.mark.parametrize("style", STYLES)
def test_every_built_in_strategy_can_be_put_into_words(style):
    assert advice(ol.Drinker(strategy=style), ["Al", "Bo"], True)[0].startswith("Betting: ")
