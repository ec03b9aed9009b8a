"""Train the shipped expert again. It saves its progress in build/, and resumes from there."""

import argparse
import time
from pathlib import Path

from oddslib.learning.expert_recipe import RECIPES, SEED
from oddslib.learning.range_learner import self_played
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.options import Run
from oddslib.strategies.expert import FOLDER
from oddslib.strategies.strategy_files import SUFFIX

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("only", nargs="*", help="Parts of names, such as holdem-no. Default: all.")
parser.add_argument("--effort", type=float, default=1, help="A multiple of the usual deals.")
parser.add_argument("--threads", type=int)
parser.add_argument("--out", type=Path, default=FOLDER)
given = parser.parse_args()

given.out.mkdir(parents=True, exist_ok=True)
for recipe in RECIPES:
    if given.only and not any(part in recipe.name for part in given.only):
        continue
    started, training = time.process_time(), recipe.training(given.effort)
    saved = recipe.checkpoint(given.effort)
    executor = Executor(Run.checked(SEED, given.threads, None), saved)
    learned = self_played(training, executor, {"deals": training.deals, "seed": SEED})
    (path := given.out / f"{recipe.name}{SUFFIX}").unlink(missing_ok=True)
    learned.save(path)
    saved.remove()
    print(
        f"{recipe.name}: {len(learned.rows.situations):,} summaries, "
        f"{path.stat().st_size:,} bytes, "
        f"{time.process_time() - started:.0f} s of one core",
        flush=True,
    )
