"""What an analysis declares about its results."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Shape:
    """One form that an analysis's result can take."""

    # The columns that people see, each with a format spec.
    display: Mapping[str, str]
