/* The colours and colorsplit methods as wholes, and their checks of their own work. */
#include "base/macros.h"
#include "base/random.h"
#include "colours_kit.h"
#include "methods/choice.h"
#include "methods/colours/recount.h"
#include "problem/published.h"
#include "suite.h"

#include <string.h>

static uint64_t subtotal(const struct method_run *run, uint64_t number)
{
    return run_solve(run, run_task(run, number));
}

/* The first from here on that has solutions. */
static uint64_t fruitful_task(const struct method_run *run, uint64_t number)
{
    while (!subtotal(run, number))
        number = (number + 1) % run->plan.tasks;
    return number;
}

static void check_total(const struct method *method, int n, enum route route)
{
    struct method_run run;
    run_start(&run, method, n);
    count128 published;
    ck_assert(published_solutions(&run.problem, &published));
    FOR_EACH_KERNEL_OF (method, kernel) {
        run_change_solver(&run, kernel, DEFAULT_MEMORY, route);
        uint64_t total = 0;
        for (uint64_t number = 0; number < run.plan.tasks; number++)
            total += subtotal(&run, number);
        ck_assert_uint_eq(total, (uint64_t)published * method->scale);
    }
    run_finish(&run);
}

START_TEST(gives_the_published_counts)
{
    check_total(&colours_method, _i, ROUTE_USUAL);
}
END_TEST

START_TEST(colorsplit_gives_them_too)
{
    check_total(&colorsplit_method, _i, ROUTE_USUAL);
}
END_TEST

START_TEST(every_route_gives_each_task_the_same_subtotal)
{
    struct method_run runs[ROUTES];
    for (enum route route = 0; route < ROUTES; route++) {
        run_start(&runs[route], _i % 2 ? &colorsplit_method : &colours_method, _i / 2);
        run_change_solver(&runs[route], fastest_kernel(&colours_method), DEFAULT_MEMORY, route);
    }
    for (uint64_t number = 0; number < runs->plan.tasks; number++) {
        uint64_t usual = subtotal(&runs[ROUTE_USUAL], number);
        ck_assert_uint_eq(subtotal(&runs[ROUTE_MIRRORED], number), usual);
        ck_assert_uint_eq(subtotal(&runs[ROUTE_PLAIN], number), usual);
    }
    for (enum route route = 0; route < ROUTES; route++)
        run_finish(&runs[route]);
}
END_TEST

START_TEST(no_subtotal_depends_on_the_cap_or_on_the_route)
{
    static const size_t caps[] = {TINY_MEMORY, 1 << 19, 4 << 20, SMALLEST_MEMORY};
    struct method_run run;
    run_start(&run, &colours_method, _i);
    uint64_t seed = (uint64_t)_i;
    uint64_t number = fruitful_task(&run, random_below(&seed, run.plan.tasks / 2));
    uint64_t expected = subtotal(&run, number);
    for (size_t i = 0; i < LENGTH_OF(caps); i++) {
        run_change_solver(&run, fastest_kernel(&colours_method), caps[i], (enum route)(i % ROUTES));
        ck_assert_uint_eq(subtotal(&run, number), expected);
    }
    run_finish(&run);
}
END_TEST

static const struct method *chosen_for(int n, int queens, int blocked_rows)
{
    struct problem problem = {.n = n};
    for (int row = 0; row < queens; row++)
        ck_assert(problem_add_queen(&problem, (struct square){row, 2 * row}));
    for (int i = 0; i < blocked_rows * n; i += 3)
        ck_assert(problem_block(&problem, (struct square){i / n, i % n}));
    struct plan plan;
    struct plan_request request = {.problem = &problem, .depth = DEPTH_DEFAULT};
    ck_assert(plan_choose(&request, &plan, NO_ERROR));
    problem_free(&problem);
    return plan.method;
}

START_TEST(auto_takes_colours_for_large_boards_with_few_constraints)
{
    ck_assert(chosen_for(19, 1, 0) == &colours_method && chosen_for(19, 0, 1) == &colours_method);
    ck_assert(chosen_for(32, 5, 0) == &colours_method);
    ck_assert(chosen_for(18, 0, 1) == &prefix_method && chosen_for(22, 5, 0) == &prefix_method);
    ck_assert(chosen_for(22, 0, 22) == &prefix_method);
    ck_assert(chosen_for(33, 1, 0) == &constrained_method);
}
END_TEST

/* The first rows are confined to as many columns, or to one fewer, which leaves no solution. */
START_TEST(auto_leaves_a_tight_board_to_a_search)
{
    struct problem problem = {.n = 30};
    int rows = _i ? 2 : 15;
    for (int i = 0; i < rows * problem.n; i++)
        if (i % problem.n >= rows - _i)
            ck_assert(problem_block(&problem, (struct square){i / problem.n, i % problem.n}));
    ck_assert(!colours_beat_a_search(&problem));
    problem_free(&problem);
}
END_TEST

