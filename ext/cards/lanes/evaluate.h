/* Seven-card evaluation with no tables, and no branch but for four of a kind. */

typedef struct { vec bit, suit; } card; /* bit is 1 << rank */

/* Rank masks: held an odd number of times, twice or more, four times, and in the flush suit. */
typedef struct { vec odd, two, four, flush, flush_size, flush_suit; } holding;

/* Compare major, then minor. The top three bits of major hold one of these. */
typedef struct { vec major, minor; } key;
enum {
    TWO_PAIR = 1 << 13, TRIPS = 2 << 13, STRAIGHT = 3 << 13, FLUSH = 4 << 13,
    FULL_HOUSE = 5 << 13, QUADS = 6 << 13 /* A straight flush is STRAIGHT | FLUSH. */
};

INLINE card unpack(vec number) { return (card){bit_of(number >> 2), number & 3}; }

INLINE holding with_card(holding h, card c) {
    vec suited = equal(c.suit, h.flush_suit), paired = h.odd & c.bit;
    h.four |= h.two & paired;
    h.two |= paired;
    h.odd ^= c.bit;
    h.flush |= c.bit & suited;
    h.flush_size -= suited;
    return h;
}

/* Only a suit with three cards on the board can make a flush. Such a suit has the majority in
 * each of its two bits, so a vote finds it; with no such suit the winner does no harm. */
INLINE vec likeliest_suit(const card board[5]) {
    vec a = board[0].suit, b = board[1].suit, c = board[2].suit;
    vec d = board[3].suit, e = board[4].suit;
    vec all = a & b & c, most = (a & b) | (c & (a | b)), some = a | b | c;
    return all | (most & (d | e)) | (some & d & e);
}

INLINE holding board_of(const card board[5]) {
    holding h = {.flush_suit = likeliest_suit(board)};
    for (int i = 0; i < 5; i++) h = with_card(h, board[i]);
    return h;
}

INLINE vec drop_lowest(vec x) { return x & (x - 1); }
INLINE vec drop_lowest_if(vec mask, vec x) { return x & (x + mask); }
INLINE vec drop_lowest_unless(vec mask, vec x) { return x & (x - 1 - mask); }
INLINE vec drop_lowest_if_several(vec x) { return drop_lowest_unless(is_zero(drop_lowest(x)), x); }

INLINE key evaluate(holding h) {
    const vec ranks = h.odd | h.two, three = h.odd & h.two;

    /* High card, one pair, two pair and trips all keep their singles less the lowest two. That
     * leaves a full house with none. */
    vec upper = drop_lowest(h.two), one_group = is_zero(upper);
    vec no_third_pair = is_zero(drop_lowest(upper));
    vec made = drop_lowest_unless(no_third_pair, h.two);
    vec kickers = drop_lowest_if(no_third_pair, drop_lowest(ranks ^ made));
    key k = {made | (~one_group & TWO_PAIR), kickers};

    vec no_trips = is_zero(three), set = drop_lowest_if_several(three);
    k.major = vmax(k.major, ~no_trips & (set | (FULL_HOUSE ^ (one_group & (FULL_HOUSE ^ TRIPS)))));
    k.minor |= ~no_trips & drop_lowest_unless(no_third_pair, h.two ^ set);

    vec has_quads = greater(h.four, splat(0));
    if (__builtin_expect(any(has_quads), 0)) {
        vec kicker = drop_lowest_if_several(drop_lowest_if_several(ranks ^ h.four));
        k.major = pick(has_quads, h.four | QUADS, k.major);
        k.minor = pick(has_quads, kicker, k.minor);
    }

    /* Overlapping straights leave adjacent bits, so the top one has no neighbour above. */
    vec has_flush = greater(h.flush_size, splat(4));
    vec run = pick(has_flush, h.flush, ranks);
    run = (run + run) | (run >> 12);
    vec pairs_of_run = run & (run >> 1);
    run = pairs_of_run & (pairs_of_run >> 2) & (run >> 4);
    vec straight = run & ~(run >> 1), no_straight = is_zero(run);

    /* Seven cards with a straight or a flush hold no full house and no quads. */
    vec flush = drop_lowest_if(greater(h.flush_size, splat(5)), h.flush);
    flush = drop_lowest_if(greater(h.flush_size, splat(6)), flush);
    k.major = vmax(k.major, has_flush & (flush | FLUSH));
    k.major = vmax(k.major, ~no_straight & (straight | STRAIGHT | (has_flush & FLUSH)));
    k.minor &= no_straight & ~has_flush;
    return k;
}

/* Mark the seats that hold the best key, given its major half, and return their number. */
INLINE vec find_winners(const key *keys, vec major, int seats, vec *wins) {
    vec minor = {0}, ways = {0};
    for (int s = 0; s < seats; s++) {
        wins[s] = (keys[s].minor + 1) & equal(keys[s].major, major);
        minor = vmax(minor, wins[s]);
    }
    for (int s = 0; s < seats; s++) {
        wins[s] = equal(wins[s], minor);
        ways -= wins[s];
    }
    return ways;
}
