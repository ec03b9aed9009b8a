/* One decision for one vector of hands. `stored` has a strip for each action.
 *
 * A strategy is in proportion to its weights, which are regrets or sums of past strategies. The
 * floors below keep weights from summing to zero, and products from becoming subnormal numbers,
 * which are very slow on some processors. All loads come before the stores, which might alias them.
 */
#define LEAST_REGRET 1e-15f
#define LEAST_AVERAGE 1e-25f
#define LEAST_REACH 1e-12f
#define MOST_HALF 65504.0f

/* A constant count lets the compiler keep a decision's vectors in registers. The last call has a
 * count that it cannot see through, or it would begin all three alike, on the stack. */
#define WITH_COUNT(function, actions, ...)                       \
    (__builtin_expect(actions == 2, 1) ? function(2, __VA_ARGS__) \
     : actions == 3                    ? function(3, __VA_ARGS__) \
                                       : function(opaque(actions), __VA_ARGS__))

INLINE int opaque(int count) {
    __asm__ volatile("" : "+r"(count) : : "memory");
    return count;
}

/* `bytes` is the size of a stored number, 2 or 4, and is a constant wherever speed matters. */
INLINE vec get(int bytes, const char *stored, int action) {
    stored += action * WALK_STRIP * bytes;
    return bytes == 2 ? load_halves(stored) : load((const float *)stored);
}

INLINE void put(int bytes, char *stored, int action, vec x) {
    stored += action * WALK_STRIP * bytes;
    if (bytes == 2)
        store_halves(stored, x);
    else
        store((float *)stored, x);
}

INLINE vec inverse_total(int actions, int bytes, const char *stored, vec least, vec *weights) {
    vec total = weights[0] = vmax(get(bytes, stored, 0), least);
    for (int a = 1; a < actions; a++) total += weights[a] = vmax(get(bytes, stored, a), least);
    return 1 / total;
}

INLINE void split_and_average(int actions, int bytes, const char *regrets, char *averages,
                              const walk_discounts *by, vec reach, vec *children) {
    vec weights[WALK_MOST_ACTIONS];
    vec inverse = inverse_total(actions, bytes, regrets, splat(LEAST_REGRET), weights);
    /* A hand that never comes here still gets an average strategy. */
    vec share = (reach * by->new_average + by->unreached) * inverse, scale = reach * inverse;
    vec sums[WALK_MOST_ACTIONS];
    for (int a = 0; a < actions; a++)
        sums[a] = get(bytes, averages, a) * by->old_average + weights[a] * share;
    for (int a = 0; a < actions; a++) {
        children[a] = vmax(weights[a] * scale, splat(LEAST_REACH));
        put(bytes, averages, a, sums[a]);
    }
}

INLINE void split(int actions, int bytes, const char *averages, vec reach, vec *children) {
    vec weights[WALK_MOST_ACTIONS];
    vec inverse = inverse_total(actions, bytes, averages, splat(LEAST_AVERAGE), weights);
    for (int a = 0; a < actions; a++)
        children[a] = zero_below(weights[a] * inverse * reach, splat(LEAST_REACH));
}

INLINE vec expected(int actions, int bytes, const char *stored, vec least, const vec *children,
                    vec *weights) {
    vec inverse = inverse_total(actions, bytes, stored, least, weights);
    vec sum = weights[0] * children[0];
    for (int a = 1; a < actions; a++) sum += weights[a] * children[a];
    return sum * inverse;
}

INLINE vec follow(int actions, int bytes, const char *averages, const vec *children) {
    vec weights[WALK_MOST_ACTIONS];
    return expected(actions, bytes, averages, splat(LEAST_AVERAGE), children, weights);
}

INLINE vec update_regrets(int actions, int bytes, char *regrets, float keep, const vec *children) {
    vec positive[WALK_MOST_ACTIONS], sums[WALK_MOST_ACTIONS];
    vec value = expected(actions, bytes, regrets, splat(LEAST_REGRET), children, positive);
    for (int a = 0; a < actions; a++) {
        /* A positive regret is discounted by `keep`, and a negative one is halved. */
        vec kept = get(bytes, regrets, a) * 0.5f + positive[a] * (keep - 0.5f);
        sums[a] = kept + (children[a] - value);
        if (bytes == 2) sums[a] = vmax(vmin(sums[a], splat(MOST_HALF)), splat(-MOST_HALF));
    }
    for (int a = 0; a < actions; a++) put(bytes, regrets, a, sums[a]);
    return value;
}

INLINE vec best_of(int actions, const vec *children) {
    vec best = children[0];
    for (int a = 1; a < actions; a++) best = vmax(best, children[a]);
    return best;
}

INLINE vec sum_of(int actions, const vec *children) {
    vec sum = children[0];
    for (int a = 1; a < actions; a++) sum += children[a];
    return sum;
}
