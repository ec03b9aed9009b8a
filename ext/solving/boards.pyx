"""The boards that a spot can reach. Their interface is explained in boards.pxd."""
cimport cython
from libc.stdint cimport uint16_t
from libc.string cimport memset

import numpy as np

from oddslib._ext.cards.evaluator cimport (
    CARD,
    cards_of,
    joined,
    pair_strength,
    popcount,
    read_cards,
)
from oddslib._ext.solving.kernels cimport WALK_NO_CARD, WALK_RIVER, in_strips


cdef enum:
    ABSENT = 0xFFFF


cdef int hands_left(const walk_hand* hands, int count, Cards board, walk_hand* out) noexcept nogil:
    cdef int i, kept = 0
    cdef uint64_t held
    for i in range(count):
        out[kept] = hands[i]
        out[kept].parent = i
        held = CARD[hands[i].first].mask | CARD[hands[i].second].mask | CARD[hands[i].dead].mask
        kept += not held & board.mask
    return kept


cdef void sort_hands(walk_hand* hands, int count, Cards board, walk_hand* spare) noexcept nogil:
    # A radix sort, on the low seven bits of the strength and then on the rest.
    cdef int[129] low, high
    cdef int i, value
    memset(low, 0, sizeof(low))
    memset(high, 0, sizeof(high))
    for i in range(count):
        hands[i].strength = value = pair_strength(board, hands[i].first, hands[i].second)
        low[(value & 127) + 1] += 1
        high[(value >> 7) + 1] += 1
    for i in range(128):
        low[i + 1] += low[i]
        high[i + 1] += high[i]
    for i in range(count):
        value = hands[i].strength & 127
        spare[low[value]] = hands[i]
        low[value] += 1
    for i in range(count):
        value = spare[i].strength >> 7
        hands[high[value]] = spare[i]
        high[value] += 1


cdef void count_beaten(
    walk_hand* hands, int count, const walk_hand* others, int other_count
) noexcept nogil:
    """Both players' hands are sorted."""
    cdef int i, beats = 0, beats_or_ties = 0
    for i in range(count):
        while beats < other_count and others[beats].strength < hands[i].strength:
            beats += 1
        while beats_or_ties < other_count and others[beats_or_ties].strength <= hands[i].strength:
            beats_or_ties += 1
        hands[i].beats, hands[i].beats_or_ties = beats, beats_or_ties


cdef walk_hand* read_hands(const uint8_t[:, ::1] cards, uint64_t board, Arena arena) except NULL:
    cdef uint64_t[52][52] seen
    cdef int i, first, second, dead, size = cards.shape[1]
    memset(seen, 0, sizeof(seen))
    if size not in (2, 3) or not cards.shape[0]:
        raise ValueError("expected hands of two or three cards")
    cdef walk_hand* hands = <walk_hand*>arena.take(cards.shape[0], sizeof(walk_hand))
    for i in range(cards.shape[0]):
        first, second, dead = cards[i, 0], cards[i, 1], cards[i, size - 1]
        if not (second < first < 52 and dead < 52) or seen[first][second] >> dead & 1:
            raise ValueError("expected distinct hands, each with its higher kept card first")
        if popcount(cards_of(&cards[i, 0], size).mask & ~board) != size:
            raise ValueError("a hand holds a card twice, or one of the board")
        seen[first][second] |= 1ULL << dead
        hands[i].first, hands[i].second, hands[i].dead = first, second, dead
    return hands


cdef int find_twins(walk_hand* hands, int count, uint16_t[52][52] places, swap) except -1:
    cdef int[4] suits = swap
    cdef int i, first, second, place
    if sorted(swap) != [0, 1, 2, 3]:
        raise ValueError("expected a permutation of the suits")
    for i in range(count):
        first, second = hands[i].first, hands[i].second
        place = places[first & ~3 | suits[first & 3]][second & ~3 | suits[second & 3]]
        if place == ABSENT:
            raise ValueError("the hands do not have that symmetry")
        hands[i].twin = min(hands[i].twin, place)
    return 0


