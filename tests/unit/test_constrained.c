#include "base/random.h"
#include "board_kit.h"
#include "method_kit.h"
#include "methods/constrained/packing.h"
#include "methods/method.h"
#include "plain.h"
#include "suite.h"
#include "system/alloc.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct method *const method = &constrained_method;

/* Boards as lines of text, which sort and compare easily. */
struct boards {
    int n;
    uint64_t count, most;
    struct text lines;
    uint32_t last[PROBLEM_MAX_CONSTRAINED_N];
};

struct run {
    struct plan plan;
    void *splitter, *solver;
    struct control control;
    struct boards boards;
    uint64_t polls_left;
};

static void keep_board(void *context, const uint32_t *columns)
{
    struct boards *boards = context;
    boards->count++;
    for (int row = 0; row < boards->n; row++)
        text_printf(&boards->lines, "%04u", boards->last[row] = columns[row]);
    text_puts(&boards->lines, "\n");
}

static bool emit(void *context, const uint32_t *columns)
{
    struct boards *boards = &((struct run *)context)->boards;
    keep_board(boards, columns);
    return boards->count != boards->most;
}

static bool poll(void *context)
{
    return --((struct run *)context)->polls_left;
}

static void start(struct run *run, const struct problem *problem, int depth)
{
    *run = (struct run){.plan = {.problem = problem, .method = method, .depth = depth},
                        .control = {poll, emit, run},
                        .boards.n = problem->n};
    text_extend(&run->boards.lines, 0);
    struct error error;
    run->splitter = method->new_splitter(&run->plan, &run->control, &error);
    ck_assert_ptr_nonnull(run->splitter);
    run->solver = solver_for(&run->plan, SIMD_PORTABLE, 64 << 20);
}

static void finish(struct run *run)
{
    method->free_solver(run->solver);
    method->free_splitter(run->splitter);
    text_free(&run->boards.lines);
}

static uint64_t count_task(struct run *run, uint64_t number)
{
    struct task task;
    struct task_result result;
    method->seek(run->splitter, number, &task);
    ck_assert(method->count(run->solver, &task, &run->control, &result, NO_ERROR));
    return result.subtotal;
}

static uint64_t count_all(struct run *run)
{
    uint64_t total = 0;
    for (uint64_t number = 0; number < run->plan.tasks; number++)
        total += count_task(run, number);
    return total;
}

/* Lists up to `most` boards, or all if that is 0. True if none is left. */
static bool list_boards(struct run *run, uint64_t most)
{
    run->boards.count = 0;
    run->boards.most = most;
    text_clear(&run->boards.lines);
    struct task task;
    for (uint64_t number = 0; number < run->plan.tasks; number++) {
        method->seek(run->splitter, number, &task);
        if (!method->list(run->solver, &task, &run->control, &(struct task_result){0}, NO_ERROR))
            return false;
    }
    return true;
}

static int compare_lines(const void *a, const void *b)
{
    return strncmp(a, b, strcspn(a, "\n"));
}

static uint64_t expect_like_plain(const struct problem *problem)
{
    struct boards plain = {.n = problem->n};
    text_extend(&plain.lines, 0);
    plain_solve(problem, keep_board, &plain);
    struct run whole, run;
    start(&whole, problem, 0);
    ck_assert(list_boards(&whole, 0));
    char *order = whole.boards.lines.data;
    size_t line = 4 * (size_t)problem->n + 1;
    const int depths[] = {DEPTH_DEFAULT, 1, 2, 4, 7, problem->n};
    for (size_t i = 0; i < LENGTH_OF(depths); i++) {
        start(&run, problem, MIN(depths[i], MIN(problem->n, 11)));
        ck_assert(list_boards(&run, 1) == !plain.count);
        ck_assert(strncmp(run.boards.lines.data, order, line) == 0);
        ck_assert_uint_eq(count_all(&run), plain.count);
        ck_assert(list_boards(&run, 0));
        ck_assert(strcmp(run.boards.lines.data, order) == 0);
        finish(&run);
    }
    qsort(order, whole.boards.count, line, compare_lines);
    ck_assert(strcmp(order, plain.lines.data) == 0);
    finish(&whole);
    text_free(&plain.lines);
    return plain.count;
}

static int pick(uint64_t *seed, int bound)
{
    return (int)random_below(seed, (uint64_t)bound);
}

static struct problem randomly_blocked(int n, int percent, uint64_t seed)
{
    struct problem problem = {.n = n};
    for (int i = 0; i < n * n; i++)
        if (pick(&seed, 100) < percent)
            problem_block(&problem, (struct square){i / n, i % n});
    return problem;
}

