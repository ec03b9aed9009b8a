"""Set-ups of Bar Limit compared on the same cards."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from bar import caller
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal

import oddslib as ol
from oddslib.describing.findings import findings_of
from oddslib.describing.result import Result

COMMON = {"beers": [1, 2, 2], "tolerance": "10-30", "threshold": 1}


def test_identical_setups_differ_by_exactly_nothing():
    result = ol.compare_setups([{}, {"limit": "fixed"}], common=COMMON, games=300, seed=1)
    assert (result[["difference", "stderr", "ci_low", "ci_high"]] == 0).all(axis=None)
    assert not result["decided"].any()


def test_differences_are_those_of_the_same_games_one_by_one():
    change = {"winner_shot": False, "shot_oz": 2.5, "target": "leader"}
    result = ol.compare_setups([{}, change], common=COMMON, games=300, seed=1)

    def measures(shot_oz=1, **options):
        rows = ol.expected_shots(**COMMON, **options, shot_oz=shot_oz, by="game", games=300, seed=1)
        rows = rows.assign(over_threshold=rows["shots"] * shot_oz > 12, win=rows["exit"] == "won")
        games, found = rows.groupby("game"), {}
        for name in ("shots", "standard_drinks", "over_threshold", "win"):
            for player, own in rows.set_index("game").groupby("player"):
                found[player, name] = own[name]
            found["heaviest drinker", name] = games[name].max()
        found["table", "shots_per_player"] = games["shots"].mean()
        found["table", "cans_left_over"] = 5 - games["shots"].sum() * shot_oz / 12
        found["table", "hands"] = games["hands_played"].max()
        found["table", "hours"] = games["hands_played"].max() / 30
        keys = list(zip(result["player"], result["measure"], strict=True))
        return pd.DataFrame(found)[keys].astype(float)

    before, after = measures(), measures(**change)
    assert len(result) == 3 * 4 + 3 + 4
    assert_allclose(result["baseline_value"], before.mean())
    assert_allclose(result["value"], after.mean())
    assert_allclose(result["difference"], (after - before).mean())
    assert_allclose(result["stderr"], (after - before).sem())
    assert result["decided"].equals(result["ci_low"] * result["ci_high"] > 0)


def test_each_seat_is_dealt_the_same_cards_whatever_the_setup():
    def cards(**options):
        story = ol.expected_shots(4, beers=2, by="story", game=3, seed=1, **options)
        return story.set_index(["hand", "player"])["cards"]

    both = pd.concat([cards(), cards(strategy="random", tolerance="5-25")], axis=1, join="inner")
    assert len(both) > 8
    assert both.iloc[:, 0].equals(both.iloc[:, 1])


def test_shared_cards_make_a_difference_surer():
    setups = ["assign_share=0.5", "assign_share=0.6"]
    row = ol.compare_setups(setups, common="strategy=caller", games=500, seed=1).iloc[0]
    assert row["stderr"] < 0.7 * np.hypot(row["value_stderr"], row["baseline_value_stderr"])


def test_paired_intervals_cover_the_true_differences():
    setups = [{}, {"winner_shot": False}]
    common = {"players": [caller(12, assign_share=1, tolerance="4-16")] * 2, "threshold": 0.6}
    truth = ol.compare_setups(setups, common=common, games=100_000, seed=1000)["difference"]
    runs = [ol.compare_setups(setups, common=common, games=100, seed=seed) for seed in range(120)]
    together = [truth.between(run["ci_low"], run["ci_high"]).all() for run in runs]
    singly = [abs(run["difference"] - truth) <= 1.98 * run["stderr"] for run in runs]
    assert np.mean(together) > 0.92
    assert 0.92 < np.mean(singly) < 0.975


def test_text_gives_the_same_setups_as_dicts():
    text = ["default", "beers=1 2, winner-shot=off; strategy=tight,bluffing=0.3 caller,bet=2"]
    change = {"beers": [1, 2], "winner_shot": False, "bet": 2}
    change["strategy"] = ["tight,bluffing=0.3", "caller"]
    run = {"games": 50, "seed": 1}
    assert_frame_equal(
        ol.compare_setups(text, common="players=2, tolerance=9+-2", **run),
        ol.compare_setups(
            dict(zip(text, [{}, change], strict=True)),
            common={"players": 2, "tolerance": "9+-2"},
            **run,
        ),
    )


def test_tables_of_different_sizes_are_compared_as_wholes():
    result = ol.compare_setups(["players=2", "players=3"], common="beers=1", games=50, seed=1)
    assert set(result["player"]) == {"heaviest drinker", "table"}


def test_labels_are_short_and_distinct_and_key_the_record():
    setups = [{"beers": 1}, {"beers": 1}, {"players": [caller(5)] * 2}]
    result = ol.compare_setups(setups, games=10, seed=1)
    assert [result["baseline"][0], *result["setup"].unique()] == list(result.attrs["rules"])
    assert list(result.attrs["assumptions"]) == ["beers=1 #1", "beers=1 #2", "set-up 3"]
    assert json.loads(json.dumps(result.attrs)) == result.attrs


def test_a_precision_is_reached_alike_on_any_number_of_threads():
    one, three = (
        ol.compare_setups(["", "abv=0.07, bet=2"], common=COMMON, precision=0.1, seed=1, threads=n)
        for n in (1, 3)
    )
    assert 0.08 < one.query("measure == 'shots'")["stderr"].max() <= 0.1
    assert_frame_equal(one, three, check_exact=True)


@pytest.mark.parametrize(
    ("setups", "message"),
    [
        ("beers=6", "list or a dict"),
        (["beers=6"], "2 to 50, not 1"),
        (["", 6], "not 6"),
        (["", "beer=6"], "Did you mean 'beers'"),
        (["", "beers=6, beers=3"], "once each"),
        (["", {"games": 5}], "'games'"),
        (["", "winner_shot=maybe"], "'winner_shot=maybe'.*True or False"),
        ({"usual": {}, "steins": {"shot_oz": 20}}, "'steins'.*larger than the can"),
    ],
)
def test_bad_setups_are_refused(setups, message):
    with pytest.raises(ol.InputError, match=message):
        ol.compare_setups(setups)


@pytest.mark.parametrize("gap", [" ", ",", ", ", "; "])
def test_settings_may_be_parted_in_any_usual_way(gap):
    result = ol.compare_setups(["beers=1 2", f"beers=2 1{gap}limit=pot"], games=2, seed=1)
    rules = list(result.attrs["rules"].values())[1]
    assert (rules["limit"], rules["stacks"]) == ("pot", [24, 12])


def test_intervals_cover_rare_differences():
    setups = ["beers=1", "beers=0.5 1 3"]
    options = {"common": "players=3, strategy=caller, threshold=1.2", "threads": 1}
    truth = ol.compare_setups(setups, **options, games=40_000, seed=999)["difference"]
    runs = [ol.compare_setups(setups, **options, games=40, seed=seed) for seed in range(60)]
    assert any((run["difference"] == 0)[truth != 0].any() for run in runs)
    assert np.mean([truth.between(run["ci_low"], run["ci_high"]).all() for run in runs]) > 0.92


@pytest.mark.parametrize(
    ("other", "verdict"),
    [
        ({"beers": [0.5, 1, 3]}, "“even” is fairer than “other”, where the chances of winning run"),
        ({"beers": [1, 1, 1.1]}, "Against “even”"),
        ({"beers": 2}, "Against “even”"),
    ],
)
def test_a_set_up_is_called_fairer_only_if_the_games_show_it(other, verdict):
    common = {"players": 3, "strategy": "caller"}
    result = ol.compare_setups(
        {"even": {"beers": 1}, "other": other}, common=common, games=300, seed=1
    )
    assert findings_of(Result.read(result))[0].startswith(verdict)


@pytest.mark.parametrize("kind", [np.array, pd.Series, tuple])
def test_equally_likely_tolerances_may_be_any_kind_of_list(kind):
    def compared(kind):
        a, b = ({"players": [ol.Drinker(tolerance=kind([12, most]))] * 2} for most in (18, 19))
        return ol.compare_setups({"a": a, "b": b}, games=20, seed=1)

    assert_frame_equal(compared(kind), compared(list))


@pytest.mark.parametrize(("order", "baseline"), [("CBA", "CBA"), ("BCD", "BCA"), ("DEF", "ABC")])
def test_people_are_compared_with_themselves_wherever_they_sit(order, baseline):
    def table(names):
        return [caller(12, name=name, tolerance=ord(name) - 62) for name in names]

    setups = [{"players": table("ABC")}, {"players": table(order)}]
    found = ol.compare_setups(setups, games=50, seed=1).query("measure == 'shots'")[:3]
    alone = ol.expected_shots(table("ABC"), games=50, seed=1).set_index("player")["shots"]
    assert found["player"].tolist() == list(order)
    assert_allclose(found["baseline_value"], alone[list(baseline)])


@pytest.mark.parametrize(
    ("other", "said"),
    [
        ("abv=0.1", r"raises .* drinking by about [\d.]+ standard drinks"),
        ("shot_oz=2", r"raises .* drinking by about [\d.]+ standard drinks"),
        ("shot_oz=2, players=3", r"raises the heaviest drinker's drinking .* standard drinks"),
        ("tolerance=20", r"raises .* drinking by about [\d.]+ shots"),
    ],
)
def test_drinking_is_compared_in_shots_only_if_they_are_the_same_shots(other, said):
    common = "strategy=caller, tolerance=10"
    result = ol.compare_setups(["default", other], common=common, games=200, seed=1)
    assert re.search(said, findings_of(Result.read(result))[-1])


@pytest.mark.parametrize(
    ("common", "own", "size", "ounces"),
    [
        ("shot_ml=60", "shot_oz=1", "shot_oz", 1),
        ("can_ml=500", "can_oz=12", "can_oz", 12),
        ("shot_oz=2", "shot_ml=29.5735295625", "shot_oz", 1),
    ],
)
def test_a_set_ups_own_size_replaces_the_common_one_in_any_unit(common, own, size, ounces):
    result = ol.compare_setups(["default", own], common=common, games=10, seed=1)
    assert result.attrs["rules"][own][size] == ounces != result.attrs["rules"]["default"][size]
