"""The value of each action, against plain references."""

import numpy as np
import pytest
from pandas.testing import assert_frame_equal
from reference_decisions import codes_of, dealt_values, river_values

import oddslib as ol
from oddslib.decisions import budgets
from oddslib.engine.rules import setup_for

FIXED, SHRINKAGE = ol.Rules(limit="fixed"), ol.Rules("shrinkage", "fixed")
FIVE = "AsKd7h4c2s"
RIVER = "raise 5, call, Kh8h7d, check, bet 7, call, 2c, check, check, Qs"


def played(hand, *steps):
    """A step is "fold", "call", an amount, a card to throw, or None to throw the first."""
    for step in steps:
        if step in ("fold", "call"):
            getattr(hand, step)()
        elif isinstance(step, int):
            hand.raise_to(step)
        else:
            hand.discard(step or hand.cards[hand.to_discard][0])
    return hand


def values_of(hand, strategies="tight", **arguments):
    return ol.action_values(hand, strategies, **{"seed": 1, "threads": 1} | arguments)


def assert_close(found, expected, errors=0):
    allowed = 4 * np.hypot(found["stderr"], errors) + 1e-9
    assert (abs(found["value"] - expected) <= allowed).all(), (found, expected, errors)


class Pairs(ol.Strategy):
    """Raises with a pair or, one time in five, without. It calls with a ten or better."""

    def mix(self, view):
        ranks = [card[0] for card in view.cards + view.board]
        strong = any(ranks.count(rank) > 1 for rank in ranks[:2])
        bet = (1 if strong else 0.2) * (view.min_raise_to is not None)
        stays = not view.to_call or strong or not {*ranks[:2]}.isdisjoint("TJQKA")
        return {"raise": bet, "call" if stays else "fold": 1 - bet}

    def act(self, view):
        (bold, chance), (meek, _) = self.mix(view).items()
        return bold if view.random() < chance else meek


class OpenPairs(Pairs):
    probabilities = Pairs.mix


@pytest.mark.parametrize(
    ("rules", "strategies", "steps"),
    [
        (FIXED, ["tight", "loose"], [4, "call", 2, "call", "call", "call", "call", 4]),
        (ol.Rules(), ["tight", "tight"], [5, "call", "call", 7, "call", "call", 17, "call"]),
        (ol.Rules(rake=0.1, rake_cap=9), ["loose", "tight"], [5, "call", "call", 7, *["call"] * 3]),
        (FIXED, ["expert", OpenPairs], ["call"] * 7 + [4]),
    ],
)
def test_the_river_agrees_with_enumeration(rules, strategies, steps):
    hand = played(
        ol.Hand([60, 80], rules, cards=["Kd9d", None], board="Kh8h7d2cQs", seed=1), *steps
    )
    found = values_of(hand, strategies)
    expected, chances = river_values(hand, strategies, codes_of(found))
    assert set(found["method"]) == {"exact"}
    assert not found["stderr"].any()
    assert found["value"].to_numpy() == pytest.approx(expected, abs=1e-9)
    assert found["loss"].to_numpy() == pytest.approx(expected.max() - expected, abs=1e-9)
    assert found["could_be_best"].tolist() == (found["loss"] == 0).tolist()
    assert_close(values_of(hand, strategies, method="sample", trials=3000), expected)
    held = values_of(hand, strategies, by="range")
    assert dict(zip(held["combo"], held["probability"], strict=True)) == pytest.approx(chances)


@pytest.mark.parametrize(
    ("hand", "strategies"),
    [
        (
            played(ol.Hand([40, 40], cards=["AhJh", None], board="Kh8h7d"), "call", "call"),
            ["loose", "maniac"],
        ),
        (
            played(ol.Hand([40, 40], ol.Rules(rake=0.3), cards=["AhAd", None]), "call"),
            ["loose", "maniac"],
        ),
        (
            played(ol.Hand([9, 30, 14], ol.Rules(ante=1), cards=["QsJs", None, None]), "call"),
            ["loose", "random", "loose"],
        ),
        (
            played(
                ol.Hand([50] * 3, SHRINKAGE, cards=[FIVE, None, None], board="Kh8h7d"),
                *["2s", None, None, "call", "call", "call"],
            ),
            ["tight", "loose", "loose,discards=greedy"],
        ),
    ],
    ids=["flop", "rake", "side pots", "discard"],
)
def test_values_agree_with_dealing_until_the_play_fits(hand, strategies):
    amounts = hand.max_raise_to and [hand.max_raise_to]
    found = values_of(hand, strategies, amounts=amounts, trials=4000)
    assert_close(found, *dealt_values(hand, strategies, found, 2000))


