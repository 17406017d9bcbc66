#include "base/clock.h"
#include "cli/invocation.h"
#include "cli/request.h"
#include "problem/construct.h"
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
static bool search(struct invocation *invocation, const struct problem *problem,
                   struct solution *solution, struct fields *how, struct error *error)
{
    struct listing listing = {
        .plan = options_plan_request(invocation->options, problem, PURPOSE_SOLVE),
        .any_order = true,
        .limit = 1,
        .journal = invocation->options->journal,
        .take = keep_board,
        .context = solution,
    };
    bool decided = listing_run(&invocation->session, &listing, error);
    if (decided) {
        solution->verdict = listing.boards ? SAT : UNSAT;
        invocation_tell_listing(invocation, &listing,
                                listing.boards ? "a solution" : "no solution");
    }
    if (listing.activity.ranks) {
        run_plan_fields(&listing.split.plan, how);
        run_activity_fields(&listing.activity, how);
    }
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

static void add_board(const struct options *options, const struct solution *solution,
                      struct fields *fields)
{
    if (solution->verdict != SAT) {
        fields_null(fields, "solution");
        return;
    }
    struct text columns = {0};
    text_clear(&columns);
    for (int row = 0; row < solution->n; row++) {
        text_puts(&columns, !row ? "" : options->json ? ", " : " ");
        text_puts(&columns, COUNT_TEXT(solution->columns[row] + options->one_based));
    }
    if (options->json)
        fields_list(fields, "solution", &columns);
    else
        fields_string(fields, "solution", columns.data);
    text_free(&columns);
}

static bool present(struct invocation *invocation, const struct solution *solution,
                    struct fields *fields, struct error *error)
{
    static const char *const verdicts[] = {"UNKNOWN", "SAT", "UNSAT"};
    const struct options *options = invocation->options;
    if (solution->verdict == SAT && !options->json && !options->csv)
        return write_board(invocation, solution, error);
    fields_string(fields, "verdict", verdicts[solution->verdict]);
    fields_flag(fields, "complete", solution->verdict != UNKNOWN);
    add_board(options, solution, fields);
    struct text plain = {0};
    text_puts(&plain, solution->verdict == UNSAT ? "no solution\n" : "");
    return invocation_print(invocation, fields, &plain, error) && solution->verdict != UNKNOWN;
}

static bool solve(struct invocation *invocation, const struct problem *problem, struct error *error)
{
    const struct options *options = invocation->options;
    if (!options_check_format(options, problem->n, error))
        return false;
    double start = clock_now();
    struct solution solution = {problem->n, alloc_zeroed((size_t)problem->n, sizeof(uint32_t)),
                                UNKNOWN};
    struct fields fields = {0};
    fields_integer(&fields, "n", (uint64_t)problem->n);
    bool ok = true;
    if (problem_is_constrained(problem) || options->method ||
        options->depths.at[0] != DEPTH_DEFAULT) {
        ok = search(invocation, problem, &solution, &fields, error);
    } else {
        solution.verdict = construct_solution(problem->n, solution.columns) ? SAT : UNSAT;
        fields_string(&fields, "method", "construction");
    }
    fields_integer(&fields, "ranks", (uint64_t)invocation->cluster->ranks);
    fields_real(&fields, "seconds", clock_now() - start, 6);
    fields_string(&fields, "version", PACKAGE_VERSION);
    ok = ok && present(invocation, &solution, &fields, error);
    fields_free(&fields);
    free(solution.columns);
    return ok;
}

bool command_solve(struct invocation *invocation, struct error *error)
{
    struct problem problem;
    if (!request_problem(invocation->options, BOARD_MAX_N, &problem, error))
        return false;
    bool ok = solve(invocation, &problem, error);
    problem_free(&problem);
    return ok;
}
