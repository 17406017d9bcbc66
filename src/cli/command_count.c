#include "base/clock.h"
#include "cli/counting.h"
#include "cli/request.h"
#include "journal/reputation.h"
#include "report/gaps.h"
#include "system/stop.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The count of one size. */
struct count {
    struct invocation *invocation;
    struct split split;
    struct history *history; /* NULL without a journal */
    bool distrust_recorded;
    struct result result;
    struct activity activity;
};

static bool count_without_journal(struct count *count, struct error *error)
{
    double start = clock_now();
    if (!planning_split(&count->split, error))
        return false;
    if (!counting_run_plain(count->invocation, &count->split, &count->result, &count->activity,
                            error))
        return false;
    bool counted = counting_add_symmetric(count->invocation, &count->result, error);
    count->result.seconds = clock_now() - start;
    count->result.core_seconds = count->result.seconds * count->result.ranks;
    return counted;
}

/* A misspelt name would leave a bad host's work standing. */
static bool check_distrusted(const struct words *hosts, const struct history *history,
                             struct error *error)
{
    struct reputations known = reputations_of(history);
    size_t i = 0;
    while (i < hosts->count && reputation_of(known, hosts->at[i]))
        i++;
    free(known.at);
    return i == hosts->count ||
           FAIL(error, STATUS_USAGE,
                "--distrust: the journal has no work from '%s'; status lists its hosts",
                hosts->at[i]);
}

static bool record_round(struct count *count, struct recording *recording, struct error *error)
{
    struct result *result = &count->result;
    struct selection selection =
        selection_of_shard(result->plan->tasks, result->shard, count->history);
    struct counting counting = {
        .split = &count->split,
        .selection = &selection,
        .schedule = result->schedule,
        .ranks = result->ranks,
        .recording = recording,
        .tally = tally_of(result->plan, count->split.splitter, result->shard, count->history),
    };
    bool ok = counting_run(count->invocation, &counting, error);
    if (count->activity.ranks)
        activity_free(&counting.activity);
    else
        count->activity = counting.activity;
    selection_free(&selection);
    result_take_history(result, count->history, count->split.splitter);
    return ok;
}

static bool record_tasks(struct count *count, struct recording *recording, struct error *error)
{
    struct result *result = &count->result;
    const struct words *distrusted = &count->invocation->options->distrusted;
    for (size_t i = 0; i < distrusted->count; i++)
        journal_distrust(recording->journal, distrusted->at[i]);
    count->distrust_recorded = true;
    result_take_history(result, count->history, NULL);
    /* With no third host or kernel, a dispute between two may need a recount on each of them. */
    int rounds = result->tally.disputed ? 2 : 1;
    bool ok = true;
    do {
        for (; result->condemned_host; rounds = 2) {
            note("%s has been wrong more than once, so all its work is counted again",
                 result->condemned_host);
            journal_distrust(recording->journal, result->condemned_host);
            result_take_history(result, count->history, NULL);
        }
        ok = record_round(count, recording, error);
    } while (ok && (result->condemned_host || (--rounds && result->tally.disputed)));

    bool had_symmetric = result->has_symmetric;
    ok = ok && counting_add_symmetric(count->invocation, result, error);
    result_judge(result);
    if (ok && result->state == RESULT_COMPLETE && result->has_symmetric && !had_symmetric)
        journal_add_symmetric(recording->journal, result->symmetric);
    return ok;
}

static bool has_work_left(struct count *count)
{
    struct result *result = &count->result;
    result_take_history(result, count->history, NULL);
    return result->tally.done < result->tally.tasks || result->condemned_host ||
           count->invocation->options->distrusted.count ||
           (result->wants_unique && !result->has_symmetric);
}

static bool count_with_journal(struct count *count, struct error *error)
{
    const struct options *options = count->invocation->options;
    struct result *result = &count->result;
    const struct plan *recorded = history_summary(count->history)->plan;
    if (!check_distrusted(&options->distrusted, count->history, error))
        return false;
    if (recorded && !has_work_left(count))
        return true;
    struct recording recording = {.history = count->history};
    struct journal_start start = {options->journal, result->plan, result->shard, result->ranks,
                                  false};
    if (!(recorded ? planning_split_again(recorded, &count->split, error)
                   : planning_split(&count->split, error)) ||
        !recording_open(&recording, &start, error) ||
        !recording_close(&recording, record_tasks(count, &recording, error), error))
        return false;
    /* Another job on the same journal may have answered differently. */
    if (result->tally.done == result->tally.tasks &&
        !history_read(count->history, options->journal, error))
        return false;
    result_take_history(result, count->history, count->split.splitter);
    return true;
}

