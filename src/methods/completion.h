/* Finds one solution of a board of any size, or proves that there is none. This is the policy that
 * says which search runs when; docs/large-boards.md gives the reasons. */
#ifndef METHODS_COMPLETION_H
#define METHODS_COMPLETION_H

#include "methods/method.h"
#include "problem/refuter.h"

enum solvability { SOLVABILITY_UNKNOWN, SOLVABLE, UNSOLVABLE };

struct completion;

struct completion_request {
    const struct problem *problem;
    const uint64_t *seed; /* for a random solution that depends on nothing else, or NULL */
    bool tree_only;       /* the user has chosen a method; a seed overrides this */
    const struct control *control;

    /* Searches the numbered tasks of PURPOSE_SOLVE on all cores, and is true if it got to a board,
     * to the last task, or to a call of completion_keep_pace that said to end. It gives the board
     * to completion_offer. Never called for a board that the tree does not take. */
    bool (*search_tree)(void *context, struct completion *completion, struct error *error);
    void *context;
};

struct completion_result {
    enum solvability solvability;
    uint32_t *columns;            /* validated, if solvable; for the caller to free in any case */
    const char *method;           /* such as "local-search", or NULL if the tree decided */
    struct refutation refutation; /* if the method is "counting", but not for a conflict */
};

/* False with STATUS_STOPPED if the poll ended it, which nothing else does on a large board without
 * a solution that can be refuted. */
bool completion_solve(const struct completion_request *request, struct completion_result *result,
                      struct error *error);

/* For `search_tree` to call often, always from the thread of completion_solve. It runs the other
 * searches for their share of the time, and is false once they have ended the work. It calls no
 * poll, and takes about ten milliseconds at most. */
bool completion_keep_pace(struct completion *completion, const struct plan *plan);

/* From any thread, one at a time. */
void completion_offer(struct completion *completion, const uint32_t *columns);

#endif
