#include "journal/starts.h"

#include "journal/history_facts.h"
#include "system/alloc.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { RUNNING_SECONDS = 60 };

uint32_t history_take_start(struct history *history, const struct start *start, const char *folder)
{
    uint32_t index = names_number(&history->start_keys, start->key.digits);
    COVER(history->starts, history->start_capacity, index);
    history->starts[index].start = *start;
    if (!history->starts[index].folder)
        history->starts[index].folder = names_intern(&history->folders, folder);
    history_take_clock(history, index, 0, start->time, false);
    return index;
}

void history_take_clock(struct history *history, uint32_t start, uint64_t milliseconds,
                        uint64_t time, bool signed_off)
{
    struct recorded_start *recorded = &history->starts[start];
    recorded->milliseconds = MAX(recorded->milliseconds, milliseconds);
    recorded->last_time = MAX(recorded->last_time, time);
    recorded->signed_off |= signed_off;
}

bool start_is_later(const struct start *a, const struct start *b)
{
    if (a->number != b->number)
        return a->number > b->number;
    return a->time != b->time ? a->time > b->time : strcmp(a->key.digits, b->key.digits) > 0;
}

static bool is_running(const struct recorded_start *recorded)
{
    return !recorded->signed_off && recorded->last_time + RUNNING_SECONDS >= (uint64_t)time(NULL);
}

void history_sum_starts(struct history *history)
{
    struct history_summary *summary = &history->summary;
    const struct recorded_start *latest = NULL;
    count128 elapsed = 0, core = 0;
    summary->starts = 0;
    for (uint32_t i = 0; i < history->start_keys.count; i++) {
        const struct recorded_start *recorded = &history->starts[i];
        core += (count128)recorded->milliseconds * (unsigned)recorded->start.ranks;
        if (recorded->start.audit)
            continue;
        summary->starts++;
        elapsed += recorded->milliseconds;
        if (latest && !shards_are_equal(recorded->start.shard, latest->start.shard))
            summary->several_shards = true;
        if (!latest || start_is_later(&recorded->start, &latest->start))
            latest = recorded;
    }
    summary->elapsed_seconds = (double)elapsed / 1000;
    summary->core_seconds = (double)core / 1000;
    if (latest) {
        summary->shard = latest->start.shard;
        summary->ranks = latest->start.ranks;
        summary->running = is_running(latest);
    }
}

/* Within a shard, the latest start comes first. */
static int by_shard(const void *first, const void *second)
{
    const struct start *a = &((const struct recorded_start *)first)->start,
                       *b = &((const struct recorded_start *)second)->start;
    if (a->shard.of != b->shard.of)
        return a->shard.of < b->shard.of ? -1 : 1;
    if (a->shard.index != b->shard.index)
        return a->shard.index < b->shard.index ? -1 : 1;
    return start_is_later(b, a) - start_is_later(a, b);
}

static int by_time(const void *first, const void *second)
{
    const struct start *a = &((const struct recorded_start *)first)->start,
                       *b = &((const struct recorded_start *)second)->start;
    if (a->time != b->time)
        return a->time < b->time ? -1 : 1;
    return start_is_later(a, b) - start_is_later(b, a);
}

struct shard_start *starts_by_shard(const struct history *history, size_t *count)
{
    struct recorded_start *starts = alloc_zeroed(history->summary.starts, sizeof *starts);
    size_t counting = 0, kept = 0;
    for (uint32_t i = 0; i < history->start_keys.count; i++)
        if (!history->starts[i].start.audit)
            starts[counting++] = history->starts[i];
    qsort(starts, counting, sizeof *starts, by_shard);
    for (size_t i = 0; i < counting; i++)
        if (!kept || !shards_are_equal(starts[i].start.shard, starts[kept - 1].start.shard))
            starts[kept++] = starts[i];
    qsort(starts, kept, sizeof *starts, by_time);
    struct shard_start *latest = alloc_zeroed(kept, sizeof *latest);
    for (size_t i = 0; i < kept; i++)
        latest[i] = (struct shard_start){starts[i].start.shard, starts[i].start.ranks,
                                         is_running(&starts[i])};
    free(starts);
    *count = kept;
    return latest;
}

uint64_t starts_next_number(const struct history *history)
{
    uint64_t number = 1;
    for (uint32_t i = 0; i < history->start_keys.count; i++)
        number = MAX(number, MIN(history->starts[i].start.number + 1, INT64_MAX));
    return number;
}

bool starts_latest_draw(const struct history *history, uint64_t billionths, const uint64_t *seed,
                        struct draw *draw, bool *finished)
{
    *draw = (struct draw){0};
    *finished = false;
    for (uint32_t i = 0; i < history->start_keys.count; i++) {
        const struct recorded_start *recorded = &history->starts[i];
        const struct draw *own = &recorded->draw;
        if (own->billionths != billionths || (seed && own->seed != *seed))
            continue;
        if (own->first_start > draw->first_start) {
            *draw = *own;
            *finished = false;
        }
        *finished |= recorded->draw_finished && draws_are_equal(own, draw);
    }
    return draw->first_start;
}

struct provenance starts_provenance(const struct history *history)
{
    struct provenance provenance = {UINT64_MAX,        0,    &history->versions, &history->cpus,
                                    &history->kernels, false};
    for (uint32_t i = 0; i < history->start_keys.count; i++) {
        provenance.has_unknown_program |= !history->starts[i].names_program;
        provenance.first_time = MIN(provenance.first_time, history->starts[i].start.time);
        provenance.last_time = MAX(provenance.last_time, history->starts[i].last_time);
    }
    return provenance;
}
