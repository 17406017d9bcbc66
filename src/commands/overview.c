#include "commands/overview.h"

#include "system/alloc.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

enum { MOST_SHARDS = 1 << 20 };

static void count_shards(const struct verdict *verdict, struct shard_table *table)
{
    struct tally *tallies = tally_by_shard(verdict, table->of);
    for (uint64_t i = 0; i < table->of; i++) {
        const struct tally *tally = &tallies[i];
        enum shard_state state = tally->done == tally->tasks           ? SHARD_FINISHED
                                 : tally_missing(tally) < tally->tasks ? SHARD_STALLED
                                                                       : SHARD_NOT_BEGUN;
        table->at[i] = (struct shard_progress){state, tally->tasks, tally->done, tally->disputed};
    }
    free(tallies);
}

static void mark_begun(struct shard_progress *shard, bool running)
{
    shard->state = MIN(shard->state, running ? SHARD_RUNNING : SHARD_STALLED);
}

struct shard_table overview_shards(const struct journals *journals)
{
    struct shard_table table = {.of = 1};
    size_t count;
    struct start_log *starts = starts_by_shard(&journals->history->starts, &count);
    for (size_t i = 0; i < count; i++) {
        table.of = starts[i].start.shard.of > 1 ? starts[i].start.shard.of : table.of;
        if (start_is_running(&starts[i]))
            table.running_ranks += MIN(starts[i].start.ranks, INT_MAX - table.running_ranks);
    }
    if (table.of > 1 && table.of <= MOST_SHARDS) {
        table.count = table.of;
        table.at = alloc_zeroed(table.count, sizeof *table.at);
        count_shards(&journals->verdict, &table);
    }
    for (size_t i = 0; table.count && i < count; i++) {
        if (starts[i].start.shard.of == table.of)
            mark_begun(&table.at[starts[i].start.shard.index], start_is_running(&starts[i]));
        /* A job on the whole campaign works on every shard. */
        for (size_t j = 0;
             starts[i].start.shard.of == 1 && start_is_running(&starts[i]) && j < table.count; j++)
            mark_begun(&table.at[j], true);
    }
    free(starts);
    return table;
}

bool overview_of(const struct journals *journals, struct overview *overview, struct error *error)
{
    const struct plan *plan = &journals->history->plan;
    struct starts_summary starts = starts_sum(&journals->history->starts);
    struct split split = {0};
    if (plan->method->weight && !planning_split_again(plan, &split, error))
        return false;
    *overview = (struct overview){.running = starts.running, .ranks = starts.ranks};
    struct result *result = &overview->result;
    *result = (struct result){.plan = plan, .shard = WHOLE_PLAN, .ranks = starts.ranks};
    const struct tally *tally = &result->tally;
    result_take_journals(result, journals, split.splitter);
    result->sharded = !journals->folders.has_campaign && !starts.several_shards &&
                      starts.shard.of > 1 && tally_missing(tally);
    if (result->sharded) {
        result->shard = starts.shard;
        result_take_journals(result, journals, split.splitter);
    } else {
        overview->shards = overview_shards(journals);
        overview->running = overview->shards.running_ranks > 0;
        overview->ranks = overview->running ? overview->shards.running_ranks : starts.ranks;
    }
    result_decide(result);
    planning_free(&split);
    if (tally->done < tally->tasks)
        overview->seconds_left = overview->ranks ? tally_seconds_left(tally, overview->ranks) : NAN;
    return true;
}
