"""The boards that a spot can reach. Their interface is explained in boards.pxd."""
cimport cython
from libc.stdint cimport uint8_t, uint16_t, uint64_t
from libc.string cimport memset

import numpy as np

from oddslib._ext.cards.evaluator cimport (
    CARD,
    Cards,
    cards_of,
    joined,
    pair_strength,
    popcount,
    read_cards,
)
from oddslib._ext.solving.kernels cimport (
    WALK_HANDS,
    WALK_NO_CARD,
    WALK_RIVER,
    Arena,
    in_strips,
    walk_board,
    walk_hand,
)


cdef enum:
    ABSENT = 0xFFFF


cdef int hands_left(const walk_hand* hands, int count, Cards board, walk_hand* out) noexcept nogil:
    cdef int i, kept = 0
    for i in range(count):
        out[kept] = hands[i]
        out[kept].parent = i
        kept += not (CARD[hands[i].first].mask | CARD[hands[i].second].mask) & board.mask
    return kept


cdef void sort_hands(walk_hand* hands, int count, Cards board, uint16_t* strengths) noexcept nogil:
    # A radix sort, on the low seven bits of the strength and then on the rest.
    cdef walk_hand[WALK_HANDS] halfway
    cdef uint16_t[WALK_HANDS] halfway_strengths
    cdef int[129] low, high
    cdef int i, value, at
    memset(low, 0, sizeof(low))
    memset(high, 0, sizeof(high))
    for i in range(count):
        strengths[i] = value = pair_strength(board, hands[i].first, hands[i].second)
        low[(value & 127) + 1] += 1
        high[(value >> 7) + 1] += 1
    for i in range(128):
        low[i + 1] += low[i]
        high[i + 1] += high[i]
    for i in range(count):
        at = low[strengths[i] & 127]
        low[strengths[i] & 127] = at + 1
        halfway[at], halfway_strengths[at] = hands[i], strengths[i]
    for i in range(count):
        at = high[halfway_strengths[i] >> 7]
        high[halfway_strengths[i] >> 7] = at + 1
        hands[at], strengths[at] = halfway[i], halfway_strengths[i]


cdef void count_beaten(
    walk_hand* hands, const uint16_t* strengths, int count, const uint16_t* others, int other_count
) noexcept nogil:
    """From two players' sorted strengths."""
    cdef int i, beats = 0, beats_or_ties = 0
    for i in range(count):
        while beats < other_count and others[beats] < strengths[i]:
            beats += 1
        while beats_or_ties < other_count and others[beats_or_ties] <= strengths[i]:
            beats_or_ties += 1
        hands[i].beats, hands[i].beats_or_ties = beats, beats_or_ties


cdef int read_hands(const uint8_t[:, ::1] cards, uint64_t board, walk_hand* hands) except -1:
    cdef uint64_t[52] seen
    cdef int i, first, second
    memset(seen, 0, sizeof(seen))
    if cards.shape[1] != 2 or not cards.shape[0]:
        raise ValueError("expected hands of two cards")
    for i in range(cards.shape[0]):
        first, second = cards[i, 0], cards[i, 1]
        if not second < first < 52 or seen[first] >> second & 1:
            raise ValueError("expected distinct hands, each with its higher card first")
        if (CARD[first].mask | CARD[second].mask) & board:
            raise ValueError("a hand holds a card of the board")
        seen[first] |= 1ULL << second
        hands[i].first, hands[i].second = first, second
    return cards.shape[0]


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


