"""The nodes of a native betting tree, and the build of the code that walks it."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from oddslib._ext.solving.kernels import BUILDS
from oddslib._ext.solving.tree import DEAL, Tree
from oddslib.cards.kernel_builds import kernel_build


class Node(NamedTuple):
    """The fields are explained in ext/solving/walk/walk.h."""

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

    @property
    def child_indexes(self) -> range:
        return range(self.first_child, self.first_child + self.children)

    def even_split(self, player: int) -> float:
        """A player's chips if the pot were shared now. A bettor also has its bet out."""
        return self.matched / 2 + (self.pot - self.matched) * (player != self.player)


def node_of(tree: Tree, index: int) -> Node:
    return Node(**tree.node(index))


def path_to(tree: Tree, index: int) -> list[tuple[int, Node, int]]:
    """The nodes above one, from the root: each one's index, itself, and the child that is taken."""
    path = []
    while (parent := node_of(tree, index).parent) >= 0:
        above = node_of(tree, parent)
        path.append((parent, above, index - above.first_child))
        index = parent
    return path[::-1]


def actions_of(tree: Tree, index: int) -> list[int]:
    return [tree.node(child)["action"] for child in node_of(tree, index).child_indexes]


def node_after(tree: Tree, actions: Sequence[int]) -> int:
    """Where the engine's actions lead, past any deal. Raises KeyError if the tree lacks one."""
    index = 0
    for action in actions:
        children = node_of(tree, index).child_indexes
        index = dict(zip(actions_of(tree, index), children, strict=True))[action]
        if (node := node_of(tree, index)).kind == DEAL:
            index = node.first_child
    return index


def walk_build() -> str:
    """The fastest build, unless ODDSLIB_KERNEL names another that the solver has too."""
    named = os.environ.get("ODDSLIB_KERNEL") and kernel_build()
    return named if named and named in BUILDS else BUILDS[0]
