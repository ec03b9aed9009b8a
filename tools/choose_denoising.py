"""Choose the settings of oddslib/learning/denoising.py, with no opponent but the learner itself.

A setting's score is its win rate in a field where one game in ten is against its best response,
and the rest are against shorter and equal runs of the learner with the least denoising. Heads-up,
one that is too exploitable is ruled out. The search starts from the least denoising, and takes the
best value of each setting in turn.

The expert's training is kept in build/, so `make expert` afterwards has only to save the files.
"""

import argparse
from functools import cache
from itertools import product
from statistics import fmean
from typing import Any

import oddslib as ol
from oddslib.learning.denoising import CHOSEN, Denoising, kind_of_table
from oddslib.learning.distilling import distilled
from oddslib.learning.expert_recipe import RECIPES, SEED, Recipe
from oddslib.learning.learner import Counts, learn
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.options import Run
from oddslib.strategies.bots import bot_playing

VALUES: dict[str, tuple[Any, ...]] = {
    "prior_visits": (20, 100, 500, 2000),
    "all_sizes": (True, False),
    "least_bet": (0.04, 0.1, 0.2, 0.3),
    "least_fold_or_call": (0.04, 0.1, 0.2, 0.3),
}
EXPLOITED_SHARE = 0.1
SHORTER_EFFORTS = (0.01, 0.05)
HANDS = 1_000_000
# The published figures use seed 1, so they are measured on other deals than these.
QUIETLY: dict[str, Any] = {"seed": 2, "progress": False}


@cache
def counts(recipe: Recipe, effort: float) -> Counts:
    if effort < 1:
        return learn(recipe.training(effort), Executor(Run.checked(SEED + 1, None, False)))
    saved = recipe.checkpoint()
    learned = learn(recipe.training(), Executor(Run.checked(SEED, None, None), saved))
    saved.save(saved.states)
    return learned


@cache
def player(recipe: Recipe, effort: float, denoising: Denoising) -> ol.Bot:
    learned = distilled(counts(recipe, effort), recipe.training(effort), {}, denoising)
    return bot_playing(learned, recipe.name)


@cache
def most_exploitable(rules: ol.Rules) -> float:
    """The expert is to give away at most a third of what `tight` does."""
    return ol.best_response("tight", rules, **QUIETLY)["bb_per_100"].iloc[0] / 3


def rates(recipe: Recipe, seats: int, denoising: Denoising) -> tuple[float, float, bool]:
    """What it wins from the other runs, what its best response wins, and if that is allowed."""
    rules, candidate, won = ol.Rules(recipe.game, recipe.limit), player(recipe, 1, denoising), []
    for effort in (*SHORTER_EFFORTS, 1):
        table = [candidate, *[player(recipe, effort, Denoising())] * (seats - 1)]
        won.append(ol.compare(table, rules, hands=HANDS, **QUIETLY)["bb_per_100"].iloc[0])
    lost = ol.best_response(candidate, rules, players=seats, **QUIETLY)["bb_per_100"].iloc[0]
    return fmean(won), lost, seats > 2 or lost <= most_exploitable(rules)


@cache
def score(kind: str, denoising: Denoising) -> tuple[bool, float]:
    recipes = [recipe for recipe in RECIPES if kind_of_table(recipe.training()) == kind]
    tables = product(recipes, (4, 7) if kind == "multiway" else (2,))
    won, lost, allowed = zip(*(rates(*table, denoising) for table in tables), strict=True)
    total = (1 - EXPLOITED_SHARE) * fmean(won) - EXPLOITED_SHARE * fmean(lost)
    figures = f"wins {fmean(won):.1f}, loses {fmean(lost):.1f}, scores {total:.2f}"
    print(f"  {tuple(denoising)}: {figures}{'' if all(allowed) else ', ruled out'}", flush=True)
    return all(allowed), total


def chosen(kind: str) -> Denoising:
    best = Denoising()
    # In heads-up fixed limit the exact best response finds leaks that the learned one cannot see,
    # so the score would miss the cost of dropping an action.
    for name in ["prior_visits"] if kind == "fixed" else VALUES:
        candidates = [best._replace(**{name: value}) for value in VALUES[name]]
        best = max(candidates, key=lambda candidate: score(kind, candidate))
    return best


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("only", nargs="*", help=f"Some of {', '.join(CHOSEN)}. Default: all.")
for kind in parser.parse_args().only or CHOSEN:
    print(f"{kind}: {chosen(kind)}", flush=True)
    counts.cache_clear()
    player.cache_clear()
