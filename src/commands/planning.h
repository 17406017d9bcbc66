/* Chooses how a problem is split into tasks, and splits it. */
#ifndef COMMANDS_PLANNING_H
#define COMMANDS_PLANNING_H

#include "base/shard.h"
#include "methods/method.h"

/* A plan with its splitter, which is NULL until planning_split. It must not move after that. */
struct split {
    struct plan plan;
    void *splitter;
};

/* Fails if the request does not fit the method. */
bool planning_choose(const struct plan_request *request, struct split *split, struct error *error);

/* Takes over a journal's plan, unless the request contradicts it. */
bool planning_resume(const struct plan_request *request, const char *journal,
                     const struct plan *recorded, struct split *split, struct error *error);

/* Fails with STATUS_STOPPED on a request to stop, and then leaves the plan unsplit. */
bool planning_split(struct split *split, struct error *error);

/* The same for a journal's plan, which must come out as it was recorded. */
bool planning_split_again(const struct plan *recorded, struct split *split, struct error *error);

/* Chooses and splits. A shard takes the plan of other shards whose journals lie beside its own, if
 * the request allows, since only then can they be merged. */
bool planning_split_new_journal(const struct plan_request *request, const char *journal,
                                struct shard shard, struct split *split, struct error *error);

void planning_free(struct split *split);

#endif
