"""Lines of play as people write them: "check, bet 100, call, 3c"."""

from dataclasses import dataclass
from typing import NamedTuple

from oddslib._ext.engine.games import STREETS
from oddslib._ext.solving.tree import DEAL, DECISION, Tree
from oddslib.cards.notation import CARD_NAMES, Cards
from oddslib.engine.actions import CALL, FOLD
from oddslib.engine.amounts import Size
from oddslib.engine.lines import ALL_IN, read_line, read_step
from oddslib.errors import InputError, listed, quoted
from oddslib.solving.spots import Spot
from oddslib.solving.trees import node_of

PLAYERS = ("first", "second")


class Action(NamedTuple):
    kind: str
    # The chips that a call adds, or the total that a bet or raise is to.
    amount: int
    all_in: bool = False

    def __str__(self) -> str:
        return f"{self.kind} {self.amount}" if self.kind in ("bet", "raise") else self.kind


class Step(NamedTuple):
    node: int
    board: Cards
    # Which of the node's actions was taken.
    choice: int


@dataclass(frozen=True)
class Line:
    """Where a line leads, and the decisions on the way."""

    text: str
    node: int
    board: Cards
    steps: tuple[Step, ...]

    @property
    def place(self) -> str:
        return f"after {self.text!r}" if self.text else "at the start"


def actions_at(tree: Tree, spot: Spot, index: int) -> list[Action]:
    node = root = node_of(tree, index)
    while root.parent >= 0 and (above := node_of(tree, root.parent)).kind != DEAL:
        root = above
    stack = spot.betting.stack - (root.pot - spot.betting.pot) // 2
    actions = []
    for code in (node_of(tree, child).action for child in node.child_indexes):
        if code == FOLD:
            actions.append(Action("fold", 0))
        elif code == CALL:
            actions.append(Action("call" if node.faces_bet else "check", node.pot - node.matched))
        else:
            actions.append(Action("raise" if node.faces_bet else "bet", code, code == stack))
    return actions


def matching_action(text: str, actions: list[Action]) -> int | None:
    """The one action that the text names. A bet or raise of one size needs no amount."""
    step = read_step(text)
    kind = step.kind
    found = [
        place
        for place, action in enumerate(actions)
        if (action.all_in if kind == ALL_IN else action.kind == kind)
        and step.size in (None, Size(action.amount))
    ]
    return found[0] if len(found) == 1 else None


def follow_line(tree: Tree, spot: Spot, given: object, argument: str = "line") -> Line:
    line = Line("", 0, spot.board, ())
    for word in (step.text for step in read_line(given, argument)):
        node = node_of(tree, line.node)
        board, steps = line.board, line.steps
        actions = actions_at(tree, spot, line.node) if node.kind == DECISION else []
        if (choice := matching_action(word, actions)) is not None:
            done, index = str(actions[choice]), node.first_child + choice
            steps += (Step(line.node, board, choice),)
        elif node.kind == DEAL and (card := _one_card(word)) is not None and card not in board:
            done, index, board = CARD_NAMES[card], node.first_child, (*board, card)
        else:
            raise InputError(
                f"{quoted(word)} is not in the tree {line.place}: {_next(tree, spot, line)}.",
                argument=argument,
            )
        line = Line(f"{line.text}, {done}" if line.text else done, index, board, steps)
    return line


def line_to_decision(tree: Tree, spot: Spot, given: object, argument: str = "line") -> Line:
    line = follow_line(tree, spot, given, argument)
    if node_of(tree, line.node).kind != DECISION:
        raise InputError(
            f"Nobody is to act {line.place}: {_next(tree, spot, line)}.", argument=argument
        )
    return line


def _next(tree: Tree, spot: Spot, line: Line) -> str:
    node = node_of(tree, line.node)
    if node.kind == DECISION:
        return f"the {PLAYERS[node.player]} player may {listed(actions_at(tree, spot, line.node))}"
    if node.kind == DEAL:
        example = CARD_NAMES[min(set(range(52)) - set(line.board))]
        return (
            f"the {STREETS[node.street + 1]} comes next, so add a card that is not on the board, "
            f"such as {example}"
        )
    return "the hand is over, so end the line sooner"


def _one_card(word: str) -> int | None:
    cards = read_step(word).cards
    return cards[0] if len(cards) == 1 else None
