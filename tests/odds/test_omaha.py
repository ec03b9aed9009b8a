import pickle
import random
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
import reference
import reference_omaha
from expected import assert_within_error, cases

import oddslib as ol
from oddslib._ext.cards.vector_kernel import BUILDS
from oddslib._ext.odds.sampled import TrialStream
from oddslib.cards.showdowns import SHOWDOWNS
from oddslib.cli import main
from oddslib.odds import exact
from oddslib.odds.games import read_spot
from oddslib.odds.sampling import seat_sampler

GAMES = ["omaha", "omaha-hi-lo"]
ACES, RUNDOWN = "AsAhKsKh", "9d8d7c6c"
WIDE = "RR,Axx,$B$B$B"


def error_of(column):
    return "stderr" if column == "equity" else f"{column}_stderr"


def assert_columns(result, truth):
    for column, values in truth.items():
        assert_within_error(result[column], result[error_of(column)], values)


@pytest.mark.parametrize("case", cases("omaha"), ids=lambda case: case["note"])
def test_known_equities(case, build):
    result = ol.equity(case["hands"], board=case["board"], game=case["game"])
    assert result["equity"].tolist() == pytest.approx(case["equity"], abs=1e-12)


def small_spot(seed):
    """Weighted ranges that overlap, in a deck so short that every deal can be listed."""
    rng = random.Random(seed)
    size, seats = rng.choice([(4, 2), (4, 3), (4, 4), (5, 2), (6, 2)])
    shown = (0, 3, 4, 5)[seed % 4]
    deck = list(rng.choice([range(52), range(0, 52, 2), range(28, 52), [*range(28), 48, 49, 50]]))
    rng.shuffle(deck)
    live = deck[: size * seats + 5 + rng.randint(1, 3)]
    ranges = []
    for seat in range(seats):
        sure = live[5 + size * seat :][:size]
        others = [rng.sample(live[max(shown - 1, 0) :], size) for _ in range(rng.choice([0, 5, 9]))]
        ranges.append({tuple(sorted(held)): rng.choice([1, 0.5, 0.1]) for held in [sure, *others]})
    typed = [
        ",".join(f"{reference.text(held)}:{weight}" for held, weight in hands.items())
        if len(hands) > 1
        else reference.text(*hands)
        for hands in ranges
    ]
    return ranges, typed, live[:shown], sorted(set(range(52)) - set(live))


@pytest.mark.parametrize("seed", range(32))
def test_ranges_agree_with_the_plain_rules(seed, monkeypatch):
    ranges, typed, board, dead = small_spot(seed)
    hi_lo = seed // 4 % 2
    truth = reference_omaha.equity(ranges, board, dead, hi_lo)
    spot = {"board": board, "dead": dead, "game": GAMES[hi_lo]}
    assert_columns(ol.equity(typed, **spot, method="exact"), truth)
    assert_columns(ol.equity(typed, **spot, trials=20_000, seed=1), truth)
    monkeypatch.setattr(exact, "_PART_SECONDS", 1e-7)
    assert_columns(ol.equity(typed, **spot, method="exact"), truth)


@pytest.mark.parametrize("game", GAMES)
def test_a_random_hand_is_every_hand_that_is_left(game):
    known, board = reference.cards("As2sKdKc"), reference.cards("Ks7s5h4c")
    left = reference.cards("3s8s6d2d5c5dAhQh9s")
    dead = sorted(set(range(52)).difference(known, board, left))
    ranges = [dict.fromkeys(combinations(left, 4), 1), {known: 1}]
    truth = reference_omaha.equity(ranges, board, dead, game != "omaha")
    for method in ("exact", "sample"):
        options = {"board": board, "dead": dead, "game": game, "method": method, "seed": 1}
        assert_columns(ol.equity(["random", known], **options), truth)


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize(
    ("hands", "trials"),
    [
        (["AA,KK@30", "AKQ", "9d8d8s6s"], 600_000),
        (["AAKKds,QQJJds", "AKQJds,JT98ds", "random"], 600_000),
        (["AKQJ,AKQT", "AKJT,KQJT", "AQJ$ds"], 600_000),
    ],
)
def test_samples_agree_with_exact_answers(hands, trials, game):
    options = {"board": "2c7d9hTs5s", "game": game, "dead": "2d2h2s3c3d3h4c4d4h6c6d6h7c7h8c"}
    truth = ol.equity(hands, method="exact", **options)
    columns = truth.columns[1 : truth.columns.get_loc("stderr")]
    assert_columns(ol.equity(hands, trials=trials, seed=1, **options), truth[columns])


