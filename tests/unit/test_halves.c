#include "plain.h"
#include "suite.h"

#include "base/random.h"
#include "method_kit.h"
#include "methods/choice.h"
#include "methods/halves/tasks.h"
#include "methods/method.h"
#include "system/alloc.h"

#include <stdlib.h>
#include <string.h>

enum { AMPLE = 1 << 30, TINY = 1 << 19, MAX_N = 32 };

static const struct method *const method = &halves_method;

/* The rules of docs/methods.md, for one whole board: its task, and what it adds to the subtotal. */
static uint64_t thirds_of_board(int n, const uint32_t *columns, struct halves_task *task)
{
    int half = n / 2, middle_row_at = -1, middle_column_at = -1;
    uint32_t spokes[4] = {0}; /* left, right, upper, lower */
    *task = (struct halves_task){0};
    for (int row = 0; row < n; row++) {
        int column = (int)columns[row], down = 2 * row + 1 - n, across = 2 * column + 1 - n;
        if (across && down > 0)
            spokes[across > 0] |= 1U << (abs(across) - 1) / 2;
        if (down && across < 0)
            spokes[2 + (down > 0)] |= 1U << (abs(down) - 1) / 2;
        middle_row_at = down ? middle_row_at : abs(across);
        middle_column_at = across ? middle_column_at : -down;
        for (int i = 0; i < n - 28 && down <= 0; i++)
            task->part |= (uint32_t)((i % 2 ? down + across : down - across) == i / 2 * 2) << i;
    }
    task->left = spokes[0];
    task->right = spokes[1];
    bool cross = middle_row_at > 0;
    if (cross ? middle_column_at < 0 || middle_column_at > middle_row_at : spokes[0] & 1)
        return 0;
    uint64_t ties = 0;
    for (int i = 0; i < (cross ? 2 : 4); i++) {
        spokes[i] ^= spokes[i] & 1 ? (1U << half) - 1 : 0;
        if (spokes[i] > spokes[0])
            return 0;
        ties += spokes[i] == spokes[0];
    }
    return 24 / ties;
}

/* Subtotals from the plain solver, for some tasks. */
struct expectation {
    int n;
    size_t count;
    struct halves_task tasks[600];
    uint64_t thirds[600], elsewhere;
};

static void expect_board(void *context, const uint32_t *columns)
{
    struct expectation *expected = context;
    struct halves_task task;
    uint64_t thirds = thirds_of_board(expected->n, columns, &task), *sum = &expected->elsewhere;
    for (size_t i = 0; thirds && i < expected->count; i++)
        if (memcmp(&expected->tasks[i], &task, sizeof task) == 0)
            sum = &expected->thirds[i];
    *sum += thirds;
}

static void check_against_plain(struct method_run *run, struct expectation *expected)
{
    plain_solve(&run->problem, expect_board, expected);
    ck_assert_uint_eq(expected->elsewhere, 0);
    FOR_EACH_KERNEL_OF (method, kernel)
        for (int tiny = 0; tiny < 2; tiny++) {
            run_change_solver(run, kernel, tiny ? TINY : AMPLE, ROUTE_USUAL);
            for (size_t i = 0; i < expected->count; i++) {
                struct task task = {.size = sizeof expected->tasks[i]};
                memcpy(task.data, &expected->tasks[i], task.size);
                ck_assert_uint_eq(run_solve(run, task), expected->thirds[i]);
            }
        }
}

START_TEST(gives_the_published_counts)
{
    static const uint64_t published[] = {1,   1,   0,    0,     2,     10,     4,       40,      92,
                                         352, 724, 2680, 14200, 73712, 365596, 2279184, 14772512};
    struct method_run run;
    run_start(&run, method, _i);
    ck_assert_int_eq(run.plan.depth, _i / 2);
    FOR_EACH_KERNEL_OF (method, kernel) {
        run_change_solver(&run, kernel, AMPLE, ROUTE_USUAL);
        uint64_t thirds = 0;
        for (uint64_t number = 0; number < run.plan.tasks; number++)
            thirds += run_solve(&run, run_task(&run, number));
        ck_assert_uint_eq(thirds, method->scale * published[_i]);
    }
    run_finish(&run);
}
END_TEST

START_TEST(each_task_matches_the_plain_solver)
{
    struct method_run run;
    run_start(&run, method, _i);
    struct expectation expected = {.n = _i, .count = run.plan.tasks};
    ck_assert(expected.count <= LENGTH_OF(expected.tasks));
    for (size_t i = 0; i < expected.count; i++)
        memcpy(&expected.tasks[i], run_task(&run, i).data, sizeof expected.tasks[i]);
    check_against_plain(&run, &expected);
    run_finish(&run);
}
END_TEST

static int attacks(int n, const uint32_t *columns)
{
    int count = 0;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < i; j++)
            count += abs((int)columns[i] - (int)columns[j]) == i - j;
    return count;
}

