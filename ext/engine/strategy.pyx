"""The interfaces for betting and discarding, and the simplest ways of doing each."""
cimport cython
from libc.stdlib cimport free, realloc
from libc.string cimport memset

from oddslib._ext.cards.evaluator cimport cards_of
from oddslib._ext.engine.betting cimport CALL, FOLD, raise_range, to_call
from oddslib._ext.montecarlo.rng cimport mixed_bits, random_below, random_fraction
from oddslib._ext.shrinkage.discard_policy cimport greedy_choice


cdef void* grown(void* memory, size_t size) except NULL nogil:
    memory = realloc(memory, size + 1)
    if memory == NULL:
        with gil:
            raise MemoryError
    return memory


@cython.final
cdef class RangeMix:
    def __dealloc__(self):
        free(self.actions)
        free(self.up_to)
        free(self.chances)

    cdef double* row(self, int64_t action, int64_t up_to) except NULL nogil:
        cdef size_t i = 0, count = self.count
        while i < count and (self.actions[i] != action or self.up_to[i] != up_to):
            i += 1
        if i == count:
            if count >= self.most_rows or (count + 1) * self.hands > self.most_chances:
                count = 2 * count + 8
                self.most_rows = self.most_chances = 0
                self.actions = <int64_t*>grown(self.actions, count * sizeof(int64_t))
                self.up_to = <int64_t*>grown(self.up_to, count * sizeof(int64_t))
                self.chances = <double*>grown(self.chances, count * self.hands * sizeof(double))
                self.most_rows, self.most_chances = count, count * self.hands
            self.actions[i], self.up_to[i], self.count = action, up_to, i + 1
            memset(self.chances + i * self.hands, 0, self.hands * sizeof(double))
        return self.chances + i * self.hands

    cdef int add(self, int hand, const Mix* mix) except -1 nogil:
        cdef double* row
        cdef int i
        for i in range(mix.count):
            row = self.row(mix.actions[i], mix.up_to[i])
            row[hand] += mix.chances[i]
        return 0


cdef class Strategy:
    """Always checks or calls. Other strategies derive from it."""

    cdef int64_t act(self, const View* view) except FAILED nogil:
        return CALL

    cdef int probabilities(self, const View* view, Mix* mix) except -1 nogil:
        mix.count = 0
        add_choice(mix, CALL, 1)
        return 1

    cdef int range_probabilities(
        self, const View* view, const uint8_t* hands, int count, RangeMix mix
    ) except -1 nogil:
        cdef View own = view[0]
        cdef Mix one
        cdef int hand, gives_chances = True
        mix.count, mix.hands = 0, count
        for hand in range(count):
            show_cards(&own, hands + 5 * hand, view.card_count)
            if not self.probabilities(&own, &one):
                one.count = gives_chances = 0
                add_choice(&one, self.act(&own), 1)
            mix.add(hand, &one)
        return gives_chances

    cdef uint64_t cards_key(self, const View* view) except? 0 nogil:
        return 0


cdef int64_t draw_action(const Mix* mix, Rng* rng) noexcept nogil:
    cdef double left = random_fraction(rng)
    cdef int i = 0
    while i < mix.count - 1 and left >= mix.chances[i]:
        left -= mix.chances[i]
        i += 1
    if mix.up_to[i] > mix.actions[i]:
        return mix.actions[i] + random_below(rng, mix.up_to[i] - mix.actions[i] + 1)
    return mix.actions[i]


cdef uint64_t exact_cards_key(const View* view) noexcept nogil:
    cdef uint64_t key = mixed_bits(cards_of(view.cards, view.card_count).mask)
    cdef int i
    for i in range(view.board_size):
        key = mixed_bits(key + view.board[i] + 1)
    return mixed_bits(mixed_bits(key + view.discarded) + view.face_up)


cdef int64_t random_action(const View* view) noexcept nogil:
    cdef int64_t least = 0, most = 0
    cdef bint may_raise = raise_range(view.betting, &least, &most)
    # A look-up, as a branch on a random number is mispredicted half the time.
    cdef int64_t[3] choices
    if most > least:
        least += random_below(view.rng, most - least + 1)
    choices[0], choices[1], choices[2] = CALL, least if may_raise else FOLD, FOLD
    return choices[random_below(view.rng, 1 + may_raise + (to_call(view.betting) > 0))]


cdef void random_mix(const Betting* b, Mix* mix) noexcept nogil:
    cdef int64_t least, most
    cdef bint may_raise = raise_range(b, &least, &most), may_fold = to_call(b) > 0
    cdef double each = 1.0 / (1 + may_raise + may_fold)
    mix.count = 0
    add_choice(mix, FOLD, each * may_fold)
    add_choice(mix, CALL, each)
    if may_raise:
        add_choice(mix, least, each)
        mix.up_to[mix.count - 1] = most


cdef class RandomStrategy(Strategy):
    """Uniform over the kinds of action, then over the sizes. It never folds for nothing."""

    cdef int64_t act(self, const View* view) except FAILED nogil:
        return random_action(view)

    cdef int probabilities(self, const View* view, Mix* mix) except -1 nogil:
        random_mix(view.betting, mix)
        return 1


cdef class Discarder:
    """Discards at random. Other ways derive from it."""

    cdef int choose(self, const View* view) except FAILED nogil:
        return random_below(view.rng, view.card_count)


cdef class GreedyDiscarder(Discarder):
    """Keeps the two cards that make the best hand now, and throws the lowest of the rest."""

    cdef int choose(self, const View* view) except FAILED nogil:
        return greedy_choice(view.cards, view.card_count, cards_of(view.board, view.board_size))


cdef Player read_player(tuple pair) except *:
    cdef Player player
    strategy, discarder = pair
    if not isinstance(strategy, Strategy) or not isinstance(discarder, Discarder):
        raise TypeError("a player is a Strategy and a Discarder")
    player.strategy, player.discarder = <void*>strategy, <void*>discarder
    return player
