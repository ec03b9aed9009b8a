"""Discards, equity and pot odds against players whose cards are unknown."""

from collections import Counter
from functools import cache
from itertools import combinations, product
from math import comb, prod
from random import Random

import numpy as np
import pytest
import reference_shrinkage as plain
from expected import assert_within_error
from pandas.testing import assert_frame_equal
from reference import best_seats, cards

import oddslib as ol
from oddslib.cards.combos import COMBO_INDEX
from oddslib.cards.ranges import combo_weights
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.options import Run, Stop
from oddslib.shrinkage.policies import policy_for, policy_path, read_tables
from oddslib.shrinkage.pot_share import EquityPlan
from oddslib.shrinkage.spots import DiscardSpot
from oddslib.shrinkage.valuing import values_of

SPOT = {"board": "Kh8h7d2c", "dead": "3c"}


@cache
def keep_ranks(players):
    return read_tables(policy_path(players)).keep_ranks


def hands_of(seat, deck, players):
    """The weight of each hand that a player may be dealt."""
    if not isinstance(seat, str):
        return {tuple(seat): 1}
    way, _, share = seat.partition(" ")
    if way not in ("skilled", "greedy"):
        weights = combo_weights(seat)
        return {pair: w for pair in combinations(deck, 2) if (w := weights[COMBO_INDEX[pair]])}

    def percentile(hand):
        keep = sorted(set(hand) - {policy_for(players).discards(hand, [])[0]})
        return keep_ranks(players)[sum(comb(c, i + 1) for i, c in enumerate(keep))] / 2.55

    floor = 100 - float(share.strip("%") or 100)
    return {hand: 1 for hand in combinations(deck, 5) if percentile(hand) >= floor}


def every_deal(choices, used=frozenset()):
    """Each way to give all the players a hand, with its weight."""
    if not choices:
        return [((), 1)]
    return [
        ((hand, *rest), weight * more)
        for hand, weight in choices[0].items()
        if used.isdisjoint(hand)
        for rest, more in every_deal(choices[1:], used.union(hand))
    ]


def played_out(seats, board, deck):
    """Each seat's equity over every deal and board."""
    skilled, shares = policy_for(len(seats)).discards, Counter()
    ways = [plain.greedy if str(seat).startswith("greedy") else skilled for seat in seats]
    final_pairs = cache(lambda seat, hand, shown: plain.final_pairs(ways[seat], hand, shown))
    for hands, weight in every_deal([hands_of(seat, deck, len(seats)) for seat in seats]):
        for whole in plain.whole_boards(board, sorted(set(deck).difference(*hands))):
            finals = (final_pairs(seat, hand, whole[:4]).items() for seat, hand in enumerate(hands))
            for ending in product(*finals):
                pairs, chances = zip(*ending, strict=True)
                won = best_seats(
                    {i: plain.ranked(frozenset(p + whole)) for i, p in enumerate(pairs)}
                )
                shares.update(dict.fromkeys(won, weight * prod(chances) / len(won)))
    return [shares[seat] / shares.total() for seat in range(len(seats))]


def short_deck(kinds, shown, live):
    """Players with cards for each number in `kinds`, a board, the live cards and the dead ones."""
    cards = iter(Random(live + shown).sample(range(20, 52), 32))
    *seats, board, deck = (
        size if isinstance(size, str) else [next(cards) for _ in range(size)]
        for size in (*kinds, shown, live)
    )
    return seats, board, deck, sorted(set(range(52)).difference(board, deck, *seats))


@pytest.mark.parametrize(
    ("kinds", "shown", "live"),
    [
        ((5, "skilled"), 0, 10),
        (("random", 4), 0, 7),
        (("skilled", 4), 3, 8),
        ((3, "random", 4), 3, 6),
        (("random", "skilled", 3), 4, 8),
        ((2, "skilled", "skilled"), 5, 10),
        (("skilled", "random"), 5, 9),
        ((4, "greedy"), 3, 9),
        (("skilled 30%", 4), 0, 10),
        ((2, "skilled 30%", "greedy 50%"), 5, 11),
        (("99+,AJ+:0.3", 3, "skilled 50%", "30%"), 4, 10),
    ],
)
def test_sampling_matches_playing_out_every_deal(kinds, shown, live):
    seats, board, deck, dead = short_deck(kinds, shown, live)
    result = ol.shrinkage_equity(seats, board=board, dead=dead, trials=40_000, seed=1)
    for row, expected in zip(result.itertuples(), played_out(seats, board, deck), strict=True):
        assert_within_error(row.equity, row.stderr, expected)


