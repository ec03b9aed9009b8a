import copy

import pytest

import oddslib as ol

SHRINKAGE = ol.Rules("shrinkage")


def on_the_flop(own, face_up):
    hand = ol.Hand([50, 50], SHRINKAGE, cards=[own, None], board="Kh8h7d", face_up=face_up, seed=1)
    hand.call()
    hand.call()
    return hand


@pytest.mark.parametrize("own", ["AsKd7h4c2s", "AsKd7h"])
def test_each_seat_throws_the_cards_that_it_was_seen_to(own):
    view = on_the_flop(own, ["2s4c", "9d3h"]).view(0)
    assert (view.cards, set(view.face_up)) == (("As", "Kd", "7h"), {"9d", "3h"})


def test_a_discard_is_hidden_until_all_have_chosen():
    hand = on_the_flop("AsKd7h4c2s", ["2s", "9d3h"])
    assert (hand.to_discard, hand.view(0).face_up) == (0, ("9d",))
    hand = copy.copy(hand)
    hand.discard("4c")
    assert (hand.to_act, set(hand.view(0).face_up)) == (0, {"9d", "3h"})
    assert "threw 9d3h" in repr(hand)


@pytest.mark.parametrize(("face_up", "seen"), [(False, 0), (True, 3), ([None, "AsAdAh"], 3)])
def test_strategies_see_the_discards_only_if_they_are_face_up(face_up, seen):
    hand = ol.Hand([50, 50], SHRINKAGE, face_up=face_up, seed=1).play(["caller", "caller"])
    assert len(hand.view(0).face_up) == seen
    assert isinstance(face_up, bool) or set(hand.view(0).face_up) == {"As", "Ad", "Ah"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rules": None, "face_up": True}, "Only Shrinkage"),
        ({"face_up": "2s3c"}, "discards of 2 seats"),
        ({"face_up": ["2s3s4s5s", None]}, "three cards at most"),
        ({"face_up": ["2s", "2s"]}, "2s is in both"),
        ({"face_up": ["9c", None], "cards": ["AsKd7h4c2s", None]}, "6 cards in seat 0's hand and"),
    ],
)
def test_impossible_discards_are_refused(options, message):
    with pytest.raises(ol.InputError, match=message):
        ol.Hand([50, 50], **{"rules": SHRINKAGE} | options)
