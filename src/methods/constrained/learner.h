/* A complete search that learns where it fails (Boussemart, Hemery, Lecoutre and Sais, ECAI 2004).
 * It starts afresh ever more rarely, and then begins with the lines that have most often been dead
 * ends. So a small part of the board that has no solution is searched once, not once for each way
 * to fill the rest. It has no task numbers, and runs on one core. */
#ifndef METHODS_CONSTRAINED_LEARNER_H
#define METHODS_CONSTRAINED_LEARNER_H

#include "methods/constrained/tree.h"

struct learner {
    struct tree tree; /* whose pool is to be freed */
    uint64_t seed;
    int branch;                  /* the next to try */
    uint64_t retreats, patience; /* since the last start, and until the next */
};

/* For any N with up to PROBLEM_MAX_CONSTRAINED_N free rows. False without memory. */
bool learner_init(struct learner *learner, const struct problem *problem, uint64_t seed);

/* Goes on for so much of the tree's work. True if the search is over: the tree's board then holds a
 * solution if its fork has no rows left, and otherwise there is none. */
bool learner_run(struct learner *learner, uint64_t work);

/* Counts the free columns that sets of free rows can use. False without memory. */
bool learner_refute(const struct learner *learner, struct refutation *refutation);

#endif
