/* In a burn-in every rank solves the same few tasks, here numbered from 0, again and again. This
 * compares the answers to find the ranks that are wrong, and how fast each is. */
#ifndef CLUSTER_CROSS_CHECK_H
#define CLUSTER_CROSS_CHECK_H

#include "base/count.h"
#include "methods/method.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* From the mildest to the gravest. */
enum fault {
    FAULT_NONE,
    FAULT_UNSETTLED, /* as many ranks gave another answer, so either may be at fault */
    FAULT_OUTVOTED,
    FAULT_INCONSISTENT,
    FAULT_WRONG_TOTAL,
    FAULT_SELF_CHECK, /* found by the method itself */
};

/* One rank's health over any number of cross-checks. Starts as {0}. */
struct rank_health {
    enum fault fault;
    bool silent;
    uint64_t tasks;
    double seconds, average_seconds; /* its own time, and that of the mean rank for the same work */
};

struct cross_check;

/* `health` has an entry for each rank, and outlives the cross-check. */
struct cross_check *cross_check_new(struct rank_health *health, int ranks, size_t tasks);

void cross_check_add(struct cross_check *check, int rank, size_t task, struct task_result answer,
                     double seconds);
bool cross_check_has_all_answers(const struct cross_check *check, int rank);

/* Brings `health` up to date, and frees the check. `total`, if not NULL, is what a rank's answers
 * must add up to. */
void cross_check_end(struct cross_check *check, const count128 *total);

#endif
