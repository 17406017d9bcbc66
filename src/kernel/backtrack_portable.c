/* The backtracking step in plain C, one board at a time. */
#include <stdint.h>
#include <string.h>

enum { LANES = 1 };
typedef uint32_t lanes;
typedef unsigned verdict;

static inline verdict nonzero(lanes a)
{
    return a != 0;
}

static inline verdict and_meet(verdict so_far, lanes a, lanes b)
{
    return so_far & nonzero(a & b);
}

static inline unsigned bits_of(verdict chosen)
{
    return chosen;
}

static inline lanes ones_if_zero(lanes a)
{
    return -(lanes)(a == 0);
}

static inline lanes float_bits(lanes a)
{
    float value = (float)a;
    memcpy(&a, &value, sizeof a);
    return a;
}

static inline void store_packed(uint32_t *to, unsigned bits, lanes a)
{
    (void)bits;
    *to = a;
}

#include "kernel/backtrack_step.h"

const struct backtrack_kernel backtrack_portable = {step};
