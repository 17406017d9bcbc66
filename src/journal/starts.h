/* What the files of a history say about the jobs that wrote them. */
#ifndef JOURNAL_STARTS_H
#define JOURNAL_STARTS_H

#include "journal/header.h"
#include "system/names.h"

enum { BILLION = 1000000000 };

/* A random choice of tasks to solve again. All starts that work on it record the same values. */
struct draw {
    uint64_t first_start; /* the number of the start that made it; 0 for no draw */
    uint64_t seed;
    uint64_t billionths; /* the share that is drawn */
    struct shard shard;  /* that it is drawn from */
};

bool draws_are_equal(const struct draw *a, const struct draw *b);

struct start_log {
    struct start start;
    uint64_t milliseconds, last_time, modified; /* the last is the time of its file */
    bool signed_off, names_program, names_build;
    bool own; /* this process writes its file, so reading that can add nothing */
    struct draw draw;
    bool draw_finished;
};

/* Starts as {0}. */
struct starts {
    struct names keys;
    struct start_log *at; /* by the numbers of the keys */
    size_t capacity;
    struct names versions, builds, cpus;
};

void starts_free(struct starts *starts);

/* Returns the index. */
uint32_t starts_add(struct starts *starts, const struct start *start);
void start_take_clock(struct start_log *log, uint64_t milliseconds, uint64_t time, bool signed_off);

/* A start is later than every start that it has read. */
bool start_is_later(const struct start *a, const struct start *b);

/* It has not signed off, and wrote in the last minute. */
bool start_is_running(const struct start_log *log);

struct starts_summary {
    uint64_t counting;      /* starts that counted; audits are not among them */
    bool several_shards;    /* those were not all for the same shard */
    double elapsed_seconds; /* their wall time */
    double core_seconds;    /* each start's wall time times its ranks, audits included */
    uint64_t next_number;   /* for a new start */

    /* Of the latest start that counted. */
    struct shard shard;
    int ranks;
    bool running;
};

struct starts_summary starts_sum(const struct starts *starts);

/* The latest start that counted for each shard, the latest of all last. The caller frees it. */
struct start_log *starts_by_shard(const struct starts *starts, size_t *count);

/* Replaces the draw by the latest one of its share and shard, and if asked of its seed too, if
 * there is one. True if that one is finished. */
bool starts_latest_draw(const struct starts *starts, bool same_seed, struct draw *draw);

#endif
