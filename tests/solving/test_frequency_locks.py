"""Locks by frequency, where the solver chooses the hands."""

import numpy as np
import pytest
from reference_solving import SlowWalk
from scipy.optimize import minimize_scalar

import oddslib as ol

RANGES = ["AA,KQs,T9s:0.5,65s,87s", "QQ,AKs:0.75,JTs,55,A9s"]
RIVER = {"board": "Ks9h5d3c2s", "pot": 100, "stack": 300, "bets": [0.5], "raises": ["all-in"]}
TURN = RIVER | {"board": "Ks9s5s3s", "bets": {"turn": [], "river": [1]}, "raises": []}


@pytest.mark.parametrize(
    ("spot", "line", "share", "others"),
    [
        (RIVER, "bet 50", 0.6, {}),
        (RIVER | {"rake": 0.1}, "check, bet 50", 0.7, {}),
        (RIVER, "check, bet 50", 0.2, {"": {"check": "AA:0.5,87s:0.5", "bet": "AA:0.5,87s:0.5"}}),
        (TURN, "check, check, Jh, check, bet 100", 0.3, {}),
    ],
)
def test_a_slow_best_response_confirms_the_exploitability(spot, line, share, others):
    solution = ol.solve(RANGES, **spot, locks={line: {"fold": share}} | others, target=0.01)
    rows = solution.strategy(line, by="action")
    assert rows["probability"][0] == pytest.approx(share, abs=5e-4)
    slow, player = SlowWalk.of(solution, RANGES, **spot), int(rows.attrs["to_act"] == "second")
    if others:
        play = slow.play((), 0)
        partly = np.array([hand[0] >> 2 in (12, 6) for hand in slow.hands[0]])
        np.testing.assert_allclose(play["check", 0][partly], 0.5)
        others = {"": partly}

    def bound(price):
        """By duality, the least of these is the best response that keeps to the frequency."""
        prices = {line: price * ((rows["action"] == "fold").to_numpy() - share)}
        return slow.value(player, True, others, prices)

    best = minimize_scalar(bound, bounds=(-500, 500), options={"xatol": 0.02, "maxiter": 30}).fun
    gains = best + slow.value(1 - player, True, others) - slow.value(0) - slow.value(1)
    assert gains / 2 == pytest.approx(solution.exploitability, abs=5e-3)
    assert 0.02 < solution.exploitability <= 1


def test_the_weakest_hands_fold_and_the_other_player_gains():
    free = ol.solve(RANGES, **RIVER, target=1e-3)
    timid = free.lock("bet", "fold=70% of the time", target=1e-3)
    folds = timid.strategy("bet", by="hand").query("action == 'fold'").set_index("hand")
    assert folds["probability"]["JTs"] > 0.9 > 0.05 > folds["probability"]["55"]
    assert timid.value > free.value + 1


@pytest.mark.parametrize(
    ("play", "shares"),
    [
        ({"fold": 0.5, "call": "rest"}, [0.5, 0.5, 0]),
        ("fold=0.2; call=0.3", [0.2, 0.3, 0.5]),
        ({"raise": 1}, [0, 0, 1]),
    ],
)
def test_several_frequencies_hold_and_are_saved(play, shares, tmp_path):
    ol.solve(RANGES, **RIVER, locks={"bet": play}).save(tmp_path / "locked.solution")
    both = ol.load_solution(tmp_path / "locked.solution").lock("", {"bet": 0.4})
    assert both.strategy("bet", by="action")["probability"].tolist() == pytest.approx(
        shares, abs=1e-3
    )
    assert both.strategy(by="action")["probability"][1] == pytest.approx(0.4, abs=1e-3)


@pytest.mark.parametrize(
    ("play", "message"),
    [
        ({"fold": "60%"}, "'60% of the time' or 'top 60%'"),
        ({"fold": 60}, "add up to 60"),
        ({"fold": 0.2, "call": 0.2, "raise": 0.2}, "add up to 0.6"),
        ({"fold": float("nan")}, "add up to nan"),
        ({"fold": 0.5, "call": "QQ"}, "both frequencies and hands"),
        ("fold=0.2; folds=0.3", "twice"),
        ({"free": 0.5}, "no action"),
    ],
)
def test_bad_frequencies_are_refused(play, message):
    with pytest.raises(ol.InputError, match=message):
        ol.solve(RANGES, **RIVER, locks={"bet": play})


def test_a_top_share_and_a_pair_are_still_hands():
    locked = ol.solve(RANGES, **RIVER, locks="bet: call=top 3%; raise=55; fold=rest")
    taken = locked.strategy("bet", by="hand").query("probability == 1").set_index("hand")["action"]
    assert taken[["QQ", "55", "JTs"]].tolist() == ["call", "raise", "fold"]
