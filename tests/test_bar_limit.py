import random

import numpy as np
import pytest
import reference
from expected import assert_within_error, cases
from hypothesis import given, settings
from hypothesis import strategies as st
from native import native_players
from pandas.testing import assert_frame_equal
from reference_bar_limit import CallersGame

import oddslib as ol
from oddslib._ext.barlimit import EXITS, TARGETS, BarLimit
from oddslib.table.strategies import STRATEGIES

KINDS = ["round_shots", "winner_shots", "assigned_shots"]
NO_TOLERANCE = 10**6
SEEDS = st.integers(0, 2**64 - 1)


def native_drinker(d):
    (player,) = native_players([d.strategy])
    return d.stack, d.tolerance or NO_TOLERANCE, d.assign_share, d.target, player


def native_table(seats, stakes):
    return BarLimit(seats, stakes)


def make_table(drinkers, limit="fixed"):
    return native_table([native_drinker(d) for d in drinkers], (limit, 1, 2, 3, False))


def tables_of(strategies):
    drinker = st.builds(
        ol.Drinker,
        stack=st.integers(1, 40),
        strategy=st.sampled_from(strategies),
        tolerance=st.none() | st.integers(1, 25),
        assign_share=st.sampled_from([0, 0.29, 0.5, 1]),
        target=st.sampled_from(TARGETS),
    )
    return st.lists(drinker, min_size=2, max_size=10)


def drunk(record):
    return sum(record[kind] for kind in KINDS)


def still_in(records):
    return {seat for seat, record in enumerate(records) if EXITS[record["exit"]] == "won"}


@settings(max_examples=120)
@given(tables_of(STRATEGIES), st.sampled_from(["fixed", "pot", "no"]), SEEDS)
def test_beer_is_conserved_tolerances_hold_and_one_player_wins(drinkers, limit, seed):
    table = make_table(drinkers, limit)
    table.start(seed)
    brought = sum(drinker.stack for drinker in drinkers)
    live, gone = set(range(len(drinkers))), {}
    for _ in range(brought):
        records = table.play_hand()
        assert sum(record["stack"] + drunk(record) for record in records) + table.carried == brought
        assert table.carried >= 0
        live = still_in(records)
        for seat, (drinker, record) in enumerate(zip(drinkers, records, strict=True)):
            assert drunk(record) <= (drinker.tolerance or NO_TOLERANCE)
            assert record["stack"] > 0 if seat in live else record["stack"] == 0
            if seat not in live or seat in gone:
                assert gone.setdefault(seat, record) == record
        if len(live) < 2:
            break
    assert len(live) == 1
    assert table.carried == 0
    with pytest.raises(ValueError, match="no game"):
        table.play_hand()


@settings(max_examples=80)
@given(tables_of(["caller"]), SEEDS, st.sampled_from([range(52), range(24, 52)]))
def test_callers_play_every_hand_as_the_plain_rules_do(drinkers, seed, deck):
    rng = random.Random(seed)
    button = rng.randrange(len(drinkers))
    table, plain = make_table(drinkers), CallersGame(drinkers, button)
    table.start(seed, button)
    while not plain.over:
        cards = rng.sample(deck, 5 + 2 * len(drinkers))
        board, holes = cards[:5], list(zip(cards[5::2], cards[6::2], strict=True))
        records = table.play_hand(holes, board)
        plain.play_hand(holes, board)
        assert [record["stack"] for record in records] == plain.stacks
        assert [{kind: record[kind] for kind in KINDS} for record in records] == plain.drunk
        assert still_in(records) == plain.live
        assert (table.button, table.carried) == (plain.button, plain.carried)


def first_hand(drinkers, holes, board="Kd9c7h4s2d"):
    table = make_table(drinkers)
    table.start(1, button=len(drinkers) - 1)
    records = table.play_hand([reference.cards(hole) for hole in holes], reference.cards(board))
    return table, records


def test_each_way_out_of_the_game_is_recorded():
    table, records = first_hand(
        [
            ol.Drinker(stack=10, strategy="caller", assign_share=1, target="leader"),
            ol.Drinker(stack=20, strategy="caller", tolerance=3),
            ol.Drinker(stack=1, strategy="caller"),
            ol.Drinker(stack=7, strategy="caller", tolerance=1),
            ol.Drinker(stack=9, strategy="caller"),
        ],
        ["AsAh", "QsQh", "KsKh", "JsJh", "TsTh"],
    )
    exits = [EXITS[record["exit"]] for record in records]
    assert exits == ["won", "forced out", "dry", "withdrew", "won"]
    # The winner drinks one of a pot of four, and takes the 18 of the leader who declines three.
    assert [record["stack"] for record in records] == [8 + 18, 0, 0, 0, 7]
    assert table.carried == 3 + 5


