"""Rebuild oddslib/cards/starting_order.txt. The result is the same on every machine."""

import oddslib as ol
from oddslib.cards.combos import CLASS_NAMES
from oddslib.cards.starting_order import TABLE

TRIALS = 50_000_000


def class_equity(name: str) -> float:
    hand = f"{name[0]}s{name[1]}{'s' if name.endswith('s') else 'h'}"
    result = ol.equity([hand, *["random"] * 3], trials=TRIALS, seed=CLASS_NAMES.index(name))
    return float(result["equity"].iloc[0])


def main() -> None:
    equities = {name: class_equity(name) for name in CLASS_NAMES}
    lines = [f"# Equity against three random hands, {TRIALS:,} trials each. Made by `make tables`."]
    lines += [
        f"{name} {equities[name]:.5f}" for name in sorted(equities, key=lambda n: -equities[n])
    ]
    TABLE.write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
