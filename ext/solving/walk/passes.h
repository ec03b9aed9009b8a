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

/* A group of lines on a board. `reach` and `values` are by batch of leaves and then by hand. */
typedef struct place {
    const walk_game *game;
    const walk_pass *pass;
    const walk_board *board;
    const walk_group *group;
    const walk_plan *plan;
    vec *reach, *values, *by_card, *slots;
    long own, other; /* the players' padded hands; a row of them has one more, which has no reach */
    int locked;
    /* The deals that lead here, from the group's first, and the lengths of their rows. */
    const vec *dealt;
    vec *sums;
    long dealt_row, sums_row;
} place;

INLINE place place_at(const walk_game *game, const walk_pass *pass, const walk_board *board,
                      const walk_group *group, const walk_scratch *scratch) {
    int street = board->street, locked = 0;
    for (int k = 0; k < game->lock_count; k++)
        locked |= game->boards + game->locks[k].board == board;
    return (place){game, pass, board, group, group->plans + pass->player,
                   (vec *)scratch->reach[street], (vec *)scratch->values[street],
                   (vec *)scratch->by_card[street], (vec *)scratch->slots,
                   board->padded[pass->player], board->padded[!pass->player], locked};
}

/* Where a vector of a player's hands is stored for the group's first edge. */
INLINE long strip_at(const place *p, int player, long hand) {
    const walk_group *group = p->group;
    return p->board->offset[player] + (long)group->first_edge[player] * p->board->padded[player]
           + hand / WALK_STRIP * WALK_STRIP * group->edges[player] + hand % WALK_STRIP;
}

static const walk_lock *lock_at(const place *p, const walk_step *step) {
    const walk_game *game = p->game;
    for (const walk_lock *lock = game->locks; lock < game->locks + game->lock_count; lock++)
        if (lock->node == p->group->first_node + step->slot - 1
            && game->boards + lock->board == p->board)
            return lock;
    return 0;
}

static void split_as_locked(const place *p, const walk_step *step, long hand) {
    const walk_lock *lock = lock_at(p, step);
    for (int a = 0; lock && a < step->actions; a++) {
        vec chance = load(lock->probabilities + a * p->other + hand);
        vec *child = p->slots + step->first_child + a;
        *child = pick(chance < 0, *child, chance * p->slots[step->reach]);
    }
}

static void add_bonus(const place *p, const walk_step *step, long hand) {
    const walk_lock *lock = lock_at(p, step);
    for (int a = 0; lock && a < step->actions; a++)
        p->slots[step->first_child + a] += load(lock->bonus + a * p->own + hand);
}

static void follow_lock(const place *p, const walk_step *step, long hand) {
    const walk_lock *lock = lock_at(p, step);
    vec value = {0};
    if (!lock) return;
    for (int a = 0; a < step->actions; a++)
        value += load(lock->probabilities + a * p->own + hand) * p->slots[step->first_child + a];
    p->slots[step->slot] = pick(load(lock->probabilities + hand) < 0, p->slots[step->slot], value);
}

INLINE void take_roots(const place *p, long hand) {
    const walk_hand *hands = p->board->hands[!p->pass->player] + hand;
    vec block[WIDTH], *slots = p->slots;
    for (int lane = 0; lane < p->group->lines; lane += WIDTH) {
        const vec *from = p->dealt + lane / WIDTH * p->dealt_row;
        const int32_t *roots = p->group->roots + lane;
        EACH_LANE(k) block[k] = from[hands[k].parent];
        transpose(block);
        EACH_LANE(k) slots[roots[k]] = block[k];
    }
}

INLINE void give_leaves(const place *p, long hand) {
    const walk_hand *hands = p->board->hands[!p->pass->player] + hand;
    vec block[WIDTH], *slots = p->slots;
    for (int lane = 0; lane < p->group->leaves; lane += WIDTH) {
        const int32_t *leaves = p->plan->leaf_reach + lane;
        vec *to = p->reach + lane / WIDTH * (p->other + 1) + hand;
        vec *by_card = p->by_card + lane / WIDTH * WALK_CARDS;
        EACH_LANE(k) block[k] = slots[leaves[k]];
        transpose(block);
        EACH_LANE(k) to[k] = block[k];
        if (lane < p->group->showdowns || lane >= p->group->terminals) continue;
        EACH_LANE(k) {
            by_card[hands[k].first] += block[k];
            by_card[hands[k].second] += block[k];
        }
    }
}

