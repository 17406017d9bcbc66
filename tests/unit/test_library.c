/* The public API, against the plain solver. */
#include "base/macros.h"
#include "base/random.h"
#include "library/nqueens.h"
#include "methods/method.h"
#include "plain.h"
#include "suite.h"

#include <math.h>
#include <pthread.h>
#include <string.h>

#define OK(call) ck_assert_int_eq(call, NQUEENS_OK)

/* Every test runs on the stack that musl gives a thread. The guard is wide, so that a large frame
 * cannot step over it. */
enum { STACK_BYTES = 128 << 10, GUARD_BYTES = 16 << 20 };

struct test_call {
    void (*test)(int);
    int number;
};

static void *run_test_call(void *context)
{
    const struct test_call *call = context;
    call->test(call->number);
    return NULL;
}

static void run_on_small_stack(struct test_call call)
{
    pthread_attr_t attributes;
    pthread_t thread;
    ck_assert(pthread_attr_init(&attributes) == 0 &&
              pthread_attr_setstacksize(&attributes, STACK_BYTES) == 0 &&
              pthread_attr_setguardsize(&attributes, GUARD_BYTES) == 0);
    ck_assert(pthread_create(&thread, &attributes, run_test_call, &call) == 0);
    pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
}

#define LIBRARY_TEST(name)                                                                         \
    static void name##_body(int _i);                                                               \
    START_TEST(name)                                                                               \
    {                                                                                              \
        run_on_small_stack((struct test_call){name##_body, _i});                                   \
    }                                                                                              \
    END_TEST                                                                                       \
    static void name##_body(int _i __attribute__((unused)))

static nqueens_error error;

static nqueens_problem *board_of(int n)
{
    nqueens_problem *problem;
    OK(nqueens_problem_new(n, &problem, NULL));
    return problem;
}

static nqueens_options *options_of(const char *method, int threads)
{
    nqueens_options *options;
    OK(nqueens_options_new(&options, NULL));
    OK(nqueens_options_set_method(options, method, NULL));
    OK(nqueens_options_set_threads(options, threads, NULL));
    OK(nqueens_options_set_memory(options, 64 << 20, NULL));
    return options;
}

static void count_board(void *context, const uint32_t *columns)
{
    (void)columns;
    ++*(uint64_t *)context;
}

static uint64_t plain_count(const struct problem *problem)
{
    uint64_t count = 0;
    plain_solve(problem, count_board, &count);
    return count;
}

LIBRARY_TEST(every_method_counts_on_any_threads)
{
    static const uint64_t unique[] = {1, 1, 0, 0, 1, 2, 1, 6, 12, 46, 92, 341};
    nqueens_options *options =
        options_of(methods[_i]->fixed_by ? "auto" : methods[_i]->name, _i % 4);
    for (int n = 0; n < (int)LENGTH_OF(unique); n++) {
        nqueens_problem *problem = board_of(n);
        nqueens_uint128 count;
        OK(nqueens_count(problem, options, &count, NULL));
        ck_assert(count.low == plain_count(&(struct problem){.n = n}) && !count.high);
        OK(nqueens_count_unique(problem, options, &count, NULL));
        ck_assert_uint_eq(count.low, unique[n]);
        nqueens_problem_free(problem);
    }
    nqueens_options_free(options);
}

struct turned {
    int n;
    uint64_t half, quarter;
};

static void count_turned_board(void *context, const uint32_t *columns)
{
    struct turned *turned = context;
    uint32_t last = (uint32_t)turned->n - 1;
    bool half = true, quarter = true;
    for (uint32_t row = 0; row <= last; row++) {
        half &= columns[last - row] == last - columns[row];
        quarter &= columns[columns[row]] == last - row;
    }
    turned->half += half;
    turned->quarter += quarter;
}

LIBRARY_TEST(symmetric_counts_agree_with_the_plain_solver)
{
    struct turned turned = {.n = _i};
    plain_solve(&(struct problem){.n = _i}, count_turned_board, &turned);
    nqueens_problem *problem = board_of(_i);
    nqueens_uint128 half, quarter;
    OK(nqueens_count_symmetric(problem, NULL, NQUEENS_HALF_TURN, &half, NULL));
    OK(nqueens_count_symmetric(problem, NULL, NQUEENS_QUARTER_TURN, &quarter, NULL));
    ck_assert(half.low == turned.half && quarter.low == turned.quarter);
    nqueens_problem_free(problem);
}

struct listed {
    const nqueens_problem *problem;
    uint64_t boards, most;
};

static int take_board(void *context, const int *columns, int n)
{
    struct listed *listed = context;
    (void)n;
    OK(nqueens_validate(listed->problem, columns, NULL));
    return ++listed->boards == listed->most;
}

LIBRARY_TEST(constrained_boards_agree_with_the_plain_solver)
{
    uint64_t seed = (uint64_t)_i;
    struct problem plain = {.n = 5 + _i % 6};
    nqueens_problem *problem = board_of(plain.n);
    for (int i = 0; i < _i; i++) {
        struct square at = {(int)random_below(&seed, (uint64_t)plain.n),
                            (int)random_below(&seed, (uint64_t)plain.n)};
        bool is_queen = i == 0 && _i % 2;
        (is_queen ? problem_add_queen : problem_block)(&plain, at);
        OK((is_queen ? nqueens_problem_add_queen : nqueens_problem_block)(problem, at.row,
                                                                          at.column, NULL));
    }
    uint64_t expected = plain_count(&plain);
    nqueens_options *options = options_of("auto", 1 + _i % 3);
    nqueens_uint128 count;
    OK(nqueens_count(problem, options, &count, NULL));
    struct listed listed = {.problem = problem};
    OK(nqueens_list(problem, options, take_board, &listed, NULL));
    ck_assert(count.low == expected && listed.boards == expected);
    int columns[16] = {-1};
    ck_assert_int_eq(nqueens_solve(problem, options, columns, NULL),
                     expected ? NQUEENS_OK : NQUEENS_NO_SOLUTION);
    ck_assert_int_eq(nqueens_validate(problem, columns, NULL),
                     expected ? NQUEENS_OK : NQUEENS_INVALID_BOARD);
    nqueens_options_free(options);
    nqueens_problem_free(problem);
    problem_free(&plain);
}

/* The searches differ with the size, so this takes one on each side of every limit. */
LIBRARY_TEST(large_boards_are_completed)
{
    static const int sizes[] = {30, 100, 1500, 4096, 4097, 200000};
    static int columns[200000], again[LENGTH_OF(columns)];
    int n = sizes[_i];
    nqueens_problem *problem = board_of(n);
    OK(nqueens_problem_add_queen(problem, n / 2, n / 3, NULL));
    OK(nqueens_problem_block(problem, 0, 1, NULL));
    OK(nqueens_solve(problem, NULL, columns, NULL));
    OK(nqueens_validate(problem, columns, NULL));

    nqueens_options *options = options_of("auto", 2);
    OK(nqueens_options_set_seed(options, 5, NULL));
    OK(nqueens_solve(problem, options, columns, NULL));
    OK(nqueens_validate(problem, columns, NULL));
    OK(nqueens_options_set_threads(options, 1, NULL));
    for (uint64_t seed = 5; seed <= 6; seed++) {
        OK(nqueens_options_set_seed(options, seed, NULL));
        OK(nqueens_solve(problem, options, again, NULL));
        ck_assert_int_eq(memcmp(columns, again, (size_t)n * sizeof *columns) == 0, seed == 5);
    }
    OK(nqueens_problem_add_queen(problem, n / 2 + 1, n / 3 + 1, NULL));
    ck_assert_int_eq(nqueens_solve(problem, NULL, columns, NULL), NQUEENS_NO_SOLUTION);
    nqueens_options_free(options);
    nqueens_problem_free(problem);
}

static int cancel_soon(void *calls, double share)
{
    (void)share;
    return ++*(int *)calls == 3;
}

/* A refuter that recursed once a row overflowed the stack from this size on. */
LIBRARY_TEST(the_tree_of_a_wide_board_needs_no_deep_stack)
{
    static int columns[1500];
    nqueens_problem *problem = board_of(LENGTH_OF(columns));
    nqueens_options *options = options_of("constrained", 1);
    OK(nqueens_problem_add_queen(problem, 0, 0, NULL));
    OK(nqueens_options_set_progress(options, cancel_soon, &(int){0}, NULL));
    nqueens_status status = nqueens_solve(problem, options, columns, NULL);
    ck_assert(status == NQUEENS_OK || status == NQUEENS_CANCELLED);
    for (int row = 0; row < (int)LENGTH_OF(columns); row++)
        OK(nqueens_problem_block(problem, row, 7, NULL));
    ck_assert_int_eq(nqueens_solve(problem, NULL, columns, NULL), NQUEENS_NO_SOLUTION);
    nqueens_options_free(options);
    nqueens_problem_free(problem);
}

/* A slow machine only needs longer for its samples. */
static nqueens_magnitude estimate_of(const nqueens_problem *problem, const nqueens_options *options)
{
    nqueens_magnitude solutions;
    nqueens_status status = NQUEENS_TOO_FEW_SAMPLES;
    for (int eighths = 1; status == NQUEENS_TOO_FEW_SAMPLES; eighths *= 2)
        status = nqueens_estimate(problem, options, eighths / 8.0, &solutions, NULL);
    OK(status);
    return solutions;
}

LIBRARY_TEST(estimates_are_near_the_count)
{
    struct problem plain = {.n = 11};
    nqueens_problem *problem = board_of(plain.n);
    nqueens_options *options = options_of(_i == 2 ? "prefix" : "auto", 1 + _i);
    if (_i == 1) {
        problem_add_queen(&plain, (struct square){2, 3});
        OK(nqueens_problem_add_queen(problem, 2, 3, NULL));
    }
    OK(nqueens_options_set_seed(options, 1, NULL));
    nqueens_magnitude found = estimate_of(problem, options);
    ck_assert(found.log10_error > 0 && found.log10_error < 0.2);
    ck_assert(fabs(found.log10 - log10((double)plain_count(&plain))) < 3 * found.log10_error);
    nqueens_options_free(options);
    nqueens_problem_free(problem);
    problem_free(&plain);
}

static void expect(nqueens_status status, nqueens_status expected, const char *words)
{
    ck_assert_int_eq(status, expected);
    ck_assert_msg(strstr(error.message, words), "'%s' lacks '%s'", error.message, words);
}

LIBRARY_TEST(an_invalid_board_gets_its_cause)
{
    nqueens_problem *problem = board_of(4);
    expect(nqueens_validate(problem, (int[]){1, 3, 0, 4}, &error), NQUEENS_INVALID_BOARD,
           "3,4 is off");
    expect(nqueens_validate(problem, (int[]){1, 3, 1, 2}, &error), NQUEENS_INVALID_BOARD,
           "0,1 and 2,1");
    expect(nqueens_validate(problem, (int[]){0, 2, 3, 1}, &error), NQUEENS_INVALID_BOARD,
           "1,2 and 2,3");
    expect(nqueens_validate(problem, (int[]){0, 3, 2, 1}, &error), NQUEENS_INVALID_BOARD, "attack");
    expect(nqueens_validate(problem, (int[]){1, 0, 3, 2}, &error), NQUEENS_INVALID_BOARD,
           "0,1 and 1,0");
    OK(nqueens_problem_add_queen(problem, 0, 2, NULL));
    expect(nqueens_validate(problem, (int[]){1, 3, 0, 2}, &error), NQUEENS_INVALID_BOARD,
           "0,2 is missing");
    OK(nqueens_problem_block(problem, 3, 1, NULL));
    expect(nqueens_validate(problem, (int[]){2, 0, 3, 1}, &error), NQUEENS_INVALID_BOARD,
           "blocked");
    expect(nqueens_solve(problem, NULL, (int[4]){0}, &error), NQUEENS_NO_SOLUTION,
           ", so there is no");
    nqueens_problem_free(problem);
}

LIBRARY_TEST(bad_arguments_get_a_code_and_a_message)
{
    const nqueens_status bad = NQUEENS_BAD_ARGUMENT;
    nqueens_problem *problem = board_of(8), *large = board_of(5000), *none = problem;
    nqueens_options *options = options_of("halves", 1);
    nqueens_uint128 count = {7, 7};
    expect(nqueens_problem_new(-1, &none, &error), bad, "-1");
    ck_assert(!none);
    expect(nqueens_count(NULL, NULL, &count, &error), bad, "problem is NULL");
    expect(nqueens_count(problem, NULL, NULL, &error), bad, "count is NULL");
    expect(nqueens_count(large, NULL, &count, &error), bad, "up to 32");
    expect(nqueens_problem_block(problem, 8, 0, &error), bad, "8,0");
    expect(nqueens_options_set_method(options, "half-turn", &error), bad, "half-turn");
    expect(nqueens_options_set_threads(options, -1, &error), bad, "threads");
    expect(nqueens_options_set_memory(options, 1 << 20, &error), bad, "memory");
    expect(nqueens_list(problem, options, take_board, NULL, &error), bad, "only counts");
    OK(nqueens_problem_block(problem, 0, 0, NULL));
    expect(nqueens_count(problem, options, &count, &error), bad, "constraints");
    expect(nqueens_count_unique(problem, NULL, &count, &error), bad, "constraints");
    expect(nqueens_count_symmetric(problem, NULL, NQUEENS_HALF_TURN, &count, &error), bad,
           "constraints");
    expect(nqueens_count_symmetric(large, NULL, 0, &count, &error), bad, "no turn");
    ck_assert(count.low == 7 && count.high == 7);
    static int columns[5000];
    OK(nqueens_solve(large, NULL, columns, NULL));
    OK(nqueens_validate(large, columns, NULL));
    nqueens_options_free(options);
    nqueens_problem_free(problem);
    nqueens_problem_free(large);
}

LIBRARY_TEST(an_estimate_without_a_figure_says_why)
{
    nqueens_problem *none = board_of(3), *large = board_of(5000), *huge = board_of(10001);
    nqueens_options *options = options_of("auto", 2);
    nqueens_magnitude found = {7, 7};
    expect(nqueens_estimate(large, NULL, 0.01, &found, &error), NQUEENS_TOO_FEW_SAMPLES,
           "takes about");
    expect(nqueens_estimate(huge, NULL, 1, &found, &error), NQUEENS_BAD_ARGUMENT, "up to 10000");
    expect(nqueens_estimate(large, NULL, NAN, &found, &error), NQUEENS_BAD_ARGUMENT, "seconds");
    OK(nqueens_options_set_progress(options, cancel_soon, &(int){0}, NULL));
    expect(nqueens_estimate(large, options, 1e6, &found, &error), NQUEENS_CANCELLED, "progress");
    ck_assert(found.log10 == 7);
    OK(nqueens_estimate(none, NULL, 1e6, &found, NULL));
    ck_assert(found.log10 == -INFINITY && found.log10_error == 0);
    nqueens_options_free(options);
    nqueens_problem_free(none);
    nqueens_problem_free(large);
    nqueens_problem_free(huge);
}

LIBRARY_TEST(counts_have_128_bits)
{
    char text[NQUEENS_DECIMAL_SIZE];
    ck_assert_str_eq(nqueens_decimal((nqueens_uint128){0, 0}, text), "0");
    ck_assert_str_eq(nqueens_decimal((nqueens_uint128){.low = 1, .high = 1}, text),
                     "18446744073709551617");
    ck_assert_str_eq(nqueens_decimal((nqueens_uint128){UINT64_MAX, UINT64_MAX}, text),
                     "340282366920938463463374607431768211455");
}

struct progress_log {
    pthread_t caller;
    int calls, last_call;
    double share;
};

static int log_progress(void *context, double share)
{
    struct progress_log *log = context;
    ck_assert(pthread_equal(log->caller, pthread_self()) && share >= log->share && share <= 1);
    log->share = share;
    return ++log->calls == log->last_call;
}

LIBRARY_TEST(callbacks_run_on_the_callers_thread_and_can_cancel)
{
    nqueens_problem *endless = board_of(26), *small = board_of(10);
    nqueens_options *options = options_of(_i % 2 ? "prefix" : "auto", 1 + _i / 2);
    struct progress_log log = {pthread_self(), .last_call = 4};
    OK(nqueens_options_set_progress(options, log_progress, &log, NULL));
    nqueens_uint128 count = {7, 7};
    expect(nqueens_count(endless, options, &count, &error), NQUEENS_CANCELLED, "progress");
    ck_assert(log.calls == 4 && count.low == 7);
    log.share = 0;
    OK(nqueens_count_unique(small, options, &count, NULL));
    ck_assert(log.share == 1 && count.low == 92);
    struct listed listed = {.problem = small, .most = 3};
    expect(nqueens_list(small, NULL, take_board, &listed, &error), NQUEENS_CANCELLED, "board");
    ck_assert_uint_eq(listed.boards, 3);
    nqueens_options_free(options);
    nqueens_problem_free(endless);
    nqueens_problem_free(small);
}

struct caller {
    const nqueens_problem *problem;
    const nqueens_options *options;
    nqueens_tasks *tasks;
    uint64_t first;
    nqueens_tally tally;
    nqueens_uint128 count;
    bool failed;
};

static void *count_and_solve_every_other_task(void *context)
{
    struct caller *caller = context;
    caller->failed = nqueens_count(caller->problem, caller->options, &caller->count, NULL);
    for (uint64_t i = caller->first; i < nqueens_tasks_count(caller->tasks); i += 2)
        caller->failed |= nqueens_tasks_solve(caller->tasks, i, &caller->tally, NULL);
    return NULL;
}

LIBRARY_TEST(two_callers_share_their_objects)
{
    nqueens_problem *problem = board_of(12);
    nqueens_options *options = options_of(methods[_i]->fixed_by ? "auto" : methods[_i]->name, 2);
    nqueens_tasks *tasks;
    OK(nqueens_tasks_new(problem, options, &tasks, NULL));
    struct caller callers[2] = {{problem, options, tasks, .first = 0},
                                {problem, options, tasks, .first = 1}};
    pthread_t other;
    ck_assert(pthread_create(&other, NULL, count_and_solve_every_other_task, &callers[1]) == 0);
    count_and_solve_every_other_task(&callers[0]);
    pthread_join(other, NULL);
    nqueens_uint128 count;
    OK(nqueens_tasks_combine(tasks, (nqueens_tally[]){callers[0].tally, callers[1].tally}, 2,
                             &count, NULL));
    for (int i = 0; i < 2; i++)
        ck_assert(!callers[i].failed && callers[i].count.low == 14200 && count.low == 14200);
    nqueens_tasks_free(tasks);
    nqueens_options_free(options);
    nqueens_problem_free(problem);
}

static nqueens_tasks *tasks_without_square(int column)
{
    nqueens_problem *problem = board_of(8);
    nqueens_tasks *tasks;
    OK(nqueens_problem_block(problem, 7, column, NULL));
    OK(nqueens_tasks_new(problem, NULL, &tasks, NULL));
    nqueens_problem_free(problem);
    return tasks;
}

LIBRARY_TEST(only_each_task_once_gives_a_count)
{
    nqueens_tasks *tasks = tasks_without_square(0), *other = tasks_without_square(1);
    uint64_t all = nqueens_tasks_count(tasks);
    nqueens_tally parts[2] = {{{0}}}, twice = {{0}}, foreign = {{0}};
    nqueens_uint128 count;
    for (uint64_t i = 0; i < all; i++)
        OK(nqueens_tasks_solve(tasks, i, &parts[i == 0], NULL));
    OK(nqueens_tasks_solve(tasks, 1, &twice, NULL));
    OK(nqueens_tasks_solve(other, 0, &foreign, NULL));
    expect(nqueens_tasks_solve(tasks, all, &twice, &error), NQUEENS_BAD_ARGUMENT, "no task");
    expect(nqueens_tasks_combine(tasks, parts, 1, &count, &error), NQUEENS_BAD_ARGUMENT, "not");
    for (int i = 0; i < 2; i++)
        expect(nqueens_tasks_combine(tasks, (nqueens_tally[]){parts[0], i ? twice : foreign}, 2,
                                     &count, &error),
               NQUEENS_BAD_ARGUMENT, "twice");
    for (int word = 0; word < NQUEENS_TALLY_WORDS; word++)
        parts[0].words[word] += parts[1].words[word];
    OK(nqueens_tasks_combine(tasks, parts, 1, &count, NULL));
    ck_assert_uint_eq(count.low, 88);
    nqueens_tasks_free(tasks);
    nqueens_tasks_free(other);
}

LIBRARY_TEST(a_wrong_total_is_withheld)
{
    nqueens_problem *problem = board_of(8);
    nqueens_tasks *tasks;
    OK(nqueens_tasks_new(problem, NULL, &tasks, NULL));
    nqueens_tally tally = {{8}};
    for (uint64_t i = 0; i < nqueens_tasks_count(tasks); i++)
        OK(nqueens_tasks_solve(tasks, i, &tally, NULL));
    expect(nqueens_tasks_combine(tasks, &tally, 1, &(nqueens_uint128){0}, &error),
           NQUEENS_CHECK_FAILED, "100 differs from the published 92");
    nqueens_tasks_free(tasks);
    nqueens_problem_free(problem);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_method_counts_on_any_threads, 0, METHODS);
    tcase_add_loop_test(tests, symmetric_counts_agree_with_the_plain_solver, 1, 11);
    tcase_add_loop_test(tests, constrained_boards_agree_with_the_plain_solver, 1, 40);
    tcase_add_loop_test(tests, large_boards_are_completed, 0, 6);
    tcase_add_test(tests, the_tree_of_a_wide_board_needs_no_deep_stack);
    tcase_add_loop_test(tests, estimates_are_near_the_count, 0, 3);
    tcase_add_test(tests, an_estimate_without_a_figure_says_why);
    tcase_add_test(tests, an_invalid_board_gets_its_cause);
    tcase_add_test(tests, bad_arguments_get_a_code_and_a_message);
    tcase_add_test(tests, counts_have_128_bits);
    tcase_add_loop_test(tests, callbacks_run_on_the_callers_thread_and_can_cancel, 0, 4);
    tcase_add_loop_test(tests, two_callers_share_their_objects, 0, METHODS);
    tcase_add_test(tests, only_each_task_once_gives_a_count);
    tcase_add_test(tests, a_wrong_total_is_withheld);
}
