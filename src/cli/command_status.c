#include "base/clock.h"
#include "cli/journals.h"
#include "cli/planning.h"
#include "journal/reputation.h"
#include "report/gaps.h"
#include "report/result.h"
#include "report/run.h"

#include <inttypes.h>
#include <stdlib.h>

/* The shard of the latest start, unless the journal holds every task. */
static struct result judge(const struct history *history, const void *splitter)
{
    const struct history_summary *summary = history_summary(history);
    bool sharded =
        summary->shard.of > 1 && !summary->disputed && summary->done < summary->plan->tasks;
    struct result result = {
        .plan = summary->plan,
        .sharded = sharded,
        .shard = sharded ? summary->shard : (struct shard){0, 1},
        .ranks = summary->ranks,
    };
    result_take_history(&result, history, splitter);
    result_judge(&result);
    return result;
}

static double seconds_left(const struct result *result, const struct history_summary *summary)
{
    const struct tally *tally = &result->tally;
    return tally->done == tally->tasks
               ? 0
               : progress_seconds_left(tally, tally_task_seconds(tally, summary), summary->ranks);
}

static void add_hosts(const struct history *history, struct fields *fields, struct text *plain)
{
    struct text hosts = {0};
    struct reputations reputations = reputations_of(history);
    for (size_t i = 0; i < reputations.count; i++) {
        const struct reputation *own = &reputations.at[i];
        struct fields host = {0};
        fields_string(&host, "host", own->host);
        fields_integer(&host, "tasks", own->standing);
        fields_integer(&host, "wrong", own->wrong);
        fields_flag(&host, "distrusted", own->distrusted);
        fields_write_json(&host, fields_next_item(&hosts));
        fields_free(&host);
        text_printf(plain, "host:     %s, %" PRIu64 " tasks", own->host, own->standing);
        if (own->wrong)
            text_printf(plain, ", %" PRIu64 " wrong", own->wrong);
        text_puts(plain, own->distrusted ? ", once distrusted\n" : "\n");
    }
    free(reputations.at);
    fields_list(fields, "hosts", &hosts);
}

static void write_plain(const struct result *result, const struct history_summary *summary,
                        struct text *plain)
{
    const struct plan *plan = result->plan;
    text_printf(plain, "problem:  N=%d%s, method %s, depth %d", plan->problem->n,
                problem_is_constrained(plan->problem) ? " with constraints" : "",
                plan->method->name, plan->depth);
    if (result->sharded)
        text_printf(plain, ", shard %" PRIu64 "/%" PRIu64, result->shard.index, result->shard.of);
    text_puts(plain, "\nstate:    ");
    if (result->state == RESULT_INCOMPLETE) {
        text_puts(plain, summary->running ? "running" : "stopped");
    } else {
        text_puts(plain, result->state == RESULT_DOUBTFUL ? "doubtful"
                         : result->sharded                ? "this shard is finished"
                                                          : "finished");
        text_puts(plain, "\nresult:   ");
        result_write_headline(result, plain);
    }
    text_puts(plain, "\nprogress: ");
    run_write_share(&result->tally, plain);
    text_printf(plain, ", %" PRIu64 " of them solved twice\n", summary->checked);
    text_printf(plain, "time:     %s in %" PRIu64 " start%s, %.2f core-hours\n",
                DURATION_TEXT(result->seconds), summary->starts, summary->starts == 1 ? "" : "s",
                result->core_seconds / 3600);
    double left = seconds_left(result, summary);
    if (left > 0)
        text_printf(plain, "left:     about %s on %d rank%s\n", DURATION_TEXT(left), summary->ranks,
                    summary->ranks == 1 ? "" : "s");
}

static bool status(struct invocation *invocation, struct history *history, struct error *error)
{
    const struct history_summary *summary = history_summary(history);
    struct split split = {0};
    if (summary->plan->method->weight && !planning_split_again(summary->plan, &split, error))
        return false;
    struct result result = judge(history, split.splitter);
    planning_free(&split);

    struct text plain = {0};
    struct fields fields = {0};
    write_plain(&result, summary, &plain);
    result_fields(&result, &fields);
    fields_flag(&fields, "running", summary->running);
    fields_real(&fields, "share_done", tally_share_done(&result.tally), 4);
    fields_real(&fields, "seconds_left", seconds_left(&result, summary), 3);
    fields_integer(&fields, "starts", summary->starts);
    fields_integer(&fields, "tasks_checked", summary->checked);
    fields_integer(&fields, "damaged_lines", summary->damaged_lines);
    add_hosts(history, &fields, &plain);
    gaps_tell_disputes(history, &fields);
    gaps_tell_suspects(history);
    if (result.state == RESULT_DOUBTFUL)
        invocation->verdict = STATUS_CHECK_FAILED;
    return invocation_print(invocation, &fields, &plain, error);
}

bool command_status(struct invocation *invocation, struct error *error)
{
    return journals_run(invocation, status, error);
}
