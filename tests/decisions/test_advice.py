"""The default advice, as a good player would judge it."""

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from plotted import drawn, prose, texts

import oddslib as ol
from oddslib.cli import main
from oddslib.decisions import solved
from oddslib.decisions.findings import FOLD_ANYWAY

FLOP = "UTG raise 5, BB call, Kh8d6c, check, bet 4"
TO_RIVER = "BTN raise 5, BB call, Kh8h7d, check, bet 7, call, 2c, check, check, Qs"
FIVE, SHRINKAGE = "AsKd7h4c2s", {"game": "shrinkage", "limit": "fixed"}
TO_TURN = "discard 2s, raise, call, Kh8h7d, discard 4c, check, bet, call, 3d, discard As"


@pytest.fixture(autouse=True)
def coarse(monkeypatch):
    for street in (1, 2):
        monkeypatch.setitem(solved.USUAL, street, solved.QUICK[street])


def advice(hand, line="", **arguments):
    return ol.action_values(hand, line=line, **{"players": 6, "seed": 1, "threads": 1} | arguments)


def best_of(found):
    return found["choice"][found["value"].idxmax()]


@pytest.mark.parametrize(
    ("hand", "line", "arguments", "right", "wrong"),
    [
        ("KsAc", FLOP, {}, ("call", "raise"), ["fold"]),
        (
            "9s9d",
            "UTG raise 5, BB call, 8h4d2c, check, bet 4",
            {},
            ("call", "raise"),
            ["fold", "raise 195"],
        ),
        ("JsJh", "UTG raise 5", {"seat": "BTN"}, ("call", "raise"), ["fold", "raise 200"]),
        ("QsQd", "CO raise 6, BTN raise 20", {"seat": "BB"}, ("call", "raise"), ["fold"]),
        ("7s2h", "", {}, "fold", ["call", "raise 200"]),
        ("KsJd", "BTN raise 5, BB call, Kh7h2d, check, all-in", {"stacks": 500}, "fold", ["call"]),
        ("7s7d", "BTN raise 5, BB call, Kh7h2d, check, all-in", {"stacks": 500}, "call", ["fold"]),
    ],
)
def test_routine_spots_come_out_right(hand, line, arguments, right, wrong):
    found = advice(hand, line, **arguments, trials=5000).set_index("choice", drop=False)
    assert best_of(found).startswith(right)
    assert not found["could_be_best"][wrong].any()
    assert ("call" in wrong) == (found["value"]["call"] < 0)


THREE_WAY = "CO raise 5, BTN call, BB call, 9h8d4c, check, bet 6"


@pytest.mark.parametrize(
    ("hand", "line", "arguments", "right"),
    [
        # Raising with any two cards.
        ("6s3d", "SB raise 6", {}, "fold"),
        ("8s2s", "SB raise 6", {}, ("fold", "call")),
        ("Js2d", "CO raise 5, BTN call", {"seat": "BB"}, "fold"),
        ("Ks8s", "UTG raise 5, BTN raise 16, fold, fold", {}, "fold"),
        ("As9d", "BTN raise 5, BB raise 22, raise 48", {}, "fold"),
        ("9d7c4h3s2s", "discard 2s, raise 5", {"rules": {"game": "shrinkage"}, "players": 2}, "f"),
        # Limping first in.
        ("AsAd", "", {}, "raise"),
        ("KsKd", "", {"players": 9}, "raise"),
        ("5s5d", "", {"seat": "BTN"}, "raise"),
        # Going all-in for many pots.
        ("AsAd", "UTG raise 6", {"players": 9}, "raise"),
        ("4s4d", THREE_WAY, {}, ("call", "raise")),
    ],
)
def test_a_play_that_only_fools_people_who_never_adapt_is_not_advised(hand, line, arguments, right):
    found = advice(hand, line, **arguments, trials=10_000)
    assert best_of(found).startswith(right)
    all_in = found.iloc[-1]
    if all_in["amount"] > 5 * found.attrs["spot"]["pot"]:
        assert all_in["loss"] > 2 * all_in["loss_stderr"]


