"""The games that the engine deals, as data."""

STREETS = ("preflop", "flop", "turn", "river")
BOARD_SIZE[:] = [0, 3, 4, 5]
# By name: the cards dealt to a seat, the cards held on each street, and the most seats.
GAMES = {"holdem": (2, (2, 2, 2, 2), 10), "shrinkage": (5, (4, 3, 2, 2), 8)}

cdef list NAMES = list(GAMES)
cdef Game[2] TABLE
for number, (dealt, held, seats) in enumerate(GAMES.values()):
    TABLE[number] = dict(
        hole_size=dealt, held=held, most_seats=seats, has_discards=held[RIVER] < dealt
    )
del number, dealt, held, seats


cdef const Game* read_game(object name) except NULL:
    return &TABLE[<int>NAMES.index(name)]


cdef str game_name(const Game* game):
    return NAMES[game - &TABLE[0]]
