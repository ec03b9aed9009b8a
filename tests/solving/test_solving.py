"""The solver's values, against other solvers and a plain best response."""

import _thread
import subprocess
import sys
import threading
import time
from itertools import combinations

import numpy as np
import pytest
from expected import cases
from reference_solving import SlowWalk

import oddslib as ol
from oddslib._ext.solving.kernels import BUILDS
from oddslib.cards.notation import card_text, parse_cards
from oddslib.shrinkage.policies import policy_for
from oddslib.solving import games, runouts, training

SPOTS = {case["name"]: case for case in cases("solving")}
RANGES = ["AA,KQs,T9s:0.5,65s", "QQ,AKs:0.75,JTs,55"]
CHIPS = {"pot": 61, "stack": 150}
SMALL = {"board": "Ks9h5d3c", **CHIPS, "bets": [0.5], "raises": ["all-in"], "threads": 1}


def averages(solution):
    return solution._play.stored.tobytes()


@pytest.mark.parametrize("name", SPOTS)
def test_values_agree_with_other_solvers(name):
    spot = SPOTS[name]
    arguments, (low, high) = spot["arguments"], spot["value_between"]
    # The benchmarks take the large spots to 0.1% of the pot, and check them again.
    target = 0.2 if "flop" in name else 0.02 if "turn" in name and "peer" in spot else 2e-4
    solution = ol.solve(spot["ranges"], **arguments, target=target, threads=1)
    assert solution.betting_sequences == spot["betting_sequences"]
    assert solution.exploitability <= target * arguments["pot"]
    assert low - 2 * solution.exploitability <= solution.value <= high + 2 * solution.exploitability


@pytest.mark.parametrize(
    "spot",
    [
        {"board": "Ks9h5d3c2s", "bets": [0.3, 1, "all-in"], "raises": [0.5, "all-in"]},
        {"board": "KsKh5d5c2s", "bets": [0.5], "raises": ["3x"], "rake": 0.1, "rake_cap": 15},
        {"board": "Ks9s5d3d", "bets": [1], "raises": [], "donks": [], "rake": 0.05},
        {"board": "Ks9s5s3s2s", "limit": "fixed", "bet": 20},
        {"board": "Ks9h5d3c", "bets": {"turn": [1], "river": ["all-in"]}, "raises": []},
        {"board": "Ks9s5s3s", "bets": {"turn": [0.5], "river": [2]}, "limit": "pot", "raises": []},
        {"board": "KsKh5d", "bets": {"flop": [1], "turn": [], "river": []}, "stack": 40},
    ],
    ids=lambda spot: spot["board"],
)
def test_a_slow_best_response_confirms_the_exploitability(spot):
    spot, ranges = CHIPS | spot, RANGES
    if len(spot["board"]) == 6:
        ranges = ["AsAh,7c6c", "QcQd,Ad5c,As4s,Ah4h"]
    solution = ol.solve(ranges, **spot, target=0.05, threads=1)
    slow = SlowWalk.of(solution, ranges, **spot)
    if len(spot["board"]) == 6:
        # Only checks follow the flop, so there is no need to ask about each of its 2,352 rivers.
        ask, ones = slow.play, [np.ones(len(own)) for own in slow.hands]
        slow.play = lambda line, actor: (
            {("check", 0): ones[actor]}
            if any(len(word) == 2 for word in line)
            else ask(line, actor)
        )
    assert solution.exploitability > 0.005
    assert (slow.value(0), slow.value(1)) == pytest.approx(solution.values, abs=1e-4)
    assert slow.exploitability() == pytest.approx(solution.exploitability, abs=1e-4)


@pytest.mark.parametrize("board", ["Ks9h5d3c", "Ks9s5s3s"])
def test_permuting_suits_changes_no_value(board):
    def value(text):
        ranges = [f"{RANGES[0]},{text[8:12]}", RANGES[1]]
        return ol.solve(ranges, **SMALL | {"board": text[:8]}, target=1e-4).value

    text = board + "7s6h"
    assert value(text.translate(str.maketrans("shdc", "dcsh"))) == pytest.approx(
        value(text), abs=0.01
    )


