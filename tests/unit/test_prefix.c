/* The prefix method's counts, lists and samples. */
#include "base/random.h"
#include "methods/choice.h"
#include "methods/prefix/tasks.h"
#include "plain.h"
#include "prefix_kit.h"
#include "problem/construct.h"
#include "problem/published.h"
#include "suite.h"
#include "system/alloc.h"

static struct plan plan_of(const struct problem *problem, bool symmetry, int depth)
{
    return (struct plan){problem, &prefix_method, symmetry, .depth = depth};
}

static uint64_t published(int n)
{
    count128 count = 0;
    ck_assert(published_solutions(&(struct problem){.n = n}, &count));
    return (uint64_t)count;
}

START_TEST(counts_are_the_published_ones)
{
    struct problem problem = {.n = _i};
    FOR_EACH_KERNEL_OF (&prefix_method, kernel)
        for (int symmetry = _i > 13; symmetry <= 1; symmetry++) {
            struct trial trial = {.plan = plan_of(&problem, symmetry, DEPTH_DEFAULT)};
            ck_assert(trial_start(&trial, kernel));
            ck_assert_msg(trial_total(&trial) == published(_i), "%s",
                          instruction_set_names[kernel]);
            trial_end(&trial);
        }
}
END_TEST

START_TEST(every_depth_gives_the_same_count_and_list)
{
    struct problem problem = {.n = _i};
    for (int depth = 0; depth <= _i; depth++) {
        ck_assert_uint_eq(total_of(plan_of(&problem, true, depth)), published(_i));
        FOR_EACH_KERNEL_OF (&prefix_method, kernel) {
            struct trial trial = {.plan = plan_of(&problem, false, depth)};
            ck_assert(trial_start(&trial, kernel));
            ck_assert_uint_eq(trial_total(&trial), published(_i));
            trial_assert_list(&trial);
            trial_end(&trial);
        }
    }
}
END_TEST

static void assert_like_plain_solver(const struct problem *problem, int depth)
{
    uint64_t expected = plain_solve(problem, NULL, NULL);
    FOR_EACH_KERNEL_OF (&prefix_method, kernel) {
        struct trial trial = {.plan = plan_of(problem, false, depth)};
        ck_assert(trial_start(&trial, kernel));
        ck_assert_uint_eq(trial_total(&trial), expected);
        trial_assert_list(&trial);
        trial_end(&trial);
    }
}

static struct square random_square(uint64_t *seed, int n)
{
    int square = (int)random_below(seed, (uint64_t)n * (uint64_t)n);
    return (struct square){square / n, square % n};
}

/* Many of these have given queens that attack each other or stand on a blocked square. */
START_TEST(constrained_boards_match_the_plain_solver)
{
    uint64_t seed = (uint64_t)_i;
    for (int round = 0; round < 40; round++) {
        struct problem problem = {.n = _i};
        for (int queens = round % 4; queens > 0; queens--)
            problem_add_queen(&problem, random_square(&seed, _i));
        for (int blocks = round % 5 * _i; blocks > 0; blocks--)
            problem_block(&problem, random_square(&seed, _i));
        assert_like_plain_solver(&problem, round % (_i + 2) - 1);
        problem_free(&problem);
    }
}
END_TEST

/* More empty rows than a path holds, so a task is listed in parts. One solution is kept open. */
START_TEST(large_constrained_boards_match_the_plain_solver)
{
    uint64_t seed = (uint64_t)_i;
    uint32_t solution[WALK_MAX_N];
    ck_assert(construct_solution(_i, solution));
    struct problem problem = {.n = _i};
    for (int i = 0; i < _i * _i; i++) {
        struct square square = {i / _i, i % _i};
        bool kept = solution[square.row] == (uint32_t)square.column;
        if (kept && square.row % 2 && square.row < 2 * (_i - 16))
            problem_add_queen(&problem, square);
        else if (!kept && random_below(&seed, (uint64_t)_i) < 9)
            problem_block(&problem, square);
    }
    assert_like_plain_solver(&problem, _i % 3);
    problem_free(&problem);
}
END_TEST

/* No published count reaches single tasks, and a word may overflow only at large N. This adds
 * random queens to a real task until the plain solver can finish it. */
START_TEST(deep_tasks_match_the_plain_solver)
{
    uint64_t seed = (uint64_t)_i, solutions = 0;
    struct problem problem = {.n = _i};
    struct rules rules = {.n = _i, .copies = 1};
    for (int row = 0; row < _i; row++)
        rules.allowed[row] = first_lines(_i);
    FOR_EACH_KERNEL_OF (&prefix_method, kernel) {
        struct trial trial = {.plan = plan_of(&problem, true, DEPTH_DEFAULT)};
        ck_assert(trial_start(&trial, kernel));
        for (int round = 0; round < 10; round++) {
            struct task task = trial_task(&trial, random_below(&seed, trial.plan.tasks));
            struct root root = root_of_task(&task);
            uint32_t goal = root.placement.rows;
            while (__builtin_popcount(goal) < _i - 12)
                goal |= UINT32_C(1) << random_below(&seed, (uint64_t)_i);
            fill_at_random(&rules, &root.placement, goal, &seed);
            struct problem given = {.n = _i};
            for (int row = 0; row < _i; row++)
                if (root.placement.rows >> row & 1) {
                    task.data[1 + row] = root.placement.column[row];
                    problem_add_queen(&given, (struct square){row, root.placement.column[row]});
                }
            uint64_t expected = plain_solve(&given, NULL, NULL);
            ck_assert_uint_eq(trial_count(&trial, &task), root.weight * expected);
            solutions += expected;
            problem_free(&given);
        }
        trial_end(&trial);
    }
    ck_assert(solutions > 0);
}
END_TEST

