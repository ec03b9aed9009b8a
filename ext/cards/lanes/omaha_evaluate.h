/* The best hand of exactly two hole cards and three of the board, with no tables.
 *
 * Rank masks run downwards here, with the ace in bit 0, because the lowest bit of a mask is cheap
 * to find. The result is turned round into a key of evaluate.h.
 */

/* Rank masks: held at least once, twice and three times, and in the board's flush suit. */
typedef struct { vec one, two, three, suited; } rank_sets;

typedef struct {
    rank_sets ranks;
    vec flush_suit;  /* the suit with three cards or more, or a number that is no suit */
    vec flush;       /* its best three ranks */
    vec straights;   /* the straights that three of its ranks are in */
    vec low;
} omaha_board;

INLINE card unpack_downwards(vec number) { return unpack(51 - number); }

INLINE vec best_of(vec x) { return x & -x; }
INLINE vec is_set(vec x) { return ~is_zero(x); }
INLINE vec or_else(vec x, vec fallback) { return x | (is_zero(x) & fallback); }
INLINE vec without_lowest(vec x, int count) {
    for (int i = 0; i < count; i++) x = drop_lowest(x);
    return x;
}
INLINE vec lowest_few(vec x, int count) { return x ^ without_lowest(x, count); }

INLINE vec upwards(vec x) {
    x = pick(splat(0x5555), x >> 1, x << 1);
    x = pick(splat(0x3333), x >> 2, x << 2);
    x = pick(splat(0x0F0F), x >> 4, x << 4);
    return (x << 8 | x >> 8) >> 3;
}

/* Bit n stands for the straight from rank n down, and is set if that many of its ranks are held. */
INLINE vec straights_with(vec ranks, int count) {
    const vec x = ranks | ranks << 13, fifth = x >> 4;
    const vec both = x & x >> 1, either = x | x >> 1;
    const vec two_of_four = both | both >> 2 | (either & either >> 2);
    if (count == 2) return two_of_four | (fifth & (either | either >> 2));
    if (count == 3)
        return ((both & either >> 2) | (either & both >> 2) | (fifth & two_of_four)) & 0x3FF;
    return both & both >> 2 & fifth;
}

INLINE rank_sets with_rank(rank_sets sets, card c, vec flush_suit) {
    sets.three |= sets.two & c.bit;
    sets.two |= sets.one & c.bit;
    sets.one |= c.bit;
    sets.suited |= c.bit & equal(c.suit, flush_suit);
    return sets;
}

/* The ranks that count for a low, from the ace in bit 0 up. */
INLINE vec low_ranks(vec ranks, int qualifying) {
    const vec up = upwards(ranks);
    return (up << 1 | up >> 12) & splat(qualifying);
}

/* A card that is not dealt yet has no bit. */
INLINE omaha_board omaha_board_of(const card cards[5], int qualifying) {
    omaha_board board = {.flush_suit = likeliest_suit(cards)};
    for (int i = 0; i < 5; i++) board.ranks = with_rank(board.ranks, cards[i], board.flush_suit);
    board.flush_suit |= is_zero(without_lowest(board.ranks.suited, 2));
    board.flush = lowest_few(board.ranks.suited, 3);
    board.straights = straights_with(board.ranks.one, 3);
    if (qualifying) board.low = low_ranks(board.ranks.one, qualifying);
    return board;
}

/* Quads, or else the trips of a full house, or else trips, or else the top pair. */
INLINE key paired_hand(rank_sets hand, rank_sets board, vec *category) {
    const vec matched = hand.one & board.one, several = is_set(drop_lowest(matched));
    const vec paired_board = is_set(board.two);
    const vec quads = (hand.two & board.two) | (hand.one & board.three);
    const vec sets = hand.two & board.one, trips = hand.one & board.two;
    const vec threes = sets | trips | board.three, no_threes = is_zero(threes);
    const vec full = (sets & paired_board) | (trips & several) | (board.three & is_set(hand.two));
    /* A pocket pair uses both hole cards, so only a pair on the board can join it. */
    const vec pairs = matched | board.two | (hand.two & (paired_board | ~several));
    const vec first = best_of(or_else(or_else(quads, full), threes | (no_threes & pairs)));

    const vec after_none = hand.two | (no_threes & matched);
    const vec after_one = matched | (no_threes & board.two);
    const vec partners = pick(is_zero(first & hand.two),
                              pick(is_zero(first & hand.one), after_none, after_one), board.two);
    const vec no_quads = is_zero(quads), second = best_of(partners & ~first & no_quads);
    const vec made = first | second, is_full = is_set(full) & no_quads;

    /* Kickers make up two cards from the hand and three from the board. */
    const vec held = made & hand.one, shown = made & board.one, shown_twice = made & board.two;
    const vec own = hand.one & ~made, shared = board.one & ~made;
    vec own_left = drop_lowest_if(is_zero(drop_lowest(held) | (made & hand.two)), own);
    own_left = drop_lowest_if(is_zero(held), own_left);
    const vec three_shown = (made & board.three) | (shown_twice & is_set(drop_lowest(shown)));
    vec shared_left = drop_lowest_if(is_zero(three_shown), shared);
    shared_left = drop_lowest_if(is_zero(drop_lowest(shown) | shown_twice), shared_left);
    shared_left = drop_lowest_if(is_zero(shown), shared_left);

    *category = pick(is_full, splat(FULL_HOUSE), splat(TRIPS));
    *category = pick(no_threes, is_set(second) & TWO_PAIR, *category);
    *category = pick(no_quads, *category, splat(QUADS));
    return (key){first | (second & no_threes),
                 pick(is_full, second, (own ^ own_left) | (shared ^ shared_left))};
}

INLINE key omaha_high(rank_sets hand, const omaha_board *board) {
    vec category;
    key k = paired_hand(hand, board->ranks, &category);
    const vec weak = (vec)(category < FULL_HOUSE);
    const vec straight = weak & board->straights & straights_with(hand.one, 2) &
                         straights_with(hand.one | board->ranks.one, 5);
    const vec has_straight = is_set(straight), two_suited = is_set(drop_lowest(hand.suited));
    const vec has_flush = weak & two_suited;
    k.major = pick(has_straight, best_of(straight) << 3, k.major);
    k.major = pick(has_flush, board->flush | lowest_few(hand.suited, 2), k.major);
    category = pick(has_flush, splat(FLUSH), pick(has_straight, splat(STRAIGHT), category));
    k.minor &= ~(has_straight | has_flush);

    vec run = two_suited & straights_with(hand.suited | board->ranks.suited, 5);
    if (__builtin_expect(any(is_set(run)), 0)) {
        run &= straights_with(hand.suited, 2) & straights_with(board->ranks.suited, 3);
        k.major = pick(is_zero(run), k.major, best_of(run) << 3);
        k.minor &= is_zero(run);
        category |= is_set(run) & (STRAIGHT | FLUSH);
    }
    return (key){upwards(k.major) | category, upwards(k.minor)};
}

/* The complement of the low's ranks, so that the higher wins, or 0 with no low. Any five ranks
 * will do if at most two are in the hand alone and at most three on the board alone. */
INLINE vec omaha_low(rank_sets hand, const omaha_board *board, int qualifying) {
    const vec own = low_ranks(hand.one, qualifying), shared = board->low;
    const vec usable = (own & shared) | lowest_few(own & ~shared, 2) | lowest_few(shared & ~own, 3);
    const vec from_fifth = without_lowest(usable, 4);
    return is_set(from_fifth) & (usable ^ drop_lowest(from_fifth) ^ 0x1FFF);
}
