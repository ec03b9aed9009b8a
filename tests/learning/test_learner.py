"""Self-play, on games that are small enough to solve exactly."""

from pathlib import Path

import pytest
from expected import cases

import oddslib as ol
from oddslib.analysis.declaration import ANALYSES
from oddslib.learning import self_play
from oddslib.montecarlo.checkpoints import CheckpointFile

FIXED = ol.Rules(limit="fixed")
QUICK = {"players": 3, "stack": [4, 30], "deals": 6000, "hands": 30}


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_it_comes_near_an_equilibrium_of_a_short_game_by_the_exact_best_response():
    ol.train(FIXED, players=2, stack=3, deals=1_000_000, hands=2, out="short.strategy", seed=1)
    own, preset = (
        ol.best_response(name, FIXED, stack=3, bound="upper", flops=4, seed=1)["held_out"][0]
        for name in ("short.strategy", "tight")
    )
    assert own < 6 < preset / 3


def test_rake_makes_it_defend_less_and_antes_more():
    def folds(**changes):
        rules = ol.Rules(blinds=(50, 100), **changes)
        ol.train(rules, players=3, stack=30, deals=200_000, hands=3, out="own.strategy", seed=1)
        asked = {"strategy": "own.strategy", "seat": "BB", "stacks": [3000] * 3, "rules": rules}
        chart = ol.strategy_chart("BTN raise 200", **asked, by="action").set_index("action")
        Path("own.strategy").unlink()
        return chart["probability"]["fold"]

    assert folds(ante=25) + 0.05 < folds() < folds(rake=0.15) - 0.05


def test_it_calls_an_all_in_blind_with_just_the_hands_that_have_the_odds():
    rules = ol.Rules(blinds=(1, 20))
    ol.train(rules, players=2, stack=1, deals=300_000, hands=2, out="call.strategy", seed=1)
    bot, checked = ol.load_strategy("call.strategy"), 0
    for row in cases("starting_hands"):
        equity = (row["win"] + row["tie"] / 2) / (row["win"] + row["lose"] + row["tie"])
        if abs(equity - 19 / 40) > 0.035:
            cards = f"{row['hand'][0]}s{row['hand'][1]}{'s' if row['hand'][-1] == 's' else 'h'}"
            view = ol.Hand([20, 20], rules, cards=[None, cards]).view(1)
            assert (bot.probabilities(view).get("call", 0) > 0.5) == (equity > 19 / 40), cards
            checked += 1
    assert checked > 110


@pytest.mark.parametrize("game", ["holdem", "shrinkage"])
def test_a_seed_gives_the_same_file_on_any_threads(game, tmp_path):
    tables = [
        ol.train({"game": game}, **QUICK, out=f"{n}.strategy", threads=n, seed=4) for n in (1, 3)
    ]
    assert (tmp_path / "1.strategy").read_bytes() == (tmp_path / "3.strategy").read_bytes()
    assert tables[0].equals(tables[1])


class StoppingFile(CheckpointFile):
    def offer(self, name, state):
        self.save({name: state})
        if name == "training" and state["counts"][1] == 20:
            raise KeyboardInterrupt


def test_a_stopped_run_with_no_seed_goes_on_to_the_same_file(tmp_path, monkeypatch):
    options = QUICK | {"players": 2, "deals": 60_000}
    monkeypatch.setattr(self_play, "CheckpointFile", StoppingFile)
    with pytest.raises(KeyboardInterrupt):
        ol.train(FIXED, **options, out="stopped.strategy")
    assert [path.name for path in tmp_path.iterdir()] == ["stopped.strategy.checkpoint"]
    # From the start again it would be stopped again.
    seed = ol.train(FIXED, **options, out="stopped.strategy").attrs["seed"]
    monkeypatch.setattr(self_play, "CheckpointFile", CheckpointFile)
    ol.train(FIXED, **options, out="whole.strategy", seed=seed)
    stopped, whole = (path.read_bytes() for path in sorted(tmp_path.iterdir()))
    assert stopped == whole


def test_a_study_keeps_the_file_in_its_result_folder(tmp_path):
    ol.run_study({"seed": 1, "analyses": {"own": {"kind": "train", **QUICK}}}, out="results")
    (path,) = tmp_path.glob("results/[!.]*/*.strategy")
    assert [each.name for each in tmp_path.iterdir()] == ["results"]
    assert len(ol.compare([path, "tight"], hands=20)) == 2


def test_the_intervals_of_training_cover_a_longer_match():
    hits = []
    for seed in range(40):
        short = {"players": 2, "stack": 8, "deals": 500, "hands": 600, "seed": seed}
        row = (
            ol.train(FIXED, **short, out=(out := f"{seed}.strategy"))
            .set_index("opponent")
            .loc["maniac"]
        )
        long = ol.compare([out, "maniac"], FIXED, stack=8, hands=20_000, seed=99)
        hits.append(row["ci_low"] <= long["bb_per_100"][0] <= row["ci_high"])
    assert sum(hits) >= 36


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"out": "notes.txt"}, "end in .strategy"),
        ({"out": "nowhere/own.strategy"}, "no folder"),
        ({"stack": [30, 4]}, "the least and the most"),
        ({"stack": []}, "the least and the most"),
        ({"deals": 0}, "deals"),
        ({"players": 11}, "players"),
    ],
)
def test_bad_input_is_refused_before_any_training(options, message):
    with pytest.raises(ol.InputError, match=message):
        ol.train(**{"deals": 10**10} | options)


def test_checking_writes_nothing(tmp_path):
    ANALYSES["train"].job()
    assert not list(tmp_path.iterdir())


def test_a_short_run_in_fixed_limit_settles_enough_to_beat_a_preset():
    found = ol.train(FIXED, players=2, deals=2_000_000, hands=60_000, out="own.strategy", seed=1)
    assert found.set_index("opponent")["ci_low"]["tight"] > 3