@pytest.mark.filterwarnings("ignore:The solver stopped")
def test_like_suits_are_solved_once_with_the_same_result(monkeypatch):
    # Later on, rounding decides between actions of equal value, and the two drift apart.
    spot = SMALL | {"board": "Ks9s5s", "target": 1e-9, "max_iterations": 2, "raises": []}
    merged = ol.solve(["AA,65s", "QQ,JTs"], **spot)
    monkeypatch.setattr(runouts, "swaps_keeping", lambda *_: ())
    plain = ol.solve(["AA,65s", "QQ,JTs"], **spot)
    assert len(averages(plain)) > 3 * len(averages(merged))
    assert merged.value == pytest.approx(plain.value, abs=1e-4)
    assert merged.exploitability == pytest.approx(plain.exploitability, abs=1e-4)
    line = "check, bet, call, Jh, check, check, Td"
    np.testing.assert_allclose(*(s.ranges(line)["value"] for s in (merged, plain)), atol=0.05)


@pytest.mark.parametrize(
    "spot",
    [
        {"board": "Ks9s5d3d", "bets": [0.3, 1], "raises": ["3x"], "rake": 0.05, "target": 0.001},
        {"board": "Ks9s5d3d", "locks": {"bet": {"fold": 0.5}}, "target": 1e-5},
        {"board": "Ks9s5s", "raises": []},
    ],
)
@pytest.mark.filterwarnings("ignore:The solver stopped")
def test_threads_and_instruction_sets_change_nothing(spot, monkeypatch):
    spot = SMALL | spot | {"max_iterations": 20}
    first = ol.solve(RANGES, **spot)
    monkeypatch.setattr(games, "STEP_WORK", 500_000)
    for threads, build in enumerate(BUILDS[1:] or BUILDS, 2):
        monkeypatch.setenv("ODDSLIB_KERNEL", build)
        second = ol.solve(RANGES, **spot | {"threads": threads})
        assert averages(first) == averages(second)
        assert (first.values, first.exploitability) == (second.values, second.exploitability)


def test_a_long_solve_goes_on_in_single_precision(monkeypatch):
    spot = SMALL | {"board": "Ks9h5d3c2s", "target": 0.001}
    halves = ol.solve(RANGES, **spot)
    monkeypatch.setattr(training, "_MOST_IN_HALVES", 10)
    singles = ol.solve(RANGES, **spot)
    assert len(averages(singles)) == 2 * len(averages(halves))
    assert singles.value == pytest.approx(halves.value, abs=0.1)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces this limit")
@pytest.mark.parametrize("more", ["", "max_memory=100"])
def test_a_limit_on_memory_gives_a_message(more):
    code = f"""
import resource, oddslib as ol
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 3 * 10**8,) * 2)
try:
    ol.solve(["random", "random"], board="Ks9h5d", pot=10, stack=100, {more})
except ol.InputError as error:
    print(error)
"""
    found = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert "fewer bet sizes" in found.stdout


@pytest.mark.parametrize(
    ("spot", "line", "actions"),
    [
        ({"bets": [0.5, 0.501, 1, 9]}, "", ["check", "bet 31", "bet 61", "bet 150"]),
        ({"bets": [0.001], "bet": 10}, "", ["check", "bet 10"]),
        ({"bets": "50%", "raises": [0.01, 0.5]}, "bet", ["fold", "call", "raise 62", "raise 93"]),
        ({"bets": ["all-in"], "limit": "pot"}, "", ["check", "bet 61"]),
        ({"bets": [0.2], "limit": "pot"}, "bet 12", ["fold", "call", "raise 97"]),
        ({"limit": "fixed", "bet": 5}, "bet, raise, raise", ["fold", "call", "raise 40"]),
        ({"limit": "fixed", "bet": 5}, "bet, raise, raise, raise", ["fold", "call"]),
        ({"bets": ["turn", 1, "river", None]}, "", ["check"]),
        ({"raises": []}, "check, bet", ["fold", "call"]),
    ],
)
def test_sizes_are_rounded_and_held_within_the_rules(spot, line, actions):
    assert ol.solve(RANGES, **SMALL | {"board": "Ks9h5d3c2s"} | spot).actions(line) == actions


