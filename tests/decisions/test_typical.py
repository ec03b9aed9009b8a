"""The model of people, and fitting it."""

import runpy
from pathlib import Path

import numpy as np
import pytest

import oddslib as ol
from oddslib._ext.strategies.ranges import ask_range
from oddslib._ext.strategies.typical import Typical, circumstances
from oddslib.decisions.fitting import _bits, fit_typical, plays_by_hand
from oddslib.decisions.networks import Decisions, Play, _Loss, random_fit
from oddslib.histories.batches import Histories
from oddslib.montecarlo.intervals import mean_estimate
from oddslib.montecarlo.options import Run
from oddslib.strategies.buckets import new_assessor
from oddslib.strategies.ranges import carried, dealt_hands
from oddslib.strategies.seating import seat_players
from oddslib.strategies.typical import Fit, read_fit, shipped_fit
from oddslib.table.lines import PlayedLine

ROOT = Path(__file__).parents[2]
REAL_HANDS = ROOT.parent / "shared" / "reference"
FROZEN = ROOT / "tests" / "data" / "format-1.fit"
FLOP = "BTN raise 5, BB call, Kh8d6c, check"


def view_at(line, seat=None, players=6, stack=200, limit="no"):
    table = PlayedLine(line, [stack] * players, ol.Rules(limit=limit))
    table.deciding_seat(seat)
    return table.hand._public


def chart(*spot, strategy="typical", **table):
    return ol.Bot(strategy).range_probabilities(view_at(*spot, **table))


@pytest.mark.parametrize(
    ("line", "seat", "folds"),
    [("", "UTG", 0.82), ("", "CO", 0.7), ("", "BTN", 0.57), ("BTN raise 4.5", "BB", 0.38)],
)
def test_it_folds_about_as_often_as_strong_players(line, seat, folds):
    assert chart(line, seat)["fold"].mean() == pytest.approx(folds, abs=0.05)


@pytest.mark.parametrize(
    ("line", "table"),
    [
        ("", {"players": 9}),
        ("all-in", {"players": 2}),
        (f"{FLOP}, bet 60", {}),
        (FLOP, {"stack": 12}),
    ],
)
def test_it_rules_no_hand_out(line, table):
    chances = chart(line, **table)
    assert (chances > 0).all(axis=None)
    assert chances.sum(axis=1).to_numpy() == pytest.approx(1)


def test_it_carries_over_to_other_depths_and_limits():
    calls = [chart("all-in", players=2, stack=stack)["call"].mean() for stack in (12, 20, 40, 200)]
    assert calls == sorted(calls, reverse=True)
    assert (0.28 < calls[1] < 0.55, calls[3] < 0.06) == (True, True)
    fixed = chart("BTN raise, BB call, Kh8d6c, check, bet", limit="fixed")["fold"].mean()
    assert fixed < chart(f"{FLOP}, bet 4")["fold"].mean() - 0.1


@pytest.mark.parametrize("players", [2, 6])
def test_a_reraise_does_not_turn_to_rags_with_deep_stacks(players):
    def best_hands(stacks):
        table = {"players": players, "stacks": stacks, "by": "range", "trials": 500, "seed": 1}
        held = ol.action_values("7c2d", line="BTN raise 6, BB raise 16", **table)
        return held.query("hand in ['AA', 'KK', 'QQ', 'AKs', 'AKo']")["probability"].sum()

    assert best_hands(300) > 0.8 * best_hands(200)


@pytest.mark.parametrize("stack", [200, 2000, 2_000_000])
def test_it_calls_any_push_with_aces_and_none_with_rags(stack):
    calls = chart("all-in", players=2, stack=stack)["call"]
    assert (calls["AsAh"] > 0.9, calls["7s2h"] < 0.01) == (True, True)


def test_a_wide_opener_defends_wider_against_a_reraise():
    early, late = (chart(f"{seat} raise 5, BB raise 20")["fold"].mean() for seat in ("UTG", "BTN"))
    assert late < early - 0.05


@pytest.mark.parametrize("players", [6, 9])
def test_limpers_seldom_have_the_best_hands(players):
    held = ol.action_values("7s2d", line="call, call", players=players, by="range", seed=1)
    best = held[held["hand"].isin(["AA", "KK", "QQ", "AKs", "AKo"])]
    assert best.groupby("position")["probability"].sum().max() < 0.1


def test_a_limp_and_a_reraise_is_stronger_than_another_reraise():
    limped = chart("UTG call, BTN raise 8, fold, fold, raise 28")
    assert limped["fold"].mean() > chart("BTN raise 8, BB raise 28")["fold"].mean() + 0.03


def test_deep_stacks_go_in_before_the_flop_with_few_hands():
    line = "BTN raise 4, SB raise 16, fold, raise 48, raise 146"
    deep, usual = chart(line, stack=420), chart(line)
    assert deep["fold"]["TsTh"] > 0.6 > usual["fold"]["TsTh"]
    assert deep["fold"]["KsKh"] < 0.1


@pytest.mark.parametrize(("raises", "most_folds"), [([5, 200], 0.91), ([5, 20, 200], 0.75)])
def test_more_hands_call_a_push_in_shrinkage_where_they_run_close(raises, most_folds):
    hand = ol.Hand([200, 200], {"game": "shrinkage"}, seed=1)
    while hand.to_discard is not None:
        hand.discard(hand.view(hand.to_discard).cards[0])
    for amount in raises:
        hand.raise_to(amount)
    (players,), view = seat_players([ol.Bot("typical")] * 2, "shrinkage"), hand._public
    held, weights, _ = carried(players[0], view, view.seat, dealt_hands(5000, (), 1))
    _, (folds, _) = ask_range(players[0][0], view, held)
    assert np.average(folds, weights=weights) < most_folds


