"""Equity and its realisation, the table by next card, and means over many flops."""

import re

import numpy as np
import pandas as pd
import pytest

import oddslib as ol
from oddslib.cards.notation import parse_cards
from oddslib.describing.result import Result
from oddslib.solving.findings import action_shares
from oddslib.solving.flop_samples import TEXTURES, sample_flops, texture_of, weighted_mean

RANGES = ["AA,KQs,T9s:0.5,65s", "QQ,AKs:0.75,JTs,55"]
TURN = {"board": "Ks9s5d3d", "pot": 100, "stack": 400, "bets": [0.5], "rake": 0.05, "threads": 1}
FLOPS = {"pot": 10, "stack": 5, "bets": [1], "flops": 4, "seed": 1, "target": 0.05, "threads": 1}


@pytest.fixture(scope="module")
def solved():
    return ol.solve(RANGES, **TURN)


@pytest.mark.parametrize("line", ["", "check, bet, call", "bet, call, Jh, check"])
def test_equity_is_against_the_range_that_is_left(solved, line):
    rows, totals = solved.ranges(line), solved.ranges(line, by="player")
    board, left = rows.attrs["board"], [solved.range(player, line) for player in totals["player"]]
    row = rows.query("player == 'first' and combo == 'KcQc'").iloc[0]
    equity = ol.equity(["KcQc", left[1]], board=board)["equity"][0]
    assert row["equity"] == pytest.approx(equity, abs=1e-3)
    assert row["realisation"] == pytest.approx(row["value"] / equity / rows.attrs["pot"], rel=0.01)
    np.testing.assert_allclose(totals["equity"], ol.equity(left, board=board)["equity"], atol=1e-3)
    hands = solved.ranges(line, by="hand")
    means = (hands["frequency"] * hands["value"]).groupby(hands["player"]).sum()
    np.testing.assert_allclose(means, totals["value"])


def test_the_next_cards_add_up_to_the_position_before_them(solved):
    cards, before = solved.next_cards("bet, call"), solved.ranges("bet, call", by="player")
    weights = cards["frequency"] * cards["probability"]
    means = [weights @ cards[name] for name in ("first_value", "second_value", "first_equity")]
    assert means == pytest.approx([*before["value"], before["equity"][0]], abs=1e-3)
    later = solved.next_cards("bet, call, river, check")
    assert later.attrs["line"] == "bet 50, call, river, check"
    one = solved.strategy("bet, call, Jh, check", by="action")
    assert later.query("card == 'Jh'")["probability"].tolist() == one["probability"].tolist()
    assert {"J♥", "K♠"} <= {text.get_text() for text in ol.plot(later).texts}
    with pytest.raises(ol.InputError, match="No card comes after 'bet 50'"):
        solved.next_cards("bet")


def test_a_solution_gives_its_probabilities_in_a_hand():
    hand = ol.Hand([52, 52], board="Ks9s5d3d2c", seed=1)
    while hand.street != "turn":
        hand.call()
    solution = ol.solve(RANGES, board="9sKs5d3d", pot=4, stack=50)
    hand.raise_to(3)
    rows = solution.strategy("bet").query("combo == 'QhQc'")
    chances = solution.range_probabilities(hand.view(1))
    assert chances.loc["QhQc"].tolist() == pytest.approx(rows["probability"].tolist(), abs=1e-8)
    hand.raise_to(30)
    with pytest.raises(ol.InputError, match="not in this solution"):
        solution.range_probabilities(hand.view(0))


@pytest.mark.parametrize(
    ("flop", "names"),
    [
        ("As3h5d", ["rainbow", "unpaired", "ace high", "straight possible"]),
        ("QsQh9h", ["two-tone", "paired", "king or queen high", "no straight possible"]),
        ("Ts7s5s", ["monotone", "unpaired", "jack or ten high", "no straight possible"]),
    ],
)
def test_textures(flop, names):
    places = texture_of(parse_cards(flop))
    assert [own[place] for own, place in zip(TEXTURES.values(), places, strict=True)] == names


