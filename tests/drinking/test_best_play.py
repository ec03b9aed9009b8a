"""The search for the best play of Bar Limit."""

import json
import pickle
import shlex
from itertools import product

import numpy as np
import pytest
from bar import Scripted, caller, read_setup
from exact_bar_limit import best_chance
from pandas.testing import assert_frame_equal

import oddslib as ol
from oddslib.analysis.declaration import ANALYSES
from oddslib.cli import main
from oddslib.drinking.playing.trials import PlayTrial
from oddslib.montecarlo.chunks import Chunk
from oddslib.montecarlo.executor import Executor

SMALL = {"players": 3, "beers": 1.5, "tolerance": "10+-3"}
QUICK = {"games": 200, "search_games": 1500, "seed": 1}


def trial_of(setup, seat, drinkers):
    return PlayTrial([setup.with_drinkers({seat: each}) for each in drinkers], [seat])


def table_of(result):
    return [ol.Drinker(**each) for each in json.loads(json.dumps(result.attrs["drinkers"]))]


@pytest.fixture(scope="module")
def found():
    return ol.best_play(**SMALL, games=4000, search_games=20_000, seed=1)


def test_the_found_play_is_a_drinker_that_wins_the_stated_games(found):
    again = ol.expected_shots(table_of(found), games=4000, seed=1)
    given = ol.expected_shots(**SMALL, games=4000, seed=1)
    for column in ("win", "shots", "standard_drinks"):
        assert found[column].tolist() == pytest.approx([given[column][0], again[column][0]])
    assert found["gain_ci_low"][1] > 0.03


def test_the_found_play_can_be_typed_in_a_command(found, capsys):
    flags = " ".join(
        f"--{name.replace('_', '-')} {found[name][1]} {found[name][0]} {found[name][0]}"
        for name in ("strategy", "assign_share", "target", "tactics")
    )
    main(shlex.split(f"shots --beers 1.5 --tolerance 10+-3 {flags} --games 4000 --seed 1"))
    assert f"{found['win'][1]:.0%}" in capsys.readouterr().out.splitlines()[1]


def test_it_is_not_behind_a_plain_grid(found):
    setup = read_setup(**SMALL)
    options = product(["caller", "tight", "loose", "maniac"], [0, 0.5, 1], ["leader", "spread"])
    grid = [
        ol.Drinker(strategy=s, assign_share=a, target=t, tolerance="10+-3") for s, a, t in options
    ]
    wins = trial_of(setup, 0, [table_of(found)[0], *grid])(Chunk(None, 0, 4000, 9))[1] / 4000
    assert wins[0] > wins[1:].max() - 0.015


@pytest.mark.parametrize(
    ("stacks", "mine", "theirs", "share"),
    [((14, 14), (8, 14), (6, 12), 0.5), ((12, 16), (20, 20), (9, 13), 1)],
)
def test_heads_up_it_is_within_a_point_of_the_exact_optimum(stacks, mine, theirs, share):
    table = [
        caller(stacks[0], tolerance="{}-{}".format(*mine)),
        caller(stacks[1], tolerance="{}-{}".format(*theirs), assign_share=share),
    ]
    spans = (range(low, high + 1) for low, high in (mine, theirs))
    optimum = best_chance(stacks, *spans, share)
    result = ol.best_play(table, styles=["caller"], games=100_000, search_games=200_000, seed=1)
    assert result["win"][0] < optimum - 0.02
    assert optimum - 0.01 < result["win"][1] < optimum + 3 * result["stderr"][1]


def test_the_stated_gains_cover_the_true_ones():
    table = [caller(9, tolerance="4-9"), caller(9, tolerance="4-9", assign_share=1)]
    options = {"styles": ["caller"], "games": 150, "search_games": 1}
    runs = [ol.best_play(table, **options, seed=seed, threads=1) for seed in range(100)]
    plays = list(dict.fromkeys([table[0], *(table_of(run)[0] for run in runs)]))
    setup = read_setup(**{"players": table})
    wins = trial_of(setup, 0, plays)(Chunk(None, 0, 60_000, 999))[1] / 60_000
    truth = np.array([wins[plays.index(table_of(run)[0])] - wins[0] for run in runs])
    gain, low, high = (
        np.array([run[f"gain{c}"][1] for run in runs]) for c in ("", "_ci_low", "_ci_high")
    )
    assert np.mean((low <= truth) & (truth <= high)) >= 0.9
    # A winner's curse would show as gains that are too large on average.
    assert (gain - truth).mean() < 0.025