/* Swaps rows of a permutation at random, and undoes nearly every swap that adds attacks. */
static void random_solution(int n, bool centred, uint64_t *seed, uint32_t *columns)
{
    for (int row = 0; row < n; row++)
        columns[row] = (uint32_t)row;
    for (int known = attacks(n, columns); known;) {
        uint64_t i = random_below(seed, (uint64_t)n), j = random_below(seed, (uint64_t)n);
        uint32_t at_i = columns[i], at_j = columns[j];
        if (centred && ((int)i == n / 2 || (int)j == n / 2))
            continue;
        columns[i] = at_j;
        columns[j] = at_i;
        int now = attacks(n, columns);
        if (now <= known || random_below(seed, 2000) == 0) {
            known = now;
        } else {
            columns[i] = at_i;
            columns[j] = at_j;
        }
    }
}

/* No plain solver can finish a task of these sizes, so most squares are blocked: those outside the
 * task's columns, and a random share of the rest that spares one known solution. */
START_TEST(parts_of_large_tasks_match_the_plain_solver)
{
    int n = _i / 2;
    uint64_t seed = (uint64_t)_i;
    uint32_t columns[MAX_N];
    struct halves_task task;
    do
        random_solution(n, n % 2 && _i % 2, &seed, columns);
    while (!thirds_of_board(n, columns, &task));

    struct method_run run;
    run_start(&run, method, n);
    double open = 0.29 + 0.02 * (MAX_N - n) + 0.0017 * (MAX_N - n) * (MAX_N - n);
    for (int queen = 0; queen < n; queen++)
        for (int row = 0; row < n; row++)
            if ((row < n - n / 2) != (queen < n - n / 2) ||
                (row != queen && random_fraction(&seed) > open))
                problem_block(&run.problem, (struct square){row, (int)columns[queen]});
    struct expectation expected = {.n = n, .count = (size_t)1 << MAX(n - 28, 0)};
    for (uint32_t part = 0; part < expected.count; part++)
        expected.tasks[part] = (struct halves_task){task.left, task.right, part};
    check_against_plain(&run, &expected);
    ck_assert(expected.thirds[task.part] > 0);
    run_finish(&run);
}
END_TEST

/* Journals depend on these: if one changes, so must the method's `numbering`. */
static const struct {
    int n;
    uint64_t tasks, number;
    struct halves_task task;
    uint64_t thirds; /* 0: too slow to check here */
} pinned[] = {
    {12, 252, 72, {0x34, 0x13, 0}, 540},
    {17, 6598, 1885, {0x29, 0x5d, 0}, 54888},
    {18, 12283, 3509, {0x1b0, 0x1a5, 0}, 132648},
    {19, 24566, 7018, {0x1b0, 0x76, 0}, 198816},
    {20, 46508, 13288, {0x360, 0x267, 0}, 5553120},
    {21, 93016, 26576, {0x360, 0x11f, 0}, 15637968},
    {22, 176870, 50534, {0x6c2, 0x4e3, 0}, 100273728},
    {23, 353740, 101068, {0x6c2, 0x556, 0}, 102007200},
    {26, 2602198, 743485, {0x1b0c, 0x11da, 0}, 0},
    {27, 5204396, 1486970, {0x4f3, 0x74a, 0}, 0},
    {28, 10034104, 2866886, {0x361a, 0x2574, 0}, 0},
    {29, 40136416, 11467547, {0x9e5, 0x12ba, 1}, 0},
    {32, 2404635184, 687038624, {0xd870, 0x9957, 0}, 0},
};

START_TEST(task_numbers_are_permanent)
{
    struct method_run run;
    run_start(&run, method, pinned[_i].n);
    ck_assert_int_eq(method->numbering, 1);
    ck_assert_uint_eq(run.plan.tasks, pinned[_i].tasks);
    struct task task = run_task(&run, pinned[_i].number);
    ck_assert(task.size == sizeof pinned[_i].task);
    ck_assert(memcmp(task.data, &pinned[_i].task, task.size) == 0);
    double last = method->weight(run.splitter, run.plan.tasks - 1);
    ck_assert(last > 0 && last < method->weight(run.splitter, pinned[_i].number));
    if (pinned[_i].thirds)
        ck_assert_uint_eq(run_solve(&run, task), pinned[_i].thirds);
    run_finish(&run);
}
END_TEST

/* The first and last tasks include the lopsided ones, which have all their queens on one side. */
START_TEST(a_tiny_memory_cap_changes_no_subtotal)
{
    struct method_run ample, tiny;
    run_start(&ample, method, _i);
    run_start(&tiny, method, _i);
    run_change_solver(&tiny, fastest_kernel(method), _i < 20 ? 0 : 2 * TINY, ROUTE_USUAL);
    for (uint64_t step = 0; step <= 8; step++) {
        struct task task = run_task(&ample, (ample.plan.tasks - 1) * step / 8);
        ck_assert_uint_eq(run_solve(&tiny, task), run_solve(&ample, task));
    }
    run_finish(&ample);
    run_finish(&tiny);
}
END_TEST

