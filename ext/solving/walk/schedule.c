/* A pass on the turn takes about a millisecond, which is too short to hand over through Python.
 * So threads take tasks from a counter, and whichever completes a pass begins the next. */
#include <sched.h>
#include <time.h>

#include "walk.h"

void walk_start(walk_schedule *s) {
    s->taken = s->done = 0;
    s->released = s->tasks_per_pass;
    s->build->begin(s->game, s->passes, s->top);
}

/* Waits are usually a few microseconds. A long one means that the cores are oversubscribed. */
static void wait_a_little(int waits) {
    static const struct timespec nap = {0, 50000};
    if (waits < 1000)
        sched_yield();
    else
        nanosleep(&nap, 0);
}

static void do_task(walk_schedule *s, walk_scratch *own, int64_t task) {
    int index = task / s->tasks_per_pass, part = task % s->tasks_per_pass;
    const walk_pass *pass = s->passes + index;
    if (s->game->boards[pass->board].children)
        s->build->deal(s->game, pass, s->top, part, s->tasks_per_pass, s->sums, own);
    int64_t done = __atomic_add_fetch(&s->done, 1, __ATOMIC_ACQ_REL);
    if (done % s->tasks_per_pass) return;
    s->build->finish(s->game, pass, s->top, s->tasks_per_pass, s->sums);
    if (index + 1 == s->pass_count) return;
    s->build->begin(s->game, pass + 1, s->top);
    __atomic_store_n(&s->released, done + s->tasks_per_pass, __ATOMIC_RELEASE);
}

void walk_work(walk_schedule *s, walk_scratch *own, int64_t limit) {
    int64_t task;
    for (int waits = 0; (task = __atomic_load_n(&s->taken, __ATOMIC_RELAXED)) < limit;) {
        if (task >= __atomic_load_n(&s->released, __ATOMIC_ACQUIRE)) {
            wait_a_little(waits++);
        } else if (__atomic_compare_exchange_n(&s->taken, &task, task + 1, 0, __ATOMIC_RELAXED,
                                               __ATOMIC_RELAXED)) {
            do_task(s, own, task);
            waits = 0;
        }
    }
}
