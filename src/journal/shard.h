/* An interleaved part of the tasks, so that all parts cost about the same. */
#ifndef JOURNAL_SHARD_H
#define JOURNAL_SHARD_H

#include <stdint.h>

/* Every `of`-th task, from number `index`. All tasks are {0, 1}. */
struct shard {
    uint64_t index, of;
};

static inline uint64_t shard_size(struct shard shard, uint64_t tasks)
{
    return tasks > shard.index ? (tasks - shard.index - 1) / shard.of + 1 : 0;
}

#endif
