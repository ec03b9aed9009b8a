from typing import Self, final

@final
class RangeWalk:
    def __new__(cls, table: object, matchups: object, dealer: object) -> Self: ...
