"""Run the benchmark groups that are named, or all, and print Markdown tables."""

import platform
import sys
from importlib import import_module

from oddslib._ext.cards.vector_kernel import BUILDS
from oddslib.machine import available_cores

GROUPS = (
    "everyday",
    "equity",
    "omaha",
    "table",
    "shrinkage",
    "learning",
    "decisions",
    "solving",
    "tournaments",
    "drinking",
    "histories",
    "studies",
    "reports",
)

print(
    f"{platform.machine()}, {available_cores()} cores, {BUILDS[0]}, Python {sys.version.split()[0]}"
)
for group in sys.argv[1:] or GROUPS:
    print(f"\n### {group}\n\n| Work | oddslib | Baseline | Ratio | Target |\n|---|--:|--:|--:|---|")
    for row in import_module(f"benchmarks.{group}").rows():
        print(row, flush=True)
