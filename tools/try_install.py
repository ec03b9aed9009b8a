"""Use an installed oddslib that has no extras. The argument is a study file."""

import subprocess
import sys
from pathlib import Path

import openpyxl

import oddslib as ol


def command(*words: str) -> subprocess.CompletedProcess[str]:
    program = Path(sys.executable).with_name("oddslib")
    return subprocess.run([program, *words], capture_output=True, text=True)


package = Path(ol.__file__).parent
assert package.is_relative_to(sys.prefix), package
assert (package / "py.typed").exists()
assert (package / "_ext" / "odds" / "sampled.pyi").exists()

assert round(ol.equity(["AsKs", "QdQc"])["equity"][0], 4) == 0.4621
assert len(ol.Range("15%")) > 150
for opponents in (1, 7):
    assert len(ol.discard_values("AsKd7h4c2s", opponents=opponents, trials=1000)) == 5
assert 27 < ol.expected_shots(4, beers=6, games=500, seed=1)["shots"].mean() < 36
assert len(ol.shrinkage_equity(["KsQd", "skilled"], board="Kh8h7d2c", trials=1000)) == 2

# The wheel has every file of the package. The study file shows where the checkout is.
source = Path(sys.argv[1]).parents[1] / "oddslib"
tracked = subprocess.check_output(["git", "ls-files", "-z"], cwd=source, text=True)
missing = [name for name in tracked.split("\0") if not (package / name).exists()]
assert not missing, missing

workbook = openpyxl.Workbook()
for row in (["player1", "player2"], ["AsKs", "QQ"]):
    workbook.worksheets[0].append(row)
workbook.save("book.xlsx")
Path("spots.csv").write_text("player1;player2\nAsKs;QQ\n")
for words in (
    ["run", sys.argv[1]],
    ["run", "spots.csv", "--out", "spots"],
    ["run", "book.xlsx", "--out", "book"],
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
