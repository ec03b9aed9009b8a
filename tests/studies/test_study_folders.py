"""Result folders: their format, damage to them, and who may write to them."""

import errno
import hashlib
import json
import os
import shutil
import signal
from pathlib import Path

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from studied import (
    FLOP,
    NOTHING,
    PATIENCE_SECONDS,
    SAMPLED,
    STUDY,
    TOML,
    command,
    computed,
    manifest,
    process,
    saving_always,
    study,
    tables,
    under_way,
    wait_until,
    written,
)

import oddslib as ol
from oddslib.studies import folders, points


@pytest.fixture
def out(tmp_path):
    """A finished folder."""
    ol.run_study(STUDY, tmp_path / "out")
    return tmp_path / "out"


def everything(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def edit_manifest(folder, **changes):
    written(folder / "manifest.json", json.dumps(manifest(folder) | changes))


def test_the_manifest_describes_tables_that_pandas_opens(out):
    found = manifest(out)
    assert (found["format"], found["format_version"]) == ("oddslib results", 1)
    assert (found["version"], found["seed"], found["study"]) == (ol.__version__, 7, STUDY)
    for name, frame in ol.load_results(out).items():
        entry = found["analyses"][name]
        assert (entry["finished"], entry["rows"], entry["attrs"]) == (True, len(frame), frame.attrs)
        assert_frame_equal(pd.read_parquet(out / f"{name}.parquet"), frame, check_exact=True)
        as_text = pd.read_csv(out / f"{name}.csv")
        assert_frame_equal(as_text, frame, rtol=1e-12)
        for file, checksum in entry["files"].items():
            assert hashlib.sha256((out / file).read_bytes()).hexdigest() == checksum


def test_format_version_1_opens():
    """Never regenerate this folder. It stands for the ones on users' disks."""
    folder = Path(__file__).parents[1] / "data" / "results-v1"
    found = ol.load_results(folder)
    assert manifest(folder)["format_version"] == 1
    assert list(found) == ["flop", "styles", "spots"]
    assert found["flop"]["equity"].tolist() == pytest.approx([253 / 990, 737 / 990], abs=1e-15)
    assert found["flop"].attrs["inputs"]["board"] == "Qs7s2d"
    styles = found["styles"]
    assert list(styles.columns[:4]) == ["limit", "point", "strategy", "bb_per_100"]
    assert styles["limit"].tolist() == ["fixed", "fixed", "no", "no"]
    assert styles["bb_per_100"].tolist() == [16.0, -16.0, 28.749999999999996, -28.749999999999996]
    assert styles.attrs["seed"] == 1
    assert found["spots"]["note"].tolist() == ["Zoë", "Zoë", "=1+1", "=1+1"]
    assert found["spots"]["equity"].tolist() == [
        0.8345454545454545,
        0.16545454545454547,
        0.6448863636363636,
        0.35511363636363635,
    ]
    assert manifest(folder)["analyses"]["spots"]["failures"][0].startswith("rows.csv, line 3:")


DAMAGE = {
    "cut": lambda path: path.write_bytes(path.read_bytes()[:100]),
    "emptied": lambda path: path.write_bytes(b""),
    "changed": lambda path: path.write_bytes(path.read_bytes().replace(b"s", b"t")),
    "removed": Path.unlink,
}


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("file", ["swept.parquet", "swept.csv"])
def test_a_damaged_table_is_rebuilt_without_computing(file, damage, out):
    before = tables(out)
    DAMAGE[damage](out / file)
    if file.endswith(".parquet"):
        with pytest.raises(ol.InputError, match=r"swept.parquet' is (missing|damaged).*Run the"):
            ol.load_results(out)
    with pytest.warns(UserWarning, match="'swept' .* damaged|is kept as"):
        assert computed(STUDY, out) == NOTHING
    assert tables(out) == before


@pytest.mark.parametrize("damage", ["cut", "emptied", "changed"])
def test_a_damaged_manifest_is_rebuilt(damage, out):
    before = manifest(out)
    DAMAGE[damage](out / "manifest.json")
    with pytest.raises(ol.InputError, match=r"manifest.json' is damaged.*still open in pandas"):
        ol.load_results(out)
    with pytest.warns(UserWarning, match="was damaged, and is rebuilt"):
        assert computed(STUDY, out) == NOTHING
    assert manifest(out) == before


def test_a_removed_manifest_is_rebuilt(out):
    (out / "manifest.json").unlink()
    with pytest.raises(ol.InputError, match=r"has no manifest\.json"):
        ol.load_results(out)
    assert computed(STUDY, out) == NOTHING
    assert len(ol.load_results(out)) == 2


def test_a_manifest_cannot_name_files_outside_its_folder(out):
    edit_manifest(out, analyses={"../other": manifest(out)["analyses"]["flop"]})
    with pytest.raises(ol.InputError, match="damaged"):
        ol.load_results(out)


@pytest.mark.parametrize("damage", [lambda data: data[:-1], lambda data: b"", bytes.swapcase])
def test_damaged_saved_work_leaves_the_finished_tables(damage, out, tmp_path):
    for path in out.glob(".oddslib/saves/*"):
        path.write_bytes(damage(path.read_bytes()))
    longer = study(flop=FLOP, swept={**SAMPLED, "sweep": {"dead": ["2c", "5c"]}})
    with pytest.warns(UserWarning, match="saved work .* is damaged"):
        assert computed(longer, out) == {"flop": 0, "swept": 2}
    ol.run_study(longer, tmp_path / "fresh")
    assert tables(out) == tables(tmp_path / "fresh")


def test_one_damaged_answer_is_computed_again(tmp_path, monkeypatch):
    saving_always(monkeypatch)
    ol.run_study(STUDY, out := tmp_path / "out")
    before = tables(out)
    max(out.glob(".oddslib/saves/*")).write_bytes(b"damaged")
    (out / "swept.csv").unlink()
    with pytest.warns(UserWarning, match="damaged"):
        assert computed(STUDY, out) == {"flop": 0, "swept": 1}
    assert tables(out) == before


def test_a_copy_without_the_saved_work_opens_and_is_finished(out):
    shutil.rmtree(out / ".oddslib")
    assert len(ol.load_results(out)) == 2
    assert computed(STUDY, out) == NOTHING


def test_a_newer_format_is_refused_and_left_alone(out):
    edit_manifest(out, format_version=2)
    before = everything(out)
    for call in (lambda: ol.load_results(out), lambda: ol.run_study(STUDY, out)):
        with pytest.raises(ol.InputError, match=r"format version 2.*Install a newer oddslib"):
            call()
    assert everything(out) == before


def test_work_from_another_version_is_set_aside_and_never_used(out, monkeypatch):
    before = tables(out)
    for module in (folders, points):
        monkeypatch.setattr(module, "VERSION", "99.0")
    with pytest.warns(UserWarning, match="are moved to"):
        assert computed(STUDY, out) == {"flop": 1, "swept": 3}
    assert manifest(out)["version"] == "99.0"
    aside = out / f"oddslib-{ol.__version__}"
    assert tables(aside) == before
    assert len(ol.load_results(aside)) == 2


@pytest.mark.parametrize(
    ("file", "message"),
    [
        ("flop.csv", "not a result folder: it holds 'flop.csv'"),
        (".git/config", "not a result folder"),
        ("manifest.json", "is not oddslib's"),
    ],
)
def test_a_foreign_folder_is_left_alone(file, message, tmp_path):
    path = written(tmp_path / file, "{}")
    with pytest.raises(ol.InputError, match=message):
        ol.run_study(STUDY, tmp_path)
    with pytest.raises(ol.InputError, match="is a file"):
        ol.run_study(STUDY, path)
    assert everything(tmp_path) == {path: b"{}"}


@pytest.mark.parametrize(
    ("name", "title", "analysis", "accepted"),
    [
        ("s.toml", "Retitled", "flop", True),
        ("moved.toml", "Test", "flop", True),
        ("s.toml", "Test", "new", True),
        ("other.toml", "Other", "flop", False),
        ("s.toml", "Other", "new", False),
        ("other.toml", "Test", "new", False),
    ],
)
def test_an_edited_study_keeps_its_folder_and_another_is_refused(
    name, title, analysis, accepted, tmp_path
):
    out = tmp_path / "out"
    ol.run_study(written(tmp_path / "s.toml", TOML.replace("200", "2")), out)
    before = everything(out)
    path = written(
        tmp_path / name,
        f"title='{title}'\nanalyses.{analysis}={{kind='classes', hand='AA', board='2c3d7h'}}",
    )
    if accepted:
        assert list(ol.run_study(path, out)) == [analysis]
    else:
        with pytest.raises(ol.InputError, match="another study, 'Test'"):
            ol.run_study(path, out)
        assert everything(out) == before


def test_a_users_file_or_edit_in_the_folder_is_never_lost(out):
    for name in ("new.csv", "flop.csv", "swept.csv"):
        written(out / name, f"my {name}")
    with pytest.warns(UserWarning, match="is kept as"):
        ol.run_study(study(flop=FLOP | {"dead": "3c"}, new=FLOP), out)
    kept = {path.name: path.read_text() for path in (*out.glob("*.bak*"), *out.glob("swept.*"))}
    assert kept == {
        "new.csv.bak": "my new.csv",
        "flop.csv.bak": "my flop.csv",
        "swept.csv": "my swept.csv",
    }


def test_our_own_table_gets_no_backup_though_the_run_that_replaces_it_was_broken_off(
    out, monkeypatch
):
    edited = study(flop=FLOP | {"dead": "3c"})
    with monkeypatch.context() as patch:
        patch.setattr(
            folders.ResultFolder, "finish", lambda *_: signal.default_int_handler(2, None)
        )
        with pytest.raises(KeyboardInterrupt):
            ol.run_study(edited, out)
    ol.run_study(edited, out)
    assert {path.name for path in out.glob("[!.]*")} == {
        "flop.csv",
        "flop.parquet",
        "manifest.json",
    }


@pytest.mark.filterwarnings("ignore:The column")
def test_a_result_is_not_replaced_by_a_run_that_reads_it(tmp_path):
    spots = written(tmp_path / "spots.csv", "player1,player2,board\nAA,KK,2c3d7h")
    ol.run_study(spots, tmp_path / "out")
    with pytest.raises(ol.InputError, match="a result that this run would replace"):
        ol.run_study(tmp_path / "out/spots.csv", tmp_path / "out")


@pytest.mark.parametrize("code", [errno.EACCES, errno.EROFS])
def test_a_read_only_folder_is_not_blamed_on_a_full_disk(code, tmp_path, capsys, monkeypatch):
    path = written(tmp_path / "s.toml", TOML)

    def refuse(folder, *_, **__):
        raise OSError(code, os.strerror(code), str(folder))

    # Permissions do not stop root, who may be running the tests.
    monkeypatch.setattr(Path, "mkdir", refuse)
    status, _, errors = command(capsys, path, "--out", tmp_path / "out")
    assert (status, errors.count("\n")) == (1, 1)
    assert os.strerror(code) in errors
    assert "disk is full" not in errors


def test_two_runs_cannot_share_a_folder_and_ctrl_c_frees_it(tmp_path, capsys):
    path, out = written(tmp_path / "s.toml", TOML.replace("100", "1e13")), tmp_path / "out"
    # A shell starts background jobs with Ctrl-C ignored.
    code = (
        "import signal, sys; from oddslib.cli import main\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler); sys.exit(main())"
    )
    with process(code, "run", path, "--out", out, "--threads", 1) as first:
        wait_until(lambda: under_way(out))
        status, _, errors = command(capsys, path, "--out", out)
        assert status == 2
        assert "Another run is using" in errors
        first.send_signal(signal.SIGINT)
        assert first.wait(PATIENCE_SECONDS) == 130
    assert computed(written(path, TOML.replace("200", "2")), out) == {"flop": 0, "many": 2}
