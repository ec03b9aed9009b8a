"""Each kind of Bar Limit result, against the rows of single games."""

import tracemalloc
from functools import cache

import numpy as np
import pandas as pd
import pytest
from bar import CAUSES, caller
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal

import oddslib as ol
from oddslib.montecarlo.intervals import histogram_mean, histogram_quantile

GAMES = 700
TABLE = {
    "beers": [1, 2, 3],
    "tolerance": ["4-12", None, "15+-4"],
    "strategy": ["tight", "loose", "caller"],
    "can_oz": 16,
    "shot_oz": 1.5,
    "abv": 0.06,
    "threshold": 1.5,
    "minutes_per_hand": 3,
    "seed": 5,
}
BROUGHT, DRINKS_PER_SHOT = 10 + 21 + 32, 0.15
QUANTILES = {"p10": 0.1, "median": 0.5, "p90": 0.9}
WAYS_OUT = {"dry": "dry", "forced_out": "forced out", "withdrew": "withdrew"}


@cache
def result(by):
    return ol.expected_shots(**TABLE, by=by, games=GAMES)


def wide(column):
    return result("game").pivot(index="game", columns="player", values=column)


def quantile(values, share):
    return np.quantile(values, share, axis=0, method="inverted_cdf")


def test_every_game_has_one_winner_who_holds_all_that_was_not_drunk():
    rows = result("game")
    assert set(rows["exit"]) == {"won", *WAYS_OUT.values()}
    assert ((wide("exit") == "won").sum(axis=1) == 1).all()
    assert ((rows["left_over"] > 0) == (rows["exit"] == "won")).all()
    assert ((wide("shots") + wide("left_over")).sum(axis=1) == BROUGHT).all()
    assert (rows[CAUSES].sum(axis=1) == rows["shots"]).all()
    assert_allclose(rows["standard_drinks"], rows["shots"] * DRINKS_PER_SHOT)


def test_the_promised_columns_come_first():
    promised = ["player", "strategy", "shots", "stderr", "ci_low", "ci_high", *CAUSES]
    promised += ["standard_drinks", "win", "hands_per_game"]
    assert list(result("player"))[: len(promised)] == promised
    assert result("player")["games"].tolist() == [GAMES] * 3


def test_by_player_sums_up_the_games():
    players, shots = result("player"), wide("shots")
    for column in ("shots", *CAUSES, "standard_drinks", "hands_played"):
        assert_allclose(players[column], wide(column).mean())
        stderr = "stderr" if column == "shots" else f"{column}_stderr"
        assert_allclose(players[stderr], wide(column).sem())
    for column, way in {"win": "won", **WAYS_OUT}.items():
        assert_allclose(players[column], (wide("exit") == way).mean())
    for name, share in QUANTILES.items():
        assert_allclose(players[f"shots_{name}"], quantile(shots, share))
    assert_allclose(players["over_threshold"], (shots > 10).mean())
    assert_allclose(players["hands_per_game"], wide("hands_played").max(axis=1).mean())


def test_by_shots_is_the_distribution_of_each_player_and_the_heaviest():
    shots = wide("shots").assign(**{"heaviest drinker": wide("shots").max(axis=1)})
    assert result("shots")["player"].unique().tolist() == list(shots)
    for player, rows in result("shots").groupby("player"):
        assert rows["probability"].sum() == pytest.approx(1)
        assert_allclose(rows["probability"], [(shots[player] == k).mean() for k in rows["shots"]])
        assert_allclose(rows["at_least"], [(shots[player] >= k).mean() for k in rows["shots"]])
        assert_allclose(rows["standard_drinks"], rows["shots"] * DRINKS_PER_SHOT)


def test_by_hand_says_who_has_left_and_how():
    hands, exits = wide("hands_played"), wide("exit")
    assert result("hand")["hand"].max() == hands.max().max()
    for row in result("hand").itertuples():
        left = exits[row.player].where(hands[row.player] <= row.hand, "won")
        for column, way in {"still_in": "won", **WAYS_OUT}.items():
            assert getattr(row, column) == pytest.approx((left == way).mean())


def test_by_host_sums_up_the_games():
    drunk, heaviest = wide("shots").sum(axis=1), wide("shots").max(axis=1)
    hands = wide("hands_played").max(axis=1)
    plain = {
        "cans brought": 6,
        "cans opened": np.ceil(drunk * 1.5 / 16),
        "cans left over": 6 - drunk * 1.5 / 16,
        "shots drunk": drunk,
        "shots left over": wide("left_over").sum(axis=1),
        "glasses needed": 3 * 8,
        "hands": hands,
        "hours": hands / 20,
        "heaviest drinker's shots": heaviest,
        "heaviest drinker's standard drinks": heaviest * DRINKS_PER_SHOT,
        "anyone over the threshold": (heaviest > 10) * 1.0,
    }
    plain, host = pd.DataFrame(plain), result("host").set_index("measure")
    host = host.drop("shots in the largest pot")
    assert host.index.tolist() == list(plain)
    assert_allclose(host["mean"], plain.mean())
    assert_allclose(host["stderr"][:-1], plain.sem()[:-1], atol=1e-9)
    for name, share in QUANTILES.items():
        assert_allclose(host[name], quantile(plain, share))


