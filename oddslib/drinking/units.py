"""Whether a result compares its rows in shots or in standard drinks."""

from dataclasses import replace

import numpy as np

from oddslib.describing.result import Result
from oddslib.montecarlo.intervals import Floats

# In a result whose rows name their measures, the columns that hold amounts of them.
_AMOUNTS = ("value", "baseline_value", "mean")


def in_one_unit(result: Result, shots: str = "shots", drinks: str = "standard_drinks") -> Result:
    """Feature `drinks` in place of `shots`, if shots differ in size or strength between rows.

    The rows themselves tell, so it holds for a sweep and for a table that was read from CSV.
    """
    counts, alcohol = _amounts(result, shots), _amounts(result, drinks)
    if len(counts) != len(alcohol) or np.allclose(counts * alcohol.sum(), alcohol * counts.sum()):
        return result
    shape = result.shape
    shape = replace(
        shape,
        featured=tuple(drinks if name == shots else name for name in shape.featured),
        measures=dict(sorted(shape.measures.items(), key=lambda each: each[0] != drinks)),
    )
    is_sweep = result.points > 1 and not shape.measures
    return replace(result, shape=shape, y=drinks if is_sweep else None)


def _amounts(result: Result, name: str) -> Floats:
    """Nothing, if its user has taken them out."""
    rows = result.showing(name) if result.names_measures else result
    declared = [column for column in _AMOUNTS if column in result.shape.columns]
    wanted = declared if result.names_measures else [name]
    columns = [column for column in wanted if rows.has(column) and rows.is_numeric(column)]
    amounts: Floats = np.ravel([rows.numbers(column) for column in columns])
    return np.nan_to_num(amounts)


def is_in_drinks(result: Result) -> bool:
    return "standard_drinks" in result.shape.featured
