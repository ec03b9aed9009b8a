"""compare and round_robin: what they count, and whether their errors are honest."""

from itertools import permutations

import numpy as np
import pytest
from expected import assert_within_error
from pandas.testing import assert_frame_equal

import oddslib as ol
from oddslib.describing.contests import each_pair_once
from oddslib.describing.findings import findings_of
from oddslib.describing.result import Result

GAMES = ["holdem", "shrinkage"]
SEEDS = 250
# Three binomial errors below 95%.
LEAST_COVERAGE = 0.908


def bots(*styles):
    return [ol.Bot(style, discards="greedy", name=style) for style in styles]


class Folder(ol.Strategy):
    def act(self, view):
        return "fold"


@pytest.mark.parametrize("luck_removal", ["none", "duplicate", "all"])
@pytest.mark.parametrize(("rules", "loss"), [({"blinds": 50}, 75), ({"ante": 1}, 125)])
def test_always_folding_loses_the_forced_bets(luck_removal, rules, loss):
    result = ol.compare([Folder, "caller"], rules, hands=39, luck_removal=luck_removal, seed=1)
    assert result["bb_per_100"].tolist() == pytest.approx([-loss, loss])
    assert result["stderr"].tolist() == [0, 0]
    # The caller pays to enter only from the small blind.
    assert result["enters"].tolist() == [0, 0.5]
    assert result[["raises", "shows_down"]].to_numpy().max() == 0
    assert result["hands"].tolist() == [40, 40]


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("luck_removal", ["duplicate", "all"])
def test_callers_on_the_same_cards_tie_exactly(game, luck_removal):
    result = ol.compare(
        bots(*["caller"] * 3), ol.Rules(game), hands=300, luck_removal=luck_removal, seed=1
    )
    assert result[["bb_per_100", "stderr", "raises"]].to_numpy().tolist() == [[0, 0, 0]] * 3
    assert result["shows_down"].tolist() == [1] * 3
    assert not any(pair["decided"] for pair in result.attrs["differences"])


@pytest.mark.parametrize(
    ("game", "limit", "luck_removal"),
    [("holdem", "no", "all"), ("holdem", "fixed", "none"), ("shrinkage", "pot", "all")],
)
def test_identical_strategies_tie_and_their_intervals_cover_at_their_rate(
    game, limit, luck_removal
):
    options = {"hands": 1200, "luck_removal": luck_removal, "threads": 1}
    runs = [
        ol.compare(bots(*["random"] * 4), ol.Rules(game, limit), seed=seed, **options)
        for seed in range(SEEDS)
    ]
    won, stderr, low, high = (
        np.array([run[column].to_numpy() for run in runs])
        for column in ("bb_per_100", "stderr", "ci_low", "ci_high")
    )
    assert_within_error(won.mean(axis=0), stderr.mean(axis=0) / SEEDS**0.5, 0)
    coverage = ((low <= 0) & (high >= 0)).mean(axis=0)
    assert coverage.min() >= LEAST_COVERAGE
    assert won.std() / stderr.mean() == pytest.approx(1, abs=0.1)

    pairs = [run.attrs["differences"] for run in runs]
    assert LEAST_COVERAGE <= np.mean([not any(p["decided"] for p in run) for run in pairs]) < 1
    scores = np.array([[p["difference"] / p["stderr"] for p in run] for run in pairs])
    assert np.sqrt(np.mean(scores**2)) == pytest.approx(1, abs=0.1)


def test_a_round_robins_intervals_hold_together():
    runs = [
        ol.round_robin(["random"] * 4, {"limit": "fixed"}, hands=200, seed=seed, threads=1)
        for seed in range(60)
    ]
    assert np.mean([run["decided"].any() for run in runs]) <= 0.15
    # Six matches share the 5%, which is 2.69 errors each way with 100 sets.
    reach = (runs[0]["ci_high"] - runs[0]["bb_per_100"]) / runs[0]["stderr"]
    assert reach.tolist() == pytest.approx([2.692] * 12, abs=0.002)


