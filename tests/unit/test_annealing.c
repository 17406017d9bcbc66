/* Every estimate here takes a fixed number of samples, so no result depends on the clock. */
#include "base/random.h"
#include "method_kit.h"
#include "methods/swaps/annealing.h"
#include "plain.h"
#include "problem/published.h"
#include "suite.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* As few samples as give a figure, which is where an interval is least to be trusted. */
static struct magnitude first_figure(const struct problem *problem, uint64_t seed, int most_samples)
{
    struct plan plan;
    ck_assert(annealing_plan(problem, &plan, NO_ERROR));
    void *solver = annealing_method.new_solver(&plan, NULL, NO_ERROR);
    struct log_mean mean = {0};
    seed = random_next(&seed);
    for (int i = 0; i < most_samples && !log_mean_magnitude(&mean, 1).known; i++) {
        struct sample sample;
        ck_assert(annealing_method.sample(solver, NULL, NULL, seed++, &sample, NO_ERROR));
        log_mean_add(&mean, sample.log_count, 1);
    }
    annealing_method.free_solver(solver);
    return log_mean_magnitude(&mean, 1);
}

/* N=12, 20 and 27, then boards with a given queen and with a third of their squares blocked. */
static double known_board(int number, struct problem *problem)
{
    static const int sizes[] = {12, 20, 27, 13, 14};
    *problem = (struct problem){.n = sizes[number]};
    count128 count;
    if (number < 3 && published_solutions(problem, &count))
        return (double)count;
    if (number == 3)
        problem_add_queen(problem, (struct square){4, 6});
    for (uint64_t seed = 1, i = 0; number == 4 && i < 14 * 14; i++)
        if (!random_below(&seed, 3))
            problem_block(problem, (struct square){(int)i / 14, (int)i % 14});
    return (double)plain_solve(problem, NULL, NULL);
}

START_TEST(intervals_hold_the_true_count)
{
    struct problem problem;
    double truth = log10(known_board(_i, &problem));
    int seeds = getenv("NQUEENS_FULL") ? 100 : 1, held = 0;
    for (int seed = 1; seed <= seeds; seed++) {
        struct magnitude guess = first_figure(&problem, (uint64_t)seed, 1000);
        ck_assert(guess.known && guess.log10_error < 0.2);
        ck_assert_double_eq_tol(guess.log10, truth, 2.5 * guess.log10_error);
        held += fabs(guess.log10 - truth) <= guess.log10_error;
    }
    if (seeds == 100) {
        printf("board %d of N=%d: %d of 100 intervals hold the count\n", _i, problem.n, held);
        ck_assert_int_ge(held, 90);
    }
    problem_free(&problem);
}
END_TEST

START_TEST(a_board_without_a_solution_gets_no_figure)
{
    struct problem problem = {.n = _i ? 9 : 3};
    for (int row = 0; _i && row < 2; row++)
        problem_add_queen(&problem, (struct square){row, 4});
    ck_assert(!first_figure(&problem, 1, 3).known);
    problem_free(&problem);
}
END_TEST

START_TEST(means_of_huge_numbers_do_not_overflow)
{
    struct log_mean mean = {0};
    for (int i = 0; i < 300; i++)
        log_mean_add(&mean, 50000 * log(10) + log(i % 3), 1);
    struct magnitude magnitude = log_mean_magnitude(&mean, 1);
    ck_assert_double_eq_tol(magnitude.log10, 50000, 1e-9);
    ck_assert_double_eq_tol(magnitude.log10_error * log(10), 1.96 * sqrt(2.0 / 3 / 299), 0.002);
    log_mean_add(&mean, 50003 * log(10), 1);
    ck_assert(!log_mean_magnitude(&mean, 1).known);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, intervals_hold_the_true_count, 0, 5);
    tcase_add_loop_test(tests, a_board_without_a_solution_gets_no_figure, 0, 2);
    tcase_add_test(tests, means_of_huge_numbers_do_not_overflow);
}
