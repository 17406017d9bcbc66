/* Finds one solution: the tree's tasks go to all ranks, and the other searches run on rank 0. */
#ifndef COMMANDS_SOLVE_H
#define COMMANDS_SOLVE_H

#include "commands/listing.h"
#include "methods/completion.h"

struct solve {
    struct plan_request plan; /* with a method or a depth, only that tree is searched */
    const uint64_t *seed;     /* for a random solution, or NULL */
    const char *journal;      /* of the tree, or NULL */

    /* Set by the run. */
    struct completion_result result;
    struct listing tree; /* its activity has no ranks if it did not run */
};

/* True if the board is decided; STATUS_STOPPED if it was stopped. To be freed in any case. */
bool solve_run(const struct session *session, struct solve *solve, struct error *error);
void solve_free(struct solve *solve);

#endif
