/* Walking a heads-up betting tree with whole ranges.
 *
 * A walk is for one player. It carries the opponent's reach down the tree: for each of the
 * opponent's hands, its weight times the chance that it plays this way. It carries the player's
 * counterfactual values back up: for each hand, the payoffs summed over that reach.
 *
 * The vector code is compiled once for each instruction set. No sum runs across the lanes of a
 * vector, so every build rounds alike. Callers check all input.
 */
#ifndef ODDSLIB_WALK_H
#define ODDSLIB_WALK_H
#include <stdint.h>

enum {
    WALK_MOST_LANES = 16,
    WALK_STRIP = WALK_MOST_LANES, /* hands and leaves are padded to a multiple of this */
    WALK_MOST_ACTIONS = 17,       /* at one decision */
    WALK_HANDS = 1328,
    WALK_STREETS = 4,
    WALK_RIVER = 3,
    WALK_NO_CARD = 52, /* what a padding hand holds */
    WALK_CARDS = WALK_NO_CARD + 1,
    WALK_TRIO_SUMS = 52 * 52 + 22100 + 1 /* see trios.h */
};
enum { WALK_DECISION, WALK_FOLD, WALK_SHOWDOWN, WALK_DEAL };

/* Nodes are ordered by street. A line is one way to reach a street. The nodes that follow from it
 * on that street are adjacent, its root first, and so are a node's children. */
typedef struct {
    int64_t action;  /* the one that led here */
    int64_t pot;     /* with the bets on the table */
    int64_t matched; /* what is played for, without an unmatched bet; a loss costs half of this */
    int64_t to_call; /* at a decision */
    int32_t kind, street;
    int32_t all_in; /* whether the action was a bet or raise that leaves a stack empty if called */
    int32_t player; /* who acts, or who folded */
    int32_t parent, first_child, children;
    int32_t edge; /* how many actions this player has at the street's earlier decisions */
    int32_t line; /* its number among the street's lines */
} walk_node;

typedef struct {
    uint8_t first, second;
    uint8_t dead;    /* in Shrinkage the card that it has just discarded, or else `second` again */
    uint8_t twins;   /* how many have this one as their twin */
    uint16_t parent; /* its place on the board before the last card */
    uint16_t same;   /* its place among the opponent's hands, or their padded count */
    uint16_t twin;   /* the first hand that is the same but for a change of suits */
    uint16_t strength; /* 0 before the river, where all hands count as tied */
    /* Counts of the opponent's hands, which on the river are sorted from the weakest. */
    uint16_t beats, beats_or_ties;
} walk_hand;

typedef struct {
    const walk_hand *hands[2];
    const float *boost[2]; /* by hand, if only some next cards are dealt: see boards.pyx */
    int64_t offset[2]; /* of each player's regrets and averages: by group, strip, edge and hand */
    int count[2], padded[2];
    int street, first_child, children;
    int trios;     /* whether the hands have dead cards */
    int symmetric; /* whether any hand has a twin */
    float weight;  /* the chance of its last card, and of those that it stands for */
} walk_board;

/* A decision, by its slots. Slot 0 is always zero, and a group's nodes follow. Their numbers are
 * kept multiplied by WALK_SLOT, so that one instruction finds the address. */
enum { WALK_SLOT = 8 };
typedef struct {
    int32_t slot, reach, first_child, actions;
    int32_t edge; /* its place in a strip; on the way up, -1 for the opponent's decisions */
} walk_step;

/* How one player walks a group. */
typedef struct {
    walk_step *down, *up;
    int down_count, up_count;
    int32_t *reach_of;   /* by slot: the slot that has the opponent's reach */
    int32_t *leaf_reach; /* the same, by leaf */
    float *certain;      /* by leaf: the payoff of a fold or a tie */
    float *staked;       /* what a win adds to that, and a loss takes away */
} walk_plan;

/* Lines that are walked together: enough to fill the lanes, and few enough to stay in the cache.
 * Only the river has more than one group. The leaves are the showdowns, then the folds, and then,
 * from a new strip, the deals. */
typedef struct {
    int first_node, nodes, lines;
    int showdowns, terminals, first_deal, leaves;
    int first_root; /* where its lines start among the deals of the street before */
    int to_next;    /* how far on the group is that is walked next, on this board or the next */
    int first_edge[2], edges[2];
    int32_t *roots, *leaf_slots;
    walk_plan plans[2];
} walk_group;

