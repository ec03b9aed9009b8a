"""What the saved strategy keeps of a learner's counts."""

import numpy as np
import pytest

from oddslib.learning.distilling import Street, mixed_rows, packed_table, pure_rows

# The finer level tells two situations apart, and the coarser does not.
MASKS = [0xFF, 0x0F]


def saved(rows, rounding):
    """By situation of the table, the chances of the options or None, for one bucket."""
    situations = np.arange(len(rows), dtype=np.uint64) << np.uint64(4)
    street = Street(situations, np.array(rows, np.float32)[:, None] * 1000, MASKS)
    table = packed_table([street], rounding)
    weights = table.palette[table.codes]
    return dict(
        zip(table.situations.tolist(), (weights / weights.sum(1)[:, None]).tolist(), strict=True)
    )


@pytest.mark.parametrize("twentieths", [[0, 0, 9, 6, 0, 5, 0], [5, 9, 3, 3, 0, 0, 0]])
def test_self_play_keeps_its_mix_of_actions_and_sizes(twentieths):
    assert [*saved([twentieths], mixed_rows).values()] == [[each / 20 for each in twentieths]]


def test_self_play_drops_a_rare_action_and_a_rare_size():
    assert [*saved([[5, 57, 35, 3, 0, 0, 0]], mixed_rows).values()] == [[0, 0.6, 0.4, 0, 0, 0, 0]]


def test_a_row_is_stored_only_where_it_differs_from_the_pooled_one():
    found = saved([[99, 1, 0, 0, 0, 0, 0], [0, 1, 0, 0, 0, 0, 0], [0] * 7], mixed_rows)
    assert found == {1 << 60: [1, 0, 0, 0, 0, 0, 0], 16: [0, 1, 0, 0, 0, 0, 0]}


def test_a_response_counts_its_sizes_as_one_action():
    assert [*saved([[0, 5, 4, 2, 1, 0, 0]], pure_rows).values()] == [[0, 0, 1, 0, 0, 0, 0]]
