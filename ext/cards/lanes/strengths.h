/* The strengths of a block of rows of seven cards. */

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "The cards of a row are read two at a time, the first in the low byte."
#endif

typedef uint8_t bytes __attribute__((vector_size(2 * WIDTH)));

INLINE vec same_bytes(vec a, vec b) { return (vec)((bytes)a == (bytes)b); }

typedef uint64_t fours __attribute__((vector_size(2 * WIDTH)));

INLINE void exchange(vec *a, vec *b, int shift, uint64_t low_part) {
    fours difference = (((fours)*a >> shift) ^ (fours)*b) & low_part;
    *a ^= (vec)(difference << shift);
    *b ^= (vec)difference;
}

/* Transpose each square of four lanes by four vectors. */
INLINE void transpose(vec v[4]) {
    for (int i = 0; i < 2; i++) exchange(&v[i], &v[i + 2], 32, 0xFFFFFFFF);
    for (int i = 0; i < 4; i += 2) exchange(&v[i], &v[i + 1], 16, 0x0000FFFF0000FFFF);
}

/* Each lane of the four vectors has two cards, one in each byte. The last has its card twice. */
INLINE vec has_bad_card(const vec pairs[4]) {
    vec bad = {0};
    for (int i = 0; i < 4; i++) bad |= (vec)((bytes)pairs[i] + (128 - 52)) | pairs[i];
    bad &= 0x8080;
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
    uint16_t rows[LANES_ROWS / WIDTH][4][WIDTH], major[LANES_ROWS], minor[LANES_ROWS];
    /* Rows are placed so that transposing brings them into the lanes in order. */
    for (int batch = 0; batch < LANES_ROWS / WIDTH; batch++)
#pragma GCC unroll 32
        for (int row = 0; row < WIDTH; row++)
            memcpy(&rows[batch][row % 4][row / 4 * 4], cards + 7 * (batch * WIDTH + row), 8);

    for (int at = 0; at < LANES_ROWS; at += WIDTH) {
        vec pairs[4];
        card hand[7];
        for (int i = 0; i < 4; i++) pairs[i] = load(rows[at / WIDTH][i]);
        transpose(pairs);
        pairs[3] = (pairs[3] & 255) | (pairs[3] << 8);
        if (any(~is_zero(has_bad_card(pairs)))) return 0;
        for (int i = 0; i < 7; i++)
            hand[i] = unpack(i % 2 ? pairs[i / 2] >> 8 : pairs[i / 2] & 255);
        key k = evaluate(with_card(with_card(board_of(hand), hand[5]), hand[6]));
        store(&major[at], k.major);
        store(&minor[at], without_gaps(k.minor, k.major & 0x1FFF));
    }
    const uint16_t *by_major = numbering->by_major, *by_minor = numbering->by_minor;
#pragma GCC unroll 16
    for (int row = 0; row < LANES_ROWS; row++)
        out[row] = by_major[major[row]] + by_minor[minor[row]];
    return 1;
}