/* Each has a row of hands for each action. */
typedef struct {
    int board, node;
    float *probabilities; /* negative for a hand that is free */
    float *bonus;         /* added to the values in training */
} walk_lock;

typedef struct {
    const walk_node *nodes;
    const walk_board *boards;
    const walk_group *groups;
    const walk_lock *locks;
    int first_group[WALK_STREETS + 1], lock_count;
    int bytes; /* of each regret and average: IEEE half or single precision */
    char *regrets, *averages;
} walk_game;

enum {
    WALK_TRAIN,    /* update the walker's regrets and the opponent's average strategy */
    WALK_EVALUATE, /* both play their average strategies */
    WALK_RESPOND   /* the walker plays a best response to the opponent's average strategy */
};

/* A strategy is added to the average with a weight of `new_average` * reach + `unreached`. */
typedef struct { float old_regret, old_average, new_average, unreached; } walk_discounts;

typedef struct {
    int mode, player;
    walk_discounts discounts;
    int board, node; /* where it starts */
    const float *reach;
    float *values; /* out: a row for the node, and then one for each of the others */
    int first_other, others; /* nodes of its group, which are usually its children */
} walk_pass;

/* One thread's memory, aligned for vectors. */
typedef struct {
    float *reach[WALK_STREETS], *values[WALK_STREETS]; /* by hand, a strip more than the leaves */
    float *sums;                                       /* by hand, for the turn's deals */
    float *slots;                                      /* a strip for each node, and one more */
    float *trio_sums;                                  /* for each terminal, with dead cards */
} walk_scratch;

/* A bundle is some tied hands of one kind that all hold one card. Each hand is a member of three:
 * one for each of its cards, and one whose card is WALK_NO_CARD, which counts towards the total. */
typedef struct { uint16_t card, kind; } walk_bundle;
typedef struct { uint16_t parent, bundles[3]; } walk_member;
/* Where a run of tied hands ends, and where its bundles do. */
typedef struct { uint16_t end_hand, end_bundle; } walk_tie;

/* A best response on the river to a fixed strategy, on one line for each lane. The lines have
 * one shape, and both players may hold any hand. A hand's `same` is here its kind: hands of one
 * kind play alike. */
enum { WALK_PATHS = 16, WALK_TABLE_ROWS = 2 * WALK_PATHS };
typedef struct {
    const walk_node *nodes;
    const uint8_t *path_of; /* by node: the opponent's last action on the street, or 0 */
    const walk_hand *hands; /* from the weakest */
    const walk_member *members;
    const walk_bundle *bundles;
    const walk_tie *ties;
    int hand_count, bundle_count, player, kinds;
    float weight; /* the chance of this river */
    int32_t roots[WALK_MOST_LANES];
    const float **paths; /* by kind and lane: the chance of each of WALK_PATHS */
    const float *reach;  /* by the hand's `parent`, and lane */
    float *values;       /* the same, and added to */
    float *table;        /* scratch, aligned: WALK_TABLE_ROWS vectors for each kind */
    float *lanes;        /* scratch, aligned: a vector for each hand and each bundle */
} walk_response;

typedef struct {
    const char *name;
    /* A pass is `begin`, then `deal` for each part of the next cards in any order, then `finish`.
     * `sums` has, for each part, the walker's values at the deals. */
    void (*begin)(const walk_game *, const walk_pass *, walk_scratch *top);
    void (*deal)(const walk_game *, const walk_pass *, const walk_scratch *top, int part, int parts,
                 float *sums, walk_scratch *own);
    void (*finish)(const walk_game *, const walk_pass *, walk_scratch *top, int parts,
                   const float *sums);
    int width; /* its lanes */
    void (*respond)(const walk_response *);
} walk_build;

#define WALK_MAX_BUILDS 3
/* Lists the builds that this processor can run, fastest first, and returns their number. */
int walk_builds(walk_build found[WALK_MAX_BUILDS]);

/* Passes that start on one board, shared out between threads. A task is some next cards of one
 * pass. The result does not depend on how many threads take part, or on when they do. */
typedef struct {
    const walk_build *build;
    const walk_game *game;
    const walk_pass *passes;
    int pass_count, tasks_per_pass;
    walk_scratch *top;
    float *sums;
    int64_t taken, done, released; /* counts of tasks */
} walk_schedule;

void walk_start(walk_schedule *);
/* Works until `limit` tasks have been taken. Any number of threads may call it at once. */
void walk_work(walk_schedule *, walk_scratch *own, int64_t limit);

#endif
