"""Print the tables of the manual on how expert and solver fare, and how they can be exploited."""

import argparse
import sys
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

import oddslib as ol
from oddslib.cards.combos import COMBO_MASKS, COMBO_NAMES
from oddslib.solving.played import PlayedRange

sys.path.append(str(Path(__file__).parents[1] / "tests" / "support"))
from exploiters import EXPLOITERS

ALL_RULES = [ol.Rules(*each) for each in product(("holdem", "shrinkage"), ("fixed", "pot", "no"))]
OPPONENTS = ("tight", "loose", "maniac", "caller", "random")
DUEL_DEALS = 720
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
    for rules, seats in product(ALL_RULES, (2, 7)):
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
        yield [title(rules), *(f"{rate(each)} ({each['response'][0]})" for each in won)]


def bounds() -> Iterator[list[str]]:
    yield ["Strategy", "Errs high", "Errs low"]
    won = ol.best_response("expert", ALL_RULES[0], bound="upper", flops=100, **QUIETLY)
    yield ["`expert`", rate(won), rate(won, "held_out", "held_out_stderr")]


def solver() -> Iterator[list[str]]:
    yield ["Response", "Against `expert`", "Against `solver`"]
    for response, hands in [("river", 400), ("call-to-turn", 120)]:
        options = {"response": response, **QUIETLY}
        won = [
            ol.best_response("expert", **options),
            ol.best_response("solver", hands=hands, **options),
        ]
        yield [f"`{response}`", *map(rate, won)]


def played(hand: ol.Hand, actions: Any) -> ol.Hand:
    for _, _, kind, amount in actions:
        hand.raise_to(amount) if kind in ("bet", "raise") else getattr(
            hand, kind.replace("check", "call")
        )()
    return hand


def solver_gain(seed: int, replays: int = 40) -> float:
    """In bb/100, from one deal. The two play alike until the turn, where its seats cancel out.

    The hand is replayed from there with other cards from the two ranges, which needs few solves.
    """
    dealt, rng = ol.Hand([200, 200], seed=seed).play(["expert"] * 2), np.random.default_rng(seed)
    before = [action for action in dealt.actions if action[0] in ("preflop", "flop")]
    if len(before) == len(dealt.actions):
        return 0
    turn = played(ol.Hand([200, 200], board=dealt.board[:4]), before)
    ranges = [PlayedRange(ol.Bot("expert"), turn, seat) for seat in range(2)]
    weights = np.outer(*(each.carried(each.player(), 0, 0).by_combo() for each in ranges))
    weights *= COMBO_MASKS[:, None] & COMBO_MASKS == 0
    won = 0.0
    for pair in rng.choice(weights.size, replays, p=weights.ravel() / weights.sum()):
        cards = [COMBO_NAMES[combo] for combo in divmod(pair, len(COMBO_NAMES))]
        table = {"cards": cards, "board": turn.board, "seed": int(rng.integers(2**32))}
        for seat, lineup in enumerate([["solver", "expert"], ["expert", "solver"]]):
            won += played(ol.Hand([200, 200], **table), before).play(lineup).stacks[seat] - 200
    return 25 * won / replays


def duel() -> Iterator[list[str]]:
    yield ["Game", "`solver` against `expert`"]
    gains = np.array([solver_gain(seed) for seed in range(DUEL_DEALS)])
    error = gains.std(ddof=1) / len(gains) ** 0.5
    yield ["No-limit hold'em", f"{gains.mean():+.1f} ± {error:.1f}"]


TABLES = {table.__name__: table for table in (presets, tricks, responses, bounds, solver, duel)}
parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("only", nargs="*", help=f"Some of {', '.join(TABLES)}. Default: all.")
for name in parser.parse_args().only or TABLES:
    header = next(rows := TABLES[name]())
    print(f"\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