@pytest.mark.parametrize(
    ("hands", "trials", "runs", "in_clusters"),
    [
        (["AA,KK@50"] * 2, 2000, 150, False),
        (["AK"] * 2, 500_000, 60, False),
        (["AK,QQ,JT9"] * 5, 3000, 150, True),
        ([WIDE] * 9, 1000, 100, True),
    ],
)
def test_intervals_cover_with_overlapping_ranges(hands, trials, runs, in_clusters):
    spot = read_spot(hands, "", "", SHOWDOWNS["omaha-hi-lo"])
    assert seat_sampler(spot, trials).dealing.in_clusters == in_clusters
    options = {"game": "omaha-hi-lo", "trials": trials, "threads": 1}
    results = [ol.equity(hands, seed=seed, **options) for seed in range(runs)]
    rows, truth = pd.concat(results), 1 / len(hands)
    assert 0.91 < ((rows["ci_low"] <= truth) & (truth <= rows["ci_high"])).mean() < 0.99
    by_seat = rows.groupby(level=0)["equity"]
    assert_within_error(by_seat.mean(), by_seat.sem(), truth)
    for column in ("scoop", "high_equity", "low_equity"):
        assert rows[column].std() == pytest.approx(rows[error_of(column)].mean(), rel=0.2)


@pytest.mark.parametrize(
    "hands",
    [[ACES, "random"], ["random"] * 11, ["******"] * 7, ["AA***", "KK", "*"], [WIDE] * 5],
    ids=str,
)
def test_one_seed_gives_one_answer(hands, monkeypatch):
    options = {"game": "omaha-hi-lo", "trials": 70_001 if len(hands) > 5 else 500_001, "seed": 3}
    first = ol.equity(hands, threads=1, **options)
    assert first["equity"].sum() == pytest.approx(1)
    np.testing.assert_allclose(first["high_equity"] + first["low_equity"], first["equity"])
    for build in BUILDS[1:] or BUILDS:
        monkeypatch.setenv("ODDSLIB_KERNEL", build)
        pd.testing.assert_frame_equal(
            ol.equity(hands, threads=3, **options), first, check_exact=True
        )


@pytest.mark.parametrize("analysis", [ol.equity, ol.equity_by_next_card])
@pytest.mark.parametrize("trials", [None, 1000])
def test_editing_one_column_changes_no_other(analysis, trials):
    result = analysis([ACES, RUNDOWN], board="2c3d4h", game="omaha-hi-lo", trials=trials, seed=1)
    for column in result.select_dtypes(float):
        others = result.drop(columns=column).copy()
        result.loc[0, column] = -1
        assert result.drop(columns=column).equals(others)


def test_jobs_pickle_for_a_cluster():
    spot = read_spot(["AAKK", "random"], "2c7d9hTs", "", SHOWDOWNS["omaha"])
    part = exact.plan_exact(spot).parts[0]
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(part))(), part())
    dealers = spot.dealer, pickle.loads(pickle.dumps(spot.dealer))
    np.testing.assert_array_equal(*(TrialStream(d, 1, BUILDS[0]).by_seat(99, 1) for d in dealers))


@pytest.mark.parametrize("hands", [["As2sKdKc", "JT98"], ["AQJTds", "AAJTds,QQJTds", "AKJTds"]])
def test_next_cards(hands):
    options = {"board": "Ks7s5h", "game": "omaha-hi-lo", "dead": "Qs"}
    cards = ol.equity_by_next_card(hands, method="exact", **options).set_index("card")
    now = ol.equity(hands, method="exact", **options)["equity"][0]
    assert cards["probability"] @ cards["equity"] == pytest.approx(now)
    after = ol.equity(hands, method="exact", **options | {"board": "Ks7s5h3s"}).iloc[0]
    assert cards.loc["3s", "low_equity"] == pytest.approx(after["low_equity"])
    sampled = ol.equity_by_next_card(hands, trials=300_000, seed=1, **options).set_index("card")
    truth = cards[["equity", "scoop", "low_equity", "probability", "change"]]
    assert_columns(sampled.loc[cards.index], truth)