INLINE void walk_down(int bytes, int training, const place *from) {
    const place here = *from, *p = &here;
    const walk_discounts discounts = p->pass->discounts;
    const walk_step *first = p->plan->down, *end = first + p->plan->down_count;
    vec *slots = p->slots;
    int start = p->pass->node - p->group->first_node + 1;
    if (!p->dealt) {
        /* From a later node than the root, the other lines of its group have no reach. */
        memset(slots, 0, (p->group->nodes + 1) * sizeof(vec));
        while (first < end && first->slot < start) first++;
    }
    for (long hand = 0; hand < p->other; hand += WIDTH) {
        long strip = strip_at(p, !p->pass->player, hand) * bytes;
        char *averages = p->game->averages + strip;
        const char *regrets = training ? p->game->regrets + strip : 0;
        if (p->dealt)
            take_roots(p, hand);
        else
            slots[p->plan->reach_of[start]] = load(p->pass->reach + hand);
        for (const walk_step *step = first; step < end; step++) {
            long at = (long)step->edge * WALK_STRIP * bytes;
            vec reach = slots[step->reach], *children = slots + step->first_child;
            if (training)
                WITH_COUNT(split_and_average, step->actions, bytes, regrets + at, averages + at,
                           &discounts, reach, children);
            else
                WITH_COUNT(split, step->actions, bytes, averages + at, reach, children);
            if (__builtin_expect(p->locked, 0)) split_as_locked(from, step, hand);
        }
        give_leaves(p, hand);
    }
}

static void go_down(const place *p) {
    int training = p->pass->mode == WALK_TRAIN, batches = BATCHES(p->group->terminals);
    memset(p->by_card, 0, batches * WALK_CARDS * sizeof(vec));
    for (int b = 0; b < BATCHES(p->group->leaves); b++)
        p->reach[b * (p->other + 1) + p->other] = (vec){0};
    if (p->game->bytes == 2)
        training ? walk_down(2, 1, p) : walk_down(2, 0, p);
    else
        training ? walk_down(4, 1, p) : walk_down(4, 0, p);
}

/* Twins must get the very same values. Otherwise rounding would let their strategies drift
 * apart, and one card could no longer stand for another. */
INLINE void score_leaves(const place *p, int lane, long hand, vec *block, int shown, int sure) {
    const walk_hand *hands = p->board->hands[p->pass->player] + hand;
    const vec *reach = p->reach + lane / WIDTH * (p->other + 1);
    const vec *beaten = p->values + lane / WIDTH * (p->own + 1);
    const vec *by_card = p->by_card + lane / WIDTH * WALK_CARDS;
    vec staked = load(p->plan->staked + lane), certain = load(p->plan->certain + lane);
    EACH_LANE(k) {
        const walk_hand *twin = hands - hand + hands[k].twin;
        vec value = by_card[twin->first] + by_card[twin->second];
        if (shown) value += staked * beaten[hands[k].twin];
        if (sure) value += certain * reach[twin->same];
        block[k] = value;
    }
}

INLINE void take_leaves(const place *p, long hand) {
    const walk_group *group = p->group;
    vec block[WIDTH], *slots = p->slots;
    for (int lane = 0; lane < group->leaves; lane += WIDTH) {
        const int32_t *leaves = group->leaf_slots + lane;
        if (lane >= group->terminals)
            EACH_LANE(k) block[k] = p->values[lane / WIDTH * (p->own + 1) + hand + k];
        else if (lane >= group->showdowns)
            score_leaves(p, lane, hand, block, 0, 1);
        else if (p->game->raked || lane + WIDTH > group->showdowns)
            score_leaves(p, lane, hand, block, 1, 1);
        else
            score_leaves(p, lane, hand, block, 1, 0);
        transpose(block);
        EACH_LANE(k) slots[leaves[k]] = block[k];
    }
}

INLINE void give_roots(const place *p, long hand) {
    const walk_hand *hands = p->board->hands[p->pass->player] + hand;
    vec block[WIDTH], weight = splat(p->board->weight);
    for (int lane = 0; lane < p->group->lines; lane += WIDTH) {
        vec *to = p->sums + lane / WIDTH * p->sums_row;
        EACH_LANE(k) block[k] = p->slots[p->group->roots[lane + k]];
        transpose(block);
        EACH_LANE(k) to[hands[k].parent] += weight * block[k];
    }
}

static void give_values(const place *p, long hand) {
    const walk_node *node = p->game->nodes + p->pass->node;
    const vec *slots = p->slots + 1;
    store(p->pass->values + hand, slots[p->pass->node - p->group->first_node]);
    for (int a = 0; node->kind == WALK_DECISION && a < node->children; a++)
        store(p->pass->values + (a + 1) * p->own + hand,
              slots[node->first_child + a - p->group->first_node]);
}

