from collections.abc import Sequence
from typing import Any, Self, final

from oddslib._ext.shrinkage.discard_policy import Policy

@final
class Dealer:
    def __new__(cls, policy: Policy, seats: Sequence[tuple[str, Any]]) -> Self: ...
