"""Rebuild oddslib/cards/omaha_order.txt. The result is the same on every machine."""

import oddslib as ol
from oddslib.cards.omaha_order import TABLE, starting_hand_names

TRIALS = 1_000_000


def row(hand: str) -> str:
    # One seed for all hands makes the differences between them more precise.
    results = (
        ol.equity([hand, *["random"] * 3], game=game, trials=TRIALS, seed=1, threads=1)
        for game in ("omaha", "omaha-hi-lo")
    )
    return " ".join([hand, *(f"{result['equity'].iloc[0]:.4f}" for result in results)])


def main() -> None:
    heading = (
        f"# Equity against three random hands in high and in hi-lo, {TRIALS:,} trials each. "
        "Made by `make tables`."
    )
    TABLE.write_text("\n".join([heading, *map(row, starting_hand_names())]) + "\n")


if __name__ == "__main__":
    main()
