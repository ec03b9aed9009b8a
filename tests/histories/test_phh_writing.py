"""Writing PHH, checked by replaying it here and in PokerKit."""

import numpy as np
import pytest
from pokerkit import HandHistory

import oddslib as ol
from oddslib.histories import sources

LIMITS = ["fixed", "pot", "no"]
FORCED_BETS = [{}, {"ante": 1}, {"big_blind_ante": 2}, {"straddle": 4}]
# PokerKit warns when the random strategy folds a hand that it could check.
pytestmark = pytest.mark.filterwarnings("ignore:There is no reason for this player to fold")


def finished(seats=2):
    return ol.Hand([50] * seats, seed=1).play(["caller"] * seats)


def assert_pokerkit_agrees(path):
    with path.open("rb") as file:
        histories = list(HandHistory.load_all(file))
    assert histories
    for history in histories:
        *_, (state, _) = history.state_actions
        assert not state.status
        # PokerKit mends a history by adding checks and folds, which would hide a fault.
        bets = [action for action in history.actions if action.split()[1] in ("f", "cc", "cbr")]
        kinds = ("Folding", "CheckingOrCalling", "CompletionBettingOrRaisingTo")
        assert sum(type(step).__name__ in kinds for step in state.operations) == len(bets)
        # It gives all the odd chips to one winner.
        assert state.stacks == pytest.approx(history.finishing_stacks, abs=len(state.stacks) - 2)


@pytest.mark.parametrize("limit", LIMITS)
@pytest.mark.parametrize("forced", FORCED_BETS, ids=str)
@pytest.mark.parametrize("seats", [2, 4])
def test_simulated_hands_replay_here_and_in_pokerkit(tmp_path, limit, forced, seats):
    path, strategies = tmp_path / "hands.phhs", ["maniac", "caller", "random", "loose"][:seats]
    played = ol.simulate(strategies, ol.Rules(limit=limit, **forced), hands=8, out=path, seed=seats)
    assert ol.replay(path).drop(columns="hand_id").equals(played.drop(columns="hand_id"))
    assert_pokerkit_agrees(path)


@pytest.mark.parametrize("limit", LIMITS)
def test_hands_with_short_stacks_replay_exactly(tmp_path, limit):
    rng, hands = np.random.default_rng(1), []
    for seed in range(150):
        stacks = rng.integers(1, 30, rng.integers(2, 8)).tolist()
        hand = ol.Hand(stacks, ol.Rules(limit=limit, **FORCED_BETS[seed % 4]), seed=seed)
        hands.append(hand.play(rng.choice(["random", "caller"], len(stacks)).tolist()))
    ol.write_phh(hands, tmp_path / "hands.phhs")
    ends = ol.replay(tmp_path)["finishing_stack"].tolist()
    assert ends == [stack for hand in hands for stack in hand.stacks]


@pytest.mark.parametrize("game", ["holdem", "shrinkage"])
@pytest.mark.parametrize("blinds", [(0.05, 0.1), (1, 2)])
@pytest.mark.parametrize("rake", [{}, {"rake": 0.05, "rake_cap": 1.5}], ids=str)
def test_decimals_and_rake_are_written_as_typed(tmp_path, game, blinds, rake):
    rules, table = ol.Rules(game, blinds=blinds, **rake), ["maniac", "caller", "random"]
    played = ol.simulate(table, rules, stack=30, hands=30, out=tmp_path / "a.phhs", seed=1)
    read = ol.replay(tmp_path / "a.phhs")
    assert set(read["status"]) == {"finished"}
    assert set(played["starting_stack"]) == {30 * blinds[1]}
    assert played["net"].tolist() == pytest.approx(read["recorded_net"].tolist())
    assert played["rake"].tolist() == pytest.approx(read["rake"].tolist())
    assert played["all_in_net"].sum() == pytest.approx(-played["rake"].sum())
    assert (played["rake"].sum() > 0) == bool(rake)
    hands = [ol.Hand([20.25, 7.5, 31], rules, seed=seed).play(table) for seed in range(20)]
    ol.write_phh(hands, tmp_path / "b.phhs")
    read = ol.replay(tmp_path / "b.phhs")
    ends = [stack for hand in hands for stack in hand.stacks]
    assert (read["finishing_stack"] - read["rake"]).tolist() == pytest.approx(
        ends, abs=1.5 * bool(rake)
    )
    assert read["recorded_stack"].tolist() == ends


