"""Following a line of play, such as "check, bet 33%, call, turn 3c", through a spot's tree."""

from dataclasses import dataclass
from typing import NamedTuple

from oddslib._ext.engine.games import STREETS
from oddslib._ext.solving.tree import DEAL, DECISION
from oddslib.cards.notation import CARD_NAMES, Cards
from oddslib.engine.actions import CALL, FOLD
from oddslib.engine.amounts import amount_text, as_typed
from oddslib.engine.lines import ALL_IN, Step, read_line
from oddslib.errors import InputError, listed, quoted
from oddslib.solving.menus import PLAYERS
from oddslib.solving.spots import Spot
from oddslib.solving.trees import Node

# Half of the last digit that people give, as in 33% and 2.7x.
_ROUNDING = {"pot": 0.00501, "x": 0.0501}


class Action(NamedTuple):
    kind: str
    # As typed: the chips that a call adds, or the total that a bet or raise is to.
    amount: float
    all_in: bool = False

    def __str__(self) -> str:
        sized = self.kind in ("bet", "raise")
        return f"{self.kind} {amount_text(self.amount)}" if sized else self.kind


@dataclass(frozen=True)
class Line:
    """Where a line leads."""

    text: str
    node: Node
    board: Cards

    @property
    def place(self) -> str:
        return f"after {self.text!r}" if self.text else "at the start"

    def then(self, done: object, node: Node, *cards: int) -> "Line":
        return Line(f"{self.text}, {done}" if self.text else str(done), node, self.board + cards)

    def refusal(self, problem: str) -> InputError:
        """It goes on to say what can come next."""
        node = self.node
        if node.kind == DECISION:
            advice = f"the {PLAYERS[node.player]} player may {listed(actions_at(node))}"
        elif node.kind == DEAL:
            example = CARD_NAMES[min(set(range(52)) - set(self.board))]
            advice = (
                f"the {STREETS[node.street + 1]} comes next, so add a card that is not on the "
                f"board, such as {example}"
            )
        else:
            advice = "the hand is over, so end the line sooner"
        return InputError(f"{problem} {self.place}: {advice}.", argument="line")


def actions_at(node: Node) -> list[Action]:
    actions = []
    for child in node.below:
        if child.action == FOLD:
            kind, chips = "fold", 0
        elif child.action == CALL:
            kind, chips = "call" if node.to_call else "check", node.to_call
        else:
            kind, chips = "raise" if node.to_call else "bet", child.action
        actions.append(Action(kind, as_typed(chips, node.tree.scale), bool(child.all_in)))
    return actions


def matching_action(spot: Spot, node: Node, step: Step) -> int | None:
    """The one action at a decision that a step names. The only bet or raise needs no size."""
    size, scale = step.size, spot.betting.scale
    named = {
        place: action
        for place, action in enumerate(actions_at(node))
        if (action.all_in if step.kind == ALL_IN else action.kind == step.kind)
    }
    if not (size and named):
        return next(iter(named)) if len(named) == 1 else None
    price, pot = node.action / scale * bool(node.to_call), (node.pot + node.to_call) / scale
    total, leeway = size.total(spot.betting.bet or 1, price, pot), 1e-6
    if size.is_relative:
        # The tree rounds its sizes to a chip and holds them to the stack.
        total = min([total, *(action.amount for action in named.values() if action.all_in)])
        leeway = max(_ROUNDING[size.unit] * (pot if size.unit == "pot" else price), 0.501 / scale)
    nearest = min(named, key=lambda place: (abs(named[place].amount - total), -place))
    return nearest if abs(named[nearest].amount - total) <= leeway else None


def follow_line(spot: Spot, given: object) -> Line:
    line = Line("", Node(spot.tree), spot.board)
    names = dict(enumerate(spot.positions))
    for step in read_line(given):
        node = line.node
        if step.cards and not line.text and _restates_board(step, spot.board):
            continue
        if step.position and node.kind == DECISION and not _may_be(step, node.player, names):
            raise line.refusal(f"{quoted(step.text)} is out of turn")
        after = _dealt(line, step) if node.kind == DEAL else _played(spot, line, step)
        if after is None:
            raise line.refusal(f"{quoted(step.text)} is not in the tree")
        line = after
    return line


def line_to_decision(spot: Spot, given: object) -> Line:
    line = follow_line(spot, given)
    if line.node.kind != DECISION:
        raise line.refusal("Nobody is to act")
    return line


def lines_by_card(spot: Spot, given: object) -> dict[int, Line]:
    """For each card, a line with it in place of the word "turn" or "river", or else at the end."""
    words = [step.text for step in read_line(given)]
    at = next((at for at, word in enumerate(words) if word.lower() in STREETS[2:]), len(words))
    before = follow_line(spot, words[:at])
    if before.node.kind != DEAL:
        raise before.refusal("No card comes")
    street, later = "".join(words[at : at + 1]), words[at + 1 :]
    taken = {*before.board, *(card for step in read_line(later) for card in step.cards)}
    return {
        card: line_to_decision(spot, [*words[:at], f"{street} {CARD_NAMES[card]}", *later])
        for card in reversed(range(52))
        if card not in taken
    }


def without_card(line: Line, card: int) -> Line:
    """With the name of a card's street in its place."""
    street = STREETS[line.board.index(card) - 1]
    board = tuple(each for each in line.board if each != card)
    return Line(line.text.replace(CARD_NAMES[card], street), line.node, board)


def _restates_board(step: Step, board: Cards) -> bool:
    parts = {"flop": board[:3], "turn": board[3:4], "river": board[4:]}
    meant = [parts[step.street]] if step.street else [board, board[:3]]
    return step.kind == "deal" and set(step.cards) in map(set, meant)


def _may_be(step: Step, player: int, names: dict[int, str]) -> bool:
    """A player keeps the position by which they are first named, and the button acts last."""
    name = step.position
    if name == "BUTTON" or (name == "SB" and names == {0: "BB", 1: "BTN"}):
        name = "BTN"
    if name.lower() in PLAYERS:
        return name.lower() == PLAYERS[player]
    fits = names.get(1 - player) != name and (name != "BTN" or player == 1)
    return fits and names.setdefault(player, name) == name


def _played(spot: Spot, line: Line, step: Step) -> Line | None:
    node, choice = line.node, matching_action(spot, line.node, step)
    return None if choice is None else line.then(actions_at(node)[choice], node.below[choice])


def _dealt(line: Line, step: Step) -> Line | None:
    if step.kind != "deal" or step.street not in ("", STREETS[len(line.board) - 1]):
        return None
    for card in step.cards:
        if line.node.kind != DEAL or card in line.board:
            return None
        line = line.then(CARD_NAMES[card], line.node.below[0], card)
    return line
