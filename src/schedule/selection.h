/* Which tasks a job solves, and in what order. A position is a place in that order. */
#ifndef SCHEDULE_SELECTION_H
#define SCHEDULE_SELECTION_H

#include "journal/history.h"

enum schedule { SCHEDULE_DYNAMIC, SCHEDULE_BLOCK, SCHEDULE_CYCLIC, SCHEDULE_COUNT };

/* In the order of the enum, then NULL. */
extern const char *const schedule_names[SCHEDULE_COUNT + 1];

/* Where a task was solved before. A second opinion should come from somewhere else. */
struct origin {
    const char *hosts[2]; /* the latest first, which matters most; either may be NULL */
    const char *kernel;
};

struct recheck {
    uint64_t task;
    struct origin origin;
};

/* The first `length` positions walk through the task numbers in steps, wrapping round. Each step
 * is held for `repeat` positions, and the walk starts again after `period` steps. With `parts` it
 * goes through one shard after the other instead, with `period` positions for each. The rechecks
 * follow. */
struct selection {
    uint64_t length, first, step, period, repeat, plan_tasks;
    uint64_t *parts;
    const struct history *history; /* if set, the walk passes over tasks that it has answers for */
    struct recheck *rechecks;
    size_t recheck_count, recheck_capacity;
    uint64_t size; /* the positions that are to be solved */
};

enum { ANY_WORKER = -1 };

/* Positions that may go to the same workers. */
struct queue {
    uint64_t next, end, step;
    int owner;
    struct origin avoid;
};

/* With a history, both take only the tasks that are missing or disputed. */
struct selection selection_of_parts(uint64_t plan_tasks, struct parts parts,
                                    const struct history *history);
struct selection selection_of_shard(uint64_t plan_tasks, struct shard shard,
                                    const struct history *history);

/* An endless walk over `period` different tasks, whose every beginning is spread evenly over the
 * plan. The caller ends it, or shortens `length` and `size`. The plan must have tasks. */
struct selection selection_of_spread(uint64_t plan_tasks, uint64_t period, uint64_t repeat,
                                     uint64_t seed);

/* Those of a draw's tasks that none of its starts has answered. */
struct selection selection_of_audit(const struct history *history, const struct draw *draw,
                                    const uint64_t *tasks, uint64_t count);

void selection_free(struct selection *selection);

uint64_t selection_task(const struct selection *selection, uint64_t position);
bool selection_wants(const struct selection *selection, uint64_t position);

/* True for a task that was selected because it is disputed. */
bool selection_is_recount(const struct selection *selection, uint64_t position);

/* To be freed by the caller. Under a static schedule, queue i belongs to worker i. */
struct queue *selection_queues(const struct selection *selection, enum schedule schedule,
                               int workers, size_t *count);

#endif
