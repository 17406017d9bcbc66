/* Refutation by counting, on boards just either side of its bounds. */
#include "base/random.h"
#include "plain.h"
#include "prefix_kit.h"
#include "problem/construct.h"
#include "problem/refuter.h"
#include "suite.h"

#include <string.h>

enum { FAMILIES = 3, SMALL_N = 8 };

static int pick(uint64_t *seed, int bound)
{
    return (int)random_below(seed, (uint64_t)bound);
}

static int line_of(int n, int family, int row, int column)
{
    return family == 0 ? column : family == 1 ? row + column : n - 1 - row + column;
}

/* Confines some neighbouring rows to `slack` more lines of one family than they are. */
static void confine(struct problem *problem, int family, int rows, int slack, uint64_t *seed)
{
    int n = problem->n, top = pick(seed, n - rows + 1), lines = rows + slack;
    int first = line_of(n, family, top + rows / 2, pick(seed, MAX(n - lines, 0) + 1));
    for (int row = top; row < top + rows; row++)
        for (int column = 0; column < n; column++) {
            int line = line_of(n, family, row, column);
            if (line < first || line >= first + lines)
                problem_block(problem, (struct square){row, column});
        }
}

static bool is_refuted(const struct problem *problem)
{
    struct refutation refutation;
    ck_assert(problem_refute(problem, &refutation));
    return *refutation.reason;
}

/* The same argument by brute force. Marks the squares of every matching, and says if there is one.
 */
struct brute_force {
    int n, family;
    bool open[SMALL_N][SMALL_N], used[SMALL_N][SMALL_N];
};

static bool mark_matchings(struct brute_force *board, int row, unsigned taken)
{
    bool any = row == board->n;
    for (int column = 0; row < MIN(board->n, SMALL_N) && column < board->n; column++) {
        unsigned line = 1U << line_of(board->n, board->family, row, column);
        if (board->open[row][column] && !(taken & line) &&
            mark_matchings(board, row + 1, taken | line))
            any = board->used[row][column] = true;
    }
    return any;
}

static bool brute_force_refutes(const struct problem *problem)
{
    struct brute_force board = {.n = problem->n};
    for (int i = 0; i < board.n * board.n; i++)
        board.open[i / board.n][i % board.n] =
            !problem_is_blocked(problem, (struct square){i / board.n, i % board.n});
    for (int unchanged = 0; unchanged < FAMILIES; board.family = (board.family + 1) % FAMILIES) {
        memset(board.used, 0, sizeof board.used);
        if (!mark_matchings(&board, 0, 0))
            return true;
        unchanged = memcmp(board.open, board.used, sizeof board.open) ? 0 : unchanged + 1;
        memcpy(board.open, board.used, sizeof board.open);
    }
    return false;
}

START_TEST(small_boards_agree_with_brute_force_and_the_plain_solver)
{
    uint64_t seed = 1;
    int refuted = 0, solvable = 0, trials = 3000;
    for (int trial = 0; trial < trials; trial++) {
        struct problem problem = {.n = 4 + pick(&seed, SMALL_N - 3)};
        for (int times = 1 + pick(&seed, 2); times > 0; times--)
            confine(&problem, pick(&seed, FAMILIES), 2 + pick(&seed, problem.n - 1),
                    pick(&seed, 4) - 1, &seed);
        for (int blocks = pick(&seed, 2 * problem.n); blocks > 0; blocks--)
            problem_block(&problem,
                          (struct square){pick(&seed, problem.n), pick(&seed, problem.n)});
        bool verdict = is_refuted(&problem), has_solution = plain_solve(&problem, NULL, NULL);
        ck_assert_msg(verdict == brute_force_refutes(&problem) && !(verdict && has_solution),
                      "trial %d", trial);
        refuted += verdict;
        solvable += has_solution;
        problem_free(&problem);
    }
    ck_assert(refuted > trials / 10 && solvable > trials / 20);
}
END_TEST

/* Some rows keep only the lines of their queens in a known solution, or all but one of those. */
START_TEST(wide_boards_are_refuted_only_past_the_bound)
{
    enum { N = 200 };
    uint64_t seed = (uint64_t)_i;
    uint32_t columns[N];
    construct_solution(N, columns);
    int family = _i % FAMILIES, rows = 20 + pick(&seed, 150), top = pick(&seed, N - rows);
    for (int lacking = 0; lacking < 2; lacking++) {
        struct problem problem = {.n = N};
        bool kept[2 * N] = {0};
        for (int row = top + lacking; row < top + rows; row++)
            kept[line_of(N, family, row, (int)columns[row])] = true;
        for (int i = top * N; i < (top + rows) * N; i++)
            if (!kept[line_of(N, family, i / N, i % N)])
                problem_block(&problem, (struct square){i / N, i % N});
        for (int row = 0; row < N; row += 1 + pick(&seed, 20))
            problem_add_queen(
                &problem, (struct square){row + (row == top), (int)columns[row + (row == top)]});
        ck_assert(is_refuted(&problem) == lacking);
        problem_free(&problem);
    }
}
END_TEST

/* These are large enough for a search to refute some of its nodes, and for prefix some tasks. */
START_TEST(searches_near_the_bound_lose_no_solution)
{
    uint64_t seed = (uint64_t)_i;
    struct problem problem = {.n = 16};
    for (int i = 0; i < 8 * 16; i++)
        if (i % 16 >= 7 + _i % 3)
            problem_block(&problem, (struct square){i / 16, i % 16});
    confine(&problem, 1 + _i % 2, 6, 3, &seed);
    uint64_t expected = plain_solve(&problem, NULL, NULL);
    for (int depth = 0; depth < 12; depth += 2 + depth) {
        ck_assert_uint_eq(total_of((struct plan){&problem, &constrained_method, .depth = depth}),
                          expected);
        ck_assert_uint_eq(total_of((struct plan){&problem, &prefix_method, .depth = depth}),
                          expected);
    }
    problem_free(&problem);
}
END_TEST

/* A search in full would outlast the timeout by years. */
START_TEST(one_task_refutes_a_board_from_within)
{
    struct problem problem = {.n = _i ? 100 : 40};
    for (int i = 0; i < problem.n * problem.n; i++)
        if ((i / problem.n + i % problem.n) % 2)
            problem_block(&problem, (struct square){i / problem.n, i % problem.n});
    ck_assert_uint_eq(total_of((struct plan){&problem, &constrained_method, .depth = 0}), 0);
    problem_free(&problem);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, small_boards_agree_with_brute_force_and_the_plain_solver);
    tcase_add_loop_test(tests, wide_boards_are_refuted_only_past_the_bound, 0, 12);
    tcase_add_loop_test(tests, searches_near_the_bound_lose_no_solution, 0, 6);
    tcase_add_loop_test(tests, one_task_refutes_a_board_from_within, 0, 2);
}
