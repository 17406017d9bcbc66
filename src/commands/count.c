#include "commands/count.h"

#include "base/clock.h"
#include "system/stop.h"

#include <inttypes.h>

static void add_host(void *hosts, const struct job_answer *answer)
{
    names_number(hosts, answer->answer.host);
}

/* False, with STATUS_STOPPED, after a stop. */
static bool count_fixed_by(const struct session *session, const struct problem *problem,
                           enum turn turn, struct dispatch dispatch, uint64_t *count,
                           struct error *error)
{
    struct plan_request request = {.problem = problem, .depth = DEPTH_DEFAULT, .fixed_by = turn};
    struct split split;
    if (!planning_choose(&request, &split, error) || !planning_split(&split, error))
        return false;
    dispatch.split = &split;
    bool ran = dispatch_run_parts(session, &dispatch, parts_of_shard(&WHOLE_PLAN), error);
    *count = (uint64_t)(dispatch.tally.subtotal / split.plan.method->scale);
    activity_free(&dispatch.activity);
    planning_free(&split);
    if (ran && dispatch.tally.disputed)
        return FAIL(error, STATUS_CHECK_FAILED, "two counts of the symmetric solutions differ");
    return ran &&
           (dispatch.tally.done == dispatch.tally.tasks || FAIL(error, STATUS_STOPPED, "%s", ""));
}

/* If the result is complete but for the symmetric solutions, counts them, unless it is stopped.
 * `journals` may be NULL. If they are open, they get the counts that have passed the checks. */
static bool add_symmetric(const struct session *session, struct result *result,
                          struct journals *journals, struct error *error)
{
    result_decide(result);
    if (result->state != RESULT_INCOMPLETE || result->tally.done < result->tally.tasks)
        return true;
    const struct problem *problem = result->plan->problem;
    struct symmetric_counts *counts = &result->symmetric;
    struct names hosts = {0};
    struct dispatch dispatch = {.ranks = session->cluster->ranks,
                                .verdict = journals ? &journals->verdict : NULL,
                                .listener = {add_host, &hosts}};
    result->has_symmetric =
        count_fixed_by(session, problem, TURN_HALF, dispatch, &counts->half_turn, error) &&
        count_fixed_by(session, problem, TURN_QUARTER, dispatch, &counts->quarter_turn, error);
    result_decide(result);
    bool ok = result->has_symmetric || error->status == STATUS_STOPPED;
    if (journals && journals->files && result->state == RESULT_COMPLETE)
        journal_add_symmetric(journals->files[0], *counts);
    /* One of these hosts has erred, and nothing says which. */
    if (journals &&
        (result->state == RESULT_DOUBTFUL || (!ok && error->status == STATUS_CHECK_FAILED)))
        journals_suspect(journals,
                         (struct name_list){(const char *const *)hosts.strings, hosts.count},
                         &(struct error){0});
    names_free(&hosts);
    return ok;
}

static bool count_tasks(const struct session *session, const struct count_request *request,
                        struct count *count, struct error *error)
{
    struct result *result = &count->result;
    struct journals *journals = request->journal ? &count->journals : NULL;
    struct dispatch dispatch = {
        .split = &count->split,
        .schedule = result->schedule,
        .ranks = result->ranks,
        .journals = journals,
        .listener = request->listener,
    };
    bool ok = dispatch_run_parts(session, &dispatch, parts_of_shard(&result->shard), error);
    count->activity = dispatch.activity;
    result->tally = dispatch.tally;
    result->journals = journals;
    result->stopped = journals && stop_requested();
    return ok && add_symmetric(session, result, journals, error);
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
        !journals_read_own(&count->journals, request->journal, request->plan.problem, error);
    return !count->result.journal_unread;
}

static bool has_work_left(struct count *count)
{
    struct result *result = &count->result;
    result_take_journals(result, &count->journals, NULL);
    return result->tally.done < result->tally.tasks ||
           (result->wants_unique && !result->has_symmetric);
}

static bool record_tasks(const struct session *session, const struct count_request *request,
                         struct count *count, struct error *error)
{
    struct journals *journals = &count->journals;
    struct result *result = &count->result;
    struct journal_start start = {journals->own_journal.data, result->plan, result->shard,
                                  result->ranks, false};
    if (!journals_open(journals, session, &start, error) ||
        !journals_close(journals, count_tasks(session, request, count, error), error))
        return false;
    result_take_times(result, journals);
    if (result->tally.done < result->tally.tasks)
        return true;
    /* Another job on the same journal may have answered differently. */
    if (!read_journal(request, count, error))
        return false;
    result_take_journals(result, journals, count->split.splitter);
    return true;
}

static bool count_with_journal(const struct session *session, const struct count_request *request,
                               struct count *count, struct error *error)
{
    struct split *split = &count->split;
    bool read = read_journal(request, count, error);
    const struct history *history = count->journals.history;
    const struct plan *recorded = history->plan.method ? &history->plan : NULL;
    if (!read) {
        if (recorded)
            split->plan = *recorded;
        split->plan.depth = DEPTH_DEFAULT;
        return false;
    }
    if ((recorded && !planning_resume(&request->plan, request->journal, recorded, split, error)) ||
        !journals_distrust(&count->journals, request->distrusted, error))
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
    }
    result_decide(&count->result);
    return true;
}

void count_free(struct count *count)
{
    activity_free(&count->activity);
    planning_free(&count->split);
    journals_free(&count->journals);
}

bool count_merge(const struct session *session, struct journals *journals, bool unique,
                 struct result *result, struct error *error)
{
    const struct plan *plan = &journals->history->plan;
    if (unique && problem_is_constrained(plan->problem))
        return FAIL(error, STATUS_USAGE, "--unique does not go with the journal's constraints");
    if (unique && plan->method->fixed_by != TURN_NONE)
        return FAIL(error, STATUS_USAGE,
                    "--unique does not go with a count of symmetric solutions");
    *result = result_of_journals(journals);
    result->wants_unique = unique;
    return add_symmetric(session, result, journals, error);
}
