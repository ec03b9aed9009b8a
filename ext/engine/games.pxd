# The games that the engine deals, as data.


cdef enum:
    RIVER = 3


cdef struct Game:
    int hole_size  # the cards dealt to each seat
    int held[RIVER + 1]  # the cards that a seat bets with on each street; it discards the rest
    int most_seats
    bint has_discards


cdef int BOARD_SIZE[RIVER + 1]

# Raises ValueError for a name that is not in GAMES.
cdef const Game* read_game(object name) except NULL
cdef str game_name(const Game* game)
