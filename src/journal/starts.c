#include "journal/starts.h"

#include "base/count.h"
#include "system/alloc.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { RUNNING_SECONDS = 60 };

bool draws_are_equal(const struct draw *a, const struct draw *b)
{
    return a->first_start == b->first_start && a->seed == b->seed &&
           a->billionths == b->billionths && shards_are_equal(a->shard, b->shard);
}

void starts_free(struct starts *starts)
{
    free(starts->at);
    names_free(&starts->keys);
    names_free(&starts->versions);
    names_free(&starts->builds);
    names_free(&starts->cpus);
}

uint32_t starts_add(struct starts *starts, const struct start *start)
{
    uint32_t index = names_number(&starts->keys, start->key.digits);
    COVER(starts->at, starts->capacity, index);
    starts->at[index].start = *start;
    start_take_clock(&starts->at[index], 0, start->time, false);
    return index;
}

void start_take_clock(struct start_log *log, uint64_t milliseconds, uint64_t time, bool signed_off)
{
    log->milliseconds = MAX(log->milliseconds, milliseconds);
    log->last_time = MAX(log->last_time, time);
    log->signed_off |= signed_off;
}

bool start_is_later(const struct start *a, const struct start *b)
{
    if (a->number != b->number)
        return a->number > b->number;
    return a->time != b->time ? a->time > b->time : strcmp(a->key.digits, b->key.digits) > 0;
}

/* A clock that was ahead leaves a time that lies in the future, and later one that looks fresh. */
bool start_is_running(const struct start_log *log)
{
    double now = (double)time(NULL);
    return !log->signed_off && fabs(now - (double)log->last_time) <= RUNNING_SECONDS &&
           (log->own || now - (double)log->modified <= RUNNING_SECONDS);
}

struct starts_summary starts_sum(const struct starts *starts)
{
    struct starts_summary summary = {.shard = WHOLE_PLAN, .next_number = 1};
    const struct start_log *latest = NULL;
    count128 elapsed = 0, core = 0;
    for (uint32_t i = 0; i < starts->keys.count; i++) {
        const struct start_log *log = &starts->at[i];
        core += (count128)log->milliseconds * (unsigned)log->start.ranks;
        summary.next_number = MAX(summary.next_number, MIN(log->start.number + 1, INT64_MAX));
        if (log->start.audit)
            continue;
        summary.counting++;
        elapsed += log->milliseconds;
        if (latest && !shards_are_equal(log->start.shard, latest->start.shard))
            summary.several_shards = true;
        if (!latest || start_is_later(&log->start, &latest->start))
            latest = log;
    }
    summary.elapsed_seconds = (double)elapsed / 1000;
    summary.core_seconds = (double)core / 1000;
    if (latest) {
        summary.shard = latest->start.shard;
        summary.ranks = latest->start.ranks;
        summary.running = start_is_running(latest);
    }
    return summary;
}

static int by_time(const void *first, const void *second)
{
    const struct start *a = &((const struct start_log *)first)->start,
                       *b = &((const struct start_log *)second)->start;
    if (a->time != b->time)
        return a->time < b->time ? -1 : 1;
    return start_is_later(a, b) - start_is_later(b, a);
}

struct start_log *starts_by_shard(const struct starts *starts, size_t *count)
{
    struct start_log *logs = alloc_zeroed(starts->keys.count, sizeof *logs);
    struct names shards = {0};
    for (uint32_t i = 0; i < starts->keys.count; i++) {
        const struct start_log *log = &starts->at[i];
        if (log->start.audit)
            continue;
        struct start_log *kept = &logs[names_number(&shards, SHARD_TEXT(log->start.shard))];
        if (start_is_later(&log->start, &kept->start))
            *kept = *log;
    }
    *count = shards.count;
    names_free(&shards);
    qsort(logs, *count, sizeof *logs, by_time);
    return logs;
}

bool starts_latest_draw(const struct starts *starts, bool same_seed, struct draw *draw)
{
    struct draw latest = {0};
    bool finished = false;
    for (uint32_t i = 0; i < starts->keys.count; i++) {
        const struct draw *own = &starts->at[i].draw;
        if (own->billionths != draw->billionths || !shards_are_equal(own->shard, draw->shard) ||
            (same_seed && own->seed != draw->seed))
            continue;
        if (own->first_start > latest.first_start) {
            latest = *own;
            finished = false;
        }
        finished |= starts->at[i].draw_finished && draws_are_equal(own, &latest);
    }
    if (latest.first_start)
        *draw = latest;
    return finished;
}
