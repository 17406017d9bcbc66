#include "commands/overview.h"

#include "journal/starts.h"
#include "system/alloc.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

enum { MOST_SHARDS = 1 << 20 };

static void count_shards(const struct history *history, struct shard_table *table)
{
    struct shard_sum *sums = history_sum_by_shard(history, table->of);
    for (uint64_t i = 0; i < table->of; i++) {
        uint64_t tasks =
            shard_size((struct shard){i, table->of}, history_summary(history)->plan->tasks);
        enum shard_state state = sums[i].done == tasks             ? SHARD_FINISHED
                                 : sums[i].done + sums[i].disputed ? SHARD_STALLED
                                                                   : SHARD_NOT_BEGUN;
        table->at[i] = (struct shard_progress){state, tasks, sums[i].done, sums[i].disputed};
    }
    free(sums);
}

static void mark_begun(struct shard_progress *shard, bool running)
{
    shard->state = MIN(shard->state, running ? SHARD_RUNNING : SHARD_STALLED);
}

struct shard_table overview_shards(const struct history *history)
{
    struct shard_table table = {.of = 1};
    size_t count;
    struct shard_start *starts = starts_by_shard(history, &count);
    for (size_t i = 0; i < count; i++) {
        table.of = starts[i].shard.of > 1 ? starts[i].shard.of : table.of;
        if (starts[i].running)
            table.running_ranks += MIN(starts[i].ranks, INT_MAX - table.running_ranks);
    }
    if (table.of > 1 && table.of <= MOST_SHARDS) {
        table.count = table.of;
        table.at = alloc_zeroed(table.count, sizeof *table.at);
        count_shards(history, &table);
    }
    for (size_t i = 0; table.count && i < count; i++) {
        if (starts[i].shard.of == table.of)
            mark_begun(&table.at[starts[i].shard.index], starts[i].running);
        /* A job on the whole campaign works on every shard. */
        for (size_t j = 0; starts[i].shard.of == 1 && starts[i].running && j < table.count; j++)
            mark_begun(&table.at[j], true);
    }
    free(starts);
    return table;
}

bool overview_of(const struct recording *recording, struct overview *overview, struct error *error)
{
    const struct history *history = recording->history;
    const struct history_summary *summary = history_summary(history);
    struct split split = {0};
    if (summary->plan->method->weight && !planning_split_again(summary->plan, &split, error))
        return false;
    bool sharded = !recording->folders.has_campaign && !summary->several_shards &&
                   summary->shard.of > 1 && !summary->disputed &&
                   summary->done < summary->plan->tasks;
    *overview = (struct overview){.running = summary->running, .ranks = summary->ranks};
    if (!sharded) {
        overview->shards = overview_shards(history);
        overview->running = overview->shards.running_ranks > 0;
        overview->ranks = overview->running ? overview->shards.running_ranks : summary->ranks;
    }
    struct result *result = &overview->result;
    *result = (struct result){
        .plan = summary->plan,
        .sharded = sharded,
        .shard = sharded ? summary->shard : WHOLE_PLAN,
        .ranks = summary->ranks,
    };
    result_take_history(result, history, split.splitter);
    result_decide(result);
    planning_free(&split);
    const struct tally *tally = &result->tally;
    if (tally->done < tally->tasks)
        overview->seconds_left =
            overview->ranks
                ? tally_seconds_left(tally, tally_task_seconds(tally, summary), overview->ranks)
                : NAN;
    return true;
}
