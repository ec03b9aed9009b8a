"""Plain, slow Shrinkage answers. `throws(hand, board)` gives the cards that a policy may throw."""

from collections import Counter
from functools import cache
from itertools import combinations, product
from math import prod

from reference import NAMES, best_seats, rank

# The board that a hand of each size sees when it discards.
SEEN = {5: 0, 4: 3, 3: 4}
ranked = cache(rank)


def final_pairs(throws, hand, board):
    """The chance of ending with each pair. A decision is shown only the board so far."""
    if len(hand) == 2:
        return {tuple(hand): 1}
    chances = Counter()
    choices = throws(hand, board[: SEEN[len(hand)]])
    for thrown in choices:
        kept = [card for card in hand if card != thrown]
        for pair, chance in final_pairs(throws, kept, board).items():
            chances[pair] += chance / len(choices)
    return chances


def greedy(hand, board):
    """The lowest card outside each of the two-card hands that are best now."""

    def worth(pair):
        ranks = sorted((card // 4 for card in pair), reverse=True)
        return ranked(frozenset((*pair, *board))) if board else ranks[0] == ranks[1], ranks

    pairs = list(combinations(hand, 2))
    best = max(map(worth, pairs))
    return [min(set(hand) - set(pair)) for pair in pairs if worth(pair) == best]


def next_boards(board, deck):
    left = [card for card in deck if card not in board]
    return [(*board, *dealt) for dealt in combinations(left, 1 if board else 3)]


def whole_boards(board, deck):
    if len(board) == 5:
        return [tuple(board)]
    return [whole for more in next_boards(board, deck) for whole in whole_boards(more, deck)]


def range_opponent(weights):
    return lambda board: {pair: w for pair, w in weights.items() if not set(pair) & set(board)}


def skilled_opponent(throws, deck):
    def opponent(board):
        weights = Counter()
        for hand in combinations([card for card in deck if card not in board], 5):
            weights.update(final_pairs(throws, hand, board))
        return weights

    return opponent


def discard_values(hand, board, deck, opponent):
    """`opponent(board)` weighs the opposing pairs on a whole board, in the order it was dealt."""
    opponent = cache(opponent)

    def strength(pair, shown):
        return ranked(frozenset((*pair, *shown)))

    @cache
    def pots(kept, shown):
        if len(shown) == 5:
            mine = strength(kept, shown)
            theirs = [(strength(pair, shown), weight) for pair, weight in opponent(shown).items()]
            return sum(weight * ((mine > other) + (mine == other) / 2) for other, weight in theirs)
        choices = [kept - {card} for card in kept] if len(kept) > 2 else [kept]
        return sum(max(pots(left, more) for left in choices) for more in next_boards(shown, deck))

    total = sum(sum(opponent(whole).values()) for whole in whole_boards(board, deck))
    return {NAMES[card]: pots(frozenset(hand) - {card}, tuple(board)) / total for card in hand}


def equity(throws, hands, board, deck):
    """Columns equity, win and tie."""
    boards = whole_boards(board, deck)
    columns = {name: [0] * len(hands) for name in ("equity", "win", "tie")}
    for whole in boards:
        for ending in product(*(final_pairs(throws, hand, whole).items() for hand in hands)):
            pairs, chances = zip(*ending, strict=True)
            won = best_seats({i: ranked(frozenset(pair + whole)) for i, pair in enumerate(pairs)})
            for seat in won:
                columns["equity"][seat] += prod(chances) / len(boards) / len(won)
                columns["win" if len(won) == 1 else "tie"][seat] += prod(chances) / len(boards)
    return columns
