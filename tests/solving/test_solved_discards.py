"""Shrinkage's turn discard, solved together with the betting."""

import numpy as np
import pandas as pd
import pytest
from reference_solving import SlowWalk

import oddslib as ol
from oddslib.cards.notation import parse_cards
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.options import Run
from oddslib.solving import discards
from oddslib.solving.discard_games import KEPT_AND_DEAD, DiscardTrainer
from oddslib.solving.spots import read_betting
from oddslib.solving.training import Goal

BOARD = "Kh8h7d2c"
# Some hands share one, two and three cards with an opposing hand.
RANGES = ["KsQh5h,As9d9c,Td9d6c,AhJh7s", "AhJh7s,KdTc2s,Qh9d9c,8s8d3h"]
SPOT = {"board": BOARD, "pot": 40, "stack": 100, "bets": [0.5], "raises": ["all-in"]}


@pytest.mark.parametrize("rake", [0, 0.1])
def test_a_slow_best_response_confirms_the_exploitability(rake):
    betting = read_betting(40, 100, "no", None, rake, bets=[0.5], raises=[])
    game = discards._checked_game(RANGES, BOARD, betting, 2)
    trainer = DiscardTrainer(game, Goal(0.02, 100, None), Executor(Run(0, 1, False)))
    solved = trainer.train()
    held = game.weights > 0
    hands = [
        list(map(tuple, game.trios[own][:, KEPT_AND_DEAD].reshape(-1, 3).tolist())) for own in held
    ]
    rivers = [card for card in range(52) if card not in game.board]

    def play(line, player):
        codes = [int(word[4:]) if word[:3] == "bet" else 0 for word in line if len(word) > 2]
        node = game.root.after(codes)
        board = sum(1 + rivers.index(*parse_cards(word)) for word in line if len(word) == 2)
        places = game.native.places(board, player, node.edge, node.edge + node.children)
        weights = solved.stored[places].astype(float)
        order = map(tuple, game.runouts.boards.hands(board, player).tolist())
        chances = dict(zip(order, (weights / weights.sum(axis=0)).T, strict=True))
        rows = np.array([chances.get(hand, 0 * weights[:, 0]) for hand in hands[player]]).T
        kinds = {-1: "fold", 0: "call" if node.to_call else "check"}
        actions = [(kinds.get(code, "bet"), code) for code in node.actions]
        return dict(zip(actions, rows, strict=True))

    gain, chosen = 0, [trainer.discards[player][held[player]] for player in range(2)]
    slow = SlowWalk(hands, [each.ravel() for each in chosen], play, BOARD, 40, 100, rake)
    deals = slow.deals
    for player in range(2):
        slow.deals = deals
        value = slow.value(player)
        assert value == pytest.approx(solved.outcome.values[player], abs=1e-3)
        # Each discard is now scored as if it were certain, and each trio takes its best.
        slow.deals = deals / np.expand_dims(chosen[player].ravel(), 1 - player)
        gain += slow.by_hand(player, True).reshape(-1, 3).max(axis=1).sum() - value
    assert 0.01 < gain / 2 == pytest.approx(solved.outcome.exploitability, abs=1e-3)


def test_with_no_betting_a_discard_is_worth_its_equity():
    rows = ol.solve_discards(["KsQh5h", "AdAc3s"], **SPOT | {"bets": []}, by="hand", target=1e-4)
    equities = {
        card: ol.equity(["KsQh5h".replace(card, ""), "AdAc"], board=BOARD, dead=f"{card}3s")
        for card in ("Ks", "Qh", "5h")
    }
    values = {card: 40 * frame["equity"][0] for card, frame in equities.items()}
    first = rows.iloc[0]
    assert first["discard"] == max(values, key=values.get) != first["policy_discard"]
    assert first["value"] == pytest.approx(values[first["discard"]], abs=0.01)
    assert first["loss"] == pytest.approx(
        first["value"] - values[first["policy_discard"]], abs=0.01
    )


def test_the_totals_are_those_of_the_hands_on_any_threads_and_build(monkeypatch):
    hands = ol.solve_discards(RANGES, **SPOT, by="hand", threads=1)
    totals = ol.solve_discards(RANGES, **SPOT, threads=1).set_index("player")
    losses = (hands["frequency"] * hands["loss"]).groupby(hands["player"]).sum()
    np.testing.assert_allclose(totals["loss"], losses)
    assert totals["value"].sum() == pytest.approx(40)
    monkeypatch.setenv("ODDSLIB_KERNEL", "portable")
    other = ol.solve_discards(RANGES, **SPOT, by="hand", threads=3)
    pd.testing.assert_frame_equal(other, hands, check_exact=True)
    assert ol.plot(hands).has_data()


def test_skilled_trios_end_as_the_skilled_pairs():
    betting = read_betting(40, 100, "no", None, bets=[])
    game = discards._checked_game(["skilled", "random"], BOARD, betting, 3)
    weights = dict(zip(map(tuple, game.trios.tolist()), game.weights[0], strict=True))
    assert weights[parse_cards("AhKsQh")] > 20 * weights[parse_cards("9c4s3d")]
    assert game.against[0].tolist() == pytest.approx([45 * 44 * 43 / 6] * len(weights))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"board": "Kh8h7d"}, "board of four cards"),
        ({"ranges": ["AsKd", "skilled"]}, "not three cards"),
        ({"ranges": ["skilled"]}, "two ranges"),
        ({"ranges": ["AsKdQd", "As3d4d"]}, "no deal"),
        ({"ranges": ["KhKdQd", "random"]}, "no deal"),
        ({"ranges": ["random", "random"], "max_memory": 0.2}, "too large"),
        ({"bets": {"turn": [1]}}, "no sizes for the river"),
    ],
)
def test_bad_spots_are_refused(change, message):
    with pytest.raises(ol.InputError, match=message) as caught:
        ol.solve_discards(**{"ranges": RANGES} | SPOT | change)
    assert caught.value.argument in {*change, "bets"}