def test_folds_grow_smoothly_with_the_price():
    folds = [chart(f"{FLOP}, bet {amount}")["fold"].mean() for amount in range(3, 30)]
    assert (np.diff(folds) > -0.002).all()
    assert np.diff(folds).max() < 0.08


def test_a_bet_far_above_the_pot_is_very_strong():
    spot = {"hand": "3s3d", "players": 2, "by": "class"}
    held = ol.action_values(**spot, line="raise 5, call, Kh8d6c, check, all-in")
    shares = held.set_index("hand_class")["probability"]
    assert shares[["set", "two pair", "overpair", "top pair"]].sum() > 0.75


def test_the_fit_and_the_strategy_are_one_function():
    hand = ol.Hand([200, 200], cards=["Ks9s", None], board="Kh8d6c")
    hand.raise_to(5), hand.call(), hand.call(), hand.raise_to(4)
    chance = ol.Bot("typical").probabilities(hand.view(0))[14]
    hand.raise_to(14)
    play = Play(hand.view(0), 0, tuple(hand._stepper.held(0)))
    last = Decisions._make(
        each[-1:] for each in Decisions.of([play], {"holdem": new_assessor("holdem")})
    )
    first, second = (layer[last.kinds[0]].astype(float) for layer in shipped_fit())
    loss, slopes, _ = _Loss(last)(first, second)
    assert np.exp(-loss) == pytest.approx(chance, rel=0.03)
    first[0, 3] += 1e-5
    assert (_Loss(last)(first, second)[0] - loss) / 1e-5 == pytest.approx(slopes[0, 3], abs=1e-3)


def test_a_users_fit_moves_to_their_game_and_plays_anywhere(tmp_path):
    ol.simulate(["caller"] * 4, hands=60, out=tmp_path / "calls.phhs", seed=1)
    found = fit_typical(tmp_path / "calls.phhs", out=(path := tmp_path / "a,b.fit"), seed=1)
    assert (found["bits"] > found["typical_bits"]).all()
    assert chart("", strategy=path, players=4)["call"].mean() > 0.8
    entries = [ol.load_strategy(path), f"{path},looseness=0.2"]
    assert len(ol.compare(entries, {"game": "shrinkage"}, hands=20, seed=1)) == 2
    river = "call, check, Kh8d6c, check, check, 2s, check, check, 2d"
    assert ol.action_values("Ks9s", path, line=river)["method"][0] == "solved"


def test_the_scores_intervals_cover_on_every_street(tmp_path):
    """Sets of hands are drawn from a pool, whose own score is then the true one."""
    ol.simulate(["typical"] * 3, hands=400, out=tmp_path / "all.phhs", seed=1)
    hands, _ = plays_by_hand(Histories(tmp_path, "raise", None), Run(1, 1, False))
    pool = np.array([_bits(plays, shipped_fit()) for plays in hands])
    drawn = pool[np.random.default_rng(1).integers(len(pool), size=(1000, 100))].sum(axis=1)
    for (count, total, _), sets in zip(pool.sum(axis=0).T, np.moveaxis(drawn, 2, 0), strict=True):
        found = [mean_estimate(*sums, size) for size, *sums in sets]
        assert 0.9 <= np.mean([each.low < total / count < each.high for each in found]) < 0.99


def test_a_fit_of_format_1_plays_as_it_did():
    chances = chart(f"{FLOP}, bet 8", strategy=FROZEN).loc["Ks9s"]
    assert chances[["fold", "call"]].tolist() == pytest.approx([0.0313, 0.9303], abs=1e-3)


def test_bad_fits_and_arguments_are_refused(tmp_path):
    first, second = random_fit(1)
    for bad in (
        Fit(first[:2], second),
        Fit(first * np.nan, second),
        Fit(first.astype(int), second),
    ):
        bad.save(path := tmp_path / "bad.fit")
        with pytest.raises(ol.InputError, match="is damaged"):
            read_fit(path)
        path.unlink()
    with pytest.raises(ValueError, match="out of range"):
        Typical(first, second, new_assessor("holdem"), 2)
    for cards in ([0], [0, 0], [0, 52], [0, 1, 2]):
        with pytest.raises(ValueError, match="card"):
            circumstances(view_at(""), new_assessor("holdem"), cards)


@pytest.mark.skipif(not REAL_HANDS.exists(), reason="the public hands are not in this checkout")
@pytest.mark.parametrize(("folder", "hands"), [("six_max", 500), ("histories/ggpoker", 900)])
def test_the_shipped_fit_reads_real_hands(folder, hands):
    scores = runpy.run_path(str(ROOT / "tools" / "score_typical.py"))["scores"]
    plays, _ = plays_by_hand(Histories(REAL_HANDS / folder, "skip", None), Run(1, 1, False))
    ruled_out, bits, error, at_random = np.mean([*scores(plays[:hands], shipped_fit())], axis=0)
    assert not ruled_out
    assert bits > (1.4 if folder == "six_max" else 0.8)
    assert error < min(0.16, at_random)
