from math import comb

import numpy as np
import pytest
from expected import assert_within_error
from hypothesis import given, settings
from hypothesis import strategies as st

import oddslib as ol
from oddslib._ext.cards.subsets import card_sets
from oddslib.cards.notation import card_text
from oddslib.cards.omaha_order import TABLE, starting_hand_names
from oddslib.cards.omaha_ranges import read_omaha_range, weight_levels

CARDS = card_sets(4)[0]
RANKS = np.stack([(rank == CARDS // 4).sum(axis=1) for rank in range(13)], axis=1)
SUITS = np.stack([(suit == CARDS % 4).sum(axis=1) for suit in range(4)], axis=1)
TOP, GAPS = CARDS[:, 3] // 4, np.diff(CARDS // 4)
ACES, KINGS = RANKS[:, 12] >= 2, RANKS[:, 11] >= 2
DOUBLE_SUITED, RUNDOWN = (SUITS == 2).sum(axis=1) == 2, (GAPS == 1).all(axis=1)
SUITED_ACE = ((CARDS >= 48) & (np.take_along_axis(SUITS, CARDS % 4, 1) >= 2)).any(axis=1)


def weights(text, size=4, hi_lo=False):
    levels, values = weight_levels(read_omaha_range(text), size, hi_lo)
    return np.ones(comb(52, size)) if levels is None else np.array([0, *values])[levels]


SPELLINGS = {
    "AA**|AA|aa|*A*A": ACES,
    "AAKKds|AAKK ds|AAKK$ds|AAKK double-suited|AAKK:xxyy|AxAyKxKy|(AK)(AK)": (
        ACES & KINGS & DOUBLE_SUITED
    ),
    "AA**ds|AAxxds|AxAyxy|double suited AA|AA & $ds": ACES & DOUBLE_SUITED,
    "AA!$ds|AA!xxyy": ACES & ~DOUBLE_SUITED,
    "AA,KK|AA-KK|KK+|KK**+|(AA; KK)|AA\r\nKK,": ACES | KINGS,
    "AA,KK:xxyy": ACES | (KINGS & DOUBLE_SUITED),
    "(AA,KK):xxyy": (ACES | KINGS) & DOUBLE_SUITED,
    "AA!AAA|AA$nt": RANKS[:, 12] == 2,
    "rundowns|$0g|AKQJ-|5432+|AKQJ-5432": RUNDOWN,
    "JT98-|J1098-5432": RUNDOWN & (TOP <= 9),
    "JT98ds+|JT98+ds|AKQJds-JT98ds": RUNDOWN & (TOP >= 9) & DOUBLE_SUITED,
    "$1g": (np.sort(GAPS) == [1, 1, 2]).all(axis=1),
    "$2g": (np.sort(GAPS) == [1, 1, 3]).all(axis=1),
    "Axx|suited ace|AxX*": SUITED_ACE,
    "$ss|xxyz|single-suited": np.count_nonzero(SUITS, axis=1) == 3,
    "rainbow|wxyz|****r": (SUITS == 1).all(axis=1),
    "RROO|$tp": (RANKS == 2).sum(axis=1) == 2,
    "RRON|$op": np.count_nonzero(RANKS, axis=1) == 3,
    "!RR|$np": RANKS.max(axis=1) == 1,
    "AARR": (RANKS[:, 12] == 2) & ((RANKS == 2).sum(axis=1) == 2),
    "$B$B$B$B|[A-J][J+][A,K,Q,J]$B": CARDS[:, 0] // 4 >= 9,
    "$W$W$W": RANKS[:, [0, 1, 2, 3, 12]].sum(axis=1) >= 3,
    "Ass|A♠s**": (CARDS[:, 3] == 51) & (SUITS[:, 3] >= 2),
    "random|any|*|****|100%": np.ones(len(CARDS)),
    "AA,KK:0.5|AA, KK@50|KK@50%,AA": np.maximum(ACES, KINGS / 2),
    "(AA,KK)@25": (ACES | KINGS) / 4,
}


@pytest.mark.parametrize("texts", SPELLINGS)
def test_patterns_pick_the_hands_that_they_describe(texts):
    for text in texts.split("|"):
        assert (weights(text) == SPELLINGS[texts]).all(), text


def test_patterns_fit_larger_hands():
    cards = card_sets(5)[0]
    suited_ace = sum((cards[:, :4] % 4 == cards[:, 4:] % 4).T) * (cards[:, 4] >= 48) > 0
    one_ace = cards[:, 3] < 48
    assert (weights("Axx!AA", 5) == suited_ace & one_ace).all()
    assert weights("AA", 6).sum() == sum(comb(4, n) * comb(48, 6 - n) for n in (2, 3, 4))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("AAxx", r"Write 'AA\*\*'"),
        ("AAds", r"'AA\$ds' for double-suited"),
        ("AKss", "could name suits"),
        ("AKs", "hold'em hand"),
        ("(AKQJ)", "not a whole hand"),
        ("KT+", "which cards move"),
        ("AKQJ-T98", "two ends of one form"),
        ("AA:50%", "'@50%' for a weight, or '&50%'"),
        ("AA:75", "could be a weight or two ranks"),
        ("AA:50", "unclear or too large"),
        ("AA@0.5", "unclear or too large"),
        ("AA:0,5", "one number or two terms"),
        ("RR,AA@50", "larger weight"),
        ("(AA:0.5,KK)", "weight in parentheses"),
        ("AA KK", "Put ','"),
        ("AA:", "lacks a pattern at its end"),
        ("(AA,KK", "unclosed"),
        ("(" * 2000 + "AA,KK", "deep"),
        ("AsAs**", "No hand fits"),
        ("AA!RR", "No hand of 4 cards"),
        ("AAKKQQJ", "has 7 cards"),
        ("[AKQ]", "needs a list"),
        ("120%", "up to 100%"),
        ("aces", "not a hand or a pattern"),
        (" ,", "empty"),
    ],
    ids=lambda text: text[:20],
)
def test_unclear_text_is_refused_with_advice(text, message):
    with pytest.raises(ol.InputError, match=message):
        weights(text)


@settings(max_examples=200)
@given(st.text("AK20*xsRd$[](),:!&@%.-+ {}", max_size=9))
def test_any_text_is_read_or_refused(text):
    try:
        result = ol.equity(["7c7d8c9h", text], game="omaha", trials=10, seed=1, threads=1)
    except ol.InputError as error:
        assert str(error).endswith((".", "?"))  # noqa: PT017
    else:
        assert result["equity"].sum() == pytest.approx(1)


@pytest.mark.parametrize(("hi_lo", "best"), [(False, "AAKKds"), (True, "AA23ds")])
def test_the_top_percent(hi_lo, best):
    assert weights("15%", hi_lo=hi_lo).mean() == pytest.approx(0.15, abs=1e-4)
    assert (weights("5%-15%", hi_lo=hi_lo) == weights("15%!5%", hi_lo=hi_lo)).all()
    assert (weights("0.1%", hi_lo=hi_lo) >= weights(best)).all()
    assert weights("0.00001%", hi_lo=hi_lo).any()
    assert card_text(CARDS[weights("99.9%-100%", hi_lo=hi_lo).argmax()]).count("A") == 0


def test_the_order_is_that_of_equity_against_three_random_hands():
    rows = [line.split() for line in TABLE.read_text().splitlines()[1:]]
    assert [row[0] for row in rows] == starting_hand_names()
    for hand, *stored in rows[::1500]:
        for game, equity in zip(("omaha", "omaha-hi-lo"), stored, strict=True):
            found = ol.equity([hand, *["random"] * 3], game=game, trials=200_000, seed=2).iloc[0]
            assert_within_error(found["equity"], 1.1 * found["stderr"], float(equity))
