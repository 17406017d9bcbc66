#include "commands/count.h"

#include "base/clock.h"
#include "system/stop.h"

#include <inttypes.h>

static bool count_tasks(const struct session *session, const struct count_request *request,
                        struct count *count, struct error *error)
{
    struct result *result = &count->result;
    struct recording *recording = request->journal ? &count->recording : NULL;
    struct counting counting = {
        .split = &count->split,
        .schedule = result->schedule,
        .ranks = result->ranks,
        .recording = recording,
        .listener = request->listener,
    };
    bool ok = counting_run_parts(session, &counting, parts_of_shard(&result->shard), error);
    count->activity = counting.activity;
    result->tally = counting.tally;
    if (recording) {
        result->stopped = stop_requested();
        result_take_journals(result, recording, count->split.splitter);
    }
    return ok && counting_add_symmetric(session, result, recording, error);
}

static bool count_without_journal(const struct session *session,
                                  const struct count_request *request, struct count *count,
                                  struct error *error)
{
    double start = clock_now();
    bool ok = planning_choose(&request->plan, &count->split, error) &&
              planning_split(&count->split, error) && count_tasks(session, request, count, error);
    count->result.seconds = clock_now() - start;
    count->result.core_seconds = count->result.seconds * count->result.ranks;
    return ok;
}

static bool read_journal(const struct count_request *request, struct count *count,
                         struct error *error)
{
    count->result.journal_unread =
        !recording_read_own(&count->recording, request->journal, request->plan.problem, error);
    return !count->result.journal_unread;
}

static bool has_work_left(struct count *count)
{
    struct result *result = &count->result;
    result_take_journals(result, &count->recording, NULL);
    return result->tally.done < result->tally.tasks ||
           (result->wants_unique && !result->has_symmetric);
}

static bool record_tasks(const struct session *session, const struct count_request *request,
                         struct count *count, struct error *error)
{
    struct recording *recording = &count->recording;
    struct result *result = &count->result;
    struct journal_start start = {recording->own_journal.data, result->plan, result->shard,
                                  result->ranks, false};
    if (!recording_open(recording, session, &start, error) ||
        !recording_close(recording, count_tasks(session, request, count, error), error))
        return false;
    /* Another job on the same journal may have answered differently. */
    if (result->tally.done == result->tally.tasks && !read_journal(request, count, error))
        return false;
    result_take_journals(result, recording, count->split.splitter);
    return true;
}

static bool count_with_journal(const struct session *session, const struct count_request *request,
                               struct count *count, struct error *error)
{
    struct split *split = &count->split;
    bool read = read_journal(request, count, error);
    const struct history *history = count->recording.history;
    const struct plan *recorded = history->plan.method ? &history->plan : NULL;
    if (!read) {
        if (recorded)
            split->plan = *recorded;
        split->plan.depth = DEPTH_DEFAULT;
        return false;
    }
    if ((recorded && !planning_resume(&request->plan, request->journal, recorded, split, error)) ||
        !recording_distrust(&count->recording, request->distrusted, error))
        return false;
    if (recorded && !has_work_left(count))
        return true;
    bool ok = recorded ? planning_split_again(recorded, split, error)
                       : planning_split_new_journal(&request->plan, request->journal,
                                                    count->result.shard, split, error);
    return ok && record_tasks(session, request, count, error);
}

bool count_can_show_tasks(const struct count_request *request, uint64_t most, struct error *error)
{
    struct split split;
    if (!planning_choose(&request->plan, &split, error))
        return false;
    if (!split.plan.method->task_queens)
        return FAIL(error, STATUS_USAGE,
                    "--tasks needs --method prefix: a task of the %s method has no queens to show",
                    split.plan.method->name);
    /* A stop is left to the count, which knows how to report it. */
    if (!planning_split(&split, error))
        return error->status == STATUS_STOPPED;
    planning_free(&split);
    uint64_t tasks = split.plan.tasks / MAX(request->shard.of, 1);
    return tasks <= most ||
           FAIL(error, STATUS_USAGE,
                "--tasks takes up to %" PRIu64 " tasks, not %" PRIu64 "; use a smaller -k", most,
                tasks);
}

bool count_run(const struct session *session, const struct count_request *request,
               struct count *count, struct error *error)
{
    *count = (struct count){.result = {
                                .plan = &count->split.plan,
                                .sharded = request->shard.of > 0,
                                .shard = request->shard.of ? request->shard : WHOLE_PLAN,
                                .wants_unique = request->unique,
                                .ranks = session->cluster->ranks,
                                .schedule = request->schedule,
                                .activity = &count->activity,
                            }};
    bool ok = (request->journal ? count_with_journal : count_without_journal)(session, request,
                                                                              count, error);
    if (!ok && (error->status != STATUS_STOPPED || !count->split.plan.method))
        return false;
    if (!count->activity.ranks) {
        struct cluster *cluster = session->cluster;
        cluster_expect_kernels(cluster, count->split.plan.method, session->kernel, cluster->ranks);
        activity_init(&count->activity, cluster->ranks, cluster->rank_info);
        activity_keep_rank_info(&count->activity);
    }
    result_decide(&count->result);
    return true;
}

void count_free(struct count *count)
{
    activity_free(&count->activity);
    planning_free(&count->split);
    recording_free(&count->recording);
}
