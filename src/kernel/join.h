/* The hot loops of the halves method. A word has one bit for each diagonal in use. */
#ifndef KERNEL_JOIN_H
#define KERNEL_JOIN_H

#include <stddef.h>
#include <stdint.h>

struct join_kernel {
    /* Copies the words whose bits under `mask` are `value`, and returns how many. */
    size_t (*select)(uint64_t *to, const uint64_t *from, size_t count, uint64_t mask,
                     uint64_t value);
};

extern const struct join_kernel join_avx512, join_avx2, join_neon, join_portable;

#endif
