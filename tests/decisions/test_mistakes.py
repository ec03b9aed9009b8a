"""A player's decisions, ranked by what they gave up."""

import pickle

import numpy as np
import pytest
from pandas.testing import assert_frame_equal

import oddslib as ol
from oddslib.decisions import losses, mistake_findings
from oddslib.decisions.mistakes import mistakes
from oddslib.decisions.recorded import Collector, read_outcomes
from oddslib.decisions.values import Appraisal
from oddslib.describing.result import Result
from oddslib.histories.batches import Histories
from oddslib.histories.filters import Filters
from oddslib.montecarlo.chunks import Chunk
from oddslib.montecarlo.options import Run

TO_RIVER = "p2 cbr 6, p1 cc, d db Kh8h7d, p1 cc, p2 cbr 8, p1 cc, d db 2c, p1 cc, p2 cc, d db 3s"


def written(path, *hands):
    """Each hand has Ann's cards, Bo's cards and the actions."""
    path.write_text(
        "".join(
            f"[{number}]\nvariant = 'NT'\nantes = [0, 0]\nblinds_or_straddles = [1, 2]\n"
            "min_bet = 2\nstarting_stacks = [200, 200]\nplayers = ['Ann', 'Bo']\n"
            f"actions = {[f'd dh p1 {own}', f'd dh p2 {other}', *actions.split(', ')]}\n\n"
            for number, (own, other, actions) in enumerate(hands, 1)
        )
    )
    return path


def judged(path, player="Ann", **arguments):
    return mistakes(path, player, **{"seed": 1, "threads": 1} | arguments)


def collected(path, player):
    collector = Collector(player, Filters(), 99)
    read_outcomes(Histories(path, "raise", None), Run(1, 1, False), collector)
    return collector


@pytest.fixture
def planted(tmp_path):
    return written(
        tmp_path / "planted.phhs",
        ("KsQs", "8s8d", f"{TO_RIVER}, p1 cc, p2 cbr 14, p1 cc, p2 sm 8s8d, p1 sm KsQs"),
        ("7s7c", "AsQd", f"{TO_RIVER}, p1 cc, p2 cbr 20, p1 f"),
        ("6s5s", "AsQd", f"{TO_RIVER}, p1 cc, p2 cbr 28, p1 cc, p2 sm AsQd, p1 sm 6s5s"),
    )


def test_blunders_come_first_and_a_good_call_that_lost_is_no_mistake(planted):
    found = judged(planted, decisions=3)
    assert found["cards"].tolist() == ["7s7c", "6s5s", "KsQs"]
    assert found["played"].tolist() == ["fold", "call", "call"]
    assert (found["verdict"] == "mistake").tolist() == [True, True, False]
    assert found["loss"].to_numpy() == pytest.approx(2 * found["loss_bb"])
    assert found.attrs["covered"] == {"decisions": 3, "of": 18, "hands": 3, "least_pot_bb": 28}
    assert_frame_equal(found, judged(planted, decisions=3, threads=3), check_exact=True)
    summed = judged(planted, decisions=3, by="action").set_index("action")
    assert summed["loss_bb"].sum() == pytest.approx(found["fair_loss_bb"].sum())
    assert summed["mistakes"].to_dict() == {"fold": 1, "call": 1}


def test_a_clear_mistake_is_not_told_with_a_margin_that_reaches_zero(planted):
    found = judged(planted, decisions=1).assign(loss_bb=2.6, ci_low=2.6, ci_high=12.4)
    sentence = next(mistake_findings.worst(Result.read(found)))
    assert "surely gave up 2.6" in sentence
    assert "give or take" not in sentence


def valued(monkeypatch, values, errors=lambda spot, codes: 0 * codes, wilder=None):
    """Give each action the value of a function of the spot and the codes."""

    def appraised(question, codes, *others):
        known = question.spot, np.array(codes, float)
        ways = {"value": values, "tighter": values, "wilder": wilder or values}
        return {
            name: Appraisal.solved(way(*known), errors(*known)) for name, way in ways.items()
        }, []

    monkeypatch.setattr(losses, "appraised", appraised)


def test_the_best_is_a_play_that_people_would_think_of(planted, monkeypatch):
    def extremes_lead(spot, codes):
        is_extreme = np.isin(codes, [spot.terms.least, spot.terms.most])
        return spot.pot * (0.3 * (codes > 0) + 0.02 * is_extreme)

    valued(monkeypatch, extremes_lead)
    bets = judged(planted, decisions="all").query("played == 'check' and street == 'river'")
    assert (bets["best"].str.split().str[1].astype(float) / bets["pot"]).between(0.3, 1.5).all()