@pytest.mark.parametrize("game", GAMES)
def test_many_spots_get_what_each_gets_alone(game):
    spots = pd.DataFrame(
        [
            [ACES, RUNDOWN, None, ""],
            ["As2sKdKc3h", None, "Ad2h9cTc4d", "Ks7d5h"],
            ["A♠ 2♠ K♦ K♣", "Ad,2h,9c,10c", "QQ", "Ks7d5h4c"],
            ["As2sKdKc3h3d", "Ad2h9cTc4d4s", "QsQhJsJh8c8d", "Ks7d5h4cJd"],
        ],
        columns=["player1", "player2", "player3", "board"],
    )
    many = ol.equity_many(spots, game=game)
    for row, spot in spots.iterrows():
        hands = spot.iloc[:3].dropna()
        alone = ol.equity(hands.tolist(), board=spot["board"], game=game)
        for column in ["equity", "scoop", "high_equity", "low_equity"][: 1 + 3 * (game != "omaha")]:
            found = [many[f"{column}_{player[-1]}"][row] for player in hands.index]
            assert found == pytest.approx(alone[column].tolist())
    cards = [[reference.cards(ACES), reference.cards(RUNDOWN)]]
    assert ol.equity_many(cards, game=game)["equity_1"][0] == many["equity_1"][0]


def test_pot_odds_reads_four_cards_as_omaha_only_when_told():
    hands = [ACES, RUNDOWN]
    assert ol.pot_odds(100, 50, hands=hands, game="omaha")["equity"][0] == pytest.approx(0.600535)
    shrinkage = ol.shrinkage_equity(hands, board="2c7d9h")["equity"][0]
    assert ol.pot_odds(100, 50, hands=hands, board="2c7d9h")["equity"][0] == shrinkage
    with pytest.raises(ol.InputError, match=r"read as Shrinkage\. For Omaha"):
        ol.pot_odds(100, 50, hands=hands, board="2c7d9hTs")


def test_the_command_and_names(capsys):
    assert main(["equity", f"Hero={ACES}", "Villain=JT98ds", "--game", "omaha-hi-lo"]) == 0
    assert {"Hero", "Villain", "scoop"} <= {*capsys.readouterr().out.split()}
    named = ol.equity({"Hero": ACES, "Villain": "JT98ds"}, game="omaha")
    assert named["hand"].tolist() == ["Hero", "Villain"]


@pytest.mark.parametrize(
    "call",
    [
        lambda: ol.equity([ACES, RUNDOWN]),
        lambda: ol.equity(["random", "As Ah Ks Kh Qd"]),
        lambda: ol.equity([[0, 1, 2, 3], "random"]),
        lambda: ol.equity_by_next_card([ACES, RUNDOWN], board="2c7d9h"),
        lambda: ol.equity_many(pd.DataFrame({"player1": [ACES], "player2": [RUNDOWN]})),
        lambda: ol.equity_many(np.arange(8).reshape(1, 2, 4)),
    ],
)
def test_four_cards_with_no_game_are_offered_both_games(call):
    with pytest.raises(ol.InputError, match=r"For Omaha, .*'omaha-hi-lo'\. For Shrinkage"):
        call()


@pytest.mark.parametrize(
    ("hands", "options", "message"),
    [
        ([ACES, RUNDOWN + "2c"], {}, "player 1's 'AsAhKsKh' has 4 and player 2's .* has 5"),
        (["AA**", RUNDOWN + "2c"], {}, "same number of cards"),
        ([ACES, "QQ***"], {}, "same number of cards"),
        (["AsKs", RUNDOWN], {}, r"Player 1: 'AsKs' has 2 cards.*'AsKs\*\*'"),
        (["AsKs,AhKh", RUNDOWN], {}, "one hand or several patterns"),
        (["AsAsKsKh", RUNDOWN], {}, "As is twice"),
        ([ACES, "AsQdQc2c"], {}, "As is in both"),
        (["random"] * 12, {}, "2 to 11 hands"),
        (["*****"] * 10, {}, "9 hands of 5"),
        (["random"] * 11, {"dead": "2c3c4c5c"}, "leave too few"),
        ([ACES, "AAA"], {}, "Player 2: no hand in 'AAA' is left"),
        (["AA"] * 3, {}, "No deal"),
        (["AA"] * 3, {"method": "exact"}, "No deal"),
        (["*****", "10%"], {}, "needs hands of four cards"),
        (["random"] * 2, {"method": "exact"}, "too large"),
        ([ACES, "open.txt"], {}, "as text"),
        ([ACES, ol.Range("AA")], {}, "as text"),
        ([ACES, RUNDOWN], {"game": "plo"}, "omaha"),
        (["AA**", "KK**"], {"game": "holdem"}, "For Omaha"),
    ],
)
def test_bad_spots_are_named(hands, options, message):
    with pytest.raises(ol.InputError, match=message):
        ol.equity(hands, **{"game": "omaha"} | options)


def test_a_bad_row_among_many_is_named():
    spots = pd.DataFrame({"player1": [ACES, ACES], "player2": [RUNDOWN, RUNDOWN + "2c"]})
    with pytest.raises(ol.InputError, match="Row 1: All hands must have the same number"):
        ol.equity_many(spots, game="omaha")
