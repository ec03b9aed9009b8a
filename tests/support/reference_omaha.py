"""Omaha by its rules: every two of the hand with every three of the board."""

from collections import Counter
from functools import cache
from itertools import combinations

import reference


def fives(hand, board):
    return [two + three for two in combinations(hand, 2) for three in combinations(board, 3)]


@cache
def _rank(five):
    return reference.rank(five)


def high(hand, board):
    return max(_rank(tuple(sorted(five))) for five in fives(hand, board))


def low(hand, board):
    """The ranks of the best low from the top down, with the ace as 1, or None."""
    ranks = ({(card // 4 + 1) % 13 + 1 for card in five} for five in fives(hand, board))
    lows = [sorted(five, reverse=True) for five in ranks if len(five) == 5 and max(five) <= 8]
    return min(lows, default=None)


def showdown(hands, board, hi_lo):
    """Each seat's columns of `equity` for one deal."""
    highs = [high(hand, board) for hand in hands]
    lows = [low(hand, board) if hi_lo else None for hand in hands]
    best_low = min(filter(None, lows), default=None)
    found = []
    for own_high, own_low in zip(highs, lows, strict=True):
        upper = (own_high == max(highs)) / highs.count(max(highs)) / (2 if best_low else 1)
        lower = (own_low == best_low) / lows.count(best_low) / 2 if best_low else 0
        share = upper + lower
        found.append({"equity": share, "win": share == 1, "tie": 0 < share < 1})
        if hi_lo:
            found[-1] |= {"scoop": share == 1, "high_equity": upper, "low_equity": lower}
    return found


def equity(ranges, board, dead, hi_lo):
    """By column, each seat's value. A range is a dict from cards to their weight."""
    sums, total = [Counter() for _ in ranges], 0
    for deal, weight in reference.weighted_deals(ranges, [*board, *dead]):
        deck = sorted(set(range(52)).difference(board, dead, *deal))
        for more in combinations(deck, 5 - len(board)):
            total += weight
            for seat, found in zip(sums, showdown(deal, (*board, *more), hi_lo), strict=True):
                seat.update({name: weight * value for name, value in found.items()})
    return {name: [seat[name] / total for seat in sums] for name in sums[0]}