def test_a_sure_loss_ranks_above_a_larger_one_that_is_noisy_or_in_doubt(planted, monkeypatch):
    def folding_leads(spot, codes):
        return -1.0 * spot.pot * (codes >= 0)

    valued(
        monkeypatch,
        folding_leads,
        errors=lambda spot, codes: spot.pot * (codes >= 0) * (spot.street == 3),
        wilder=lambda spot, codes: folding_leads(spot, codes) * (spot.street != 1),
    )
    calls = judged(planted, decisions="all").query("played == 'call'")
    verdicts = calls.groupby("street", sort=False)["verdict"].first()
    assert [*verdicts.items()] == [("preflop", "mistake"), ("flop", "depends"), ("river", "close")]
    assert ((calls["loss_bb"] > 0) == (calls["verdict"] == "mistake")).all()
    assert calls["likely_loss_bb"].to_numpy() == pytest.approx(calls["pot"] / 2)


def test_results_never_enter(tmp_path):
    ending = f"{TO_RIVER}, p1 cc, p2 cbr 28, p1 cc, p2 sm -, p1 sm -"
    won, lost = (
        judged(written(tmp_path / "one.phhs", ("9s8s", other, ending)), decisions=2)
        for other in ("AsQd", "KsKd")
    )
    assert_frame_equal(won, lost, check_exact=True)


def test_filters_and_players_choose_the_decisions(planted):
    assert set(judged(planted, None, position="BTN", decisions=2)["player"]) == {"Bo"}
    with pytest.raises(ol.InputError, match="no decision to judge"):
        judged(planted, pot_type="3-bet")
    with pytest.raises(ol.InputError, match="Did you mean 'Ann'"):
        judged(planted, "Anne")


def test_intervals_cover_a_sum_of_zero_where_all_actions_are_equal(planted, monkeypatch):
    def noisy(question, codes, *others):
        values = np.random.default_rng(question.seed).normal(size=len(codes))
        return dict.fromkeys(
            ["value", "tighter", "wilder"], Appraisal.solved(values, 0 * values + 1)
        ), []

    monkeypatch.setattr(losses, "appraised", noisy)
    runs = [
        judged(planted, decisions="all", by="position", seed=seed).iloc[0] for seed in range(60)
    ]
    assert np.mean([run["ci_low"] < 0 < run["ci_high"] for run in runs]) >= 0.9
    assert judged(planted, decisions="all")["likely_loss_bb"].sum() > 2 * runs[0]["stderr"]


def test_the_rake_is_read_from_all_the_hands_at_the_stakes(tmp_path):
    rules = ol.Rules(blinds=(50, 100), rake=0.05, rake_cap=300)
    ol.simulate(["loose", "maniac"], rules, hands=60, out=(path := tmp_path / "a.phhs"), seed=1)
    (stakes,) = {each.spot.setup.stakes for each in collected(path, "loose").decisions()}
    assert (stakes.rake, stakes.rake_cap) == (pytest.approx(0.05, abs=0.002), 300)


def test_a_discard_is_judged_and_its_work_can_be_sent_away(tmp_path):
    rules, path = ol.Rules("shrinkage", "fixed"), tmp_path / "a.phh"
    hand = ol.Hand([50, 50], rules, cards=["AsAdKh9c2s", "QsJd8c5h3d"], seed=1)
    hand.discard("As"), hand.discard("3d"), hand.fold()
    ol.write_phh(hand, path)
    (decision,) = [each for each in collected(path, None).decisions() if each.position == "BB"]
    kernel = pickle.loads(pickle.dumps(losses.LossKernel(decision.spot, decision.played)))
    found = losses.Loss(*Chunk(kernel, 0, 1, 1).run())
    assert decision.spot.cards[decision.played] == 51
    assert losses.VERDICTS[int(found.verdict)] == "mistake"


@pytest.mark.parametrize("player", ["p1", "p2"])
def test_chips_that_cannot_be_matched_make_no_pot_large(player, tmp_path):
    hands = [ol.Hand(stacks, seed=1) for stacks in ([10, 2000], [100, 100])]
    for hand in hands:
        hand.raise_to(hand.max_raise_to)
        hand.fold()
    ol.write_phh(hands, tmp_path / "a.phhs")
    found = ol.mistakes(tmp_path, player, decisions=1, seed=1, threads=1)
    assert found["hand_id"].tolist() == ["a.phhs#2"]