START_TEST(small_boards_match_the_plain_solver)
{
    uint64_t seed = 1, solvable = 0;
    for (int n = 0; n <= 10; n++)
        expect_like_plain(&(struct problem){.n = n});
    for (int round = 0; round < 400; round++) {
        int n = 1 + pick(&seed, 15);
        struct problem problem = randomly_blocked(n, (n > 10 ? 40 : 0) + pick(&seed, 30), seed);
        for (int queens = pick(&seed, 6) - 2; queens > 0; queens--)
            problem_add_queen(&problem, (struct square){pick(&seed, n), pick(&seed, n)});
        solvable += expect_like_plain(&problem) > 0;
        problem_free(&problem);
    }
    ck_assert(solvable > 100 && solvable < 300);
}
END_TEST

static void find_first(const struct problem *problem, uint32_t *columns)
{
    struct run run;
    start(&run, problem, DEPTH_DEFAULT);
    run.polls_left = 2000;
    list_boards(&run, 1);
    ck_assert_uint_eq(run.boards.count, 1);
    memcpy(columns, run.boards.last, (size_t)problem->n * sizeof *columns);
    finish(&run);
}

/* Large, yet easy in row order: one solution is open, and its last 14 rows may swap columns. Given
 * queens fill the first rows, and the very last row may be wholly open. */
static struct problem planted(int n, int given, bool open_last_row, uint64_t *seed)
{
    uint32_t columns[PROBLEM_MAX_CONSTRAINED_N];
    struct problem problem = randomly_blocked(n, 10, random_next(seed));
    find_first(&problem, columns);
    problem_free(&problem);
    for (int row = 0; row < given; row++)
        problem_add_queen(&problem, (struct square){row, (int)columns[row]});
    for (int row = 0; row < n - open_last_row; row++)
        for (int other = 0; other < n; other++)
            if (other != row && MIN(row, other) < n - 14 && (other != row - 1 || pick(seed, 2)))
                problem_block(&problem, (struct square){row, (int)columns[other]});
    return problem;
}

static const struct {
    int n, given;
    bool open_last_row, narrow;
} large_boards[] = {
    {64, 0, true, true},   {150, 86, true, true}, {256, 0, false, true},  {65, 0, true, false},
    {129, 0, true, false}, {170, 3, true, false}, {257, 0, false, false}, {300, 20, false, false},
};

START_TEST(large_boards_match_the_plain_solver)
{
    uint64_t seed = (uint64_t)_i, solutions = 0;
    for (int round = 0; round < (getenv("NQUEENS_FULL") ? 4 : 2); round++) {
        struct problem problem = planted(large_boards[_i].n, large_boards[_i].given,
                                         large_boards[_i].open_last_row, &seed);
        struct free_board board;
        struct pool pool = {0};
        ck_assert(free_board_init(&board, &pool, &problem));
        ck_assert(packing_fits(&board) == large_boards[_i].narrow);
        pool_free(pool);
        solutions += expect_like_plain(&problem);
        problem_free(&problem);
    }
    ck_assert_uint_gt(solutions, 4);
}
END_TEST

START_TEST(lightly_constrained_boards_are_solved_without_a_long_search)
{
    for (int n = 10; n <= PROBLEM_MAX_CONSTRAINED_N; n = n < 128 ? n + 1 : 2 * n) {
        uint32_t columns[PROBLEM_MAX_CONSTRAINED_N];
        struct problem problem = {.n = n};
        problem_add_queen(&problem, (struct square){5, 5});
        problem_block(&problem, (struct square){3, 4});
        find_first(&problem, columns);
        ck_assert_uint_eq(columns[5], 5);
        for (int row = 0; row < n; row++)
            problem_add_queen(&problem, (struct square){row, (int)columns[row]});
        struct conflict conflict;
        ck_assert(problem_find_conflict(&problem, &conflict) && !conflict.exists);
        problem_free(&problem);
    }
}
END_TEST

static uint64_t fingerprint(const struct text *text)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < text->length; i++) {
        hash += (uint8_t)text->data[i];
        hash = random_next(&hash);
    }
    return hash;
}