def test_a_call_is_not_charged_for_paying_off_later():
    line = "call, call, fold, call, fold, check, Ts9sJs, check, check, bet 3, call, fold"
    found = advice("JdQd", line, amounts=[12], trials=4000)
    # Calling and then giving up would lose only the call.
    assert found["value"][1] > -3


def test_an_odd_play_is_advised_where_no_adapting_helps():
    spot = {"hand": "Qs8d", "seat": "BB", "trials": 3000}
    for line in ("UTG raise 30", "UTG all-in"):
        assert best_of(advice(**spot, line=line)) == "fold"
        found = advice(**spot, line=line, ranges={"UTG": "72o"})
        assert not found["could_be_best"][0]
    equity = ol.equity(["Qs8d", "72o"], seed=1)["equity"][0]
    assert found["value"][1] == pytest.approx(401 * equity - 198, abs=3 * found["stderr"][1])


def test_naming_typical_is_naming_none_and_others_are_taken_at_their_word():
    found = advice("Kd9d", TO_RIVER)
    assert_frame_equal(found, advice("Kd9d", TO_RIVER, strategies="typical"))
    assert set(found["method"]) == {"solved"}
    named = advice("Kd9d", TO_RIVER, strategies="tight", players=2)
    assert (set(named["method"]), "wilder" in named) == ({"exact"}, False)


@pytest.mark.parametrize("stacks", [300, 600, 2000, 20_000])
@pytest.mark.parametrize(
    ("players", "line"), [(2, "raise 6, raise 16"), (6, "BTN raise 6, BB raise 16"), (2, "raise 5")]
)
def test_deep_stacks_make_no_case_for_raising_with_rags(stacks, players, line):
    found = advice("7c2d", line, players=players, stacks=stacks, amounts=["all-in"], trials=8000)
    assert found["value"].iloc[-1] < 0


@pytest.mark.parametrize("size", [6, 7, 8, 10, 12])
def test_ace_king_is_no_fold_to_a_large_first_raise(size):
    found = advice("AcKd", f"CO raise {size}", amounts=[], trials=3000)
    assert not found["could_be_best"][0]


@pytest.mark.parametrize(
    ("line", "board"),
    [
        (f"{TO_RIVER}, check, bet 20", "Kh8h7d2cQs"),
        ("BTN raise 5, BB call, Kh8h7d, check, all-in", "Kh8h7d"),
    ],
)
def test_a_call_that_ends_the_betting_is_worth_its_equity_against_the_shown_range(line, board):
    table = {"players": 2, "stacks": 40, "rules": {"rake": 0.05, "rake_cap": 2}}
    found, held = (advice("Kd9d", line, **table, by=by) for by in ("action", "range"))
    equity = ol.equity(["Kd9d", ol.Range(held)], board=board)["equity"][0]
    pot, price = (found.attrs["spot"][name] for name in ("pot", "to_call"))
    assert found["value"][1] == pytest.approx(equity * (pot + price - 2) - price, abs=0.02)
    assert found["stderr"][1] == 0


def test_solved_values_agree_with_the_solver_on_the_shown_ranges():
    own, other = (ol.Range(advice("Kd9d", TO_RIVER, players=2, by=by)) for by in ("own", "range"))
    found = advice("Kd9d", TO_RIVER, players=2)
    sizes = {"bets": [0.33, 0.75, 1.5], "raises": [0.7, "all-in"], "reraises": ["all-in"]}
    full = ol.solve([own, other], board="Kh8h7d2cQs", pot=24, stack=188, **sizes, target=0.002)
    assert found["value"].max() == pytest.approx(own_value(full, "Kd9d"), abs=0.06 * 24)


def own_value(solution, combo):
    rows = solution.strategy(by="combo").query("combo == @combo")
    return rows["value"].max()


def test_a_hand_outside_its_own_range_is_played_well():
    line, ranges = f"{TO_RIVER}, check, bet 12", {"BB": "T9s,65s"}
    found = advice("KsKd", line, ranges=ranges).set_index("choice")["value"]
    assert found["call"] == pytest.approx(37, abs=0.5)
    assert found.max() > found["call"] + 2