cdef void pad_hands(
    walk_hand* hands, const walk_board* board, const walk_board* above, int player
) noexcept:
    """Padding takes its reach from the row after the last, which is zero."""
    cdef int i
    for i in range(board.count[player], board.padded[player]):
        hands[i] = walk_hand(
            WALK_NO_CARD, WALK_NO_CARD, above.padded[player], board.padded[1 - player], i, 1, 0, 0
        )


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
        cdef walk_hand[2][WALK_HANDS] given
        cdef walk_board start
        cdef walk_board* above
        cdef int index, parent, card, player, size = read_cards(board, shown, 5, &used)
        if size < 3:
            raise ValueError("expected a board of three to five cards")
        self.arena = Arena()
        self.boards = <walk_board*>self.arena.take(len(later) + 1, sizeof(walk_board))
        cdef Cards* cards = <Cards*>self.arena.take(len(later) + 1, sizeof(Cards))
        cards[0], start.street = cards_of(shown, size), size - 3
        for player in range(2):
            start.hands[player], start.padded[player], start.dead[player] = given[player], 0, NULL
            if np.shape(hands[0])[1:] == (3,):
                self.read_trios(hands[player], cards[0].mask, &start, player)
            else:
                start.count[player] = read_hands(hands[player], cards[0].mask, given[player])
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
            self.boards[index].weight = weight / ((44 if above.dead[0] else 46) - above.street)
            self.fill(&self.boards[index], above, cards[index], swaps)
        for index in range(len(later) + 1):
            above = &self.boards[index]
            if above.street < WALK_RIVER and not above.children:
                raise ValueError("a board has no next card")
            if not above.symmetric and 0 < above.children < 50 - above.street:
                self.find_boosts(above, cards)
        self.size = len(later) + 1

    cdef int fill(self, walk_board* board, const walk_board* above, Cards cards, swaps) except -1:
        cdef walk_hand[2][WALK_HANDS] hands
        cdef uint16_t[2][WALK_HANDS] strengths
        cdef uint16_t[2][52][52] places
        cdef walk_hand* hand
        cdef int player, i, count
        board.street, board.symmetric = above.street + 1, len(swaps) > 0
        if above.dead[0]:
            board.symmetric = False
            return self.fill_trios(board, above, cards)
        memset(places, 0xFF, sizeof(places))
        # Before the river, all hands count as tied.
        memset(strengths, 0, sizeof(strengths))
        for player in range(2):
            count = hands_left(above.hands[player], above.count[player], cards, hands[player])
            if board.street == WALK_RIVER:
                sort_hands(hands[player], count, cards, strengths[player])
            for i in range(count):
                hand = &hands[player][i]
                places[player][hand.first][hand.second] = hand.twin = i
                places[player][hand.second][hand.first] = i
            for swap in swaps:
                find_twins(hands[player], count, places[player], swap)
            board.count[player] = count
            board.padded[player] = in_strips(count)
        for player in range(2):
            for i in range(board.count[player]):
                hand = &hands[player][i]
                hand.same = min(
                    places[1 - player][hand.first][hand.second], board.padded[1 - player]
                )
                hand.twins = 0
                hands[player][hand.twin].twins += 1
            pad_hands(hands[player], board, above, player)
            count_beaten(
                hands[player], strengths[player], board.count[player],
                strengths[1 - player], board.count[1 - player],
            )
            board.hands[player] = <walk_hand*>self.arena.copy(
                hands[player], board.padded[player] * sizeof(walk_hand)
            )
        return 0

    cdef int read_trios(
        self, const uint8_t[:, ::1] cards, uint64_t board, walk_board* start, int player
    ) except -1:
        cdef int i, count = cards.shape[0]
        if cards.shape[1] != 3 or not 0 < cards.shape[0] < ABSENT - 16 or np.max(cards) >= 52:
            raise ValueError("expected some hands of three cards")
        cdef walk_hand* hands = <walk_hand*>self.arena.take(count, sizeof(walk_hand))
        cdef uint8_t* dead = <uint8_t*>self.arena.take(count, 1)
        for i in range(count):
            if cards[i, 0] < cards[i, 1] or popcount(cards_of(&cards[i, 0], 3).mask & ~board) != 3:
                raise ValueError("expected three cards off the board, with the higher kept first")
            hands[i].first, hands[i].second, dead[i] = cards[i, 0], cards[i, 1], cards[i, 2]
        start.hands[player], start.dead[player], start.count[player] = hands, dead, count
        return 0

    cdef int fill_trios(self, walk_board* board, const walk_board* above, Cards cards) except -1:
        cdef walk_hand* hands[2]
        cdef walk_hand hand
        cdef uint8_t* dead
        cdef uint64_t held
        cdef int player, i
        cdef const Py_ssize_t[::1] order
        # A hand that the board blocks is sorted last, and left out.
        strengths = np.full((2, max(above.count[0], above.count[1]) + 1), ABSENT, np.uint16)
        cdef uint16_t[:, ::1] found = strengths
        for player in range(2):
            for i in range(above.count[player]):
                hand = above.hands[player][i]
                held = CARD[hand.first].mask | CARD[hand.second].mask
                if not cards.mask & (held | CARD[above.dead[player][i]].mask):
                    board.count[player] += 1
                    found[player, i] = (
                        pair_strength(cards, hand.first, hand.second)
                        if board.street == WALK_RIVER
                        else 0
                    )
            order = np.argsort(strengths[player], kind="stable")
            strengths[player] = strengths[player][order]
            board.padded[player] = in_strips(board.count[player])
            hands[player] = <walk_hand*>self.arena.take(board.padded[player], sizeof(walk_hand))
            dead = <uint8_t*>self.arena.take(board.count[player], 1)
            for i in range(board.count[player]):
                hands[player][i] = above.hands[player][order[i]]
                hands[player][i].parent, hands[player][i].twin = order[i], i
                dead[i] = above.dead[player][order[i]]
            board.hands[player], board.dead[player] = hands[player], dead
        for player in range(2):
            pad_hands(hands[player], board, above, player)
            count_beaten(
                hands[player], &found[player, 0], board.count[player],
                &found[1 - player, 0], board.count[1 - player],
            )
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
        cdef int i
        cards = np.empty((board.count[player], 3 if board.dead[player] else 2), np.uint8)
        cdef uint8_t[:, ::1] out = cards
        for i in range(board.count[player]):
            out[i, 0], out[i, 1] = board.hands[player][i].first, board.hands[player][i].second
            if board.dead[player]:
                out[i, 2] = board.dead[player][i]
        return cards

    def floats_needed(self, edge_counts):
        """For a row of hands at each edge of a tree, on every board."""
        return sum([
            edge_counts[self.boards[index].street][player] * self.boards[index].padded[player]
            for index in range(self.size)
            for player in range(2)
        ])
