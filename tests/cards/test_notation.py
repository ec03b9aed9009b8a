import numpy as np
import pytest
import reference
from hypothesis import given
from hypothesis import strategies as st

import oddslib as ol
from oddslib.cards.notation import card_text, parse_cards


def test_a_card_is_four_times_its_rank_plus_its_suit():
    assert parse_cards("2c 2d 2h 2s 3c As") == (0, 1, 2, 3, 4, 51)
    assert parse_cards(reference.NAMES) == tuple(range(52))


@pytest.mark.parametrize("rank", ["T", "t", "10"])
@pytest.mark.parametrize("suit", ["cC♣♧", "dD♦♢", "hH♥♡", "sS♠♤"])
def test_every_spelling_of_a_card(rank, suit):
    spellings = [*suit, *(symbol + selector for symbol in suit[2:] for selector in "\ufe0e\ufe0f")]
    assert {parse_cards(rank + each) for each in spellings} == {reference.cards("T" + suit[0])}


@pytest.mark.parametrize(
    "spelling",
    [
        "AsTh2c",
        " As Th\t2c\n",
        "As,Th, 2c",
        "[As Th] [2c]",
        "(As)(10h)(2c)",
        "A♠️10♥️2♣️",
        "['As', 'Th', '2c']",
        ["As", "Th", "2c"],
        ("AsTh", 0),
        np.array([51, 34, 0]),
    ],
    ids=ascii,
)
def test_every_way_to_list_cards(spelling):
    assert parse_cards(spelling) == (51, 34, 0)


def test_every_analysis_reads_the_same_spellings():
    assert ol.evaluate("a♠ k♠ q♠ j♠ 10♠").strength == 7462
    assert ol.equity(["A♠ 10♥", "[qd, qc]"], board="2C 7D 9H", dead="3♧").equals(
        ol.equity(["AsTh", "QdQc"], board="2c7d9h", dead="3c")
    )
    assert ol.discard_values("a♡,10♡,9♣", board="[9H 5H 2C] [JD]", versus="random").equals(
        ol.discard_values("AhTh9c", board="9h5h2cJd", versus="random")
    )


@pytest.mark.parametrize("text", ["1h", "hT", "T", "Tx", "11h", "T h", "AsK", "As;Kd", "\u212ah"])
def test_text_that_is_not_cards_is_quoted_with_a_hint(text):
    with pytest.raises(ol.InputError, match="rank") as caught:
        parse_cards(text)
    assert repr(text) in str(caught.value)


@pytest.mark.parametrize("cards", ["ThTh", "Th 10h", "T♥ As th", ["Th", 34]], ids=ascii)
def test_a_card_twice_in_any_spelling_is_refused(cards):
    with pytest.raises(ol.InputError, match="Th is twice"):
        parse_cards(cards)


@pytest.mark.parametrize("cards", [5, 1.5, b"As", {"As": 1}, [52], [-1], [1.5], [True], [None]])
def test_values_that_are_not_cards_are_refused(cards):
    with pytest.raises(ol.InputError, match="such as"):
        parse_cards(cards)


@given(st.text("AaKT1029chsS♥\ufe0f ,[x", max_size=8) | st.text(max_size=8))
def test_any_text_is_refused_or_read_with_no_card_lost(text):
    try:
        cards = parse_cards(text)
    except ol.InputError:
        return
    assert len(cards) == sum(letter in "cdhsCDHS♣♧♦♢♥♡♠♤" for letter in text)
    assert parse_cards(card_text(cards)) == cards


def test_an_input_error_is_a_value_error():
    assert issubclass(ol.InputError, ValueError)
