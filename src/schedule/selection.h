/* Which tasks a job solves, and in what order. A position is a place in that order. */
#ifndef SCHEDULE_SELECTION_H
#define SCHEDULE_SELECTION_H

#include "base/shard.h"
#include "trust/errand.h"

enum schedule { SCHEDULE_DYNAMIC, SCHEDULE_BLOCK, SCHEDULE_CYCLIC, SCHEDULE_COUNT };

/* In the order of the enum, then NULL. */
extern const char *const schedule_names[SCHEDULE_COUNT + 1];

struct recheck {
    uint64_t task;
    struct errand errand;
};

/* The first `length` positions walk through the task numbers in steps, wrapping round. Each step
 * is held for `repeat` positions, and the walk starts again after `period` steps. With `parts` it
 * goes through one shard after the other instead, with `period` positions for each. The rechecks
 * follow. */
struct selection {
    uint64_t length, first, step, period, repeat, plan_tasks;
    uint64_t *parts;
    struct errand errand;                              /* of the walk */
    bool (*wants)(const void *context, uint64_t task); /* if set, the walk takes only those */
    const void *context;
    struct recheck *rechecks;
    size_t recheck_count, recheck_capacity;
    uint64_t size; /* the positions that are to be solved */
};

enum { ANY_WORKER = -1 };

/* Positions that may go to the same workers. */
struct queue {
    uint64_t next, end, step;
    int owner;
    struct errand errand;
};

struct selection selection_of_parts(uint64_t plan_tasks, struct parts parts);

/* An endless walk over `period` different tasks, whose every beginning is spread evenly over the
 * plan. The caller ends it, or shortens `length` and `size`. The plan must have tasks. */
struct selection selection_of_spread(uint64_t plan_tasks, uint64_t period, uint64_t repeat,
                                     uint64_t seed);

/* Adds a recheck. Once all are in, selection_group puts those with equal errands together. */
void selection_add(struct selection *selection, uint64_t task, const struct errand *errand);
void selection_group(struct selection *selection);

void selection_free(struct selection *selection);

uint64_t selection_task(const struct selection *selection, uint64_t position);
bool selection_wants(const struct selection *selection, uint64_t position);

/* To be freed by the caller. Under a static schedule, queue i belongs to worker i. */
struct queue *selection_queues(const struct selection *selection, enum schedule schedule,
                               int workers, size_t *count);

#endif
