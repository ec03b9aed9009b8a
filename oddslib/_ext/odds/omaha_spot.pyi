from collections.abc import Iterable
from typing import Self, final

from oddslib._ext.cards.omaha_hands import HandList

@final
class OmahaSpot:
    def __new__(
        cls,
        seats: Iterable[Iterable[int] | HandList | None],
        hand_size: int,
        qualifier: int,
        board: Iterable[int],
        dead: Iterable[int],
    ) -> Self: ...
