/* Runs a search for the boards themselves: what list, solve and check --complete share. */
#ifndef COMMANDS_LISTING_H
#define COMMANDS_LISTING_H

#include "commands/journals.h"

struct listing {
    struct plan_request plan;
    const struct style *style; /* NULL: a board is `uint32_t columns[n]` */
    bool unique, any_order;
    uint64_t limit; /* UINT64_MAX for all */
    bool (*take)(void *context, const char *bytes, uint64_t count, struct error *error);
    /* Optional, and called many times a second. False ends the search, which then is no failure,
     * and says nothing about boards. */
    bool (*keep_pace)(void *context, const struct plan *plan);
    void *context;

    /* For a limit of one board, or NULL. It records the tasks that have none, as a count would. */
    const char *journal;

    /* Set by the run. */
    struct split split;
    struct journals journals;
    struct activity activity;
    uint64_t boards;
    bool abandoned; /* keep_pace has ended it */
};

/* True if it took every board, or as many as the limit; STATUS_STOPPED if it was stopped. */
bool listing_run(const struct session *session, struct listing *listing, struct error *error);

void listing_free(struct listing *listing);

#endif
