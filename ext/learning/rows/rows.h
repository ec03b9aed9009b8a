/* The arithmetic of CFR on rows of regrets, four actions to a vector.
 *
 * A row has four cells for up to three actions, and otherwise eight. Its last cell sums the squares
 * of its updates, which measures their noise. Cells between the actions and the last stay at zero.
 * The vectors are the compiler's own, so every processor adds in the same order.
 */
#ifndef ODDSLIB_ROWS_H
#define ODDSLIB_ROWS_H

#include <stdint.h>

typedef float quad __attribute__((vector_size(16), aligned(4)));
typedef int32_t quad_mask __attribute__((vector_size(16), aligned(4)));

/* The rows of one situation, and the deals that have reached it. */
typedef struct {
    const float *regrets;
    const uint16_t *buckets; /* by deal */
    const int *deals;
    int count, actions;
    int call; /* which action checks or calls */
} rows_node;

#define ROWS_INLINE static inline __attribute__((always_inline))
/* Calls a function with a constant number of vectors to a row, so that its loops unroll. */
#define BY_WIDTH(actions, function, ...) \
    ((actions) < 4 ? function(1, __VA_ARGS__) : function(2, __VA_ARGS__))

static inline int rows_width(int actions) { return actions < 4 ? 4 : 8; }

ROWS_INLINE quad where(quad_mask mask, quad values) { return (quad)(mask & (quad_mask)values); }

ROWS_INLINE float lane_sum(quad q) { return (q[0] + q[2]) + (q[1] + q[3]); }

ROWS_INLINE quad_mask action_lanes(int vector, int actions) {
    return (quad_mask){0, 1, 2, 3} + 4 * vector < actions;
}

ROWS_INLINE const quad *row_of(int vectors, const rows_node *node, int i) {
    return (const quad *)node->regrets + vectors * node->buckets[node->deals[i]];
}

/* The positive regrets of a row. A row with none seldom raises, as random raises
 * would make the tree huge. */
ROWS_INLINE void row_weights(int vectors, const quad *row, const rows_node *node, quad *weights,
                             float *total) {
    int actions = node->actions;
    quad sum = {0};
    for (int v = 0; v < vectors; v++)
        sum += weights[v] = where(action_lanes(v, actions) & (row[v] > 1e-20f), row[v]);
    *total = lane_sum(sum);
    if (__builtin_expect(*total > 0, 1))
        return;
    for (int v = 0; v < vectors; v++)
        weights[v] = where(action_lanes(v, actions), (quad){1, 1, 1, 1});
    weights[0][0] = weights[0][node->call] = 2 * actions;
    *total = actions + (2 * actions - 1) * (1 + node->call);
}

/* Weyl steps through a strong mixer: each deal's bits cost no state. */
ROWS_INLINE uint64_t bits_for(uint64_t seed, int i) {
    uint64_t z = seed + i * 0x9E3779B97F4A7C15ULL;
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9ULL;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EBULL;
    return z ^ (z >> 31);
}

ROWS_INLINE int drawn_action(int vectors, const quad *weights, float total, int actions,
                             uint64_t bits) {
    float drawn = (int)(bits >> 41) * (1.0f / (1 << 23)) * total, running = 0;
    int action = 0;
    for (int lane = 0; lane < 4 * vectors - 2; lane++)
        action += (running += weights[lane / 4][lane % 4]) <= drawn;
    return action < actions ? action : actions - 1;
}

ROWS_INLINE void draw_body(int vectors, const rows_node *given, uint64_t seed, int *groups, int room,
                           int *sizes) {
    const rows_node node = *given;
    for (int i = 0; i < node.count; i++) {
        quad weights[2];
        float total;
        row_weights(vectors, row_of(vectors, &node, i), &node, weights, &total);
        int action = drawn_action(vectors, weights, total, node.actions, bits_for(seed, i));
        groups[action * room + sizes[action]++] = node.deals[i];
    }
}

/* Draws an action for each deal by regret matching, and adds the deal to that action's group of
 * `room` places. */
static inline void rows_draw(const rows_node *node, uint64_t seed, int *groups, int room,
                             int *sizes) {
    BY_WIDTH(node->actions, draw_body, node, seed, groups, room, sizes);
}

typedef struct {
    float patience, exploring, following;
} rows_effort;

