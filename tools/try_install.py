"""Use an installed oddslib that has no extras. The argument is a study file."""

import subprocess
import sys
from pathlib import Path

import oddslib as ol


def command(*words: str) -> subprocess.CompletedProcess[str]:
    program = Path(sys.executable).with_name("oddslib")
    return subprocess.run([program, *words], capture_output=True, text=True)


package = Path(ol.__file__).parent
assert package.is_relative_to(sys.prefix), package
assert (package / "py.typed").exists()
assert (package / "_ext" / "kernel.pyi").exists()

assert round(ol.equity(["AsKs", "QdQc"])["equity"][0], 4) == 0.4621
assert len(ol.Range("15%")) > 150
for opponents in (1, 7):
    assert len(ol.discard_values("AsKd7h4c2s", opponents=opponents, trials=1000)) == 5
assert 60 < ol.expected_shots(4, beers=6, games=500, seed=1)["shots"].mean() < 72

Path("spots.csv").write_text("player1;player2\nAsKs;QQ\n")
for words in (
    ["run", sys.argv[1]],
    ["run", "spots.csv", "--out", "spots"],
    ["report", "results"],
    ["report", "spots", "--out", "spots.md"],
    ["equity", "AsKs", "QQ", "--plot", "equity.png"],
):
    done = command(*words)
    assert (done.returncode, done.stderr) == (0, ""), done
assert "data:image/" in Path("report.html").read_text("utf-8")

refused = command("run", "spots.csv", "--out", "elsewhere", "--workers", "2")
assert refused.returncode == 2, refused
assert 'pip install ".[cluster]"' in refused.stderr
print("ok")
