"""Bad arguments for the compiled modules."""

from contextlib import suppress

import numpy as np

REFUSALS = (ValueError, TypeError, OverflowError, LookupError, BufferError)

# Nothing here is a large count that fits in 64 bits: that would be a valid, endless job.
GARBAGE = [
    *(None, -1, 0, 11, 52, 255, 256, -(2**31), -(2**63), 2**64, 1.5, float("nan"), float("inf")),
    *("", "text", b"\xff" * 7, object(), {}, [], [None] * 7, [-1] * 5, [52] * 5, [0] * 5),
    list(range(52)),
    list(range(1000)),
    np.zeros(0, np.uint16),
    np.zeros((0, 0), np.uint8),
    np.zeros((0, 2), np.uint8),
    np.zeros((1, 7), np.uint8),
    np.full((1, 2), 255, np.uint8),
    np.full((1, 7), 255, np.uint8),
    np.full((1, 7), -1, np.int32),
    np.zeros((3, 14), np.uint8)[:, ::2],
    np.full((52, 52), np.nan),
    np.zeros((1, 1, 1)),
]


def spoiled(value):
    """The value with one part, at any depth, replaced by each piece of garbage."""
    yield from GARBAGE
    if isinstance(value, list | tuple):
        yield value[:-1]
        yield value * 6
        for at, item in enumerate(value):
            for bad in spoiled(item):
                yield [*value[:at], bad, *value[at + 1 :]]


def replaced(values, at, value):
    return (*values[:at], value, *values[at + 1 :])


def assert_survives_garbage(function, arguments, same_answer=True):
    before = function(*arguments)
    for at, argument in enumerate(arguments):
        for bad in spoiled(argument):
            with suppress(*REFUSALS):
                function(*replaced(arguments, at, bad))
    after = function(*arguments)
    assert type(after) is type(before)
    if same_answer:
        np.testing.assert_equal(after, before)
