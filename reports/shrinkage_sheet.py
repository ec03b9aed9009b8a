"""The sheet that ends “How to play Shrinkage”, as a strategy that follows it to the letter.

Each rule stands here once, with its words. Running this file prints the sheet, which is the text
of `sheet` in shrinkage.toml. To try a rule of your own, change it and measure it from this folder:

    oddslib compare shrinkage_sheet:Sheet expert expert expert --game shrinkage --limit fixed
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import combinations
from operator import attrgetter
from typing import NamedTuple

import oddslib as ol

RANK = {rank + suit: value for value, rank in enumerate("23456789TJQKA", 2) for suit in "cdhs"}
ACE = 14
TWO_PAIR, THREE_OF_A_KIND, STRAIGHT, FLUSH, FULL_HOUSE, FOUR_OF_A_KIND = range(1, 7)

Cards = Sequence[str]
Ranks = tuple[int, ...]


class Holding(NamedTuple):
    """What two cards make with a flop or a turn. Larger is better, and 0 is nothing."""

    two_pair_or_better: Ranks
    top_pair: bool
    open_ended: bool
    pair: int
    straight_draw: bool
    flush_draw: int = 0
    three_of_a_suit: bool = False
    # Against a crowd one pair seldom wins, and a flush does unless a full house is possible.
    flush_draw_in_a_crowd: bool = False


@cache
def best_straight(ranks: frozenset[int]) -> int:
    ranks |= {1} if ACE in ranks else set()
    return max((top for top in ranks if ranks.issuperset(range(top - 4, top))), default=0)


@cache
def straights_after_a_card(ranks: frozenset[int]) -> Ranks:
    return tuple(best_straight(ranks | {rank}) for rank in range(2, ACE + 1))


@cache
def holding_without_suits(own: Ranks, board: Ranks) -> Holding:
    ranks = own + board
    groups = sorted([(ranks.count(rank), rank) for rank in {*ranks}], reverse=True)
    (most, first), (fewer, second) = groups[:2]
    pair = max([rank * (ranks.count(rank) > 1) for rank in own])
    straight = best_straight(frozenset(ranks))
    mine, anyones = (straights_after_a_card(frozenset(each)) for each in (ranks, board))
    ways = 0 if straight else sum(map(int.__gt__, mine, anyones))
    made: Ranks = ()
    if most == 4:
        made = FOUR_OF_A_KIND, first
    elif most == 3 and fewer > 1:
        made = FULL_HOUSE, first, second
    elif straight:
        made = STRAIGHT, straight
    elif most == 3 and first in own:
        made = THREE_OF_A_KIND, first
    elif own[0] in board and own[1] in board:
        made = TWO_PAIR, max(own), min(own)
    return Holding(made, pair >= max(board), ways > 1, pair, ways > 0)


def holding(low: str, high: str, ranks: Ranks, suits: str, opponents: int) -> Holding:
    made, *others, _, _, _ = holding_without_suits((RANK[low], RANK[high]), ranks)
    # By the number of cards that its suit has, the highest card held.
    both = 1 + (low[1] == high[1])
    suited = {suits.count(low[1]) + both: RANK[low], suits.count(high[1]) + both: RANK[high]}
    if flush := suited.get(5) or suited.get(6):
        made = max(made, (FLUSH, flush))
    in_a_crowd = 4 in suited and opponents >= 3 and not repeats(ranks)
    return Holding(made, *others, suited.get(4, 0), len(ranks) == 3 and 3 in suited, in_a_crowd)


def repeats(items: Sequence[object]) -> int:
    return sum(items.count(item) > 1 for item in {*items})


# Each line scores the ranks and the suits of four cards that might be kept.
KEEP_AT_THE_DEAL: dict[str, Callable[[Ranks, str], int]] = {
    "No more than two of a kind.": lambda ranks, _: -max(2, *map(ranks.count, ranks)),
    "An ace.": lambda ranks, _: ACE in ranks,
    "Your pairs.": lambda ranks, _: repeats(ranks),
    "Two cards of a suit, in two suits if you can.": lambda _, suits: repeats(suits),
}
KEEP_LATER = {
    "Your best hand, if it is two pair or better.": "two_pair_or_better",
    "A flush draw, against three or more opponents, unless the board has a pair.": (
        "flush_draw_in_a_crowd"
    ),
    "Top pair or an overpair.": "top_pair",
    "Your highest flush draw.": "flush_draw",
    "An open-ended straight draw.": "open_ended",
    "Your highest pair.": "pair",
    "Any straight draw.": "straight_draw",
    "On the flop, three cards to a flush.": "three_of_a_suit",
}
later_scores = attrgetter(*KEEP_LATER.values())


@cache
def deal_scores(ranks: Ranks, suits: str) -> list[int]:
    return [line(ranks, suits) for line in KEEP_AT_THE_DEAL.values()]


def ranks_and_suits(cards: Cards) -> tuple[Ranks, str]:
    return tuple(sorted(map(RANK.get, cards))), "".join(sorted("".join(cards)[1::2]))


def card_to_throw(cards: Cards, board: Cards, opponents: int) -> str:
    """An earlier line outranks all later ones, and of equal discards the lowest goes."""
    cards = sorted(cards, key=RANK.get)
    if board:
        shared = ranks_and_suits(board)
        held = {
            two: later_scores(holding(*two, *shared, opponents)) for two in combinations(cards, 2)
        }

    def scores_without(thrown: str) -> list[object]:
        kept = [card for card in cards if card != thrown]
        if not board:
            return deal_scores(*ranks_and_suits(kept))
        return list(map(max, zip(*map(held.get, combinations(kept, 2)), strict=True)))

    return max(cards, key=scores_without)


# Each line scores the four cards kept. The score is multiplied by the line's points.
POINTS: dict[str, tuple[int, Callable[[Ranks, str], int]]] = {
    "each ace or king": (2, lambda ranks, _: sum(rank >= 13 for rank in ranks)),
    "each queen, jack or ten": (1, lambda ranks, _: sum(10 <= rank <= 12 for rank in ranks)),
    "each pair": (2, lambda ranks, _: repeats(ranks)),
    "each suit in which you hold two or more": (1, lambda _, suits: repeats(suits)),
}


@cache
def points_of(ranks: Ranks, suits: str) -> int:
    return sum(points * count(ranks, suits) for points, count in POINTS.values())


NOTHING, FAIR, GOOD, STRONG = range(4)
FULL_HOUSES = {"straight flush", "four of a kind", "full house"}
ONE_PAIR = {"overpair", "top pair"}
NO_PAIR = {"ace high", "no pair", "playing the board"}
# For each grade, its words, and the made hands and draws that have it, as a SeatView names them.
GRADES = {
    STRONG: (
        "Strong: three of a kind or better.",
        {*FULL_HOUSES, "flush", "straight", "set", "trips"},
    ),
    GOOD: (
        "Good: two pair, top pair or an overpair. Before the river, also a flush draw or an "
        "open-ended straight draw.",
        {"two pair", *ONE_PAIR, "nut flush draw", "flush draw", "open-ender", "double gutshot"},
    ),
    FAIR: (
        "Fair: a pair that only one rank on the board is above. On the flop, also a gutshot.",
        {"second pair", "pocket pair below top", "gutshot on the flop"},
    ),
}
DANGER = (
    "The board is dangerous if it has three of a suit, or four cards of a straight. Then go down "
    "a grade, unless you have a flush or better. A flush goes down if the board has four of its "
    "suit."
)


def most_of_a_suit(board: Cards) -> int:
    return max(map("".join(board).count, "cdhs"))


def is_dangerous(board: Cards) -> bool:
    return most_of_a_suit(board) >= 3 or any(
        straights_after_a_card(frozenset(map(RANK.get, board)))
    )


def grade_of(view: ol.SeatView) -> int:
    made = view.made_hand
    held = {made, *view.draws, *(f"{draw} on the {view.street}" for draw in view.draws)}
    grade = next((grade for grade, (_, hands) in GRADES.items() if held & hands), NOTHING)
    if made == "flush":
        return grade - (most_of_a_suit(view.board) >= 4)
    return max(grade - (made not in FULL_HOUSES and is_dangerous(view.board)), NOTHING)


class Spot:
    """What the betting rules ask about."""

    def __init__(self, view: ol.SeatView) -> None:
        this_round = [action[1:3] for action in view.actions if action[0] == view.street]
        # Before the flop this counts raises, since the blinds are not among the actions.
        self.bets = sum(kind in ("bet", "raise") for _, kind in this_round)
        self.alone = view.opponents == 1
        self.street, self.board, self.made = view.street, view.board, view.made_hand
        if view.board:
            self.grade = grade_of(view)
        else:
            self.points = points_of(*ranks_and_suits(view.cards))
            self.callers = any(kind == "call" for _, kind in this_round)
            self.has_paid = any(seat == view.seat for seat, _ in this_round)
            self.big_blind = view.seat == 1
            self.late = view.seat in (0, len(view.stacks) - 1)


Rule = tuple[str, str, Callable[[Spot], bool]]
OPEN_LATE, OPEN, CALL, RERAISE = 5, 6, 7, 8

# The first rule that fits gives the action.
BEFORE_THE_FLOP: list[Rule] = [
    (
        f"With {RERAISE} points or more, raise, whatever the others have done.",
        "raise",
        lambda spot: spot.points >= RERAISE,
    ),
    (
        f"If nobody has raised, raise with {OPEN_LATE} points on the button or in the small blind, "
        f"and with {OPEN} in any other seat. You need one more if somebody has called.",
        "raise",
        lambda s: not s.bets and s.points >= (OPEN_LATE if s.late else OPEN) + s.callers,
    ),
    (
        f"Call a raise with {CALL} points, or if you have already called or raised.",
        "call",
        lambda spot: spot.points >= CALL or spot.has_paid,
    ),
    (
        "In the big blind, call a single raise with any cards.",
        "call",
        lambda spot: spot.big_blind and spot.bets == 1,
    ),
]
AFTER_THE_FLOP: list[Rule] = [
    (
        "Strong: bet or raise. If there has been a raise, raise again only with a full house or "
        "better, and otherwise call.",
        "raise",
        lambda spot: spot.grade == STRONG and (spot.bets < 2 or spot.made in FULL_HOUSES),
    ),
    (
        "Good: bet if nobody has.",
        "raise",
        lambda spot: spot.grade == GOOD and not spot.bets,
    ),
    (
        "On the turn or river, fold one pair to a raise if you have several opponents.",
        "fold",
        lambda s: s.street != "flop" and s.made in ONE_PAIR and s.bets > 1 and not s.alone,
    ),
    ("Strong or good: call.", "call", lambda spot: spot.grade >= GOOD),
    (
        "Fair: check, and call a single bet if you have only one opponent.",
        "call",
        lambda spot: spot.grade == FAIR and spot.bets == 1 and spot.alone,
    ),
    (
        "Bluff on a dangerous river if you have no pair and one opponent, who has not bet.",
        "raise",
        lambda s: (
            s.street == "river"
            and s.made in NO_PAIR
            and s.alone
            and not s.bets
            and is_dangerous(s.board)
        ),
    ),
]
OTHERWISE = "Otherwise check if it is free, and fold if it is not."


class Betting(ol.Strategy):
    """The sheet's betting, with the solved discards."""

    name = "sheet's betting"

    def act(self, view: ol.SeatView) -> str | int:
        spot, rules = Spot(view), AFTER_THE_FLOP if view.board else BEFORE_THE_FLOP
        action = next((action for _, action, fits in rules if fits(spot)), "fold")
        if action == "raise" and view.max_raise_to:
            # Half the pot after the call. Fixed limit allows only one amount.
            wanted = max(view.bets) + (view.pot + view.to_call) // 2
            return min(max(wanted, view.min_raise_to), view.max_raise_to)
        return "fold" if action == "fold" and view.to_call else "call"


