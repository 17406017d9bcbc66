/* What a rank says of itself. */
#ifndef CLUSTER_RANK_INFO_H
#define CLUSTER_RANK_INFO_H

#include <stdbool.h>
#include <stdint.h>

enum { HOST_NAME_SIZE = 256, KERNEL_NAME_SIZE = 16, CPU_WORDS = 16 };

struct rank_info {
    char host[HOST_NAME_SIZE], cpu[64];
    char kernel[KERNEL_NAME_SIZE]; /* of the latest job; before that, its fastest */
    uint32_t kernels;              /* bit i is set if instruction set i runs there */
    uint64_t cpus[CPU_WORDS];      /* bit i is set if it may run on CPU i of its host */
    uint64_t peak_memory;          /* resident bytes */
    bool lost;                     /* it has stopped answering */
    bool awaited;                  /* it has been told to stop, and has not said that it did */
};

void rank_info_describe_self(struct rank_info *info);
uint64_t rank_info_own_peak_memory(void);

/* Measures how long this rank had to wait for a core. Holds the clocks at the latest reading. */
struct core_wait {
    double wall_seconds, cpu_seconds;
    long sleeps;
};

struct core_wait core_wait_start(void);

/* The seconds since the latest reading that were spent off the CPU. It is 0 if the rank slept or
 * blocked in between, since that time cannot be told apart; so read it often. */
double core_wait_read(struct core_wait *latest);

#endif
