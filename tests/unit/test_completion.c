#include "base/random.h"
#include "board_kit.h"
#include "method_kit.h"
#include "methods/completion.h"
#include "methods/constrained/learner.h"
#include "methods/swaps/arrangement.h"
#include "plain.h"
#include "problem/construct.h"
#include "system/alloc.h"

#include <stdlib.h>
#include <string.h>

static int pick(uint64_t *seed, int bound)
{
    return (int)random_below(seed, (uint64_t)bound);
}

static struct square pick_square(uint64_t *seed, int n)
{
    int row = pick(seed, n);
    return (struct square){row, pick(seed, n)};
}

static struct problem random_small_problem(uint64_t *seed)
{
    struct problem problem = {.n = 1 + pick(seed, 10)};
    for (int blocks = 1 + pick(seed, problem.n * problem.n * 2 / 3 + 1); blocks > 0; blocks--)
        problem_block(&problem, pick_square(seed, problem.n));
    for (int queens = pick(seed, 4) - 1; queens > 0; queens--)
        problem_add_queen(&problem, pick_square(seed, problem.n));
    return problem;
}

static void expect_solution(const struct problem *problem, const uint32_t *columns)
{
    bool fits = queens_are_peaceful(problem->n, columns);
    for (int row = 0; fits && row < problem->n; row++)
        fits = !problem_is_blocked(problem, (struct square){row, (int)columns[row]});
    for (struct square queen = {0, -1}; fits && problem_next_queen(problem, &queen);)
        fits = columns[queen.row] == (uint32_t)queen.column;
    ck_assert(fits);
}

static void offer(void *completion, const uint32_t *columns)
{
    completion_offer(completion, columns);
}

static bool plain_tree(void *problem, struct completion *completion, struct error *error)
{
    (void)error;
    plain_solve(problem, offer, completion);
    return true;
}

static bool endless_tree(void *context, struct completion *completion, struct error *error)
{
    (void)context;
    (void)error;
    while (completion_keep_pace(completion, &(struct plan){.tasks = 1 << 20}))
        continue;
    return true;
}

static struct completion_result solve(struct problem *problem, const uint64_t *seed,
                                      bool (*tree)(void *, struct completion *, struct error *))
{
    struct completion_request request = {problem, seed, .search_tree = tree, .context = problem};
    struct completion_result result;
    ck_assert(completion_solve(&request, &result, NO_ERROR));
    if (result.solvability == SOLVABLE)
        expect_solution(problem, result.columns);
    return result;
}

START_TEST(a_large_problem_holds_the_squares_that_a_small_one_does)
{
    enum { SMALL = 50, SCALE = BOARD_MAX_N / SMALL };
    uint64_t seed = (uint64_t)_i;
    struct problem small = {.n = SMALL}, large = {.n = BOARD_MAX_N};
    int spread = _i % 2 ? SCALE : 1, shift = BOARD_MAX_N - 1 - (SMALL - 1) * spread;
    for (int i = 0; i < 1500; i++) {
        struct square square = pick_square(&seed, SMALL);
        problem_block(&small, square);
        problem_block(&large, (struct square){square.row, shift + square.column * spread});
    }
    struct square ours = {0, -1}, theirs = {0, -1};
    while (problem_next_blocked(&small, &ours)) {
        ck_assert(problem_next_blocked(&large, &theirs));
        ck_assert(theirs.row == ours.row && theirs.column == shift + ours.column * spread);
    }
    ck_assert(!problem_next_blocked(&large, &theirs));
    for (int i = 0; i < SMALL * SMALL; i++)
        ck_assert(
            problem_is_blocked(&small, (struct square){i / SMALL, i % SMALL}) ==
            problem_is_blocked(&large, (struct square){i / SMALL, shift + i % SMALL * spread}));
    problem_free(&small);
    problem_free(&large);
}
END_TEST

static int count_clashes(const struct problem *problem, const uint32_t *columns)
{
    int clashes = 0;
    for (int row = 0; row < problem->n; row++) {
        clashes += problem_is_blocked(problem, (struct square){row, (int)columns[row]});
        for (int other = 0; other < row; other++)
            clashes += abs((int)columns[row] - (int)columns[other]) == row - other;
    }
    return clashes;
}

