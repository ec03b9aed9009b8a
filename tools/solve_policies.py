"""Rebuild the shipped Shrinkage policies: all of them, or those for the table sizes given."""

import argparse
from pathlib import Path

from tqdm import tqdm

from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.options import Run
from oddslib.shrinkage.policies import FOLDER, TABLE_SIZES, policy_path, write_tables
from oddslib.shrinkage.solver import solve

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("players", type=int, nargs="*", default=TABLE_SIZES)
parser.add_argument("--out", type=Path, default=FOLDER, help="the folder to write to")
arguments = parser.parse_args()
if not set(arguments.players) <= set(TABLE_SIZES):
    parser.error("Shrinkage is for 2 to 8 players")

arguments.out.mkdir(parents=True, exist_ok=True)
for players in tqdm(arguments.players, unit=" table sizes"):
    tables = solve(players, Executor(Run.checked(0, None, None)))
    write_tables(tables, players, policy_path(players, arguments.out))
