"""Rebuild the shipped Shrinkage policies: all of them, or those for the table sizes given.

If it is stopped, the same command goes on from the last pass that it finished.
"""

import argparse
import sys
from pathlib import Path

from oddslib import __version__
from oddslib.montecarlo.checkpoints import CheckpointFile
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.options import Run
from oddslib.shrinkage.policies import FOLDER, TABLE_SIZES, policy_path, write_tables
from oddslib.shrinkage.solver import ROUNDS, solve

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("players", type=int, nargs="*", default=TABLE_SIZES)
parser.add_argument("--out", type=Path, default=FOLDER, help="the folder to write to")
parser.add_argument(
    "--checkpoints",
    type=Path,
    default=Path(__file__).parents[1] / "build" / "policies",
    help="the folder that keeps unfinished work",
)
arguments = parser.parse_args()
if not set(arguments.players) <= set(TABLE_SIZES):
    parser.error("Shrinkage is for 2 to 8 players")

arguments.out.mkdir(parents=True, exist_ok=True)
checkpoints = {
    players: CheckpointFile(
        arguments.checkpoints / f"{players}-players.checkpoint",
        f"{ROUNDS} rounds in oddslib {__version__}",
        every_seconds=0,
    )
    for players in arguments.players
}
try:
    for players, checkpoint in checkpoints.items():
        path = policy_path(players, arguments.out)
        write_tables(
            solve(players, Executor(Run.checked(0, None, None), checkpoint)), players, path
        )
        print(f"Wrote {path}")
except KeyboardInterrupt:
    print("\nStopped. Run the same command to go on.", file=sys.stderr)
    sys.exit(130)
# They are kept until the end, so that a second run does not solve the finished sizes again.
for checkpoint in checkpoints.values():
    checkpoint.remove()
