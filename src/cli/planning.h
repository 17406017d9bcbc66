/* Chooses how a problem is split into tasks, and splits it. */
#ifndef CLI_PLANNING_H
#define CLI_PLANNING_H

#include "cli/options.h"

/* A plan with its splitter, which is NULL until planning_split. It must not move after that. */
struct split {
    struct plan plan;
    void *splitter;
};

/* Fails if an option does not fit the method. A plan for boards never uses symmetry. */
bool planning_choose(const struct options *options, const struct problem *problem, bool for_boards,
                     struct split *split, struct error *error);

/* Takes over a journal's plan, unless the problem or an option contradicts it. */
bool planning_resume(const struct options *options, const struct problem *problem,
                     const struct plan *recorded, struct split *split, struct error *error);

/* Fails with STATUS_STOPPED on a request to stop, and then leaves the plan unsplit. */
bool planning_split(struct split *split, struct error *error);

/* The same for a journal's plan, which must come out as it was recorded. */
bool planning_split_again(const struct plan *recorded, struct split *split, struct error *error);

void planning_free(struct split *split);

#endif
