"""The user's own code in a study."""

import os
import py_compile
import sys
from pathlib import Path

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from studied import BOT, command, computed, study, written

import oddslib as ol

TWO = ["tight", "loose"]


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    yield
    for name in [name for name in sys.modules if name.startswith("study_")]:
        del sys.modules[name]


def table(keys, **options):
    return ol.run_study(study(one=keys), **options)["one"]


NAMING_CODE = [
    {"kind": "compare", "strategies": ["study_bots:Mine", "tight"], "hands": 20},
    {"kind": "compare", "hands": 20, "sweep": {"strategies": [TWO, ["study_bots:Mine", "tight"]]}},
    {"kind": "tournament", "strategies": ["study_bots:Mine", "tight"], "games": 2},
    {"kind": "simulate", "strategies": ["study_bots:Mine", "tight"]},
    {"kind": "shots", "games": 2, "players": [{"strategy": "study_bots:Mine"}, {}], "beers": 1},
    {"kind": "shots", "games": 2, "beers": 1, "decline": "study_bots:never"},
    {"kind": "shrink_and_drink", "games": 2, "players": [{"strategy": "study_bots:Mine"}, {}]},
    {"kind": "setups", "games": 2, "setups": ["beers=1", "beers=1, strategy=study_bots:Mine"]},
    {
        "kind": "setups",
        "games": 2,
        "setups": ["beers=1", "beers=2"],
        "common": "withdraw=study_bots:never",
    },
    {"kind": "discard_loss", "trials": 2, "discards": ["study_bots:first"]},
]
TELLTALE = """
open("imported", "w").close()
never = lambda view: False
first = lambda view: view.cards[0]
"""


@pytest.mark.parametrize("keys", NAMING_CODE)
def test_code_runs_only_when_it_is_allowed(keys, tmp_path):
    written(tmp_path / "study_bots.py", BOT.format("call") + TELLTALE)
    for dry_run in (True, False):
        with pytest.raises(ol.InputError, match=r"names code to run.*--allow-code"):
            table(keys, dry_run=dry_run)
    assert not (tmp_path / "imported").exists()
    assert len(table(keys, allow_code=True))
    # Neither the saved answer nor the loaded module lifts the rule.
    with pytest.raises(ol.InputError, match="--allow-code"):
        table(keys)


def test_code_in_a_row_of_a_table_is_refused_too(tmp_path, capsys):
    written(tmp_path / "in/study_bots.py", BOT.format("call") + TELLTALE)
    written(tmp_path / "in/rows.csv", "player1,player2\ntight,loose\nstudy_bots:Mine,loose\n")
    path = written(tmp_path / "in/s.toml", "[analyses.a]\nkind='compare'\ntable='rows.csv'")
    status, _, errors = command(capsys, path, "--trials", 20, "--progress")
    assert status == 2
    assert "rows.csv, line 3: 'study_bots:Mine' names code to run" in errors
    assert not (tmp_path / "imported").exists()
    assert command(capsys, path, "--trials", 20, "--allow-code")[0] == 0
    assert "Mine" in set(pd.read_csv("results/a.csv")["strategy"])


MATCHES = """
    seed = 1
    [analyses.one]
    kind = "compare"
    hands = 40
    sweep.strategies = [["tight", "loose"], ["study_bots:Mine", "loose"]]
"""


@pytest.mark.parametrize("edited", ["study_bots.py", "study_parts.py"])
def test_an_edit_to_a_strategy_runs_the_new_code_for_its_points_alone(edited, tmp_path):
    path = written(tmp_path / "in/s.toml", MATCHES)
    written(tmp_path / "in/study_bots.py", "from study_parts import Mine")
    module = written(tmp_path / "in" / edited, BOT.format("call"))
    assert computed(path, "results", allow_code=True) == {"one": 2}
    assert computed(path, "results", allow_code=True) == {"one": 0}
    written(module, BOT.replace("{!r}", "'fold' if view.to_call else 'check'"))
    assert computed(path, "results", allow_code=True) == {"one": 1}
    assert ol.load_results("results")["one"]["enters"].tolist()[2] == 0


def test_an_edit_that_keeps_the_size_and_time_runs(tmp_path):
    path = written(tmp_path / "s.toml", MATCHES)
    module = written(tmp_path / "study_bots.py", BOT.format("call") + "    name = 'old'")
    py_compile.compile(module)
    before = module.stat()
    for name in ("old", "new"):
        written(module, BOT.format("call") + f"    name = {name!r}")
        os.utime(module, ns=(before.st_atime_ns, before.st_mtime_ns))
        assert ol.run_study(path, allow_code=True)["one"]["strategy"][2] == name


@pytest.mark.parametrize("marker", ["__init__.py", "notes.txt"])
def test_a_package_counts_whole_with_what_it_imports_late(marker, tmp_path):
    path = written(tmp_path / "s.toml", MATCHES.replace("study_bots", "study_pack.bots"))
    written(tmp_path / "study_pack" / marker, "")
    written(tmp_path / "study_pack/bots.py", "from .parts import Mine")
    written(tmp_path / "study_pack/parts.py", BOT.format("call") + "def f():\n  import study_late")
    for edited, count in [("study_late", 2), ("study_late", 1), ("study_other", 0)]:
        with (tmp_path / f"{edited}.py").open("a") as file:
            file.write("#")
        assert computed(path, "results", allow_code=True) == {"one": count}


def test_two_studies_each_get_the_module_beside_them(tmp_path):
    for folder in ("first", "second"):
        written(tmp_path / folder / "study_bots.py", BOT.format("call") + f"    name = {folder!r}")
        path = written(tmp_path / folder / "s.toml", MATCHES)
        found = ol.run_study(path, tmp_path / folder / "out", allow_code=True)
        assert found["one"]["strategy"][2] == folder


def test_a_strategy_with_settings_is_not_taken_for_its_class():
    tuned = ol.Strategy()
    tuned.level = 3
    with pytest.raises(ol.InputError, match=r"analyses\.one\.players\.strategy .* settings"):
        table({"kind": "shots", "players": [ol.Drinker(strategy=tuned)] * 2}, allow_code=True)


def test_python_objects_stand_for_their_text():
    entries, rules = [ol.Bot(bluffing=0.3), "caller"], ol.Rules(limit="pot")
    found = table({"kind": "compare", "strategies": entries, "rules": rules, "hands": 40})
    assert_frame_equal(found, ol.compare(entries, rules, hands=40, seed=7), check_exact=True)


def test_a_sweep_over_a_setting_of_a_users_class_plays_each_setting():
    written(
        Path("study_bots.py"),
        "import oddslib as ol\n"
        "class Shy(ol.Strategy):\n"
        "    price = 0\n"
        "    def act(self, view):\n"
        "        return 'fold' if view.to_call > self.price else 'call'\n",
    )
    keys = {"kind": "compare", "strategies": ["study_bots:Shy", "maniac"], "hands": 200}
    found = table({**keys, "sweep": {"player1.price": [0, 500]}}, allow_code=True)
    assert found["strategy"].tolist() == ["Shy", "maniac"] * 2
    direct = ol.compare(["study_bots:Shy,price=500", "maniac"], hands=200, seed=7)
    assert found["bb_per_100"][2] == direct["bb_per_100"][0] != found["bb_per_100"][0]
