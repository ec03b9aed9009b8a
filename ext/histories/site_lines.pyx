"""The lines of one hand, in the text that PokerStars began and GGPoker writes a dialect of.

Names may hold any words and marks, so a line is matched against the hand's list of seats. The money
is added up from the text alone, for the engine to check afterwards.
"""
from libc.string cimport memchr, memcpy

from oddslib._ext.histories.scanning cimport (
    cards_in,
    find_last,
    hundredths_in,
    is_digit,
    is_just,
    same,
    span_of,
    take,
    take_digits,
    take_until,
    text_of,
    trimmed,
)

from oddslib._ext.table.stepper import VERBS
from oddslib.errors import InputError, quoted

MAX_CHARACTERS = 100_000

cdef int FOLDS, CALLS, RAISES, BOARD
FOLDS, CALLS, RAISES, BOARD = map(VERBS.index, ("fold", "call", "raise", "board"))


cdef enum Part:
    HEADING, SEATS, PLAY, TOTALS, RESULTS


cdef bint has_digit(Span span) noexcept:
    while span.start < span.end and not is_digit(span.start[0]):
        span.start += 1
    return span.start < span.end


cdef class SiteLines:
    cdef void read(self, str text, int first_line) except *:
        if len(text) > MAX_CHARACTERS:
            raise InputError(f"the hand is over the limit of {MAX_CHARACTERS:,} characters.")
        self.data = text.encode("utf-8", "replace")
        cdef const char* start = self.data
        cdef const char* mark
        cdef Span line, unread = span_of(start, start + len(self.data))
        cdef Part part = HEADING
        cdef int64_t number
        self.button = self.small = self.big = self.fees = self.cap = -1
        self.runs, self.line_number, self.unread, self.shown = 1, first_line - 1, [], []
        try:
            while unread.start < unread.end:
                line = trimmed(take_until(&unread, c"\n"))
                take(&unread, "\n")
                self.line_number += 1
                if line.start == line.end:
                    continue
                if part <= SEATS and self.read_seat(line):
                    part = SEATS
                elif part == HEADING:
                    mark, number = find_last(line, " Seat #"), 0
                    if mark:
                        line = span_of(mark + 7, line.end)
                        if take_digits(&line, &number, 2):
                            self.button = number
                elif part == RESULTS:
                    self.read_result(line)
                elif part == TOTALS:
                    self.read_totals(line)
                    part = RESULTS
                else:
                    part = TOTALS if is_just(line, "*** SUMMARY ***") else PLAY
                    # Chat, which ends with a quote, may look like anything.
                    if part == PLAY and (line.end - 1)[0] != c'"' and not self.read_line(line):
                        if has_digit(line):
                            self.unread.append((self.line_number, text_of(line)))
        except InputError as error:
            raise InputError(f"line {self.line_number} {quoted(text_of(line))}: {error}") from None
        if part != RESULTS:
            lacks = "lists no seats" if part == HEADING else "stops before the hand's summary"
            raise InputError(f"the text {lacks}. Export the hand again.")

    cdef int64_t whole_blind(self, int at) noexcept:
        """The blind that a player first posted, or 0 if there is none or it may have been short."""
        if at < 0 or self.players[at].ante + self.players[at].posted >= self.players[at].stack:
            return 0
        return self.players[at].posted

    cdef int64_t big_blind(self) noexcept:
        """By the posts if they show it. A heading gives fixed limit's bets or its blinds."""
        cdef int64_t small = self.whole_blind(self.small)
        if self.whole_blind(self.big):
            return self.whole_blind(self.big)
        if self.is_fixed_limit:
            return self.big_stake if small == self.small_stake else self.small_stake
        if small and self.small_stake and (small != self.small_stake or small > self.big_stake):
            return 2 * small
        return self.big_stake

    cdef int64_t amount(self, Span span) except -1:
        cdef int64_t found = hundredths_in(span)
        self.has_fraction |= found % 100 != 0
        self.largest = max(self.largest, found)
        return found

    cdef int player_named(self, Span name) noexcept:
        cdef int at
        for at in range(self.listed):
            if same(self.players[at].name, name):
                return at
        return -1

    cdef int seated(self, Span name) except -1:
        cdef int at = self.player_named(trimmed(name))
        if at < 0:
            raise InputError(f"{quoted(text_of(name))} has no seat.")
        return at

    cdef bint read_seat(self, Span line) except -1:
        """Seat 3: name ($5 in chips, $1 bounty) is sitting out"""
        cdef int64_t number = 0
        if not (take(&line, "Seat ") and take_digits(&line, &number, 2) and take(&line, ": ")):
            return False
        cdef const char* chips = find_last(line, " in chips")
        chips = chips if chips else find_last(line, " in Chips")
        cdef const char* bracket = find_last(span_of(line.start, chips), " (") if chips else NULL
        if not bracket:
            return False
        cdef Span name = trimmed(span_of(line.start, bracket))
        if self.listed == MAX_LISTED:
            raise InputError("There are too many seats.")
        if self.player_named(name) >= 0:
            raise InputError("Two seats have this name.")
        # The button's own seat may be empty.
        cdef int at = self.listed, place = number + 100 * (number <= self.button)
        while at and place < self.players[at - 1].place:
            self.players[at] = self.players[at - 1]
            at -= 1
        self.players[at].name, self.players[at].number, self.players[at].place = name, number, place
        self.players[at].stack = self.amount(span_of(bracket + 2, chips))
        self.listed += 1
        return True

    cdef bint read_line(self, Span line) except -1:
        """Read a line of the play, and say whether it was understood."""
        cdef Span rest = line, sum_text
        cdef const char* mark = find_last(line, ": ")
        cdef int at = self.player_named(span_of(line.start, mark)) if mark else -1
        if at >= 0 and self.read_action(at, span_of(mark + 2, line.end), line):
            return True
        if take(&rest, "Dealt to "):
            if self.player_named(rest) >= 0:
                return True
            mark = find_last(rest, " [")
            at = self.player_named(span_of(rest.start, mark)) if mark else -1
            if at >= 0:
                self.reveal(at, span_of(mark + 2, line.end))
                self.players[at].dealt_face_up = True
                return True
        elif take(&rest, "Uncalled bet ("):
            sum_text = take_until(&rest, c")")
            if take(&rest, ") returned to "):
                self.players[self.seated(rest)].put_in -= self.amount(sum_text)
                self.returns_stated = True
                return True
        mark = find_last(line, " shows [")
        at = self.player_named(span_of(line.start, mark)) if mark else -1
        if at >= 0:
            self.reveal(at, span_of(mark + 8, line.end))
            return True
        mark = find_last(line, " collected ")
        if mark:
            rest = span_of(mark + 11, line.end)
            sum_text = take_until(&rest, c" ")
            if take(&rest, " from ") and find_last(rest, "pot") and not find_last(rest, ": "):
                at = self.seated(span_of(line.start, mark))
                self.players[at].collected += self.amount(sum_text)
                return True
        rest = line
        return take(&rest, "*** ") and self.read_street(rest, line)

    cdef bint read_action(self, int at, Span rest, Span line) except -1:
        cdef Player* player = &self.players[at]
        cdef bint calls = False
        cdef const char* mark
        if is_just(rest, "checks"):
            self.add_step(CALLS, at, 0, line)
            return True
        if is_just(rest, "folds") or take(&rest, "folds ["):
            if (rest.start - 1)[0] == c"[":
                self.reveal(at, rest)
            self.add_step(FOLDS, at, 0, line)
            return True
        if take(&rest, "mucks "):
            player.mucked = True
            if take(&rest, "["):
                self.reveal(at, rest)
            return True
        if take(&rest, "shows ["):
            self.reveal(at, rest)
            return True
        if take(&rest, "raises "):
            mark = find_last(rest, "to ")
            if not mark:
                raise InputError("A raise says what it is to, as in 'raises $2 to $3'.")
            rest.start = mark + 3
        elif take(&rest, "calls "):
            calls = True
        elif not take(&rest, "bets "):
            return self.read_post(at, rest)
        cdef int64_t amount = self.amount(take_until(&rest, c" "))
        cdef int64_t added = amount if calls else amount - player.bet
        player.bet += added
        player.put_in += added
        if take(&rest, " and has reached "):
            self.cap = player.put_in
        self.add_step(CALLS if calls else RAISES, at, amount, line)
        return True

    cdef bint read_post(self, int at, Span rest) except -1:
        cdef Player* player = &self.players[at]
        cdef int64_t amount, live = 0
        if not take(&rest, "posts ") and not find_last(rest, "straddle "):
            return False
        if take(&rest, "the ante ") or take(&rest, "ante "):
            amount = self.amount(take_until(&rest, c" "))
            player.ante += amount
            player.put_in += amount
            return True
        if take(&rest, "big blind "):
            # A small blind who also owes a big one makes it up to that.
            amount = live = self.amount(take_until(&rest, c" ")) - player.blind
            if self.big < 0:
                self.big, player.posted = at, amount + player.blind
        elif take(&rest, "small blind "):
            amount = self.amount(take_until(&rest, c" "))
            # One that is posted after the table's own blinds is a missed one, and is dead.
            if self.small < 0 and (self.big < 0 or at < self.big or self.listed == 2):
                self.small, live, player.posted = at, amount, amount
        elif take(&rest, "small & big blinds "):
            amount = self.amount(take_until(&rest, c" "))
            live = min(amount, self.big_blind())
        elif take(&rest, "missed blind "):
            amount = self.amount(take_until(&rest, c" "))
        elif take(&rest, "straddle "):
            # This is the player's total, whatever they have posted already.
            amount = live = self.amount(take_until(&rest, c" ")) - player.blind
            self.straddled = True
        else:
            return False
        player.blind += live
        player.bet = player.blind
        player.dead_blind += amount - live
        player.put_in += amount
        return True

    cdef bint read_street(self, Span rest, Span line) except -1:
        cdef uint8_t[5] cards
        cdef int at, run = 1 if take(&rest, "SECOND ") else 2 if take(&rest, "THIRD ") else 0
        take(&rest, "FIRST ")
        cdef int before = (
            0 if take(&rest, "FLOP ***")
            else 3 if take(&rest, "TURN ***")
            else 4 if take(&rest, "RIVER ***")
            else -1
        )
        if before < 0:
            return False
        if run == self.runs and before <= self.board_sizes[0]:
            # A later run shares the first one's cards up to the street at which it starts.
            memcpy(self.boards[run], self.boards[0], before)
            self.board_sizes[run], self.runs = before, run + 1
        if run >= self.runs or self.board_sizes[run] != before:
            raise InputError("The streets are out of order.")
        cdef const char* mark = find_last(rest, "[")
        rest.start = mark + 1 if mark else rest.end
        cdef int count = cards_in(take_until(&rest, c"]"), cards, 5), new = 1 if before else 3
        if count != new and count != before + new:
            raise InputError("The flop has three cards, and the turn and the river one each.")
        memcpy(self.boards[run] + before, cards + count - new, new)
        self.board_sizes[run] += new
        for at in range(self.listed):
            self.players[at].bet = 0
        if not run:
            self.add_step(BOARD, -1, new, line)
        return True

    cdef void add_step(self, int verb, int player, int64_t amount, Span line) except *:
        if self.step_count == MAX_STEPS:
            raise InputError(f"A hand is limited to {MAX_STEPS} actions.")
        cdef Step* step = &self.steps[self.step_count]
        step.verb, step.player, step.amount = verb, player, amount
        step.line_number, step.line = self.line_number, line
        self.step_count += 1
        if player >= 0:
            self.players[player].acted = True

    cdef void reveal(self, int at, Span rest) except *:
        """`rest` starts after the bracket."""
        cdef Player* player = &self.players[at]
        cdef uint8_t[2] cards
        cdef int i
        for i in range(cards_in(take_until(&rest, c"]"), cards, 2)):
            if i and cards[0] == cards[1]:
                raise InputError("It has a card twice.")
            if not memchr(player.cards, cards[i], player.card_count):
                if player.card_count == 2:
                    raise InputError(f"{quoted(text_of(player.name))} was seen with other cards.")
                player.cards[player.card_count] = cards[i]
                player.card_count += 1

    cdef void read_totals(self, Span rest) except *:
        """Total pot $9 Main pot $5. Side pot-1 $3. | Rake $0.75 | Jackpot $0.25"""
        if not (take(&rest, "Total pot ") or take(&rest, "Total pot: ")):
            raise InputError("A summary starts with the total pot.")
        cdef Span part, pots = trimmed(take_until(&rest, c"|"))
        cdef const char* mark
        self.total_pot = self.amount(take_until(&pots, c" "))
        while self.pot_count < MAX_POTS and (take(&pots, " Main pot") or take(&pots, " Side pot")):
            take_until(&pots, c" ")
            take(&pots, " ")
            part = take_until(&pots, c" ")
            part.end -= part.start < part.end and (part.end - 1)[0] == c"."
            self.pots[self.pot_count] = self.amount(part)
            self.pot_count += 1
        while take(&rest, "|"):
            part = trimmed(take_until(&rest, c"|"))
            mark = find_last(part, " ")
            part.start = mark + 1 if mark else part.start
            self.fees = max(self.fees, 0) + self.amount(part)

    cdef void read_result(self, Span rest) except *:
        """Seat 3: name (button) mucked [As Kd]"""
        cdef int64_t number = 0
        cdef int at
        if take(&rest, "*** "):
            raise InputError("The summary runs into a hand that has lost its first line.")
        if not (take(&rest, "Seat ") and take_digits(&rest, &number, 2) and take(&rest, ": ")):
            return
        if not memchr(rest.start, c"[", rest.end - rest.start):
            return
        cdef Span name
        cdef const char* mark
        for at in range(self.listed):
            name = self.players[at].name
            if self.players[at].number != number or name.end - name.start > rest.end - rest.start:
                continue
            if same(name, span_of(rest.start, rest.start + (name.end - name.start))):
                rest.start += name.end - name.start
                mark = find_last(rest, "showed [")
                mark = mark if mark else find_last(rest, "mucked [")
                if mark:
                    self.reveal(at, span_of(mark + 8, rest.end))
                    self.shown.append((text_of(name), text_of(rest)))
                elif (rest.end - 1)[0] == c"]" and find_last(rest, " ["):
                    # Converters end the line with any cards that were shown.
                    self.reveal(at, span_of(find_last(rest, " [") + 2, rest.end))
                return
