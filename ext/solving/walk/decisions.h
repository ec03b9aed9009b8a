/* Decisions, with one hand in each lane. Arguments are rows of `n` hands, one for each action.
 *
 * A strategy is in proportion to its weights, which are regrets or sums of past strategies. The
 * floors below keep weights from summing to zero, and products from becoming subnormal numbers,
 * which are very slow on some processors.
 */
#define LEAST_REGRET 1e-15f
#define LEAST_AVERAGE 1e-25f
#define LEAST_REACH 1e-12f

/* A constant count lets the compiler keep a decision's rows in registers. */
#define WITH_COUNT(function, actions, ...)              \
    (actions == 2   ? function(2, __VA_ARGS__)          \
     : actions == 3 ? function(3, __VA_ARGS__)          \
                    : function(actions, __VA_ARGS__))

INLINE vec inverse_total(int actions, long n, const float *weights, vec least) {
    vec total = vmax(load(weights), least);
    for (int a = 1; a < actions; a++) total += vmax(load(weights + a * n), least);
    return 1 / total;
}

INLINE void split_and_average(int actions, long n, const float *restrict regrets,
                              float *restrict averages, float keep, const float *restrict reach,
                              float *restrict children) {
    const vec least = splat(LEAST_REGRET), least_reach = splat(LEAST_REACH);
    for (long i = 0; i < n; i += WIDTH) {
        vec inverse = inverse_total(actions, n, regrets + i, least), here = load(reach + i);
        /* A hand that never comes here still gets an average strategy. */
        vec share = (here + least_reach) * inverse, scale = here * inverse;
        for (int a = 0; a < actions; a++) {
            long at = a * n + i;
            vec weight = vmax(load(regrets + at), least);
            store(children + at, zero_below(weight * scale, least_reach));
            store(averages + at, load(averages + at) * keep + weight * share);
        }
    }
}

INLINE void split(int actions, long n, const float *restrict averages, const float *restrict reach,
                  float *restrict children) {
    const vec least = splat(LEAST_AVERAGE), least_reach = splat(LEAST_REACH);
    for (long i = 0; i < n; i += WIDTH) {
        vec scale = load(reach + i) * inverse_total(actions, n, averages + i, least);
        for (int a = 0; a < actions; a++) {
            vec weight = vmax(load(averages + a * n + i), least);
            store(children + a * n + i, zero_below(weight * scale, least_reach));
        }
    }
}

INLINE vec expected(int actions, long n, const float *weights, vec least, const float *children) {
    vec sum = vmax(load(weights), least) * load(children);
    for (int a = 1; a < actions; a++)
        sum += vmax(load(weights + a * n), least) * load(children + a * n);
    return sum * inverse_total(actions, n, weights, least);
}

INLINE void update_regrets(int actions, long n, float *restrict regrets, float keep,
                           const float *restrict children, float *restrict values) {
    const vec least = splat(LEAST_REGRET);
    for (long i = 0; i < n; i += WIDTH) {
        vec value = expected(actions, n, regrets + i, least, children + i);
        store(values + i, value);
        for (int a = 0; a < actions; a++) {
            long at = a * n + i;
            vec old = load(regrets + at), positive = vmax(old, least);
            /* A positive regret is discounted by `keep`, and a negative one is halved. */
            vec kept = old * 0.5f + positive * (keep - 0.5f);
            store(regrets + at, kept + (load(children + at) - value));
        }
    }
}

INLINE void follow(int actions, long n, const float *restrict averages,
                   const float *restrict children, float *restrict values) {
    for (long i = 0; i < n; i += WIDTH)
        store(values + i, expected(actions, n, averages + i, splat(LEAST_AVERAGE), children + i));
}

INLINE void take_best(int actions, long n, const float *restrict children, float *restrict values) {
    for (long i = 0; i < n; i += WIDTH) {
        vec best = load(children + i);
        for (int a = 1; a < actions; a++) best = vmax(best, load(children + a * n + i));
        store(values + i, best);
    }
}

INLINE void add_up(int actions, long n, const float *restrict children, float *restrict values) {
    for (long i = 0; i < n; i += WIDTH) {
        vec sum = load(children + i);
        for (int a = 1; a < actions; a++) sum += load(children + a * n + i);
        store(values + i, sum);
    }
}
