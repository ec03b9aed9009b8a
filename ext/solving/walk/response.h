/* A best response on the river, with one betting line in each lane. See `walk_response`.
 *
 * Fixed limit has hundreds of lines with one shape, and a fixed strategy has no regrets to keep,
 * so nothing needs to be transposed but a small table of the strategy's chances.
 */
#include "sweep.h"

typedef struct {
    const walk_response *job;
    const walk_hand *hands;
    long count;
    unsigned played; /* the paths that have a chance in some lane */
    vec *reach, *beaten;
} responder;

INLINE const vec *chances_at(const responder *r, int index) {
    return (const vec *)r->job->table + (long)r->job->path_of[index] * r->job->kinds;
}

INLINE vec stakes_at(const responder *r, int index) {
    const int32_t *roots = r->job->roots;
    vec stakes;
    EACH_LANE(lane) stakes[lane] = (float)r->job->nodes[index + roots[lane] - roots[0]].matched;
    return stakes * 0.5f;
}

INLINE vec combined(int own, vec a, vec b) {
    if (own) return vmax(a, b);
    return a + b;
}

/* Scores a decision's fold and showdown, either of which may be 0 for none, in one loop. */
INLINE void score_endings(const responder *r, int own, int fold, int showdown, vec *out,
                          int fresh) {
    const walk_board *board = r->job->board;
    const walk_hand *hands = r->hands;
    const vec *reach = r->reach, *folding = chances_at(r, fold), *calling = chances_at(r, showdown);
    vec *beaten = r->beaten, by_card[CARD_SUMS], folded_by_card[CARD_SUMS];
    vec total = {0}, folded = {0}, fold_stakes = {0}, stakes = {0};
    if (!folding || !calling) __builtin_unreachable();
    if (showdown) {
        stakes = stakes_at(r, showdown);
        total = sweep_hands(board, 0, reach, calling, by_card, beaten);
    }
    /* The responder's own fold and call meet the same reach. */
    if (fold) fold_stakes = own ? -stakes_at(r, fold) : stakes_at(r, fold);
    if (fold && !own) folded = sum_hands(board, 0, reach, folding, folded_by_card);
    for (long i = 0, count = r->count; i < count; i++) {
        vec against = {0}, value = {0};
        if (showdown) {
            against = unblocked(total, by_card, hands[i]);
            value = stakes * (beaten[i] - against);
        }
        if (fold) {
            if (!own) against = unblocked(folded, folded_by_card, hands[i]);
            vec same = reach_of(reach, folding, hands, i);
            value = combined(own, value, fold_stakes * (against + same));
        }
        out[i] = fresh ? value : combined(own, out[i], value);
    }
}

/* Puts a node's values in `out`. The rows after `out` are free. */
static void score_node(const responder *r, int index, vec *out) {
    const walk_node *nodes = r->job->nodes, *node = nodes + index;
    int own = node->player == r->job->player, fresh = 1, fold = 0;
    int showdown = node->kind == WALK_SHOWDOWN ? index : 0;
    for (int child = node->first_child; child < node->first_child + node->children; child++) {
        if (!(r->played >> r->job->path_of[child] & 1)) continue;
        if (nodes[child].kind == WALK_SHOWDOWN) {
            showdown = child;
        } else if (nodes[child].kind == WALK_FOLD) {
            if (!own || node->pot > node->matched) fold = child;
        } else if (fresh) {
            score_node(r, child, out);
            fresh = 0;
        } else {
            score_node(r, child, out + r->count);
            for (long i = 0; i < r->count; i++) out[i] = combined(own, out[i], out[r->count + i]);
        }
    }
    if (fold && showdown && own)
        score_endings(r, 1, fold, showdown, out, fresh);
    else if (fold && showdown)
        score_endings(r, 0, fold, showdown, out, fresh);
    else if (fold || showdown || fresh)
        score_endings(r, own, fold, showdown, out, fresh);
}

static unsigned fill_table(const walk_response *job) {
    vec *table = (vec *)job->table, block[WIDTH];
    unsigned played = 0;
    for (int first = 0; first < WALK_PATHS; first += WIDTH) {
        vec seen = {0};
        for (long kind = 0; kind < job->kinds; kind++) {
            EACH_LANE(lane) seen += block[lane] = load(job->paths[kind * WIDTH + lane] + first);
            transpose(block);
            EACH_LANE(k) table[(first + k) * job->kinds + kind] = block[k];
        }
        EACH_LANE(k) played |= (unsigned)(seen[k] > 0) << (first + k);
    }
    return played;
}

static void respond(const walk_response *job) {
    long count = job->board->count[0];
    const walk_hand *hands = job->board->hands[0];
    vec *rows = (vec *)job->lanes, *values = rows + 2 * count;
    /* These are read out of order, which the processor would not foresee. */
    for (int at = 0; at < WALK_HANDS * WIDTH; at += 16) {
        __builtin_prefetch(job->reach + at);
        __builtin_prefetch(job->values + at, 1, 2);
    }
    responder r = {job, hands, count, fill_table(job), rows, rows + count};
    for (long j = 0; j < count; j++) rows[j] = load(job->reach + hands[j].parent * WIDTH);
    score_node(&r, job->roots[0], values);
    for (long i = 0; i < count; i++) {
        float *to = job->values + hands[i].parent * WIDTH;
        store(to, load(to) + values[i] * job->board->weight);
    }
}