INLINE void walk_up(int bytes, int mode, const place *from) {
    const place here = *from, *p = &here;
    const walk_step *first = p->plan->up, *end = first + p->plan->up_count;
    float keep = p->pass->discounts.old_regret;
    vec *slots = p->slots;
    for (long hand = 0; hand < p->own; hand += WIDTH) {
        char *stored = mode == WALK_TRAIN ? p->game->regrets : p->game->averages;
        stored += strip_at(p, p->pass->player, hand) * bytes;
        take_leaves(p, hand);
        for (const walk_step *step = first; step < end; step++) {
            vec *children = slots + step->first_child, *value = slots + step->slot;
            if (step->edge < 0) {
                *value = WITH_COUNT(sum_of, step->actions, children);
                continue;
            }
            char *own = stored + (long)step->edge * WALK_STRIP * bytes;
            if (mode == WALK_TRAIN) {
                if (__builtin_expect(p->locked, 0)) add_bonus(from, step, hand);
                *value = WITH_COUNT(update_regrets, step->actions, bytes, own, keep, children);
            } else if (mode == WALK_EVALUATE) {
                *value = WITH_COUNT(follow, step->actions, bytes, own, children);
            } else {
                *value = WITH_COUNT(best_of, step->actions, children);
            }
            if (__builtin_expect(p->locked, 0)) follow_lock(from, step, hand);
        }
        if (p->sums)
            give_roots(p, hand);
        else
            give_values(from, hand);
    }
}

static void go_up(const place *p) {
    int mode = p->pass->mode;
    sweep_batches(BATCHES(p->group->showdowns), p->board, p->pass->player, p->reach, p->by_card,
                  p->values);
    for (int lane = 0; lane < p->group->terminals; lane += WIDTH)
        share_out_total(p->by_card + lane / WIDTH * WALK_CARDS,
                        load(p->plan->certain + lane) - load(p->plan->staked + lane));
    if (mode != WALK_TRAIN)
        walk_up(p->game->bytes, mode, p);
    else if (p->game->bytes == 2)
        walk_up(2, WALK_TRAIN, p);
    else
        walk_up(4, WALK_TRAIN, p);
}

INLINE int deal_batches(const place *p) { return (p->group->leaves - p->group->first_deal) / WIDTH; }
INLINE long sums_size(const place *p) { return deal_batches(p) * (p->own + 1); }
INLINE vec *deals_of(const place *p, vec *leaves, long hands) {
    return leaves + p->group->first_deal / WIDTH * (hands + 1);
}

static void make_up_for_sample(const place *p, vec *deals, int player) {
    const float *boost = p->board->boost[player];
    for (int b = 0; boost && b < deal_batches(p); b++, deals += p->board->padded[player] + 1)
        for (int i = 0; i < p->board->count[player]; i++) deals[i] *= boost[i];
}

/* A card that stands for others has counted for them all, so twins share out their sums. */
static void finish_deals(const place *p) {
    const walk_hand *hands = p->board->hands[p->pass->player];
    int count = p->board->count[p->pass->player];
    vec *sums = deals_of(p, p->values, p->own);
    make_up_for_sample(p, sums, p->pass->player);
    for (int b = 0; p->board->symmetric && b < deal_batches(p); b++, sums += p->own + 1) {
        for (int i = 0; i < count; i++)
            if (hands[i].twin != i) sums[hands[i].twin] += sums[i];
        for (int i = 0; i < count; i++)
            sums[i] = sums[hands[i].twin] / (float)(hands[i].twin == i ? hands[i].twins : 1);
    }
}

/* Walks some of the boards that follow from `above`, and puts the values of its deals in `sums`. */
static void walk_cards(const place *above, int first, int end, vec *sums, walk_scratch *scratch) {
    const walk_game *game = above->game;
    int street = above->board->street + 1;
    memset(sums, 0, sums_size(above) * sizeof(vec));
    for (int card = first; card < end; card++) {
        const walk_board *board = game->boards + above->board->first_child + card;
        for (int g = game->first_group[street]; g < game->first_group[street + 1]; g++) {
            place p = place_at(game, above->pass, board, game->groups + g, scratch);
            long batch = p.group->first_root / WIDTH;
            p.dealt_row = above->other + 1, p.sums_row = above->own + 1;
            p.dealt = deals_of(above, above->reach, above->other) + batch * p.dealt_row;
            p.sums = sums + batch * p.sums_row;
            go_down(&p);
            if (board->children) {
                make_up_for_sample(&p, deals_of(&p, p.reach, p.other), !p.pass->player);
                walk_cards(&p, 0, board->children, deals_of(&p, p.values, p.own), scratch);
                finish_deals(&p);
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
    make_up_for_sample(&p, deals_of(&p, p.reach, p.other), !pass->player);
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
    vec *total = deals_of(&p, p.values, p.own);
    long size = sums_size(&p);
    memcpy(total, sums, size * sizeof(vec));
    for (int part = 1; part < parts; part++)
        for (long i = 0; i < size; i++) total[i] += ((const vec *)sums)[part * size + i];
    finish_deals(&p);
    go_up(&p);
}
