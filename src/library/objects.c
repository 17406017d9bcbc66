#include "library/internal.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_THREADS = 1 << 16 };

nqueens_status fail_with(nqueens_status status, nqueens_error *error, const char *format, ...)
{
    if (!error)
        return status;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    return status;
}

nqueens_status status_of(const struct error *cause, nqueens_error *error)
{
    if (cause->status == STATUS_OK)
        return NQUEENS_OK;
    /* The engine knows that it was stopped, but not by whom. */
    if (cause->status == STATUS_STOPPED)
        return fail_with(NQUEENS_CANCELLED, error, "cancelled by the progress callback");
    nqueens_status status = cause->status == STATUS_USAGE    ? NQUEENS_BAD_ARGUMENT
                            : cause->status == STATUS_SYSTEM ? NQUEENS_OUT_OF_MEMORY
                                                             : NQUEENS_CHECK_FAILED;
    return fail_with(status, error, "%s", cause->message);
}

static nqueens_status allocated(bool succeeded, nqueens_error *error)
{
    return succeeded ? NQUEENS_OK : fail_with(NQUEENS_OUT_OF_MEMORY, error, "out of memory");
}

const char *nqueens_version(void)
{
    return PACKAGE_VERSION;
}

char *nqueens_decimal(nqueens_uint128 number, char *text)
{
    if (text)
        snprintf(text, NQUEENS_DECIMAL_SIZE, "%.*s", NQUEENS_DECIMAL_SIZE - 1,
                 COUNT_TEXT((count128)number.high << 64 | number.low));
    return text;
}

nqueens_status nqueens_problem_new(int n, nqueens_problem **problem, nqueens_error *error)
{
    REFUSE_NULL(problem);
    *problem = NULL;
    if (n < 0 || n > BOARD_MAX_N)
        return fail_with(NQUEENS_BAD_ARGUMENT, error, "N must be from 0 to %d, not %d", BOARD_MAX_N,
                         n);
    *problem = memory_zeroed(1, sizeof **problem);
    if (*problem)
        (*problem)->problem.n = n;
    return allocated(*problem, error);
}

void nqueens_problem_free(nqueens_problem *problem)
{
    if (problem)
        problem_free(&problem->problem);
    free(problem);
}

static nqueens_status constrain(nqueens_problem *problem,
                                bool (*mark)(struct problem *, struct square), struct square square,
                                nqueens_error *error)
{
    REFUSE_NULL(problem);
    int n = problem->problem.n;
    if (square.row < 0 || square.row >= n || square.column < 0 || square.column >= n)
        return fail_with(NQUEENS_BAD_ARGUMENT, error, "the square %d,%d is not on a board of N=%d",
                         square.row, square.column, n);
    return allocated(mark(&problem->problem, square), error);
}

nqueens_status nqueens_problem_add_queen(nqueens_problem *problem, int row, int column,
                                         nqueens_error *error)
{
    return constrain(problem, problem_add_queen, (struct square){row, column}, error);
}

nqueens_status nqueens_problem_block(nqueens_problem *problem, int row, int column,
                                     nqueens_error *error)
{
    return constrain(problem, problem_block, (struct square){row, column}, error);
}

nqueens_status nqueens_options_new(nqueens_options **options, nqueens_error *error)
{
    REFUSE_NULL(options);
    *options = memory_zeroed(1, sizeof **options);
    if (*options)
        **options = DEFAULT_OPTIONS;
    return allocated(*options, error);
}

void nqueens_options_free(nqueens_options *options)
{
    free(options);
}

nqueens_status nqueens_options_set_method(nqueens_options *options, const char *name,
                                          nqueens_error *error)
{
    REFUSE_NULL(options);
    REFUSE_NULL(name);
    const struct method *method = method_named(name);
    if (method ? method->fixed_by != TURN_NONE : strcmp(name, "auto") != 0)
        return fail_with(NQUEENS_BAD_ARGUMENT, error, "there is no method '%s'", name);
    options->method = method;
    return NQUEENS_OK;
}

nqueens_status nqueens_options_set_threads(nqueens_options *options, int threads,
                                           nqueens_error *error)
{
    REFUSE_NULL(options);
    if (threads < 0 || threads > MOST_THREADS)
        return fail_with(NQUEENS_BAD_ARGUMENT, error, "threads must be from 0 to %d, not %d",
                         MOST_THREADS, threads);
    options->threads = threads;
    return NQUEENS_OK;
}

nqueens_status nqueens_options_set_memory(nqueens_options *options, size_t bytes,
                                          nqueens_error *error)
{
    REFUSE_NULL(options);
    if (bytes < SMALLEST_MEMORY)
        return fail_with(NQUEENS_BAD_ARGUMENT, error,
                         "the memory cap must be at least %d bytes, not %zu", SMALLEST_MEMORY,
                         bytes);
    options->memory = bytes;
    return NQUEENS_OK;
}

nqueens_status nqueens_options_set_seed(nqueens_options *options, uint64_t seed,
                                        nqueens_error *error)
{
    REFUSE_NULL(options);
    options->has_seed = true;
    options->seed = seed;
    return NQUEENS_OK;
}

nqueens_status nqueens_options_set_progress(nqueens_options *options,
                                            nqueens_progress_callback *callback, void *context,
                                            nqueens_error *error)
{
    REFUSE_NULL(options);
    options->progress = callback;
    options->progress_context = context;
    return NQUEENS_OK;
}
