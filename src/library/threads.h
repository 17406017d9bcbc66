/* Solves all tasks of a request on the call's threads. The caller's own is the first of them, and
 * the only one that runs the callbacks of the library's user. */
#ifndef LIBRARY_THREADS_H
#define LIBRARY_THREADS_H

#include "library/call.h"

#include <stdatomic.h>

/* The callbacks are optional. Those that take something run under a lock, and false ends the work.
 */
struct threads_work {
    struct plan_request request;
    const struct plan *plan; /* in place of the request, for a method without a splitter */
    bool (*tick)(void *context, const struct plan *plan);       /* often, on the caller's thread */
    bool (*take_board)(void *context, const uint32_t *columns); /* for a list or a solve */
    void (*take_sample)(void *context, double log_count); /* to sample until `tick` says to end */
    void *context;
    uint64_t seed; /* of the samples */

    atomic_bool ended_early; /* by a callback */
    count128 total;          /* checked; not set if the work ended early */
};

/* False if the call failed or was cancelled. */
bool threads_run(struct call *call, struct threads_work *work);

#endif
