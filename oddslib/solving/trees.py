"""The nodes of a native betting tree, and the build of the code that walks it."""

import os
from typing import NamedTuple

from oddslib._ext.solving.kernels import BUILDS
from oddslib._ext.solving.tree import Tree
from oddslib.cards.kernel_builds import kernel_build


class Node(NamedTuple):
    """The fields are explained in ext/solving/walk/walk.h."""

    action: int
    pot: int
    matched: int
    kind: int
    street: int
    player: int
    parent: int
    first_child: int
    children: int
    edge: int
    line: int

    @property
    def child_indexes(self) -> range:
        return range(self.first_child, self.first_child + self.children)

    @property
    def faces_bet(self) -> bool:
        return self.pot > self.matched


def node_of(tree: Tree, index: int) -> Node:
    return Node(**tree.node(index))


def walk_build() -> str:
    """The fastest build, unless ODDSLIB_KERNEL names another that the solver has too."""
    named = os.environ.get("ODDSLIB_KERNEL") and kernel_build()
    return named if named and named in BUILDS else BUILDS[0]
