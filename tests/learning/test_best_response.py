import numpy as np
import pytest
from expected import assert_within_error
from exploiters import Folder

import oddslib as ol
from oddslib.describing.findings import findings_of
from oddslib.describing.result import Result

FIXED = ol.Rules(limit="fixed")
QUICK = {"deals": 20_000, "hands": 20_000, "seed": 1}


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_it_comes_near_the_published_figure_against_a_caller():
    row = ol.best_response("caller", FIXED, deals=100_000, hands=100_000, seed=1).iloc[0]
    assert row["bound"] == "lower"
    assert 105 < row["ci_low"] < 116.35


@pytest.mark.parametrize(("players", "blinds_won"), [(2, 75), (3, 100)])
def test_it_takes_the_blinds_from_a_python_class_that_folds(players, blinds_won):
    row = ol.best_response(Folder, FIXED, players=players, deals=60_000, hands=3000, seed=1).iloc[0]
    assert row["bb_per_100"] == pytest.approx(blinds_won, abs=1.5)


def test_the_saved_response_wins_as_much_on_other_hands():
    found = ol.best_response("tight", out="counter.strategy", deals=200_000, hands=50_000, seed=1)
    again = ol.compare(["counter.strategy", "tight"], hands=50_000, seed=2)
    error = np.hypot(found["stderr"][0], again["stderr"][0])
    assert found["ci_low"][0] > 20
    assert_within_error(found["bb_per_100"][0], error, again["bb_per_100"][0])


@pytest.mark.parametrize(("game", "players"), [("holdem", 2), ("shrinkage", 3)])
def test_every_breakdown_adds_up_to_the_whole(game, players):
    options = QUICK | {"rules": ol.Rules(game, "fixed"), "players": players, "hands": 6000}
    whole = ol.best_response("loose", **options)
    parts = [ol.best_response("loose", by=by, **options) for by in ("street", "position", "action")]
    for column in ("bb_per_100", "leak"):
        assert [part[column].sum() for part in parts] == pytest.approx([parts[0][column].sum()] * 3)
    error = np.hypot(whole["stderr"][0], np.linalg.norm(parts[0]["stderr"]))
    assert_within_error(parts[0]["bb_per_100"].sum(), error, whole["bb_per_100"][0])
    assert parts[0]["street"].tolist() == ["preflop", "flop", "turn", "river"]
    assert len(parts[1]) == players


class FoldsTheTurn(ol.Strategy):
    def act(self, view):
        return "fold" if view.to_call and view.street == "turn" else EXPERT.act(view)


EXPERT = ol.Bot("expert")


def test_a_planted_leak_is_the_largest_found():
    rows = ol.best_response(FoldsTheTurn, FIXED, by="action", deals=3000, hands=1500, seed=1)
    worst = rows.loc[rows["leak"].idxmax()]
    assert (worst["street"], worst["action"]) == ("turn", "fold")
    assert worst["frequency"] > 1.5 * worst["expert_frequency"]


@pytest.mark.parametrize(("game", "players"), [("holdem", 2), ("shrinkage", 3)])
def test_the_model_itself_has_no_leak(game, players):
    rows = ol.best_response("expert", {"game": game}, players=players, by="action", **QUICK)
    assert not rows["leak"].any()
    assert rows["frequency"].equals(rows["expert_frequency"])
    assert findings_of(Result.read(rows)) == ["“expert” shows no clear leak in this sample."]


def test_a_precision_is_for_the_leaks_too():
    rows = ol.best_response("tight", FIXED, by="action", deals=5000, precision=0.5, seed=1)
    assert rows[["stderr", "leak_stderr"]].max(axis=None) <= 0.5


def test_bad_discards_are_a_leak_and_skilled_ones_are_none():
    options = {"rules": ol.Rules("shrinkage", "fixed"), "by": "action", **QUICK, "hands": 4000}
    bad, good = (
        ol.best_response(f"caller,discards={way}", **options).query("action == 'discard'")
        for way in ("random", "skilled")
    )
    assert (bad["leak"] > 3 * bad["leak_stderr"]).all()
    assert_within_error(good["leak"], good["leak_stderr"], 0)


@pytest.mark.parametrize("by", ["strategy", "street"])
def test_a_seed_gives_one_answer_on_any_threads(by):
    one, three = (ol.best_response("tight", by=by, threads=n, **QUICK) for n in (1, 3))
    assert one.equals(three)


def test_the_intervals_of_a_response_cover_a_longer_scoring():
    hits = []
    for seed in range(8):
        for by in ("strategy", "street"):
            short, long = (
                ol.best_response("loose", FIXED, by=by, deals=500, hands=hands, seed=seed)
                for hands in (400, 20_000)
            )
            hits += [*long["bb_per_100"].between(short["ci_low"], short["ci_high"])]
            if by == "street":
                hits += [*(abs(long["leak"] - short["leak"]) <= 1.96 * short["leak_stderr"])]
    assert np.mean(hits) >= 0.9


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"bound": "upper"}, "fixed-limit hold'em only"),
        ({"bound": "upper", "rules": FIXED, "players": 3}, "two players"),
        ({"bound": "upper", "rules": FIXED, "by": "street"}, "by does not apply to the upper"),
        ({"flops": 10}, "flops does not apply to the lower"),
        ({"bound": "middle"}, "lower"),
        ({"out": "README.md"}, "end in .strategy"),
        ({"hands": 10, "precision": 1}, "not both"),
    ],
)
def test_bad_input_is_refused(options, message):
    with pytest.raises(ol.InputError, match=message):
        ol.best_response("tight", **options)
