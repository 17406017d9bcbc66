/* The results of a strong-scaling study. */
#ifndef REPORT_SCALING_H
#define REPORT_SCALING_H

#include <stdint.h>

struct scaling_point {
    const char *schedule;
    int ranks;
    double seconds, speedup, efficiency;
    double karp_flatt; /* the serial fraction that would explain the speed-up; NAN at one rank */
    int depth;
    uint64_t tasks;
};

#endif
