#include "cli/counting.h"
#include "cli/journals.h"
#include "report/gaps.h"
#include "report/run.h"
#include "system/stop.h"

#include <inttypes.h>
#include <math.h>

static bool present(struct invocation *invocation, const struct history *history,
                    const struct counting *counting, uint64_t recorded, struct error *error)
{
    const struct history_summary *summary = history_summary(history);
    const struct activity *activity = &counting->activity;
    uint64_t audited = counting->tally.done, seed = invocation->options->seed;
    bool complete = audited == counting->tally.tasks;
    struct text words = {0}, plain = {0};
    text_printf(&words, "N=%d: audit with seed %" PRIu64 "\n", summary->plan->problem->n, seed);
    run_write_summary(summary->plan, activity, activity->seconds,
                      activity->seconds * activity->ranks, &words);
    invocation_tell(invocation, &words);
    if (complete || summary->disputed) {
        text_printf(&plain, "audited %" PRIu64 " of %" PRIu64 " recorded tasks: ", audited,
                    recorded);
        if (summary->disputed)
            text_printf(&plain, "%" PRIu64 " disputed\n", summary->disputed);
        else
            text_puts(&plain, "all agree\n");
    }
    struct fields fields = {0};
    fields_integer(&fields, "n", (uint64_t)summary->plan->problem->n);
    fields_flag(&fields, "complete", complete);
    fields_integer(&fields, "tasks_recorded", recorded);
    fields_integer(&fields, "tasks_audited", audited);
    fields_integer(&fields, "tasks_disputed", summary->disputed);
    fields_integer(&fields, "seed", seed);
    run_plan_fields(summary->plan, &fields);
    fields_integer(&fields, "ranks", (uint64_t)activity->ranks);
    fields_real(&fields, "seconds", activity->seconds, 6);
    run_activity_fields(activity, &fields);
    fields_string(&fields, "version", PACKAGE_VERSION);
    gaps_tell_disputes(history, &fields);
    invocation->verdict = summary->disputed ? STATUS_CHECK_FAILED
                          : complete        ? STATUS_OK
                                            : STATUS_STOPPED;
    if (!invocation_print(invocation, &fields, &plain, error))
        return false;
    return complete || summary->disputed ||
           FAIL(error, STATUS_STOPPED,
                "stopped by %s after %" PRIu64 " of the audit's %" PRIu64 " tasks, which all agree",
                stop_cause(), audited, counting->tally.tasks);
}

static bool audit(struct invocation *invocation, struct history *history, struct error *error)
{
    const struct options *options = invocation->options;
    const struct history_summary *summary = history_summary(history);
    uint64_t recorded = summary->done;
    if (!recorded && !summary->disputed)
        return FAIL(error, STATUS_USAGE, "the journal %s has no finished task to audit",
                    options->operands.at[0]);
    struct split split;
    if (!planning_split_again(summary->plan, &split, error))
        return false;
    struct selection selection = selection_of_audit(
        history, (uint64_t)ceil(options->fraction * (double)recorded), options->seed);
    struct recording recording = {.history = history};
    struct counting counting = {
        .split = &split,
        .selection = &selection,
        .ranks = invocation->cluster->ranks,
        .recording = &recording,
        .tally = {.tasks = selection.size},
    };
    for (size_t i = 0; i < selection.recheck_count; i++)
        counting.tally.weight_left +=
            tally_weight(&split.plan, split.splitter, selection.rechecks[i].task);
    struct journal_start start = {
        options->operands.at[0], &split.plan, {0, 1}, counting.ranks, true};
    bool ok = recording_open(&recording, &start, error) &&
              recording_close(&recording, counting_run(invocation, &counting, error), error);
    /* A mismatch must be heard of even if the disk had no room for it. */
    if (!ok)
        gaps_tell_disputes(history, NULL);
    ok = ok && present(invocation, history, &counting, recorded, error);
    activity_free(&counting.activity);
    selection_free(&selection);
    planning_free(&split);
    return ok;
}

bool command_audit(struct invocation *invocation, struct error *error)
{
    return journals_run(invocation, audit, error);
}
