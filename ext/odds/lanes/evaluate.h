/* Seven-card evaluation with no tables and no branches. */

typedef struct { vec bit, suit; } card; /* bit is 1 << rank */

/* Rank masks: those held at least once, twice and so on, and those in the flush suit. */
typedef struct { vec one, two, three, four, flush, flush_size, flush_suit; } holding;

typedef struct { vec major, minor; } key; /* compare major, then minor */

INLINE card unpack(vec number) { return (card){bit_of(number >> 2), number & 3}; }

INLINE holding with_card(holding h, card c) {
    vec suited = equal(c.suit, h.flush_suit);
    h.four |= h.three & c.bit;
    h.three |= h.two & c.bit;
    h.two |= h.one & c.bit;
    h.one |= c.bit;
    h.flush |= c.bit & suited;
    h.flush_size -= suited;
    return h;
}

/* Only a suit with three cards on the board can make a flush. Such a suit has the majority in
 * each of its two bits, so a vote finds it; with no such suit the winner does no harm. */
INLINE holding board_of(const card board[5]) {
    vec a = board[0].suit, b = board[1].suit, c = board[2].suit;
    vec d = board[3].suit, e = board[4].suit;
    vec all = a & b & c, most = (a & b) | (c & (a | b)), some = a | b | c;
    holding h = {.flush_suit = all | (most & (d | e)) | (some & d & e)};
    for (int i = 0; i < 5; i++) h = with_card(h, board[i]);
    return h;
}

INLINE vec drop_lowest(vec x) { return x & (x - 1); }
INLINE vec drop_lowest_if_several(vec x) {
    vec rest = drop_lowest(x);
    return rest | (x & is_zero(rest));
}

INLINE key evaluate(holding h) {
    vec has_flush = greater(h.flush_size, splat(4));

    /* Overlapping straights leave adjacent bits, so the top one has no neighbour above. */
    vec ranks = pick(has_flush, h.flush, h.one), run = (ranks << 1) | (ranks >> 12);
    vec pairs_of_run = run & (run >> 1);
    run = pairs_of_run & (pairs_of_run >> 2) & (run >> 4);
    vec straight = run & ~(run >> 1), no_straight = is_zero(run);

    /* High card, one pair, two pair and trips all keep their singles less the lowest two. */
    vec upper = drop_lowest(h.two), one_group = is_zero(upper);
    vec no_third_pair = is_zero(drop_lowest(upper));
    vec made = pick(no_third_pair, h.two, upper);
    vec kickers = drop_lowest(h.one ^ made);
    kickers &= kickers + no_third_pair;
    key k = {made | (~one_group & (1 << 13)), kickers};

    vec no_trips = is_zero(h.three), set = drop_lowest_if_several(h.three);
    k.major = pick(no_trips, k.major, set | pick(one_group, splat(2 << 13), splat(5 << 13)));
    k.minor = pick(no_trips | one_group, k.minor, drop_lowest_if_several(h.two ^ set));

    vec no_quads = is_zero(h.four);
    k.major = pick(no_quads, k.major, h.four | (6 << 13));
    k.minor = pick(no_quads, k.minor,
                   drop_lowest_if_several(drop_lowest_if_several(h.one ^ h.four)));

    /* Seven cards with a straight or a flush hold no full house and no quads. */
    vec flush = h.flush & (h.flush + greater(h.flush_size, splat(5)));
    flush &= flush + greater(h.flush_size, splat(6));
    k.major = pick(has_flush, splat(4 << 13), k.major);
    k.minor = pick(has_flush, flush, k.minor);
    k.major = pick(no_straight, k.major, straight | (3 << 13) | (has_flush & (4 << 13)));
    k.minor &= no_straight;
    return k;
}