MATCHES = pytest.mark.parametrize(
    ("styles", "rules", "stack"),
    [
        (["tight", "maniac"], {"limit": "fixed"}, 100),
        (["tight", "caller"], {"limit": "no"}, 4),
        (["loose", "random", "caller"], {"limit": "pot", "ante": 1}, 10),
    ],
    ids=["fixed", "all-ins", "three-way"],
)


@MATCHES
@pytest.mark.parametrize("game", GAMES)
def test_removing_luck_agrees_with_plain_dealing(game, styles, rules, stack):
    plain, duplicate, everything = (
        ol.compare(
            bots(*styles),
            ol.Rules(game, **rules),
            stack=stack,
            hands=hands,
            luck_removal=way,
            seed=seed,
        )
        for seed, (way, hands) in enumerate(
            [("none", 120_000), ("duplicate", 60_000), ("all", 60_000)]
        )
    )
    for result in (duplicate, everything):
        assert result["bb_per_100"].sum() == pytest.approx(0, abs=1e-6)
        for column in ("bb_per_100", "enters", "raises", "shows_down"):
            error = "stderr" if column == "bb_per_100" else f"{column}_stderr"
            assert_within_error(
                result[column], np.hypot(result[error], plain[error]), plain[column]
            )


@MATCHES
@pytest.mark.parametrize("game", GAMES)
def test_removing_more_luck_does_not_add_error(game, styles, rules, stack):
    table, options = ol.Rules(game, **rules), {"stack": stack, "hands": 20_000, "seed": 1}
    plain, duplicate, everything = (
        ol.compare(bots(*styles), table, luck_removal=way, **options)["stderr"].sum()
        for way in ("none", "duplicate", "all")
    )
    assert duplicate < plain
    assert everything < duplicate if game == "holdem" else everything == duplicate


def test_the_order_of_the_list_changes_only_the_order_of_the_rows():
    first, *others = (
        [
            ol.compare(order, hands=600, seed=1).set_index("strategy").sort_index(),
            ol.compare(order, hands=600, seed=1, by="pair"),
            ol.round_robin(order, hands=200, seed=1)
            .set_index(["strategy", "opponent"])
            .sort_index(),
        ]
        for order in permutations(["tight", "random", "maniac"])
    )
    for other in others:
        for result, expected in zip(other, first, strict=True):
            assert_frame_equal(result, expected, check_exact=True)


def test_the_seating_is_shuffled_and_not_only_rotated():
    # Were the seating fixed, the one on the maniac's left would have other results.
    entries = [ol.Bot("tight", name="a"), ol.Bot("maniac", name="b"), ol.Bot("tight", name="c")]
    first, _, last = ol.compare(entries, hands=30_000, seed=1).itertuples()
    assert_within_error(
        first.enters, np.hypot(first.enters_stderr, last.enters_stderr), last.enters
    )


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("analysis", [ol.compare, ol.round_robin])
@pytest.mark.parametrize("stop", [{"hands": 15_000}, {"precision": 4}], ids=str)
def test_a_seed_gives_one_answer_on_any_threads(game, analysis, stop):
    one, three, other = (
        analysis(
            bots("loose", "random"), ol.Rules(game, "fixed"), seed=seed, threads=threads, **stop
        )
        for seed, threads in [(1, 1), (1, 3), (2, 1)]
    )
    assert_frame_equal(one, three, check_exact=True)
    assert not one.equals(other)
    assert one["stderr"].max() <= stop.get("precision", np.inf)


