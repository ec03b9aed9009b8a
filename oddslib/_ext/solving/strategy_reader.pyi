from collections.abc import Sequence
from typing import Self, final

from oddslib._ext.engine.strategy import Strategy
from oddslib._ext.solving.tree import Tree

@final
class StrategyReader:
    def __new__(cls, tree: Tree, strategy: Strategy, ignores_cards: Sequence[bool]) -> Self: ...
