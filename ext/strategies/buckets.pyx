"""The card abstraction of learned strategies. Its interface is explained in buckets.pxd."""
cimport cython
from libc.stdint cimport uint64_t

import numpy as np

from oddslib._ext.cards.evaluator cimport (
    Cards,
    cards_of,
    pair_strength,
    popcount,
    rank_count,
    suit_count,
    suit_ranks,
    suit_with,
)
from oddslib._ext.cards.strength_counts cimport (
    StrengthCounts,
    combos_below,
    count_strengths,
    half_pots,
)
from oddslib._ext.cards.subsets cimport CHOOSE, pair_index
from oddslib._ext.engine.games cimport RIVER, read_game
from oddslib._ext.strategies.assessment cimport Assessment, ranks_of

cdef enum:
    FINE_CLUSTERS = 160
    MERGED_CLUSTERS = 60
    STARTING_HANDS = 169
    KEEP_GRADES = 48
    DRAW_CLASSES = 3
    QUEEN = 10
    ACE = 12

CLUSTERS = (FINE_CLUSTERS, MERGED_CLUSTERS)
PATTERNS = (FLOP_PATTERNS, TURN_PATTERNS)

# About seven outs, for each card to come, on the scale of Shrinkage's assessor.
cdef double GOOD_DRAW = 0.07
# By detail.
cdef int[9] RIVER_GRADES = [30, 32, 44, 40, 40, 48, 40, 40, 48]
cdef int[3] SCORE_GRADES = [22, 22, 32]
cdef int[9] TEXTURES = [1, 3, 12, 1, 1, 1, 1, 1, 1]
# The families of four cards, by the rank of the best pair or of an ace's kicker. The first three
# are queen high or less, king high, and a king with a jack or a queen.
cdef int[13] PAIR_FAMILIES = [7, 7, 7, 7, 7, 8, 8, 8, 9, 9, 10, 11, 12]
cdef int[12] ACE_FAMILIES = [3, 3, 3, 3, 3, 3, 3, 3, 4, 4, 5, 6]
# The points of `keep_class` between which nearly all of each family lies, in formats 2 and 3.
cdef double[2][13][2] FAMILY_SPANS = [
    [
        [0, 50], [6, 56], [27, 70], [10, 50], [31, 74], [41, 79], [51, 83],
        [0, 65], [15, 84], [69, 90], [86, 94], [91, 96.5], [95.5, 100.5],
    ],
    [
        [23, 78], [26, 89], [51, 110], [29, 88], [47, 107], [65, 124], [77, 123],
        [8, 133], [38, 155], [83, 171], [86, 94], [91, 96.5], [95.5, 100.5],
    ],
]


cdef int pattern_of(const uint8_t* pair, const uint8_t* board, int size) noexcept nogil:
    cdef Cards shown = cards_of(board, size)
    cdef int high = max(pair[0], pair[1]), low = min(pair[0], pair[1]), i, j, ranks = 0, place
    cdef int suit = suit_with(shown, size - 1), suits
    cdef bint suited = (high & 3) == (low & 3)
    if suit >= 0:
        # One card of the suit makes a flush, a draw or a backdoor draw.
        suits = ((high & 3) == suit) + 2 * ((low & 3) == suit)
        suits = 1 if suits == 2 and high >> 2 == low >> 2 else suits
        suits += 5 + 4 * (suit_count(shown, suit) == size)
    else:
        suits = suited and suit_count(shown, high & 3) == size - 2
        if size == 4 and suit_with(shown, 2) >= 0:
            suits += 3 if two_suits(shown) else 1
    # Adding its place to each sorted rank makes the ranks distinct, so they number as a subset.
    for i in range(size):
        place = 0
        for j in range(size):
            place += board[j] < board[i]
        ranks += CHOOSE[(board[i] >> 2) + place][place + 1]
    ranks = 91 * ranks + pair_index(low >> 2, (high >> 2) + 1)
    return suits * (FLOP_PATTERNS if size == 3 else TURN_PATTERNS) // SUIT_PATTERNS + ranks


cdef inline bint two_suits(Cards board) noexcept nogil:
    """Whether a board of four has two cards of each of two suits."""
    return popcount(board.key >> 32 & 0x2222) == 2


cdef inline bint four_to_a_straight(unsigned ranks) noexcept nogil:
    """Whether four ranks are there of any five in a row."""
    cdef unsigned a = ranks << 1 | ranks >> ACE, b = a >> 1, c = a >> 2, d = a >> 3, e = a >> 4
    return (a & b & c & (d | e) | d & e & (a & b | a & c | b & c)) != 0


