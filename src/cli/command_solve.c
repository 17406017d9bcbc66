#include "base/clock.h"
#include "cli/invocation.h"
#include "commands/solve.h"
#include "report/gaps.h"
#include "report/run.h"
#include "system/alloc.h"
#include "system/stop.h"

#include <stdlib.h>

static bool write_board(struct invocation *invocation, int n, const uint32_t *columns,
                        struct error *error)
{
    struct style style = options_style(invocation->options);
    struct formatter *formatter = formatter_new(style, n);
    struct board_writer *writer = board_writer_new(style, n, &invocation->output);
    char *bytes = alloc_zeroed(formatter_board_size(formatter) + FORMATTER_SLACK, 1);
    formatter_write(formatter, columns, bytes);
    stop_enforce(!invocation->output.target);
    bool written = board_writer_put(writer, bytes, 1, error) && board_writer_finish(writer, error);
    stop_enforce(false);
    free(bytes);
    board_writer_free(writer);
    formatter_free(formatter);
    return written;
}

static bool present(struct invocation *invocation, const struct series_item *item,
                    const struct completion_result *result, struct fields *fields,
                    struct error *error)
{
    static const char *const verdicts[] = {"UNKNOWN", "SAT", "UNSAT"};
    const struct options *options = invocation->options;
    bool found = result->solvability == SOLVABLE,
         decided = found || result->solvability == UNSOLVABLE;
    bool as_fields = options->json || options->csv;
    if (found && !as_fields && !options_ask_for_series(options))
        return write_board(invocation, item->problem->n, result->columns, error);
    struct text columns = {0}, plain = {0};
    text_clear(&columns);
    for (int row = 0; found && row < item->problem->n; row++) {
        text_puts(&columns, !row ? "" : options->json ? ", " : " ");
        text_puts(&columns, COUNT_TEXT(result->columns[row] + options->one_based));
    }
    if (decided && !as_fields)
        text_printf(&plain, "%s%s\n", item->label, found ? columns.data : "no solution");
    fields_string(fields, "verdict", verdicts[result->solvability]);
    fields_flag(fields, "complete", decided);
    if (found && options->json)
        fields_list(fields, "solution", &columns);
    else
        fields_string(fields, "solution", found ? columns.data : NULL);
    text_free(&columns);
    series_fields(&item->row, fields);
    return invocation_print(invocation, fields, &plain, error) && decided;
}

static void tell(const struct invocation *invocation, const struct solve *solve, double seconds)
{
    const struct completion_result *result = &solve->result;
    const char *outcome = result->solvability == SOLVABLE ? "a solution" : "no solution";
    struct text summary = {0};
    /* For a smaller board, request_describe has said so. */
    if (*result->refutation.reason && solve->plan.problem->n > PROBLEM_MAX_CONSTRAINED_N)
        note("%s, so there is no solution", result->refutation.reason);
    text_printf(&summary, "N=%d: %s\n", solve->plan.problem->n, outcome);
    if (!result->method)
        invocation_tell_run(invocation, &solve->tree.split.plan, &solve->tree.activity, &summary);
    else if (solve->seed || problem_is_constrained(solve->plan.problem))
        text_printf(&summary, "  method %s, time %s\n", result->method, DURATION_TEXT(seconds));
    else
        text_clear(&summary);
    invocation_tell(invocation, &summary);
}

static void add_search_fields(const struct solve *solve, bool in_series, struct series_row *row,
                              struct fields *fields)
{
    const struct listing *tree = &solve->tree;
    if (tree->activity.ranks)
        series_take_nodes(row, &tree->split.plan, &tree->activity);
    if (tree->activity.ranks && !solve->result.method) {
        run_plan_fields(&tree->split.plan, fields);
        run_activity_fields(&tree->activity, fields);
    } else if (in_series || problem_is_constrained(solve->plan.problem)) {
        run_fields_without_search(solve->result.method, fields);
    } else {
        fields_string(fields, "method", solve->result.method);
    }
    /* A board proves itself, whoever has worked on the journal. */
    bool rests_on_journal = solve->result.solvability == UNSOLVABLE && !solve->result.method;
    if (tree->journal)
        gaps_tell_warnings(rests_on_journal ? tree->journals.history : NULL, NULL, fields);
}

bool command_solve(struct invocation *invocation, struct series_item *item, struct error *error)
{
    const struct options *options = invocation->options;
    if (!options_check_format(options, item->problem->n, error))
        return false;
    struct solve solve = {
        .plan = options_plan_request(options, item->problem, PURPOSE_SOLVE),
        .seed = options->seed_given ? &options->seed : NULL,
        .journal = options->journal,
    };
    double start = clock_now();
    bool decided = solve_run(&invocation->session, &solve, error);
    bool in_series = options_ask_for_series(options);
    item->row.solvable = solve.result.solvability == SOLVABLE;
    item->row.seconds = clock_now() - start;
    if (decided && !in_series)
        tell(invocation, &solve, item->row.seconds);
    struct fields fields = {0};
    fields_integer(&fields, "n", (uint64_t)item->problem->n);
    add_search_fields(&solve, in_series, &item->row, &fields);
    fields_integer(&fields, "ranks", (uint64_t)invocation->cluster->ranks);
    fields_real(&fields, "seconds", item->row.seconds, 6);
    fields_string(&fields, "version", PACKAGE_VERSION);
    bool ok = (decided || error->status == STATUS_STOPPED) &&
              present(invocation, item, &solve.result, &fields, error);
    fields_free(&fields);
    solve_free(&solve);
    return ok;
}
