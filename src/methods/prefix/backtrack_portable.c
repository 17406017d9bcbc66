/* The backtracking step on 4 boards at a time, for any CPU: the compiler turns these vectors into
 * whatever instructions it has, scalar ones if need be. */
#include <stdint.h>

enum { LANES = 4 };
typedef uint32_t lanes __attribute__((vector_size(4 * LANES)));
typedef int32_t lane_flags
    __attribute__((vector_size(4 * LANES))); /* yes is 0, and no is all ones */

/* For each choice of lanes, their numbers in rising order. */
static const uint8_t packing[1 << LANES][LANES] = {
    {0}, {0},    {1},    {0, 1},    {2},    {0, 2},    {1, 2},    {0, 1, 2},
    {3}, {0, 3}, {1, 3}, {0, 1, 3}, {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3},
};

static inline lane_flags nonzero(lanes a)
{
    return a == 0;
}

static inline lane_flags and_meet(lane_flags so_far, lanes a, lanes b)
{
    return so_far | ((a & b) == 0);
}

static inline lane_flags and_apart(lane_flags so_far, lanes a, lanes b)
{
    return so_far | ((a & b) != 0);
}

static inline unsigned bits_of(lane_flags chosen)
{
    lane_flags bits = ~chosen & (lane_flags){1, 2, 4, 8};
    return (unsigned)(bits[0] | bits[1] | bits[2] | bits[3]);
}

static inline lanes pack(lanes a, unsigned bits)
{
    const uint8_t *order = packing[bits];
    return (lanes){a[order[0]], a[order[1]], a[order[2]], a[order[3]]};
}

#include "methods/prefix/backtrack_step.h"

const struct backtrack_kernel backtrack_portable = {step};
