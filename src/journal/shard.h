/* An interleaved part of the tasks, so that all parts cost about the same. */
#ifndef JOURNAL_SHARD_H
#define JOURNAL_SHARD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Every `of`-th task, from number `index`. */
struct shard {
    uint64_t index, of;
};

#define WHOLE_PLAN ((struct shard){0, 1})

static inline bool shards_are_equal(struct shard a, struct shard b)
{
    return a.index == b.index && a.of == b.of;
}

static inline uint64_t shard_size(struct shard shard, uint64_t tasks)
{
    return tasks > shard.index ? (tasks - shard.index - 1) / shard.of + 1 : 0;
}

/* Some shards out of the same number. */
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

#endif
