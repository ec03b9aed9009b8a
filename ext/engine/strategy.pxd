# What a player sees, and the interfaces of everything that decides from it.
cimport cython
from libc.stdint cimport int64_t, uint8_t, uint64_t

from oddslib._ext.cards.evaluator cimport CARD
from oddslib._ext.engine.betting cimport Betting
from oddslib._ext.engine.games cimport Game
from oddslib._ext.engine.history cimport History
from oddslib._ext.montecarlo.rng cimport Rng


cdef enum:
    # What a decision returns after raising a Python exception.
    FAILED = -2
    MOST_CHOICES = 16


# One seat's view. Nothing in it, or reached from it, tells a card that the seat cannot see.
cdef struct View:
    const Betting* betting
    const History* history  # its first `betting.action_count` actions are this hand's
    const Game* game
    Rng* rng  # for mixed strategies; no card is dealt from it
    int seat
    int card_count, board_size
    uint8_t cards[5]  # those held, and in Shrinkage then those discarded, the latest first
    uint8_t board[5]
    uint64_t discarded  # by this seat, as a card mask
    uint64_t face_up  # by the others, where discards are shown


# Distinct actions, and the chance of each.
cdef struct Mix:
    int count
    int64_t actions[MOST_CHOICES]
    # Where this is above the action, the amount is drawn evenly from the action up to this.
    int64_t up_to[MOST_CHOICES]
    double chances[MOST_CHOICES]


# The same for many hands at once. An action has a row, with its chance for each hand.
@cython.final
cdef class RangeMix:
    cdef int count, hands
    cdef int64_t* actions
    cdef int64_t* up_to
    cdef double* chances
    cdef size_t most_rows, most_chances

    # An action's row, which is zeros if it is new. It stays in place until another is added.
    cdef double* row(self, int64_t action, int64_t up_to) except NULL nogil
    cdef int add(self, int hand, const Mix* mix) except -1 nogil


cdef class Strategy:
    # Returns FOLD, CALL or a legal amount to raise to.
    cdef int64_t act(self, const View* view) except FAILED nogil
    # Fills in the chances with which `act` takes each action, and returns 1. A strategy that
    # can only act returns 0.
    cdef int probabilities(self, const View* view, Mix* mix) except -1 nogil
    # As `probabilities`, with each of some hands in place of the view's own cards. A hand is five
    # bytes, as `View.cards` is. A strategy that can only act is asked once for each hand. One that
    # works out a whole range at once overrides this, and answers `probabilities` from it.
    cdef int range_probabilities(
        self, const View* view, const uint8_t* hands, int count, RangeMix mix
    ) except -1 nogil
    # What it makes of the cards. In one state of the betting, views with equal keys have equal
    # probabilities, even on different boards. The key does not depend on the betting, so a
    # strategy whose groups of hands do depend on it gives `exact_cards_key`.
    cdef uint64_t cards_key(self, const View* view) except? 0 nogil


cdef class Discarder:
    # Returns an index into the cards held.
    cdef int choose(self, const View* view) except FAILED nogil


# Who sits in a seat. The references are borrowed.
cdef struct Player:
    void* strategy
    void* discarder


# `realloc`, which raises MemoryError.
cdef void* grown(void* memory, size_t size) except NULL nogil
# Reads a (Strategy, Discarder) tuple, which the caller keeps alive.
cdef Player read_player(tuple pair) except *
cdef int64_t random_action(const View* view) noexcept nogil
cdef void random_mix(const Betting* b, Mix* mix) noexcept nogil
cdef int64_t draw_action(const Mix* mix, Rng* rng) noexcept nogil
# A key that tells apart any two views with different cards, barring a collision of 64 bits.
cdef uint64_t exact_cards_key(const View* view) noexcept nogil


cdef inline void add_choice(Mix* mix, int64_t action, double chance) noexcept nogil:
    """Add to an action's chance. The caller adds no more than MOST_CHOICES distinct actions."""
    cdef int i
    if chance <= 0:
        return
    for i in range(mix.count):
        if mix.actions[i] == mix.up_to[i] == action:
            mix.chances[i] += chance
            return
    mix.actions[mix.count] = mix.up_to[mix.count] = action
    mix.chances[mix.count] = chance
    mix.count += 1


cdef inline void throw_card(View* view, int index) noexcept nogil:
    cdef uint8_t card = view.cards[index]
    cdef int i
    view.card_count -= 1
    for i in range(index, view.card_count):
        view.cards[i] = view.cards[i + 1]
    view.cards[view.card_count] = card
    view.discarded |= CARD[card].mask


cdef inline void show_cards(View* view, const uint8_t* cards, int held) noexcept nogil:
    """Give a view five bytes in the order of `View.cards`, and the number still held."""
    cdef int i
    view.card_count, view.discarded = held, 0
    for i in range(5):
        view.cards[i] = cards[i]
    for i in range(held, view.game.hole_size):
        view.discarded |= CARD[cards[i]].mask


cdef inline void show_board(View* view, const uint8_t* board, int size) noexcept nogil:
    cdef int i
    view.board_size = size
    for i in range(5):
        view.board[i] = board[i] if i < size else 0
