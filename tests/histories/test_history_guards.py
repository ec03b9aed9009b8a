"""The native readers and the playback check their own input."""

import random

import pytest
from site_hands import ALL_IN, BOARD, SEATS, hand

import oddslib as ol
from oddslib._ext.histories.playback import Playback
from oddslib._ext.histories.scanning import hundredths
from oddslib._ext.histories.site_table import SiteTable
from oddslib._ext.table.stepper import VERBS
from oddslib.engine.rules import setup_for
from oddslib.histories.site_headers import Header

SETUP = setup_for(ol.Rules(), 3)
TEXT = hand(
    f"{ALL_IN}\n{BOARD}\n*** SECOND RIVER *** [2c 7h 9d 3s] [4h]\nAda collected $9 from main pot",
    "$9 Main pot $5. Side pot-1 $3. | Rake $1",
    results="Seat 1: Ada (button) showed [As Ad] and won ($9)",
)


def table(text):
    return SiteTable(text, 1, Header("no", 50, 100, 0, "USD", True))


@pytest.mark.parametrize(
    ("stacks", "added", "steps"),
    [
        ([9, 9], 0, []),
        ([9, 9, 0], 0, []),
        ([9, 9, 9], -1, []),
        ([9, 9, 9], 0, None),
        *(
            ([9] * 3, 0, [step])
            for step in (None, (), (0, 3, 0), (0, -1, 0), (8, 0, 0), (2, 2, -5))
        ),
    ],
)
def test_a_playback_refuses_bad_arguments(stacks, added, steps):
    with pytest.raises((ValueError, TypeError, IndexError)):
        Playback(SETUP, stacks, added, steps, True)


@pytest.mark.parametrize(
    ("holes", "boards"),
    [
        ([(0, 1)] * 3, []),
        ([(0, 1)] * 3, [(4, 5, 6, 7, 8)]),
        ([(0, 1)], [(4, 5, 6, 7, 8)]),
        ([(0, 52), (), ()], [(4, 5, 6, 7, 8)]),
        ([(), (), ()], [(4, 5, 6, 7, 8, 9)]),
    ],
)
def test_winnings_refuse_bad_cards(holes, boards):
    with pytest.raises((ValueError, IndexError)):
        Playback(SETUP, [9] * 3, 0, [], True).winnings(holes, boards, 0)


@pytest.mark.parametrize("lenient", [False, True])
def test_any_steps_keep_the_chips(lenient):
    rng = random.Random(1)
    for _ in range(300):
        steps, stacks = (
            [(VERBS.index("hole"), seat, 2) for seat in range(3)] * (not lenient),
            [9, 1, 5],
        )
        for _ in range(40):
            step = rng.randrange(len(VERBS)), rng.randrange(3), rng.choice([1, 3, 4, 9, 10**14])
            if Playback(SETUP, stacks, 2, [*steps, step], lenient).refused < 0:
                steps.append(step)
        played = Playback(SETUP, stacks, 2, steps, lenient)
        assert all(0 <= paid <= stack for paid, stack in zip(played.put_in, stacks, strict=True))
        assert sum(played.winnings([()] * 3, [()], 0)) == sum(played.put_in) + 2


def test_amounts():
    good = {"$0.5": 50, "1,250": 125_000, "€1,00,000.05": 10_000_005, "C$7": 700}
    assert {text: hundredths(text) for text in good} == good
    for text in ("", "$", "-1", "1,5", "1,25", "1.", "1.234", "1234,567", "9" * 13, "1x", "\ud800"):
        with pytest.raises(ol.InputError, match="not an amount"):
            hundredths(text)


def test_text_cut_anywhere_is_read_or_refused():
    read = 0
    for at in range(len(TEXT)):
        for text in (
            TEXT[:at],
            TEXT[:at] + TEXT[TEXT.find("\n", at) :],
            TEXT[:at] + TEXT[at + 1 :],
        ):
            try:
                read += len(table(text).record.players) > 1
            except ol.InputError:
                continue
    assert 0 < read < 3 * len(TEXT)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (hand(seats="\n".join(f"Seat {n}: P{n} ($1 in chips)" for n in range(21))), "many seats"),
        (hand(seats=f"{SEATS}\nSeat 9: Bo ($1 in chips)"), "Two seats"),
        (hand("Ada: checks\n" * 401), "limited to 400"),
        (hand("x" * 100_000), "limit of 100,000"),
        (hand("Ada: bets $99999999999"), "over the limit"),
        (hand("*** THIRD RIVER *** [As]"), "out of order"),
        (hand("*** FLOP *** [As Ks Qs Js Ts 9s]"), "up to 5 cards"),
        (hand("Ada: shows [As Ks Qs]"), "up to 2 cards"),
    ],
    ids=lambda value: value[-14:],
)
def test_the_limits_of_a_hand(text, words):
    with pytest.raises(ol.InputError, match=words):
        table(text)