static void tell_how_to_go_on(const struct count *count)
{
    const struct invocation *invocation = count->invocation;
    struct text progress = {0}, advice = {0};
    result_write_headline(&count->result, &progress);
    text_puts(&advice, count->history ? "to go on from the journal, launch again: " PROGRAM
                                      : "nothing is saved; with --journal DIR a count can resume");
    for (char **word = invocation->argv + 1; count->history && *word; word++) {
        /* Distrusting a host a second time would throw its new work away too. */
        if (count->distrust_recorded && strncmp(*word, "--distrust", strlen("--distrust")) == 0) {
            word += !strchr(*word, '=');
            continue;
        }
        text_puts(&advice, " ");
        text_shell(&advice, *word);
    }
    note("stopped by %s with N=%d %s; %s", stop_cause(), count->result.plan->problem->n,
         progress.data, advice.data);
    text_free(&progress);
    text_free(&advice);
}

static bool present(struct count *count, bool with_n, struct error *error)
{
    struct invocation *invocation = count->invocation;
    struct result *result = &count->result;
    result_judge(result);
    struct text summary = {0}, plain = {0}, html = {0};
    struct fields fields = {0};
    result_write_summary(result, &summary);
    result_write_plain(result, with_n, &plain);
    result_fields(result, &fields);
    invocation->verdict = result_status(result);
    bool ok = invocation_print(invocation, &fields, &plain, error);
    /* Even under -q, a count that could not be written must not be lost. */
    if (!ok && error->status != STATUS_OK && invocation->options->quiet)
        snprintf(error->message + strlen(error->message),
                 sizeof error->message - strlen(error->message), "; %.*s",
                 (int)strcspn(summary.data, ";\n"), summary.data);
    invocation_tell(invocation, &summary);
    if (count->history)
        gaps_tell_suspects(count->history);
    /* A finished journal has no work to draw, so the page of the run that did it stays. */
    const char *report = invocation->options->report;
    if (ok && report && (count->split.splitter || access(report, F_OK) != 0)) {
        result_write_page(result, &html);
        ok = invocation_save_report(invocation, &html, error);
    }
    if (!ok || result_status(result) == STATUS_OK)
        return ok;
    if (result->state == RESULT_INCOMPLETE) {
        tell_how_to_go_on(count);
        return FAIL(error, STATUS_STOPPED, "%s", "");
    }
    if (count->history)
        gaps_tell_disputes(count->history, NULL);
    return FAIL(error, STATUS_CHECK_FAILED, "check failed for N=%d: %s%s", result->plan->problem->n,
                result->doubt,
                count->history && !result->tally.disputed && !result->condemned_host
                    ? "; an audit with --fraction 1 finds the wrong tasks"
                    : "");
}

static bool choose_plan(struct count *count, const struct problem *problem, struct error *error)
{
    const struct options *options = count->invocation->options;
    if (count->history && !history_read(count->history, options->journal, error))
        return false;
    const struct plan *recorded = count->history ? history_summary(count->history)->plan : NULL;
    return recorded ? planning_resume(options, problem, recorded, &count->split, error)
                    : planning_choose(options, problem, false, &count->split, error);
}

/* A stop is no failure, even before the tasks are numbered: the result then says so. */
static bool run(struct count *count, struct error *error)
{
    bool ok = (count->history ? count_with_journal : count_without_journal)(count, error);
    if (!count->activity.ranks)
        activity_init(&count->activity, count->result.ranks, count->invocation->cluster->rank_info);
    return ok || error->status == STATUS_STOPPED;
}

static bool count_size(struct invocation *invocation, const struct problem *problem, bool with_n,
                       struct error *error)
{
    const struct options *options = invocation->options;
    struct count count = {
        .invocation = invocation,
        .history = options->journal ? history_new() : NULL,
        .result = {.plan = &count.split.plan,
                   .sharded = options->shard.of > 0,
                   .shard = options->shard.of ? options->shard : (struct shard){0, 1},
                   .wants_unique = options->unique,
                   .ranks = invocation->cluster->ranks,
                   .schedule = options->schedules.at[0],
                   .activity = &count.activity},
    };
    bool ok =
        choose_plan(&count, problem, error) && run(&count, error) && present(&count, with_n, error);
    activity_free(&count.activity);
    planning_free(&count.split);
    if (count.history)
        history_free(count.history);
    return ok;
}

/* A mistake about the last size must not come to light after a week on the first. */
static bool check_sizes(const struct options *options, const struct problems *problems,
                        struct error *error)
{
    if (problems->count == 1)
        return true;
    if (options->journal || options->report)
        return FAIL(error, STATUS_USAGE, "a %s holds one size, not several",
                    options->journal ? "journal" : "report");
    struct split split;
    for (size_t i = 0; i < problems->count; i++)
        if (!planning_choose(options, &problems->at[i], false, &split, error))
            return false;
    return true;
}

bool command_count(struct invocation *invocation, struct error *error)
{
    struct problems problems;
    bool ok = request_problems(invocation->options, LARGEST_SEARCH_N, &problems, error) &&
              check_sizes(invocation->options, &problems, error);
    for (size_t i = 0; ok && i < problems.count; i++)
        ok = count_size(invocation, &problems.at[i], problems.count > 1, error);
    request_free(&problems);
    return ok;
}
