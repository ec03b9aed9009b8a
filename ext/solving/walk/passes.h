/* A pass of counterfactual regret minimisation, or of a best response.
 *
 * The walk takes one board at a time, and on it a group of betting lines. A vector of hands goes
 * down through all of their decisions, with a slot for each node, so that it stays in the nearest
 * cache and the stored numbers are read in order. At the leaves it is transposed, to have a
 * sequence in each lane: all showdowns on a board have one order of hands, and all deals have one
 * way to the hands of the next board. The values are transposed back, and go up in the same way.
 */
#include "decisions.h"
#include "sweep.h"
#include "trios.h"

/* A group of lines on a board. */
typedef struct {
    const walk_game *game;
    const walk_pass *pass;
    const walk_board *board;
    const walk_group *group;
    const walk_plan *plan;
    vec *reach, *values; /* by hand, and then by batch of leaves */
    vec *slots, *trio_sums;
    long own, other; /* the players' padded hands; one more follows them, which has no reach */
    long stride;     /* from one hand's batches to the next one's */
    int locked;
    /* The same for the deals that lead here, from the group's first. A pass starts with none. */
    const vec *dealt;
    vec *returned;
    long dealt_stride, returned_stride;
} place;

INLINE place place_at(const walk_game *game, const walk_pass *pass, const walk_board *board,
                      const walk_group *group, const walk_scratch *scratch) {
    int locked = 0;
    for (int k = 0; k < game->lock_count; k++)
        locked |= game->boards + game->locks[k].board == board;
    /* An odd stride spreads the hands over all the sets of the cache. */
    return (place){game, pass, board, group, group->plans + pass->player,
                   (vec *)scratch->reach[board->street], (vec *)scratch->values[board->street],
                   (vec *)scratch->slots, (vec *)scratch->trio_sums,
                   board->padded[pass->player], board->padded[!pass->player],
                   BATCHES(group->leaves) | 1, locked};
}

INLINE vec *slot(const place *p, long at) {
    return (vec *)((char *)p->slots + at * (sizeof(vec) / WALK_SLOT));
}

INLINE int slot_of(const place *p, int node) {
    return (node - p->group->first_node + 1) * WALK_SLOT;
}

/* Where a vector of a player's hands is stored for the group's first edge, in bytes. */
INLINE long strip_at(const place *p, int player, long hand) {
    const walk_group *group = p->group;
    long start = (long)group->first_edge[player] * p->board->padded[player];
    long strip = hand / WALK_STRIP * WALK_STRIP * group->edges[player];
    return (p->board->offset[player] + start + strip + hand % WALK_STRIP) * p->game->bytes;
}

/* A player's numbers in this group or the next, spread over so many times. */
INLINE lookahead ahead_of(const place *p, const char *stored, int player, int next, long times) {
    const walk_group *group = p->group;
    long row = p->game->bytes * (long)p->board->padded[player];
    long size = group[next * group->to_next].edges[player] * row;
    stored += strip_at(p, player, 0) + next * group->edges[player] * row;
    return (lookahead){(uintptr_t)stored, (uintptr_t)stored + size,
                       (size / 64 / (times + 1) + 1) * 64};
}

static const walk_lock *lock_at(const place *p, const walk_step *step) {
    const walk_game *game = p->game;
    for (const walk_lock *lock = game->locks; lock < game->locks + game->lock_count; lock++)
        if (game->boards + lock->board == p->board && slot_of(p, lock->node) == step->slot)
            return lock;
    return 0;
}

INLINE void take_roots(const place *p, long hand) {
    const walk_hand *hands = p->board->hands[!p->pass->player] + hand;
    vec block[WIDTH];
    for (int lane = 0; lane < p->group->lines; lane += WIDTH) {
        const vec *from = p->dealt + lane / WIDTH;
        const int32_t *roots = p->group->roots + lane;
        EACH_LANE(k) block[k] = from[hands[k].parent * p->dealt_stride];
        transpose(block);
        EACH_LANE(k) *slot(p, roots[k]) = block[k];
    }
}

