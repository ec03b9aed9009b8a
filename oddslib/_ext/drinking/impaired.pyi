from typing import Self, final

from oddslib._ext.engine.strategy import Discarder, Strategy

@final
class ImpairedStrategy(Strategy):
    def __new__(cls, sober: Strategy, watches: bool) -> Self: ...

@final
class ImpairedDiscarder(Discarder):
    def __new__(cls, sober: Discarder, watches: bool) -> Self: ...
