"""Expected values from data/, and how near a sampled answer must come to them."""

import json
from pathlib import Path

import numpy as np

# Standard errors allowed. Seeds are fixed, but a new generator must not fail by chance.
TOLERATED_ERRORS = 4.5


def cases(name):
    return json.loads((Path(__file__).parents[1] / "data" / f"{name}.json").read_text())


def assert_within_error(estimate, stderr, truth):
    estimate, stderr, truth = (np.asarray(x, float) for x in (estimate, stderr, truth))
    near = np.abs(estimate - truth) <= TOLERATED_ERRORS * stderr + 1e-8
    assert near.all(), f"{estimate} with errors {stderr} should be {truth}"
