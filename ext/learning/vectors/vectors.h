/* The arithmetic of CFR on vectors over hands, whose lengths are multiples of eight.
 *
 * The vectors are the compiler's own, so every processor adds in the same order.
 */
#ifndef ODDSLIB_VECTORS_H
#define ODDSLIB_VECTORS_H

#include <stdint.h>

typedef float eight __attribute__((vector_size(32), aligned(4)));
typedef int32_t eight_mask __attribute__((vector_size(32), aligned(4)));

#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && !defined(__SANITIZE_ADDRESS__)
#define VECTORS static __attribute__((target_clones("avx2", "default"), unused))
#else
#define VECTORS static inline
#endif
#define AT(floats) (*(eight *)(floats))
#define ABOVE(values, least) ((eight)((eight_mask)(values) & ((values) > (least))))

VECTORS float vectors_dot(const float *a, const float *b, int count) {
    eight sums = {0};
    for (int i = 0; i < count; i += 8)
        sums += AT(a + i) * AT(b + i);
    return ((sums[0] + sums[4]) + (sums[2] + sums[6])) + ((sums[1] + sums[5]) + (sums[3] + sums[7]));
}

/* out += scale * a * b */
VECTORS void vectors_add_product(float *out, float scale, const float *a, const float *b, int count) {
    for (int i = 0; i < count; i += 8)
        AT(out + i) += scale * AT(a + i) * AT(b + i);
}

/* A range times its chances of an action. Tiny weights become 0, as subnormal numbers are slow. */
VECTORS void vectors_narrow(float *out, const float *weights, const float *chances, float floor,
                            float scale, int count) {
    for (int i = 0; i < count; i += 8) {
        eight left = AT(weights + i) * (AT(chances + i) + floor) * scale;
        AT(out + i) = ABOVE(left, 1e-15f);
    }
}

/* The rows of a square matrix, weighted and added up. `count` is a multiple of 88, whose sums fit
 * in registers. */
VECTORS void vectors_mix_rows(float *out, const float *rows, const float *weights, int count) {
    int used[256], size = 0;
    for (int row = 0; row < count; row++) {
        used[size] = row;
        size += weights[row] > 0;
    }
    for (int first = 0; first < count; first += 88) {
        eight sums[11] = {{0}};
        for (int at = 0; at < size; at++)
            for (int i = 0; i < 11; i++)
                sums[i] += weights[used[at]] * AT(rows + used[at] * count + first + 8 * i);
        for (int i = 0; i < 11; i++)
            AT(out + first + 8 * i) = sums[i];
    }
}

/* For each hand, the weight of a range that its cards leave. range_values.pxd has the formula. */
VECTORS void vectors_unblocked(float *out, const float *ranks, const float *own,
                               const float *weights, int count) {
    float total = 1e-6f, of_rank[13];
    for (int rank = 0; rank < 13; rank++)
        of_rank[rank] = vectors_dot(ranks + rank * count, weights, count);
    eight sums = {0};
    for (int i = 0; i < count; i += 8)
        sums += AT(weights + i);
    for (int i = 0; i < 8; i++)
        total += sums[i];
    for (int i = 0; i < count; i += 8) {
        eight left = total + AT(own + i) * AT(weights + i);
        for (int rank = 0; rank < 13; rank++)
            left -= of_rank[rank] * AT(ranks + rank * count + i);
        AT(out + i) = left;
    }
}

/* Adds an update to a row of regrets for each action, and plays each action in proportion to its
 * positive regret, or else plays the first. */
VECTORS void vectors_learn(float *regrets, float *chances, const float *update, int actions,
                           int width, float weight) {
    for (int i = 0; i < width; i += 8) {
        eight total = {0};
        for (int at = i; at < actions * width; at += width) {
            eight regret = AT(regrets + at) += weight * AT(update + at);
            total += AT(chances + at) = ABOVE(regret, 1e-25f) + (at == i ? 1e-30f : 0);
        }
        total = 1 / total;
        for (int at = i; at < actions * width; at += width) {
            eight chance = AT(chances + at) * total;
            AT(chances + at) = ABOVE(chance, 1e-6f);
        }
    }
}

#endif