START_TEST(a_stopped_solver_is_fit_for_more)
{
    struct method_run run;
    run_start(&run, method, 19 + _i / 2);
    struct task task = run_task(&run, run.plan.tasks / 5), other = run_task(&run, 77);
    uint64_t expected = run_solve(&run, task);
    struct task_result result = {0};
    run_change_solver(&run, fastest_kernel(method), _i % 2 ? (size_t)TINY << _i : AMPLE,
                      ROUTE_USUAL);
    int allowed = 0;
    for (;; allowed += 1 + allowed) {
        int polls = allowed;
        struct control control = {.poll = count_down, .context = &polls};
        if (method->count(run.solver, &task, &control, &result, NO_ERROR))
            break;
        ck_assert_int_eq(polls, -1);
        ck_assert_uint_eq(run_solve(&run, task), expected);
        run_solve(&run, other);
    }
    ck_assert(allowed > 2);
    ck_assert_uint_eq(result.subtotal, expected);
    run_finish(&run);
}
END_TEST

START_TEST(the_largest_tasks_stop_when_asked)
{
    struct method_run run;
    run_start(&run, method, _i);
    run_change_solver(&run, fastest_kernel(method), 64 << 20, ROUTE_USUAL);
    struct task task = run_task(&run, run.plan.tasks / 3);
    int polls = 50;
    struct control control = {.poll = count_down, .context = &polls};
    ck_assert(!method->count(run.solver, &task, &control, &(struct task_result){0}, NO_ERROR));
    ck_assert_int_eq(polls, -1);
    ck_assert(!method->sample(run.solver, &task, &control, 1, &(struct sample){0}, NO_ERROR));
    run_finish(&run);
}
END_TEST

/* A small task is solved whole; the others are cut down by chunks, or inside the join. */
static const struct {
    int n, samples;
    size_t memory;
    double tolerance;
} samplings[] = {{15, 1, AMPLE, 0}, {19, 60, 0, 0.2}, {20, 40, TINY, 0.2}, {24, 8, AMPLE, 0.3}};

START_TEST(samples_average_to_the_subtotal)
{
    struct method_run run;
    run_start(&run, method, samplings[_i].n);
    struct task task = run_task(&run, run.plan.tasks / 7);
    double exact = (double)run_solve(&run, task), sum = 0;
    run_change_solver(&run, fastest_kernel(method), samplings[_i].memory, ROUTE_USUAL);
    for (int seed = 0; seed < samplings[_i].samples; seed++) {
        struct sample sample;
        ck_assert(method->sample(run.solver, &task, &endless, (uint64_t)seed, &sample, NO_ERROR));
        ck_assert(sample.seconds >= 0);
        sum += sample.count;
    }
    double ratio = sum / samplings[_i].samples / exact, tolerance = samplings[_i].tolerance;
    ck_assert_msg(ratio >= 1 - tolerance && ratio <= 1 + tolerance, "ratio %f", ratio);
    ck_assert((ratio == 1) == (tolerance == 0));
    run_finish(&run);
}
END_TEST

START_TEST(refuses_what_it_cannot_count)
{
    struct problem problem = {.n = _i == 0 ? MAX_N + 1 : 8};
    struct plan_request request = {&problem, PURPOSE_COUNT, method, DEPTH_DEFAULT,
                                   .no_symmetry = _i == 1};
    if (_i == 2)
        problem_add_queen(&problem, (struct square){0, 0});
    struct error error;
    ck_assert(!plan_choose(&request, &(struct plan){0}, &error));
    ck_assert_int_eq(error.status, STATUS_USAGE);
    problem_free(&problem);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, gives_the_published_counts, 0, 17);
    tcase_add_loop_test(tests, each_task_matches_the_plain_solver, 2, 14);
    tcase_add_loop_test(tests, parts_of_large_tasks_match_the_plain_solver, 2 * 23, 2 * MAX_N + 2);
    tcase_add_loop_test(tests, task_numbers_are_permanent, 0, LENGTH_OF(pinned));
    tcase_add_loop_test(tests, a_tiny_memory_cap_changes_no_subtotal, 16, 21);
    tcase_add_loop_test(tests, a_stopped_solver_is_fit_for_more, 0, 4);
    tcase_add_loop_test(tests, the_largest_tasks_stop_when_asked, 27, MAX_N + 1);
    tcase_add_loop_test(tests, samples_average_to_the_subtotal, 0, LENGTH_OF(samplings));
    tcase_add_loop_test(tests, refuses_what_it_cannot_count, 0, 3);
}
