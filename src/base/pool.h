/* Allocations that live and die together, so that their owner checks once and frees once. */
#ifndef BASE_POOL_H
#define BASE_POOL_H

#include "base/memory.h"

/* Starts as {0}. */
struct pool {
    void *newest;
    bool failed; /* some allocation has returned NULL */
};

/* Like memory_zeroed and memory_aligned. */
void *pool_zeroed(struct pool *pool, size_t count, size_t size);
void *pool_aligned(struct pool *pool, size_t size);

void pool_free(struct pool pool);

#endif