@pytest.mark.parametrize("board", ["", "Kh8h7d", "Kh8h7d2c"])
def test_against_a_caller_a_bet_is_worth_its_share_of_the_pot(board):
    steps = ["call"] * 2 * max(len(board) // 2 - 2, 0) or ["call"]
    hand = played(ol.Hand([100, 100], cards=["AhJh", None], board=board), *steps)
    found = values_of(hand, "caller", amounts=[10, "all-in"], trials=5000)
    share = ol.equity(["AhJh", "random"], board=board)["equity"][0]
    added = np.maximum(found["amount"] - hand.view(0).bets[0], 0)
    assert_close(found, share * (hand.pot + 2 * added) - added)
    assert (found["stderr"] <= 0.007 * (hand.pot + 2 * added)).all()


def test_against_a_caller_a_discard_is_worth_its_share_of_the_pot():
    line = "discard 2s, call, check, Kh8h7d, discard 4c, check, check, 3d"
    found = values_of(FIVE, "caller", line=line, rules=SHRINKAGE, precision=0.002)
    shares = ol.discard_values("AsKd7h", board="Kh8h7d3d", dead="2s4c").set_index("discard")
    assert found["action"].tolist() == ["discard"] * 3
    assert_close(found, 4 * shares["value"][found["card"]].to_numpy())
    assert found["card"][found["expert"].idxmax()] == shares.index[0]


def test_a_strategy_that_only_acts_is_read_by_asking_it():
    line = "raise, call, Kh8h7d, bet, call, 2c, check, check, Qs, bet"
    exact = values_of("Kd9d", [OpenPairs, "tight"], line=line, rules=FIXED)
    found = values_of("Kd9d", [Pairs, "tight"], line=line, rules=FIXED, trials=3000)
    assert (exact["method"][0], found["method"][0]) == ("exact", "sample")
    assert_close(found, exact["value"])


@pytest.mark.parametrize(
    ("spot", "trials"),
    [
        ({"hand": "Kd9d", "strategies": "loose", "line": RIVER}, 320),
        ({"hand": "AhJh", "line": "raise, call, call, Kh8h7d", "players": 3, "rules": FIXED}, 320),
        ({"hand": FIVE, "line": "discard 2s, raise, call, Kh8h7d", "rules": SHRINKAGE}, 200),
    ],
    ids=["river", "three seats", "weighted"],
)
def test_intervals_cover_the_exact_values(spot, trials):
    truth = values_of(**spot, trials=100 * trials, seed=1000)
    runs = [values_of(**spot, method="sample", trials=trials, seed=seed) for seed in range(50)]
    covered = [truth["value"].between(run["ci_low"], run["ci_high"]) for run in runs]
    assert 0.9 <= np.mean(covered) <= 0.995
    assert np.mean([run["could_be_best"][truth["value"].idxmax()] for run in runs]) >= 0.95
    assert not all(run["could_be_best"].all() for run in runs)


def test_large_blocks_give_the_same_values_and_true_errors():
    spot = {"hand": "Kd9d", "line": "raise 5, call, Kh8h7d, check, bet 7, call, 2c, check"}
    spot |= {"amounts": [12, 60]}
    large = [values_of(**spot, precision=0.05, seed=seed) for seed in range(30)]
    small = [values_of(**spot, trials=4000, seed=seed) for seed in range(30, 60)]
    values, others = (np.array([run["value"] for run in runs]) for runs in (large, small))
    spread = values.std(axis=0, ddof=1)
    error = np.hypot(spread, others.std(axis=0)) / np.sqrt(30)
    assert (abs(values.mean(axis=0) - others.mean(axis=0)) < 3.5 * error).all()
    assert spread == pytest.approx(np.mean([run["stderr"] for run in large], axis=0), rel=0.4)


@pytest.mark.parametrize("by", ["action", "range"])
@pytest.mark.parametrize(
    ("rules", "own", "steps"),
    [
        (ol.Rules(), "AhJh", [5, "call", "call"]),
        (SHRINKAGE, FIVE, [None] * 3 + [4, "call", "call"]),
    ],
)
def test_hidden_cards_change_nothing(rules, own, steps, by):
    hands = [
        played(ol.Hand([99] * 3, rules, cards=[own, None, None], board="Kh8h7d", seed=seed), *steps)
        for seed in (1, 2)
    ]
    assert hands[0].cards != hands[1].cards
    first, second = (values_of(hand, "expert", by=by, trials=300) for hand in hands)
    assert_frame_equal(first, second, check_exact=True)
    assert first.attrs == second.attrs


def test_any_seat_may_be_asked_about_a_discard_whatever_the_others_have_thrown():
    def start():
        return ol.Hand([50] * 3, SHRINKAGE, cards=[None, FIVE, None], seed=1)

    hands = [start(), played(start(), None), played(start(), None, "2s")]
    first, *others = (values_of(hand, seat=1, trials=200).set_index("card") for hand in hands)
    for other in others:
        assert_frame_equal(first, other)
    assert values_of(hands[0], trials=10).attrs["spot"]["seat"] == 0


def test_face_up_discards_are_known_cards():
    setup = setup_for(SHRINKAGE, 2)._replace(face_up=True)
    hand = ol.Hand._from_setup(SHRINKAGE, setup, [50, 50], [FIVE, "AhAdQc9c3d"], "Kh8h7d", 1)
    played(hand, "2s", "Ah", "call", "call", "4c", "3d")
    held = values_of(hand, "caller", by="range", trials=2000)
    assert not held["combo"].str.contains("Ah|3d|2s|4c").any()
    assert held["probability"].sum() == pytest.approx(1)
    assert len(held) == 42 * 41 / 2


def test_threads_change_nothing_and_the_hand_is_left_as_it_was():
    hand = played(ol.Hand([60] * 4, cards=[None, None, None, "QsQd"], seed=1), 5)
    before = repr(hand)
    one, three = (values_of(hand, precision=0.15, threads=threads) for threads in (1, 3))
    assert_frame_equal(one, three, check_exact=True)
    assert one["stderr"].max() <= 0.15 * hand.pot
    assert repr(hand) == before


def test_the_rows_are_the_usual_sizes_and_those_of_expert():
    hand = played(ol.Hand([400, 400], cards=["AhJh", None], board="Kh8h7d"), 15, "call", "call", 20)
    found = values_of(hand, trials=100)
    assert found["action"].tolist() == ["fold", "call", *["raise"] * (len(found) - 2)]
    assert found.loc[0, ["value", "stderr", "ci_low", "ci_high"]].tolist() == [0] * 4
    assert found["amount"][[1, 2, len(found) - 1]].tolist() == [20, 40, 385]
    assert len(found) >= 7
    keys = found["amount"].where(found["action"] == "raise", found["action"])
    shown = {key: chance for key, chance in zip(keys, found["expert"], strict=True) if chance}
    assert shown == pytest.approx(ol.Bot("expert").probabilities(hand.view(0)))
    named = values_of(hand, amounts=[61, "all-in", 61], trials=100)
    assert named["choice"].tolist() == ["fold", "call", "raise 61", "raise 385"]


def test_the_default_error_is_a_hundredth_of_the_pot_unless_the_work_runs_out(monkeypatch):
    spot = {"hand": "AhJh", "line": "raise 5, call, Kh8h7d, check, bet 7", "stacks": 40}
    assert values_of(**spot)["stderr"].max() <= 0.01 * 17
    monkeypatch.setattr(budgets, "_MOST_WORK", 10_000)
    rough = values_of(**spot | {"stacks": 400})
    assert rough["stderr"].max() > 0.02 * 17
    assert rough["trials"][0] < 2000


def test_a_size_that_the_strategy_never_uses_is_read_as_the_nearest():
    usual, odd = (values_of("Kd9d", line=f"{RIVER}, bet {n}", by="range") for n in (17, 12))
    assert_frame_equal(usual, odd.assign(note=""))
    assert odd["note"][0] == odd.attrs["notes"][0]
    assert usual.attrs["notes"] == []
    assert odd.attrs["notes"] == [
        "BB's bet of 12 on the river is read as 17, the nearest size that “tight” uses."
    ]


@pytest.mark.parametrize(("rules", "hand"), [(FIXED, "Kd9d"), (SHRINKAGE, FIVE)])
def test_an_action_that_the_strategy_never_takes_tells_nothing(rules, hand):
    line = "discard 2s, " * (rules is SHRINKAGE) + "raise"
    found = values_of(hand, "caller", line=line, rules=rules, trials=100)
    assert found["value"].notna().all()
    assert "BTN's raise to 4 before the flop is taken to tell nothing" in found.attrs["notes"][0]


class RareOverbets(ol.Strategy):
    def probabilities(self, view):
        return {5: 0.99, 50: 0.01}


def test_a_size_that_the_strategy_seldom_uses_is_pointed_out():
    usual, rare = (values_of("Kd9d", RareOverbets, line=f"raise {n}", by="class") for n in (5, 50))
    assert usual.attrs["notes"] == []
    assert (
        "raise to 50 before the flop is a size that “RareOverbets” seldom" in rare.attrs["notes"][0]
    )


class RareLeads(ol.Strategy):
    def probabilities(self, view):
        return {"call": 0.99, 4: 0.01} if view.board and not view.to_call else {"call": 1}


def test_a_bet_that_the_strategy_seldom_makes_is_pointed_out():
    usual, rare, resized = (
        values_of("Kd9d", RareLeads, line=f"call, check, Kh8h3c, {action}", by="class")
        for action in ("check", "bet 4", "bet 5")
    )
    assert usual.attrs["notes"] == []
    assert "bet of 4 on the flop is a play that “RareLeads” seldom makes" in rare.attrs["notes"][0]
    (note,) = resized.attrs["notes"]
    assert "is read as 4" in note
    assert "That is a play that “RareLeads” seldom makes" in note


class OnlyAces(ol.Strategy):
    def probabilities(self, view):
        return {"call" if {card[0] for card in view.cards} == {"A"} else "fold": 1}


def test_opponents_who_cannot_all_hold_what_they_claim_still_get_an_answer():
    spot = {"hand": "KsKd", "strategies": OnlyAces, "players": 5, "trials": 500, "by": "range"}
    two = values_of(**spot, line="call, call")
    assert two.query("probability > 0").groupby("position")["hand"].agg(set)["UTG"] == {"AA"}
    assert two.attrs["notes"] == []
    assert "does not have the cards" in values_of(**spot, line="call, call, call").attrs["notes"][0]