cdef int flop_texture(const uint8_t* board, int detail) noexcept nogil:
    cdef Cards flop = cards_of(board, 3)
    cdef int top = max(board[0], board[1], board[2]) >> 2
    cdef bint paired = popcount(ranks_of(flop)) < 3
    if detail == MEDIUM:
        return 2 if paired else top > QUEEN
    return 6 * paired + 3 * (suit_with(flop, 2) >= 0) + (top >= QUEEN) + (top == ACE)


cdef int later_texture(const uint8_t* board, int size, int detail) noexcept nogil:
    """What the last card changed, and in fine detail what the board was like before it."""
    cdef Cards before = cards_of(board, size - 1)
    cdef unsigned ranks = ranks_of(before), last = 1U << (board[size - 1] >> 2)
    cdef int suited = suit_count(before, board[size - 1] & 3), change
    if suited >= 2:
        change = 3
    elif ranks & last:
        change = 2
    elif four_to_a_straight(ranks | last) and not four_to_a_straight(ranks):
        change = 3
    else:
        change = last > ranks
    if detail == MEDIUM:
        return (change + 1) // 2
    if popcount(ranks) < size - 1 or suit_with(before, 3) >= 0:
        return 8 + change
    # A flush draw on the flop is the one that players have been paying for.
    return 4 * (suit_with(cards_of(board, 3), 2) >= 0) + change


cdef int board_class(const uint8_t* board, int size) noexcept nogil:
    if size == 3:
        return flop_texture(board, MEDIUM) << 3 | flop_texture(board, FINE) % 6
    cdef int fine = later_texture(board, size, FINE) if size else 0
    return (fine % 4 + 1) // 2 << 3 | fine // 2


cdef inline int grade(double strength, double steepness, int grades) noexcept nogil:
    """Grades are finer near the top, where the big pots are played."""
    cdef double fourth = strength * strength * strength * strength
    cdef double twentieth = fourth * fourth * fourth * fourth * fourth
    cdef double scale = (1 - steepness) * strength + steepness * (0.56 * fourth + 0.44 * twentieth)
    return min(max(<int>(scale * grades), 0), grades - 1)


cdef int hand_classes(const Game* game, int street, int detail) noexcept nogil:
    if street == RIVER:
        return RIVER_GRADES[detail]
    if detail >= BY_BOARD and not street:
        return STARTING_HANDS
    detail %= BY_BOARD
    if game.has_discards:
        return DRAW_CLASSES * (SCORE_GRADES[detail] if street else KEEP_GRADES)
    if street:
        return FINE_CLUSTERS if detail == FINE else MERGED_CLUSTERS
    return STARTING_HANDS


cdef int bucket_count(const Game* game, int street, int detail) noexcept nogil:
    return hand_classes(game, street, detail) * (TEXTURES[detail] if street else 1)


cdef int starting_hand(const uint8_t* pair) noexcept nogil:
    cdef int high = max(pair[0], pair[1]) >> 2, low = min(pair[0], pair[1]) >> 2
    return 13 * high + low if (pair[0] & 3) == (pair[1] & 3) else 13 * low + high


cdef int keep_shape(const View* view) noexcept nogil:
    """Four cards with a pair, or with three of a suit or two of each of two, or with neither."""
    cdef Cards held = cards_of(view.cards, 4)
    if popcount(ranks_of(held)) < 4:
        return 2
    return suit_with(held, 3) >= 0 or two_suits(held)


cdef int playing_points(const View* view, int pair) noexcept nogil:
    """What four cards are worth in a betting game beyond their share against one random hand.

    The weights follow a regression of the value of opening on the button.
    """
    cdef Cards held = cards_of(view.cards, 4)
    cdef unsigned ranks = ranks_of(held)
    cdef int suit, suits = 0, points = 6 * popcount(ranks & (ranks >> 1 | ranks >> 2))
    cdef bint high_suit = False
    for suit in range(4):
        if suit_count(held, suit) >= 2:
            suits, high_suit = suits + 1, high_suit or suit_ranks(held.mask, suit) >> (QUEEN + 1)
    points += 10 * suits + 8 * high_suit
    if pair < 0:
        return points
    # A small pair lives on its kickers and on the two cards that make it a set.
    points += points // 2 + (35 if ranks >> ACE else 12 if ranks >> (QUEEN + 1) else 0)
    if rank_count(held.mask | view.discarded, pair) > 2:
        return points - 40
    return points + 50 * (popcount(ranks) == 2)


