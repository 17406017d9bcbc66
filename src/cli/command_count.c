#include "cli/invocation.h"
#include "commands/count.h"
#include "report/gaps.h"
#include "report/result.h"
#include "report/task_table.h"
#include "system/stop.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void tell_how_to_go_on(const struct invocation *invocation, const struct count *count)
{
    struct text progress = {0}, advice = {0};
    result_write_headline(&count->result, &progress);
    text_puts(&advice, invocation->options->journal
                           ? "to go on from the journal, launch again: " PROGRAM
                       : options_ask_for_series(invocation->options)
                           ? "this board is left undecided"
                           : "nothing is saved; with --journal DIR a count can resume");
    for (char **word = invocation->argv + 1; invocation->options->journal && *word; word++) {
        text_puts(&advice, " ");
        text_shell(&advice, *word);
    }
    note("stopped by %s with N=%d %s; %s", stop_cause(), count->result.plan->problem->n,
         progress.data, advice.data);
    text_free(&progress);
    text_free(&advice);
}

static bool present(struct invocation *invocation, const struct count *count,
                    const struct series_item *item, struct error *error)
{
    const struct result *result = &count->result;
    const struct history *history = result->journal_unread ? NULL : count->journals.history;
    struct text summary = {0}, plain = {0}, html = {0};
    struct fields fields = {0};
    bool in_series = options_ask_for_series(invocation->options);
    result_write_summary(result, &summary);
    result_write_plain(result, item->label, &plain);
    result_fields(result, &fields);
    gaps_tell_warnings(history, result, &fields);
    result_twice_fields(result, &fields);
    series_fields(&item->row, &fields);
    invocation->status = result_status(result);
    bool ok = invocation_print(invocation, &fields, &plain, error);
    /* Even under -q, a count that could not be written must not be lost. */
    if (!ok && error->status != STATUS_OK && (invocation->options->quiet || in_series))
        snprintf(error->message + strlen(error->message),
                 sizeof error->message - strlen(error->message), "; %.*s",
                 (int)strcspn(summary.data, ";\n"), summary.data);
    if (in_series)
        text_clear(&summary);
    invocation_tell(invocation, &summary);
    /* A finished journal has no work to draw, so the page of the run that did it stays. */
    const char *report = invocation->options->report;
    if (ok && report && !in_series && (count->split.splitter || access(report, F_OK) != 0)) {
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
        gaps_tell_disputes(&count->journals, NULL);
    return gaps_refuse_total(result, SHORT_TEXT("check failed for N=%d:", result->plan->problem->n),
                             error);
}

bool command_count(struct invocation *invocation, struct series_item *item, struct error *error)
{
    const struct options *options = invocation->options;
    struct task_table tasks = {0};
    struct count_request request = {
        .plan = options_plan_request(options, item->problem, PURPOSE_COUNT),
        .shard = options->shard,
        .unique = options->unique,
        .schedule = options->schedules.at[0],
        .journal = options->journal,
        .distrusted = names_of_words(&options->distrusted),
        .listener = {options->tasks ? task_table_add : NULL, &tasks},
    };
    if (options->tasks && !count_can_show_tasks(&request, TASK_TABLE_MOST_TASKS, error))
        return false;
    struct count count;
    bool ok = count_run(&invocation->session, &request, &count, error);
    if (ok) {
        item->row.counted = true;
        item->row.solutions = count.result.solutions;
        item->row.solvable = count.result.solutions > 0;
        item->row.seconds = count.result.seconds;
        series_take_nodes(&item->row, count.result.plan, &count.activity);
    }
    ok = ok && present(invocation, &count, item, error) &&
         (!options->tasks ||
          task_table_write(&tasks, &count.split, options->one_based, &invocation->tasks, error));
    free(tasks.rows);
    count_free(&count);
    return ok;
}
