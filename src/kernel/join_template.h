/* The loops of a join kernel, included once by each instruction set's file. */
#include "kernel/join.h"

static size_t select_words(uint64_t *to, const uint64_t *from, size_t count, uint64_t mask,
                           uint64_t value)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        to[kept] = from[i];
        kept += (from[i] & mask) == value;
    }
    return kept;
}

const struct join_kernel KERNEL = {select_words};
