"""A hand as one seat has seen it. Its interface is explained in replay.pxd."""
cimport cython
from libc.math cimport pow
from libc.stdlib cimport calloc, free
from libc.string cimport memset

from oddslib._ext.cards.evaluator cimport CARD, lowest_bit, read_cards
from oddslib._ext.engine.betting cimport check_chips, is_legal
from oddslib._ext.engine.games cimport BOARD_SIZE
from oddslib._ext.engine.hand cimport (
    Deal,
    Setup,
    play_action,
    play_discard,
    prepare_hand,
    read_setup,
    start_hand,
)
from oddslib._ext.engine.strategy cimport (
    Discarder,
    Strategy,
    add_choice,
    read_player,
    show_board,
    show_cards,
    throw_card,
)
from oddslib._ext.montecarlo.rng cimport seed_rng
from oddslib._ext.strategies.seat_view cimport snapshot


cdef double chance_of(const Mix* mix, int64_t action) noexcept nogil:
    cdef double chance = 0
    cdef int i
    for i in range(mix.count):
        if mix.actions[i] <= action <= mix.up_to[i]:
            chance += mix.chances[i] / (mix.up_to[i] - mix.actions[i] + 1)
    return chance


cdef int place_of(const View* view, int card) noexcept nogil:
    cdef int index = 0
    while index < view.card_count - 1 and view.cards[index] != card:
        index += 1
    return index


