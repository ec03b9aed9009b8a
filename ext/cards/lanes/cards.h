/* Turning places among the cards that are left into cards. */

/* Put a card into an ascending list of `size` cards. */
INLINE void insert_sorted(vec *sorted, int size, vec number) {
    for (int i = 0; i < size; i++) {
        vec larger = vmax(sorted[i], number);
        sorted[i] ^= number ^ larger;
        number = larger;
    }
    sorted[size] = number;
}

/* Replace each of an ascending list of taken cards by the last place that lies below it. */
INLINE void to_last_places(vec *taken, int size) {
    for (int i = 0; i < size; i++) taken[i] -= splat(i + 1);
}

/* The card at a place is that many up from the lowest, plus one for each taken card on the way. */
INLINE void step_over(const vec *places, vec *numbers, int count, const vec *last, int size) {
    for (int j = 0; j < count; j++) numbers[j] = places[j];
    for (int i = 0; i < size; i++)
        for (int j = 0; j < count; j++) numbers[j] -= greater(places[j], last[i]);
}
