"""The examples in the manual of studies."""

import re
from pathlib import Path

import pytest
from studied import command, manifest, written

import oddslib as ol

PAGE = (Path(__file__).parents[2] / "docs" / "studies.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(("kind", "text"), re.findall(r"(?s)```(toml|csv)\n(.*?)```", PAGE))
def test_the_files_run(kind, text, tmp_path, capsys):
    path, out = written(tmp_path / f"example.{kind}", text), tmp_path / "out"
    status, _, errors = command(capsys, path, "--out", out, "--trials", 20)
    assert (status, errors) == (0, "")
    assert all(len(table) for table in ol.load_results(out).values())


def test_the_dask_commands_keep_their_web_pages_on_loopback():
    commands = re.findall(r"(?m)^dask .*", PAGE)
    assert len(commands) == 2
    assert all(
        " --dashboard-address 127.0.0.1:" in line and " --host " in line for line in commands
    )


def test_every_manifest_key_is_described(tmp_path):
    ol.run_study({"analyses": {"odds": {"kind": "pot_odds", "pot": 2, "bet": 1}}}, tmp_path)
    found = manifest(tmp_path)
    assert not [w for w in [*found, *found["analyses"]["odds"]] if f"`{w}" not in PAGE]
