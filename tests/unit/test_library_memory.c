/* Fails each of the library's allocations in turn. The linker sends them here: see tests.am. */
#include "base/macros.h"
#include "library/nqueens.h"
#include "methods/method.h"
#include "suite.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

static atomic_long until_failure, blocks;

#define WRAP(type, name, parameters)                                                               \
    type real_##name parameters __asm__("__real_" #name);                                          \
    type wrap_##name parameters __asm__("__wrap_" #name);                                          \
    type wrap_##name parameters

static bool fails(void)
{
    return --until_failure == 0;
}

static void *counted(void *block)
{
    blocks += block != NULL;
    return block;
}

WRAP(void *, malloc, (size_t size))
{
    return fails() ? NULL : counted(real_malloc(size));
}

WRAP(void *, calloc, (size_t count, size_t size))
{
    return fails() ? NULL : counted(real_calloc(count, size));
}

WRAP(void *, aligned_alloc, (size_t alignment, size_t size))
{
    return fails() ? NULL : counted(real_aligned_alloc(alignment, size));
}

WRAP(void *, realloc, (void *old, size_t size))
{
    return fails() ? NULL : old ? real_realloc(old, size) : counted(real_realloc(old, size));
}

WRAP(void, free, (void *block))
{
    blocks -= block != NULL;
    real_free(block);
}

WRAP(int, pthread_create,
     (pthread_t * id, const pthread_attr_t *how, void *(*run)(void *), void *context))
{
    return fails() ? EAGAIN : real_pthread_create(id, how, run, context);
}

static int go_on(void *context, const int *columns, int n)
{
    (void)context;
    (void)columns;
    (void)n;
    return 0;
}

/* Each step runs only while all before it have succeeded. */
#define STEP(call) (status = status ? status : (call))

static nqueens_status count_by_tasks(const nqueens_problem *problem, const nqueens_options *options,
                                     nqueens_error *error)
{
    nqueens_tasks *tasks;
    nqueens_tally tally = {{0}};
    nqueens_status status = nqueens_tasks_new(problem, options, &tasks, error);
    for (uint64_t i = 0; i < nqueens_tasks_count(tasks); i++)
        STEP(nqueens_tasks_solve(tasks, i, &tally, error));
    STEP(nqueens_tasks_combine(tasks, &tally, 1, &(nqueens_uint128){0}, error));
    nqueens_tasks_free(tasks);
    return status;
}

/* Every call that the method can serve. N=11 has tasks with enough boards for the radix sort. */
static nqueens_status use_library(const struct method *method, int threads, nqueens_error *error)
{
    enum { SMALL_N = 11, WIDE_N = 80 };
    nqueens_problem *problem = NULL, *wide = NULL;
    nqueens_options *options = NULL;
    nqueens_uint128 count;
    int columns[WIDE_N];
    nqueens_status status = nqueens_problem_new(SMALL_N, &problem, error);
    STEP(nqueens_options_new(&options, error));
    STEP(nqueens_options_set_threads(options, threads, error));
    STEP(nqueens_options_set_memory(options, SMALLEST_MEMORY, error));
    STEP(nqueens_solve(problem, options, columns, error));
    STEP(nqueens_options_set_method(options, method->name, error));
    STEP(nqueens_count_unique(problem, options, &count, error));
    if (method->list)
        STEP(nqueens_list(problem, options, go_on, NULL, error));
    if (method->takes_constraints) {
        STEP(nqueens_problem_add_queen(problem, 0, 0, error));
        STEP(nqueens_problem_block(problem, 5, 6, error));
    }
    STEP(count_by_tasks(problem, options, error));
    if (method->max_n >= WIDE_N) {
        STEP(nqueens_problem_new(WIDE_N, &wide, error));
        STEP(nqueens_solve(wide, options, columns, error));
        STEP(nqueens_validate(wide, columns, error));
    }
    nqueens_options_free(options);
    nqueens_problem_free(problem);
    nqueens_problem_free(wide);
    return status;
}

/* The calls that no method serves: on a board with a tree, and on one too large for that. */
static nqueens_status use_swaps(nqueens_error *error)
{
    static const int sizes[] = {12, 5000};
    static int columns[5000];
    nqueens_options *options;
    nqueens_status status = nqueens_options_new(&options, error);
    STEP(nqueens_options_set_seed(options, 1, error));
    for (size_t i = 0; i < LENGTH_OF(sizes); i++) {
        nqueens_problem *problem = NULL;
        STEP(nqueens_problem_new(sizes[i], &problem, error));
        STEP(nqueens_problem_add_queen(problem, 1, 2, error));
        STEP(nqueens_problem_block(problem, 5, 7, error));
        STEP(nqueens_solve(problem, options, columns, error));
        STEP(nqueens_estimate(problem, options, 1e-3, &(nqueens_magnitude){0}, error));
        status = status == NQUEENS_TOO_FEW_SAMPLES ? NQUEENS_OK : status;
        nqueens_problem_free(problem);
    }
    nqueens_options_free(options);
    return status;
}

/* Each method runs on one thread, and the first once more on two. The last round is for swaps. */
START_TEST(each_failed_allocation_is_an_error_and_leaks_nothing)
{
    const struct method *method = methods[_i < METHODS ? _i : 0];
    for (long failing = 1; method->fixed_by == TURN_NONE; failing++) {
        nqueens_error error = {""};
        blocks = 0;
        until_failure = failing;
        nqueens_status status =
            _i > METHODS ? use_swaps(&error) : use_library(method, 1 + _i / METHODS, &error);
        long leaked = blocks, left = until_failure;
        until_failure = -1;
        ck_assert_msg(!leaked, "%s leaks after allocation %ld", method->name, failing);
        if (left > 0) {
            ck_assert_msg(status == NQUEENS_OK && failing > 10, "%s", error.message);
            break;
        }
        ck_assert_msg(status == NQUEENS_OUT_OF_MEMORY && strstr(error.message, "out of memory"),
                      "%s, allocation %ld: status %d", method->name, failing, (int)status);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_failed_allocation_is_an_error_and_leaks_nothing, 0,
                        METHODS + 2);
}
