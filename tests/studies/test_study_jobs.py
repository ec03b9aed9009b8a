"""Jobs that iterate, the files that jobs produce, and the files that arguments name."""

import json
import shutil
import zipfile

import pandas as pd
import pytest
import toy_search
from studied import (
    FLOP,
    command,
    computed,
    manifest,
    saving_always,
    study,
    tables,
    under_way,
    written,
)

import oddslib as ol
from oddslib.analysis.declaration import ANALYSES
from oddslib.montecarlo.checkpoints import CheckpointFile
from oddslib.studies import folders, named_files, points
from oddslib.studies.named_files import digest_of

WALKS = {"kind": "walk", "sweep": {"start": [1, 2, 3]}}


@pytest.fixture(autouse=True)
def with_a_toy_analysis(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    toy_search.register()
    yield
    del ANALYSES["walk"]


def outputs(folder):
    return {str(p.relative_to(folder)): p.read_text() for p in folder.glob("outputs/**/*.walk")}


def test_a_sweep_of_iterations_resumes_at_its_next_step(tmp_path, monkeypatch):
    saving_always(monkeypatch)
    given = study(walks={**WALKS, "log": "steps"})
    offer, left = CheckpointFile.offer, iter(range(toy_search.STEPS + 4))

    def offer_and_stop(*arguments):
        offer(*arguments)
        if next(left, None) is None:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(CheckpointFile, "offer", offer_and_stop)
        with pytest.raises(KeyboardInterrupt):
            ol.run_study(given, "out")
    assert computed(given, "out") == {"walks": 2}
    steps = [len((tmp_path / f"steps-{start}").read_text().split()) for start in (1, 2, 3)]
    assert steps == [toy_search.STEPS] * 3
    ol.run_study(given, "whole")
    assert tables(tmp_path / "out") == tables(tmp_path / "whole")
    assert outputs(tmp_path / "out") == outputs(tmp_path / "whole")


def test_what_jobs_produce_is_listed_in_the_manifest(tmp_path):
    found = ol.run_study(study(one={"kind": "walk"}, walks=WALKS), out := tmp_path / "out")
    names = [f"outputs/walks/{point}.walk" for point in (1, 2, 3)]
    entries = manifest(out)["analyses"]
    assert entries["one"]["outputs"] == [{"point": 1, "file": "outputs/one.walk"}]
    assert [each["file"] for each in entries["walks"]["outputs"]] == names
    assert entries["walks"]["files"].keys() == {"walks.csv", "walks.parquet", *names}
    assert found["walks"]["file"].tolist() == names
    assert [int(outputs(out)[n].split()[-1]) for n in names] == found["walks"]["end"].tolist()
    direct = ANALYSES["walk"].function(seed=7)
    assert found["one"]["end"].equals(direct["end"])
    assert found["one"]["day"].tolist() == direct["day"].tolist()


def test_a_solver_spot_over_several_boards_resumes_and_keeps_its_solutions(tmp_path, monkeypatch):
    spot = {"ranges": ["KK,65s", "AQs,JJ"], "pot": 100, "stack": 100, "keep": True}
    given = study(spot={"kind": "solve_spot", **spot, "sweep": {"board": ["KsQd7h4c", "8s7d2h3c"]}})

    def save_and_stop(file, name, state):
        file.save({name: state})
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(CheckpointFile, "offer", save_and_stop)
        with pytest.raises(KeyboardInterrupt):
            ol.run_study(given, "out")
    assert under_way(tmp_path / "out")
    ol.run_study(given, "out")
    ol.run_study(given, "whole")
    assert manifest(tmp_path / "out") == manifest(tmp_path / "whole")
    assert "outputs/spot/2.solution" in manifest(tmp_path / "out")["analyses"]["spot"]["files"]


def test_outputs_follow_an_edit_and_are_made_again_after_damage(tmp_path):
    ol.run_study(study(walks=WALKS), out := tmp_path / "out")
    edited = study(renamed={"kind": "walk", "sweep": {"start": [3, 4]}})
    assert computed(edited, out) == {"renamed": 1}
    ol.run_study(edited, tmp_path / "fresh")
    assert outputs(out) == outputs(tmp_path / "fresh")
    (out / "outputs/renamed/1.walk").unlink()
    (out / "outputs/renamed/2.walk").write_text("changed")
    with pytest.warns(UserWarning, match="missing, damaged or changed|is kept as"):
        assert computed(edited, out) == {"renamed": 1}
    assert outputs(out) == outputs(tmp_path / "fresh")


def test_another_version_sets_the_outputs_aside(tmp_path, monkeypatch):
    ol.run_study(study(walks=WALKS), out := tmp_path / "out")
    before = outputs(out)
    for module in (folders, points):
        monkeypatch.setattr(module, "VERSION", "99.0")
    with pytest.warns(UserWarning, match="are moved to"):
        ol.run_study(study(walks=WALKS), out)
    assert outputs(out / f"oddslib-{ol.__version__}") == outputs(out) == before


def test_an_output_never_replaces_a_users_file_or_an_input(tmp_path):
    ol.run_study(study(flop=FLOP), out := tmp_path / "out")
    mine = written(out / "outputs/one.walk", "5")
    with pytest.warns(UserWarning, match="is kept as"):
        ol.run_study(study(flop=FLOP, one={"kind": "walk"}), out)
    assert (out / "outputs/one.walk.bak").read_text() == "5"
    mine.write_text("5")
    with pytest.raises(ol.InputError, match="a result that this run would replace"):
        ol.run_study(study(flop=FLOP, two={"kind": "walk", "stride": str(mine)}), out)
    assert mine.read_text() == "5"


@pytest.mark.parametrize("file", ["../victim", "outputs/../../victim", "/victim", "outputs"])
def test_a_manifest_cannot_list_other_files_as_outputs(file, tmp_path):
    ol.run_study(study(one={"kind": "walk"}), tmp_path / "out")
    found = manifest(tmp_path / "out")
    found["analyses"]["one"]["outputs"][0]["file"] = file
    written(tmp_path / "out/manifest.json", json.dumps(found))
    with pytest.raises(ol.InputError, match="damaged"):
        ol.load_results("out")


@pytest.mark.parametrize("named", ["long.stride", "long", "more/long.stride,with=settings"])
def test_any_argument_may_name_a_file_beside_the_study(named, tmp_path):
    path = written(tmp_path / "in/s.toml", f"seed=1\nanalyses.a={{kind='walk', stride='{named}'}}")
    name, ends = named.partition(",")[0], []
    written(tmp_path / name, "9")
    for length in "12":
        written(tmp_path / "in" / name, length)
        assert computed(path, "out") == {"a": 1}
        ends += ol.load_results("out")["a"]["end"].tolist()
    assert ends[1] == 2 * ends[0]
    shutil.move(tmp_path / "in", tmp_path / "moved")
    assert computed("moved/s.toml", "out") == {"a": 0}


@pytest.mark.parametrize("as_table", [False, True])
@pytest.mark.parametrize("text", ["a b.txt", "BTN=a b.txt"])
def test_work_depends_on_the_files_that_are_read_and_on_no_others(text, as_table, tmp_path):
    keys = {"kind": "equity", "hands": ["AsKs", text], "board": "2c3d7h"}
    if as_table:
        keys = {"table": pd.DataFrame({"player1": ["AsKs"], "player2": text, "board": "2c3d7h"})}
    for file, contents, count in [("a b.txt", "KK", 1), ("AsKs", "", 0), ("a b.txt", "QQ", 1)]:
        written(tmp_path / file, contents)
        assert computed(study(a=keys), "out") == {"a": count}


@pytest.mark.parametrize("file", ["strategies/trained/a.strategy", "shrinkage/solved/2.policy"])
def test_work_depends_on_the_shipped_data(file, tmp_path, monkeypatch):
    assert any((named_files._PACKAGE / file).parent.glob(f"*.{file.split('.')[1]}"))
    monkeypatch.setattr(named_files, "_PACKAGE", tmp_path / "package")
    for contents, count in [("old", 1), ("old", 0), ("new", 1)]:
        written(tmp_path / "package" / file, contents)
        assert computed(study(flop=FLOP), "out") == {"flop": count}


def test_a_range_file_in_a_table_of_spots(tmp_path, capsys):
    path = written(
        tmp_path / "in/s.csv", "player1,player2,board\nAsKs,b.txt,2c3d7h\nQQ,b.txt,2c3d7h"
    )
    for text in ("KK", "JJ"):
        (tmp_path / "in/b.txt").write_bytes(f"{text},\xa0TT".encode("cp1252"))
        status, _, errors = command(capsys, path)
        assert (status, errors.count("Windows-1252")) == (0, 1)
        direct = ol.equity(["AsKs", f"{text},TT"], board="2c3d7h")
        assert ol.load_results("results")["s"]["equity"][:2].equals(direct["equity"])


def test_a_folder_counts_by_every_file_but_hidden_ones_and_results(tmp_path):
    def digest():
        return digest_of(tmp_path)

    seen = [digest()]
    written(tmp_path / "site/day.txt", "hands")
    seen += [digest()]
    with zipfile.ZipFile(tmp_path / "site/old.zip", "w") as archive:
        archive.writestr("day.txt", "hands")
    seen += [digest()]
    (tmp_path / "site/day.txt").rename(tmp_path / "site/night.txt")
    assert digest() not in seen
    assert seen[0] != seen[1] != seen[2]
    before = digest()
    (tmp_path / "site/loop").symlink_to(tmp_path)
    written(tmp_path / "site/.DS_Store", "")
    ol.run_study(study(flop=FLOP), "results")
    assert digest() == before


@pytest.mark.parametrize("named", ["hands/a.phhs", "{in}/hands", "{elsewhere}/a.phhs"])
def test_a_result_folder_holds_no_path_of_its_authors_machine(named, tmp_path):
    places = {"in": tmp_path / "in", "elsewhere": tmp_path / "elsewhere"}
    for folder in (places["in"] / "hands", places["elsewhere"]):
        folder.mkdir(parents=True)
        ol.simulate(["tight", "loose"], hands=2, out=folder / "a.phhs", seed=1)
        written(folder.parent / "bad.phh", "not TOML")
    text = f"""
        analyses.good = {{kind = 'replay', path = '{named.format(**places)}'}}
        analyses.bad = {{kind = 'replay', table = 'rows.csv'}}
    """
    written(places["in"] / "rows.csv", "path\nbad.phh\nhands\n")
    path = written(places["in"] / "s.toml", text)
    with pytest.warns(UserWarning, match="'bad.phh'|bad.phh is"):
        found = ol.run_study(path, "out")
    assert len(found["good"]) == len(found["bad"]) == 4
    for file in ("manifest.json", "good.csv", "good.parquet", "bad.parquet"):
        assert str(tmp_path).encode() not in (tmp_path / "out" / file).read_bytes()
    with pytest.warns(UserWarning, match="could not be run"):
        assert ol.run_study(path, "out")["good"].equals(found["good"])