@pytest.mark.parametrize("line", [TO_RIVER, "BTN raise 5, BB call, Kh8h7d"])
def test_a_range_of_ones_own_is_given_the_hand_that_is_held(line):
    lacking, whole = (advice("8s8d", line, ranges={"BB": f"22-55{x}"}) for x in ("", ",8s8d"))
    assert_frame_equal(lacking, whole)


def test_a_chip_more_or_less_changes_little():
    calls = [advice("Kd9d", f"{TO_RIVER}, check, bet {n}")["value"][1] for n in range(11, 21)]
    assert abs(np.diff(calls)).max() < 1.2
    raises = advice("KsAc", FLOP, amounts=list(range(12, 22)))["value"][2:]
    assert abs(np.diff(raises)).max() < 0.4


def test_hidden_cards_change_nothing():
    def river(seed):
        hand = ol.Hand([99] * 3, cards=["Kd9d", None, None], board="Kh8h7d2cQs", seed=seed)
        hand.fold(), hand.raise_to(6)
        while len(hand.board) < 5:
            hand.call()
        return ol.action_values(hand, seed=1)

    assert_frame_equal(river(1), river(2), check_exact=True)


def test_a_given_range_is_narrowed_by_later_play():
    given = {"UTG": "77+,AJs+,KQs,AQo+"}
    held = advice("KsAc", FLOP, ranges=given, by="range").query("probability > 0")
    assert set(held["combo"]) == set(ol.Range(given["UTG"]).without("KsAcKh8d6c"))
    assert held.set_index("combo")["weight"]["8s8h"] > held.set_index("combo")["weight"]["JsJh"]
    worse = advice("KsAc", FLOP, ranges={"utg": "88,66"})
    assert best_of(worse) == "fold"
    assert_frame_equal(worse, ol.action_values(**worse.attrs["inputs"], seed=1))


class Aces(ol.Strategy):
    def act(self, view):
        return "call" if any(card[0] == "A" for card in view.cards) or not view.board else "fold"


def test_a_given_range_keeps_its_weights_with_a_strategy_that_only_acts():
    line, ranges = "call, check, Kh8d6c, bet 2, call, 2s", {"BTN": "AA,AQs:0.5,QQ"}
    held = advice("5s5d", line, strategies=Aces, players=2, ranges=ranges, by="range", trials=4000)
    assert held.groupby("hand")["probability"].sum()[["AA", "AQs"]].tolist() == pytest.approx(
        [0.75, 0.25], abs=0.03
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"ranges": {"UTG": "KK"}, "hand": "KsKd"}, "'KK' leaves UTG no hand"),
        ({"ranges": {"UTG+1": "KK"}}, "no seat 'UTG\\+1'"),
        ({"ranges": {"UTG": "KK", 2: "AA"}}, "names a seat twice"),
        ({"ranges": "QQ+"}, "once for each position"),
        ({"ranges": {"UTG": "AA", "HJ": "AA"}}, "cannot give every player a hand"),
        ({"face_up": {"UTG": "2s"}}, "Only Shrinkage"),
        ({"hand": FIVE, "rules": SHRINKAGE, "line": "", "ranges": {"BB": "AA"}}, "last two cards"),
        (
            {"hand": FIVE, "rules": SHRINKAGE, "line": "discard 2s", "face_up": {"BB": "9d"}},
            "SB has thrown 1 card",
        ),
    ],
)
def test_bad_ranges_and_face_up_cards_say_what_is_wrong(arguments, message):
    with pytest.raises(ol.InputError, match=message):
        advice(**{"hand": "KsAc", "line": FLOP} | arguments)


def test_a_bluff_catcher_depends_on_the_opponent_and_every_output_says_so(capsys):
    line = f"{TO_RIVER}, check, bet 24"
    found = min(
        (advice(hand, line) for hand in ("9s9d", "As8s", "As7s", "5s5d", "Ad2d", "QdTd")),
        key=lambda each: abs(each["value"][1]),
    )
    assert found["tighter"][1] < 0 < found["wilder"][1]
    assert found["could_be_best"][:2].all()
    is_far_behind = found["loss"] > 4 * found["loss_stderr"]
    assert found["note"][found["could_be_best"] & is_far_behind].str.contains("Best against").all()
    assert found["note"].str.contains("Best against a").any()
    assert any("best if" in text for text in texts(drawn(found)))
    words = ["--players", "6", "--line", line, "--ranges", "BB=random"]
    assert main(["actions", found.attrs["spot"]["cards"], *words]) == 0
    assert "would be best instead" in capsys.readouterr().out


