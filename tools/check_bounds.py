"""Check the exact best response against published figures for heads-up limit hold'em.

    make test-bounds                        # all 1,755 flops, in about half an hour
    python tools/check_bounds.py 200 call   # a sample of flops, for one strategy

The figures are those of Johanson, Waugh, Bowling and Zinkevich, "Accelerating Best Response
Calculation in Large Extensive Games" (2011).
"""

import sys

import oddslib as ol
from oddslib.solving.suits import DISTINCT_FLOPS


class AlwaysFold(ol.Strategy):
    def probabilities(self, view: ol.SeatView) -> dict[str, float]:
        return {"fold" if view.to_call else "check": 1}


class AlwaysCall(ol.Strategy):
    def probabilities(self, view: ol.SeatView) -> dict[str, float]:
        return {"call": 1}


class AlwaysRaise(ol.Strategy):
    def probabilities(self, view: ol.SeatView) -> dict[str, float]:
        return {"raise" if view.min_raise_to else "call": 1}


# In big blinds per 100 hands, to two decimals.
PUBLISHED = {"fold": (AlwaysFold, 75), "call": (AlwaysCall, 116.35), "raise": (AlwaysRaise, 369.77)}


def agrees(name: str, flops: int) -> bool:
    strategy, published = PUBLISHED[name]
    rules = ol.Rules(limit="fixed")
    row = ol.best_response(strategy(), rules, bound="upper", flops=flops, seed=1).iloc[0]
    # On a sample, the first figure errs high and the held-out one errs low.
    low = row["held_out"] - 3 * row["held_out_stderr"] - 0.0051
    high = row["bb_per_100"] + 3 * row["stderr"] + 0.0051
    print(
        f"always {name}: {row['bb_per_100']:.4f} ± {row['stderr']:.4f} bb/100 on {flops:,} flops, "
        f"{row['held_out']:.4f} held out, {published} published",
        flush=True,
    )
    return bool(low <= published <= high)


if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else DISTINCT_FLOPS
    checks = [agrees(name, count) for name in sys.argv[2:] or PUBLISHED]
    sys.exit(0 if all(checks) else "A figure differs from the published one.")
