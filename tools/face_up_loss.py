"""Measure what skilled discards lose against exact values when discards are face up.

Hands are dealt to a table, and all but two players fold before the flop. The exact values count
every discard that has been seen as dead.
"""

import argparse
from collections import defaultdict

import numpy as np

import oddslib as ol
from oddslib._ext.table.stepper import Stepper
from oddslib.cards.notation import CARD_NAMES, parse_cards
from oddslib.engine.actions import CALL, FOLD
from oddslib.engine.rules import setup_for
from oddslib.shrinkage.policies import policy_for
from oddslib.strategies.seating import read_entries, seat_players


def losses(seats: int, hands: int, seed: int) -> dict[str, list[tuple[float, float]]]:
    """By street, each discard's loss when the player allows for the cards, and when not."""
    rng, found = np.random.default_rng(seed), defaultdict(list)
    setup = setup_for(ol.Rules("shrinkage"), seats)._replace(face_up=True)
    (players,) = seat_players(read_entries(["caller"] * seats), "shrinkage")
    for number in range(hands):
        board, *holes = rng.permutation(52)[: 5 * seats + 5].reshape(-1, 5).tolist()
        hand = Stepper(setup, [100] * seats, holes, board, number)
        while not hand.over:
            if hand.to_act is not None:
                hand.act(CALL if hand.to_act < 2 else FOLD)
                continue
            view = hand.view(hand.to_discard)
            hand.step(players)
            if view.board and view.seat == 0:
                dead = view.discarded + view.face_up
                values = ol.discard_values(
                    view.cards, board=view.board, dead=dead, opponents=1, threads=1
                )
                loss = dict(zip(values["discard"], values["loss"], strict=True))
                (thrown,) = set(view.cards) - set(hand.view(0).cards)
                unaware = policy_for(2).discards(
                    parse_cards(view.cards, "the hand"), parse_cards(view.board, "the board")
                )
                ignoring = np.mean([loss[CARD_NAMES[card]] for card in unaware])
                found[view.street].append((loss[thrown], ignoring))
    return found


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hands", type=int, default=1000)
    parser.add_argument("--seats", type=int, nargs="+", default=[2, 4, 8])
    arguments = parser.parse_args()
    print("| Seats | Discard | Allowing for them | Ignoring them |\n|--:|---|--:|--:|")
    for seats in arguments.seats:
        for street, pairs in losses(seats, arguments.hands, seed=1).items():
            points = 100 * np.array(pairs).T
            cells = [f"{p.mean():.3f} ± {p.std(ddof=1) / len(p) ** 0.5:.3f}" for p in points]
            print(f"| {seats} | {street} | {' | '.join(cells)} |", flush=True)
