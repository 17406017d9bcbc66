/* What a history says about the jobs that wrote it. */
#ifndef JOURNAL_STARTS_H
#define JOURNAL_STARTS_H

#include "journal/history.h"
#include "system/names.h"

/* A start that counted. */
struct shard_start {
    struct shard shard;
    int ranks;
    bool running;
};

/* The latest start for each shard that has had one, the latest of all last. The caller frees it. */
struct shard_start *starts_by_shard(const struct history *history, size_t *count);

/* The number that the next start takes. */
uint64_t starts_next_number(const struct history *history);

/* The latest draw of that share, and of that seed unless `seed` is NULL. False if there is none. */
bool starts_latest_draw(const struct history *history, uint64_t billionths, const uint64_t *seed,
                        struct draw *draw, bool *finished);

/* Of the files that were read. The names live as long as the history. */
struct provenance {
    uint64_t first_time, last_time; /* seconds since 1970 */
    const struct names *versions, *cpus, *kernels;
    bool has_unknown_program; /* format 1 has no versions and no CPU models */
};

struct provenance starts_provenance(const struct history *history);

#endif