def test_a_count_of_cans_is_not_mistaken_for_a_chance():
    host = ol.expected_shots([caller(2)] * 2, by="host", games=50, seed=1).set_index("measure")
    assert host.loc["cans opened", "mean"] == 1 < host.loc["cans opened", "ci_high"]


def test_stories_end_as_their_games_do():
    told, largest_pots = [], []
    for number in range(1, 31):
        story = ol.expected_shots(**TABLE, by="story", game=number)
        game = result("game").query(f"game == {number}").set_index("player")
        players, last = story.groupby("player"), story.groupby("player").last()
        assert_frame_equal(players[CAUSES].sum(), game[CAUSES])
        assert last["drunk"].tolist() == game["shots"].tolist()
        assert last["hand"].tolist() == game["hands_played"].tolist()
        assert last["stack"].tolist() == game["left_over"].tolist()
        endings = {"won": "wins the game", "withdrew": "withdraws"}
        for text, way in zip(last["story"], game["exit"], strict=True):
            assert text.endswith(endings.get(way, f"is {way}"))
        hands = story.groupby("hand")
        carried_in = hands["carried"].first().shift(fill_value=0)
        assert (hands["won"].sum() == hands["put_in"].sum() + carried_in).all()
        told += story["story"].tolist()
        largest_pots.append(hands["won"].sum().max())
    for words in ("folds", "loses with", "assigns 1 to player", "declines", "the winner's shot"):
        assert any(words in text for text in told)
    host = ol.expected_shots(**TABLE, by="host", games=30).set_index("measure")
    assert host["mean"]["shots in the largest pot"] == pytest.approx(np.mean(largest_pots))


@pytest.mark.parametrize("by", ["player", "shots", "hand", "host", "game"])
def test_any_number_of_threads_gives_the_same_answer(by):
    one, three = (ol.expected_shots(**TABLE, by=by, games=4000, threads=n) for n in (1, 3))
    assert_frame_equal(one, three, check_exact=True)


def test_a_precision_is_reached_alike_on_any_number_of_threads():
    one, three = (ol.expected_shots(**TABLE, precision=0.1, threads=n) for n in (1, 3))
    assert 0.08 < one["stderr"].max() <= 0.1
    assert_frame_equal(one, three, check_exact=True)


def test_a_summarys_memory_does_not_grow_with_the_games():
    short_games = {"beers": 20, "strategy": "caller", "tolerance": 3}

    def peak(games):
        tracemalloc.start()
        try:
            ol.expected_shots(2, **short_games, games=games, seed=1, threads=1)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(10)
    assert peak(30_000) < 1.5 * peak(3000)


def test_a_histograms_mean_is_that_of_its_units():
    estimate = histogram_mean(np.array([2.0, 0, 3]), np.array([1.0, 5, 7]))
    units = pd.Series([1, 1, 7, 7, 7])
    assert (estimate.value, estimate.stderr) == pytest.approx((units.mean(), units.sem()))


@pytest.mark.parametrize("share", QUANTILES.values())
def test_quantile_errors_cover_about_95_in_100(share):
    values = np.arange(600.0)
    chances = values**2 * np.exp(-values / 50)
    chances /= chances.sum()
    truth = values[(chances.cumsum() >= share).argmax()]
    counts = np.random.default_rng(1).multinomial(500, chances, size=1000).astype(float)
    found = histogram_quantile(counts, values, share)
    assert 0.93 < np.mean((found.low <= truth) & (truth <= found.high)) < 0.99
    assert 0.91 < np.mean(abs(found.value - truth) <= 1.96 * found.stderr) < 0.98
    assert found.stderr.mean() == pytest.approx(found.value.std(), rel=0.12)


def test_the_errors_of_means_and_quantiles_match_their_spread_over_seeds():
    runs = [
        ol.expected_shots([caller(30, assign_share=1), caller(60)], games=100, seed=seed).iloc[1]
        for seed in range(100)
    ]
    runs = pd.DataFrame(runs)
    truth = runs["shots"].mean()
    assert 0.9 < ((runs["ci_low"] <= truth) & (truth <= runs["ci_high"])).mean() < 0.995
    for column in ("shots_median", "shots_p90"):
        assert runs[f"{column}_stderr"].mean() == pytest.approx(runs[column].std(), rel=0.3)
