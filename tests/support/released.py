"""What a release offers, and what it answers to a small call of every analysis.

To record a release, run this in its checkout, with that release installed:

    python PATH/released.py tests/data/release-VERSION.json tests/data/results-VERSION.zip
"""

import argparse
import contextlib
import doctest
import inspect
import json
import math
import re
import sys
import tempfile
import zipfile
from pathlib import Path
from unittest import mock

import oddslib as ol
from oddslib.cli import main
from oddslib.describing.result import Result

# A longer result is recorded by this many of its rows, evenly spread.
ROWS_KEPT = 8
THREE = ["tight", "maniac", "caller"]
FLOP = {"board": "Qs7s2d"}
# What has a default that may change is given.
BAR = {"players": 3, "beers": 1, "strategy": "tight", "tolerance": None, "games": 100}
RIVER = {"ranges": ["KK,65s", "AQs"], "board": "KsQd7h4c2s", "pot": 100, "stack": 100}
RIVER |= {"bets": [1], "raises": ["all-in"]}
BET = {"hand": "AhJh", "strategies": "loose", "line": "raise 4, call, Kh8h7d, check"}
RESPONSE = {"strategy": "tight", "limit": "fixed", "deals": 2000, "hands": 400}


def _views(kind, views, **keys):
    return {f"{kind}-{by}": {"kind": kind, "by": by, **keys} for by in views.split()}


def _one(kind, **keys):
    return {kind: {"kind": kind, **keys}}


# A study of every shape of result. Each name is that of its shape, or else ends in a digit.
ANALYSES = {
    **_one("equity", hands=["AsKs", "QQ+,AKo:0.5"], **FLOP),
    "equity-2": {"kind": "equity", "hands": ["AsKs", "QQ+", "random"], "trials": 20_000},
    "equity-3": {
        "kind": "equity",
        "hands": ["AsKs", "JJ"],
        "sweep": {"dead": ["2c", "Ah"]},
        **FLOP,
    },
    **_views("equity_by_combo", "combo hand", hands=["AK,77", "QQ+"], board="Qs7s2d9c"),
    **_one("starting_hands", trials=40_000),
    **_one("equity_by_next_card", hands=["AsKs", "QdQc"], **FLOP),
    "hand_classes-one": {"kind": "hand_classes", "hand": "22+,AJs+", **FLOP},
    "pot_odds-price": {"kind": "pot_odds", "pot": 100, "bet": 50},
    "pot_odds-value": {"kind": "pot_odds", "pot": 100, "bet": 50, "equity": 0.3},
    "bet_value-price": {"kind": "bet_value", "pot": 100, "bet": 50},
    "bet_value-value": {"kind": "bet_value", "pot": 100, "bet": 50, "fold_equity": 0.4},
    **_one("discard_values", hand="AsKd7h", board="Kh8h7d2c", dead="3c", opponents=1),
    "discard_values-2": {"kind": "discard_values", "hand": "AsKd7h4c", "board": "Kh8h7d"}
    | {"versus": "random", "opponents": 2, "trials": 2000},
    **_one("shrinkage_equity", hands=["AsKd7h", "QhQc9d8d"], board="Kh8h7d"),
    **_views("shrinkage_chart", "kind", trials=20),
    **_one("exploitability", hands=4, flops=1),
    **_views("discard_loss", "discards stage", discards=["greedy", "random"], trials=500),
    **_one("winning_hands", players=3, trials=2000),
    **_views(
        "compare", "strategy pair position street", strategies=THREE, hands=900, limit="fixed"
    ),
    **_one("round_robin", strategies=THREE, hands=600, limit="fixed"),
    **_one("tournament", strategies=THREE, stack=20, level_hands=5, games=60),
    **_one("icm", stacks=[50, 30, 20], prizes=[70, 30]),
    **_views("push_fold", "hand situation seat", stacks=[10, 10]),
    **_views("action_values", "action range class", **BET),
    **{
        f"solution-{by}": {"kind": "solve_spot", "by": by, **RIVER}
        for by in ("action", "class", "hand", "combo", "range")
    },
    **_one("train", limit="fixed", deals=2000, hands=200),
    **_views("best_response", "strategy street position action", **RESPONSE),
    **_one("simulate", strategies=THREE, hands=4),
    **_one("replay", path="hands.phhs"),
    **_views("review", "player position stakes day hand", path="hands.phhs"),
    **_one("bankroll", win_rate=5, std_dev=80, bankrolls=[1000, 3000], trials=500),
    **_views("expected_shots", "player shots hand host game", **BAR),
    **_views("expected_shots", "story", **BAR | {"games": None}),
    **_one(
        "compare_setups",
        setups=["beers=1", "beers=2"],
        games=60,
        common="players=3, strategy=tight, tolerance=none",
    ),
    **_views("plan_night", "player cans rules", **BAR | {"games": 40, "hours": 0.5}),
    **_one("best_play", **BAR | {"players": 2, "search_games": 100}),
    **_views(
        "shrink_and_drink", "player hand", players=3, strategy="tight", hands_per_game=4, games=40
    ),
}
# What is learned, searched for or dealt once may differ by more than any stated error.
COLUMNS_ONLY = re.compile("train|best_|simulate|.*-(game|story)|push_fold-hand")


