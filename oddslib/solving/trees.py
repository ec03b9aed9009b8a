"""The nodes of a native betting tree, and the build of the code that walks it."""

import os
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TypeAlias

from oddslib._ext.solving.kernels import BUILDS
from oddslib._ext.solving.tree import DEAL, DECISION, Tree
from oddslib.cards.kernel_builds import kernel_build

# The engine's codes for some actions.
Codes: TypeAlias = tuple[int, ...]


class Node:
    """One of a tree's nodes, by default its root. ext/solving/walk/walk.h explains the fields."""

    action: int
    pot: int
    matched: int
    to_call: int
    kind: int
    street: int
    all_in: int
    player: int
    parent: int
    first_child: int
    children: int
    edge: int
    line: int

    def __init__(self, tree: Tree, index: int = 0) -> None:
        self.__dict__ = tree.node(index)
        self.tree, self.index = tree, index

    @cached_property
    def below(self) -> list["Node"]:
        return [Node(self.tree, self.first_child + place) for place in range(self.children)]

    @property
    def actions(self) -> list[int]:
        return [child.action for child in self.below]

    @property
    def path(self) -> list["Node"]:
        """The nodes from the root to this one."""
        return [*(Node(self.tree, self.parent).path if self.index else ()), self]

    def after(self, actions: Sequence[int]) -> "Node":
        """Where the engine's actions lead, past any deal. Raises KeyError if the tree lacks one."""
        node = self
        for action in actions:
            node = {child.action: child for child in node.below}[action]
            node = node.below[0] if node.kind == DEAL else node
        return node

    def decisions(self, last_street: int = 3, line: Codes = ()) -> Iterator[tuple[Codes, "Node"]]:
        """Those from here on, each after the actions that lead to it, in the order of the edges."""
        if self.kind == DECISION:
            yield line, self
            for child in self.below:
                yield from child.decisions(last_street, (*line, child.action))
        elif self.kind == DEAL and self.street < last_street:
            yield from self.below[0].decisions(last_street, line)

    def even_split(self, player: int) -> float:
        """A player's chips if the pot were shared now. A bettor also has its bet out."""
        return self.matched / 2 + (self.pot - self.matched) * (player != self.player)


def walk_build() -> str:
    """The fastest build, unless ODDSLIB_KERNEL names another that the solver has too."""
    named = os.environ.get("ODDSLIB_KERNEL") and kernel_build()
    return named if named and named in BUILDS else BUILDS[0]