@pytest.mark.parametrize(
    ("versus", "live"),
    [
        (["greedy"], 13),
        (["skilled 30%"], 13),
        (["greedy", "random"], 9),
        (["30%", "30%", "99+:0.3,AK"], 13),
        (["skilled 50%", "20%"], 11),
    ],
)
def test_a_last_discard_matches_playing_out_every_deal(versus, live):
    (hand, *_), board, deck, dead = short_deck((3, *versus), 4, live)
    result = ol.discard_values(hand, board=board, dead=dead, versus=versus, trials=20_000, seed=1)
    for row in result.itertuples():
        expected = played_out([cards(row.keep), *versus], board, deck)[0]
        assert_within_error(row.value, row.stderr, expected)


def test_the_last_discard_is_planned_against_the_opponents_that_are_given():
    # Against a set only the draw is worth keeping, where the policy would often keep the pair.
    spot = {"hand": "KsQh5h2c", "board": "Kh8h7d", "trials": 40_000, "seed": 1}
    exact = ol.discard_values(**spot, versus="8s8c")["value"][0]
    found = ol.discard_values(**spot, versus=["8s8c", "3s3d"]).iloc[0]
    assert found["value"] == pytest.approx(exact, abs=0.03)


def test_a_greedy_player_discards_as_the_engine_s_does():
    hands = ["greedy", "skilled", "skilled"]
    sampled = ol.shrinkage_equity(hands, trials=100_000, seed=1).iloc[0]
    played = ol.discard_loss(["greedy"], players=3, trials=100_000, seed=1).iloc[0]
    error = np.hypot(sampled["stderr"], played["stderr"])
    assert_within_error(1 / 3 - sampled["equity"], error, played["loss"])


def test_the_best_fifth_of_hands_are_those_of_the_chart():
    chart = ol.shrinkage_chart(by="kind", precision=0.004, seed=1)
    best = chart[chart["frequency"].cumsum() <= 0.2]
    share = f"skilled {100 * best['frequency'].sum():.1f}%"
    found = ol.shrinkage_equity([share, "skilled"], trials=50_000, seed=1)["equity"][0]
    assert found == pytest.approx(np.average(best["value"], weights=best["frequency"]), abs=0.01)


@pytest.mark.parametrize("versus", [["skilled 10%"] * 3, ["JJ+,AK"] * 3], ids=["shares", "ranges"])
def test_intervals_cover_where_deals_are_weighted(versus):
    plan = EquityPlan.checked(["KsQd", *versus], SPOT["board"], "3c", "auto", 200, None)
    equities = [plan.shares(Executor(Run(seed, 1, False))).equity for seed in range(200)]
    truth = np.mean([each.value[0] for each in equities])
    assert 0.91 < np.mean([each.low[0] <= truth <= each.high[0] for each in equities]) <= 0.995
    spot = DiscardSpot.read("KsQd3c", SPOT["board"], "", versus, None)
    runs = [
        values_of(spot, False, Stop("trials", 200, None), Executor(Run(seed, 1, False))).value
        for seed in range(200)
    ]
    truth = np.mean([each.value[0] for each in runs])
    assert 0.91 < np.mean([each.low[0] <= truth <= each.high[0] for each in runs]) <= 0.995


@pytest.mark.parametrize(
    ("text", "listed"),
    [
        ("Skilled 20 %, greedy,random", ["skilled 20%", "greedy", "random"]),
        ("QQ+,AK and skilled 12,5%", ["QQ+,AK", "skilled 12.5%"]),
        ("greedy, QQ+, AK", ["greedy", "QQ+,AK"]),
        ("skilled 20%, QQ+", ["skilled 20%", "QQ+"]),
        ("random, random, skilled", ["random", "random", "skilled"]),
        ("skilled, random, QQ+", ["skilled", "random", "QQ+"]),
        ("QQ+, AK; random,", ["QQ+,AK", "random"]),
        ("skilled,20%,greedy top 30%,QQ+", ["skilled", "20%", "greedy 30%", "QQ+"]),
    ],
)
def test_a_mix_of_opponents_may_be_one_text(text, listed):
    one, other = (
        ol.discard_values("KsQd3c", board=SPOT["board"], versus=versus, trials=200, seed=1)
        for versus in (text, listed)
    )
    assert one.equals(other)
    assert set(one["opponents"]) == {len(listed)}