def run(folder, hands, analyses=ANALYSES):
    """The tables of the study, for the text of some hand histories."""
    (folder / "hands.phhs").write_text(hands)
    with contextlib.chdir(folder):
        return ol.run_study({"seed": 1, "analyses": analyses}, "results", threads=1)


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


def values_of(column):
    """As JSON holds them."""
    values = column.astype(object).where(column.notna(), None).tolist()
    return [each if isinstance(each, int | float | None) else str(each) for each in values]


def record_of(table):
    """Its columns, and for some rows their labels and each estimate with its standard error."""
    result = Result.read(table.iloc[:: math.ceil(len(table) / ROWS_KEPT)])
    known = [
        c for c in result.shape.estimates if c in table and (result.is_exact or result.has_error(c))
    ]
    return {
        "attrs": sorted(table.attrs),
        "columns": list(table.columns),
        "labels": {
            name: values_of(result.frame[name]) for name in result.swept + result.row_labels
        },
        "estimates": {c: [values_of(result.frame[c]), result.stderr(c).tolist()] for c in known},
    }


def examples(page):
    """A page's Python statements, each with whether it is shown to fail."""
    found = doctest.DocTestParser().get_examples(page.replace("```", ""))
    return [[each.source, bool(each.exc_msg)] for each in found]


if __name__ == "__main__":
    pages = {
        path.name: path.read_text() for path in [Path("README.md"), *Path("docs").glob("*.md")]
    }
    del pages["architecture.md"]
    docs = "".join(pages.values())
    with tempfile.TemporaryDirectory() as scratch, zipfile.ZipFile(sys.argv[2], "w", 8) as stored:
        ol.simulate(THREE, hands=12, seed=1, out=(history := Path(scratch, "dealt.phhs")))
        tables = run(Path(scratch), history.read_text())
        stored.write(history, "hands.phhs")
        for file in sorted(Path(scratch, "results").glob("*.[pj]*")):
            stored.write(file, file.name)
    shown = re.findall(rf"(?m)(?:^\$ |^|`)oddslib ((?:{'|'.join(commands())}) [^`\n>]+)", docs)
    parts = {
        "signatures": {
            name: each
            for name, each in signatures().items()
            if re.search(rf"\b{name.rpartition('.')[2]}\b", docs) or "__" in name
        },
        "flags": {command: flags(command) for command in commands()},
        "examples": {
            name: examples(pages[name]) for name in sorted(pages) if ">>> " in pages[name]
        },
        "commands": dict.fromkeys(sorted(each for each in shown if "policy," not in each)),
        "results": {name: record_of(table) for name, table in tables.items()},
    }
    # Each name, command and table gets one line.
    sections = (
        f'"{part}": {{\n'
        + ",\n".join(f"{json.dumps(k)}: {json.dumps(v)}" for k, v in each.items())
        + "\n}"
        for part, each in parts.items()
    )
    Path(sys.argv[1]).write_text("{\n" + ",\n".join(sections) + "\n}\n")