INLINE void give_leaves(const place *p, long hand, lookahead *ahead) {
    vec block[WIDTH], *to = p->reach + hand * p->stride;
    const int32_t *leaves = p->plan->leaf_reach, *end = leaves + p->group->leaves;
    for (; leaves < end; leaves += WIDTH, to++) {
        fetch_some(ahead);
        EACH_LANE(k) block[k] = *slot(p, leaves[k]);
        transpose(block);
        EACH_LANE(k) to[k * p->stride] = block[k];
    }
}

/* `plain` is a constant: whether this is training, on a board that is dealt and has no lock. */
INLINE void walk_down(int bytes, int plain, const place *from) {
    const place here = *from, *p = &here;
    const walk_discounts discounts = p->pass->discounts;
    const walk_step *first = p->plan->down, *end = first + p->plan->down_count;
    int player = p->pass->player, training = plain || p->pass->mode == WALK_TRAIN;
    int start = plain || p->dealt ? 0 : slot_of(p, p->pass->node);
    const char *weights = training ? p->game->regrets : p->game->averages;
    long next_strip = p->group->edges[!player] * WALK_STRIP * bytes;
    lookahead ahead = ahead_of(p, weights, player, 0, p->other / WIDTH * BATCHES(p->group->leaves));
    /* From a later node than the root, the other lines of its group have no reach. */
    if (start) memset(p->slots, 0, (p->group->nodes + 1) * sizeof(vec));
    for (long hand = 0; hand < p->other; hand += WIDTH) {
        const char *strip = weights + strip_at(p, !player, hand);
        char *averages = p->game->averages + strip_at(p, !player, hand);
        if (start)
            *slot(p, p->plan->reach_of[start / WALK_SLOT]) = load(p->pass->reach + hand);
        else
            take_roots(p, hand);
        for (const walk_step *step = first; step < end; step++) {
            long at = (long)step->edge * bytes;
            vec reach = *slot(p, step->reach), *children = slot(p, step->first_child);
            if (start && step->slot < start) continue;
            __builtin_prefetch(strip + next_strip + at);
            __builtin_prefetch(averages + next_strip + at);
            if (training)
                WITH_COUNT(split_and_average, step->actions, bytes, strip + at, averages + at,
                           &discounts, reach, children);
            else
                WITH_COUNT(split, step->actions, bytes, strip + at, reach, children);
            const walk_lock *lock = !plain && p->locked ? lock_at(from, step) : 0;
            for (int a = 0; lock && a < step->actions; a++) {
                vec chance = load(lock->probabilities + a * p->other + hand);
                children[a] = pick(chance < 0, children[a], chance * reach);
            }
        }
        give_leaves(p, hand, &ahead);
    }
    memset(p->reach + p->other * p->stride, 0, p->stride * sizeof(vec));
}

INLINE void take_leaves(const place *p, long hand, lookahead *ahead) {
    const vec *from = p->values + hand * p->stride;
    const int32_t *leaves = p->group->leaf_slots, *end = leaves + p->group->leaves;
    vec block[WIDTH];
    for (; leaves < end; leaves += WIDTH, from++) {
        fetch_some(ahead);
        EACH_LANE(k) block[k] = from[k * p->stride];
        transpose(block);
        EACH_LANE(k) *slot(p, leaves[k]) = block[k];
    }
}

INLINE void give_roots(const place *p, long hand) {
    const walk_hand *hands = p->board->hands[p->pass->player] + hand;
    vec block[WIDTH], weight = splat(p->board->weight);
    for (int lane = 0; lane < p->group->lines; lane += WIDTH) {
        vec *to = p->returned + lane / WIDTH;
        EACH_LANE(k) block[k] = *slot(p, p->group->roots[lane + k]);
        transpose(block);
        EACH_LANE(k) to[hands[k].parent * p->returned_stride] += weight * block[k];
    }
}