class Sheet(Betting):
    name = "sheet"

    def discard(self, view: ol.SeatView) -> str:
        return card_to_throw(view.cards, view.board, view.opponents)


def lowest(view: ol.SeatView) -> str:
    """The rule to beat: throw the lowest unpaired card, or one of three of a kind."""
    ranks = [RANK[card] for card in view.cards]
    order = {4: 0, 3: 0, 1: 1, 2: 2}
    return min(view.cards, key=lambda card: (order[ranks.count(RANK[card])], RANK[card]))


WORDS = [
    "Board: the shared cards. The flop is three, the turn the fourth and the river the fifth.",
    "Button: the dealer. The next two seats are the small blind and the big blind.",
    "Opponents: those who have not folded.",
    "Top pair: a pair with the board's highest card. Overpair: your own pair, above the board.",
    "Flush draw: four of a suit, counting the board and two of your cards at most.",
    "Straight draw: one card short of a straight. Open-ended if two ranks would do, a gutshot if "
    "one.",
]


def sheet_text() -> str:
    def steps(lines: Iterable[str]) -> str:
        return "\n".join(f"{number}. {line}" for number, line in enumerate(lines, 1))

    def bullets(lines: Iterable[str]) -> str:
        return "\n".join(f"- {line}" for line in lines)

    def betting(rules: list[Rule]) -> str:
        lines = [*(words for words, _, _ in rules), OTHERWISE]
        return f"Follow the first line that fits.\n{steps(lines)}"

    count = bullets(f"{points} for {words}" for words, (points, _) in POINTS.items())
    return f"""\
## Every discard
Go down the list for the street. Keep each thing, unless you would have to give up one above it.
Of the cards that are left over, throw the lowest.

## At the deal, keep
{steps(KEEP_AT_THE_DEAL)}

## Count points for the four cards
{count}

## Bet before the flop
{betting(BEFORE_THE_FLOP)}

## On the flop and turn, keep
{steps(KEEP_LATER)}

## Grade what you kept
Count only what your own cards add to the board. Two pair must use both of them.
{bullets(words for words, _ in GRADES.values())}

{DANGER}

## Bet after the flop
{betting(AFTER_THE_FLOP)}

## Words
{bullets(WORDS)}

## Limits
These rules are for fixed limit, with four or five players. With pot limit or no limit, use only \
the discards.
"""


if __name__ == "__main__":
    print(sheet_text(), end="")