@pytest.mark.parametrize("count", [15, 60])
def test_the_means_over_a_subset_cover_those_over_all_flops(count):
    def means(sample):
        ranks = np.array(sample.flops) >> 2
        values = np.c_[np.sin(ranks.sum(axis=1)) + ranks.max(axis=1) / 4]
        weights = sample.weights * (20 - ranks[:, 0])
        two_tone = np.array([texture_of(flop)[0] == 1 for flop in sample.flops])
        return [weighted_mean(values, weights * own, sample.strata) for own in (1, two_tone)]

    truths = [each.value[0] for each in means(sample_flops(1755, 0, True))]
    found = [means(sample_flops(count, seed, True)) for seed in range(300)]
    for truth, estimates in zip(truths, zip(*found, strict=True), strict=True):
        covered = np.mean([each.low[0] <= truth <= each.high[0] for each in estimates])
        assert 0.92 <= covered <= 0.995


def test_a_mean_is_that_of_its_flops_and_each_is_a_solution():
    flops, mean = (ol.solve_flops(RANGES, **FLOPS, line="check", by=x) for x in ("flop", "action"))
    first = flops.iloc[0]
    spot = {key: FLOPS[key] for key in ("pot", "stack", "bets", "target")}
    alone = ol.solve(RANGES, board=first["flop"], **spot)
    assert first["first_value"] == pytest.approx(alone.value)
    assert first["probability"] == pytest.approx(
        alone.strategy("check", by="action")["probability"][0]
    )
    once = ol.solve_flops(RANGES, **FLOPS, by="flop").drop_duplicates("flop")
    assert mean["first_value"][0] == pytest.approx(once["frequency"] @ once["first_value"])
    for rows in (flops, ol.solve_flops(RANGES, **FLOPS, line="check", by="texture")):
        result = Result.read(rows.query("group == 'suits'") if "group" in rows else rows)
        assert [*action_shares(result).values()] == pytest.approx(mean["probability"].tolist())
    assert mean["probability"].sum() == pytest.approx(1)
    assert (mean["stderr"] > 0).all()
    with pytest.raises(ol.InputError, match="must end on the flop"):
        ol.solve_flops(RANGES, **FLOPS, line="check, check, 2c")


def test_each_flop_shows_its_own_progress(capsys):
    ol.solve_flops(RANGES, **FLOPS)
    assert not capsys.readouterr().err
    ol.solve_flops(RANGES, **FLOPS, progress=True)
    assert "Flop 1 of 4" in capsys.readouterr().err


def test_a_value_that_rounds_to_nothing_has_no_sign(solved):
    cards, ranges = solved.next_cards("bet, call"), solved.ranges(by="player")
    for frame in (cards.assign(first_value=-1e-9), ranges.assign(value=-1e-9)):
        result = Result.read(frame)
        said = " ".join(result.shape.findings(result))
        assert "worth 0.00 chips" in said
        assert "-0" not in said


@pytest.mark.parametrize("pot", [0.11, 30_000])
def test_amounts_can_be_read_at_any_stakes(pot):
    chips = {"pot": pot, "stack": pot, "bets": [1], "threads": 1}
    solution = ol.solve(RANGES, board="Ks9s5d3d", **chips)
    cards, ranges = solution.next_cards("check, check"), solution.ranges(by="player")
    discards = ol.solve_discards(["KsQh5h,As9d9c", "AhJh7s"], board="Kh8h7d2c", **chips)
    texts = [repr(solution), *(text.get_text() for text in ol.plot(cards).texts)]
    for frame in (cards, ranges, discards, ol.solve_flops(RANGES, **FLOPS | chips)):
        result = Result.read(frame)
        texts += [*result.shape.findings(result), *result.shape.notes(result)]
    said = " ".join(texts)
    assert not re.search(r"\de[-+]\d", said)
    for value in (*ranges["value"], cards["first_value"].max()):
        assert f"worth {value:,.2f} chips" in said


def test_a_study_of_flops_gives_the_same_table(tmp_path):
    keys = {key: value for key, value in FLOPS.items() if key != "threads"}
    study = {"analyses": {"a": {"kind": "solve-flops", "ranges": RANGES, "by": "texture", **keys}}}
    table = ol.run_study(study, tmp_path / "out")["a"]
    direct = ol.solve_flops(RANGES, **FLOPS, by="texture")
    pd.testing.assert_series_equal(table["probability"], direct["probability"])
    assert direct.drop_duplicates("texture").groupby("group")["flops"].sum().tolist() == [4] * 4
    assert ol.plot(direct).has_data()