def test_a_raise_that_nobody_can_answer_is_written_as_a_call(tmp_path):
    hand = ol.Hand([100, 10, 20], seed=1)
    hand.raise_to(20)
    hand.raise_to(60)
    hand.call()
    ol.write_phh(hand, tmp_path / "hand.phhs")
    assert_pokerkit_agrees(tmp_path / "hand.phhs")


def test_simulated_shrinkage_replays_to_the_same_table(tmp_path):
    path, strategies = tmp_path / "hands.phhs", ["random", "caller", "maniac"]
    played = ol.simulate(strategies, {"game": "shrinkage"}, stack=9, hands=30, out=path, seed=1)
    assert ol.replay(path).drop(columns="hand_id").equals(played.drop(columns="hand_id"))


def test_names_stay_text(tmp_path):
    names = ['a"]\nvariant = "PO"\\', "'''\x00\x7f\u2028 é🂡 # x"]
    ol.write_phh(finished(), tmp_path / "hand.phh", players=names)
    assert ol.replay(tmp_path)["player"].tolist() == names
    assert HandHistory.loads((tmp_path / "hand.phh").read_text("utf-8")).players == names


def test_the_button_moves_and_the_seed_repeats():
    rules, strategies = {"game": "shrinkage"}, ["tight", "loose", "tight"]
    rows = ol.simulate(strategies, rules, hands=4, seed=1)
    assert rows["player"].tolist()[2::3] == ["tight #2", "tight #1", "loose", "tight #2"]
    assert rows.equals(ol.simulate(strategies, rules, hands=4, seed=1))
    assert not rows.equals(ol.simulate(strategies, rules, hands=4, seed=2))


@pytest.mark.parametrize(
    ("hands", "name", "options", "words"),
    [
        (lambda: [finished(), ol.Hand([9, 9])], "a.phhs", {}, "Hand 2 is not over"),
        (lambda: [finished()] * 2, "a.phh", {}, "in .phhs"),
        (list, "a.phhs", {}, "Give a Hand"),
        (finished, "a.txt", {}, "in .phh or .phhs"),
        (finished, "absent/a.phh", {}, "no folder"),
        (finished, "a.phh", {"players": ["one"]}, "needs 2 names"),
        (finished, "a.phh", {"players": ["\ud800", ""]}, "not valid Unicode"),
    ],
)
def test_a_refusal_leaves_no_file(tmp_path, hands, name, options, words):
    with pytest.raises(ol.InputError, match=words):
        ol.write_phh(hands(), tmp_path / name, **options)
    assert not list(tmp_path.iterdir())


def test_a_file_is_replaced_only_on_request_and_only_by_a_whole_one(tmp_path, monkeypatch):
    path = tmp_path / "hands.phhs"
    path.write_text("old")
    with pytest.raises(ol.InputError, match="already exists"):
        ol.simulate(["tight", "loose"], out=path)
    with monkeypatch.context() as patch:
        patch.setattr(sources, "MAX_BYTES", 1000)
        with pytest.raises(ol.InputError, match="fewer hands"):
            ol.simulate(["tight", "loose"], out=path, overwrite=True)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
    with pytest.warns(UserWarning, match="kept as 'hands.phhs.bak'"):
        ol.simulate(["tight", "loose"], hands=2, out=path, overwrite=True)
    ol.simulate(["tight", "loose"], hands=3, out=path, overwrite=True)
    assert path.with_suffix(".phhs.bak").read_text() == "old"
    assert len(list(tmp_path.iterdir())) == 2
    assert len(ol.replay(tmp_path)) == 6


@pytest.mark.parametrize("game", ["holdem", "shrinkage"])
@pytest.mark.parametrize("limit", LIMITS)
def test_a_hand_opens_under_the_limit_that_it_was_played_at(game, limit, tmp_path):
    hand = ol.Hand([50, 50], ol.Rules(game, limit), seed=1).play(["caller"] * 2)
    ol.write_phh(hand, tmp_path / "hand.phh")
    assert ol.load_hand(tmp_path).rules.limit == limit
