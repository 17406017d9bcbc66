/* Lets an estimate skip most of a loop, and keeps account of the time that this has saved. */
#ifndef METHODS_COLOURS_SAMPLING_H
#define METHODS_COLOURS_SAMPLING_H

#include "base/clock.h"
#include "base/random.h"

#include <stdbool.h>
#include <stddef.h>

/* All zero for a real count, which skips nothing. */
struct sampling {
    bool on;
    uint64_t random;
    double seconds_saved;
};

/* A loop over `first`, `first + stride` and so on. */
struct sampled_loop {
    size_t first, stride;
    double start;
};

static inline double sampling_clock(const struct sampling *sampling)
{
    return sampling->on ? clock_now() + sampling->seconds_saved : 0;
}

static inline struct sampled_loop sampling_begin(struct sampling *sampling, size_t stride)
{
    if (!sampling->on || stride < 2)
        return (struct sampled_loop){0, 1, sampling_clock(sampling)};
    return (struct sampled_loop){random_below(&sampling->random, stride), stride,
                                 sampling_clock(sampling)};
}

static inline void sampling_end(struct sampling *sampling, struct sampled_loop loop)
{
    sampling->seconds_saved += (sampling_clock(sampling) - loop.start) * (double)(loop.stride - 1);
}

#endif