ROWS_INLINE int lane_bits(quad_mask mask, int vector) {
    mask &= (quad_mask){1, 2, 4, 8} << 4 * vector;
    return mask[0] | mask[1] | mask[2] | mask[3];
}

ROWS_INLINE void plan_body(int vectors, const rows_node *given, uint64_t seed, rows_effort effort,
                           quad *chances, uint8_t *tried, uint8_t *learning) {
    const rows_node node = *given;
    for (int i = 0; i < node.count; i++) {
        const quad *row = row_of(vectors, &node, i);
        quad weights[2];
        float total, hopeless = effort.patience * effort.patience * row[vectors - 1][3];
        row_weights(vectors, row, &node, weights, &total);
        uint64_t bits = bits_for(seed, i);
        float drawn = (int)(bits & 0xFFFF) * (1.0f / 65536);
        int worthwhile = 0, followed = 0;
        for (int v = 0; v < vectors; v++) {
            quad chance = chances[i * vectors + v] = weights[v] * (1 / total);
            /* Each action gets its own fraction, a golden step on from the last. */
            quad own = drawn + ((quad){0, 1, 2, 3} + (float)(4 * v)) * 0.618034f;
            own -= __builtin_convertvector(__builtin_convertvector(own, quad_mask), quad);
            quad_mask hopeful = (chance > 0) | (row[v] * row[v] <= hopeless);
            quad_mask follow = own < chance * effort.following + effort.exploring;
            worthwhile |= lane_bits(hopeful | follow, v);
            followed |= lane_bits(follow, v);
        }
        tried[i] = worthwhile, learning[i] = followed;
    }
}

/* For each deal: a row of chances by regret matching, a bit for each action to try, and a bit for
 * each action to go on learning after. That has the chance `exploring`, plus `following` times the
 * action's own. The others are only played out, and not even that if their regret is more than
 * `patience` times the noise below zero. */
static inline void rows_plan(const rows_node *node, uint64_t seed, rows_effort effort,
                             float *chances, uint8_t *tried, uint8_t *learning) {
    BY_WIDTH(node->actions, plan_body, node, seed, effort, (quad *)chances, tried, learning);
}

ROWS_INLINE void regret_body(int vectors, const rows_node *given, const quad *chances,
                             const quad *results, const uint8_t *tried, float *values,
                             uint32_t *cells) {
    const rows_node node = *given;
    quad *regrets = (quad *)(cells + node.count);
    float each = 1.0f / node.actions;
    for (int i = 0; i < node.count; i++) {
        quad_mask known[2];
        quad sum = {0}, squares = {0};
        for (int v = 0; v < vectors; v++) {
            known[v] = (((quad_mask){1, 2, 4, 8} << 4 * v) & tried[i]) != 0;
            known[v] &= action_lanes(v, node.actions);
            sum += chances[i * vectors + v] * where(known[v], results[i * vectors + v]);
        }
        float value = values[node.deals[i]] = lane_sum(sum);
        for (int v = 0; v < vectors; v++) {
            quad regret = where(known[v], results[i * vectors + v] - value);
            squares += regret * regret;
            regrets[i * vectors + v] = regret;
        }
        regrets[i * vectors + vectors - 1][3] = lane_sum(squares) * each;
        cells[i] = 4 * vectors * node.buckets[node.deals[i]];
    }
}

/* From the results of the actions tried, sets each deal's value, and writes an update: the first
 * cell of each deal's row, and then a row of regrets for each deal. */
static inline void rows_regrets(const rows_node *node, const float *chances, const float *results,
                                const uint8_t *tried, float *values, uint32_t *update) {
    BY_WIDTH(node->actions, regret_body, node, (const quad *)chances, (const quad *)results, tried,
             values, update);
}

ROWS_INLINE void add_body(int vectors, float *rows, const uint32_t *cells, int count, float weight) {
    const quad *regrets = (const quad *)(cells + count);
    const quad plain = {weight, weight, weight, weight};
    const quad last = {weight, weight, weight, weight * weight};
    for (int i = 0; i < count; i++)
        for (int v = 0; v < vectors; v++)
            ((quad *)(rows + cells[i]))[v] +=
                regrets[i * vectors + v] * (v == vectors - 1 ? last : plain);
}

/* Adds an update from `rows_regrets` to a situation's rows. */
static inline void rows_add(float *rows, int actions, const uint32_t *update, int count,
                            float weight) {
    BY_WIDTH(actions, add_body, rows, update, count, weight);
}

#endif
