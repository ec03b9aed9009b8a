"""The moves of a replayed hand, and its line of play."""

from libc.stdlib cimport free

from oddslib._ext.engine.games cimport BOARD_SIZE
from oddslib._ext.engine.strategy cimport grown

cdef tuple WORDS = ("fold", "check", "call", "bet ", "raise ", "flop ", "turn ", "river ")


cdef class Moves:
    def __dealloc__(self):
        free(self.moves)

    cdef int add(self, Move move) except -1:
        if not self.count % 16:
            self.moves = <Move*>grown(self.moves, (self.count + 16) * sizeof(Move))
        self.moves[self.count] = move
        self.count += 1
        return 0

    def line(self, tuple positions not None, str board not None, amount_text):
        """The play in words. Only its amounts are left to `amount_text`."""
        cdef list steps = []
        cdef Move move
        for move in self.moves[: self.count]:
            if move.word >= FLOP_WORD:
                cards = board[2 * BOARD_SIZE[move.street - 1] : 2 * BOARD_SIZE[move.street]]
                steps.append(WORDS[move.word] + cards)
            else:
                amount = amount_text(move.action) if move.word >= BET_WORD else ""
                steps.append(f"{positions[move.seat]} {WORDS[move.word]}{amount}")
        return ", ".join(steps)
