#include "check/check.h"
#include "cli/invocation.h"
#include "cli/request.h"
#include "problem/construct.h"
#include "system/stop.h"

#include <string.h>

static bool expect_boards(void *checker, const char *records, uint64_t count, struct error *error)
{
    (void)error;
    const uint32_t *columns = (const uint32_t *)records;
    for (; count; count--, columns += checker_n(checker))
        checker_expect(checker, columns);
    return true;
}

static bool check_size(const struct options *options, const struct problem *problem,
                       struct error *error)
{
    if (problem->n > BOARD_MAX_N)
        return FAIL(error, STATUS_USAGE, "N must be from 0 to %d, not %d", BOARD_MAX_N, problem->n);
    return !options->complete || problem_is_constrained(problem) ||
           problem->n <= CHECK_COMPLETE_MAX_N ||
           FAIL(error, STATUS_USAGE, "--complete takes N up to %d, not %d", CHECK_COMPLETE_MAX_N,
                problem->n);
}

static bool find_missing(struct invocation *invocation, struct checker *checker,
                         const struct problem *problem, struct error *error)
{
    struct listing listing = {
        .plan = options_plan_request(invocation->options, problem, PURPOSE_LIST),
        .limit = UINT64_MAX,
        .unique = invocation->options->unique,
        .take = expect_boards,
        .context = checker,
    };
    bool ok = check_size(invocation->options, problem, error) &&
              listing_run(&invocation->session, &listing, error);
    listing_free(&listing);
    return ok;
}

static bool check(struct invocation *invocation, struct problem *problem, const char *path,
                  struct error *error)
{
    const struct options *options = invocation->options;
    struct check_request request = {
        .path = path,
        .n = problem->n,
        .constraints = problem_is_constrained(problem) ? problem : NULL,
        .unique = options->unique,
        .one_based = options->one_based,
    };
    stop_enforce(true);
    struct checker *checker = checker_run(&request, &invocation->output, error);
    stop_enforce(false);
    if (!checker)
        return false;
    problem->n = checker_n(checker);
    bool passed = false;
    bool ok = (!options->complete || find_missing(invocation, checker, problem, error)) &&
              checker_finish(checker, options->complete, &passed, error);
    invocation->verdict = passed ? STATUS_OK : STATUS_CHECK_FAILED;
    checker_free(checker);
    return ok;
}

bool command_check(struct invocation *invocation, struct error *error)
{
    const struct options *options = invocation->options;
    const char *path = options->operands.count ? options->operands.at[0] : "-";
    if (options->boards.count && strcmp(options->boards.at[0], "-") == 0 && strcmp(path, "-") == 0)
        return FAIL(error, STATUS_USAGE,
                    "the constraints and the boards cannot both come from stdin");
    if (options_have_constraints(options) && !options->boards.count && options->size < 0)
        return FAIL(error, STATUS_USAGE, "--queen and --block need the board's size: -n N");
    struct problem problem;
    if (!request_problem_of_size(options, options->size, &problem, error))
        return false;
    bool ok = check_size(options, &problem, error) && check(invocation, &problem, path, error);
    problem_free(&problem);
    return ok;
}
