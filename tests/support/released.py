"""What a release offers, and what it answers to a small call of every analysis.

This runs on every version. To record a release, run it with that release installed:

    python tests/support/released.py > tests/data/release-VERSION.json
"""

import argparse
import contextlib
import inspect
import json
import math
import tempfile
from pathlib import Path
from unittest import mock

import oddslib as ol
from oddslib.cli import main

# A longer result is recorded by this many of its rows, evenly spread.
ROWS_KEPT = 12
SHRINKAGE = "ol.Rules(game='shrinkage')"
PAIR = "['tight', 'loose']"
THREE = "['tight', 'maniac', 'caller']"

# Each is Python, so that the record says what was asked. Sampled hold'em equity may draw other
# deals from one version to the next, so these need only agree within their errors.
SAMPLED_EQUITIES = [
    "equity(['AsKs', 'QQ+', 'random'], trials=20000, seed=1)",
    "equity_by_combo(['AK', 'QQ+', 'random'], trials=20000, seed=1).sort_values('combo')",
    "starting_hands(trials=20000, seed=1).sort_values('hand')",
]
CALLS = [
    *SAMPLED_EQUITIES,
    "equity(['AsKs', 'QQ+,AKo:0.5'], board='Qs7s2d')",
    "equity(['AsKs QdQc', 'JJ'], board='Qs7s2d', dead='3c')",
    "equity([['Ah', 'Kh'], [4, 5]], board='Qs7s2d')",
    "equity_by_combo(['AK', 'QQ+'], board='Qs7s2d9c')",
    "equity_by_combo(['AK,77', 'QQ+'], board='Qs7s2d9c', by='hand')",
    "equity_by_next_card(['AsKs', 'QdQc'], board='Qs7s2d')",
    "hand_classes('22+,AJs+', board='Qs7s2d')",
    "pot_odds(100, 50)",
    "pot_odds(100, 50, equity=0.3)",
    "pot_odds(100, 50, hands=['AsKs', 'TT+'], board='Qs7s2d')",
    "discard_values('AsKd7h4c2s', trials=2000, seed=1)",
    "discard_values('AsKd7h', board='Kh8h7d2c', dead='3c')",
    "discard_values('AsKd7h4c', board='Kh8h7d', versus='KK+,AK')",
    "discard_values('AsKd7h4c', board='Kh8h7d', versus='random', opponents=2, trials=2000, seed=1)",
    "shrinkage_equity(['AsKd7h', 'QhQc9d8d'], board='Kh8h7d')",
    "shrinkage_chart(by='kind', trials=20, seed=1)",
    "shrinkage_chart(by='hand', trials=200, seed=1)",
    "exploitability(hands=2, flops=1, seed=1)",
    "discard_loss(['greedy', 'random'], trials=500, seed=1)",
    "winning_hands(players=3, trials=2000, seed=1)",
    "winning_hands('shrinkage', trials=2000, seed=1)",
    f"compare({THREE}, hands=300, seed=1)",
    f"compare({THREE}, hands=300, by='pair', seed=1)",
    f"compare({PAIR}, ol.Rules(limit='no'), hands=300, luck_removal='none', seed=1)",
    f"compare(['loose', 'tight'], {SHRINKAGE}, hands=100, seed=1)",
    f"round_robin({THREE}, hands=200, seed=1)",
    f"tournament({THREE}, stack=20, level_hands=5, games=30, seed=1)",
    f"simulate({THREE}, hands=4, seed=1, out=scratch / 'hands.phhs', overwrite=True)",
    "replay(scratch / 'hands.phhs')",
    "replay(scratch / 'hands.phhs', equity=True, precision=0.01, seed=1)",
    *(
        f"expected_shots(3, beers=1, games=40, by={by!r}, seed=1)"
        for by in ("player", "shots", "hand", "host", "game")
    ),
    "expected_shots(3, beers=1, by='story', seed=1)",
    "expected_shots(3, beers=[1, 2, 3], tolerance=14, target='spread', games=40, seed=1)",
    "compare_setups(['beers=1', 'beers=2'], common='players=3', games=40, seed=1)",
    *(
        f"shrink_and_drink(3, hands_per_game=4, games=20, by={by!r}, seed=1)"
        for by in ("player", "hand")
    ),
]


def _signature(function):
    """Each parameter's name, kind and default."""
    try:
        parameters = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return None
    return [
        [each.name, each.kind.name, None if each.default is each.empty else repr(each.default)]
        for each in parameters
    ]


def signatures():
    """Of every public name, and of each public member of a class. None is for no signature."""
    found = {}
    for name in ol.__all__:
        value = getattr(ol, name)
        found[name] = _signature(value)
        if isinstance(value, type) and not issubclass(value, Exception):
            members = {*dir(value), *getattr(value, "__dataclass_fields__", ())}
            for member in sorted(members - {*dir(object)}):
                if not member.startswith("_") or member in ("__len__", "__iter__", "__contains__"):
                    found[f"{name}.{member}"] = _signature(getattr(value, member, None))
    return found


def _parser(*words):
    """The parser that would answer --help after some words."""
    patch = mock.patch.object(argparse._HelpAction, "__call__", autospec=True)
    with patch as helper, contextlib.suppress(SystemExit):
        helper.side_effect = SystemExit
        main([*words, "--help"])
    return helper.call_args.args[1]


def commands():
    (choices,) = (each.choices for each in _parser()._actions if each.nargs == argparse.PARSER)
    return list(choices)


def flags(command):
    """How many values each flag takes. Arguments without a flag are numbered."""
    actions = _parser(command)._actions
    named = {flag: each.nargs for each in actions for flag in each.option_strings}
    unnamed = [each.nargs for each in actions if not each.option_strings]
    return named | {f"argument {number}": nargs for number, nargs in enumerate(unnamed, 1)}


def result_of(call, scratch):
    return eval(f"ol.{call}", {"ol": ol, "scratch": scratch})


def values_of(column):
    """As JSON holds them."""
    values = column.astype(object).where(column.notna(), None).tolist()
    return [each if isinstance(each, int | float | None) else str(each) for each in values]


def record_of(result):
    kept = result.iloc[:: math.ceil(len(result) / ROWS_KEPT)]
    return {
        "attrs": sorted(result.attrs),
        "rows": len(result),
        "columns": {name: values_of(kept[name]) for name in result},
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        results = {call: record_of(result_of(call, Path(folder))) for call in CALLS}
    parts = {
        "signatures": signatures(),
        "flags": {command: flags(command) for command in commands()},
        "results": results,
    }
    # Each name, command and call gets one line.
    print("{")
    print(
        ",\n".join(
            f'"{part}": {{\n'
            + ",\n".join(f"{json.dumps(key)}: {json.dumps(value)}" for key, value in each.items())
            + "\n}"
            for part, each in parts.items()
        )
    )
    print("}")
