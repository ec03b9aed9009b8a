/* A best response on the river, with one betting line in each lane. See `walk_response`.
 *
 * A plan is one way for the responder to play out the round, such as "check, then call a bet".
 * There are about ten, and a hand's value is that of its best one. Against each kind of hand, a
 * plan wins a sure amount through folds, and stakes another amount on the showdown. So one sweep
 * from the weakest hand up scores a plan, however many ways it can end. The sweep adds whole
 * bundles of hands at a time, and is shared by a batch of plans.
 */
enum { BATCH = 5 };

/* The folds and showdowns that a plan can lead to. */
typedef struct { int count, nodes[WALK_PATHS]; } plan;

/* What each plan of a batch gets from one kind of hand. */
typedef struct { vec on_tie[BATCH], on_loss[BATCH], staked[BATCH]; } payoffs;

typedef struct {
    const walk_response *job;
    unsigned played; /* the paths that have a chance in some lane */
    int waiting;     /* the plans in the batch */
    vec *chances;    /* by path and kind */
    payoffs *by_kind;
    vec *bundle_reach, *best;
} responder;

_Static_assert(WALK_PATHS + sizeof(payoffs) / sizeof(vec) <= WALK_TABLE_ROWS, "a table too small");

static unsigned read_chances(const walk_response *job, vec *chances) {
    vec block[WIDTH];
    unsigned played = 0;
    for (int first = 0; first < WALK_PATHS; first += WIDTH) {
        vec seen = {0};
        for (long kind = 0; kind < job->kinds; kind++) {
            EACH_LANE(lane) seen += block[lane] = load(job->paths[kind * WIDTH + lane] + first);
            transpose(block);
            EACH_LANE(k) chances[(first + k) * job->kinds + kind] = block[k];
        }
        EACH_LANE(k) played |= (unsigned)(seen[k] > 0) << (first + k);
    }
    return played;
}

/* It goes through the hands in the order of their reach in memory, which the cache can foresee. */
static void sum_bundles(const walk_response *job, vec *sums) {
    memset(sums, 0, job->bundle_count * sizeof(vec));
    for (long i = 0, count = job->hand_count; i < count; i++) {
        walk_member member = job->members[i];
        vec reach = load(job->reach + member.parent * WIDTH);
        for (int k = 0; k < 3; k++) sums[member.bundles[k]] += reach;
    }
}

#define EACH_PLAN(p) _Pragma("GCC unroll 5") for (int p = 0; p < plans; p++)

/* Moves bundles half a pot the responder's way: from a loss to a tie, or from a tie to a win. */
INLINE void overtake(int plans, const responder *r, long first, long end, vec by_card[][BATCH]) {
    const walk_bundle *bundles = r->job->bundles;
    const payoffs *by_kind = r->by_kind;
    const vec *bundle_reach = r->bundle_reach;
    for (long j = first; j < end; j++) {
        vec reach = bundle_reach[j], *sums = by_card[bundles[j].card];
        const vec *staked = by_kind[bundles[j].kind].staked;
        EACH_PLAN(p) sums[p] += reach * staked[p];
    }
}

INLINE void sweep_plans(int plans, const responder *r) {
    const walk_response job = *r->job;
    const payoffs *by_kind = r->by_kind;
    const vec *bundle_reach = r->bundle_reach;
    vec by_card[WALK_NO_CARD + 1][BATCH] = {0}, total[BATCH], *best = r->best;
    for (long j = 0; j < job.bundle_count; j++) {
        vec reach = bundle_reach[j], *sums = by_card[job.bundles[j].card];
        const vec *on_loss = by_kind[job.bundles[j].kind].on_loss;
        EACH_PLAN(p) sums[p] += reach * on_loss[p];
    }
    const walk_tie *tie = job.ties;
    for (long i = 0, j = 0; i < job.hand_count; j = tie++->end_bundle) {
        overtake(plans, r, j, tie->end_bundle, by_card);
        EACH_PLAN(p) total[p] = by_card[WALK_NO_CARD][p];
        for (long end = tie->end_hand; i < end; i++) {
            const walk_hand *hand = job.hands + i;
            const vec *first = by_card[hand->first], *second = by_card[hand->second];
            const vec *on_tie = by_kind[hand->same].on_tie;
            vec reach = load(job.reach + hand->parent * WIDTH), value = best[i];
            EACH_PLAN(p) value = vmax(value, total[p] - first[p] - second[p] + reach * on_tie[p]);
            best[i] = value;
        }
        overtake(plans, r, j, tie->end_bundle, by_card);
    }
}

