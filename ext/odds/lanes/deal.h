/* Dealing distinct cards in every lane, with no rejection and no deck in memory. */

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "A seed would deal other cards on a big-endian processor."
#endif

typedef struct { wide s[4]; } streams;

INLINE wide rotate_left(wide x, int k) { return (x << k) | (x >> (32 - k)); }

/* xoshiro128++, by Blackman and Vigna. */
INLINE vec random_bits(streams *r) {
    wide *s = r->s, out = rotate_left(s[0] + s[3], 7) + s[0], t = s[1] << 9;
    s[2] ^= s[0];
    s[3] ^= s[1];
    s[1] ^= s[2];
    s[0] ^= s[3];
    s[2] ^= t;
    s[3] = rotate_left(s[3], 11);
    return (vec)out;
}

/* Multiply a 32-bit fraction by n: return the whole part and keep the rest. */
INLINE vec next_digit(vec *high, vec *low, vec n) {
    vec product = *high * n, sum = product + mulhi(*low, n);
    vec digit = mulhi(*high, n) - (vec)(sum < product);
    *high = sum;
    *low *= n;
    return digit;
}

/* Put a card into an ascending list of `size` cards. */
INLINE void insert_sorted(vec *sorted, int size, vec number) {
    for (int i = 0; i < size; i++) {
        vec larger = vmax(sorted[i], number);
        sorted[i] ^= number ^ larger;
        number = larger;
    }
    sorted[size] = number;
}

/* Decode a Lehmer code into distinct cards, then step over the taken ones (ascending).
 * Two cards share 32 random bits, so each pair's chance is right to 1 part in 1.6 million. */
INLINE void deal(streams *r, vec *dealt, int count, const vec *taken, int taken_size) {
    vec left = splat(52 - taken_size);
    for (int i = 0; i < count; i += 2, left -= 2) {
        vec high = random_bits(r), low = random_bits(r);
        dealt[i] = next_digit(&high, &low, left);
        if (i + 1 < count) dealt[i + 1] = next_digit(&high, &low, left - 1);
    }
    for (int i = count - 2; i >= 0; i--) {
        vec below = dealt[i] - 1;
        for (int j = i + 1; j < count; j++) dealt[j] -= greater(dealt[j], below);
    }
    for (int k = 0; k < taken_size; k++) {
        vec below = taken[k] - 1;
        for (int j = 0; j < count; j++) dealt[j] -= greater(dealt[j], below);
    }
}
