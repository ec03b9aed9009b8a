"""What goes wrong before oddslib runs: an unsupported Python, or a Ctrl-C during the import."""

import runpy
import subprocess
import sys
import sysconfig
from pathlib import Path
from unittest import mock

import pytest

import oddslib

INTERRUPTED = """
import sys

class Interrupter:
    def find_spec(self, name, *_):
        if name == "inspect":
            raise KeyboardInterrupt

# The bare package stands in for oddslib, whose other imports might load inspect by chance.
sys.modules["oddslib"] = package = type(sys)("oddslib")
package.__path__ = [sys.argv[1]]
sys.meta_path.insert(0, Interrupter())
try:
    import oddslib._ext.engine.games
except KeyboardInterrupt:
    sys.exit(130)
"""


def test_ctrl_c_while_a_native_module_starts_is_not_a_crash():
    package = Path(oddslib.__file__).parent
    assert subprocess.run([sys.executable, "-S", "-c", INTERRUPTED, package]).returncode == 130


def test_free_threaded_python_is_refused_before_anything_is_built(monkeypatch):
    for name in ("Cython", "Cython.Build", "setuptools", "setuptools.command.build_ext"):
        monkeypatch.setitem(sys.modules, name, mock.Mock(build_ext=object))
    monkeypatch.setattr(sysconfig, "get_config_var", {"Py_GIL_DISABLED": 1}.get)
    with pytest.raises(SystemExit, match="does not support free-threaded Python"):
        runpy.run_path(str(Path(__file__).parents[1] / "setup.py"), run_name="__main__")