START_TEST(the_first_board_of_a_huge_task_comes_at_once)
{
    static const uint32_t first[] = {0,  2, 4,  1,  3, 12, 14, 11, 17, 19,
                                     16, 8, 15, 18, 7, 9,  6,  13, 5,  10};
    struct problem problem = {.n = LENGTH_OF(first)};
    struct trial trial = {.plan = plan_of(&problem, false, 0), .stop_at_board = 1};
    ck_assert(trial_start(&trial, fastest_kernel(&prefix_method)));
    struct task task = trial_task(&trial, 0);
    ck_assert(!prefix_method.list(trial.solver, &task, &trial.control, &(struct task_result){0},
                                  NO_ERROR));
    uint64_t digest = 0;
    for (int row = 0; row < problem.n; row++)
        digest = digest_with(digest, first[row]);
    ck_assert_uint_eq(trial.digest, digest);
    ck_assert(trial.polls < 20);
    trial_end(&trial);
}
END_TEST

START_TEST(a_stopped_solver_is_fit_for_more)
{
    struct problem problem = {.n = 15};
    struct trial trial = {.plan = plan_of(&problem, false, 1)};
    ck_assert(trial_start(&trial, fastest_kernel(&prefix_method)));
    struct task task = trial_task(&trial, 0);
    struct task_result result;
    uint64_t whole = trial_count(&trial, &task);
    ck_assert(trial.polls > 5);

    trial.stop_at_poll = trial.polls + 2;
    ck_assert(!prefix_method.count(trial.solver, &task, &trial.control, &result, NO_ERROR));
    ck_assert_uint_eq(trial.polls, trial.stop_at_poll);
    trial.stop_at_poll += 2;
    ck_assert(!prefix_method.list(trial.solver, &task, &trial.control, &(struct task_result){0},
                                  NO_ERROR));
    trial.stop_at_poll += 1;
    struct sample sample;
    ck_assert(!prefix_method.sample(trial.solver, &task, &trial.control, 1, &sample, NO_ERROR));

    ck_assert_uint_eq(trial_count(&trial, &task), whole);
    trial.boards = 0;
    ck_assert(prefix_method.list(trial.solver, &task, &trial.control, &(struct task_result){0},
                                 NO_ERROR));
    ck_assert_uint_eq(trial.boards, whole);
    trial_end(&trial);
}
END_TEST

/* Exact where a task is small, and within a few percent where only parts of it are solved. */
START_TEST(samples_add_up_to_the_count)
{
    static const int sizes[] = {9, 17};
    struct problem problem = {.n = sizes[_i]};
    struct trial trial = {.plan = plan_of(&problem, true, 0)};
    /* AVX-512 may be emulated, which is slow. */
    ck_assert(
        trial_start(&trial, method_kernel(&prefix_method,
                                          instruction_sets_here() & ~(1U << SIMD_AVX512), NULL)));
    double count = 0, seconds = 0;
    for (uint64_t number = 0; number < trial.plan.tasks; number++) {
        struct task task = trial_task(&trial, number);
        struct sample sample;
        ck_assert(
            prefix_method.sample(trial.solver, &task, &trial.control, number, &sample, NO_ERROR));
        count += sample.count;
        seconds += sample.seconds;
    }
    double ratio = count / (double)published(problem.n), slack = _i ? 0.05 : 0;
    ck_assert_msg(ratio >= 1 - slack && ratio <= 1 + slack, "off by a factor of %f", ratio);
    ck_assert(seconds > 0);
    trial_end(&trial);
}
END_TEST

static bool prefix_suits(const struct problem *problem)
{
    struct plan plan;
    struct plan_request request = {
        .problem = problem, .purpose = PURPOSE_LIST, .depth = DEPTH_DEFAULT};
    return plan_choose(&request, &plan, NO_ERROR) && plan.method == &prefix_method;
}

START_TEST(only_lightly_blocked_boards_suit)
{
    uint64_t seed = 1;
    struct problem light = {.n = 28}, heavy = {.n = 28}, narrow = {.n = 28};
    ck_assert(prefix_suits(&light));
    ck_assert(!prefix_suits(&(struct problem){.n = 33}));
    problem_add_queen(&light, (struct square){3, 4});
    for (int i = 0; i < 28 * 28; i++) {
        problem_block(&heavy, random_square(&seed, 28));
        if (i < 25)
            problem_block(&narrow, (struct square){i, 9});
        if (i % 10 == 0)
            problem_block(&light, (struct square){i / 28, i % 28});
    }
    ck_assert(prefix_suits(&light));
    ck_assert(!prefix_suits(&heavy));
    ck_assert(!prefix_suits(&narrow));
    problem_free(&light);
    problem_free(&heavy);
    problem_free(&narrow);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, counts_are_the_published_ones, 0, 17);
    tcase_add_loop_test(tests, every_depth_gives_the_same_count_and_list, 0, 11);
    tcase_add_loop_test(tests, constrained_boards_match_the_plain_solver, 1, 11);
    tcase_add_loop_test(tests, large_constrained_boards_match_the_plain_solver, 16, 33);
    tcase_add_loop_test(tests, deep_tasks_match_the_plain_solver, 17, 33);
    tcase_add_test(tests, the_first_board_of_a_huge_task_comes_at_once);
    tcase_add_test(tests, a_stopped_solver_is_fit_for_more);
    tcase_add_loop_test(tests, samples_add_up_to_the_count, 0, 2);
    tcase_add_test(tests, only_lightly_blocked_boards_suit);
}