@pytest.mark.parametrize("strategy", ["tight", "loose"])
def test_a_strategy_bets_good_cards_and_folds_bad_ones(strategy):
    caller = ol.Drinker(stack=50, strategy="caller", assign_share=0)
    player = ol.Drinker(stack=50, strategy=strategy, assign_share=0)
    drinkers, others = [caller, caller, player, caller], ["QsQh", "JsJh", "TsTh"]

    def winnings(hole):
        return first_hand(drinkers, [*others[:2], hole, others[2]])[1][2]["stack"] - 50

    # Checking it down would win three shots and drink two.
    assert winnings("KsKh") > 1
    assert winnings("8c3d") == -1


@pytest.mark.parametrize("case", cases("barlimit"), ids=lambda case: str(case["stacks"]))
def test_games_match_the_reference_figures(case):
    tolerances = case["tolerance"] or [None] * len(case["stacks"])
    drinkers = [
        ol.Drinker(
            stack=stack, strategy="caller", assign_share=share, tolerance=most, target="leader"
        )
        for stack, share, most in zip(case["stacks"], case["assign_share"], tolerances, strict=True)
    ]
    games = 10_000
    result = ol.expected_shots(drinkers, games=games, seed=1)
    # A sampled reference has an error of its own.
    widening = np.sqrt(1 + games / case.get("games", np.inf))
    for column in {"shots", "win", "hands_per_game", *KINDS} & case.keys():
        stderr = result["stderr" if column == "shots" else f"{column}_stderr"]
        assert_within_error(result[column], stderr * widening, case[column])


def test_the_columns_add_up():
    result = ol.expected_shots(3, beers=1, games=300, seed=1)
    promised = ["player", "strategy", "shots", "stderr", "ci_low", "ci_high", *KINDS]
    promised += ["standard_drinks", "win", "hands_per_game", "games"]
    assert list(result)[: len(promised)] == promised
    np.testing.assert_allclose(result[KINDS].sum(axis=1), result["shots"])
    np.testing.assert_allclose(result["standard_drinks"], result["shots"] / 12)
    assert result["win"].sum() == pytest.approx(1)
    assert result["shots"].sum() < 36
    assert result["games"].tolist() == [300] * 3


def test_the_default_drinker_is_tight_and_spreads_half_with_no_tolerance():
    assert ol.Drinker() == ol.Drinker(
        strategy="tight", assign_share=0.5, target="spread", tolerance=None
    )


@pytest.mark.parametrize(
    ("players", "beers", "stacks"),
    [
        (3, 2, [24, 24, 24]),
        (None, [1, 2.5, 0.99], [12, 30, 11]),
        ([ol.Drinker(beers=1), ol.Drinker(stack=7), ol.Drinker()], 2, [12, 7, 24]),
    ],
    ids=["communist", "capitalist", "mixed"],
)
def test_a_beer_is_twelve_shots_rounded_down(players, beers, stacks):
    assert_frame_equal(
        ol.expected_shots(players, beers=beers, games=50, seed=1),
        ol.expected_shots([ol.Drinker(stack=stack) for stack in stacks], games=50, seed=1),
    )


def test_drinkers_who_are_alike_drink_and_win_alike():
    result = ol.expected_shots(4, beers=1, games=2000, seed=1)
    assert_within_error(result["win"], result["win_stderr"], 0.25)
    assert_within_error(result["shots"], result["stderr"], result["shots"].mean())


@pytest.mark.parametrize(
    ("players", "options", "message"),
    [
        (1, {}, "2 to 10, not 1"),
        (11, {}, "2 to 10, not 11"),
        (2.5, {}, "2.5"),
        ([ol.Drinker()], {}, "2 to 10, not 1"),
        ([ol.Drinker()] * 11, {}, "2 to 10, not 11"),
        (["tight", "loose"], {}, "Drinker.*not 'tight'"),
        (4, {"beers": 0}, "beers.*not 0"),
        (4, {"beers": -1}, "beers.*not -1"),
        (4, {"beers": 0.05}, "0.05 beers"),
        (4, {"beers": 1e308}, "beers"),
        (4, {"beers": float("nan")}, "nan"),
        (2, {"beers": [2, 0]}, "beers.*not 0"),
        (4, {"beers": [2, 4]}, "2 values for 4 players"),
        (4, {"limit": "none"}, "'none'"),
        (4, {"games": -1}, "games.*not -1"),
        (4, {"strategy": "tigth"}, "Did you mean 'tight'"),
        ([ol.Drinker(), ol.Drinker()], {"tolerance": 5}, "tolerance"),
    ],
)
def test_a_bad_table_is_refused(players, options, message):
    with pytest.raises(ol.InputError, match=message):
        ol.expected_shots(players, **options)


@pytest.mark.parametrize(
    "traits",
    [
        {"beers": 0},
        {"beers": "6"},
        {"stack": 0},
        {"stack": 1.5},
        {"beers": 1, "stack": 12},
        {"tolerance": 0},
        {"assign_share": 1.01},
        {"assign_share": -0.1},
        {"target": "host"},
        {"strategy": 3},
    ],
    ids=str,
)
def test_a_bad_drinker_is_refused(traits):
    with pytest.raises(ol.InputError, match=next(iter(traits))):
        ol.Drinker(**traits)
