/* Measures how long others have kept this thread waiting. Time in which the thread was itself held
 * up, as in a suspended job, is left out. */
#ifndef SYSTEM_AWAKE_CLOCK_H
#define SYSTEM_AWAKE_CLOCK_H

#include "base/clock.h"

#include <math.h>

struct awake_clock {
    double longest_gap; /* a longer time between two readings counts as only this much */
    double read_at, seconds;
};

static inline struct awake_clock awake_clock_start(double longest_gap)
{
    return (struct awake_clock){.longest_gap = longest_gap, .read_at = clock_now()};
}

static inline double awake_clock_read(struct awake_clock *clock)
{
    double now = clock_now();
    clock->seconds += fmin(now - clock->read_at, clock->longest_gap);
    clock->read_at = now;
    return clock->seconds;
}

/* Leaves out the time since the last reading. */
static inline void awake_clock_skip(struct awake_clock *clock)
{
    clock->read_at = clock_now();
}

#endif
