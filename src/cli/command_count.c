#include "campaign/count.h"
#include "cli/invocation.h"
#include "cli/request.h"
#include "report/gaps.h"
#include "report/result.h"
#include "system/stop.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void tell_how_to_go_on(const struct invocation *invocation, const struct count *count)
{
    struct text progress = {0}, advice = {0};
    result_write_headline(&count->result, &progress);
    text_puts(&advice, invocation->options->journal
                           ? "to go on from the journal, launch again: " PROGRAM
                           : "nothing is saved; with --journal DIR a count can resume");
    for (char **word = invocation->argv + 1; invocation->options->journal && *word; word++) {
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

static bool present(struct invocation *invocation, const struct count *count, bool with_n,
                    struct error *error)
{
    const struct result *result = &count->result;
    const struct history *history = result->journal_unread ? NULL : count->recording.history;
    struct text summary = {0}, plain = {0}, html = {0};
    struct fields fields = {0};
    result_write_summary(result, &summary);
    result_write_plain(result, with_n, &plain);
    result_fields(result, &fields);
    gaps_tell_warnings(history, result, &fields);
    invocation->verdict = result_status(result);
    bool ok = invocation_print(invocation, &fields, &plain, error);
    /* Even under -q, a count that could not be written must not be lost. */
    if (!ok && error->status != STATUS_OK && invocation->options->quiet)
        snprintf(error->message + strlen(error->message),
                 sizeof error->message - strlen(error->message), "; %.*s",
                 (int)strcspn(summary.data, ";\n"), summary.data);
    invocation_tell(invocation, &summary);
    /* A finished journal has no work to draw, so the page of the run that did it stays. */
    const char *report = invocation->options->report;
    if (ok && report && (count->split.splitter || access(report, F_OK) != 0)) {
        result_write_page(result, &html);
        ok = invocation_save_report(invocation, &html, error);
    }
    if (!ok || result_status(result) == STATUS_OK)
        return ok;
    if (result->state == RESULT_INCOMPLETE) {
        tell_how_to_go_on(invocation, count);
        return FAIL(error, STATUS_STOPPED, "%s", "");
    }
    if (history)
        gaps_tell_disputes(history, NULL);
    return FAIL(error, STATUS_CHECK_FAILED, "check failed for N=%d: %s%s", result->plan->problem->n,
                result->doubt,
                history && !result->tally.disputed && !result->condemned_host
                    ? "; an audit with --fraction 1 finds the wrong tasks"
                    : "");
}

static bool count_size(struct invocation *invocation, const struct problem *problem, bool with_n,
                       struct error *error)
{
    const struct options *options = invocation->options;
    struct count_request request = {
        .plan = options_plan_request(options, problem, PURPOSE_COUNT),
        .shard = options->shard,
        .unique = options->unique,
        .schedule = options->schedules.at[0],
        .journal = options->journal,
        .distrusted = names_of_words(&options->distrusted),
    };
    struct count count;
    bool ok = count_run(&invocation->session, &request, &count, error) &&
              present(invocation, &count, with_n, error);
    count_free(&count);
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
    for (size_t i = 0; i < problems->count; i++) {
        struct plan_request request =
            options_plan_request(options, &problems->at[i], PURPOSE_COUNT);
        if (!planning_choose(&request, &split, error))
            return false;
    }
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