def test_notes_reach_the_table_and_the_plot_in_the_amounts_that_were_typed():
    line, rules = "raise 2.5, call, Kh7h2d, check, all-in", {"blinds": (0.5, 1)}
    found = advice("KsJd", line, players=2, rules=rules)
    assert "BTN's bet of 97.5 on the flop is rare" in found["note"][0]
    found.attrs.pop("notes")
    shown = prose(drawn(found))
    assert "is rare" in shown
    assert "102.5 in the pot and 97.5 to call" in shown


def test_a_hand_that_folds_whatever_is_thrown_is_ranked_by_its_share():
    found = advice("Kd8c7h4s2s", players=5, seat="UTG", rules=SHRINKAGE, trials=1000)
    assert found["note"][0] == FOLD_ANYWAY
    assert found["share"].is_monotonic_decreasing
    assert found["could_be_best"].tolist()[::4] == [True, False]
    strong = advice("AsAdKh9c2s", players=5, seat="BTN", rules=SHRINKAGE, trials=1000)
    values = strong.set_index("card")["value"]
    assert values["2s"] > values["As"] + 1


def test_shrinkage_is_solved_after_its_last_discard_with_ranges_and_face_up_cards():
    line = f"{TO_TURN}, check, bet"
    spot = {"hand": FIVE, "line": line, "players": 2, "rules": SHRINKAGE}
    found = advice(**spot)
    assert (set(found["method"]), found["could_be_best"][0]) == ({"solved"}, False)
    for method in ("auto", "sample"):
        beaten = advice(**spot, ranges={"BTN": "88"}, method=method, trials=500)
        assert best_of(beaten) == "fold"
    shown = advice(**spot, face_up={"BTN": "3c5d9s"}, by="range", trials=300)
    assert not shown["combo"].str.contains("3c|5d|9s").any()
    assert_frame_equal(shown, ol.action_values(**shown.attrs["inputs"], seed=1))


@pytest.mark.parametrize(
    ("hand", "line", "seat"),
    [
        ("KsQd", "raise 5, call, Kh8h7d, check, bet 5", 0),
        ("KsQd", "raise 5, call, Kh8h7d, check, check, 2c, check", 1),
        ("6s5s", "raise 5, call, Kh8h7d, check, check, 2c, check, check, Qs", 0),
    ],
)
def test_chips_that_the_opponent_cannot_match_change_nothing(hand, line, seat):
    stacks = [1000 if each == seat else 24 for each in range(2)]
    level, covering = (advice(hand, line, players=2, stacks=each) for each in (24, stacks))
    assert covering["amount"].tolist() == [*level["amount"][:-1], 995]
    figures = ["value", "stderr", "tighter", "wilder", "could_be_best"]
    assert_frame_equal(covering[figures], level[figures], atol=0.05)
    above = advice(hand, line, players=2, stacks=stacks, amounts=[19, 40, "all-in"])
    assert above["value"][-3:].nunique() == 1


def test_what_rests_on_a_sampled_range_carries_its_error():
    line = "discard 2s, raise 6, raise 20, call, Kh8h7d, discard 4c, bet 20, raise 50, call, 9c"
    spot = {"line": f"{line}, discard As, check, all-in", "rules": {"game": "shrinkage"}}
    for by, row, figure in ("action", "choice", "value"), ("own", "combo", "probability"):
        runs = pd.concat(advice(FIVE, **spot, players=2, by=by, seed=seed) for seed in range(8))
        rows = runs.groupby(row)
        largest = rows[figure].mean().nlargest(50).index
        ratio = rows[figure].var()[largest].sum() / (rows["stderr"].mean()[largest] ** 2).sum()
        assert 0.5 < ratio**0.5 < 1.6
