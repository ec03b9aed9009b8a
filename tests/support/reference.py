"""Plain, slow answers to test the fast ones against. Nothing here uses oddslib."""

from collections import Counter
from functools import cache
from itertools import combinations, product
from math import fsum, prod
from statistics import fmean
from typing import NamedTuple

NAMES = [rank + suit for rank in "23456789TJQKA" for suit in "cdhs"]
CATEGORIES = [
    "high card",
    "one pair",
    "two pair",
    "three of a kind",
    "straight",
    "flush",
    "full house",
    "four of a kind",
    "straight flush",
]
_BY_COPIES = {
    (1, 1, 1, 1, 1): "high card",
    (2, 1, 1, 1): "one pair",
    (2, 2, 1): "two pair",
    (3, 1, 1): "three of a kind",
    (3, 2): "full house",
    (4, 1): "four of a kind",
}


def cards(text):
    return tuple(NAMES.index(text[at : at + 2]) for at in range(0, len(text), 2))


def text(held):
    return "".join(NAMES[card] for card in held)


@cache
def _rank_five(ranks, suited):
    copies = Counter(ranks)
    order = tuple(sorted(copies, key=lambda rank: (copies[rank], rank), reverse=True))
    category = _BY_COPIES[tuple(copies[rank] for rank in order)]
    if order == (12, 3, 2, 1, 0):
        order = (3, 2, 1, 0, -1)
    if len(order) == 5 and order[0] - order[4] == 4:
        category = "straight flush" if suited else "straight"
    elif suited:
        category = "flush"
    return CATEGORIES.index(category), order


def rank(held):
    """(category number, ranks by importance) of the best five. The higher wins."""
    return max(
        _rank_five(tuple([card // 4 for card in five]), len({card % 4 for card in five}) == 1)
        for five in combinations(sorted(held), 5)
    )


def best_seats(ranks):
    """The keys with the highest value, in order."""
    return [seat for seat, value in ranks.items() if value == max(ranks.values())]


def _deals(hands, deck):
    if not hands:
        yield (), deck
        return
    for held in [hands[0]] if hands[0] else combinations(deck, 2):
        for others, left in _deals(hands[1:], [card for card in deck if card not in held]):
            yield (held, *others), left


def equity(hands, board, dead):
    """Columns equity, win, tie and trials, over every deal. An empty hand is a random one."""
    seen = {*board, *dead, *(card for hand in hands for card in hand)}
    ranked = cache(rank)
    outcomes = [
        best_seats({seat: ranked((*held, *board, *more)) for seat, held in enumerate(deal)})
        for deal, left in _deals(hands, [card for card in range(52) if card not in seen])
        for more in combinations(left, 5 - len(board))
    ]
    seats = range(len(hands))
    return {
        "equity": [fmean((seat in won) / len(won) for won in outcomes) for seat in seats],
        "win": [fmean(won == [seat] for won in outcomes) for seat in seats],
        "tie": [fmean(seat in won and len(won) > 1 for won in outcomes) for seat in seats],
        "trials": [len(outcomes)] * len(hands),
    }


class Showdown(NamedTuple):
    weight: float
    deal: tuple
    runout: tuple
    winners: list


def weighted_deals(ranges, gone):
    """Each (deal, weight). A range is a dict from two cards to their weight."""
    for deal in product(*ranges):
        used = [*gone, *(card for held in deal for card in held)]
        if len(set(used)) == len(used):
            yield deal, prod(hands[held] for hands, held in zip(ranges, deal, strict=True))


def showdowns(ranges, board, dead):
    ranked = cache(rank)
    found = []
    for deal, weight in weighted_deals(ranges, [*board, *dead]):
        deck = sorted(set(range(52)).difference(board, dead, *deal))
        for runout in combinations(deck, 5 - len(board)):
            ranks = {seat: ranked((*held, *board, *runout)) for seat, held in enumerate(deal)}
            found.append(Showdown(weight, deal, runout, best_seats(ranks)))
    return found


def total_weight(outcomes):
    return fsum(each.weight for each in outcomes)


def shares(outcomes, seat):
    """A seat's equity, win and tie over some showdowns."""
    won = [each for each in outcomes if seat in each.winners]
    total = total_weight(outcomes)
    return {
        "equity": fsum(each.weight / len(each.winners) for each in won) / total,
        "win": total_weight(each for each in won if len(each.winners) == 1) / total,
        "tie": total_weight(each for each in won if len(each.winners) > 1) / total,
    }


def class_name(held):
    high, low = (NAMES[card] for card in sorted(held, reverse=True))
    return high[0] + low[0] + ("" if high[0] == low[0] else "s" if high[1] == low[1] else "o")


def discard_values(hand, board, dead):
    """The value of each discard against one random hand, choosing street by street."""
    deck = frozenset(range(52)) - {*hand, *board, *dead}
    ranked = cache(rank)

    @cache
    def value(kept, shown):
        if len(shown) == 5:
            mine = ranked(kept | shown)
            theirs = [ranked(shown.union(pair)) for pair in combinations(deck - shown, 2)]
            return fmean((mine > other) + (mine == other) / 2 for other in theirs)
        choices = [kept - {card} for card in kept] if len(kept) > 2 else [kept]
        return fmean(
            max(value(choice, shown.union(dealt)) for choice in choices)
            for dealt in combinations(deck - shown, 1 if shown else 3)
        )

    return {NAMES[card]: value(frozenset(hand) - {card}, frozenset(board)) for card in hand}


def payouts(contributions, strengths):
    """Pay layer by layer, with odd chips from seat 0. A strength of None has folded."""
    paid = list(contributions)
    won = [0] * len(paid)
    top = paid.index(max(paid))
    won[top] = paid[top] - sorted(paid)[-2]
    paid[top] -= won[top]
    live = {seat: strength for seat, strength in enumerate(strengths) if strength is not None}
    floor = 0
    for level in sorted({paid[seat] for seat in live}):
        pot = sum(min(chips, level) - floor for chips in paid if chips > floor)
        winners = best_seats({seat: live[seat] for seat in live if paid[seat] >= level})
        for chip in range(pot):
            won[winners[chip % len(winners)]] += 1
        floor = level
    return won