cdef int keep_class(const View* view, double made, bint by_play) noexcept nogil:
    """A family by its high cards, which count for more against a raise than `made` says, and then a
    grade within the family.
    """
    cdef const uint8_t* cards = view.cards
    cdef int i, j, pair = -1, top = -1, second = -1, family
    for i in range(4):
        second, top = max(second, min(top, cards[i] >> 2)), max(top, cards[i] >> 2)
        for j in range(i):
            pair = max(pair, cards[i] >> 2) if cards[i] >> 2 == cards[j] >> 2 else pair
    if pair >= 0:
        family = PAIR_FAMILIES[pair]
    elif top == ACE:
        family = ACE_FAMILIES[second]
    else:
        family = (top > QUEEN) * (1 + (second >= QUEEN - 1))
    cdef const double* span = FAMILY_SPANS[by_play][family]
    made = 100 * made + (playing_points(view, pair) if by_play and pair < QUEEN else 0)
    made = (made - span[0]) / (span[1] - span[0])
    return 13 * family + min(max(<int>(13 * made), 0), 12)


@cython.final
cdef class CardBuckets:
    """Hold'em needs its tables of clusters. Shrinkage goes by its assessor alone."""

    def __cinit__(self, Assessor assessor not None, flop=None, turn=None, merged=None):
        self.assessor, self.for_holdem = assessor, flop is not None
        if not self.for_holdem:
            return
        if (*np.shape(flop), *np.shape(turn), *np.shape(merged)) != (*PATTERNS, 2, 256):
            raise ValueError("a table of clusters has the wrong size")
        self.flop_clusters, self.turn_clusters, self.merged = flop, turn, merged

    cdef int bucket(self, const View* view, int detail) noexcept nogil:
        cdef int size = view.board_size, street = max(size - 2, 0), hand, texture = 0
        cdef Assessment cards
        cdef int classes = hand_classes(view.game, street, detail)
        cdef bint by_board = detail >= BY_BOARD, by_size = detail >= BY_SIZE
        detail %= BY_BOARD
        if street == RIVER and by_board:
            hand = self.river_grade(view, classes)
        elif street == RIVER:
            hand = grade(self.assessor.assess(view).made, 0.5, RIVER_GRADES[detail])
        elif view.game.has_discards:
            cards = self.assessor.assess(view)
            if street:
                hand = (cards.draw > 0) + (cards.draw > GOOD_DRAW * (5 - size))
                hand = hand * SCORE_GRADES[detail] + grade(cards.made, 0.3, SCORE_GRADES[detail])
            elif by_board:
                hand = keep_class(view, cards.made, by_size)
            else:
                hand = keep_shape(view) * KEEP_GRADES + grade(cards.made, 0.3, KEEP_GRADES)
        elif street and self.for_holdem:
            hand = pattern_of(view.cards, view.board, size)
            hand = self.flop_clusters[hand] if street == 1 else self.turn_clusters[hand]
            if detail == FINE:
                hand = min(hand, FINE_CLUSTERS - 1)
            else:
                hand = min(self.merged[street - 1, hand], MERGED_CLUSTERS - 1)
        else:
            hand = 0 if street else starting_hand(view.cards)
        if by_board:
            return hand
        if street == 1 and detail != COARSE:
            texture = flop_texture(view.board, detail)
        elif street and detail != COARSE:
            texture = later_texture(view.board, size, detail)
        return texture * classes + hand

    cdef int river_grade(self, const View* view, int grades) noexcept nogil:
        cdef Cards board = cards_of(view.board, 5)
        cdef uint64_t gone = board.mask | view.face_up | (view.discarded if view.face_up else 0)
        cdef int value = pair_strength(board, view.cards[0], view.cards[1])
        cdef StrengthCounts* river = &self.assessor.river
        if self.assessor.river_board != board.mask or self.assessor.river_gone != gone:
            self.assessor.river_board, self.assessor.river_gone = board.mask, gone
            count_strengths(river, board, gone)
        if combos_below(river, value + 1) == river.combos:
            return grades - 1
        cdef double made = 0.5 * half_pots(river, value) / river.combos
        # In Shrinkage nearly every hand that is kept beats most random ones.
        return grade(made * made if view.game.has_discards else made, 0.55, grades - 1)


cdef int check_detail(int detail) except -1:
    if not COARSE <= detail <= BY_SIZE + FINE:
        raise ValueError("the detail is out of range")
    return detail


def bucket_counts(game, int detail):
    """By street."""
    check_detail(detail)
    return [bucket_count(read_game(game), street, detail) for street in range(RIVER + 1)]