static void give_values(const place *p, long hand) {
    const walk_pass *pass = p->pass;
    store(pass->values + hand, *slot(p, slot_of(p, pass->node)));
    for (int k = 0; k < pass->others; k++)
        store(pass->values + (k + 1) * p->own + hand, *slot(p, slot_of(p, pass->first_other + k)));
}

INLINE void walk_up(int bytes, int plain, const place *from) {
    const place here = *from, *p = &here;
    const walk_step *first = p->plan->up, *end = first + p->plan->up_count;
    int player = p->pass->player, mode = plain ? WALK_TRAIN : p->pass->mode;
    char *weights = mode == WALK_TRAIN ? p->game->regrets : p->game->averages;
    float keep = p->pass->discounts.old_regret;
    long next_strip = p->group->edges[player] * WALK_STRIP * bytes;
    lookahead ahead = ahead_of(p, p->game->averages, !player, 1,
                               p->own / WIDTH * BATCHES(p->group->leaves));
    for (long hand = 0; hand < p->own; hand += WIDTH) {
        char *strip = weights + strip_at(p, player, hand);
        take_leaves(p, hand, &ahead);
        for (const walk_step *step = first; step < end; step++) {
            vec *children = slot(p, step->first_child), *value = slot(p, step->slot), fixed = {0};
            if (step->edge < 0) {
                *value = WITH_COUNT(sum_of, step->actions, children);
                continue;
            }
            char *stored = strip + (long)step->edge * bytes;
            __builtin_prefetch(stored + next_strip);
            __builtin_prefetch(stored + next_strip + 64);
            const walk_lock *lock = !plain && p->locked ? lock_at(from, step) : 0;
            for (int a = 0; lock && a < step->actions; a++) {
                if (mode == WALK_TRAIN) children[a] += load(lock->bonus + a * p->own + hand);
                fixed += children[a] * load(lock->probabilities + a * p->own + hand);
            }
            if (mode == WALK_TRAIN)
                *value = WITH_COUNT(update_regrets, step->actions, bytes, stored, keep, children);
            else if (mode == WALK_EVALUATE)
                *value = WITH_COUNT(follow, step->actions, bytes, stored, children);
            else
                *value = WITH_COUNT(best_of, step->actions, children);
            if (lock) *value = pick(load(lock->probabilities + hand) < 0, *value, fixed);
        }
        if (plain || p->returned)
            give_roots(p, hand);
        else
            give_values(from, hand);
    }
}

#define WALK(way, p)                                                                   \
    (p->pass->mode != WALK_TRAIN || !p->dealt || p->locked ? way(p->game->bytes, 0, p) \
     : p->game->bytes == 2                                 ? way(2, 1, p)              \
                                                           : way(4, 1, p))

static void go_down(const place *p) { WALK(walk_down, p); }

static void go_up(const place *p) {
    const walk_hand *hands = p->board->hands[p->pass->player];
    const char *next = p->pass->mode == WALK_TRAIN ? p->game->regrets : p->game->averages;
    int player = p->pass->player, batches = BATCHES(p->group->terminals);
    long times = (p->own + p->other) * ((batches + AT_ONCE - 1) / AT_ONCE);
    sweep s = {p->board, player, BATCHES(p->group->showdowns), p->stride,
               (const vec *)p->plan->staked, (const vec *)p->plan->certain, p->reach, p->values,
               ahead_of(p, next, !player, 1, times)};
    if (p->board->trios)
        sweep_trios(batches, s, p->trio_sums);
    else
        sweep_all(batches, s);
    /* Twins must get the very same values. Otherwise rounding would let their strategies drift
     * apart, and one card could no longer stand for another. */
    for (long i = 0; p->board->symmetric && i < p->board->count[player]; i++)
        for (int b = 0; b < BATCHES(p->group->leaves) && hands[i].twin != i; b++)
            p->values[i * p->stride + b] = p->values[hands[i].twin * p->stride + b];
    WALK(walk_up, p);
}