START_TEST(a_swap_costs_what_it_is_said_to)
{
    uint64_t seed = 1;
    struct problem problem = {.n = 8};
    problem_add_queen(&problem, (struct square){2, 5});
    for (int i = 0; i < 10; i++)
        problem_block(&problem, pick_square(&seed, 8));
    struct pool pool = {0};
    struct arrangement board;
    ck_assert(arrangement_init(&board, &pool, &problem));
    for (int i = 0; i < board.size; i++)
        arrangement_count(&board, board.queens[i], 1);
    uint32_t columns[8];
    arrangement_write(&board, columns);
    for (int i = 0; i < 2000; i++) {
        struct square *a = &board.queens[i % 7], *b = &board.queens[(i + 1 + pick(&seed, 6)) % 7];
        int expected = count_clashes(&problem, columns) + arrangement_least_cost(&board, *a, *b) +
                       extra_swap_cost(*a, *b);
        arrangement_swap(&board, a, b);
        arrangement_write(&board, columns);
        struct error fault;
        ck_assert(problem_check_board(&problem, columns, &fault) == !expected);
        ck_assert_int_eq(count_clashes(&problem, columns), expected);
    }
    pool_free(pool);
    problem_free(&problem);
}
END_TEST

START_TEST(the_learner_agrees_with_the_plain_solver)
{
    int solvable = 0;
    for (uint64_t seed = 0, i = 0; i < 3000; i++) {
        struct problem problem = random_small_problem(&seed);
        struct learner learner;
        ck_assert(learner_init(&learner, &problem, i));
        learner.patience = 2; /* so that it starts afresh on boards this small */
        while (!learner_run(&learner, 100))
            continue;
        bool found = !tree_fork(&learner.tree)->rows_left;
        ck_assert(found == (plain_solve(&problem, NULL, NULL) > 0));
        if (found)
            expect_solution(&problem, learner.tree.board.columns);
        solvable += found;
        pool_free(learner.tree.pool);
        problem_free(&problem);
    }
    ck_assert(solvable > 500 && solvable < 2500);
}
END_TEST

START_TEST(a_seeded_board_does_not_depend_on_the_tree)
{
    for (uint64_t seed = 0, i = 0; i < 25; i++) {
        struct problem problem = random_small_problem(&seed);
        struct conflict conflict;
        ck_assert(problem_find_conflict(&problem, &conflict));
        struct completion_result first = solve(&problem, &i, plain_tree);
        struct completion_result second =
            solve(&problem, &i, conflict.exists ? plain_tree : endless_tree);
        ck_assert(first.solvability == (plain_solve(&problem, NULL, NULL) ? SOLVABLE : UNSOLVABLE));
        ck_assert(second.solvability == first.solvability);
        if (first.solvability == SOLVABLE)
            ck_assert_mem_eq(first.columns, second.columns, (size_t)problem.n * sizeof(uint32_t));
        free(first.columns);
        free(second.columns);
        problem_free(&problem);
    }
}
END_TEST

START_TEST(seeds_reach_all_boards_of_eight_about_equally_often)
{
    enum { BOARDS = 92 };
    int each = getenv("NQUEENS_FULL") ? 200 : 20, seen[BOARDS + 1] = {0}, kinds = 0;
    uint32_t boards[BOARDS + 1][8];
    for (uint64_t seed = 0; seed < (uint64_t)each * BOARDS; seed++) {
        struct completion_result result = solve(&(struct problem){.n = 8}, &seed, NULL);
        memcpy(boards[kinds], result.columns, sizeof *boards);
        int kind = 0;
        while (memcmp(boards[kind], result.columns, sizeof *boards) != 0)
            kind++;
        kinds += !seen[kind]++;
        free(result.columns);
    }
    ck_assert_int_eq(kinds, BOARDS);
    int squares = 0;
    for (int kind = 0; kind < BOARDS; kind++)
        squares += (seen[kind] - each) * (seen[kind] - each);
    /* Pearson's statistic of a fair draw passes this once in a thousand times. */
    ck_assert_int_lt(squares / each, 139);
}
END_TEST