/* If this fails, old journals mean something else: raise the method's `numbering`. */
START_TEST(task_numbers_and_order_are_permanent)
{
    uint64_t seed = 7;
    struct problem problems[] = {randomly_blocked(20, 50, 3), planted(70, 0, true, &seed)};
    const struct {
        int problem, depth, used;
        uint64_t fingerprint;
    } pins[] = {{0, DEPTH_DEFAULT, 3, 0xf2238ae217cfdce5},
                {0, 20, 17, 0x54b6611d07de2fa9},
                {1, 5, 5, 0x3f324ec2dc74612}};
    ck_assert_int_eq(method->numbering, 1);
    for (size_t i = 0; i < 2 * LENGTH_OF(pins); i++) {
        struct run run; /* the depth used must give the same tasks as the wish */
        start(&run, &problems[pins[i / 2].problem], i % 2 ? pins[i / 2].used : pins[i / 2].depth);
        list_boards(&run, 100);
        for (uint64_t step = 0; step < MIN(run.plan.tasks, 200); step++)
            text_printf(&run.boards.lines, "%d ",
                        (int)count_task(&run, step * 77 % run.plan.tasks));
        ck_assert_int_eq(run.plan.depth, pins[i / 2].used);
        ck_assert_uint_eq(fingerprint(&run.boards.lines), pins[i / 2].fingerprint);
        finish(&run);
    }
    problem_free(&problems[0]);
    problem_free(&problems[1]);
}
END_TEST

/* Polls come at fixed amounts of work, so they measure a task without a clock. */
START_TEST(no_task_holds_much_of_an_uneven_tree)
{
    struct problem problem = randomly_blocked(38, 79, 2);
    struct run run;
    start(&run, &problem, 6);
    uint64_t total = 0, largest = 0;
    for (uint64_t number = 0; number < run.plan.tasks; number++) {
        run.polls_left = UINT64_MAX;
        count_task(&run, number);
        total += UINT64_MAX - run.polls_left;
        largest = MAX(largest, UINT64_MAX - run.polls_left);
    }
    ck_assert_uint_gt(total, 200);
    ck_assert_uint_lt(largest, total / 10);
    finish(&run);
    problem_free(&problem);
}
END_TEST

START_TEST(the_splitter_refuses_too_many_tasks_and_can_be_stopped)
{
    struct run run = {.control = {poll, emit, &run}};
    struct plan plan = {.problem = &(struct problem){.n = 100}, .method = method, .depth = 41};
    struct error error;
    ck_assert_ptr_null(method->new_splitter(&plan, &run.control, &error));
    ck_assert_int_eq(error.status, STATUS_USAGE);
    plan.depth = DEPTH_DEFAULT;
    run.polls_left = 1;
    ck_assert_ptr_null(method->new_splitter(&plan, &run.control, &error));
    ck_assert_int_eq(error.status, STATUS_STOPPED);
}
END_TEST

START_TEST(a_stopped_solver_is_fit_for_more)
{
    struct problem problem = {.n = _i ? 300 : 24};
    struct run run;
    start(&run, &problem, 10);
    list_boards(&run, 3);
    uint64_t expected = fingerprint(&run.boards.lines);
    struct task_result result;
    for (uint64_t polls = 1; polls < 30; polls++) {
        struct task task;
        struct sample sample;
        method->seek(run.splitter, polls, &task);
        run.polls_left = polls;
        ck_assert(!method->count(run.solver, &task, &run.control, &result, NO_ERROR));
        run.polls_left = 1 + polls / 2;
        ck_assert(!method->sample(run.solver, &task, &run.control, polls, &sample, NO_ERROR));
        list_boards(&run, 3);
        ck_assert_uint_eq(fingerprint(&run.boards.lines), expected);
    }
    finish(&run);
}
END_TEST

START_TEST(samples_average_to_the_count)
{
    enum { SAMPLES = 20 };
    struct run run;
    start(&run, &(struct problem){.n = _i ? 14 : 9}, 1);
    double mean = 0, exact = (double)count_task(&run, 1);
    struct task task;
    method->seek(run.splitter, 1, &task);
    for (uint64_t seed = 0; seed < SAMPLES; seed++) {
        struct sample sample;
        ck_assert(method->sample(run.solver, &task, &run.control, seed, &sample, NO_ERROR));
        ck_assert_double_ge(sample.seconds, 0);
        mean += sample.count / SAMPLES;
    }
    ck_assert_double_eq_tol(mean, exact, _i ? exact / 20 : 1e-6);
    finish(&run);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, small_boards_match_the_plain_solver);
    tcase_add_loop_test(tests, large_boards_match_the_plain_solver, 0, LENGTH_OF(large_boards));
    tcase_add_test(tests, lightly_constrained_boards_are_solved_without_a_long_search);
    tcase_add_test(tests, task_numbers_and_order_are_permanent);
    tcase_add_test(tests, no_task_holds_much_of_an_uneven_tree);
    tcase_add_test(tests, the_splitter_refuses_too_many_tasks_and_can_be_stopped);
    tcase_add_loop_test(tests, a_stopped_solver_is_fit_for_more, 0, 2);
    tcase_add_loop_test(tests, samples_average_to_the_count, 0, 2);
}
