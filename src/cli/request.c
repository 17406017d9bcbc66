#include "cli/request.h"

#include "cli/values.h"
#include "formats/constraint_file.h"
#include "problem/refuter.h"
#include "system/alloc.h"
#include "system/stop.h"

#include <stdlib.h>
#include <string.h>

static bool mark_squares(const struct words *squares, bool one_based,
                         bool (*mark)(struct problem *, struct square), struct problem *problem,
                         struct error *error)
{
    if (squares->count && problem->n > PROBLEM_MAX_CONSTRAINED_N)
        return FAIL(error, STATUS_USAGE, "with constraints N can be at most %d, not %d",
                    PROBLEM_MAX_CONSTRAINED_N, problem->n);
    for (size_t i = 0; i < squares->count; i++) {
        struct square square;
        if (!square_parse(squares->at[i], one_based, problem->n, &square, error))
            return false;
        alloc_require(mark(problem, square));
    }
    return true;
}

static void tell_if_impossible(const struct problem *problem, int base)
{
    struct square first, second;
    if (!problem_is_constrained(problem))
        return;
    if (!problem_find_conflict(problem, &first, &second)) {
        struct refutation refutation;
        alloc_require(problem_refute(problem, &refutation));
        if (*refutation.reason)
            note("%s, so there is no solution", refutation.reason);
    } else if (first.row == second.row && first.column == second.column)
        note("the given queen at %d,%d stands on a blocked square, so there is no solution",
             first.row + base, first.column + base);
    else
        note("the given queens at %d,%d and %d,%d attack each other, so there is no solution",
             first.row + base, first.column + base, second.row + base, second.column + base);
}

static bool read_board_file(const struct options *options, int n, struct problem *problem,
                            struct error *error)
{
    stop_enforce(true);
    bool read = constraint_file_read(options->board, options->diagonals, problem, error);
    stop_enforce(false);
    if (!read || n < 0 || n == problem->n)
        return read;
    error_set(error, STATUS_USAGE, "N is %d on the command line but %d in %s", n, problem->n,
              strcmp(options->board, "-") == 0 ? "standard input" : options->board);
    problem_free(problem);
    return false;
}

bool request_problem_of_size(const struct options *options, int n, struct problem *problem,
                             struct error *error)
{
    *problem = (struct problem){.n = n};
    if (options->board && !read_board_file(options, n, problem, error))
        return false;
    if (!mark_squares(&options->queens, options->one_based, problem_add_queen, problem, error) ||
        !mark_squares(&options->blocks, options->one_based, problem_block, problem, error)) {
        problem_free(problem);
        return false;
    }
    tell_if_impossible(problem, options->one_based);
    return true;
}

static bool add_problem(const struct options *options, int n, int largest_n,
                        struct problems *problems, struct error *error)
{
    if (problems->count && (options->board || options->command != COMMAND_COUNT))
        return FAIL(error, STATUS_USAGE, "only count takes several sizes, and not with --board");
    RESERVE(problems->at, problems->capacity, problems->count + 1);
    struct problem *problem = &problems->at[problems->count];
    if (!request_problem_of_size(options, n, problem, error))
        return false;
    problems->count++;
    return problem->n <= largest_n || problem_is_constrained(problem) ||
           FAIL(error, STATUS_USAGE,
                "the board has N=%d and no constraints; the limit for that is %d", problem->n,
                largest_n);
}

static bool read_sizes(const char *word, int largest_n, int *first, int *last, struct error *error)
{
    uint64_t from, to;
    if (value_whole(word, &from))
        to = from;
    else if (!value_pair(word, "..", &from, &to))
        return FAIL(error, STATUS_USAGE, "N must be a whole number from 0 to %d, not '%s'",
                    largest_n, word);
    if (MAX(from, to) > (uint64_t)largest_n)
        return FAIL(error, STATUS_USAGE, "N must be from 0 to %d, not '%s'", largest_n, word);
    if (from > to)
        return FAIL(error, STATUS_USAGE, "the range '%s' is empty: the smaller size comes first",
                    word);
    *first = (int)from;
    *last = (int)to;
    return true;
}

bool request_problems(const struct options *options, int largest_n, struct problems *problems,
                      struct error *error)
{
    *problems = (struct problems){0};
    if (!options->operands.count && !options->board)
        return FAIL(error, STATUS_USAGE,
                    "the board size N is missing: try " PROGRAM " 8, or " PROGRAM " --help");
    if (!options->operands.count)
        return add_problem(options, -1, largest_n, problems, error);
    int limit = options_have_constraints(options) ? PROBLEM_MAX_CONSTRAINED_N : largest_n;
    for (size_t i = 0; i < options->operands.count; i++) {
        int first, last;
        if (!read_sizes(options->operands.at[i], limit, &first, &last, error))
            return false;
        for (int n = first; n <= last; n++)
            if (!add_problem(options, n, largest_n, problems, error))
                return false;
    }
    return true;
}

void request_free(struct problems *problems)
{
    for (size_t i = 0; i < problems->count; i++)
        problem_free(&problems->at[i]);
    free(problems->at);
}

bool request_problem(const struct options *options, int largest_n, struct problem *problem,
                     struct error *error)
{
    struct problems problems;
    bool read = request_problems(options, largest_n, &problems, error);
    if (read)
        *problem = problems.at[--problems.count];
    request_free(&problems);
    return read;
}
