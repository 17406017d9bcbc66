/* Calls a control's poll about every millisecond of work, without reading the clock. */
#ifndef METHODS_PACER_H
#define METHODS_PACER_H

#include "methods/method.h"

/* A unit of work is a few nanoseconds: a square tried, or a word handled. */
enum { WORK_PER_POLL = 1 << 18 };

/* Starts as {.control = ...}; without a control it never stops. */
struct pacer {
    const struct control *control;
    size_t work; /* since the last poll */
    bool stopped;
};

/* False once the poll has said to stop. */
static inline bool pace(struct pacer *pacer, size_t work)
{
    pacer->work += work;
    if (pacer->work >= WORK_PER_POLL && pacer->control && !pacer->stopped) {
        pacer->work = 0;
        pacer->stopped = !pacer->control->poll(pacer->control->context);
    }
    return !pacer->stopped;
}

#endif
