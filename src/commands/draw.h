/* Random choices that depend on a seed alone, so that a stopped job can make them again. */
#ifndef COMMANDS_DRAW_H
#define COMMANDS_DRAW_H

#include "commands/session.h"
#include "journal/history.h"

/* The latest draw of that share and shard, unless there is none or the session was given another
 * seed: then a new one. */
struct draw draw_choose(const struct session *session, const struct history *history,
                        double fraction, struct shard shard, bool *finished);

/* A new draw, whatever is on file. */
struct draw draw_anew(const struct session *session, const struct history *history, double fraction,
                      struct shard shard);

/* Whether a start that worked on the draw has answered the task. */
bool draw_has_answered(const struct draw *draw, const struct history *history, uint64_t task);

/* What an audit draws from. */
struct draw_pool {
    const struct history *history;
    const struct verdict *verdict;
    bool thorough; /* only a thorough standing counts as audited */
    bool again;    /* if all tasks have been audited, it takes them again */
};

/* Up to `*count` of the tasks that the draw has answered or that have not been audited, in rising
 * order, for the caller to free. */
uint64_t *draw_tasks(const struct draw *draw, struct draw_pool pool, uint64_t *count);

/* Orders 64-bit numbers, for qsort. */
int compare_numbers(const void *first, const void *second);

#endif