@cython.final
cdef class Replay:
    """`cards` are those that `seat` holds, and `discards` each seat's known ones, in order.

    `players` has a (Strategy, Discarder) pair for each seat.
    """

    def __cinit__(self, setup, stacks, int seat, cards, discards, board, actions, players):
        cdef Setup rules = read_setup(setup)
        cdef int64_t[MAX_SEATS] chips
        cdef uint64_t used = 0, face_up = 0, thrown
        cdef int other, card, board_size, rounds = 0, size = rules.game.hole_size
        cdef unsigned waiting
        cdef Deal deal
        if not 0 <= seat < rules.seats:
            raise ValueError("the seat is out of range")
        memset(&deal, 0, sizeof(deal))
        self.seat, self.owned = seat, [players[other] for other in range(rules.seats)]
        actions, own = list(actions)[::-1], list(discards[seat])
        self.spot = setup, [*stacks], seat, [*cards], [*discards], [*board], [*actions]
        if read_cards([*cards, *own], deal.hole[seat], size, &used) != size:
            raise ValueError(f"a hand needs {size} cards")
        board_size = read_cards(board, deal.board, 5, &used)
        for other in range(rules.seats):
            chips[other] = max(check_chips(stacks[other]), 1)
            self.players[other] = read_player(self.owned[other])
            if other != seat:
                self.shown_count[other] = read_cards(
                    discards[other], self.shown[other], size - 2, &used
                )
        for card in range(52):
            if not used & CARD[card].mask:
                self.unseen[self.unseen_count] = card
                self.unseen_count += 1
        self.moments = <Moment*>calloc(len(actions) + size * MAX_SEATS, sizeof(Moment))
        if self.moments == NULL:
            raise MemoryError()
        # The engine needs a whole deal, in case these actions end the hand.
        spare = [self.unseen[card] for card in range(self.unseen_count)]
        for card in range(board_size, 5):
            deal.board[card] = spare.pop()
        for other in range(rules.seats):
            for card in range(size * (other != seat)):
                shows = card < self.shown_count[other]
                deal.hole[other][card] = self.shown[other][card] if shows else spare.pop()

        self.history = prepare_hand(&self.hand, &self.choices)
        seed_rng(&self.choices, 0)
        start_hand(&self.hand, &rules, &deal, chips, 0)
        while not self.hand.over and (rounds < len(own) if self.hand.to_discard else actions):
            if not self.hand.to_discard:
                if not is_legal(&self.hand.betting, actions[len(actions) - 1]):
                    raise ValueError("an action is not legal")
                self.add_moment(self.hand.betting.to_act, actions[len(actions) - 1], face_up)
                play_action(&self.hand, actions.pop())
                continue
            waiting, thrown = self.hand.to_discard, 0
            while waiting:
                other, waiting = lowest_bit(waiting), waiting & (waiting - 1)
                card = own[rounds] if other == seat else UNREAD
                if rounds < self.shown_count[other]:
                    card = self.shown[other][rounds]
                self.add_moment(other, card, face_up)
                thrown |= CARD[card].mask if rules.face_up and card != UNREAD else 0
                play_discard(&self.hand, other, place_of(&self.hand.views[other], card))
            rounds, face_up = rounds + 1, face_up | thrown
        waiting = self.hand.to_discard or 1U << max(self.hand.betting.to_act, 0)
        if self.hand.over or actions or rounds < len(own) or not waiting >> seat & 1:
            raise ValueError("the seat is not to decide")
        if board_size != BOARD_SIZE[self.hand.street]:
            raise ValueError("the board does not fit the street")
        for other in range(rules.seats):
            if self.shown_count[other] > (size - self.hand.views[other].card_count) * rules.face_up:
                raise ValueError("a seat shows a card that it has not thrown face up")

    def __dealloc__(self):
        free(self.moments)

    cdef void add_moment(self, int seat, int64_t done, uint64_t face_up) noexcept:
        cdef Moment* moment = &self.moments[self.moment_count]
        if seat != self.seat:
            moment.betting, moment.seat, moment.face_up = self.hand.betting, seat, face_up
            moment.board_size = BOARD_SIZE[self.hand.street]
            moment.discards = self.hand.to_discard != 0
            moment.done = moment.read_as = done
            self.moment_count += 1

    cdef int ask(self, const View* view, Mix* mix) except -1 nogil:
        self.work += 1
        if (<Strategy>self.players[view.seat].strategy).probabilities(view, mix):
            return True
        mix.count = 0
        add_choice(mix, (<Strategy>self.players[view.seat].strategy).act(view), 1)
        return False

    cdef double follow(self, View* view, const uint8_t* dealt) except -1 nogil:
        cdef const Moment* moment
        cdef double likelihood = 1, chance
        cdef int at, index
        cdef Mix mix
        show_cards(view, dealt, view.game.hole_size)
        for at in range(self.moment_count):
            moment = &self.moments[at]
            if moment.seat != view.seat or (moment.read_as == UNREAD and not moment.discards):
                continue
            view.betting, view.face_up = &moment.betting, moment.face_up & ~view.discarded
            show_board(view, self.hand.deal.board, moment.board_size)
            if moment.discards:
                self.work += 1
                index = (<Discarder>self.players[view.seat].discarder).choose(view)
                chance = moment.read_as == UNREAD or view.cards[index] == moment.read_as
                throw_card(view, index if moment.done == UNREAD else place_of(view, moment.done))
            else:
                self.ask(view, &mix)
                chance = chance_of(&mix, moment.read_as)
                if moment.part and chance:
                    chance *= pow(chance_of(&mix, moment.larger) / chance, moment.part)
            likelihood *= max(chance, self.doubt)
            if likelihood == 0:
                break
        return likelihood

    @property
    def view(self):
        return snapshot(&self.hand.views[self.seat], not self.hand.to_discard)

    def read_as(self, int seat, readings, double doubt=0):
        """Give (read_as, larger, part) for each action or card that an opponent has shown."""
        cdef int at
        seen = [
            at for at in range(self.moment_count)
            if self.moments[at].seat == seat and self.moments[at].done != UNREAD
        ]
        if not 0 <= doubt <= 1:
            raise ValueError("the doubt is out of range")
        for at, (code, larger, part) in zip(seen, readings, strict=True):
            self.moments[at].read_as = UNREAD if code is None else code
            self.moments[at].larger, self.moments[at].part = larger, min(max(part, 0), 1)
        self.doubt = doubt

    def own_chances(self):
        """The chance that the deciding seat's player takes each action, or throws each card."""
        cdef const View* view = &self.hand.views[self.seat]
        cdef Mix mix
        if not self.hand.to_discard:
            self.ask(view, &mix)
            return {mix.actions[i]: mix.chances[i] for i in range(mix.count)}
        # A built-in discarder draws evenly among the cards that it cannot tell apart.
        seed_rng(&self.choices, 0)
        thrown = set()
        for _ in range(100):
            thrown.add(view.cards[(<Discarder>self.players[self.seat].discarder).choose(view)])
        return dict.fromkeys(thrown, 1 / <double>len(thrown))
