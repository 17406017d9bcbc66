/* Runs a search for the boards themselves: what list, solve and check --complete share. */
#ifndef CLI_LISTING_H
#define CLI_LISTING_H

#include "cli/invocation.h"
#include "cli/planning.h"

struct listing {
    const struct problem *problem;
    const struct style *style; /* NULL: a record is `uint32_t columns[n]` */
    bool any_order;
    uint64_t limit; /* UINT64_MAX for all */
    enum progress_mode progress;
    bool (*take)(void *context, const char *records, uint64_t count, struct error *error);
    void *context;

    /* Set by the run. */
    struct split split;
    struct activity activity;
    uint64_t boards;
};

/* True if it took every board, or as many as the limit; STATUS_STOPPED if it was stopped. */
bool listing_run(struct invocation *invocation, struct listing *listing, struct error *error);

/* Such as "N=8: 92 boards" with the lines that say how, on stderr. */
void listing_tell(const struct invocation *invocation, const struct listing *listing,
                  const char *outcome);

void listing_free(struct listing *listing);

/* Fails if the format does not take boards of that size. */
bool listing_check_format(struct style style, int n, struct error *error);

#endif