/* The queens of a solution in all but about so many rows. */
static struct problem all_but(int n, const uint32_t *solution, int free_rows, uint64_t *seed)
{
    struct problem problem = {.n = n};
    for (int row = 0; row < n; row++)
        if (pick(seed, n) >= free_rows)
            problem_add_queen(&problem, (struct square){row, (int)solution[row]});
    return problem;
}

START_TEST(part_of_a_large_solution_is_completed)
{
    enum { N = 20000 };
    static const int free_rows[] = {0, 3, 20, 50, 100, 1000, 5000, N - 5};
    uint64_t seed = 7;
    struct completion_result whole = solve(&(struct problem){.n = N}, &seed, NULL);
    if (_i % 2)
        construct_solution(N, whole.columns);
    struct problem problem = all_but(N, whole.columns, free_rows[_i / 2], &seed);
    for (int i = 0; i < N; i++) {
        struct square square = pick_square(&seed, N);
        if (whole.columns[square.row] != (uint32_t)square.column)
            problem_block(&problem, square);
    }
    for (int seeded = 0; seeded < 2; seeded++) {
        struct completion_result result = solve(&problem, seeded ? &seed : NULL, NULL);
        ck_assert(result.solvability == SOLVABLE);
        free(result.columns);
    }
    free(whole.columns);
    problem_free(&problem);
}
END_TEST

/* With few rows free it is refuted, and with many the search goes on until it is stopped. */
START_TEST(rows_of_a_large_board_that_lack_a_column)
{
    enum { N = 6000 };
    uint64_t seed = 3;
    struct completion_result whole = solve(&(struct problem){.n = N}, &seed, NULL), result;
    struct problem problem = {.n = N};
    for (int row = _i ? 5000 : 300; row < N; row++)
        problem_add_queen(&problem, (struct square){row, (int)whole.columns[row]});
    for (int row = 0; row < 150; row++)
        for (int other = 149; other < 5000; other++)
            problem_block(&problem, (struct square){row, (int)whole.columns[other]});
    int polls = 100;
    struct control control = {.poll = count_down, .context = &polls};
    struct error error;
    bool decided = completion_solve(&(struct completion_request){&problem, .control = &control},
                                    &result, &error);
    if (_i) {
        ck_assert(!decided && error.status == STATUS_STOPPED);
        ck_assert(result.solvability == SOLVABILITY_UNKNOWN);
    } else {
        ck_assert(decided && result.solvability == UNSOLVABLE);
        ck_assert_str_eq(result.refutation.reason, "150 rows share 149 columns");
    }
    free(whole.columns);
    free(result.columns);
    problem_free(&problem);
}
END_TEST

static bool faulty_tree(void *context, struct completion *completion, struct error *error)
{
    (void)error;
    completion_offer(completion, context);
    return true;
}

START_TEST(a_wrong_board_is_never_handed_out)
{
    static uint32_t boards[][4] = {{1, 3, 2, 0}, {2, 0, 3, 1}, {1, 3, 0, 4}};
    struct problem problem = {.n = 4};
    problem_add_queen(&problem, (struct square){0, 1});
    struct completion_request request = {&problem, .search_tree = faulty_tree,
                                         .context = boards[_i]};
    struct completion_result result;
    struct error error;
    ck_assert(!completion_solve(&request, &result, &error) && error.status == STATUS_CHECK_FAILED);
    ck_assert(result.solvability == SOLVABILITY_UNKNOWN);
    free(result.columns);
    problem_free(&problem);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_large_problem_holds_the_squares_that_a_small_one_does, 0, 2);
    tcase_add_test(tests, a_swap_costs_what_it_is_said_to);
    tcase_add_test(tests, the_learner_agrees_with_the_plain_solver);
    tcase_add_test(tests, a_seeded_board_does_not_depend_on_the_tree);
    tcase_add_test(tests, seeds_reach_all_boards_of_eight_about_equally_often);
    tcase_add_loop_test(tests, part_of_a_large_solution_is_completed, 0, 16);
    tcase_add_loop_test(tests, rows_of_a_large_board_that_lack_a_column, 0, 2);
    tcase_add_loop_test(tests, a_wrong_board_is_never_handed_out, 0, 3);
}
