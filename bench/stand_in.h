/* Takes the place of cluster/transport.c and of the clock when linked before the library, so that
 * the real master runs in virtual time with modelled workers. Rank 0's worker is modelled too. */
#ifndef BENCH_STAND_IN_H
#define BENCH_STAND_IN_H

#include <stdint.h>

struct model {
    int ranks;
    const float *task_seconds; /* by position */
    double message_cost;       /* the master's seconds for each message, in or out */
    double task_cost;          /* and for each task that it hands out */
};

struct traffic {
    uint64_t messages, batches;
};

/* Comes before cluster_assemble. */
void stand_in_start(const struct model *model);
struct traffic stand_in_traffic(void);

/* The linker's --wrap=clock_now sends every call to the first, and names the true clock. */
double __wrap_clock_now(void);
double __real_clock_now(void);

#endif
