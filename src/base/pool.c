#include "base/pool.h"

#include <stdint.h>
#include <stdlib.h>

/* Each block begins with the address of the one before, padded to keep the alignment. */
enum { LINK_BYTES = 64 };

static void *link_block(struct pool *pool, void **block)
{
    pool->failed |= !block;
    if (!block)
        return NULL;
    *block = pool->newest;
    pool->newest = block;
    return (char *)block + LINK_BYTES;
}

void *pool_zeroed(struct pool *pool, size_t count, size_t size)
{
    bool fits = count <= (SIZE_MAX - LINK_BYTES) / size;
    return link_block(pool, fits ? memory_zeroed(1, LINK_BYTES + count * size) : NULL);
}

void *pool_aligned(struct pool *pool, size_t size)
{
    return link_block(pool, memory_aligned(LINK_BYTES + size));
}

void pool_free(struct pool pool)
{
    while (pool.newest) {
        void **block = pool.newest;
        pool.newest = *block;
        free(block);
    }
}
