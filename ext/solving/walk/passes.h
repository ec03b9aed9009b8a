/* A pass of counterfactual regret minimisation, or of a best response.
 *
 * The walk takes one board at a time, and on it many betting lines: down through their decisions,
 * into each next card, across their terminal nodes, and back up. All showdowns on a board have
 * one order of hands, so their rows are transposed and swept side by side.
 */
#include "decisions.h"
#include "sweep.h"

/* A group of lines on a board. */
typedef struct {
    const walk_game *game;
    const walk_pass *pass;
    const walk_board *board;
    const walk_group *group;
    float *reach, *values;
    long own, other; /* the lengths of the players' rows */
} place;

INLINE place place_at(const walk_game *game, const walk_pass *pass, const walk_board *board,
                      const walk_group *group, const walk_scratch *scratch) {
    return (place){game, pass, board, group, scratch->reach[board->street],
                   scratch->values[board->street], board->padded[pass->player],
                   board->padded[!pass->player]};
}

INLINE float *reach_at(const place *p, int node) {
    int holder = p->game->reach_from[p->pass->player][node];
    return p->reach + (holder - p->group->first_node) * p->other;
}

INLINE float *values_at(const place *p, int node) {
    return p->values + (node - p->group->first_node) * p->own;
}

INLINE int64_t storage_of(const place *p, const walk_node *node) {
    return p->board->offset[node->player] + (int64_t)node->edge * p->board->padded[node->player];
}

static void go_down(const place *p, int first_node) {
    const walk_game *game = p->game;
    for (int index = first_node; index < p->group->end_node; index++) {
        const walk_node *node = game->nodes + index;
        if (node->kind != WALK_DECISION || node->player == p->pass->player) continue;
        float *reach = reach_at(p, index), *children = reach_at(p, node->first_child);
        int64_t at = storage_of(p, node);
        if (p->pass->mode == WALK_TRAIN)
            WITH_COUNT(split_and_average, node->children, p->other, game->regrets + at,
                       game->averages + at, p->pass->keep_average, reach, children);
        else
            WITH_COUNT(split, node->children, p->other, game->averages + at, reach, children);
    }
}

/* Twins must get the very same values. Otherwise rounding would let their strategies drift
 * apart, and one card could no longer stand for another. */
static void copy_to_twins(const place *p, float *values) {
    const walk_hand *hands = p->board->hands[p->pass->player];
    for (int i = 0; i < p->board->count[p->pass->player]; i++) values[i] = values[hands[i].twin];
}

/* The stored rows are far too many for the cache. While terminals are scored, which needs none of
 * them, we fetch the walker's rows for this group and the opponent's for the next. */
typedef struct { uintptr_t own, other, other_averages, done, size; } lookahead;

INLINE lookahead rows_ahead(const place *p) {
    int player = p->pass->player;
    const walk_group *group = p->group;
    const float *weights = p->pass->mode == WALK_TRAIN ? p->game->regrets : p->game->averages;
    int64_t own = p->board->offset[player] + group->first_edge[player] * p->own;
    int64_t other = p->board->offset[!player] + group->end_edge[!player] * p->other;
    int64_t size = (group->end_edge[player] - group->first_edge[player]) * p->own;
    return (lookahead){(uintptr_t)(weights + own), (uintptr_t)(weights + other),
                       (uintptr_t)(p->game->averages + other), 0, size * sizeof(float)};
}

INLINE void fetch_some(lookahead *ahead) {
    for (int line = 0; line < WIDTH / 4 && ahead->done < ahead->size; line++, ahead->done += 64) {
        __builtin_prefetch((void *)(ahead->own + ahead->done), 0, 2);
        __builtin_prefetch((void *)(ahead->other + ahead->done), 0, 2);
        __builtin_prefetch((void *)(ahead->other_averages + ahead->done), 0, 2);
    }
}