INLINE int deal_batches(const place *p) {
    return (p->group->leaves - p->group->first_deal) / WIDTH;
}

INLINE long sums_size(const place *p) { return deal_batches(p) * (p->own + 1); }

static void make_up_for_sample(const place *p, vec *leaves, int player) {
    const float *boost = p->board->boost[player];
    for (long i = 0; boost && i < p->board->count[player]; i++)
        for (int b = p->group->first_deal / WIDTH; b < p->group->leaves / WIDTH; b++)
            leaves[i * p->stride + b] *= boost[i];
}

/* Gives the deals their values, from `parts` sets of sums over the next cards. */
static void score_deals(const place *p, const vec *sums, int parts) {
    const walk_hand *hands = p->board->hands[p->pass->player];
    long count = p->board->count[p->pass->player], batches = deal_batches(p), size = sums_size(p);
    vec *values = p->values + p->group->first_deal / WIDTH;
    for (long i = 0; i < p->own; i++) {
        for (long b = 0; b < batches; b++) {
            vec sum = sums[i * batches + b];
            for (int part = 1; part < parts; part++) sum += sums[part * size + i * batches + b];
            values[i * p->stride + b] = sum;
            /* A card that stands for others has counted for them all, so twins share their sums. */
            if (hands[i].twin != i) values[hands[i].twin * p->stride + b] += sum;
        }
    }
    for (long i = 0; p->board->symmetric && i < count; i++)
        for (long b = 0; b < batches && hands[i].twins; b++)
            values[i * p->stride + b] /= (float)hands[i].twins;
    make_up_for_sample(p, p->values, p->pass->player);
}

/* Walks some of the boards that follow from `above`. `sums` is by hand and batch of deals. */
static void walk_cards(const place *above, int first, int end, vec *sums, walk_scratch *scratch) {
    const walk_game *game = above->game;
    int street = above->board->street + 1;
    memset(sums, 0, sums_size(above) * sizeof(vec));
    for (int card = first; card < end; card++) {
        const walk_board *board = game->boards + above->board->first_child + card;
        for (int g = game->first_group[street]; g < game->first_group[street + 1]; g++) {
            place p = place_at(game, above->pass, board, game->groups + g, scratch);
            p.dealt = above->reach + (above->group->first_deal + p.group->first_root) / WIDTH;
            p.returned = sums + p.group->first_root / WIDTH;
            p.dealt_stride = above->stride, p.returned_stride = deal_batches(above);
            go_down(&p);
            if (board->children) {
                make_up_for_sample(&p, p.reach, !p.pass->player);
                walk_cards(&p, 0, board->children, (vec *)scratch->sums, scratch);
                score_deals(&p, (vec *)scratch->sums, 1);
            }
            go_up(&p);
        }
    }
}

INLINE place first_place(const walk_game *game, const walk_pass *pass, const walk_scratch *top) {
    const walk_board *board = game->boards + pass->board;
    const walk_group *group = game->groups + game->first_group[board->street];
    while (group->first_node + group->nodes <= pass->node) group++;
    return place_at(game, pass, board, group, top);
}

static void begin(const walk_game *game, const walk_pass *pass, walk_scratch *top) {
    place p = first_place(game, pass, top);
    go_down(&p);
    make_up_for_sample(&p, p.reach, !pass->player);
}

static void deal(const walk_game *game, const walk_pass *pass, const walk_scratch *top, int part,
                 int parts, float *sums, walk_scratch *own) {
    place p = first_place(game, pass, top);
    int cards = p.board->children;
    walk_cards(&p, part * cards / parts, (part + 1) * cards / parts,
               (vec *)sums + part * sums_size(&p), own);
}

static void finish(const walk_game *game, const walk_pass *pass, walk_scratch *top, int parts,
                   const float *sums) {
    place p = first_place(game, pass, top);
    if (p.board->children) score_deals(&p, (const vec *)sums, parts);
    go_up(&p);
}
