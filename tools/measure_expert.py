"""Print the tables of docs/learning.md: how the expert fares, and how far it can be exploited."""

import argparse
import sys
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any

import oddslib as ol

sys.path.append(str(Path(__file__).parents[1] / "tests" / "support"))
from exploiters import EXPLOITERS

ALL_RULES = [ol.Rules(*each) for each in product(("holdem", "shrinkage"), ("fixed", "pot", "no"))]
OPPONENTS = ("tight", "loose", "maniac", "caller", "random")
QUIETLY: dict[str, Any] = {"seed": 1, "progress": False}


def title(rules: ol.Rules) -> str:
    game = "hold'em" if rules.game == "holdem" else "Shrinkage"
    return f"{rules.limit.capitalize()}-limit {game}"


def rate(result: Any, column: str = "bb_per_100", error: str = "stderr") -> str:
    return f"{result[column].iloc[0]:+.1f} ± {result[error].iloc[0]:.1f}".replace(
        "-", "\N{MINUS SIGN}"
    )


def presets() -> Iterator[list[str]]:
    yield ["Game", "Seats", *(f"`{name}`" for name in OPPONENTS)]
    for rules, seats in product(ALL_RULES, (2, 4, 7)):
        tables = [["expert", *[name] * (seats - 1)] for name in OPPONENTS]
        # The other opponents lose so much that fewer hands tell enough.
        hands = [1_000_000 if table[1] == "tight" else 300_000 for table in tables]
        matches = zip(tables, hands, strict=True)
        rates = [rate(ol.compare(table, rules, hands=n, **QUIETLY)) for table, n in matches]
        yield [title(rules), str(seats), *rates]


def tricks() -> Iterator[list[str]]:
    yield ["Game", "Best trick", "Against `expert`"]
    for rules in ALL_RULES:
        results = {
            name: ol.compare([trick, "expert"], rules, hands=50_000, **QUIETLY)
            for name, trick in EXPLOITERS.items()
        }
        best = max(results, key=lambda name: results[name]["bb_per_100"].iloc[0])
        yield [title(rules), best.capitalize(), rate(results[best])]


def responses() -> Iterator[list[str]]:
    yield ["Game", "Against `tight`", "Against `expert`"]
    for rules in ALL_RULES:
        won = [ol.best_response(name, rules, **QUIETLY) for name in ("tight", "expert")]
        yield [title(rules), *map(rate, won)]


def bounds() -> Iterator[list[str]]:
    yield ["Strategy", "Errs high", "Errs low"]
    won = ol.best_response("expert", ALL_RULES[0], bound="upper", flops=100, **QUIETLY)
    yield ["`expert`", rate(won), rate(won, "held_out", "held_out_stderr")]


TABLES = {table.__name__: table for table in (presets, tricks, responses, bounds)}
parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("only", nargs="*", help=f"Some of {', '.join(TABLES)}. Default: all.")
for name in parser.parse_args().only or TABLES:
    header = next(rows := TABLES[name]())
    print(f"\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
