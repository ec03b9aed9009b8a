"""Small results of every shape, and ways to read a plot."""

import functools
import itertools
import tempfile

import numpy as np
import pandas as pd
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.text import Text

import oddslib as ol
from oddslib.describing.result import Result
from oddslib.plots.drawing import plot
from oddslib.plots.kinds import fitting

FOUR = ["tight", "loose", "caller", "random"]
NAMES = ["<b>&", "$x_1$", r"$\nonsense{$", "_under", "A very long name " * 6, *"ABCDE"]
SEARCHED = {"players": 2, "beers": 0.5, "games": 100, "search_games": 100, "seed": 1}
RESPONDED = {"strategy": "loose", "deals": 2000, "hands": 400, "seed": 1}
PLANNED = {"players": 3, "beers": 1, "hours": 1, "games": 50, "seed": 1}


def chart(rows=None):
    """The columns of `shrinkage_chart`, which is slow to compute: by hand, or else by kind."""
    value = np.linspace(0.7, 0.3, rows or 29)
    kinds = [f"kind {row % 29}" for row in range(len(value))]
    first = {"hand": "AsAhKd8s8h", "keep": "AsAh8s8h", "combos": 12} if rows else {"how_often": 1}
    errors = {"stderr": 0.005, "ci_low": value - 0.01, "ci_high": value + 0.01}
    rest = {"percentile": value, "frequency": 1 / len(value), "method": "sample"}
    return pd.DataFrame(first | {"kind": kinds, "discard": "Kd", "value": value} | errors | rest)


def shots(by="player", players=3, **more):
    games = {} if by == "story" else {"games": 60}
    return ol.expected_shots(players, by=by, seed=1, **({"beers": 2} | games | more))


def night(by):
    return ol.shrink_and_drink(3, hands_per_game=5, by=by, games=20, seed=1)


def _trained():
    with tempfile.TemporaryDirectory() as folder:
        return ol.train(
            players=2, stack=5, deals=600, hands=200, out=f"{folder}/a.strategy", seed=1
        )


def _replayed():
    with tempfile.TemporaryDirectory() as folder:
        ol.simulate(["caller", "caller"], hands=1, out=f"{folder}/one.phhs", seed=1)
        return ol.replay(folder, equity=True, seed=1)