@pytest.mark.parametrize("seed", [1, 2])
def test_a_limit_on_drinking_is_kept_and_the_curve_rises(seed):
    result = ol.best_play(**SMALL, max_shots=4, games=3000, search_games=40_000, seed=seed)
    limited = result.dropna(subset="max_shots")
    assert (limited["shots"] <= limited["max_shots"] + 3 * limited["shots_stderr"]).all()
    assert result["shots"][1] > 3
    assert result["play"].tolist()[:: len(result) - 1] == ["given", "no limit"]
    assert (np.diff(result["win"][2:]) > -0.01).all()
    again = ol.expected_shots(table_of(result), games=3000, seed=seed)
    assert again["shots"][0] == result["shots"][1]


@pytest.mark.parametrize("seed", [1, 2])
def test_at_a_table_that_plays_to_win_little_is_gained_and_folding_loses(seed):
    result = ol.best_play(**SMALL, seat="all", games=4000, search_games=24_000, seed=seed)
    assert result["play"].tolist() == ["given"] * 3 + ["best"] * 3
    assert result["could_gain"][3:].max() < 0.03
    _, *others = table_of(result)
    folder = ol.Drinker(beers=1.5, tolerance="10+-3", tactics="sit_out=always", assign_share=0)
    assert ol.expected_shots([folder, *others], games=2000, seed=1)["win"][0] < 0.3


def test_players_who_differ_are_each_searched():
    result = ol.best_play(beers=[0.5, 1], tolerance=[None, 4], seat="all", **QUICK)
    assert result["advice"][2] != result["advice"][3]
    assert result["win"][2:].sum() == pytest.approx(1)


def test_tables_side_by_side_play_the_games_that_they_would_alone():
    people = {"beers": 1, "tolerance": "5-20"}
    variants = [
        ol.Drinker(**people, strategy=strategy, tactics=tactics)
        for strategy, tactics in product(["tight", "random"], [None, "sit_out=2,give_up=-5"])
    ]
    setup, chunk = read_setup(**people | {"players": 4}), Chunk(None, 0, 100, 5, 7)
    together = trial_of(setup, 2, variants).outcomes(chunk)
    for at, variant in enumerate(variants):
        games = setup.by_field(setup.with_drinkers({2: variant}).play(chunk))
        for name in ("win", "shots", "alcohol_drunk", "hands"):
            np.testing.assert_array_equal(together[name][at, 0], games[name][2])


@pytest.mark.parametrize("options", [{}, {"seat": "all"}], ids=["one", "all"])
def test_any_number_of_threads_gives_the_same_answer(options, monkeypatch):
    monkeypatch.setattr(PlayTrial, "chunk_range", (200, 20))
    one, three = (ol.best_play(2, beers=0.5, **QUICK, **options, threads=n) for n in (1, 3))
    assert_frame_equal(one, three, check_exact=True)
    assert one.attrs == three.attrs


class Interrupting:
    """Keeps every state as a file would, and interrupts the run at every ninth step."""

    def __init__(self):
        self.saved, self.steps = {}, 0

    def load(self, name):
        return pickle.loads(self.saved[name]) if name in self.saved else {}

    def offer(self, name, state):
        self.saved[name], self.steps = pickle.dumps(state), self.steps + 1
        if self.steps % 9 == 0:
            raise KeyboardInterrupt


def test_an_interrupted_search_resumes_to_the_same_answer():
    job, checkpoints = ANALYSES["best_play"].job(**SMALL, **QUICK), Interrupting()
    for _ in range(20):
        try:
            resumed = job.answer(Executor(job.run, checkpoints))
            break
        except KeyboardInterrupt:
            continue
    assert checkpoints.steps > 18
    assert_frame_equal(resumed.frame(), job.run_here().frame(), check_exact=True)


def test_a_seat_may_be_named_and_the_others_stay_as_they_are():
    table = [caller(6, name="Al", strategy=Scripted()), caller(6, name="Bo")]
    result = ol.best_play(table, seat="Bo", games=20, search_games=1, styles="caller", seed=1)
    assert result["player"].tolist() == ["Bo", "Bo"]
    assert result.attrs["drinkers"][0]["strategy"].startswith("bar:Scripted")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"seat": 3}, "seat.*0 to 2, not 3"),
        ({"seat": "everyone"}, "'player 3', not 'everyone'"),
        ({"max_shots": -1}, "max_shots.*not -1"),
        ({"max_shots": 0.5}, "No play drinks as little.*first round"),
        ({"max_shots": 1}, r"No play drinks as little.*1\.\d+ on average"),
        ({"max_shots": 5, "seat": "all"}, "one seat"),
        ({"styles": ["tigth"]}, "Did you mean 'tight'"),
        ({"styles": []}, "styles"),
        ({"search_games": 0}, "search_games"),
    ],
)
def test_an_impossible_wish_is_refused(options, message):
    with pytest.raises(ol.InputError, match=message) as refusal:
        ol.best_play(**SMALL, **QUICK | options)
    assert refusal.value.argument in options
