/* Measures how long this rank could have run, but had to wait for a core. */
#ifndef CLUSTER_CORE_WAIT_H
#define CLUSTER_CORE_WAIT_H

/* The clocks at the latest reading. */
struct core_wait {
    double wall_seconds, cpu_seconds;
    long sleeps;
};

struct core_wait core_wait_start(void);

/* The seconds since the latest reading that were spent off the CPU. It is 0 if the rank slept or
 * blocked in between, since that time cannot be told apart; so read it often. */
double core_wait_read(struct core_wait *latest);

#endif
