/* Every rank answers the same few questions again and again. Finds those that answer wrongly, and
 * how fast each is. A pure record: answers go in, marks come out. */
#ifndef CLUSTER_EXAM_H
#define CLUSTER_EXAM_H

#include "base/count.h"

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
};

/* One rank's record over any number of exams. Starts as {0}. */
struct marks {
    enum fault fault;
    bool silent;
    uint64_t tasks;
    double seconds, average_seconds; /* its own time, and that of the mean rank for the same work */
};

struct exam;

/* `marks` has an entry for each rank, and outlives the exam. */
struct exam *exam_new(struct marks *marks, int ranks, size_t questions);

void exam_add(struct exam *exam, int rank, size_t question, uint64_t answer, double seconds);
bool exam_has_all_answers(const struct exam *exam, int rank);

/* Marks and frees. `total`, if not NULL, is what a rank's answers must add up to. */
void exam_end(struct exam *exam, const count128 *total);

#endif