/* A constant count lets the compiler unroll the loops over the plans. */
static void score_batch(responder *r) {
    switch (r->waiting) {
    case 1: sweep_plans(1, r); break;
    case 2: sweep_plans(2, r); break;
    case 3: sweep_plans(3, r); break;
    case 4: sweep_plans(4, r); break;
    case 5: sweep_plans(5, r); break;
    }
    r->waiting = 0;
}

static void add_plan(responder *r, const plan *endings) {
    const walk_response *job = r->job;
    const vec *chances[WALK_PATHS];
    vec stakes[WALK_PATHS];
    int shown[WALK_PATHS], p = r->waiting++;
    for (int e = 0; e < endings->count; e++) {
        const walk_node *node = job->nodes + endings->nodes[e];
        EACH_LANE(lane) stakes[e][lane] = (float)node[job->roots[lane] - job->roots[0]].matched;
        shown[e] = node->kind == WALK_SHOWDOWN;
        stakes[e] *= !shown[e] && node->player == job->player ? -0.5f : 0.5f;
        chances[e] = r->chances + (long)job->path_of[endings->nodes[e]] * job->kinds;
    }
    for (long kind = 0; kind < job->kinds; kind++) {
        vec sure = {0}, staked = {0};
        for (int e = 0; e < endings->count; e++) {
            if (shown[e])
                staked += stakes[e] * chances[e][kind];
            else
                sure += stakes[e] * chances[e][kind];
        }
        payoffs *own = r->by_kind + kind;
        own->on_tie[p] = sure, own->on_loss[p] = sure - staked, own->staked[p] = staked;
    }
    if (r->waiting == BATCH) score_batch(r);
}

INLINE int is_played(const responder *r, int index) {
    return r->played >> r->job->path_of[index] & 1;
}

/* Lists the plans from a node on. Once the round has begun, only a bet or a raise keeps it going,
 * so at most one of the opponent's actions leads to another decision. */
static void list_plans(responder *r, int index, plan endings) {
    const walk_node *nodes = r->job->nodes, *node = nodes + index;
    int end = node->first_child + node->children, next = 0;
    if (node->kind != WALK_DECISION) {
        endings.nodes[endings.count++] = index;
    } else if (node->player == r->job->player) {
        for (int child = node->first_child; child < end; child++)
            if (nodes[child].kind != WALK_FOLD || node->pot > node->matched)
                list_plans(r, child, endings);
        return;
    }
    for (int child = node->first_child; child < end; child++) {
        if (!is_played(r, child)) continue;
        if (nodes[child].kind == WALK_DECISION)
            next = child;
        else
            endings.nodes[endings.count++] = child;
    }
    if (next)
        list_plans(r, next, endings);
    else
        add_plan(r, &endings);
}

static void add_best_plans(responder *r, int index) {
    const walk_response job = *r->job;
    vec *best = r->best;
    for (long i = 0; i < job.hand_count; i++) best[i] = splat(-INFINITY);
    list_plans(r, index, (plan){0});
    score_batch(r);
    for (long i = 0; i < job.hand_count; i++) {
        float *to = job.values + job.hands[i].parent * WIDTH;
        store(to, load(to) + best[i] * job.weight);
    }
}

static void respond(const walk_response *job) {
    const walk_node *root = job->nodes + job->roots[0];
    vec *table = (vec *)job->table, *lanes = (vec *)job->lanes;
    responder r = {job, read_chances(job, table), 0, table,
                   (payoffs *)(table + WALK_PATHS * job->kinds), lanes, lanes + job->bundle_count};
    sum_bundles(job, r.bundle_reach);
    if (root->kind != WALK_DECISION || root->player == job->player) {
        add_best_plans(&r, job->roots[0]);
        return;
    }
    /* Acting second, the responder has one plan for a check and another for a bet. */
    for (int child = root->first_child; child < root->first_child + root->children; child++)
        if (is_played(&r, child)) add_best_plans(&r, child);
}