/* True if the task ended before the stop came. */
static bool stop_after(const struct method_run *run, uint64_t number, int polls, bool sampling)
{
    struct task task = run_task(run, number);
    struct control control = {.poll = count_down, .context = &polls};
    struct error error = {0};
    const struct method *method = run->plan.method;
    bool whole =
        sampling ? method->sample(run->solver, &task, &control, 1, &(struct sample){0}, &error)
                 : method->count(run->solver, &task, &control, &(struct task_result){0}, &error);
    ck_assert(whole ? polls >= 0 : polls == -1);
    ck_assert(error.status == STATUS_OK);
    return whole;
}

static const struct {
    int n;
    size_t memory;
    bool audit, sampling;
} stops[] = {
    {22, DEFAULT_MEMORY, false, false},
    {21, TINY_MEMORY, false, false},
    {20, DEFAULT_MEMORY, true, false},
    {23, DEFAULT_MEMORY, false, true},
};

START_TEST(a_stopped_solver_is_fit_for_more)
{
    struct method_run run;
    run_start(&run, &colours_method, stops[_i].n);
    uint64_t stopped = fruitful_task(&run, run.plan.tasks / 3);
    uint64_t next = fruitful_task(&run, run.plan.tasks * 9 / 10), expected = subtotal(&run, next);
    run_change_solver(&run, fastest_kernel(&colours_method), stops[_i].memory,
                      stops[_i].audit ? ROUTE_PLAIN : ROUTE_USUAL);
    int polls = 0;
    for (; !stop_after(&run, stopped, polls, stops[_i].sampling); polls += 1 + polls / 2)
        ck_assert_uint_eq(subtotal(&run, next), expected);
    ck_assert(polls > !stops[_i].sampling);
    run_finish(&run);
}
END_TEST

START_TEST(the_largest_tasks_stop_when_asked)
{
    struct method_run run;
    run_start(&run, &colours_method, _i);
    for (uint64_t fifth = 1; fifth < 4; fifth++)
        ck_assert(!stop_after(&run, run.plan.tasks * fifth / 5, 10, false));
    run_finish(&run);
}
END_TEST

static const uint8_t *doubling_weights(struct colours_solver *solver, const struct product_sum *sum,
                                       uint32_t label)
{
    (void)label;
    memset(solver->weights[0], 2, sum->sets.count);
    return solver->weights[0];
}

/* The large entry is white's, then black's. */
START_TEST(an_entry_past_16_bits_is_counted_right)
{
    struct colour large = {LARGE_ENTRY_ROWS, 0};
    struct colour white = colour_of(COLOURS_MAX_N, large, _i);
    uint32_t columns = _i == BLACK ? ~LARGE_ENTRY_COLUMNS : LARGE_ENTRY_COLUMNS;
    uint16_t label = (uint16_t)set_odd_half(columns);
    uint16_t sets[] = {0x0ff0, (uint16_t)set_even_half(columns)};
    uint64_t boards = 0, total = 0;
    for (size_t i = 0; i < LENGTH_OF(sets); i++)
        boards +=
            plain_entry(white, set_of_halves(label, sets[i])) *
            plain_entry(colour_of(COLOURS_MAX_N, white, BLACK), ~set_of_halves(label, sets[i]));
    ck_assert(boards > ENTRY_TOO_LARGE);

    struct colours_solver *solver =
        colours_solver_for(COLOURS_MAX_N, fastest_kernel(&colours_method), DEFAULT_MEMORY);
    struct product_sum sum = {
        .row_sets = &(struct row_set){white, 4},
        .row_set_count = 1,
        .labels = {&label, 1},
        .sets = {sets, LENGTH_OF(sets)},
        .weights = doubling_weights,
    };
    ck_assert(sum_products(solver, &sum, &total, NO_ERROR));
    ck_assert_uint_eq(total, 8 * boards);
    colours_solver_free(solver);
}
END_TEST

/* ---- The checks. A sum asks for a label's weights just before it uses that row of the tables. */

enum damage {
    NONE,
    ONE_ENTRY_FAR_TOO_LARGE,
    ALL_ONE_TOO_LARGE,
    ALL_HALVED,
    WRONG_PRODUCT,
    DAMAGES
};

enum { CHECKED_N = 20, CHECKED_ROWS = 0x5a6c6, DAMAGED_LABEL = 100, DAMAGED_SET = 77 };

