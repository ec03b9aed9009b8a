"""What knowing the betting adds to a Shrinkage turn discard. docs/decisions.md quotes it.

Two experts play fixed limit. Each turn on which the button has done nothing but check and call,
and has called a bet on the flop, is a spot for the big blind.
"""

import argparse
import itertools
from collections.abc import Iterator

import numpy as np

import oddslib as ol

RULES, EXPERT = ol.Rules("shrinkage", "fixed"), ol.Bot("expert")


def called_down() -> Iterator[ol.Hand]:
    for seed in itertools.count():
        hand = ol.Hand([200, 200], RULES, seed=seed)
        while not hand.is_over and hand.street != "turn":
            if hand.to_discard is not None:
                hand.discard(EXPERT.discard(hand.view(hand.to_discard)))
            else:
                hand._act(EXPERT.act(hand.view(hand.to_act or 0)))
        flop = [kind for street, seat, kind, _ in hand.actions if (street, seat) == ("flop", 1)]
        if flop == ["call"]:
            yield hand


def gains(hand: ol.Hand, trials: int) -> tuple[float, float, bool]:
    """As shares of the pot: with the betting to come, and at showdown against the implied range."""
    view = hand.view(0)
    seen = {"board": view.board, "dead": view.discarded}
    advice = ol.discard_values(view.cards, **seen, opponents=1, threads=1)["discard"][0]
    # The card is chosen on some deals and scored on others.
    choosing, scoring = (
        ol.action_values(hand, trials=trials, seed=2 * hand.seed + n, threads=1) for n in (0, 1)
    )
    chosen, values = (
        choosing["card"][choosing["value"].idxmax()],
        scoring.set_index("card")["value"],
    )
    hand.discard(advice)
    hand.discard(hand.cards[1][0])
    first, second = (
        ol.discard_values(view.cards, **seen, versus=ol.Range(held), threads=1)
        for n in (0, 1)
        for held in [ol.action_values(hand, by="range", trials=trials, seed=n, threads=1)]
    )
    shares = second.set_index("discard")["value"]
    with_betting = (values[chosen] - values[advice]) / view.pot
    return with_betting, shares[first["discard"][0]] - shares[advice], chosen != advice


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--spots", type=int, default=400)
    parser.add_argument("--trials", type=int, default=4000)
    given = parser.parse_args()
    found = [gains(hand, given.trials) for hand in itertools.islice(called_down(), given.spots)]
    names = "Gain with the betting to come", "Gain at showdown", "Another card is chosen"
    for name, column in zip(names, np.array(found).T, strict=True):
        print(f"{name}: {column.mean():.2%} ± {column.std(ddof=1) / len(column) ** 0.5:.2%}")


if __name__ == "__main__":
    main()