INLINE void score_terminals(const place *p, const int32_t *nodes, int count, vec *lanes,
                            lookahead *ahead, int showdown) {
    const walk_board *board = p->board;
    int player = p->pass->player;
    const walk_hand *hands = board->hands[player];
    vec by_card[CARD_SUMS], block[WIDTH], stakes, *reach = lanes, *beaten = lanes + p->other + 1;
    const float *from[WIDTH];
    float *to[WIDTH];
    EACH_LANE(lane) {
        int index = nodes[lane < count ? lane : 0];
        const walk_node *node = p->game->nodes + index;
        float stake = (float)node->matched * p->game->payoff_scale;
        stakes[lane] = !showdown && node->player == player ? -stake : stake;
        from[lane] = reach_at(p, index);
        to[lane] = values_at(p, index);
    }
    for (long j = 0, n = p->other; j < n; j += WIDTH) {
        EACH_LANE(lane) block[lane] = load(from[lane] + j);
        transpose(block);
        fetch_some(ahead);
        EACH_LANE(k) reach[j + k] = block[k];
    }
    reach[p->other] = (vec){0};
    vec total = showdown ? sweep_hands(board, player, reach, by_card, beaten)
                         : sum_hands(board, !player, reach, by_card);
    for (long i = 0, n = p->own; i < n; i += WIDTH) {
        EACH_LANE(k) {
            vec against = unblocked(total, by_card, hands[i + k]);
            block[k] = stakes * (showdown ? beaten[i + k] - against
                                          : against + reach[hands[i + k].same]);
        }
        transpose(block);
        fetch_some(ahead);
        EACH_LANE(lane) store(to[lane] + i, block[lane]);
    }
    for (int lane = 0; board->symmetric && lane < WIDTH && lane < count; lane++)
        copy_to_twins(p, to[lane]);
}

static void apply_locks(const place *p, int index) {
    const walk_game *game = p->game;
    const walk_node *node = game->nodes + index;
    for (const walk_lock *lock = game->locks; lock < game->locks + game->lock_count; lock++) {
        if (lock->node != index || game->boards + lock->board != p->board) continue;
        float *values = values_at(p, index), *children = values_at(p, node->first_child);
        int64_t stored = storage_of(p, node);
        for (long i = 0; i < p->own; i++) {
            if (lock->probabilities[i] < 0) continue;
            values[i] = 0;
            for (long at = i; at < node->children * p->own; at += p->own) {
                float chance = lock->probabilities[at];
                values[i] += chance * children[at];
                if (p->pass->mode == WALK_TRAIN)
                    game->regrets[stored + at] = game->averages[stored + at] = chance;
            }
        }
    }
}

static void go_up(const place *p, vec *lanes) {
    const walk_game *game = p->game;
    const walk_group *group = p->group;
    lookahead ahead = rows_ahead(p);
    for (int t = group->first_fold; t < group->first_showdown; t += WIDTH)
        score_terminals(p, game->terminals + t, group->first_showdown - t, lanes, &ahead, 0);
    for (int t = group->first_showdown; t < group->end_showdown; t += WIDTH)
        score_terminals(p, game->terminals + t, group->end_showdown - t, lanes, &ahead, 1);
    for (int index = group->end_node - 1; index >= group->first_node; index--) {
        const walk_node *node = game->nodes + index;
        if (node->kind != WALK_DECISION) continue;
        float *values = values_at(p, index), *children = values_at(p, node->first_child);
        if (node->player != p->pass->player) {
            WITH_COUNT(add_up, node->children, p->own, children, values);
            continue;
        }
        if (p->pass->mode == WALK_TRAIN)
            WITH_COUNT(update_regrets, node->children, p->own, game->regrets + storage_of(p, node),
                       p->pass->keep_regret, children, values);
        else if (p->pass->mode == WALK_EVALUATE)
            follow(node->children, p->own, game->averages + storage_of(p, node), children, values);
        else
            WITH_COUNT(take_best, node->children, p->own, children, values);
        if (game->lock_count) apply_locks(p, index);
    }
}

INLINE long sums_size(const place *p) { return p->game->lines[p->board->street + 1] * p->own; }

/* A card that stands for others has counted for them all, so twins share out their sums. */
static void average_twins(const place *p, float *values) {
    const walk_hand *hands = p->board->hands[p->pass->player];
    float twins[WALK_HANDS];
    for (int i = 0; i < p->board->count[p->pass->player]; i++) {
        twins[i] = 1;
        if (hands[i].twin == i) continue;
        values[hands[i].twin] += values[i];
        twins[hands[i].twin]++;
    }
    for (int i = 0; i < p->board->count[p->pass->player]; i++) values[i] /= twins[i];
    copy_to_twins(p, values);
}

