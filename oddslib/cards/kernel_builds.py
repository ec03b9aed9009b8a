"""Which build of the vector kernel runs."""

import os

from oddslib._ext.cards.vector_kernel import BUILDS
from oddslib.errors import choice


def kernel_build() -> str:
    """The fastest build that this processor runs, unless ODDSLIB_KERNEL names another."""
    return choice("ODDSLIB_KERNEL", os.environ.get("ODDSLIB_KERNEL") or BUILDS[0], BUILDS)