@pytest.mark.parametrize(
    ("change", "message", "argument"),
    [
        ({"ranges": ["AA"]}, "Give two ranges", "ranges"),
        ({"ranges": ["AsAh", "AsKd,AhKd"]}, "no deal", "ranges"),
        ({"ranges": ["KsQs", "AA"]}, "'KsQs' has a card of the board", "ranges"),
        ({"ranges": ["skilled", "AA"], "board": "Ks9h5d"}, "Add the turn", "board"),
        ({"board": ""}, "flop, turn or river", "board"),
        ({"pot": None}, "Give pot", "pot"),
        ({"pot": 10.555}, "two decimals", "pot"),
        ({"stack": 0}, "from 0.01", "stack"),
        ({"limit": "fixed"}, "Give bet", "bet"),
        ({"bets": [0]}, "not a size", "bets"),
        ({"bets": [True]}, "not a size", "bets"),
        ({"raises": ["huge"]}, "'huge' in raises", "raises"),
        ({"bets": {"turn": [1]}}, "no sizes for the river", "bets"),
        ({"bets": list(range(1, 20))}, "over the limit of 14", "bets"),
        ({"target": 0}, "above 0", "target"),
        ({"max_memory": 1e-5}, r"betting sequences need .* GB.*fewer bet sizes", "bets"),
        ({"stack": 10**9, "raises": [1e-9]}, "over 200 actions", "raises"),
        (
            {"stack": 10**7, "bets": [0.1, 0.3, 1], "raises": [0.3, 0.5, 1]},
            "past the limit",
            "bets",
        ),
    ],
)
def test_bad_spots_are_refused(change, message, argument):
    with pytest.raises(ol.InputError, match=message) as caught:
        ol.solve(**{"ranges": RANGES} | SMALL | change)
    assert caught.value.argument == argument


def test_a_tree_too_large_for_the_machine_is_refused(monkeypatch):
    monkeypatch.setattr(training, "available_memory", lambda: 10**9)
    with pytest.raises(ol.InputError, match=r"0\.8 GB that this machine can spare"):
        ol.solve(["random", "random"], board="Ks9h5d", pot=10, stack=1000)


def test_a_hand_that_is_never_dealt_does_not_drown_the_others():
    spot = SMALL | {"board": "Ks9h5d3c2s"}
    faint = ol.solve(["AsAh,7s6s", ol.Range({"As6s": 1, "QdQc": 1e-12})], **spot)
    assert faint.value == pytest.approx(ol.solve(["AsAh,7s6s", "QdQc"], **spot).value, abs=1e-3)


def test_with_no_bets_the_value_is_the_equity():
    # Some rivers leave the second player no hand at all.
    ranges = ["AA,T9s:0.5", "QsJs"]
    solution = ol.solve(ranges, **SMALL | {"board": "Ks9s5d", "bets": []})
    equity = ol.equity(ranges, board="Ks9s5d")["equity"][0]
    assert solution.value == pytest.approx(61 * equity, abs=1e-3)


def test_stopping_short_of_the_target_warns():
    with pytest.warns(UserWarning, match="max_iterations=3"):
        assert ol.solve(RANGES, **SMALL, max_iterations=3).iterations == 3


@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c_stops_it(threads):
    timer = threading.Timer(0.1, _thread.interrupt_main)
    timer.start()
    started = time.process_time()
    with pytest.raises(KeyboardInterrupt):
        ol.solve(RANGES, **SMALL | {"threads": threads}, target=1e-30, max_iterations=10**9)
    assert time.process_time() - started < 5


def test_a_skilled_range_is_what_the_policy_holds():
    board, policy = parse_cards("Kh8h7d2c"), policy_for(3)
    solution = ol.solve(["skilled", "Skilled"], **SMALL | {"board": board, "bets": []}, players=3)
    weights = solution.ranges().query("player == 'first'").set_index("combo")["weight"]

    def chance_of_keeping(pair, hand):
        if len(hand) == 2:
            return 1
        thrown = policy.discards(hand, board[: {5: 0, 4: 3, 3: 4}[len(hand)]])
        kept = [[card for card in hand if card != out] for out in thrown if out not in pair]
        return sum(chance_of_keeping(pair, each) for each in kept) / len(thrown)

    def deals(text):
        pair = parse_cards(text)
        others = combinations(set(range(52)) - {*board, *pair}, 3)
        assert card_text(pair) == text
        return sum(chance_of_keeping(pair, [*pair, *three]) for three in others)

    assert weights["AhQh"] / weights["9s8s"] == pytest.approx(deals("AhQh") / deals("9s8s"))
    assert weights["AhQh"] > 10 * weights.get("4s3d", 0)