# For "analysis" or "analysis/shape": how to make it, its default kind and its headline.
SHAPES = {
    "equity": (
        lambda: ol.equity(["AsKs", "QQ+", "random"], trials=2000, seed=1),
        "equity",
        "equity",
    ),
    "equity_by_combo": (
        lambda: ol.equity_by_combo(["77+,AK", "KK+"], board="Ah7d2c"),
        "grid",
        "equity",
    ),
    "starting_hands": (lambda: ol.starting_hands(trials=20_000, seed=1), "grid", "equity"),
    "equity_by_next_card": (
        lambda: ol.equity_by_next_card(["9s8s", "AdAc"], board="7s6s2d"),
        "next_card",
        "equity",
    ),
    "hand_classes": (lambda: ol.hand_classes("AA,AQs", board="Kh8h7d"), "classes", "probability"),
    "pot_odds": (lambda: ol.pot_odds(100, 50, equity=0.3), "pot_odds", "call_value"),
    "pot_odds/bare": (lambda: ol.pot_odds(100, 50), "pot_odds", None),
    "discard_values": (
        lambda: ol.discard_values("8h7h2c", board="Kh6h5c2d", dead="9h4h"),
        "discards",
        "value",
    ),
    "shrinkage_equity": (
        lambda: ol.shrinkage_equity(["AsAd7h", "KhQh2c"], board="Ah9h3c4d"),
        "equity",
        "equity",
    ),
    "shrinkage_chart": (lambda: chart(200), "distribution", "value"),
    "shrinkage_chart/kind": (chart, "intervals", "value"),
    "exploitability": (lambda: ol.exploitability(hands=2, flops=2, seed=1), "intervals", "gain"),
    "discard_loss": (
        lambda: ol.discard_loss(["greedy", "random"], trials=500, seed=1),
        "intervals",
        "loss",
    ),
    "discard_loss/stage": (
        lambda: ol.discard_loss(["greedy", "random"], by="stage", trials=500, seed=1),
        "intervals",
        "loss",
    ),
    "action_values": (
        lambda: ol.action_values("AhJh", "loose", line="raise 4, call, Kh8h7d", trials=200, seed=1),
        "values",
        "value",
    ),
    "action_values/range": (
        lambda: ol.action_values("AhJh", "loose", line="raise 4", by="range"),
        "range",
        "probability",
    ),
    "action_values/class": (
        lambda: ol.action_values("AhJh", "loose", line="raise 4, call, Kh8h7d", by="class"),
        "classes",
        "probability",
    ),
    "compare": (lambda: ol.compare(FOUR, hands=400, seed=1), "intervals", "bb_per_100"),
    "compare/pair": (
        lambda: ol.compare(FOUR, hands=400, by="pair", seed=1),
        "intervals",
        "difference",
    ),
    "train": (_trained, "intervals", "bb_per_100"),
    "best_response": (lambda: ol.best_response(**RESPONDED), "intervals", "bb_per_100"),
    "best_response/action": (
        lambda: ol.best_response(**RESPONDED, by="action"),
        "leaks",
        "bb_per_100",
    ),
    "strategy_chart": (lambda: ol.strategy_chart(strategy="tight"), "actions", "probability"),
    "round_robin": (lambda: ol.round_robin(FOUR, hands=400, seed=1), "matrix", "bb_per_100"),
    "tournament": (lambda: ol.tournament(FOUR, games=40, seed=1), "places", "win"),
    "expected_shots": (shots, "causes", "shots"),
    "expected_shots/shots": (lambda: shots("shots"), "shots", "probability"),
    "expected_shots/hand": (lambda: shots("hand"), "course", "still_in"),
    "expected_shots/host": (lambda: shots("host"), "host", "mean"),
    "expected_shots/game": (lambda: shots("game"), "games", None),
    "expected_shots/story": (lambda: shots("story"), "course", None),
    "compare_setups": (
        lambda: ol.compare_setups(["beers=1", "beers=2"], games=40, seed=1),
        "setups",
        "difference",
    ),
    "best_play": (lambda: ol.best_play(**SEARCHED), "intervals", "win"),
    "best_play/limited": (lambda: ol.best_play(**SEARCHED, max_shots=3), "trade_off", "win"),
    "best_play/all": (lambda: ol.best_play(**SEARCHED, seat="all"), "good_play", "win"),
    "shot_choices": (
        lambda: ol.shot_choices(3, beers=1, won=3, games=40, seed=1),
        "choices",
        "win",
    ),
    "plan_night": (lambda: ol.plan_night(**PLANNED), "night", "standard_drinks"),
    "plan_night/cans": (lambda: ol.plan_night(**PLANNED, by="cans"), "cans", "run_short"),
    "plan_night/rules": (lambda: ol.plan_night(**PLANNED, by="rules"), "intervals", "heaviest"),
    "shrink_and_drink": (lambda: night("player"), "intervals", "drinks"),
    "shrink_and_drink/hand": (lambda: night("hand"), "course", "drinks"),
    "simulate": (lambda: ol.simulate(FOUR, hands=12, seed=1), "winnings", None),
    "replay": (_replayed, "streets", None),
}


@functools.cache
def result(shape):
    return SHAPES[shape][0]()


def study(analysis, **swept):
    """A study's table, with a point for each combination of the swept values."""
    parts = []
    for point, values in enumerate(itertools.product(*swept.values())):
        given = dict(zip(swept, values, strict=True))
        rows = pd.DataFrame(analysis(**given))
        leading = {f"given_{k}" if k in rows else k: [v] * len(rows) for k, v in given.items()}
        parts.append(pd.concat([pd.DataFrame(leading | {"point": point}), rows], axis=1))
    return pd.concat(parts, ignore_index=True)


def headline(frame):
    """The estimate that `stderr` belongs to, if there is one."""
    return Result.read(frame).headline if "stderr" in frame else None


def kinds_for(frame):
    return [plot.kind for plot in fitting(Result.read(frame))]


def drawn(frame, kind=None, **axes):
    return plot(frame, kind, ax=Figure().subplots(), **axes)


def texts(ax):
    return [text.get_text() for text in ax.findobj(Text) if text.get_text()]


def prose(ax):
    """All of a plot's text on one line."""
    return " ".join(" ".join(texts(ax)).split())


def row_names(ax):
    return [label.get_text() for label in ax.get_yticklabels()]


def legend(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def whiskers(ax):
    """The ends of each horizontal interval, from the top down."""
    found = [
        segment
        for lines in ax.collections
        if isinstance(lines, LineCollection) and lines.get_zorder() == 3
        for segment in lines.get_segments()
    ]
    return np.array([segment[:, 0] for segment in sorted(found, key=lambda each: each[0, 1])])
