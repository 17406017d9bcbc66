/* An interleaved part of the tasks, so that all parts cost about the same. */
#ifndef BASE_SHARD_H
#define BASE_SHARD_H

#include "base/short_text.h"

#include <inttypes.h>
#include <stddef.h>

/* Every `of`-th task, from number `index`. */
struct shard {
    uint64_t index, of;
};

#define WHOLE_PLAN ((struct shard){0, 1})
#define SHARD_TEXT(shard) SHORT_TEXT("%" PRIu64 "/%" PRIu64, (shard).index, (shard).of)

static inline bool shards_are_equal(struct shard a, struct shard b)
{
    return a.index == b.index && a.of == b.of;
}

static inline uint64_t shard_size(struct shard shard, uint64_t tasks)
{
    return tasks > shard.index ? (tasks - shard.index - 1) / shard.of + 1 : 0;
}

static inline bool shard_holds(struct shard shard, uint64_t task)
{
    return task % shard.of == shard.index;
}

/* Some shards out of the same number, in rising order. */
struct parts {
    const uint64_t *indices;
    size_t count;
    uint64_t of;
};

/* The shard must outlive the parts. */
static inline struct parts parts_of_shard(const struct shard *shard)
{
    return (struct parts){&shard->index, 1, shard->of};
}

/* The place of the task's shard among the parts, or their count if it is not one of them. */
static inline size_t parts_find(struct parts parts, uint64_t task)
{
    uint64_t index = parts.of > 1 ? task % parts.of : 0;
    size_t low = 0;
    for (size_t high = parts.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (parts.indices[middle] < index)
            low = middle + 1;
        else
            high = middle;
    }
    return low < parts.count && parts.indices[low] == index ? low : parts.count;
}

#endif
