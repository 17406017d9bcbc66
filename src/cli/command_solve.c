#include "base/clock.h"
#include "cli/series.h"
#include "problem/construct.h"
#include "report/gaps.h"
#include "report/run.h"
#include "system/alloc.h"
#include "system/stop.h"

#include <stdlib.h>
#include <string.h>

enum verdict { UNKNOWN, SAT, UNSAT };

struct solution {
    int n;
    uint32_t *columns;
    enum verdict verdict;
};

static bool keep_board(void *context, const char *records, uint64_t count, struct error *error)
{
    (void)count;
    (void)error;
    struct solution *solution = context;
    memcpy(solution->columns, records, (size_t)solution->n * sizeof *solution->columns);
    return true;
}

/* Also true when the search was stopped: the verdict is then UNKNOWN, and the error says why. */
static bool search(struct invocation *invocation, struct series_item *item,
                   struct solution *solution, struct fields *how, struct error *error)
{
    struct listing listing = {
        .plan = options_plan_request(invocation->options, item->problem, PURPOSE_SOLVE),
        .any_order = true,
        .limit = 1,
        .journal = invocation->options->journal,
        .take = keep_board,
        .context = solution,
    };
    bool decided = listing_run(&invocation->session, &listing, error);
    bool in_series = options_ask_for_series(invocation->options);
    if (decided)
        solution->verdict = listing.boards ? SAT : UNSAT;
    if (decided && !in_series)
        invocation_tell_listing(invocation, &listing,
                                listing.boards ? "a solution" : "no solution");
    if (listing.activity.ranks) {
        run_plan_fields(&listing.split.plan, how);
        run_activity_fields(&listing.activity, how);
        series_take_nodes(&item->row, &listing.split.plan, &listing.activity);
    } else if (in_series) {
        run_fields_without_search(NULL, how);
    }
    /* A board proves itself, whoever has worked on the journal. */
    if (listing.journal)
        gaps_tell_warnings(solution->verdict == UNSAT ? listing.recording.history : NULL, NULL,
                           how);
    listing_free(&listing);
    return decided || error->status == STATUS_STOPPED;
}

static bool write_board(struct invocation *invocation, const struct solution *solution,
                        struct error *error)
{
    struct style style = options_style(invocation->options);
    struct formatter *formatter = formatter_new(style, solution->n);
    struct board_writer *writer = board_writer_new(style, solution->n, &invocation->output);
    char *record = alloc_zeroed(formatter_record_size(formatter) + FORMATTER_SLACK, 1);
    formatter_write(formatter, solution->columns, record);
    stop_enforce(!invocation->output.target);
    bool written = board_writer_put(writer, record, 1, error) && board_writer_finish(writer, error);
    stop_enforce(false);
    free(record);
    board_writer_free(writer);
    formatter_free(formatter);
    return written;
}

static void write_columns(const struct options *options, const struct solution *solution,
                          struct text *text)
{
    for (int row = 0; row < solution->n; row++) {
        text_puts(text, !row ? "" : options->json ? ", " : " ");
        text_puts(text, COUNT_TEXT(solution->columns[row] + options->one_based));
    }
}

static bool present(struct invocation *invocation, const struct series_item *item,
                    const struct solution *solution, struct fields *fields, struct error *error)
{
    static const char *const verdicts[] = {"UNKNOWN", "SAT", "UNSAT"};
    const struct options *options = invocation->options;
    bool found = solution->verdict == SAT;
    if (found && !options->json && !options->csv && !options_ask_for_series(options))
        return write_board(invocation, solution, error);
    struct text columns = {0}, plain = {0};
    text_clear(&columns);
    if (found)
        write_columns(options, solution, &columns);
    if (solution->verdict != UNKNOWN)
        text_printf(&plain, "%s%s\n", item->label, found ? columns.data : "no solution");
    fields_string(fields, "verdict", verdicts[solution->verdict]);
    fields_flag(fields, "complete", solution->verdict != UNKNOWN);
    if (found && options->json)
        fields_list(fields, "solution", &columns);
    else
        fields_string(fields, "solution", found ? columns.data : NULL);
    text_free(&columns);
    series_fields(&item->row, fields);
    return invocation_print(invocation, fields, &plain, error) && solution->verdict != UNKNOWN;
}

static bool solve_one(struct invocation *invocation, struct series_item *item, struct error *error)
{
    const struct options *options = invocation->options;
    int n = item->problem->n;
    if (!options_check_format(options, n, error))
        return false;
    double start = clock_now();
    struct solution solution = {n, alloc_zeroed((size_t)n, sizeof(uint32_t)), UNKNOWN};
    struct fields fields = {0};
    fields_integer(&fields, "n", (uint64_t)n);
    bool ok = true;
    if (options_allow_construction(options, item->problem)) {
        solution.verdict = construct_solution(n, solution.columns) ? SAT : UNSAT;
        if (options_ask_for_series(options))
            run_fields_without_search("construction", &fields);
        else
            fields_string(&fields, "method", "construction");
    } else {
        ok = search(invocation, item, &solution, &fields, error);
    }
    item->row.solvable = solution.verdict == SAT;
    item->row.seconds = clock_now() - start;
    fields_integer(&fields, "ranks", (uint64_t)invocation->cluster->ranks);
    fields_real(&fields, "seconds", item->row.seconds, 6);
    fields_string(&fields, "version", PACKAGE_VERSION);
    ok = ok && present(invocation, item, &solution, &fields, error);
    fields_free(&fields);
    free(solution.columns);
    return ok;
}

bool command_solve(struct invocation *invocation, struct error *error)
{
    return series_run(invocation, PURPOSE_SOLVE, BOARD_MAX_N, solve_one, error);
}