def test_known_hands_can_be_sampled_and_are_otherwise_exact():
    hands, board = ["AsKd7h", "AhKc7c9d", "9h6h5s4s"], "Kh8h7d"
    exact = ol.shrinkage_equity(hands, board=board, trials=10)
    sampled = ol.shrinkage_equity(hands, board=board, method="sample", trials=40_000, seed=1)
    assert (exact["method"][0], sampled["method"][0]) == ("exact", "sample")
    for column, error in [("equity", "stderr"), ("win", "win_stderr"), ("tie", "tie_stderr")]:
        for found, stderr, truth in zip(
            sampled[column], sampled[error], exact[column], strict=True
        ):
            assert_within_error(found, stderr, truth)


def test_intervals_cover_the_exact_value_of_the_same_keep():
    values = ol.discard_values("KsQd3c", board=SPOT["board"]).set_index("discard")["value"]
    rows = [
        ol.shrinkage_equity(["KsQd", "skilled"], **SPOT, trials=300, seed=seed).iloc[0]
        for seed in range(300)
    ]
    assert 0.91 < np.mean([row.ci_low <= values["3c"] <= row.ci_high for row in rows]) < 0.99


def test_a_precision_gives_one_answer_on_any_number_of_threads():
    hands = ["Skilled", "AsKd7h4c2s", "random"]
    one, three = (ol.shrinkage_equity(hands, precision=0.002, seed=1, threads=n) for n in (1, 3))
    assert_frame_equal(one, three, check_exact=True)
    assert one["hand"].tolist() == ["skilled", "AsKd7h4c2s", "random"]
    assert one["stderr"].max() <= 0.002
    assert one["equity"].sum() == pytest.approx(1)


@pytest.mark.parametrize(
    ("hands", "options", "message"),
    [
        (["KsQd", "skiled"], {}, "Did you mean 'skilled'"),
        (["KsQd", "QQ++"], {}, "An opponent is 'skilled', 'greedy'"),
        (["KsQd5x", "skilled"], {}, "'5x' in player 1's hand"),
        (["KsQd4s", "QQ+"], {"board": "Kh8h7d"}, "only from the turn on"),
        (["KsQd", "AA", "AA", "AA"], {}, "can hardly give 3 players"),
        (["KsQd", "skilled"], {"method": "exact"}, "no exact answer"),
        (["KsQd", *["skilled"] * 7], {"dead": range(4, 15)}, "too few"),
        (["KsQd", "skilled"], {"board": ""}, "has 5 or 4 cards"),
        (["KsQd", "skilled"], {"trials": 0}, "trials"),
    ],
)
def test_bad_opponents_are_refused(hands, options, message):
    with pytest.raises(ol.InputError, match=message):
        ol.shrinkage_equity(hands, **SPOT | options)


@pytest.mark.parametrize(
    ("hands", "options"),
    [
        (["KsQd", "skilled", "skilled"], {}),
        (["KsQd4s", "AhJh9c"], {}),
        (["KsQd4s", "random"], {}),
        (["KsQd", "skilled 20%", "QQ+"], {}),
        (["KsQd", "greedy"], {}),
        (["KsQd", "random"], {"game": "shrinkage"}),
    ],
)
def test_pot_odds_takes_shrinkage_hands(hands, options):
    equity = ol.shrinkage_equity(hands, **SPOT, trials=2000, seed=1).iloc[0]
    call = ol.pot_odds(100, 50, hands=hands, **SPOT, **options, trials=2000, seed=1).iloc[0]
    assert (call["equity"], call["method"]) == (equity["equity"], equity["method"])
    assert call["opponents"] == len(hands) - 1
    assert call["call_value"] == pytest.approx(200 * equity["equity"] - 50)
    assert call["stderr"] == pytest.approx(200 * equity["stderr"])


def test_pot_odds_reads_as_holdem_whatever_can_be():
    hands = ["KsQd", "AsAd QhQc"]
    call = ol.pot_odds(100, 50, hands=hands, board="Kh8h7d")
    assert call["equity"][0] == ol.equity(hands, board="Kh8h7d")["equity"][0]
    with pytest.raises(ol.InputError, match="skilled"):
        ol.pot_odds(100, 50, hands=["KsQd", "skilled"], **SPOT, game="holdem")
