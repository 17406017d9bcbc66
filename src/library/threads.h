/* Solves all tasks of a request on the call's threads. The caller's own is the first of them, and
 * the only one that runs callbacks. */
#ifndef LIBRARY_THREADS_H
#define LIBRARY_THREADS_H

#include "library/call.h"

struct threads_work {
    struct plan_request request;
    /* For a list or a solve. It runs under a lock, and ends the work by returning false. */
    bool (*take_board)(void *context, const uint32_t *columns);
    void *context;

    bool ended_by_taker;
    count128 total; /* checked; not set if the taker ended the work */
};

/* False if the call failed or was cancelled. */
bool threads_run(struct call *call, struct threads_work *work);

#endif
