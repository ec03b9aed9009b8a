import signal

import pytest
from hypothesis import HealthCheck, settings

from oddslib._ext.cards.vector_kernel import BUILDS

settings.register_profile(
    "oddslib",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("oddslib")
# A shell ignores Ctrl-C for what it starts in the background, and some tests need it.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(params=BUILDS)
def build(request, monkeypatch):
    """Each build of the vector kernel that this processor runs, made the one in use."""
    monkeypatch.setenv("ODDSLIB_KERNEL", request.param)
    return request.param