def test_the_differences_are_those_of_the_rows():
    styles = ["caller", "tight", "random"]
    result = ol.compare(styles, hands=3000, seed=1)
    pairs = ol.compare(styles, hands=3000, seed=1, by="pair")
    won = result.set_index("strategy")["bb_per_100"]
    assert result["strategy"].tolist() == styles
    gaps = won[pairs["strategy"]].to_numpy() - won[pairs["opponent"]].to_numpy()
    np.testing.assert_allclose(pairs["difference"], gaps)
    assert (gaps > 0).tolist() == [True] * 3
    listed = result.attrs["differences"]
    assert pairs[list(listed[0])].to_dict("records") == listed


def test_a_round_robin_is_the_heads_up_comparisons_seen_from_both_sides():
    result = ol.round_robin(["tight", "caller", "maniac"], hands=1000, seed=1)
    assert len(result) == 6
    for row in result.itertuples():
        alone = ol.compare([row.strategy, row.opponent], hands=1000, seed=1).iloc[0]
        assert (row.bb_per_100, row.stderr) == pytest.approx((alone.bb_per_100, alone.stderr))
        assert row.ci_low < alone.ci_low
        assert row.decided == (not row.ci_low <= 0 <= row.ci_high)


@pytest.mark.parametrize("by", ["strategy", "pair", "position", "street"])
def test_a_precision_is_for_the_rows_that_are_shown(by):
    rows = ol.compare(["tight", "loose", "caller"], {"limit": "fixed"}, precision=2, by=by, seed=1)
    assert 1 < rows["stderr"].max() <= 2


@pytest.mark.parametrize("order", [*permutations(["tight", "expert", "caller"])])
def test_losing_to_the_rake_is_not_losing_to_the_opponent(order):
    frame = ol.round_robin(order, {"limit": "fixed", "rake": 0.1}, hands=40_000, seed=1)
    assert findings_of(Result.read(frame)) == [
        "“tight” beats “caller”.",
        "“expert” beats “caller”.",
        "After the rake, both lose in 1 pair.",
    ]
    once = each_pair_once(Result.read(frame)).frame
    assert_frame_equal(once, frame.query("strategy < opponent"))


@pytest.mark.parametrize("analysis", [ol.compare, ol.round_robin])
@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"strategies": "tight"}, "as a list"),
        ({"strategies": ["tight"]}, "not 1"),
        ({"strategies": ["tight"] * 31}, "not 31"),
        ({"rules": {"limt": "pot"}}, "Did you mean 'limit'"),
        ({"stack": 0}, "not 0"),
        ({"stack": 10.3}, "10.3"),
        ({"hands": 0}, "not 0"),
        ({"hands": 10, "precision": 1}, "not both"),
        ({"precision": 0}, "not 0"),
        ({"luck_removal": True}, "not True"),
    ],
)
def test_a_bad_match_is_refused(analysis, options, message):
    with pytest.raises(ol.InputError, match=message):
        analysis(**{"strategies": ["tight", "loose"]} | options)


@pytest.mark.parametrize("order", [["tight", "caller"], ["caller", "tight"]])
def test_a_heads_up_match_is_told_by_its_win_rate_and_not_by_twice_that(order):
    frame = ol.compare(order, {"limit": "fixed"}, hands=20_000, seed=1)
    rate = frame["bb_per_100"].max()
    assert findings_of(Result.read(frame)) == [
        f"Against “caller”, “tight” wins about {rate:.0f} bb/100."
    ]


def test_positions_and_streets_are_told_for_each_strategy():
    def told(strategies, by):
        frame = ol.compare(strategies, {"limit": "fixed"}, hands=20_000, by=by, seed=1)
        return findings_of(Result.read(frame))

    assert told(["tight", "caller"], "position") == [
        "“tight” wins from BB and BTN.",
        "“caller” loses from BB and BTN.",
    ]
    assert told(["tight", "caller"], "street")[0] == (
        "“tight” wins when its hand ends on the river, "
        "and loses when its hand ends before the flop."
    )
    assert told(["caller", "caller"], "street") == [
        "The sample shows no strategy winning or losing by street."
    ]