@cython.final
cdef class Boards:
    """`hands` has each player's hands on the first board, and `swaps` lists the permutations of
    the suits that change nothing there, other than the identity. `later` has, for each later
    board, the index of the board before it, its last card, its weight and its own swaps. The
    boards that follow from one board are adjacent.

    Hands may have a third card, which is dead. There are then no swaps.
    """

    def __cinit__(self, board, hands, swaps, list later not None):
        cdef uint8_t[5] shown
        cdef uint64_t used = 0
        cdef const uint8_t[:, ::1] own
        cdef walk_board start
        cdef walk_board* above
        cdef int index, parent, card, player, size = read_cards(board, shown, 5, &used)
        if size < 3:
            raise ValueError("expected a board of three to five cards")
        self.arena = Arena()
        self.boards = <walk_board*>self.arena.take(len(later) + 1, sizeof(walk_board))
        cdef Cards* cards = <Cards*>self.arena.take(len(later) + 1, sizeof(Cards))
        cards[0], start.street = cards_of(shown, size), size - 3
        start.trios = np.shape(hands[0])[1:] == (3,)
        for player in range(2):
            own = hands[player]
            start.hands[player] = read_hands(own, cards[0].mask, self.arena)
            start.count[player], start.padded[player] = own.shape[0], 0
            if own.shape[1] != 2 + start.trios:
                raise ValueError("expected dead cards in both players' hands or in neither's")
        self.spare = <walk_hand*>self.arena.take(in_strips(max(start.count)), sizeof(walk_hand))
        self.fill(self.boards, &start, cards[0], swaps)
        for index, (parent, card, weight, swaps) in enumerate(tuple(later), 1):
            if not (0 <= parent < index and 0 <= card < 52) or cards[parent].mask & CARD[card].mask:
                raise ValueError("a board does not follow from an earlier one")
            above = &self.boards[parent]
            if not above.children:
                above.first_child = index
            if above.street == WALK_RIVER or above.first_child + above.children != index:
                raise ValueError("the boards are out of order")
            above.children += 1
            cards[index] = joined(cards[parent], CARD[card])
            # Two hands and the board leave 45 turns and 44 rivers, or two fewer with dead cards.
            self.boards[index].weight = weight / ((44 if above.trios else 46) - above.street)
            self.fill(&self.boards[index], above, cards[index], swaps)
        for index in range(len(later) + 1):
            above = &self.boards[index]
            if above.street < WALK_RIVER and not above.children:
                raise ValueError("a board has no next card")
            if not above.symmetric and 0 < above.children < 50 - above.street:
                self.find_boosts(above, cards)
        self.size = len(later) + 1

    cdef int fill(self, walk_board* board, const walk_board* above, Cards cards, swaps) except -1:
        cdef walk_hand* hands[2]
        cdef uint16_t[2][52][52] places
        cdef walk_hand* hand
        cdef int player, other, i, count
        board.street, board.trios = above.street + 1, above.trios
        board.symmetric = len(swaps) > 0 and not board.trios
        memset(places, 0xFF, sizeof(places))
        for player in range(2):
            count = hands_left(above.hands[player], above.count[player], cards, self.spare)
            board.count[player], board.padded[player] = count, in_strips(count)
            board.hands[player] = hands[player] = <walk_hand*>self.arena.copy(
                self.spare, board.padded[player] * sizeof(walk_hand)
            )
            if board.street == WALK_RIVER:
                sort_hands(hands[player], count, cards, self.spare)
            for i in range(count):
                hand = &hands[player][i]
                places[player][hand.first][hand.second] = hand.twin = i
                places[player][hand.second][hand.first] = i
            for swap in swaps if board.symmetric else ():
                find_twins(hands[player], count, places[player], swap)
        for player in range(2):
            other, count = 1 - player, board.count[player]
            for i in range(count):
                hand = &hands[player][i]
                hand.same = min(places[other][hand.first][hand.second], board.padded[other])
                hand.twins = 0
                hands[player][hand.twin].twins += 1
            # Padding takes its reach from the row after the last, which is zero.
            for i in range(count, board.padded[player]):
                hand = &hands[player][i]
                hand.first = hand.second = WALK_NO_CARD
                hand.parent, hand.same, hand.twin = above.padded[player], board.padded[other], i
            count_beaten(hands[player], count, hands[other], board.count[other])
        return 0

    cdef int find_boosts(self, walk_board* board, const Cards* cards) except -1:
        """Where only some cards are dealt, hands block more or fewer of them than their share.

        Scaling each hand's reach and value makes the chances of a deal's cards add up to about 1.
        """
        cdef int player, i, child, deck = 50 - board.street
        cdef double total, left
        cdef uint64_t held
        cdef float* boost
        for player in range(2):
            boost = <float*>self.arena.take(board.count[player], sizeof(float))
            board.boost[player] = boost
            for i in range(board.count[player]):
                held = CARD[board.hands[player][i].first].mask
                held |= CARD[board.hands[player][i].second].mask
                total = left = 0
                for child in range(board.first_child, board.first_child + board.children):
                    total += self.boards[child].weight
                    left += 0 if cards[child].mask & held else self.boards[child].weight
                boost[i] = total * (deck - 2) / deck / left if left else 0
        return 0

    def hands(self, int index, int player):
        """A player's cards on a board, in the order of the rows of hands."""
        if not (0 <= index < self.size and 0 <= player < 2):
            raise IndexError("there is no such board or player")
        cdef const walk_board* board = &self.boards[index]
        cdef const walk_hand* hands = board.hands[player]
        cdef int i
        cards = np.empty((board.count[player], 3), np.uint8)
        cdef uint8_t[:, ::1] out = cards
        for i in range(board.count[player]):
            out[i, 0], out[i, 1], out[i, 2] = hands[i].first, hands[i].second, hands[i].dead
        return cards[:, : 2 + board.trios]
