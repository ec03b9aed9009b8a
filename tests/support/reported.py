"""A small study of every shape of result, and ways to read a report."""

import json
import warnings

import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

import oddslib as ol
from oddslib.report.attachments import Attachments
from oddslib.studies.batches import run_batch
from oddslib.studies.manifests import FORMAT, FORMAT_VERSION, checksum

THREE = ["tight", "loose", "caller"]
BAR = {"players": 3, "games": 40}
RACE = BAR | {"hands_per_game": 8, "tolerance": "none", "games": 150}
DECISION = {"hand": "AhJh", "strategies": "loose", "line": "raise 4, call, Kh8h7d, check"}
TURNS = ["Kh6h5c2d", "Kd9c5c3d"]

# The chart takes too long to compute, so tests give it through `stored`.
# For "kind" or "kind/by": the fixed arguments, one that is varied, and two values for it.
SHAPES = {
    "equity": ({"hands": ["AsKs", "QQ+", "random"], "trials": 2000}, "board", ["Ah7d2c", "9h8h3c"]),
    "equity_by_combo/combo": ({"hands": ["TT+", "AK"]}, "board", TURNS),
    "equity_by_combo/hand": ({"hands": ["TT+", "AK"]}, "board", TURNS),
    "starting_hands": ({"trials": 20_000}, "opponents", [1, 2]),
    "equity_by_next_card": ({"hands": ["9s8s", "AdAc"]}, "board", ["7s6s2d", "Ks7h2d"]),
    "hand_classes": ({"hand": "AA,AQs"}, "board", ["Kh8h7d", "Qc8h2d"]),
    "pot_odds": ({"pot": 100, "equity": 0.3}, "bet", [50, 100]),
    "discard_values": ({"hand": "8h7h2c", "dead": "9h4h", "versus": "random"}, "board", TURNS),
    "shrinkage_equity": ({"hands": ["AsAd7h", "KsQh2c"]}, "board", TURNS),
    "exploitability": ({"flops": 2}, "hands", [2, 3]),
    "discard_loss": ({"discards": ["greedy", "random"], "trials": 500}, "players", [2, 3]),
    "discard_loss/stage": ({"discards": ["greedy", "random"], "trials": 500}, "players", [2, 3]),
    "action_values/action": (DECISION | {"trials": 200}, "stacks", [60, 200]),
    "action_values/range": (DECISION, "stacks", [60, 200]),
    "action_values/class": (DECISION, "stacks", [60, 200]),
    "winning_hands": ({"trials": 2000}, "players", [2, 6]),
    "compare/strategy": ({"strategies": THREE, "hands": 600}, "limit", ["fixed", "no"]),
    "compare/pair": ({"strategies": THREE, "hands": 600}, "limit", ["fixed", "no"]),
    "round_robin": ({"strategies": THREE, "hands": 400}, "limit", ["fixed", "no"]),
    "tournament": ({"strategies": THREE, "games": 30}, "limit", ["pot", "no"]),
    "expected_shots/player": (BAR, "beers", [1, 2]),
    "expected_shots/shots": (BAR, "beers", [1, 2]),
    "expected_shots/hand": (BAR, "beers", [1, 2]),
    "expected_shots/host": (BAR, "beers", [1, 2]),
    "expected_shots/game": (BAR, "beers", [1, 2]),
    "expected_shots/story": ({"players": 3}, "beers", [1, 2]),
    "compare_setups": ({"setups": ["beers=1", "beers=2"]}, "games", [40, 60]),
    "best_play": ({"players": 2, "games": 60, "search_games": 100}, "beers", [0.5, 0.6]),
    "shot_choices": (BAR | {"won": 2}, "beers", [0.5, 1]),
    "plan_night/player": (BAR | {"beers": 1}, "hours", [0.5, 1]),
    "plan_night/cans": (BAR | {"beers": 1}, "hours", [0.5, 1]),
    "plan_night/rules": (BAR | {"beers": 1}, "hours", [0.2, 0.4]),
    "shrink_and_drink/player": (RACE, "drink_oz", [1, 12]),
    "shrink_and_drink/hand": (RACE, "drink_oz", [1, 12]),
    "simulate": ({"strategies": THREE}, "hands", [6, 12]),
    "replay": ({}, "path", ["one.phhs", "two.phhs"]),
}


def analysis_of(shape, layout, folder):
    """A study's keys for it: at its "first" or "second" value, as a "sweep" or as "rows"."""
    fixed, varied, values = SHAPES[shape]
    kind, _, by = shape.partition("/")
    keys = {"kind": kind, **fixed, **({"by": by} if by else {})}
    if kind == "replay":
        values = [str(folder / name) for name in values]
        for seed, path in enumerate(values):
            ol.simulate(THREE, hands=4, out=path, overwrite=True, seed=seed)
    if layout == "sweep":
        return keys | {"sweep": {varied: values}}
    if layout == "rows":
        table = folder / "rows.csv"
        table.write_text("\n".join([f"{varied},note", *(f"{v},a note" for v in values)]))
        return keys | {"table": str(table)}
    return keys | {varied: values[layout == "second"]}


def run(folder, seed=1, title="", **analyses):
    """A result folder, in which rows may have failed."""
    with warnings.catch_warnings(action="ignore"):
        run_batch(study={"title": title, "seed": seed, "analyses": analyses}, out=folder, threads=1)
    return folder


def stored(folder, kind, frame, seed=1):
    """A result folder with a table that was made by hand."""
    folder.mkdir()
    frame.to_parquet(folder / "a.parquet")
    files = {"a.parquet": checksum((folder / "a.parquet").read_bytes())}
    entry = {"finished": True, "kind": kind, "files": files, "attrs": {"seed": seed}}
    manifest = {"format": FORMAT, "format_version": FORMAT_VERSION, "version": ol.__version__}
    manifest |= {"title": "", "seed": seed, "study": {}}
    manifest["analyses"] = {"a": entry | {"rows": len(frame), "failures": []}}
    (folder / "manifest.json").write_text(json.dumps(manifest))
    return folder


def report(folders, name="report.html", **more):
    """The page on some result folders, written beside the first."""
    return parsed(ol.write_report(folders, folders[0].parent / name, **more))


@pytest.fixture
def no_plots(monkeypatch):
    """Drawing is nearly all of a report's time."""
    monkeypatch.setattr(Attachments, "draw", lambda *_: [])


def parsed(path):
    """A report as a browser would have it. Markdown is rendered with its HTML let through."""
    text = path.read_text("utf-8")
    if path.suffix == ".md":
        text = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(text)
    return BeautifulSoup(text, "html.parser")


def findings(page):
    """The answer, then each section's findings that it does not repeat."""
    settings = {id(item) for item in page.find_all("h2")[-1].find_all_next("li")}
    items = [item for item in page.select("ul > li") if id(item) not in settings]
    texts = (
        [text for text in item.find_all(string=True) if text.parent.name in ("li", "p")]
        for item in items
    )
    return list(dict.fromkeys("".join(text).strip(" —") for text in texts))
