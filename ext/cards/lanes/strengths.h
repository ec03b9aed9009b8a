/* The strengths of a block of rows of seven cards. */

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "The cards of a row are read two at a time, the first in the low byte."
#endif

typedef uint8_t bytes __attribute__((vector_size(2 * WIDTH)));

INLINE vec same_bytes(vec a, vec b) { return (vec)((bytes)a == (bytes)b); }

/* Each lane of the four vectors has two cards, one in each byte. The last has its card twice. */
INLINE vec has_bad_card(const vec pairs[4]) {
    vec bad = {0};
    for (int i = 0; i < 4; i++) bad |= (vec)((bytes)pairs[i] > 51);
    for (int i = 0; i < 3; i++) {
        vec swapped = (pairs[i] << 8) | (pairs[i] >> 8);
        for (int j = i + 1; j < 4; j++) bad |= same_bytes(pairs[i], pairs[j]);
        for (int j = i; j < 3; j++) bad |= same_bytes(swapped, pairs[j]);
    }
    return bad;
}

/* Close the gaps that the one or two ranks of a made hand leave among its kickers. */
INLINE vec without_gaps(vec kickers, vec made) {
    kickers -= (kickers & ~(drop_lowest(made) - 1)) >> 1;
    return kickers - ((kickers & (made | ~(made - 1))) >> 1);
}

static int strengths(const uint8_t *cards, const lanes_numbering *numbering, uint16_t *out) {
    uint16_t rows[LANES_ROWS][4], columns[4][LANES_ROWS], major[LANES_ROWS], minor[LANES_ROWS];
#pragma GCC unroll 8
    for (int row = 0; row < LANES_ROWS; row++) memcpy(rows[row], cards + 7 * row, 8);
    for (int row = 0; row < LANES_ROWS; row++)
        for (int i = 0; i < 4; i++) columns[i][row] = rows[row][i];

    for (int at = 0; at < LANES_ROWS; at += WIDTH) {
        vec pairs[4];
        card hand[7];
        for (int i = 0; i < 4; i++) pairs[i] = load(&columns[i][at]);
        pairs[3] = (pairs[3] & 255) | (pairs[3] << 8);
        if (any(~is_zero(has_bad_card(pairs)))) return 0;
        for (int i = 0; i < 7; i++)
            hand[i] = unpack(i % 2 ? pairs[i / 2] >> 8 : pairs[i / 2] & 255);
        key k = evaluate(with_card(with_card(board_of(hand), hand[5]), hand[6]));
        store(&major[at], k.major);
        store(&minor[at], without_gaps(k.minor, k.major & 0x1FFF));
    }
    const uint16_t *by_major = numbering->by_major, *by_minor = numbering->by_minor;
#pragma GCC unroll 8
    for (int row = 0; row < LANES_ROWS; row++)
        out[row] = by_major[major[row]] + by_minor[minor[row]];
    return 1;
}
