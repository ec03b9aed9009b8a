"""Rebuild oddslib/odds/matchups.txt by enumerating every board of every matchup."""

import oddslib as ol
from oddslib.cards.combos import CLASS_NAMES
from oddslib.odds.matchups import TABLE


def line(row: int) -> str:
    hand = CLASS_NAMES[row]
    # The opponent takes every suit, so one combo stands for the whole hand.
    combo = f"{hand[0]}s{hand[1]}{'s' if hand.endswith('s') else 'h'}"
    results = (ol.equity([combo, other], method="exact") for other in CLASS_NAMES[:row])
    return " ".join([hand, *(f"{result['equity'].iloc[0]:.7f}" for result in results)])


def main() -> None:
    heading = "# Each hand's exact equity against those above it. Made by `make tables`."
    lines = [heading, *map(line, range(len(CLASS_NAMES)))]
    TABLE.write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
