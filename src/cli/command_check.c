#include "check/check.h"
#include "cli/invocation.h"
#include "cli/request.h"

#include "system/stop.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static bool expect_boards(void *checker, const char *bytes, uint64_t count, struct error *error)
{
    (void)error;
    const uint32_t *columns = (const uint32_t *)bytes;
    for (; count; count--, columns += checker_n(checker))
        checker_expect(checker, columns);
    return true;
}

static bool check_size(const struct options *options, const struct problem *problem,
                       struct error *error)
{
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
        .shape = options->shape,
        .queen_mark = options->queen_mark,
        .json = options->json,
        .named = options->operands.count > 1,

        .limit = options->limit,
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
    invocation->status = MAX(invocation->status, passed ? STATUS_OK : STATUS_CHECK_FAILED);
    checker_free(checker);
    return ok;
}

/* Among several files, one that cannot be read gets a verdict of its own, and the rest go on. */
static bool tell_unread(struct invocation *invocation, const char *path, struct error *error)
{
    struct fields fields = {0};
    struct text plain = {0};
    fields_string(&fields, "file", path);
    fields_string(&fields, "verdict", "UNREAD");
    fields_string(&fields, "error", error->message);
    text_printf(&plain, "%s: UNREAD: %s\n", path, error->message);
    invocation->status = STATUS_USAGE;
    *error = (struct error){0};
    return invocation_print(invocation, &fields, &plain, error);
}

bool command_check(struct invocation *invocation, struct error *error)
{
    const struct options *options = invocation->options;
    size_t files = MAX(options->operands.count, 1), piped = !options->operands.count;
    bool readable = false;
    for (size_t i = 0; i < options->operands.count; i++) {
        piped += strcmp(options->operands.at[i], "-") == 0;
        readable |= piped || access(options->operands.at[i], R_OK) == 0;
    }
    if (files > 1 && !readable)
        return FAIL(error, STATUS_USAGE, "cannot read any of the files, from %s to %s: %s",
                    options->operands.at[0], options->operands.at[files - 1], strerror(errno));
    if (piped > 1)
        return FAIL(error, STATUS_USAGE, "stdin can be read only once");
    if (options->boards.count && strcmp(options->boards.at[0], "-") == 0 && piped)
        return FAIL(error, STATUS_USAGE,
                    "the constraints and the boards cannot both come from stdin");
    if (options_have_constraints(options) && !options->boards.count && options->size < 0)
        return FAIL(error, STATUS_USAGE, "--queen and --block need the board's size: -n N");
    struct problem problem;
    if (!request_problem_of_size(options, options->size, &problem, error))
        return false;
    int n = problem.n;
    bool ok = check_size(options, &problem, error);
    for (size_t i = 0; ok && i < files; i++) {
        const char *path = options->operands.count ? options->operands.at[i] : "-";
        problem.n = n;
        ok = check(invocation, &problem, path, error) ||
             (files > 1 && error->status == STATUS_USAGE && tell_unread(invocation, path, error));
    }
    problem_free(&problem);
    return ok;
}