/* Gives each deal its values, from `parts` sets of sums over the next cards. */
static void score_deals(const place *p, const float *sums, int parts) {
    int next = p->board->street + 1;
    float chance = 1.0f / (52 - 4 - (p->board->street + 2));
    for (int line = 0; line < p->game->lines[next]; line++) {
        float *values = values_at(p, p->game->nodes[p->game->roots[next][line]].parent);
        memset(values, 0, p->own * sizeof(float));
        for (int part = 0; part < parts; part++) {
            const float *row = sums + part * sums_size(p) + line * p->own;
            for (long i = 0; i < p->own; i += WIDTH)
                store(values + i, load(values + i) + load(row + i) * chance);
        }
        if (p->board->symmetric) average_twins(p, values);
    }
}

/* Walks a board that follows from `above`, and adds the values of its lines to `sums`. */
static void walk_card(const place *above, const walk_board *board, float *sums,
                      walk_scratch *scratch) {
    const walk_game *game = above->game;
    int player = above->pass->player, street = board->street;
    const walk_hand *own = board->hands[player], *other = board->hands[!player];
    const int32_t *roots = game->roots[street];
    for (int g = game->first_group[street]; g < game->first_group[street + 1]; g++) {
        place p = place_at(game, above->pass, board, game->groups + g, scratch);
        for (int line = p.group->first_line; line < p.group->end_line; line++) {
            const float *from = reach_at(above, game->nodes[roots[line]].parent);
            float *to = reach_at(&p, roots[line]);
            long j = 0;
            for (long count = board->count[!player]; j < count; j++) to[j] = from[other[j].parent];
            for (; j < p.other; j++) to[j] = 0;
        }
        go_down(&p, p.group->first_node);
        if (board->children) {
            memset(scratch->sums[street], 0, sums_size(&p) * sizeof(float));
            for (int card = 0; card < board->children; card++)
                walk_card(&p, game->boards + board->first_child + card, scratch->sums[street],
                          scratch);
            score_deals(&p, scratch->sums[street], 1);
        }
        go_up(&p, (vec *)scratch->lanes);
        for (int line = p.group->first_line; line < p.group->end_line; line++) {
            const float *from = values_at(&p, roots[line]), weight = board->weight;
            float *to = sums + line * above->own;
            for (long i = 0, count = board->count[player]; i < count; i++)
                to[own[i].parent] += weight * from[i];
        }
    }
}

INLINE place first_place(const walk_game *game, const walk_pass *pass, const walk_scratch *top) {
    const walk_board *board = game->boards + pass->board;
    const walk_group *group = game->groups + game->first_group[board->street];
    while (group->end_node <= pass->node) group++;
    return place_at(game, pass, board, group, top);
}

static void begin(const walk_game *game, const walk_pass *pass, walk_scratch *top) {
    place p = first_place(game, pass, top);
    /* From a later node than the root, the other lines of its group are walked with no reach. */
    if (pass->node) memset(p.reach, 0, game->rows_size[p.board->street] * sizeof(float));
    memcpy(reach_at(&p, pass->node), pass->reach, p.other * sizeof(float));
    go_down(&p, pass->node);
}

static void deal(const walk_game *game, const walk_pass *pass, const walk_scratch *top, int card,
                 float *sums, walk_scratch *own) {
    place p = first_place(game, pass, top);
    sums += card * sums_size(&p);
    memset(sums, 0, sums_size(&p) * sizeof(float));
    walk_card(&p, game->boards + p.board->first_child + card, sums, own);
}

static void finish(const walk_game *game, const walk_pass *pass, walk_scratch *top,
                   const float *sums) {
    place p = first_place(game, pass, top);
    const walk_node *node = game->nodes + pass->node;
    if (p.board->children) score_deals(&p, sums, p.board->children);
    go_up(&p, (vec *)top->lanes);
    if (!pass->values) return;
    memcpy(pass->values, values_at(&p, pass->node), p.own * sizeof(float));
    if (node->kind == WALK_DECISION)
        memcpy(pass->values + p.own, values_at(&p, node->first_child),
               node->children * p.own * sizeof(float));
}