static const uint8_t *damaging_weights(struct colours_solver *solver, const struct product_sum *sum,
                                       uint32_t label)
{
    enum damage damage = (enum damage)(sum->own_key / 2);
    size_t place = 0;
    while (solver->tables[WHITE].labels[place] != label)
        place++;
    uint16_t *row = table_row(&solver->tables[sum->own_key % 2], place);
    if (damage == ONE_ENTRY_FAR_TOO_LARGE && label == sum->labels.at[DAMAGED_LABEL])
        row[DAMAGED_SET] |= 1 << 12;
    for (size_t i = 0; i < sum->sets.count; i++)
        row[i] = (uint16_t)((row[i] + (damage == ALL_ONE_TOO_LARGE)) >> (damage == ALL_HALVED));
    memset(solver->weights[0], 1, sum->sets.count);
    return solver->weights[0];
}

static struct row_product wrong_multiply(const uint16_t *white, const uint16_t *black,
                                         const uint8_t *weights, size_t count)
{
    struct row_product product = colours_portable.multiply(white, black, weights, count);
    product.sum *= 2;
    return product;
}

START_TEST(a_damaged_table_or_kernel_fails_the_self_check)
{
    struct colours_solver *solver =
        colours_solver_for(CHECKED_N, fastest_kernel(&colours_method), DEFAULT_MEMORY);
    struct colours_kernel faulty = *solver->filler.kernel;
    faulty.multiply = wrong_multiply;
    if (_i / 2 == WRONG_PRODUCT)
        solver->filler.kernel = &faulty;
    struct product_sum sum = {
        .row_sets = &(struct row_set){{CHECKED_ROWS, 0}, 1},
        .row_set_count = 1,
        .labels = solver->catalogue.odd[set_size(set_odd_half(CHECKED_ROWS))],
        .sets = solver->catalogue.even[set_size(set_even_half(CHECKED_ROWS))],
        .weights = damaging_weights,
        .own_key = (uint64_t)_i, /* the damage and its colour */
    };
    uint64_t total = 0;
    struct error error = {0};
    if (sum_products(solver, &sum, &total, &error))
        ck_assert(_i / 2 == NONE && total > 0);
    else
        ck_assert(_i / 2 != NONE && total == 0 && error.status == STATUS_CHECK_FAILED);
    colours_solver_free(solver);
}
END_TEST

static void check_recount(int n, struct claim claim, bool of_boards)
{
    const struct colours_board board = {.n = n};
    uint64_t right = claim.count;
    for (claim.count = right - 1; claim.count <= right + 1; claim.count++) {
        struct error error = {0};
        bool agrees = of_boards ? recount_boards(&board, claim, &(struct pacer){0}, &error)
                                : recount_placements(&board, claim, &(struct pacer){0}, &error);
        ck_assert(agrees == (claim.count == right));
        ck_assert(error.status == (agrees ? STATUS_OK : STATUS_CHECK_FAILED));
    }
}

static uint32_t random_balanced_set(int n, uint64_t *seed)
{
    for (;;) {
        uint32_t set = (uint32_t)random_next(seed) & set_of_all(n);
        if (set_size(set_even_half(set)) == set_size(set_odd_half(set)) + n % 2)
            return set;
    }
}

START_TEST(a_recount_takes_only_the_right_claim)
{
    uint64_t seed = (uint64_t)_i, boards = 0;
    struct claim claim = {0};
    while (!boards) {
        claim.colour = (struct colour){random_balanced_set(_i, &seed), _i % 4 == 2};
        claim.columns = random_balanced_set(_i, &seed);
        claim.count = plain_entry(claim.colour, claim.columns);
        boards = claim.count *
                 plain_entry(colour_of(_i, claim.colour, BLACK), claim.columns ^ set_of_all(_i));
    }
    check_recount(_i, claim, false);
    claim.count = boards;
    check_recount(_i, claim, true);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, gives_the_published_counts, 0, 17);
    tcase_add_loop_test(tests, colorsplit_gives_them_too, 0, 15);
    tcase_add_loop_test(tests, every_route_gives_each_task_the_same_subtotal, 0, 2 * 15);
    tcase_add_loop_test(tests, no_subtotal_depends_on_the_cap_or_on_the_route, 17, 23);
    tcase_add_test(tests, auto_takes_colours_for_large_boards_with_few_constraints);
    tcase_add_loop_test(tests, auto_leaves_a_tight_board_to_a_search, 0, 2);
    tcase_add_loop_test(tests, a_stopped_solver_is_fit_for_more, 0, LENGTH_OF(stops));
    tcase_add_loop_test(tests, the_largest_tasks_stop_when_asked, 30, COLOURS_MAX_N + 1);
    tcase_add_loop_test(tests, an_entry_past_16_bits_is_counted_right, WHITE, BLACK + 1);
    tcase_add_loop_test(tests, a_damaged_table_or_kernel_fails_the_self_check, 0, 2 * DAMAGES);
    tcase_add_loop_test(tests, a_recount_takes_only_the_right_claim, 17, 25);
}
