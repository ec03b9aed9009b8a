"""Decimals, big blinds, shares of the pot and rake."""

from dataclasses import replace

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import oddslib as ol
from oddslib.table.lines import PlayedLine

DOLLARS, CENTS = ol.Rules(blinds=(0.5, 1)), ol.Rules(blinds=(50, 100))


def test_a_hand_with_decimals_is_answered_as_typed():
    hand = ol.Hand([100, 97.5], DOLLARS, cards=["AsAh", "7d2c"], board="Kh8h3c4d9s")
    assert (hand.pot, hand.to_call, hand.min_raise_to, hand.max_raise_to) == (1.5, 0.5, 2, 97.5)
    with pytest.raises(ol.InputError, match=r"call 0\.5 or raise to 2 up to 97\.5"):
        hand.raise_to(2.505)
    hand.raise_to(2.55)
    assert hand.actions == (("preflop", 1, "raise", 2.55),)
    assert hand.play(["caller"] * 2).stacks == (102.55, 94.95)


class Bets(ol.Strategy):
    def act(self, view):
        wanted, least = 2.25 * view.big_blind, view.min_raise_to
        return min(wanted, view.max_raise_to) if least and least <= wanted else "call"


RESPONDING = {"strategy": "tight", "deals": 5000, "hands": 400}


@pytest.mark.parametrize("limit", ["fixed", "no"])
@pytest.mark.parametrize(
    ("analysis", "asked"),
    [
        *(
            (ol.compare, {"strategies": [Bets, "expert"], "hands": 200, "by": by})
            for by in ("strategy", "pair", "position", "street")
        ),
        (ol.round_robin, {"strategies": ["tight", "loose"], "hands": 200}),
        (ol.tournament, {"strategies": ["tight", "loose"], "games": 20}),
        (ol.train, {"players": 2, "stack": 5, "deals": 2000, "hands": 200}),
        (ol.best_response, {"strategy": "tight", "response": "turn", "hands": 40}),
        *((ol.best_response, RESPONDING | {"by": by}) for by in ("strategy", "street", "action")),
    ],
)
def test_dollars_play_as_cents_do(analysis, asked, limit, tmp_path, monkeypatch):
    found = []
    for name, rules in {"dollars": DOLLARS, "cents": CENTS}.items():
        (tmp_path / name).mkdir()
        monkeypatch.chdir(tmp_path / name)
        found.append(analysis(rules=replace(rules, limit=limit), seed=1, **asked))
    pd.testing.assert_frame_equal(*found)


def test_values_are_in_the_typed_unit():
    asked = {"hand": "AhJh", "strategies": "tight", "trials": 64, "seed": 1}
    line = "raise 2.5bb, call, flop Kh8h7d, check, bet 50%"
    cents = ol.action_values(line=line, rules=CENTS, amounts=[750], **asked)
    dollars = ol.action_values(line=line, rules=DOLLARS, amounts=["3x"], **asked)
    assert dollars["choice"].tolist() == ["fold", "call", "raise 7.5"]
    assert dollars["value"].tolist() == pytest.approx((cents["value"] / 100).tolist())


@pytest.mark.parametrize(
    ("line", "amounts"),
    [
        ("UTG raise 2.5bb, BB call, flop Kh8h3c, check, bet 33%", [5, 3, 4]),
        ("utg raises to $4.50, BB: call 2.5, Kh8h3c, BB check, UTG bet 0.5 pot", [4.5, 2.5, 5]),
        ("CO raise 2.2bb, BTN raise 3x", [4.4, 13.2]),
        ("BTN raise pot, BB raise 1%", [7, 12]),
        ("BTN raise 10000%", [200]),
        ("UTG limps, CO opens 4bb, BTN flats, SB 3-bets to 30, BB 4bet 70", [2, 8, 8, 30, 70]),
        ("CO open 5, BTN re-raise 16, CO shoves", [5, 16, 200]),
        ("BTN open jam", [200]),
        ("BTN raise 5, BB call, Kh8h3c, bet 1/3, raise 2/3 pot", [5, 3, 4, 17]),
    ],
)
def test_every_unit_of_a_size_is_read(line, amounts):
    actions = PlayedLine(line, [200] * 6, ol.Rules()).hand.actions
    assert [amount for *_, amount in actions if amount] == amounts


@pytest.mark.parametrize(
    "line",
    [
        "raise 5.125",
        "raise 101bb",
        "call, check, turn Kh8h3c",
        "call, check, Kh8h3c, bet 3x",
        "CO x",
    ],
)
def test_a_step_that_cannot_be_played_says_what_can(line):
    with pytest.raises(ol.InputError, match=r"cannot be played .*( may | comes next)"):
        PlayedLine(line, [200] * 2, ol.Rules())


@pytest.mark.parametrize(
    "line", ["raise 5; call", "MP raise 5", "raise 1/0", "jamss", "check-raise 9"]
)
def test_a_step_that_cannot_be_read_says_how_to_write_one(line):
    with pytest.raises(ol.InputError, match="Write steps such as"):
        PlayedLine(line, [200] * 2, ol.Rules())


@pytest.mark.parametrize(
    "line",
    [
        "CO 3bet 16",
        "BTN 3-bet jam",
        "CO open 5, BTN 4-bet 40",
        "BTN open 5, BB call, Kh8h3c, reraise 9",
    ],
)
def test_a_reraise_is_not_taken_for_an_earlier_raise(line):
    with pytest.raises(ol.InputError, match="a raise that the line leaves out"):
        PlayedLine(line, [200] * 6, ol.Rules())


@given(
    st.lists(st.integers(1, 400), min_size=2, max_size=6),
    st.sampled_from([0.05, 0.1, 0.29]),
    st.sampled_from([None, 0, 6]),
    st.integers(0, 10**6),
)
def test_rake_is_a_capped_share_of_the_matched_pot_once_there_is_a_flop(stacks, rake, cap, seed):
    raked, free = (
        ol.Hand(stacks, rules, seed=seed).play(["random"] * len(stacks))
        for rules in (ol.Rules(rake=rake, rake_cap=cap), ol.Rules())
    )
    due = round(rake * 100) * sum(free._stepper.won) // 100 * bool(free.board)
    assert sum(stacks) - sum(raked.stacks) == (due if cap is None else min(due, cap))
    assert all(a <= b for a, b in zip(raked.stacks, free.stacks, strict=True))


def test_comparisons_pay_the_rake():
    rules = ol.Rules(blinds=(0.5, 1), rake=0.05)
    won = ol.compare(["caller"] * 2, rules, hands=1000, seed=1)["bb_per_100"]
    assert won.tolist() == pytest.approx([-5, -5])


@pytest.mark.parametrize("rules", [{"rake": 5}, {"rake": -0.1}, {"rake_cap": 3}, {"ante": 0.001}])
def test_a_rake_or_an_amount_in_another_unit_is_refused(rules):
    with pytest.raises(ol.InputError, match=r"rake|two decimals"):
        ol.Rules(**rules)
